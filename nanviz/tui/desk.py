"""The app's model: the user's own workbench, or a lesson's while one is playing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nanviz.classroom import COURSE
from nanviz.errors import NanvizError
from nanviz.session.workbench import Workbench
from nanviz.spec.catalogue import Engine

if TYPE_CHECKING:
    from nanviz.classroom.lessons.lesson import Lesson
    from nanviz.classroom.lessons.player import Player


class Desk:
    def __init__(self, engine: Engine) -> None:
        self._own_bench = Workbench(engine)
        self._lesson_engine = engine
        self.player: Player | None = None
        self.error = ""

    @property
    def bench(self) -> Workbench:
        return self.player.bench if self.player else self._own_bench

    def clear_messages(self) -> None:
        self.error = self.bench.notice = ""

    def start_lesson(self, lesson: Lesson, position: int = 0) -> None:
        # The Markdown parser is slow to import, and most sessions never need it.
        from nanviz.classroom.lessons.player import open_at

        self.player = open_at(lesson, self._lesson_engine, position, self.bench.progress)
        if problem := min(self.player.problems + lesson.mistakes, default=None):
            raise NanvizError(lesson.locate(problem))

    def turn_page(self, by: int) -> None:
        """The course runs on from one lesson to the next, so one key gives the whole lecture."""
        from nanviz.classroom.lessons.lesson import load_lesson

        lesson, position = self._playing.lesson, self._playing.position + by
        if 0 <= position < len(lesson.pages):
            self.start_lesson(lesson, position)
        elif lesson.source in COURSE and 0 <= (at := COURSE.index(lesson.source) + by) < len(
            COURSE
        ):
            neighbour = load_lesson(COURSE[at])
            self.start_lesson(neighbour, 0 if by > 0 else len(neighbour.pages) - 1)
        elif by > 0:
            self.bench.notice = "That is the end. Try :quiz, or :leave for your own session."

    def go_to_step(self, step: str) -> None:
        """With no number, this puts the current page back as the lesson left it."""
        lesson = self._playing.lesson
        starts = {str(page.step): at for at, page in reversed(list(enumerate(lesson.pages)))}
        if step and step not in starts:
            raise NanvizError(f"this lesson has steps 1 to {lesson.steps}")
        self.start_lesson(lesson, starts[step] if step else self._playing.position)

    def leave_lesson(self) -> None:
        self._own_bench.progress = self._playing.bench.progress
        self.player = None

    @property
    def _playing(self) -> Player:
        if self.player is None:
            raise NanvizError("no lesson is playing; :lesson lists them")
        return self.player
