"""A collector at work."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Size

from nanviz.codec.word import WORD_BITS
from nanviz.explain.diagram import LINES_TO_A_HALF
from nanviz.render.collector import collector_lines, collector_status
from nanviz.session.collector_view import CollectorView
from nanviz.session.workbench import Workbench
from nanviz.tui.keys import COLLECTOR_KEYS
from nanviz.tui.widgets.pane import Sheet, ViewPane

_ROWS_FOR_THE_REST = 9
"""The heading, the Bits pane, the prompt and the footer."""


class CollectorPane(ViewPane[CollectorView]):
    BINDINGS: ClassVar[list[BindingType]] = [*COLLECTOR_KEYS]
    VIEW = CollectorView
    FORM = "collector"
    TALL_ROWS = 16

    def sheet(self, width: int) -> Sheet:
        second_half = LINES_TO_A_HALF if self.view.session.engine.width > WORD_BITS else 0
        return self._sheet_of(width, self.app.size.height - _ROWS_FOR_THE_REST - second_half)

    def draw(self, sheet: Sheet, size: Size) -> None:
        """A picture that is too tall is drawn again to fit, so that it never has to scroll."""
        if sheet.rows > size.height > 0:
            sheet = self._sheet_of(size.width, size.height - 1)
        super().draw(sheet, size)

    def notes(self, width: int) -> list[Text]:
        return [] if self.view.subject else [Text(" No word is in hand at this step.", "muted")]

    def page(self, pages: int) -> None:
        def turn(bench: Workbench) -> None:
            if isinstance(bench.view, CollectorView):
                bench.select(bench.view.next_stop(pages))

        self.post_message(self.Changed(turn))

    def action_phase(self, by: int) -> None:
        self.page(by)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # A list's pane would select by the line.

    def _sheet_of(self, width: int, rows: int) -> Sheet:
        view = self.view
        lines = collector_lines(view, width, rows, self.state.bench.in_words)
        return Sheet.of(f"Trace of {view.line}", collector_status(view), lines)
