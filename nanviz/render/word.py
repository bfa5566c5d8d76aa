"""One word, explained: what the Bits pane, `nanviz box` and the handouts all show."""

from rich.text import Text

from nanviz.codec.floats import Narrow, Zoom
from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.codec.word import split
from nanviz.explain.diagram import NO_MARKS, Marks
from nanviz.explain.floats import exact_behind, float_facts
from nanviz.explain.step import Register
from nanviz.explain.word import word_name, word_sentences, word_status
from nanviz.explain.workings import testing_working, unboxing_working
from nanviz.memory.rows import Row
from nanviz.render.diagram import board_lines, column_sum, diagram, working_lines
from nanviz.render.lines import from_runs, heading, plain, wrap
from nanviz.render.number_line import number_line


def word_card(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """A word under a heading of its own."""
    name = word_name(row)
    return [heading(name, word_status(row, name), width), *word_lines(row, width, marks)]


def word_lines(row: Row, width: int, marks: Marks = NO_MARKS) -> list[Text]:
    """The diagram, why the word means what it does, and the double behind it if that differs."""
    layout = row.layout
    lines = [*diagram(row.fields, marks), *wrap(from_runs(word_sentences(row)), width)]
    is_double = layout.is_double(row.word) and layout.case(row.word).format.is_double
    if is_double and (working := unboxing_working(layout, row.word)):
        lines += wrap(plain(f"To unbox: {working.caption}", "muted"), width)
        lines += diagram(split(layout.unbox("float", row.word), DOUBLE_FIELDS))[1:]
    return lines


def place_lines(
    row: Row, width: int, zoom: Zoom | None, if_rounded: bool = False, large: bool = False
) -> list[Text]:
    """A float's number line.

    With no zoom chosen it is drawn only where it is the point: in a format, for a narrow float,
    and, with `if_rounded`, for a double that was rounded.
    """
    value = row.meaning.value
    if not isinstance(value, float):
        return []
    exact = exact_behind(row)
    is_the_point = isinstance(value, Narrow) or row.engine.layout.is_float_format
    if zoom is None and not (is_the_point or (if_rounded and exact not in (None, value))):
        return []
    return number_line(value, width, zoom or "near", exact, large)


def register_lines(register: Register, width: int, zoom: Zoom | None = None) -> list[Text]:
    figure = board_lines(register.board, width) if register.board else register_figure(register)
    lines = [*figure, *wrap(plain(register.why), width)]
    if register.rounded:
        exact, value = register.rounded
        lines += number_line(value, width, zoom or "near", exact)
    return lines


def register_figure(register: Register) -> list[Text]:
    if register.rows:
        return column_sum(register.rows, register.spans, register.marked)
    return diagram(split(register.bits, register.spans), Marks(register.marked))


def detail_lines(row: Row, width: int) -> list[Text]:
    """For a float its exact value, and for every word the masks that test and unbox it."""
    layout = row.layout
    lines = []
    if isinstance(value := row.meaning.value, float):
        for title, fact in float_facts(value, row.text if row.source == "token" else ""):
            lines += wrap(Text.assemble((f"{title}: ", "strong"), plain(fact)), width, rest="   ")
    if layout.is_float_format:
        return lines  # The whole word is the float, so there is nothing to test or to mask.
    if working := testing_working(layout, row.word):
        lines += working_lines(working, "Type test", row.fields, width)
    if working := unboxing_working(layout, row.word):
        lines += working_lines(working, "Unboxing", row.fields, width)
    return lines
