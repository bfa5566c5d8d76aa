"""The base of every pane: a Line API widget that holds only the lines now on screen."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from nanviz.render.palette import Palette
from nanviz.session.workbench import Workbench
from nanviz.tui.painter import Painter

Hint = tuple[str, str]
_WHEEL_ROWS = 2


class Pane(Widget):
    HINTS: ClassVar[tuple[Hint, ...]] = ()
    """Keys and their labels, for the footer while this pane has the focus."""

    class Typed(Message):
        """A key or a click that stands for a command."""

        def __init__(self, command: str) -> None:
            super().__init__()
            self.command = command

    class Moved(Message):
        """The pane needs drawing again, perhaps after a change to the selection."""

        def __init__(self, change: Callable[[Workbench], object] | None = None) -> None:
            super().__init__()
            self.change = change

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painter = painter
        self.lines: list[Text] = []
        self.top = 0
        """The index of the first item on screen."""
        self.rows = 1
        """How many items there is room for."""
        self._strips: dict[int, Strip] = {}
        self._painted_as: tuple[Palette, int] | None = None
        self._followed: object = None

    @property
    def text(self) -> str:
        return "\n".join(line.plain for line in self.lines)

    def show(self, lines: list[Text]) -> None:
        """Only lines that differ from last time are painted and sent to the terminal."""
        before, self.lines = self.lines, lines
        if self._painted_as and self._painted_as[0] is not self.painter.palette:
            self.refresh()
        for y in range(max(len(before), len(lines))):
            old, new = before[y : y + 1], lines[y : y + 1]
            if old != new or old[0].style != new[0].style:
                self._strips.pop(y, None)
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        if self._painted_as != (self.painter.palette, self.size.width):
            self._painted_as = self.painter.palette, self.size.width
            self._strips.clear()
        if y not in self._strips:
            line = self.lines[y] if y < len(self.lines) else Text()
            self._strips[y] = self.painter.paint(line, self.size.width)
        return self._strips[y]

    def window(
        self, length: int, rows: int, follow: int | None = None, key: object = None
    ) -> range:
        """The items to draw. `follow` is brought into view when it or `key` changes."""
        self.rows = rows = max(1, rows)
        if follow is not None and self._followed != (follow, key, rows, length):
            self.top = max(min(self.top, follow), follow - rows + 1)
        self._followed = follow, key, rows, length
        self.top = max(0, min(self.top, length - rows))
        return range(self.top, min(length, self.top + rows))

    def with_thumb(self, lines: list[Text], length: int, size: Size) -> list[Text]:
        """Show at the right edge which part of a longer list these lines are."""
        if length > len(lines) > 0:
            span = max(1, len(lines) ** 2 // length)
            start = round(self.top / (length - len(lines)) * (len(lines) - span))
            for y, line in enumerate(lines):
                line.truncate(size.width - 1, pad=True)
                line.append(*(("┃", "muted") if start <= y < start + span else ("│", "rule")))
        return lines

    def scroll_by(self, rows: int) -> None:
        self.top += rows
        self.post_message(self.Moved())

    def action_command(self, command: str) -> None:
        self.post_message(self.Typed(command))

    def page(self, pages: int) -> None:
        self.scroll_by(pages * self.rows)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_by(_WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_by(-_WHEEL_ROWS)
