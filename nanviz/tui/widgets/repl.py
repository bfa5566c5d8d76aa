"""The transcript above the prompt, and the latest notice or error."""

from rich.text import Text
from textual.geometry import Size

from nanviz.render.lines import heading, plain, wrap
from nanviz.render.transcript import entry_lines
from nanviz.tui.desk import Desk
from nanviz.tui.widgets.pane import Pane
from nanviz.wording import count

_MOST_ROWS_NEEDED = 6


class ReplPane(Pane):
    """It scrolls by entries. `top` counts back from the newest, which is 0."""

    _entries = 0

    def needs(self, desk: Desk, width: int) -> int:
        session = desk.bench.session
        latest = _message(desk, width)
        if not latest and session.entries:
            latest = entry_lines(session, session.entries[-1], width)
        return min(_MOST_ROWS_NEEDED, len(latest) + 1)

    def draw(self, desk: Desk, size: Size, active: bool) -> None:
        session, room = desk.bench.session, size.height - 1
        lines = _message(desk, size.width)[:room]
        if lines or self._entries != len(session.entries):
            self._entries, self.top = len(session.entries), 0
        self.rows = max(1, room // 2)
        self.top = min(0, max(self.top, self.rows - self._entries))
        for index in reversed(range(self._entries + self.top)):
            if len(lines) >= room:
                break
            lines = entry_lines(session, session.entries[index], size.width) + lines
        lines = [Text()] * (room - len(lines)) + lines[max(0, len(lines) - room) :]
        status = f"{count(-self.top, 'line')} below" if self.top else ""
        self.show([heading("REPL", status, size.width, active), *lines])


def _message(desk: Desk, width: int) -> list[Text]:
    if desk.error:
        return wrap(plain(desk.error, "error"), width)
    return wrap(plain(desk.bench.notice, "accent"), width) if desk.bench.notice else []
