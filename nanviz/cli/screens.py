"""Starts the app in a terminal, and keeps the user's lines if it ends against their will."""

from __future__ import annotations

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
from nanviz.session.decoding import is_heap_dump
from nanviz.session.memory_commands import open_dump
from nanviz.session.preferences import settings_notice
from nanviz.session.recovery import keep_recovery, recovery_text, take_recovery_notice
from nanviz.session.script import is_lesson, is_transcript
from nanviz.wording import inert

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
    if not is_transcript(text) and is_heap_dump(text, is_a_file=True):
        return launch(arguments, lambda state: open_dump(state.bench, text))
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
    from nanviz.tui.internals import tolerate_bad_bytes

    def begin(state: AppState) -> None:
        gc.freeze()
        gc.enable()
        state.bench.session.mode = arguments.round
        if start:
            start(state)
        bench = state.bench
        # The last ends in a command, which must not run on into a sentence.
        notices = bench.notice, settings_notice(), take_recovery_notice()
        bench.notice = " ".join(filter(None, notices)) or bench.take_note()

    app = NanvizApp(find_engine(arguments.engine), arguments.theme, begin, quiz)
    tolerate_bad_bytes()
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
        self._has_tried = False
        self._message = self._unsaved = ""

    def keep_lines(self) -> None:
        if self._has_tried:
            return
        self._has_tried = True
        state, unfinished = self._app.state, self._app.main.jobs.stop()
        # What is typed during a lesson is no part of the user's session.
        text = recovery_text(state.own_bench.session, [] if state.player else unfinished)
        try:
            if text:
                path = keep_recovery(text)
                self._message = f"your lines are kept; nanviz open {path} brings them back"
        except NanvizError as error:
            self._unsaved = "".join(f"{inert(line)}\n" for line in text.splitlines())
            self._message = f"your lines could not be kept, so they are printed above: {error}"

    def report(self) -> None:
        if self._message:
            with suppress(OSError):  # The terminal may be gone.
                sys.stderr.write(self._unsaved)
                complain(self._message)

    def on_signal(self, number: int, _: object) -> None:
        """Close as a quit does, so that the terminal is put back."""
        self.keep_lines()
        status = _KILLED_BY_SIGNAL + number
        # Textual would wait for ever to write to a terminal that is gone.
        last_resort = threading.Timer(_SECONDS_TO_CLOSE, self._give_up, [status])
        last_resort.daemon = True
        last_resort.start()
        if not self._app.is_running:
            raise SystemExit(status)
        # From another thread, since that wakes the event loop.
        close = partial(self._app.call_from_thread, self._app.exit, status)
        threading.Thread(target=close, daemon=True).start()

    def _give_up(self, status: int) -> None:
        # Standard error may be a log, or a terminal that will never take the words.
        reporter = threading.Thread(target=self.report, daemon=True)
        reporter.start()
        reporter.join(_SECONDS_BETWEEN_LOOKS)
        os._exit(status)


def _watch_for_hang_up() -> None:
    """A terminal can close with no signal, and Textual would go on reading it for ever."""
    if sys.platform != "win32":
        while os.isatty(sys.stdin.fileno()):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        os.kill(os.getpid(), signal.SIGHUP)
