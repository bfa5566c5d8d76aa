"""Someone else's heap as text: its words, and then what is wrong with it."""

from bisect import bisect_right
from collections.abc import Iterator
from textwrap import wrap

from nanviz.explain.canvas import Line
from nanviz.explain.heap.scene import Scene
from nanviz.explain.heap.words import listing
from nanviz.memory.checker.check import CheckedHeap
from nanviz.wording import count

NO_ROOTS = "no roots were given, so no pointer was checked"
GIVE_ROOTS = "add --root WORD, or a line roots: WORD ..."
UNDECIDED = (
    "no verdict: nothing wrong was seen, but some live objects could not be read, since the "
    "engine's file does not describe them or their arrays lie outside the dump"
)
_MOST_PROBLEMS = 10
_MOST_LINES = 2_000
_LINES_AT_THE_START = 40
_LINES_AROUND = 6
_WIDEST_PROSE = 100


def heap_report(
    checked: CheckedHeap,
    width: int,
    verdict: str = "No problem.",
    how_to_give_roots: str = GIVE_ROOTS,
) -> Iterator[Line]:
    """`verdict` is what to say if nothing is wrong."""
    scene, problems = scene_of(checked), checked.problems[:_MOST_PROBLEMS]
    lines, summary, shown = len(scene.strip), census(checked), None
    if lines > _MOST_LINES:
        marked = (line_at(scene, each.address) for each in problems if each.address is not None)
        near = {at + by for at in marked for by in range(-_LINES_AROUND, _LINES_AROUND + 1)}
        shown = sorted(at for at in {*range(_LINES_AT_THE_START), *near} if 0 <= at < lines)
        summary += f"; only {len(shown)} lines are listed"
    yield from listing(scene, width, shown) if lines else ()
    yield []
    yield from paragraph(f"{summary}.", "muted", width)
    for problem in problems:
        place = "in the roots" if problem.address is None else f"at {problem.address:#x}"
        yield [(f" ✗ {problem.kind}", "error strong"), (f" {place}", "error")]
        yield from paragraph(problem.message, "", width, margin="   ")
    if unshown := len(checked.problems) - len(problems):
        yield [(f" ✗ and {count(unshown, 'more problem')}; mend these first", "error")]
    if checked.is_unrecognised:
        doubt = f"{checked.engine.name} finds no object here. Is it the right engine?"
        yield from paragraph(doubt, "accent", width)
    if checked.roots is None:
        yield from paragraph(f"{NO_ROOTS.capitalize()}; {how_to_give_roots}", "accent", width)
    elif checked.is_undecided:
        yield from paragraph(f"{UNDECIDED.capitalize()}.", "accent", width)
    elif not (problems or checked.is_unrecognised):
        yield from paragraph(f"✓ {verdict}", "good", width)


def scene_of(checked: CheckedHeap) -> Scene:
    """With no roots nothing is known to be garbage, so nothing is dimmed."""
    everything = {block.address for block in checked.objects} if checked.roots is None else None
    marks = {p.address: p.kind for p in checked.problems if p.address is not None}
    return Scene(checked.heap(), checked.named_roots, everything or checked.live, problems=marks)


def line_at(scene: Scene, address: int) -> int:
    index = max(0, bisect_right(scene.pieces, address, key=lambda piece: piece.start) - 1)
    return scene.strip.line_of(index, address - scene.pieces[index].start)


def census(checked: CheckedHeap) -> str:
    region = checked.region
    words = count(len(region.words), "word")
    if checked.roots is None:
        return f"{words}, {count(len(checked.objects), 'object')}"
    live = sum(len(span) for span, _ in checked.live_spans())
    dead = (len(region.memory) - live) // region.word_size
    garbage = count(dead, "dead word") if dead > 0 else "no garbage"
    return f"{words}: {count(len(checked.live), 'live object')}, and {garbage}"


def paragraph(text: str, role: str, width: int, margin: str = " ") -> list[Line]:
    room = max(20, min(width, _WIDEST_PROSE) - len(margin) - 1)
    return [[(margin + line, role)] for line in wrap(text, room, break_on_hyphens=False)]
