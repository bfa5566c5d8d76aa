"""The main screen. It turns keys, clicks and pastes into jobs, and redraws when they are done."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from nanviz.session.commands import COMMANDS, Command, split_command, unknown_command
from nanviz.session.decoding import holds_raw_words, is_heap_dump
from nanviz.session.preferences import add_history, load_history
from nanviz.session.script import run_line, run_paste
from nanviz.syntax.tokens import token_spans
from nanviz.tui.engine_watch import POLL_SECONDS, EngineWatch
from nanviz.tui.host import Host
from nanviz.tui.jobs import Job, JobRunner
from nanviz.tui.keys import MAIN_KEYS
from nanviz.tui.state import AppState
from nanviz.tui.widgets.footer import KeyFooter, StatusLine
from nanviz.tui.widgets.pane import Pane
from nanviz.tui.widgets.prompt import Prompt
from nanviz.tui.widgets.workspace import Workspace
from nanviz.wording import split_lines

_HOW_TO_ANSWER = "type your answer, or ? for a hint"


class MainScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [*MAIN_KEYS]

    def __init__(
        self,
        state: AppState,
        host: Host,
        app_commands: Sequence[Command[MainScreen]],
        start: Callable[[AppState], None] | None,
    ) -> None:
        super().__init__()
        self.state, self.host = state, host
        every: list[Command[Any]] = [*COMMANDS.values(), *app_commands]
        unlisted = () if host.has_shell else ("quit",)
        self.commands = [each for each in every if each.listed and each.name not in unlisted]
        self.jobs = JobRunner(state, host, self, self.redraw)
        self.engine_watch = EngineWatch(state)
        self.prompt = Prompt(load_history(), self.commands)
        self.workspace = Workspace(state, self.prompt)
        self.narration = self.workspace.narration
        self.status = StatusLine(can_complete="tab" not in host.taken_keys)
        self._app_commands = {command.name: command for command in app_commands}
        self._start = start
        self._offered: tuple[bool, ...] = ()
        self._typed_on: tuple[str, int] | None = None
        """The lesson's page on which the latest line was typed."""

    def compose(self) -> ComposeResult:
        yield self.workspace
        yield KeyFooter(self.host.taken_keys)
        yield self.status

    def on_mount(self) -> None:
        self._focus_prompt()
        self.redraw()
        self.set_interval(POLL_SECONDS, self._reload_engine_if_saved)
        if self._start:
            self.perform(self._start)
        self.perform(AppState.warn_of_faults)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if not self.stack_updates:  # Each widget has just been styled, as it was mounted.
            event.refresh_styles = False

    def on_unmount(self) -> None:
        self.jobs.progress.cancelled = True  # The jobs that wait are left for a recovery.

    def redraw(self) -> None:
        if self.jobs.busy:
            self.status.show_progress(self.jobs.progress.fraction)
            return
        self.prompt.takes_answer = self.state.awaits_answer
        self.prompt.placeholder = _HOW_TO_ANSWER if self.state.awaits_answer else ""
        self.workspace.draw(self.app.size)
        self.status.show_commands(self.prompt.value, self.commands, self.app.size.width)
        offered = tuple(self.check_action(name, ()) for name in ("reveal", "turn", "close_view"))
        if offered != self._offered:
            self._offered = offered
            self.refresh_bindings()

    def perform(self, change: Callable[[AppState], object], on_screen: bool = False) -> None:
        self.jobs.submit(Job(partial(change, self.state), on_screen))

    def submit(self, line: str) -> None:
        """Run a line, whether it was typed or a key stood for it."""
        self.jobs.submit(Job(partial(self._dispatch, line), on_screen=True, lines=[line]))

    def begin(self, command: Command[Any]) -> None:
        """Run a command, or start it at the prompt if it needs an argument."""
        if command.needs_argument:
            self._focus_prompt()
            self.prompt.set_line(f":{command.name} ")
        else:
            self.submit(f":{command.name}")

    def focus_prompt_if_typing(self, event: events.Key) -> None:
        """Typing goes to the prompt from any pane that has no use for the key."""
        if self.state.player and event.character in (":", "("):
            self.prompt.drop_clicker_keys()
        is_typing = event.is_printable or event.key == "enter"
        if is_typing and self.focused is not self.prompt and event.key not in self.active_bindings:
            self._focus_prompt()

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        player, bench = self.state.player, self.state.bench
        if action == "reveal":
            return player is not None and (player.awaits_answer or player.next_page_reveals)
        if action == "arrow":
            return player is not None and self.focused is self.prompt and self.prompt.is_idle
        if action == "arrow_up":  # Someone who has just typed a line wants it back.
            return self.check_action("arrow", ()) and self._typed_on != self._place
        if action == "turn":
            return player is not None
        if action == "close_view":
            return bench.view is not bench.tokens and player is None
        return True

    def action_command(self, line: str) -> None:
        """The key that opened a view also closes it."""

        def run(state: AppState) -> None:
            if line == f":{state.bench.view.name}":
                self._close_view()
            else:
                self._dispatch(line)

        self.perform(run, on_screen=True)

    def action_escape(self) -> None:
        if self.jobs.busy:
            self.jobs.cancel()
            self._preview()
        elif self.state.player and self.state.player.shows_own_view:
            self._focus_prompt()  # Clickers send this key too, and the page's picture must stay.
            self.prompt.drop_clicker_keys()
        else:
            self._close_view()

    def action_close_view(self) -> None:
        self.action_escape()

    def action_reveal(self) -> None:
        self.action_turn(1)

    def action_turn(self, by: int) -> None:
        self.submit(":forward" if by > 0 else ":back")

    def action_arrow(self, by: int) -> None:
        self.action_turn(by)

    def action_arrow_up(self) -> None:
        self.action_turn(-1)

    def action_page(self, by: int) -> None:
        (self.focused if isinstance(self.focused, Pane) else self.workspace.repl).page(by)

    def action_tab(self) -> None:
        if not (self.focused is self.prompt and self.prompt.complete()):
            self.action_cycle_focus(1)

    def action_cycle_focus(self, by: int) -> None:
        order = [self.prompt, *self.workspace.focusable_panes]
        here = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(here + by) % len(order)], scroll_visible=False)

    # Messages

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value == self.prompt.value:  # Otherwise a later change is on its way.
            self._preview()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            add_history(self.prompt.remember([event.value]))
            self._typed_on = self._place
            self.submit(event.value)
        else:
            self.perform(self._go_on_with_lesson, on_screen=True)

    def on_prompt_pasted(self, event: Prompt.Pasted) -> None:
        lines = split_lines(event.text)
        if event.text.lower().startswith((":decode", ":dump")) and not any(
            map(split_command, lines[1:])
        ):
            self.submit(re.sub(r"(?i)^:(decode|dump)(?=\S)", r"\g<0> ", event.text))
        elif is_heap_dump(event.text):
            self.submit(f":dump {event.text}")
        elif holds_raw_words(event.text):
            self.submit(f":decode {event.text}")
        else:
            add_history(self.prompt.remember(lines))
            self.perform(AppState.clear_messages, on_screen=True)
            self.jobs.submit(Job(lambda: run_paste(self.state.bench, lines), lines=lines))

    def on_paste(self, event: events.Paste) -> None:
        self._focus_prompt()
        self.prompt.paste(event.text)

    def on_pane_typed(self, event: Pane.Typed) -> None:
        self.submit(event.line)

    def on_pane_changed(self, event: Pane.Changed) -> None:
        self.perform(lambda state: event.change(state.bench), on_screen=True)

    def on_pane_moved(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_descendant_focus(self) -> None:
        self.redraw()

    @property
    def _place(self) -> tuple[str, int] | None:
        player = self.state.player
        return (player.lesson.source, player.position) if player else None

    def _dispatch(self, line: str) -> None:
        """Run one of the app's commands here, or send anything else to the workbench as a job."""
        self.state.clear_messages()
        command = split_command(line)
        name, argument = command or ("", "")
        if name in self._app_commands:
            self._app_commands[name](self, argument)
        elif command and name not in COMMANDS:
            raise unknown_command(name, [known.name for known in self.commands])
        elif not command and self.state.player and self.state.player.takes_as_answer(line):
            self.state.player = self.state.player.answered(line)
        else:
            if name == "engine":
                self.engine_watch.expect(argument)
            self.jobs.submit(Job(lambda: run_line(self.state.bench, line), lines=[line]))
            self.perform(lambda _: self._focus_view_opened_by(name), on_screen=True)

    def _go_on_with_lesson(self, state: AppState) -> None:
        if state.player:
            self._dispatch(":forward")

    def _reload_engine_if_saved(self) -> None:
        if not self.jobs.busy and self.engine_watch.has_changed():
            self.perform(self.engine_watch.reload)

    def _preview(self) -> None:
        line, position = self.prompt.value, self.prompt.cursor_position
        is_clicker = self.state.player and self.prompt.is_idle
        is_boxed = not (split_command(line) or self.state.awaits_answer or is_clicker)
        line = line.replace("\ufeff", " ") if is_boxed else ""
        at_token = max(0, sum(start < position for start, _ in token_spans(line)) - 1)
        self.perform(lambda state: state.bench.preview(line, at_token), on_screen=True)

    def _close_view(self) -> None:
        self._focus_prompt()
        self.submit(":tokens")

    def _focus_prompt(self) -> None:
        self.set_focus(self.prompt, scroll_visible=False)

    def _focus_view_opened_by(self, command: str) -> None:
        """So that the arrow keys work at once. A line begun in the meantime keeps the focus."""
        bench = self.state.bench
        opened = command in (bench.view.name, "words", "dump") and bench.view is not bench.tokens
        if opened and (bench.tokens.draft or not self.prompt.value):
            self.set_focus(self.workspace.view, scroll_visible=False)
