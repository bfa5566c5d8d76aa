"""One word, explained: what the Bits pane, `nanviz box` and the handouts all show."""

from rich.text import Text

from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.codec.word import hex_word, split
from nanviz.explain.floats import double_facts
from nanviz.explain.hints import hint
from nanviz.memory.rows import Meaning, Row
from nanviz.render.diagram import NO_MARKS, Marks, diagram, working_lines
from nanviz.render.lines import heading, plain, wrap
from nanviz.vm.trace import Register
from nanviz.wording import clip


def word_card(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """A word under a heading of its own."""
    name = word_name(row)
    return [heading(name, word_status(row, name), width), *word_lines(row, width, marks)]


def word_name(row: Row) -> str:
    return row.text or row.meaning.brief or hex_word(row.word)


def word_status(row: Row, name: str) -> str:
    """The type, the value and the word, leaving out whichever is already the name."""
    meaning = row.meaning
    kind = f"dangling {meaning.kind}" if meaning.dangling else meaning.kind
    value = (
        "" if meaning.value is None or meaning.brief == name else clip(meaning.abbreviated(24), 24)
    )
    word = "" if name == hex_word(row.word) else f" · {hex_word(row.word)}"
    return f"{kind} {value}".strip() + word


def word_lines(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """The diagram, why the word means what it does, and the double behind it if that differs."""
    meaning, layout = row.meaning, row.machine.layout
    sentence = plain(row.why, "error" if meaning.kind == "invalid" else "")
    for note, role in (
        (_target(row, meaning), "error" if meaning.dangling else ""),
        (f"Read as {row.read_as}." if row.read_as else "", "accent"),
        (hint(row, meaning), "accent"),
    ):
        if note:
            sentence += plain(f" {note}", role)
    lines = [*diagram(row.fields, marks), *wrap(sentence, width)]
    if layout.is_double(row.word) and (working := layout.case(row.word).payload.working(row.word)):
        lines += wrap(plain(f"To unbox: {working.caption}", "muted"), width)
        lines += diagram(split(layout.unbox("float", row.word), DOUBLE_FIELDS))[1:]
    return lines


def register_lines(register: Register, width: int) -> list[Text]:
    fields = split(register.bits, register.spans)
    return [*diagram(fields, Marks(register.marked)), *wrap(plain(register.why), width)]


def detail_lines(row: Row, width: int) -> list[Text]:
    """For a double its exact value, and for every word the masks that test and unbox it."""
    case = row.machine.layout.case(row.word)
    lines = []
    if (bits := _double_behind(row)) is not None:
        for title, fact in double_facts(bits, row.text if row.source == "token" else ""):
            lines += wrap(Text.assemble((f"{title}: ", "strong"), plain(fact)), width, rest="   ")
    if case.test.mask:
        lines += working_lines(case.test.working(row.word), "Type test", row.fields, width)
    if working := case.payload.working(row.word):
        lines += working_lines(working, "Unboxing", row.fields, width)
    return lines


def _double_behind(row: Row) -> int | None:
    if row.machine.layout.is_double(row.word):
        return row.machine.layout.unbox("float", row.word)
    block = row.meaning.block
    return int.from_bytes(block.body, "little") if block and row.meaning.kind == "float" else None


def _target(row: Row, meaning: Meaning) -> str:
    """What a pointer leads to."""
    if meaning.address is None:
        return ""
    address = f"{meaning.address:#x}"
    if meaning.block:
        return f"At {address} is the {meaning.block.shape.name} {clip(meaning.brief)}."
    if meaning.value is not None:
        return f"At {address} is {meaning.value}, made once at start-up."
    if not meaning.dangling:
        doubt = meaning.why_unlikely
        return f"But {address} is unlikely: {doubt}." if doubt else f"It points at {address}."
    if other := row.machine.heap.find(meaning.address):
        return f"Dangling: the block at {address} is a {other.shape.name}, which this tag denies."
    return f"Dangling: no block starts at {address}."
