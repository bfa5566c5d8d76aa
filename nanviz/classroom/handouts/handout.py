"""Lays out a transcript or a lesson as a handout: paragraphs, and figures drawn in text."""

import re
from typing import NamedTuple

from rich.text import Text

from nanviz import limits
from nanviz.classroom.handouts.figures import Figure, Illustrator, transcript_figures
from nanviz.classroom.lessons.lesson import Lesson, Page
from nanviz.classroom.lessons.player import play
from nanviz.classroom.prose import Paragraph
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.render.lines import plain
from nanviz.session.session import Session
from nanviz.session.workbench import Workbench

_LINES_TO_WRITE_ON = 3
_EXERCISE_NUMBER = re.compile(r"[0-9]+\. ")

Passage = Paragraph | Figure


class Handout(NamedTuple):
    title: str
    sections: list[list[Passage]]
    """The parts of a section belong on one sheet of paper, as narration does with its figure."""


def transcript_handout(title: str, session: Session, most_words: int) -> Handout:
    _check_size(len(session.rows), most_words)
    parts: list[Passage] = [Paragraph("text", plain(f"Engine: {session.engine.name}."))]
    parts += transcript_figures(session)
    return Handout(title, [[part] for part in parts])


def lesson_handout(
    lesson: Lesson, engine: Engine, most_words: int = limits.HANDOUT_WORDS, student: bool = False
) -> Handout:
    """A student's copy has no notes, and room to write in place of what each question reveals."""
    sections: list[list[Passage]] = []
    step, height = 0, 0
    illustrator = Illustrator(bench := Workbench(engine))
    for position, (page, problems) in enumerate(play(lesson, bench)):
        lesson.refuse(problems)
        _check_size(len(bench.session.rows), most_words)
        paragraphs, typed = page.paragraphs, [line.text for line in page.lines]
        if student and lesson.question_before(position):
            illustrator.withhold(typed)
            paragraphs = [paragraph for paragraph in paragraphs if paragraph.kind == "question"]
            typed = []
        figures = illustrator.draw(typed, page.asks) if typed else []
        if page.step != step and lesson.steps > 1:
            paragraphs = [Paragraph("heading", plain(f"Step {page.step}")), *paragraphs]
        closing = _room_to_write(page) if student else _presenters_notes(page)
        sections += _sections([*paragraphs, *figures, *closing])
        step = page.step
        height += len(paragraphs) + sum(map(len, figures))
        if height > limits.HANDOUT_LINES:
            raise NanvizError(f"a handout may have at most {limits.HANDOUT_LINES:,} lines")
    return Handout(lesson.title, sections)


def _room_to_write(page: Page) -> list[Paragraph]:
    return [Paragraph("blank", Text())] * _LINES_TO_WRITE_ON if page.asks else []


def _presenters_notes(page: Page) -> list[Paragraph]:
    notes = [f"Answer: {' or '.join(page.answers)}"] if page.answers else []
    notes += [f"Hint: {page.hint}"] if page.hint else []
    notes += [f"Note: {note}" for note in page.notes]
    return [Paragraph("note", plain(note)) for note in notes]


def _sections(parts: list[Passage]) -> list[list[Passage]]:
    """A heading starts a section, and so does a numbered exercise, unless it follows a heading."""
    sections: list[list[Passage]] = []
    follows_heading = False
    for part in parts:
        is_heading = isinstance(part, Paragraph) and part.kind == "heading"
        is_exercise = isinstance(part, Paragraph) and _EXERCISE_NUMBER.match(part.text.plain)
        if not sections or ((is_heading or is_exercise) and not follows_heading):
            sections.append([])
        sections[-1].append(part)
        follows_heading = is_heading
    return sections


def _check_size(words: int, most_words: int) -> None:
    if words > most_words:
        raise NanvizError(
            f"a handout may show at most {limits.HANDOUT_WORDS:,} words, "
            f"or {limits.SVG_WORDS:,} as an SVG"
        )
