"""All that the app draws: the user's own workbench, or a lesson's while one is playing."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench

# The Markdown parser is slow to import, and most sessions never open a lesson.
if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz
    from nanviz.classroom.lessons.lesson import Lesson
    from nanviz.classroom.lessons.player import Player


class AppState:
    def __init__(self, engine: Engine) -> None:
        self.own_bench = Workbench(engine)
        self.player: Player | None = None
        self.quiz: Quiz | None = None
        """The latest one, which can be taken up again until it is finished."""
        self.error = ""
        self.partly_loaded: Path | None = None
        """A transcript that has lines which the session lacks. Saving over it would cut them."""
        self._lesson_engine = engine

    @property
    def bench(self) -> Workbench:
        return self.player.bench if self.player else self.own_bench

    @property
    def playing(self) -> Player:
        """The player, for commands that need there to be one."""
        if self.player is None:
            raise NanvizError("no lesson is playing; :lesson lists them")
        return self.player

    @property
    def awaits_answer(self) -> bool:
        """Whether what is typed answers a lesson's question, instead of being entered."""
        return self.player is not None and self.player.awaits_answer

    @property
    def is_asking(self) -> bool:
        """Whether a lesson's question is on screen, which nothing else there may answer."""
        return self.player is not None and self.player.page.asks

    @property
    def has_opened_view(self) -> bool:
        """Whether the user has left the tokens, or the view that a lesson's page shows."""
        if self.player:
            return not self.player.shows_own_view
        return self.bench.view is not self.bench.tokens

    def clear_messages(self) -> None:
        self.error = self.bench.notice = ""

    def open_transcript(self, path: Path, text: str, engine: str | None = None) -> None:
        self.partly_loaded = path
        run_transcript(self.own_bench, text, str(path), engine)
        self.partly_loaded = None

    def warn_of_faults(self) -> None:
        """Not of an engine that is written in a lesson, whose faults may be the point."""
        if self.player is None or self.bench.session.engine.path:
            self.bench.notice = f"{self.bench.notice} {self.bench.session.warning}".strip()

    def replace_engine(self, engine: Engine) -> None:
        """Go on with a new version of the engine's file."""
        self.clear_messages()
        self.bench.switch_engine(engine)
        self.bench.notice = f"Reloaded {engine.path}."
        self.warn_of_faults()
        if self._lesson_engine.path == engine.path:
            self._lesson_engine = engine

    def start_lesson(self, lesson: Lesson, position: int = 0) -> None:
        from nanviz.classroom.lessons.player import open_at

        self.player = open_at(lesson, self._lesson_engine, position, self.bench.progress)
        lesson.refuse(self.player.problems)
