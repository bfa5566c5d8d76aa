"""Textual's driver for a terminal that is drawn by the page."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from textual import events
from textual.driver import Driver
from textual.geometry import Size

from nanviz.tui.internals import XTermParser

if TYPE_CHECKING:
    from textual.app import App

    from nanviz.web.inside.channel import Page

_CLEAR = "\x1b[2J"
# The alternate screen, no cursor, no wrapping, clicks and drags in SGR form, and marked pastes.
_MODES = "".join(
    f"\x1b[?{mode}" for mode in ("1049h", "25l", "7l", "1000h", "1002h", "1006h", "2004h")
)


class PageDriver(Driver):
    def __init__(self, app: App[Any], page: Page, size: Size) -> None:
        super().__init__(app, size=size)
        self._page, self._first_size = page, size

    def write(self, data: str) -> None:
        self._page.send("write", text=data)

    def start_application_mode(self) -> None:
        self.write(_MODES)
        self.process_message(events.Resize(self._first_size, self._first_size))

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


def attach_driver(app: App[Any], page: Page, size: Size) -> PageDriver:
    """Make the driver now, so that the caller can feed it, and have the app use that one."""
    driver = PageDriver(app, page, size)
    app.driver_class = lambda *_, **__: driver  # type: ignore[assignment]
    return driver
