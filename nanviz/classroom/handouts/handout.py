"""Lays out a transcript or a lesson as a handout: paragraphs, and figures drawn in text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from nanviz import limits
from nanviz.classroom.lessons.lesson import Lesson, Page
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
from nanviz.session.views import CompareView, TraceView
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import Engine
from nanviz.wording import count

_MOST_DIAGRAMS = 8
_MOST_BLOCKS = 200
_LINES_TO_WRITE_ON = 3
_EXERCISE_NUMBER = re.compile(r"[0-9]+\. ")
_MOST_REPLAYED_LINES = 10
_MOST_BLOCKS_IN_A_STEP = 6

Figure = list[Text]
Part = Paragraph | Figure


class Handout(NamedTuple):
    title: str
    sections: list[list[Part]]
    """The parts of a section belong on one sheet of paper, as narration does with its figure."""


def transcript_handout(title: str, session: Session, most_words: int) -> Handout:
    _check_size(len(session.rows), most_words)
    parts: list[Part] = [Paragraph("text", plain(f"Engine: {session.engine.name}."))]
    for entry in session.entries:
        parts.append(_entry_figure(session, entry))
        parts += [word_card(row, PAGE_WIDTH) for row in _worth_a_diagram(session, entry)]
    parts.append(_heap_figure(session, 0, _MOST_BLOCKS))
    return Handout(title, [[part] for part in parts])


def lesson_handout(
    lesson: Lesson, engine: Engine, most_words: int = limits.HANDOUT_WORDS, student: bool = False
) -> Handout:
    """A student's copy has no notes, and room to write in place of what each question reveals."""
    sections: list[list[Part]] = []
    before, height = Page(step=0, start=0), 0
    for page, figures in _illustrated(lesson, engine, most_words, student):
        paragraphs = page.paragraphs
        if student and _reveals(before, page):
            paragraphs = [paragraph for paragraph in paragraphs if paragraph.kind == "question"]
        if page.step != before.step and lesson.steps > 1:
            paragraphs = [Paragraph("heading", plain(f"Step {page.step}")), *paragraphs]
        closing = _room_to_write(page) if student else _presenters_notes(page)
        sections += _sections([*paragraphs, *figures, *closing])
        before = page
        height += len(paragraphs) + sum(map(len, figures))
        if height > limits.HANDOUT_LINES:
            raise NanvizError(f"a handout may have at most {limits.HANDOUT_LINES:,} lines")
    return Handout(lesson.title, sections)


def _reveals(before: Page, page: Page) -> bool:
    return before.asks and before.step == page.step


def _room_to_write(page: Page) -> list[Paragraph]:
    return [Paragraph("blank", Text())] * _LINES_TO_WRITE_ON if page.asks else []


def _presenters_notes(page: Page) -> list[Paragraph]:
    notes = [f"Answer: {' or '.join(page.answers)}"] if page.answers else []
    notes += [f"Note: {note}" for note in page.notes]
    return [Paragraph("note", plain(note)) for note in notes]


def _sections(parts: list[Part]) -> list[list[Part]]:
    """A heading starts a section, and so does a numbered exercise, unless it follows a heading."""
    sections: list[list[Part]] = []
    follows_heading = False
    for part in parts:
        is_heading = isinstance(part, Paragraph) and part.kind == "heading"
        is_exercise = isinstance(part, Paragraph) and _EXERCISE_NUMBER.match(part.text.plain)
        if not sections or ((is_heading or is_exercise) and not follows_heading):
            sections.append([])
        sections[-1].append(part)
        follows_heading = is_heading
    return sections


def _illustrated(
    lesson: Lesson, engine: Engine, most_words: int, student: bool
) -> Iterator[tuple[Page, list[Figure]]]:
    """Play the lesson, and draw what each page has added."""
    bench = Workbench(engine)
    session, before = bench.session, Page(step=0, start=0)
    entries = blocks = 0
    withheld: set[str] = set()
    for page, problems in play(lesson, bench):
        if problem := min(lesson.mistakes + problems, default=None):
            raise NanvizError(lesson.locate(problem))
        _check_size(len(bench.session.rows), most_words)
        if bench.session is not session:  # It was reset, or replayed under another engine.
            session, blocks = bench.session, 0
            entries = max(0, len(session.entries) - len(page.lines) - _MOST_REPLAYED_LINES)
        typed = {line.text for line in page.lines}
        figures: list[Figure] = []
        if student and _reveals(before, page):
            withheld |= typed
        elif page.lines:
            withheld -= typed
            new = [entry for entry in session.entries[entries:] if entry.line not in withheld]
            figures += [_entry_figure(session, entry) for entry in new]
            figures += _page_figures(bench, blocks)
        yield page, figures
        before, entries, blocks = page, len(session.entries), len(session.heap)


def _page_figures(bench: Workbench, first_block: int) -> Iterator[Figure]:
    session, row = bench.session, bench.subject
    if isinstance(bench.view, CompareView):
        subject, answers = bench.view.comparison
        table = compare_table(answers, PAGE_WIDTH, whole=True)
        yield [heading(subject, "every engine", PAGE_WIDTH), *table]
    elif isinstance(bench.view, TraceView):
        steps = bench.view.steps[: bench.view.cursor + 1]
        yield [heading("Trace", bench.view.line, PAGE_WIDTH), *trace_page(steps, PAGE_WIDTH)]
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
