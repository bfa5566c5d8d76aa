"""What the command line draws for a word, a result and a comparison."""

from rich.text import Text

from nanviz.codec.floats import Zoom
from nanviz.explain.floats import conversion_note
from nanviz.explain.lookalikes import lookalike_note
from nanviz.explain.step import Step
from nanviz.memory.rows import Row
from nanviz.render.cache_lines import FULL_ROWS, cache_picture
from nanviz.render.comparison import compare_table
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.trace import trace_page
from nanviz.render.transcript import collection_line, operand_lines, result_line
from nanviz.render.word import place_lines, word_card, word_lines
from nanviz.session.comparison import Comparison
from nanviz.vm.line_runner import Outcome


def word_page(row: Row, zoom: Zoom | None, rounded_from: Row | None = None) -> list[Text]:
    place = place_lines(row, PAGE_WIDTH, zoom, if_rounded=True)
    if rounded_from is None:
        return word_card(row, PAGE_WIDTH) + place
    values = (each.layout.unbox_double(each.word) for each in (rounded_from, row))
    return [
        *word_card(rounded_from, PAGE_WIDTH),
        *word_card(row._replace(text=f"to {row.engine.name}", label="", read_as=""), PAGE_WIDTH),
        *wrap(plain(conversion_note(*values), "accent"), PAGE_WIDTH),
        *place,
    ]


def steps_page(text: str, status: str, steps: list[Step]) -> list[Text]:
    return [heading(text, status, PAGE_WIDTH), *trace_page(steps, PAGE_WIDTH)]


def result_page(
    text: str, row: Row, outcome: Outcome, steps: list[Step], zoom: Zoom | None
) -> list[Text]:
    if collection := outcome.collection:
        lines = steps_page(text, f"{row.engine.name} · {collection.kind}", steps)
        return lines + wrap(collection_line(row, collection), PAGE_WIDTH)
    return [
        *steps_page(text, f"{row.engine.name} · {row.hex}", steps),
        *wrap(result_line(row, outcome.cost, outcome.walk), PAGE_WIDTH),
        *operand_lines(text, outcome.tokens, PAGE_WIDTH),
        *(cache_picture(outcome.walk, PAGE_WIDTH, FULL_ROWS) if outcome.walk else ()),
        *word_lines(row, PAGE_WIDTH),
        *place_lines(row, PAGE_WIDTH, zoom, if_rounded=True),
    ]


def comparison_page(comparison: Comparison, width: int) -> list[Text]:
    subject, answers = comparison
    lines = [heading(subject, comparison.status, width)]
    lines += compare_table(answers, width, whole=True)
    if (row := answers[0].row) and row.read_as:
        lines += wrap(
            plain(f"Read as {row.read_as}. {lookalike_note(row)}".strip(), "accent"), width
        )
    return lines
