"""What the `nanviz` command shows, as text with or without a terminal's colours."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from nanviz.debugger.summaries import summary, target_of
from nanviz.explain.canvas import Line
from nanviz.explain.diagram import diagram_runs
from nanviz.explain.word import why
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import Trouble
from nanviz.memory.rows import Row
from nanviz.wording import visible

_WIDTH = 80
_MOST_LINES = 300
_MOST_SLOTS = 1000
_SHORTEST_FOLD = 4
# Of the terminal's own sixteen colours, since its background is not known.
_ANSI = {
    "muted": "2",
    "unused": "2",
    "title": "1",
    "quiet": "1",
    "error": "31",
    "payload": "32",
    "fraction": "32",
    "tag": "33",
    "sign": "35",
    "exponent": "36",
}


def word_page(row: Row) -> list[Line]:
    """The value, its bits and why; then a line for each slot of the vector that it points at."""
    target = target_of(row)
    role = "error" if _is_bad(row) else ""
    heading = [(visible(row.text), "title"), (" = ", "muted"), (summary(row), role)]
    lines = [heading, *diagram_runs(row.fields)]
    sentences = f"{row.hex}: {why(row)} {_destination(row, target)}"
    lines += [[(f" {line}", role)] for line in _wrapped(sentences)]
    if isinstance(target, Block) and target.holds_words:
        slots = [row._replace(word=word) for word in target.slots(_MOST_SLOTS)]
        lines += slot_lines(slots, target.length)
    return lines


def slot_lines(
    rows: Sequence[Row], length: int | None, dimensions: Sequence[int] = ()
) -> Iterator[Line]:
    """A line for each slot, but one for a long run of the same word."""
    runs: list[tuple[int, int]] = []
    for _, same in groupby(range(len(rows)), key=lambda index: rows[index].word):
        indexes = list(same)
        is_long = len(indexes) >= _SHORTEST_FOLD
        runs += [(indexes[0], indexes[-1])] if is_long else [(index, index) for index in indexes]
    del runs[_MOST_LINES:]
    labels = [_label(first, last, dimensions) for first, last in runs]
    room = max(map(len, labels), default=0)
    for label, (first, last) in zip(labels, runs, strict=True):
        row = rows[first]
        times = "" if first == last else f" ({last - first + 1:,} times)"
        yield [
            (f" {label:<{room}}  {row.hex}  ", "muted"),
            (summary(row), "error" if _is_bad(row) else ""),
            (times, "muted"),
        ]
    if more := (length or 0) - (runs[-1][1] + 1 if runs else 0):
        yield [(f" … and {more:,} more", "muted")]


def as_text(lines: Iterable[Line], in_colour: bool) -> str:
    def painted(text: str, role: str) -> str:
        return f"\x1b[{_ANSI[role]}m{text}\x1b[m" if in_colour and text and role in _ANSI else text

    return "\n".join("".join(painted(*run) for run in line).rstrip() for line in lines)


def _label(first: int, last: int, dimensions: Sequence[int]) -> str:
    """As in [3], [5..9], [1][2] or [1][2]..[3][0]."""

    def indexes(slot: int) -> str:
        inner = ""
        for length in reversed(dimensions[1:]):
            slot, index = divmod(slot, length)
            inner = f"[{index}]{inner}"
        return f"[{slot}]{inner}"

    if first == last:
        return indexes(first)
    return f"{indexes(first)}..{indexes(last)}" if dimensions[1:] else f"[{first}..{last}]"


def _is_bad(row: Row) -> bool:
    return row.meaning.kind == "invalid" or isinstance(target_of(row), Trouble)


def _destination(row: Row, target: Block | Trouble | None) -> str:
    if row.meaning.address is None:
        return ""
    address = f"{row.meaning.address:#x}"
    if isinstance(target, Block):
        return f"The {target.shape.alias} is at {address}."
    if target is None:
        return f"No [[object]] table of {row.engine.name} says what is at {address}."
    return f"But {address} is unlikely: {row.why_unlikely}." if row.why_unlikely else ""


def _wrapped(text: str) -> list[str]:
    return re.findall(rf"(\S.{{0,{_WIDTH - 3}}}|\S+)(?: +|$)", text)
