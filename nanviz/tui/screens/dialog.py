"""What the screens that open over the panes have in common."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from nanviz.render.lines import heading


class Heading(Widget):
    """The rule across the top."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self._title, self._status = title, ""

    def show(self, title: str, status: str) -> None:
        self._title, self._status = title, status
        self.refresh()

    def render(self) -> Text:
        return heading(self._title, self._status, self.size.width, active=True)


class TextScreen(ModalScreen[None]):
    """A heading over a text that scrolls. The text is drawn again for each size and theme."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.text = Heading(), Static()
        self.scroller = VerticalScroll(self.text, can_focus=False)

    def compose(self) -> ComposeResult:
        yield self.heading
        yield self.scroller

    def draw(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw())

    def on_resize(self) -> None:
        self.draw()

    def action_move(self, rows: int) -> None:
        self.scroller.scroll_relative(y=rows, animate=False, immediate=True)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self.scroller.size.height)
