"""The application: it joins the screens to the state, and hands them input in strict order."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.widgets import Input

from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.render.palette import Palette, choose_palette
from nanviz.session.preferences import THEMES, load_theme
from nanviz.tui.commands import APP_COMMANDS, open_palette, open_quiz
from nanviz.tui.host import Host
from nanviz.tui.internals import BriefOnCrash
from nanviz.tui.keys import APP_KEYS
from nanviz.tui.screens.main import MainScreen
from nanviz.tui.state import AppState
from nanviz.tui.theme import make_theme

if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz

_ORDERED_INPUT = (events.Key, events.Paste, events.MouseDown, events.MouseUp)
_LONGEST_CATCH_UP_SECONDS = 2


class NanvizApp(BriefOnCrash):
    """Its result is the exit status, which is None if it crashed."""

    TITLE = "nanviz"
    CSS_PATH = "nanviz.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [*APP_KEYS]

    def __init__(
        self,
        engine: Engine | None = None,
        theme: str | None = None,
        start: Callable[[AppState], None] | None = None,
        quiz: Quiz | None = None,
        host: Host | None = None,
    ) -> None:
        # With `ansi_color`, named colours stay true, and NO_COLOR gives none instead of grey.
        super().__init__(ansi_color=True)
        self.animation_level = "none"
        self.host = host or Host()
        self.state = AppState(engine or find_engine())
        self.main = MainScreen(self.state, self.host, APP_COMMANDS, start)
        self._first_quiz = quiz
        self._last_key, self._typing = "", False
        for name in THEMES:
            self.register_theme(make_theme(name, self._palette(name)))
        # Assigning to `theme` would restyle every widget a second time before the first frame.
        self.set_reactive(App.theme, theme or load_theme())
        self.stylesheet.set_variables(self.get_css_variables())
        self.console.push_theme(self._palette(self.theme).rich_theme())

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        if self._first_quiz:
            open_quiz(self.main, self._first_quiz)

    def watch_theme(self, name: str) -> None:
        """Lines are styled by role, and the console is what turns a role into a colour."""
        self.console.pop_theme()
        self.console.push_theme(self._palette(name).rich_theme())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "command_palette":
            return self.screen is self.main
        return self.host.has_shell if action in ("quit", "help_quit") else True

    def action_command_palette(self) -> None:
        """Textual's own fills its list in a worker, and crashes on a page key that comes first."""
        open_palette(self.main)

    async def action_quit(self) -> None:
        self.exit(0)

    async def on_event(self, event: events.Event) -> None:
        """Finish with each key or click before starting on the next.

        Textual gives every widget a queue of its own. So when keys arrive together, the letters
        would overtake an Enter, or go to a menu that the Enter is about to close.
        """
        if not isinstance(event, _ORDERED_INPUT):
            await super().on_event(event)
        elif not event.is_forwarded:
            was_typing, self._typing = self._typing, self._is_typed(event)
            if not (was_typing and self._typing):  # Letters keep their order in the one queue.
                await self.catch_up()
                self._typing = self._is_typed(event)
            if isinstance(event, events.Key):
                await self._press(event)
            else:
                await super().on_event(event)

    def _is_typed(self, event: events.Event) -> bool:
        is_letter = isinstance(event, events.Key) and event.is_printable
        return is_letter and isinstance(self.focused, Input)

    async def catch_up(self) -> None:
        """Wait until the screen on top is mounted, and its widgets have no messages left."""
        deadline = time.monotonic() + _LONGEST_CATCH_UP_SECONDS
        while time.monotonic() < deadline and self.is_running:
            widgets = self.screen.walk_children(with_self=True)
            if self.screen.is_mounted and not any(widget.message_queue_size for widget in widgets):
                return
            await asyncio.sleep(0)

    async def _press(self, event: events.Key) -> None:
        last_key, self._last_key = self._last_key, event.key
        if event.key == "ctrl+j":
            # A line feed is Enter too. The terminal sends one for an Enter typed during start-up.
            if last_key == "enter":
                return
            event = events.Key("enter", None)
        if self.screen is self.main:
            self.main.focus_prompt_if_typing(event)
        if self._is_typed(event) or not await self._run_binding(event.key):
            await super().on_event(event)

    async def _run_binding(self, key: str) -> bool:
        active = self.screen.active_bindings.get(key)
        return active is not None and await self.run_action(active.binding.action, active.node)

    def _palette(self, theme: str) -> Palette:
        name = "mono" if "NO_COLOR" in os.environ else theme
        return choose_palette(name, self.console.color_system)
