"""Runs changes to the state in order, and keeps the screen alive while a slow one works.

A job goes to the executor, but the screen waits a moment for it. Nearly every job is done by then,
and is drawn in the same frame as its key. Otherwise the panes keep their last picture, since the
state is not theirs to read, and only the progress bar moves.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from textual.message_pump import MessagePump

from nanviz.errors import NanvizError
from nanviz.tui.host import Host
from nanviz.tui.state import AppState

_POLL_SECONDS = 0.05
_SECONDS_TO_STOP = 1


class Job(NamedTuple):
    run: Callable[[], object]
    on_screen: bool = False
    """Such a job is quick and may touch widgets, so it runs on the screen's own thread."""
    lines: Sequence[str] = ()
    """What the user entered, which a recovery keeps if the app ends before the job does."""


class JobRunner:
    def __init__(
        self, state: AppState, host: Host, owner: MessagePump, redraw: Callable[[], None]
    ) -> None:
        self.progress = host.make_progress()
        self._state, self._host, self._owner, self._redraw = state, host, owner, redraw
        self._executor = host.make_executor()
        self._waiting: deque[Job] = deque()
        self._running: Future[None] | None = None
        self._next_jobs: list[Job] | None = None
        """Those that the job now on screen has asked for. They go ahead of any that wait."""

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(self, *jobs: Job) -> None:
        if self._next_jobs is not None:
            self._next_jobs += jobs
            return
        self._waiting += jobs
        if not self.busy:
            self._advance()

    def cancel(self) -> None:
        """Stop the job that is running, and drop those that wait for it."""
        self.progress.cancelled = True
        self._waiting.clear()

    def stop(self) -> list[str]:
        """Cancel everything, for the app is ending. Gives the lines that were never entered."""
        waiting = [line for job in list(self._waiting) for line in job.lines]
        self.cancel()
        if self._running is None:
            return waiting
        wait([self._running], _SECONDS_TO_STOP)
        return [*self.progress.lines_left, *waiting]

    def _advance(self) -> None:
        while self._is_free() and self._waiting:
            self._start(self._waiting.popleft())
        if self.busy:
            self._owner.set_timer(_POLL_SECONDS, self._advance)
        else:
            self._host.changed(self._state)
        self._redraw()

    def _is_free(self) -> bool:
        if self._running and self._running.done():
            finished, self._running = self._running, None
            finished.result()  # Raises here whatever the job raised.
        return self._running is None

    def _start(self, job: Job) -> None:
        self.progress = self._state.bench.progress = self._host.make_progress()
        self.progress.lines_left += job.lines
        if job.on_screen:
            self._next_jobs = []
            self._run(job)
            self._waiting.extendleft(reversed(self._next_jobs))
            self._next_jobs = None
        else:
            self._running = self._executor.submit(self._run, job)
            self._host.wait_for(self._running)

    def _run(self, job: Job) -> None:
        try:
            job.run()
            self.progress.lines_left.clear()
        except NanvizError as error:
            self._state.error = self._host.reword(str(error))
