"""Plays a lesson on a workbench, with or without anyone watching."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rich.text import Text

from nanviz.classroom.answers import UnclearAnswerError, asks_for_help
from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.written import written_question
from nanviz.classroom.lessons.blocks import claim_in
from nanviz.classroom.lessons.claims import check_claim, latest
from nanviz.classroom.lessons.lesson import Lesson, Page
from nanviz.classroom.lessons.source import SourceLine
from nanviz.classroom.prose import Paragraph
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.progress import CancelledError, Progress
from nanviz.render.lines import plain
from nanviz.session.commands import split_command
from nanviz.session.origin import LessonFile
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench
from nanviz.syntax.formats import FIRST_FORMAT
from nanviz.syntax.parser import is_expression
from nanviz.syntax.tokens import tokenise


class Tally(NamedTuple):
    lines: int
    claims: int
    problems: list[SourceLine]


def _play_page(bench: Workbench, page: Page) -> list[SourceLine]:
    """Enter a page's lines. The problems are false claims, and errors that none foresaw."""
    bench.highlight, bench.details = "", False
    problems, just_entered = [], False
    for line, following in zip(page.lines, [*page.lines[1:], None], strict=False):
        try:
            if (claim := claim_in(line)) is not None:
                check_claim(claim, latest(bench, just_entered))
                continue
            entries = bench.session.entries
            before = len(entries)
            just_entered = split_command(line.text) is None
            run_line(bench, line.text)
            foreseen = following is not None and claim_in(following) is not None
            if len(entries) > before and (failure := entries[-1].failure) and not foreseen:
                raise NanvizError(f"{failure}; if that is meant, add => {failure.code}")
        except CancelledError:
            raise
        except NanvizError as error:
            problems.append(SourceLine(line.number, str(error)))
    bench.notice = ""
    return problems


def play(lesson: Lesson, bench: Workbench) -> Iterator[tuple[Page, list[SourceLine]]]:
    """Each page and its problems, just after it has been played."""
    origin = LessonFile(lesson.folder, lesson.format)
    for page in lesson.pages:
        with bench.reading(origin):
            problems = _play_page(bench, page)
        # A number line that the lesson has not asked for might answer its question.
        kept_back = {"line"} - bench.hidden if page.asks and not bench.zoom else set()
        bench.hidden |= kept_back
        yield page, problems
        bench.hidden -= kept_back


def check_lesson(lesson: Lesson, engine: Engine) -> Tally:
    problems = [problem for _, found in play(lesson, Workbench(engine)) for problem in found]
    lines = [line for page in lesson.pages for line in page.lines]
    claims = sum(claim_in(line) is not None for line in lines)
    return Tally(len(lines) - claims, claims, sorted(lesson.mistakes + problems))


class Player(NamedTuple):
    """A lesson, open at one page."""

    lesson: Lesson
    position: int
    bench: Workbench
    own_view: object
    """The identity of the view that the page itself shows."""
    problems: list[SourceLine]
    awaits_answer: bool
    has_missed: bool = False
    """Whether the first of the two tries has gone."""
    reply: Text | None = None

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.position]

    @property
    def shows_own_view(self) -> bool:
        return self.bench.view.identity is self.own_view

    @property
    def paragraphs(self) -> list[Paragraph]:
        """The narration, under the last page's answer and above any reply to this one's."""
        asked = self.lesson.question_before(self.position)
        answer = [Paragraph("text", _answer(asked))] if asked and asked.answers else []
        reply = [Paragraph("text", self.reply)] if self.reply else []
        return [*answer, *self.page.paragraphs, *reply]

    @property
    def next_page_reveals(self) -> bool:
        is_last = self.position + 1 == len(self.lesson.pages)
        return not is_last and self.lesson.question_before(self.position + 1) is not None

    def takes_as_answer(self, text: str) -> bool:
        """An expression is a detour, unless the question asks for one."""
        if not self.awaits_answer:
            return False
        wants_expression = any(is_expression(tokenise(answer)) for answer in self.page.answers)
        return wants_expression or not is_expression(tokenise(text))

    def answered(self, text: str) -> "Player":
        page = self.page
        if asks_for_help(text) and text.strip() not in page.answers:
            hint = f"Hint: {page.hint}" if page.hint else "There is no hint."
            return self._replace(reply=plain(f"{hint} Page Down shows the answer."))
        try:
            is_right = mark_answer(written_question(page), text).right
        except UnclearAnswerError as error:
            return self._replace(reply=plain(f"Not counted: {error}.", "error"))
        if is_right:
            reply = plain(f"Right: {page.answers[0]}.", "good")
            return self._replace(reply=reply, awaits_answer=False)
        if self.has_missed:
            return self.revealed()
        reply = plain("Not yet. ", "error") + plain(f"{page.hint} Try once more.".strip())
        return self._replace(reply=reply, has_missed=True)

    def revealed(self) -> "Player":
        return self._replace(reply=_answer(self.page), awaits_answer=False)


def open_at(lesson: Lesson, engine: Engine, position: int, progress: Progress) -> Player:
    """Replaying from the top makes a page the same whatever was typed since the last one."""
    bench = Workbench(engine)
    bench.progress = progress
    page, problems = next(islice(play(lesson, bench), position, None))
    # One that names a later format may mean what it boxes, and a class need not see the advice.
    if position == 0 and lesson.format_advice and lesson.format == FIRST_FORMAT:
        bench.notice = lesson.locate(lesson.format_advice[0])
    return Player(
        lesson, position, bench, bench.view.identity, problems, awaits_answer=bool(page.answers)
    )


def _answer(page: Page) -> Text:
    return plain("The answer is ", "accent") + plain(f"{page.answers[0]}.", "strong")
