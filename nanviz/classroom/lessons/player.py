"""Plays a lesson on a workbench, with or without anyone watching."""

from collections.abc import Iterator
from typing import NamedTuple

from nanviz.classroom.lessons.blocks import claim_in
from nanviz.classroom.lessons.claims import check_claim, latest
from nanviz.classroom.lessons.lesson import Lesson, Page
from nanviz.classroom.lessons.source import Line
from nanviz.errors import NanvizError
from nanviz.progress import CancelledError, Progress
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import Engine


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
    for page in lesson.pages:
        yield page, play_page(bench, page)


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

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.position]


def open_at(lesson: Lesson, engine: Engine, position: int, progress: Progress) -> Player:
    """Replaying from the top makes a page the same whatever was typed since the last one."""
    bench = Workbench(engine)
    bench.progress = progress
    problems = [play_page(bench, page) for page in lesson.pages[: position + 1]][-1]
    return Player(lesson, position, bench, problems)
