"""The map of all the engine's words, with a marker at the one that the Bits pane shows."""

from nanviz.memory.rows import Row
from nanviz.render.word_map.page import map_picture
from nanviz.session.engine_views import MapView
from nanviz.tui.arrangement import TALL_VIEW
from nanviz.tui.widgets.pane import Pane, Sheet, ViewPane


class MapPane(ViewPane[MapView]):
    VIEW = MapView
    TALL_ROWS = TALL_VIEW

    def sheet(self, width: int) -> Sheet:
        chart, subject = self.view.chart, self.state.bench.subject
        lines, top, cursor = map_picture(
            chart, subject if isinstance(subject, Row) else None, width
        )
        return Sheet(
            f"Map of {chart.layout.name}",
            chart.summary,
            len(lines) - top,
            lambda shown: lines[:top] + lines[top + shown.start : top + shown.stop],
            header_rows=top,
            cursor=cursor,
            topic=chart.layout,
        )

    def line_at(self, y: int) -> None:
        """Its lines are not tokens, so a click selects nothing."""

    def page(self, pages: int) -> None:
        """The arrows go from token to token, and these keys scroll."""
        Pane.page(self, pages)
