"""The heap as boxes and arrows."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Size

from nanviz.render.lines import plain, wrap
from nanviz.render.memory_map import Hotspot, Picture, memory_picture, memory_status
from nanviz.session.memory_view import MemoryView
from nanviz.session.workbench import Workbench
from nanviz.tui.keys import MEMORY_KEYS
from nanviz.tui.widgets.pane import Sheet, ViewPane

_MOST_ROWS = 40
_USUAL_ROWS = 12
"""A shorter picture is padded to this, so that the panes below hold still."""
_SLOTS_TO_A_PAGE = 100


class MemoryPane(ViewPane[MemoryView]):
    BINDINGS: ClassVar[list[BindingType]] = [*MEMORY_KEYS]
    VIEW = MemoryView
    TALL_ROWS = 10

    _picture = Picture([], [])

    def sheet(self, width: int) -> Sheet:
        self._picture = memory_picture(self.view, width, min(_MOST_ROWS, self.app.size.height))
        lines = self._picture.lines
        padding = [] if self.state.player else [Text()] * (_USUAL_ROWS - len(lines))
        return Sheet.of("Memory", memory_status(self.view), lines + padding)

    def draw(self, sheet: Sheet, size: Size) -> None:
        """A picture that is too tall is drawn again to fit, so that it never has to scroll."""
        if sheet.rows > size.height > 0:
            self._picture = memory_picture(self.view, size.width, size.height - 1)
            sheet = Sheet.of(sheet.title, sheet.status, self._picture.lines)
        super().draw(sheet, size)

    def notes(self, width: int) -> list[Text]:
        note = "" if self.state.bench.edits else self.view.note
        return wrap(plain(note, "error"), width) if note else []

    def put_away(self) -> None:
        super().put_away()
        self._picture = Picture([], [])

    def page(self, pages: int) -> None:
        self.post_message(self.Typed(f":slot {pages * _SLOTS_TO_A_PAGE:+}"))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # A list's pane would select by the line.
        for spot in reversed(self._picture.hotspots):
            if event.y - 1 in spot.rows and event.x in spot.columns:
                self.post_message(self.Changed(partial(_go_to, spot)))
                return


def _go_to(spot: Hotspot, bench: Workbench) -> None:
    """A click that has waited behind other work may be on a picture that has gone."""
    if isinstance(view := bench.view, MemoryView):
        for index, root in enumerate(view.roots):
            if root is spot.root:
                bench.select(index)
                view.path = [*spot.above, *spot.path]
