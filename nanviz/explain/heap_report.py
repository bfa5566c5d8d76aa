"""Someone else's heap as text: its words, and then what is wrong with it."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import wrap
from typing import TYPE_CHECKING

from nanviz.explain.canvas import Line
from nanviz.memory.checker.check import CheckedHeap
from nanviz.wording import count

if TYPE_CHECKING:
    from nanviz.vm.collectors.collection import Collection

NO_ROOTS = "no roots were given, so no pointer was checked"
GIVE_ROOTS = "add --root WORD, or a line roots: WORD ..."
_MOST_PROBLEMS = 10
_WIDEST_PROSE = 100


def heap_report(
    checked: CheckedHeap,
    width: int,
    before: CheckedHeap | None = None,
    collection: Collection | None = None,
    how_to_give_roots: str = GIVE_ROOTS,
) -> Iterator[Line]:
    """`before` is the dump that it was judged against, and `collection` the one that made it."""
    width = min(width, _WIDEST_PROSE)
    yield from _paragraph(census(checked, collection), "muted", width)
    for problem in checked.problems[:_MOST_PROBLEMS]:
        place = "in the roots" if problem.address is None else f"at {problem.address:#x}"
        yield []
        yield [(f" ✗ {problem.kind}", "error"), (f" {place}", "")]
        yield from _paragraph(problem.message, "", width, margin="   ")
    if (unshown := len(checked.problems) - _MOST_PROBLEMS) > 0:
        yield []
        yield [(f" ✗ and {count(unshown, 'more problem')}; mend the first ones first", "error")]
    if checked.roots is None:
        yield from _paragraph(f"{NO_ROOTS.capitalize()}; {how_to_give_roots}", "accent", width)
    elif not checked.problems:
        yield [(" ✓ This is a right collection." if before else " ✓ No problem.", "good")]


def census(checked: CheckedHeap, collection: Collection | None = None) -> str:
    region, live = checked.region, checked.live
    words = count(len(region.words), "word")
    if checked.roots is None:
        return f"{words}, {count(len(checked.objects), 'object')}."
    text = f"{words}, {count(len(checked.roots), 'root')}, {count(len(live), 'live object')}"
    size = sum(block.size for block in live.values())
    if collection:
        freed = len(collection.before.dumped) - size
        return f"After {collection.kind}: {text}; {count(max(0, freed), 'byte')} freed."
    dead = (len(region.memory) - size) // region.word_size
    return f"{text}, {count(dead, 'word')} of garbage." if dead > 0 else f"{text}."


def _paragraph(text: str, role: str, width: int, margin: str = " ") -> list[Line]:
    return [[(margin + line, role)] for line in wrap(text, max(20, width - len(margin) - 1))]
