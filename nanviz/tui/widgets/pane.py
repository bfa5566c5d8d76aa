"""The base of every pane: a `ScrollView` under a heading, which holds only the lines on screen.

A pane says what it has to show as a `Sheet`. It is asked for lines only when the state is safe to
read, and `render_line` paints those, so that it can repaint while a slow job is running.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.strip import Strip

from nanviz.render.lines import heading
from nanviz.session.views import View
from nanviz.session.workbench import Workbench
from nanviz.tui.keys import LIST_KEYS
from nanviz.tui.state import AppState

ViewType = TypeVar("ViewType", bound=View)


class Sheet(NamedTuple):
    title: str
    status: str
    length: int
    """How many lines there are to scroll through."""
    lines: Callable[[range], list[Text]]
    """Draws the header, if there is one, and then the lines in a range."""
    header_rows: int = 0
    cursor: int | None = None
    """The line to highlight, and to keep in view."""
    topic: object = None
    """When this changes, the pane scrolls back to its cursor, or else to the top."""
    at_end: bool = False
    """Whether it rests at the bottom instead, as a log does."""
    ahead: int = 0
    """How many lines after the cursor belong with it, and are kept in view too."""

    @classmethod
    def of(cls, title: str, status: str, lines: list[Text], topic: object = None) -> "Sheet":
        """A sheet that is short enough to be drawn whole."""
        return cls(title, status, len(lines), lambda at: lines[at.start : at.stop], topic=topic)

    @property
    def rows(self) -> int:
        """The height that would show all of it."""
        return 1 + self.header_rows + self.length


class Pane(ScrollView, can_focus=False, inherit_bindings=False):
    @dataclass
    class Typed(Message):
        """A key or a click that stands for a command."""

        line: str

    @dataclass
    class Changed(Message):
        """A quick change to the workbench, such as a new selection, to be made in its turn."""

        change: Callable[[Workbench], object]

    class Moved(Message):
        """The pane needs drawing again."""

    def __init__(self, state: AppState, name: str) -> None:
        super().__init__(id=name)
        self.state = state
        self.lines: list[Text] = []
        """What is on screen, with the heading first."""
        self.shown = range(0)
        """The lines of the sheet that are on screen."""
        self.room = 0
        """How many of the sheet's lines would fit."""
        self._sheet = Sheet.of("", "", [])
        self._followed: object = None
        self._base_style = Style()

    @property
    def is_current(self) -> bool:
        """Whether the heading is drawn heavy."""
        return self.screen.focused is self

    @property
    def max_scroll_y(self) -> int:
        # Textual's own figure lags behind a change of height until the next layout.
        return max(0, self._sheet.length - self.room)

    def draw(self, sheet: Sheet, size: Size) -> None:
        self._sheet, self.room = sheet, max(0, size.height - 1 - sheet.header_rows)
        self._resize(size)
        top = max(0, min(self._choose_top(sheet), self.max_scroll_y))
        if top != self.scroll_offset.y:
            with self.prevent(self.Moved):
                self.scroll_to(y=top, animate=False, force=True)
        self.shown = range(top, min(sheet.length, top + self.room))
        lines = sheet.lines(self.shown) if size.height else []
        if sheet.cursor is not None and sheet.cursor in self.shown and lines:
            lines[sheet.header_rows + sheet.cursor - top].style = "selected"
        self._show([heading(sheet.title, sheet.status, size.width, self.is_current), *lines])

    def put_away(self) -> None:
        """Forget the sheet, which would keep its session's whole heap alive."""
        self._sheet, self._followed, self.shown = Sheet.of("", "", []), None, range(0)

    def line_at(self, y: int) -> int | None:
        """The line of the sheet that is drawn in a row of the pane."""
        line = self.shown.start + y - 1 - self._sheet.header_rows
        return line if line in self.shown else None

    def page(self, pages: int) -> None:
        self.scroll_to(y=self.scroll_y + pages * self.room, animate=False, force=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        self.vertical_scrollbar.position = new_value
        if round(old_value) != round(new_value):
            self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        return self._paint(self.lines[y + 1] if y + 1 < len(self.lines) else Text())

    def render_lines(self, crop: Region) -> list[Strip]:
        """The heading is drawn over the top padding, which neither scrolls nor has a scrollbar."""
        self._base_style = self.rich_style
        strips = super().render_lines(crop)
        if crop.y == 0 and strips and self.lines:
            strips[0] = self._paint(self.lines[0]).crop(crop.x, crop.right)
        return strips

    def _resize(self, size: Size) -> None:
        self.display = size.height > 0
        self.styles.width, self.styles.height = size
        # A new virtual size lays the screen out again, so a sheet that fits is given none.
        scrolls = self.max_scroll_y > 0
        self.virtual_size = Size(0, self._sheet.rows - 1 if scrolls else 0)

    def _choose_top(self, sheet: Sheet) -> int:
        """Follow the cursor when something has changed, and else stay where the user scrolled."""
        top, before = self.scroll_offset.y, self._followed
        if sheet.cursor is None:
            self._followed = sheet.topic, self.room if sheet.at_end else None
            if before == self._followed:
                return top
            return self.max_scroll_y if sheet.at_end else 0
        self._followed = sheet.topic, sheet.cursor, sheet.length, self.room
        if before == self._followed:
            return top
        ahead = min(sheet.ahead, self.room // 2)
        return max(min(top, sheet.cursor), sheet.cursor + ahead - self.room + 1)

    def _show(self, lines: list[Text]) -> None:
        """Only lines that differ from last time are painted and sent to the terminal."""
        before, self.lines = self.lines, lines
        for y in range(max(len(before), len(lines))):
            old, new = before[y : y + 1], lines[y : y + 1]
            if old != new or old[0].style != new[0].style:
                self.refresh(Region(0, y - 1, self.size.width, 1))

    def _paint(self, line: Text) -> Strip:
        """A style on the line as a whole, such as "selected", runs to the edge of the pane."""
        console = self.app.console
        base = self._base_style + console.get_style(line.style or "none")
        segments = Segment.apply_style(line.render(console), base)
        return Strip(segments).adjust_cell_length(self.size.width, base)


class SelectingPane(Pane, can_focus=True):
    """A pane with one of its lines selected, by the arrow keys or by a click."""

    BINDINGS: ClassVar[list[BindingType]] = [*LIST_KEYS]

    def select(self, bench: Workbench, line: int) -> None:
        bench.select(line)

    def move(self, bench: Workbench, by: int) -> None:
        bench.move(by)

    def page(self, pages: int) -> None:
        self.action_move(pages * self.room)

    def action_move(self, by: int) -> None:
        self.post_message(self.Changed(lambda bench: self.move(bench, by)))

    def on_click(self, event: events.Click) -> None:
        if (line := self.line_at(event.y)) is not None:
            self.post_message(self.Changed(lambda bench: self.select(bench, line)))


class ViewPane(SelectingPane, Generic[ViewType]):
    """Draws one kind of view at the top of the screen. `view_panes.py` lists them."""

    BINDINGS: ClassVar[list[BindingType]] = []
    VIEW: ClassVar[type[View]]
    FORM: ClassVar[str] = ""
    """What tells it from another pane whose view has the same command."""
    TALL_ROWS: ClassVar[int] = 0
    """The rows that a picture is sure of. It also takes the Heap pane's, and any that are spare."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, self.FORM or self.VIEW.name)

    @property
    def view(self) -> ViewType:
        return cast("ViewType", self.state.bench.view)

    def sheet(self, width: int) -> Sheet:
        raise NotImplementedError

    def notes(self, width: int) -> list[Text]:
        """What the Bits pane should add about the selected item."""
        return []


class _ThinScrollBar(ScrollBarRender):
    """A line in place of Textual's blocks, so that it shows without colour too."""

    @classmethod
    def render_bar(cls, *args: Any, **options: Any) -> Segments:
        cells = []
        for segment in super().render_bar(*args, **options).segments:
            meta = segment.style.meta if segment.style else {}
            is_thumb = meta.get("@mouse.down") == "grab"
            colour = options["bar_color" if is_thumb else "back_color"]
            cells.append(Segment("┃" if is_thumb else "│", Style(color=colour, meta=meta)))
        return Segments(cells, new_lines=True)


# This is Textual's documented way to give every scrollbar another look.
ScrollBar.renderer = _ThinScrollBar
