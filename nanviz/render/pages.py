"""What the command line draws for a word, a result and a comparison."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.codec.floats import Zoom
from nanviz.explain.floats import conversion_note
from nanviz.explain.lookalikes import lookalike_note
from nanviz.explain.step import Step
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.cache_lines import FULL_ROWS, cache_picture
from nanviz.render.comparison import compare_table
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.trace import trace_page
from nanviz.render.transcript import collection_line, operand_lines, result_line
from nanviz.render.word import place_lines, word_card, word_lines
from nanviz.session.comparison import Comparison
from nanviz.vm.collectors.collection import Collection

_WIDEST_TABLE = 132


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
    text: str,
    row: Row,
    cost: Cost,
    steps: list[Step],
    zoom: Zoom | None = None,
    walk: Walk | None = None,
    tokens: Sequence[Row] = (),
) -> list[Text]:
    return [
        *steps_page(text, f"{row.engine.name} · {row.hex}", steps),
        *wrap(result_line(row, cost, walk), PAGE_WIDTH),
        *operand_lines(text, tokens, PAGE_WIDTH),
        *(cache_picture(walk, PAGE_WIDTH, FULL_ROWS) if walk else ()),
        *word_lines(row, PAGE_WIDTH),
        *place_lines(row, PAGE_WIDTH, zoom, if_rounded=True),
    ]


def collection_page(text: str, row: Row, collection: Collection, steps: list[Step]) -> list[Text]:
    status = f"{row.engine.name} · {collection.kind}"
    return [*steps_page(text, status, steps), *wrap(collection_line(row, collection), PAGE_WIDTH)]


def comparison_page(comparison: Comparison, terminal_width: int) -> list[Text]:
    width = max(PAGE_WIDTH, min(terminal_width, _WIDEST_TABLE))
    subject, answers = comparison
    lines = [heading(subject, comparison.status, width)]
    lines += compare_table(answers, width, whole=True)
    if (row := answers[0].row) and row.read_as:
        lines += wrap(
            plain(f"Read as {row.read_as}. {lookalike_note(row)}".strip(), "accent"), width
        )
    return lines
