"""The transcript above the prompt, and the latest notice or error."""

from rich.text import Text

from nanviz.codec.floats import MODES
from nanviz.render.lines import plain, wrap
from nanviz.render.transcript import entry_lines
from nanviz.tui.widgets.pane import Pane, Sheet
from nanviz.tui.widgets.prompt import Prompt

_MOST_ROWS_NEEDED = 7
# To scroll without wrapping every entry, each is counted as a typed line and one line of reply.
_ENTRY_ROWS = 2


class ReplPane(Pane):
    @property
    def is_current(self) -> bool:
        return isinstance(self.screen.focused, Prompt) and self.state.player is None

    @property
    def is_urgent(self) -> bool:
        """Whether there is a message or an error, which must be seen."""
        entries = self.state.bench.session.entries
        return bool(
            self.state.error or self.state.bench.notice or (entries and entries[-1].failure)
        )

    def needs(self, width: int) -> int:
        session, latest = self.state.bench.session, self._message(width)
        if not latest and session.entries:
            latest = entry_lines(session, session.entries[-1], width)
        return min(_MOST_ROWS_NEEDED, len(latest) + 1)

    def sheet(self, width: int) -> Sheet:
        session, message = self.state.bench.session, self._message(width)
        length = _ENTRY_ROWS * len(session.entries) + len(message)

        def lines(shown: range) -> list[Text]:
            if shown.stop < length:
                return self._lines_from(shown.start, width) + message
            return self._latest_lines(message[: self.room], width)

        status = "" if session.mode == "even" else f"rounding {MODES[session.mode]}"
        return Sheet("REPL", status, length, lines, topic=(length, message), at_end=True)

    def _lines_from(self, top: int, width: int) -> list[Text]:
        session, (first, skipped) = self.state.bench.session, divmod(top, _ENTRY_ROWS)
        entries = session.entries[first : first + self.room // _ENTRY_ROWS + 1]
        return [line for entry in entries for line in entry_lines(session, entry, width)][skipped:]

    def _latest_lines(self, lines: list[Text], width: int) -> list[Text]:
        """Fill the pane from the bottom up, above the lines given."""
        session = self.state.bench.session
        for entry in reversed(session.entries):
            if len(lines) >= self.room:
                break
            lines = entry_lines(session, entry, width) + lines
        padded = [Text()] * self.room + lines
        return padded[len(padded) - self.room :]

    def _message(self, width: int) -> list[Text]:
        error, notice = self.state.error, self.state.bench.notice
        if error:
            return wrap(plain(error, "error"), width)
        return wrap(plain(notice, "accent"), width) if notice else []
