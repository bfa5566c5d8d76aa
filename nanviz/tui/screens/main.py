"""The main screen. It turns keys, clicks and pastes into jobs, and redraws when they are done."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from nanviz.pasted.debuggers import looks_pasted
from nanviz.session.command import split_command, unknown_command
from nanviz.session.commands import COMMANDS
from nanviz.session.preferences import add_history
from nanviz.session.script import run_line, run_lines
from nanviz.syntax.tokens import token_spans
from nanviz.tui.commands import APP_COMMANDS, KEYS
from nanviz.tui.desk import Desk
from nanviz.tui.panes import Panes
from nanviz.tui.runner import Job, Runner
from nanviz.tui.widgets.pane import Pane
from nanviz.tui.widgets.prompt import Prompt
from nanviz.wording import split_lines

if TYPE_CHECKING:
    from nanviz.tui.app import NanvizApp


class MainScreen(Screen[None]):
    AUTO_FOCUS = "Prompt"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key.keys, f"key('{key.command}')") for key in KEYS),
        Binding("tab", "tab(1)"),
        Binding("shift+tab", "tab(-1)"),
        Binding("escape", "escape"),
        Binding("ctrl+d", "app.quit"),
        # These are the keys that a presenter's clicker sends, so they work from every pane.
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]

    def __init__(self, app: NanvizApp, start: Callable[[Desk], None] | None) -> None:
        super().__init__()
        self.nanviz = app
        self.desk: Desk = app.desk
        self.panes = Panes(app.painter)
        self.runner = Runner(self.desk, self, self.redraw)
        self._start = start

    def compose(self) -> ComposeResult:
        yield from self.panes.widgets.values()

    def on_mount(self) -> None:
        self.redraw()
        if self._start:
            self.perform(self._start)

    def on_unmount(self) -> None:
        self.runner.cancel()

    def redraw(self) -> None:
        if self.runner.busy:
            self.panes.footer.draw_progress(self.runner.progress.fraction)
        else:
            self.panes.draw(self.desk, self.app.size)

    def perform(
        self, change: Callable[[Desk], object], then: Callable[[], None] | None = None
    ) -> None:
        self.runner.submit(Job(partial(change, self.desk), then=then))

    def submit(self, line: str) -> None:
        """Run a line, whether it was typed or a key stood for it."""
        command = split_command(line)
        name, argument = command or ("", "")

        def run(desk: Desk) -> None:
            desk.clear_messages()
            if name in APP_COMMANDS:
                APP_COMMANDS[name](self, argument)
            elif command and name not in COMMANDS:
                raise unknown_command(name, [*COMMANDS, *APP_COMMANDS])
            else:
                run_line(desk.bench, line)

        if name in APP_COMMANDS:
            self.runner.submit(Job(partial(run, self.desk), needs_screen=True))
        else:
            self.perform(run, then=self._focus_view if name in ("trace", "compare") else None)

    def offer(self, title: str, choices: dict[str, tuple[str, str]], selected: int) -> None:
        """Open a menu of commands."""
        from nanviz.tui.screens.menu import MenuScreen

        menu = MenuScreen(self.nanviz.painter, title, choices, selected)
        self.app.push_screen(menu, lambda command: self.submit(command) if command else None)

    def cycle_focus(self, by: int) -> None:
        panes = self.panes
        order = [panes.prompt, *(p for p in (panes.words, panes.bits, panes.heap) if p.size.height)]
        here = order.index(self.focused) if self.focused in order else 0
        self.set_focus(order[(here + by) % len(order)], scroll_visible=False)

    # Keys

    def action_key(self, command: str) -> None:
        """The key that opened a view also closes it."""
        if command == f":{self.desk.bench.view}" and self.desk.bench.view != "tokens":
            self.action_escape()
        else:
            self.submit(command)

    def action_tab(self, by: int) -> None:
        if not (by > 0 and self.focused is self.panes.prompt and self.panes.prompt.complete()):
            self.cycle_focus(by)

    def action_escape(self) -> None:
        if self.runner.busy:
            self.runner.cancel()
        else:
            self._focus_prompt()
            self.submit(":tokens")

    def action_page(self, by: int) -> None:
        if self.desk.player:
            self.submit(":forward" if by > 0 else ":back")
        else:
            (self.focused if isinstance(self.focused, Pane) else self.panes.repl).page(by)

    def aim(self, event: events.Key) -> None:
        """Typing goes to the prompt from any pane that has no use for the key."""
        is_typing = event.is_printable or event.key == "enter"
        if isinstance(self.focused, Pane) and is_typing and event.key not in self.active_bindings:
            self._focus_prompt()

    # Messages

    def on_input_changed(self, event: Input.Changed) -> None:
        self._preview()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            add_history(self.panes.prompt.remember([event.value]))
            self.submit(event.value)
        elif self.desk.player:
            self.submit(":forward")

    def on_prompt_pasted(self, event: Prompt.Pasted) -> None:
        lines = split_lines(event.text)
        if event.text.lower().startswith(":decode") and not any(map(split_command, lines[1:])):
            self.submit(event.text)
        elif looks_pasted(event.text):
            self.submit(f":decode {event.text}")
        else:
            add_history(self.panes.prompt.remember(lines))
            self.perform(Desk.clear_messages)
            self.perform(lambda desk: run_lines(desk.bench, lines, "paste"))

    def on_paste(self, event: events.Paste) -> None:
        self._focus_prompt()
        self.panes.prompt.paste(event.text)

    def on_pane_typed(self, event: Pane.Typed) -> None:
        self.submit(event.command)

    def on_pane_moved(self, event: Pane.Moved) -> None:
        if change := event.change:
            self.perform(lambda desk: change(desk.bench))
        else:
            self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_descendant_focus(self) -> None:
        self.redraw()

    def _preview(self) -> None:
        line, position = self.panes.prompt.value, self.panes.prompt.cursor_position
        line = "" if split_command(line) else line
        at_token = max(0, sum(start < position for start, _ in token_spans(line)) - 1)
        self.runner.submit(Job(lambda: self.desk.bench.preview(line, at_token), needs_screen=True))

    def _focus_prompt(self) -> None:
        self.set_focus(self.panes.prompt, scroll_visible=False)

    def _focus_view(self) -> None:
        """So that the arrow keys work at once. A line begun in the meantime keeps the focus."""
        if self.desk.bench.view != "tokens" and (
            self.desk.bench.draft or not self.panes.prompt.value
        ):
            self.set_focus(self.panes.words, scroll_visible=False)
