"""The rule across the top of a menu, the help or the quiz."""

from rich.text import Text
from textual.widget import Widget

from nanviz.render.lines import heading


class Heading(Widget):
    def __init__(self, title: str, status: str = "") -> None:
        super().__init__()
        self._title, self._status = title, status

    def show(self, title: str, status: str) -> None:
        self._title, self._status = title, status
        self.refresh()

    def render(self) -> Text:
        return heading(self._title, self._status, self.size.width, active=True)
