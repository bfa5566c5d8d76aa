"""Plays a lesson on a workbench, with or without anyone watching."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from nanviz.classroom.answers import is_same_answer
from nanviz.classroom.lessons.blocks import claim_in
from nanviz.classroom.lessons.claims import check_claim, latest
from nanviz.classroom.lessons.lesson import Lesson, Page
from nanviz.classroom.lessons.source import Line
from nanviz.classroom.prose import Paragraph
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.progress import CancelledError, Progress
from nanviz.render.lines import plain
from nanviz.session.origin import LessonFile
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench

_TRIES = 2


class Check(NamedTuple):
    lines: int
    claims: int
    problems: list[Line]


def play_page(bench: Workbench, page: Page) -> list[Line]:
    """Enter a page's lines. The problems are false claims, and errors that none foresaw."""
    bench.highlight, bench.details = "", False
    problems = []
    for line, following in zip(page.lines, [*page.lines[1:], None], strict=False):
        try:
            if (claim := claim_in(line)) is not None:
                check_claim(claim, latest(bench))
                continue
            entries = bench.session.entries
            before = len(entries)
            run_line(bench, line.text)
            foreseen = following is not None and claim_in(following) is not None
            if len(entries) > before and (failure := entries[-1].failure) and not foreseen:
                raise NanvizError(f"{failure}; if that is meant, add => {failure.code}")
        except CancelledError:
            raise
        except NanvizError as error:
            problems.append(Line(line.number, str(error)))
    bench.notice = ""
    return problems


def play(lesson: Lesson, bench: Workbench) -> Iterator[tuple[Page, list[Line]]]:
    """Each page and its problems, just after it has been played."""
    origin = LessonFile(lesson.folder, lesson.format)
    for page in lesson.pages:
        with bench.reading(origin):
            problems = play_page(bench, page)
        yield page, problems


def check_lesson(lesson: Lesson, engine: Engine) -> Check:
    problems = [problem for _, found in play(lesson, Workbench(engine)) for problem in found]
    lines = [line for page in lesson.pages for line in page.lines]
    claims = sum(claim_in(line) is not None for line in lines)
    return Check(len(lines) - claims, claims, sorted(lesson.mistakes + problems))


class Player(NamedTuple):
    """A lesson, open at one page."""

    lesson: Lesson
    position: int
    bench: Workbench
    problems: list[Line]
    tries: tuple[bool, ...] = ()
    """Whether each answer to this page's question was right."""

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.position]

    @property
    def awaits_answer(self) -> bool:
        return bool(self.page.answers) and not any(self.tries) and len(self.tries) < _TRIES

    @property
    def reply(self) -> list[Paragraph]:
        """What the answers so far have earned, to be shown under the question."""
        page = self.page
        if not self.tries:
            return []
        if any(self.tries):
            text = plain(f"Right: {page.answers[0]}.", "good")
        elif self.awaits_answer:
            text = plain("Not yet. ", "error") + plain(f"{page.hint} Try once more.".strip())
        else:
            text = plain("The answer is ", "error") + plain(f"{page.answers[0]}.", "strong")
        return [Paragraph("text", text)]

    def answered(self, text: str) -> "Player":
        right = any(is_same_answer(text, answer) for answer in self.page.answers)
        return self._replace(tries=(*self.tries, right))


def open_at(lesson: Lesson, engine: Engine, position: int, progress: Progress) -> Player:
    """Replaying from the top makes a page the same whatever was typed since the last one."""
    bench = Workbench(engine)
    bench.progress = progress
    _, problems = next(islice(play(lesson, bench), position, None))
    return Player(lesson, position, bench, problems)
