"""Starts the app in a terminal, and keeps the user's lines if it ends against their will."""

from __future__ import annotations

import codecs
import gc
import os
import signal
import sys
import threading
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nanviz.cli.streams import WrongCallError, complain, is_interactive
from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.files import read_text
from nanviz.session.recovery import keep_recovery, take_recovery_notice
from nanviz.session.script import is_lesson

if TYPE_CHECKING:
    from nanviz.classroom.exercises.quiz import Quiz
    from nanviz.tui.app import NanvizApp
    from nanviz.tui.state import AppState

_CRASHED = 1
_KILLED_BY_SIGNAL = 128
_SECONDS_TO_CLOSE = 5
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_THREADS = 0.001


def run_open(arguments: Namespace) -> int:
    if not arguments.values:
        return launch(arguments)
    (name,) = arguments.values
    text = read_text(Path(name), allow_pipes=True)
    if is_lesson(text):
        raise NanvizError(f"{name} is a lesson; play it with nanviz lesson")
    return launch(
        arguments, lambda state: state.open_transcript(Path(name), text, arguments.engine)
    )


def launch(
    arguments: Namespace, start: Callable[[AppState], None] | None = None, quiz: Quiz | None = None
) -> int:
    if not is_interactive():
        raise WrongCallError(
            f"{arguments.command} needs a terminal; without one, use export or lesson --check"
        )
    # Start-up makes no garbage to speak of, and looking for it would delay the first frame.
    gc.disable()
    # Textual writes from a thread, which should not keep a key's echo waiting for its preview.
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    from nanviz.tui.app import NanvizApp

    def begin(state: AppState) -> None:
        gc.freeze()
        gc.enable()
        state.bench.session.mode = arguments.round
        if start:
            start(state)
        bench = state.bench
        bench.notice = take_recovery_notice() or bench.notice or bench.session.engine.note

    app = NanvizApp(find_engine(arguments.engine), arguments.theme, begin, quiz)
    _tolerate_bad_bytes()
    ending = _Ending(app)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), ending.on_signal)
    threading.Thread(target=_watch_for_hang_up, daemon=True).start()
    status = None
    try:
        status = app.run()
    finally:
        if status != 0:
            ending.keep_lines()
            ending.report()
    return _CRASHED if status is None else status


class _Ending:
    """A crash or a signal: the ways for the app to end that the user did not choose."""

    def __init__(self, app: NanvizApp) -> None:
        self._app = app
        self._kept: Path | None = None

    def keep_lines(self) -> None:
        self._kept = self._kept or keep_recovery(self._app.state.own_bench.session)

    def report(self) -> None:
        if self._kept:
            with suppress(OSError):  # The terminal may be gone.
                complain(f"your lines are kept; nanviz open {self._kept} brings them back")

    def on_signal(self, number: int, _: object) -> None:
        """Close as a quit does, so that the terminal is put back."""
        self.keep_lines()
        status = _KILLED_BY_SIGNAL + number
        # Textual would wait for ever to write to a terminal that is gone.
        last_resort = threading.Timer(_SECONDS_TO_CLOSE, os._exit, [status])
        last_resort.daemon = True
        last_resort.start()
        if not self._app.is_running:
            raise SystemExit(status)
        # From another thread, since that wakes the event loop.
        close = partial(self._app.call_from_thread, self._app.exit, status)
        threading.Thread(target=close, daemon=True).start()


def _watch_for_hang_up() -> None:
    """A terminal can close with no signal, and Textual would go on reading it for ever."""
    if sys.platform != "win32":
        while os.isatty(sys.stdin.fileno()):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os.kill(os.getpid(), signal.SIGHUP)


def _tolerate_bad_bytes() -> None:
    """Read a byte that is not UTF-8 as �. Textual's driver would stop, and has no setting."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
        linux_driver.getincrementaldecoder = lambda _: lenient  # type: ignore[attr-defined]
