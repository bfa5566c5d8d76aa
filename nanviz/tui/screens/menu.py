"""A list to choose from, over the top of the main screen."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from nanviz.render.lines import gutter, heading
from nanviz.tui.painter import Painter
from nanviz.tui.widgets.pane import Pane


class MenuScreen(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,shift+tab,pageup", "move(-1)"),
        Binding("down,tab,f2", "move(1)"),
        Binding("enter,space,pagedown", "choose"),
        Binding("escape,q,f5", "dismiss"),
    ]

    def __init__(
        self, painter: Painter, title: str, choices: dict[str, tuple[str, str]], selected: int
    ) -> None:
        """`choices` gives a name and a description for each command."""
        super().__init__()
        self.pane = Pane(painter)
        self.pane.styles.height = len(choices) + 2
        self._title, self._choices, self.selected = title, choices, selected

    def compose(self) -> ComposeResult:
        yield self.pane

    def on_resize(self) -> None:
        self._draw()

    def on_click(self, event: events.Click) -> None:
        on_a_choice = 1 <= event.screen_y <= len(self._choices)
        self.dismiss(list(self._choices)[event.screen_y - 1] if on_a_choice else None)

    def action_move(self, by: int) -> None:
        self.selected = (self.selected + by) % len(self._choices)
        self._draw()

    def action_choose(self) -> None:
        self.dismiss(list(self._choices)[self.selected])

    def _draw(self) -> None:
        width = self.app.size.width
        lines = [
            Text.assemble(gutter(index == self.selected), (f"{name:<14}", "strong"), description)
            for index, (name, description) in enumerate(self._choices.values())
        ]
        lines[self.selected].style = "selected"
        title = heading(self._title, "↑↓ choose · enter go · esc close", width, active=True)
        self.pane.show([title, *lines, Text.assemble(("━" * width, "accent"))])
