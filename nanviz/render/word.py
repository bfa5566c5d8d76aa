"""One word, explained: what the Bits pane, `nanviz box` and the handouts all show."""

from rich.text import Text

from nanviz.codec.ieee754 import DOUBLE_FIELDS, double_to_bits
from nanviz.codec.word import split
from nanviz.explain.diagram import NO_MARKS, Marks
from nanviz.explain.floats import double_facts
from nanviz.explain.step import Register
from nanviz.explain.word import word_name, word_sentences, word_status
from nanviz.explain.workings import testing_working, unboxing_working
from nanviz.memory.rows import Row
from nanviz.render.diagram import column_sum, diagram, working_lines
from nanviz.render.lines import from_runs, heading, plain, wrap


def word_card(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """A word under a heading of its own."""
    name = word_name(row)
    return [heading(name, word_status(row, name), width), *word_lines(row, width, marks)]


def word_lines(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """The diagram, why the word means what it does, and the double behind it if that differs."""
    layout = row.engine.layout
    lines = [*diagram(row.fields, marks), *wrap(from_runs(word_sentences(row)), width)]
    is_double = layout.is_double(row.word) and layout.case(row.word).format.is_double
    if is_double and (working := unboxing_working(layout, row.word)):
        lines += wrap(plain(f"To unbox: {working.caption}", "muted"), width)
        lines += diagram(split(layout.unbox("float", row.word), DOUBLE_FIELDS))[1:]
    return lines


def register_lines(register: Register, width: int) -> list[Text]:
    return [*register_figure(register), *wrap(plain(register.why), width)]


def register_figure(register: Register) -> list[Text]:
    if register.rows:
        return column_sum(register.rows, register.spans, register.marked)
    return diagram(split(register.bits, register.spans), Marks(register.marked))


def detail_lines(row: Row, width: int) -> list[Text]:
    """For a double its exact value, and for every word the masks that test and unbox it."""
    layout = row.engine.layout
    lines = []
    if (bits := _double_behind(row)) is not None:
        for title, fact in double_facts(bits, row.text if row.source == "token" else ""):
            lines += wrap(Text.assemble((f"{title}: ", "strong"), plain(fact)), width, rest="   ")
    if working := testing_working(layout, row.word):
        lines += working_lines(working, "Type test", row.fields, width)
    if working := unboxing_working(layout, row.word):
        lines += working_lines(working, "Unboxing", row.fields, width)
    return lines


def _double_behind(row: Row) -> int | None:
    if row.engine.layout.is_double(row.word):
        return double_to_bits(row.engine.layout.unbox_double(row.word))
    block = row.meaning.block
    return int.from_bytes(block.body, "little") if block and row.meaning.kind == "float" else None
