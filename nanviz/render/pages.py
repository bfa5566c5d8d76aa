"""What the command line draws for a result and for a comparison."""

from rich.text import Text

from nanviz.codec.floats import Zoom
from nanviz.explain.lookalikes import lookalike_note
from nanviz.explain.step import Step
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.cache_lines import FULL_ROWS, cache_picture
from nanviz.render.comparison import compare_table
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.trace import trace_page
from nanviz.render.transcript import result_line
from nanviz.render.word import place_lines, word_lines
from nanviz.session.comparison import Comparison
from nanviz.wording import count

_WIDEST_TABLE = 132


def steps_page(text: str, status: str, steps: list[Step]) -> list[Text]:
    return [heading(text, status, PAGE_WIDTH), *trace_page(steps, PAGE_WIDTH)]


def result_page(
    text: str,
    row: Row,
    cost: Cost,
    steps: list[Step],
    zoom: Zoom | None = None,
    walk: Walk | None = None,
) -> list[Text]:
    return [
        *steps_page(text, f"{row.engine.name} · {row.hex}", steps),
        *wrap(result_line(row, cost, walk), PAGE_WIDTH),
        *(cache_picture(walk, PAGE_WIDTH, FULL_ROWS) if walk else ()),
        *word_lines(row, PAGE_WIDTH),
        *place_lines(row, PAGE_WIDTH, zoom, if_rounded=True),
    ]


def comparison_page(comparison: Comparison, terminal_width: int) -> list[Text]:
    width = max(PAGE_WIDTH, min(terminal_width, _WIDEST_TABLE))
    subject, answers = comparison
    lines = [heading(subject, count(len(answers), "engine"), width)]
    lines += compare_table(answers, width, whole=True)
    if (row := answers[0].row) and row.read_as:
        lines += wrap(
            plain(f"Read as {row.read_as}. {lookalike_note(row)}".strip(), "accent"), width
        )
    return lines
