"""What the `nanviz` command shows, as text with or without a terminal's colours."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from nanviz.debugger.expressions import Array, Word
from nanviz.debugger.process import Process
from nanviz.debugger.summaries import Summariser, summary
from nanviz.explain.canvas import Line
from nanviz.explain.diagram import diagram_runs
from nanviz.explain.heap_report import paragraph
from nanviz.explain.word import why
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import Trouble
from nanviz.memory.rows import Row
from nanviz.wording import visible

WIDTH = 80
_MOST_LINES = 300
_MOST_SLOTS = 1000
_SHORTEST_FOLD = 4
# Of the terminal's own sixteen colours, since its background is not known.
_ANSI = {
    "muted": "2",
    "faint": "2",
    "unused": "2",
    "strong": "1",
    "title": "1",
    "quiet": "1",
    "error": "31",
    "good": "32",
    "payload": "32",
    "fraction": "32",
    "tag": "33",
    "sign": "35",
    "exponent": "36",
    "accent": "36",
}


def word_page(process: Process, asked: Word) -> Iterator[Line]:
    """The value, its bits and why; then a line for each slot or field of what it points at."""
    row, target = process.row(asked.word), process.target_of(asked.word)
    role = _role(process, row.word)
    yield [
        (visible(asked.expression), "title"),
        (" = ", "muted"),
        (summary(process, row.word), role),
    ]
    yield from diagram_runs(row.fields)
    yield from paragraph(f"{row.hex}: {why(row)} {_destination(row, target)}", role, WIDTH)
    if isinstance(target, Block) and target.shape.kind == "object":
        fields = list(Summariser(process).fields(target, (target.address,)))
        room = max((len(name) for name, _ in fields), default=0)
        yield from ([(f" {name:<{room}}  ", "muted"), (text, "")] for name, text in fields)
    elif isinstance(target, Block) and target.holds_words and target.length:
        yield from slot_lines(process, Array(target.slots(_MOST_SLOTS), target.length))
    yield from paragraph(visible(asked.advice), "muted", WIDTH)


def slot_lines(process: Process, slots: Array) -> Iterator[Line]:
    """A line for each slot, but one for a long run of the same word."""
    runs: list[tuple[int, int]] = []
    for _, same in groupby(range(len(slots.words)), key=slots.words.__getitem__):
        indexes = list(same)
        is_long = len(indexes) >= _SHORTEST_FOLD
        runs += [(indexes[0], indexes[-1])] if is_long else [(index, index) for index in indexes]
    del runs[_MOST_LINES:]
    labels = [_label(first, last, slots.dimensions) for first, last in runs]
    room = max(map(len, labels), default=0)
    for label, (first, last) in zip(labels, runs, strict=True):
        word = slots.words[first]
        times = "" if first == last else f" ({last - first + 1:,} times)"
        yield [
            (f" {label:<{room}}  {process.engine.layout.hex(word)}  ", "muted"),
            (summary(process, word), _role(process, word)),
            (times, "muted"),
        ]
    if not runs:
        yield [(" There are no slots.", "muted")]
    elif more := slots.length - runs[-1][1] - 1:
        yield [(f" … and {more:,} more", "muted")]


def as_text(lines: Iterable[Line], in_colour: bool) -> str:
    def painted(text: str, roles: str) -> str:
        codes = ";".join(_ANSI[role] for role in roles.split() if role in _ANSI)
        return f"\x1b[{codes}m{text}\x1b[m" if in_colour and text and codes else text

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


def _role(process: Process, word: int) -> str:
    is_invalid = process.engine.layout.case(word).kind == "invalid"
    return "error" if is_invalid or isinstance(process.target_of(word), Trouble) else ""


def _destination(row: Row, target: Block | Trouble | None) -> str:
    if row.meaning.address is None or row.word in row.engine.stand_ins:
        return ""
    address = f"{row.meaning.address:#x}"
    if isinstance(target, Block):
        return f"The {target.shape.alias} is at {address}."
    if target is None:
        return f"No [[object]] table of {row.engine.name} says what is at {address}."
    return f"But {address} is unlikely: {row.why_unlikely}." if row.why_unlikely else ""
