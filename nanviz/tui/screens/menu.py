"""A list of commands to choose from, which narrows as the user types."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalGroup
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from nanviz.render.lines import fit, gutter
from nanviz.tui.keys import MENU_KEYS
from nanviz.tui.screens.dialog import Heading
from nanviz.tui.widgets.footer import KeyFooter
from nanviz.tui.widgets.prompt import Prompt

_NAME_WIDTH = 13


class Choice(NamedTuple):
    command: str
    name: str
    description: str
    group: str = ""
    in_use: bool = False

    @property
    def words(self) -> str:
        return f"{self.name} {self.description} {self.group}".lower()


class MenuScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [*MENU_KEYS]

    def __init__(
        self, title: str, choices: Sequence[Choice], run: Callable[[str], None], ahead: int = 0
    ) -> None:
        """`run` is given the command that is chosen. The cursor starts `ahead` of that in use."""
        super().__init__()
        self.options = OptionList()
        self.options.can_focus = False
        self._filter = Prompt(placeholder="type to filter")
        self._title, self._choices, self._run_command = title, choices, run
        first = next((at + ahead for at, choice in enumerate(choices) if choice.in_use), 0)
        self._first = choices[first % len(choices)]
        self._listed = choices

    def compose(self) -> ComposeResult:
        with VerticalGroup():
            yield Heading(self._title)
            yield self._filter
            yield self.options
        yield KeyFooter()

    def on_mount(self) -> None:
        self.set_focus(self._filter)
        self._list(self._choices, self._first)
        self.app.theme_changed_signal.subscribe(self, lambda _: self._repaint())

    def on_input_changed(self, event: Input.Changed) -> None:
        """The cursor goes to the best match: a whole name, the start of one, or else any part."""
        typed = event.value.strip().lower()
        found = [choice for choice in self._choices if typed in choice.words]
        ranked = sorted(
            found,
            key=lambda c: (c.name != typed, not c.name.startswith(typed), typed not in c.name),
        )
        self._list(found, ranked[0] if typed and found else self._first)

    def on_option_list_option_highlighted(self) -> None:
        self._repaint()

    def _repaint(self) -> None:
        """Move the ▸, which shows the cursor where there is no colour to."""
        cursor = self.options.highlighted_option
        for choice in self._listed:
            selected = cursor is not None and cursor.id == choice.command
            self.options.replace_option_prompt(choice.command, _line(choice, selected))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._close(event.option.id)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self._close(None)

    def action_move(self, by: int) -> None:
        if by > 0:
            self.options.action_cursor_down()
        else:
            self.options.action_cursor_up()

    def action_choose(self) -> None:
        if option := self.options.highlighted_option:
            self._close(option.id)

    def action_choose_by_clicker(self) -> None:
        """What its button for a blank screen typed is no filter."""
        if self._filter.value and self._filter.is_idle:
            self._list(self._choices, self._first)
        self.action_choose()

    def _list(self, choices: Sequence[Choice], cursor: Choice) -> None:
        self._listed, options = choices, []
        for group, members in groupby(choices, key=lambda choice: choice.group):
            if group:
                options.append(Option(Text(f" {group}"), disabled=True))
            options += [Option(_line(choice, selected=False), choice.command) for choice in members]
        self.options.set_options(options or [Option(Text("  Nothing matches."), disabled=True)])
        if cursor in choices:
            self.options.highlighted = self.options.get_option_index(cursor.command)

    def _close(self, command: str | None) -> None:
        if self.app.screen is self:
            self.dismiss()
            if command:
                self._run_command(command)


def _line(choice: Choice, selected: bool) -> Text:
    name = (fit(choice.name, _NAME_WIDTH), "strong")
    mark = ("✓ " if choice.in_use else "  ", "good")
    return Text.assemble(gutter(selected), name, mark, choice.description)
