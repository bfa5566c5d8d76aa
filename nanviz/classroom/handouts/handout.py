"""Lays out a transcript or a lesson as a handout: paragraphs, and figures drawn in text."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from nanviz import limits
from nanviz.classroom.lessons.lesson import Lesson
from nanviz.classroom.lessons.player import play
from nanviz.classroom.prose import Paragraph
from nanviz.errors import NanvizError
from nanviz.memory.rows import Row
from nanviz.render.comparison import compare_table
from nanviz.render.diagram import Marks
from nanviz.render.heap import heap_table, heap_totals
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.tokens import token_table
from nanviz.render.trace import trace_page
from nanviz.render.transcript import PROMPT, reply_lines
from nanviz.render.word import detail_lines, word_card
from nanviz.session.session import Entry, Session
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import Engine
from nanviz.wording import count

_MOST_DIAGRAMS = 8
_MOST_BLOCKS = 200
_MOST_REPLAYED_LINES = 10
_MOST_BLOCKS_IN_A_STEP = 6

Figure = list[Text]
Part = Paragraph | Figure


class Handout(NamedTuple):
    title: str
    parts: list[Part]


def transcript_handout(title: str, session: Session, most_words: int) -> Handout:
    _check_size(len(session.rows), most_words)
    parts: list[Part] = [Paragraph("text", plain(f"Engine: {session.engine.name}."))]
    for entry in session.entries:
        parts.append(_entry_figure(session, entry))
        parts += [word_card(row, PAGE_WIDTH) for row in _worth_a_diagram(session, entry)]
    return Handout(title, [*parts, _heap_figure(session, 0, _MOST_BLOCKS)])


def lesson_handout(
    lesson: Lesson, engine: Engine, most_words: int = limits.HANDOUT_WORDS
) -> Handout:
    bench = Workbench(engine)
    parts: list[Part] = []
    session = bench.session
    step = entries = blocks = height = 0
    for page, problems in play(lesson, bench):
        if problem := min(lesson.mistakes + problems, default=None):
            raise NanvizError(lesson.locate(problem))
        _check_size(len(bench.session.rows), most_words)
        if page.step != step:
            step = page.step
            parts.append(Paragraph("heading", plain(f"Step {step}")))
        if bench.session is not session:  # It was reset, or replayed under another engine.
            session, blocks = bench.session, 0
            entries = max(0, len(session.entries) - len(page.lines) - _MOST_REPLAYED_LINES)
        figures = list(_page_figures(bench, entries, blocks)) if page.lines else []
        parts += [*page.paragraphs, *figures]
        height += len(page.paragraphs) + sum(map(len, figures))
        if height > limits.HANDOUT_LINES:
            raise NanvizError(f"a handout may have at most {limits.HANDOUT_LINES:,} lines")
        entries, blocks = len(session.entries), len(session.heap)
    return Handout(lesson.title, parts)


def _page_figures(bench: Workbench, first_entry: int, first_block: int) -> Iterator[Figure]:
    session, row = bench.session, bench.subject
    yield from (_entry_figure(session, entry) for entry in session.entries[first_entry:])
    if bench.view == "compare":
        subject, answers = bench.comparison
        table = compare_table(answers, PAGE_WIDTH, whole=True)
        yield [heading(subject, "every engine", PAGE_WIDTH), *table]
    elif bench.view == "trace":
        steps = bench.steps[: bench.cursor + 1]
        yield [heading("Trace", bench.traced_line, PAGE_WIDTH), *trace_page(steps, PAGE_WIDTH)]
    elif isinstance(row, Row):
        card = word_card(row, PAGE_WIDTH, Marks(bench.flipped, field=bench.highlight))
        yield card + (detail_lines(row, PAGE_WIDTH) if bench.details else [])
    if len(session.heap) > first_block:
        yield _heap_figure(session, first_block, _MOST_BLOCKS_IN_A_STEP)


def _entry_figure(session: Session, entry: Entry) -> Figure:
    rows = [session.rows[index] for index in entry.rows]
    return [
        *wrap(plain(entry.line, "strong"), PAGE_WIDTH, first=f" {PROMPT}", rest=" " * 4),
        *(token_table(rows, PAGE_WIDTH) if rows else ()),
        *reply_lines(session, entry, PAGE_WIDTH),
    ]


def _worth_a_diagram(session: Session, entry: Entry) -> list[Row]:
    """An expression's numbers and its result, or each different token of any other line."""
    rows = {session.rows[index].text: session.rows[index] for index in entry.rows}.values()
    chosen = [row for row in rows if not entry.result or row.meaning.kind != "string"]
    return chosen[-_MOST_DIAGRAMS:]


def _heap_figure(session: Session, first: int, most: int) -> Figure:
    heap = session.heap
    blocks = [heap[index] for index in range(first, min(len(heap), first + most))]
    lines = [heading("Heap", heap_totals(len(heap), heap.size, session.cost), PAGE_WIDTH)]
    lines += heap_table(blocks, PAGE_WIDTH)
    if left_out := len(heap) - first - len(blocks):
        lines.append(plain(f"  … and {count(left_out, 'more block')}", "muted"))
    return lines


def _check_size(words: int, most_words: int) -> None:
    if words > most_words:
        raise NanvizError(
            f"a handout may show at most {limits.HANDOUT_WORDS:,} words, "
            f"or {limits.SVG_WORDS:,} as an SVG"
        )
