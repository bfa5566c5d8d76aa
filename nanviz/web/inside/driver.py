"""Textual's driver for a terminal that is drawn by the page."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size

from nanviz.tui.internals import XTermParser

if TYPE_CHECKING:
    from textual.app import App

    from nanviz.web.inside.channel import Channel

_CLEAR = "\x1b[2J"
# The alternate screen, no cursor, no wrapping, clicks and drags in SGR form, and marked pastes.
_MODES = "".join(
    f"\x1b[?{mode}" for mode in ("1049h", "25l", "7l", "1000h", "1002h", "1006h", "2004h")
)


class PageDriver(Driver):
    page: Channel
    after_frame: Callable[[], None] | None = None

    def write(self, data: str) -> None:
        self.page.send("write", text=data)

    def flush(self) -> None:
        if self.after_frame:
            self.after_frame()

    def start_application_mode(self) -> None:
        self.write(_MODES)
        size = Size(*self._size or (0, 0))
        self.process_message(events.Resize(size, size))

    def disable_input(self) -> None:
        """There is no reading thread to stop."""

    def stop_application_mode(self) -> None:
        """There is no shell to hand the terminal back to."""

    def resize(self, size: Size) -> None:
        """xterm.js keeps the cells that no longer fit, and would show their edge, so wipe them."""
        self.write(_CLEAR)
        self.process_message(events.Resize(size, size))
        self._app.call_later(lambda: self._app.screen.refresh())

    def feed(self, keys: str) -> None:
        """The page sends whole sequences. Ending the input after each one stops the parser from
        waiting for more after an escape, or after a key with alt, which starts with one."""
        if keys:
            parser = XTermParser()
            for event in (*parser.feed(keys), *parser.feed("")):
                self.process_message(event)


def attach_driver(app: App[Any], page: Channel, on_start: Callable[[PageDriver], None]) -> None:
    """Textual makes the driver itself, from a class, so `on_start` is how the caller gets it."""

    class Attached(PageDriver):
        def start_application_mode(self) -> None:
            self.page = page
            on_start(self)
            super().start_application_mode()

    app.driver_class = Attached
