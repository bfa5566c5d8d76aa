"""Runs changes to the model in order, and keeps the screen alive while a slow one works.

A job runs on a thread of its own, but the screen waits a moment for it. Nearly every job is done
by then, and is drawn in the same frame as its key. Otherwise the panes keep their last picture,
since the model is not theirs to read, and only the progress bar moves.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from textual.message_pump import MessagePump

from nanviz.errors import NanvizError
from nanviz.progress import Progress
from nanviz.tui.desk import Desk

_PATIENCE = 0.08
_POLL_INTERVAL = 0.05


class Job(NamedTuple):
    run: Callable[[], object]
    needs_screen: bool = False
    """Such a job is quick, and runs on the screen's own thread."""
    then: Callable[[], object] | None = None


class Runner:
    def __init__(self, desk: Desk, owner: MessagePump, redraw: Callable[[], None]) -> None:
        self.progress = Progress()
        self._desk, self._owner, self._redraw = desk, owner, redraw
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._waiting: deque[Job] = deque()
        self._running: tuple[Job, Future[None]] | None = None

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(self, job: Job) -> None:
        self._waiting.append(job)
        if not self.busy:
            self._advance()

    def cancel(self) -> None:
        self.progress.cancelled = True

    def _advance(self) -> None:
        while self._finish() and self._waiting:
            job = self._waiting.popleft()
            self.progress = self._desk.bench.progress = Progress()
            if job.needs_screen:
                self._run(job)
            else:
                self._running = job, self._thread.submit(self._run, job)
                wait([self._running[1]], _PATIENCE)
        if self.busy:
            self._owner.set_timer(_POLL_INTERVAL, self._advance)
        self._redraw()

    def _finish(self) -> bool:
        """Whether the way is clear for the next job."""
        if self._running:
            job, future = self._running
            if not future.done():
                return False
            self._running = None
            future.result()
            if job.then:
                job.then()
        return True

    def _run(self, job: Job) -> None:
        try:
            job.run()
        except NanvizError as error:
            self._desk.error = str(error)
