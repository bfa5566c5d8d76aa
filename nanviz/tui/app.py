"""The application: its look, its screens, and the ways to quit."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType

from nanviz.render.palette import Palette, choose_palette
from nanviz.session.preferences import load_theme
from nanviz.spec.catalogue import DEFAULT_ENGINE, Engine
from nanviz.tui.desk import Desk
from nanviz.tui.painter import Painter
from nanviz.tui.screens.main import MainScreen

if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz


class NanvizApp(App[None]):
    TITLE = "nanviz"
    CSS_PATH = "nanviz.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

    def __init__(
        self,
        engine: Engine = DEFAULT_ENGINE,
        look: str | None = None,
        start: Callable[[Desk], None] | None = None,
        quiz: Quiz | None = None,
    ) -> None:
        self.look = look or load_theme()
        self._colourless = "NO_COLOR" in os.environ
        self.painter = Painter(self._palette(colour_system=None))
        # With `ansi_color`, named colours stay true, and NO_COLOR gives none instead of grey.
        super().__init__(ansi_color=True)
        self.painter.use(self._palette(self.console.color_system))
        self.stylesheet.set_variables(self.get_css_variables())
        self.desk = Desk(engine)
        self.main = MainScreen(self, start)
        self._first_quiz = quiz

    def get_default_screen(self) -> MainScreen:
        return self.main

    def get_css_variables(self) -> dict[str, str]:
        return super().get_css_variables() | self.painter.css_variables()

    def on_mount(self) -> None:
        if self._first_quiz:
            self.open_quiz(self._first_quiz)

    async def on_event(self, event: events.Event) -> None:
        # Before the key is delivered, so that a burst of them stays in order.
        if isinstance(event, events.Key) and not event.is_forwarded and self.main.is_active:
            self.main.aim(event)
        await super().on_event(event)

    def use_look(self, name: str) -> None:
        self.look = name
        self.painter.use(self._palette(self.console.color_system))
        self.refresh_css(animate=False)

    def open_quiz(self, quiz: Quiz) -> None:
        from nanviz.tui.screens.quiz import QuizScreen

        self.push_screen(QuizScreen(self.painter, quiz))

    def _palette(self, colour_system: str | None) -> Palette:
        return choose_palette("mono" if self._colourless else self.look, colour_system)
