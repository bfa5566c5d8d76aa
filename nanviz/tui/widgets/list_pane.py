"""A pane that lists items and has one of them selected."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from nanviz.tui.widgets.pane import Pane

_FAR = 10**9


class ListPane(Pane, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,left", "move(-1)"),
        Binding("down,right", "move(1)"),
        Binding("home", f"move({-_FAR})"),
        Binding("end", f"move({_FAR})"),
    ]

    first_item_line = 1
    """How many lines of heading come before the items."""

    def choose(self, index: int) -> None:
        raise NotImplementedError

    def action_move(self, by: int) -> None:
        raise NotImplementedError

    def page(self, pages: int) -> None:
        self.action_move(pages * self.rows)

    def on_click(self, event: events.Click) -> None:
        if self.first_item_line <= event.y < len(self.lines):
            self.choose(self.top + event.y - self.first_item_line)

    def highlighted(self, lines: list[Text], selected: int | None) -> list[Text]:
        if selected is not None and 0 <= selected - self.top < len(lines):
            lines[selected - self.top].style = "selected"
        return lines
