"""The `$> ` line, with history, completion, and pastes that keep all their lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.message import Message
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, Static

from nanviz import limits
from nanviz.render.transcript import PROMPT
from nanviz.session.commands import Command
from nanviz.session.decoding import holds_raw_words
from nanviz.session.preferences import is_recallable
from nanviz.syntax.parser import USAGE
from nanviz.tui.keys import PROMPT_KEYS
from nanviz.wording import split_lines

_BLANKING_KEYS = re.compile(r"[bB.]*")


class _Inert(Highlighter):
    """Draws a stand-in for each control character. The value itself keeps them."""

    def highlight(self, text: Text) -> None:
        if not text.plain.isprintable():
            text.plain = "".join(
                c if c.isprintable() else " " if c.isspace() else "�" for c in text.plain
            )


class _Completer(Suggester):
    """Finishes a command, or the name of the form that has just been opened."""

    def __init__(self, commands: Sequence[Command[Any]]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._lines = [f":{command.name}" for command in commands]
        self._lines += [f":{c.name} {choice}" for c in commands for choice in c.choices]

    def complete(self, typed: str) -> str | None:
        _, opened, start = typed.rpartition("(")
        if opened and start.isalpha() and self._lines:  # A quiz takes no commands, and no forms.
            names = (name for name in USAGE if name.startswith(start) and name != start)
            return next((f"{typed}{name.removeprefix(start)} " for name in names), None)
        typed = typed.lower()
        return next((x for x in self._lines if typed and x.startswith(typed) and x != typed), None)

    async def get_suggestion(self, value: str) -> str | None:
        return self.complete(value)


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = [*PROMPT_KEYS]

    @dataclass
    class Pasted(Message):
        """Text that is entered at once: several lines, a debugger's output, or a very long line."""

        text: str

    def __init__(
        self,
        history: Sequence[str] = (),
        commands: Sequence[Command[Any]] = (),
        placeholder: str = "",
    ) -> None:
        completer = _Completer(commands)
        super().__init__(
            placeholder=placeholder,
            id="prompt",
            compact=True,
            select_on_focus=False,
            highlighter=_Inert(),
            suggester=completer,
        )
        self.cursor_blink = False
        self.takes_answer = False
        """Whether a word that is pasted is an answer to a question, and so not to be decoded."""
        self._completer = completer
        self._history = list(history)
        self._recalled = len(history)
        self._unfinished = ""

    @property
    def content_width(self) -> int:
        # Each change to this lays the whole screen out again, so hold it still while the line fits.
        return max(super().content_width, self.size.width)

    def remember(self, lines: Sequence[str]) -> list[str]:
        """Add lines to the history, and give back those that were worth adding."""
        new = list(filter(is_recallable, lines[-limits.HISTORY_LINES :]))
        if new == self._history[-1:]:
            new = []
        self._history += new
        self._recalled = len(self._history)
        return new

    @property
    def is_idle(self) -> bool:
        """Whether it is empty, but for what a clicker's button for a blank screen sends."""
        return _BLANKING_KEYS.fullmatch(self.value) is not None

    def drop_clicker_keys(self) -> None:
        if self.value and self.is_idle:
            self.clear()

    def set_line(self, value: str) -> None:
        self.value = value
        self.cursor_position = len(value)

    def complete(self) -> bool:
        """False if there is no command and nothing to finish, so that tab can do its other job."""
        if longer := self._completer.complete(self.value):
            self.set_line(longer)
        return bool(longer) or self.value.startswith(":")

    def paste(self, text: str) -> None:
        start, end = sorted(self.selection)
        text = text.strip("\r\n")
        whole = self.value[:start] + text + self.value[end:]
        several = len(split_lines(text)) > 1 or len(whole) > limits.PROMPT_CHARACTERS
        if several or (not self.value and not self.takes_answer and holds_raw_words(text)):
            self.clear()
            self.post_message(self.Pasted(whole))
        else:
            self.replace(text, start, end)

    def on_key(self, event: events.Key) -> None:
        """Keep a character with no glyph, such as U+FEFF. To drop it would join two numbers."""
        if event.character and not (event.is_printable or event.character.isascii()):
            self.insert_text_at_cursor(event.character)

    async def action_submit(self) -> None:
        await super().action_submit()
        self.clear()

    def action_recall(self, by: int) -> None:
        if self._recalled == len(self._history):
            self._unfinished = self.value
        self._recalled = max(0, min(len(self._history), self._recalled + by))
        is_newest = self._recalled == len(self._history)
        self.set_line(self._unfinished if is_newest else self._history[self._recalled])

    async def action_delete_or_quit(self) -> None:
        if self.value:
            self.action_delete_right()
        else:
            await self.app.run_action("quit")

    def on_paste(self, event: events.Paste) -> None:
        # Input's own handler would keep the first line and drop the rest.
        event.prevent_default()
        event.stop()
        self.paste(event.text)


class PromptLine(Widget):
    def __init__(self, prompt: Prompt) -> None:
        super().__init__()
        self.prompt = prompt

    def compose(self) -> ComposeResult:
        yield Static(PROMPT, markup=False)
        yield self.prompt
