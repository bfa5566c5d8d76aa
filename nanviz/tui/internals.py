"""All that the app takes from Textual by a private name, where there is no public way.

Each has a test in `tests/tui/test_internals.py` that fails if Textual changes under it.
"""

import codecs
import sys
import traceback
from functools import partial

from rich.text import Text
from textual._xterm_parser import XTermParser  # For the page's driver, which is fed raw keys.
from textual.app import App
from textual.widgets._footer import FooterKey  # `Footer` cannot be told which keys to leave out.

__all__ = ["BriefOnCrash", "FooterKey", "XTermParser", "tolerate_bad_bytes"]

_FRAMES_REPORTED = 3


class BriefOnCrash(App[int]):
    """Textual's own report runs to many screens, with the user's text among its locals."""

    def _fatal_error(self) -> None:
        report = "".join(traceback.format_exception(self._exception, limit=-_FRAMES_REPORTED))
        self.panic(Text(f"{report}nanviz: this is a fault in nanviz, not in your input"))


def tolerate_bad_bytes() -> None:
    """Read a byte that is not UTF-8 as �. Textual's driver would stop, and has no setting."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
        linux_driver.getincrementaldecoder = lambda _: lenient  # type: ignore[attr-defined]
