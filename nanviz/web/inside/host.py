"""What the app's host is like in a page: there are no threads, and files are downloads.

With no thread to give it to, a job runs on the screen's own. A slow one stops now and then to let
the worker read its messages, one of which may cancel it. The page draws its progress.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path
from typing import Any

from nanviz.progress import Progress
from nanviz.tui.host import Host
from nanviz.tui.state import AppState
from nanviz.web.inside.channel import Page

_SECONDS_BETWEEN_PAUSES = 0.1


class PageProgress(Progress):
    def __init__(self, page: Page, pause: Callable[[], None]) -> None:
        super().__init__()
        self._page, self._pause = page, pause
        self._last_pause = time.monotonic()

    def report(self, within: float) -> None:
        if time.monotonic() - self._last_pause > _SECONDS_BETWEEN_PAUSES:
            self._page.send("progress", fraction=self.fraction)
            self._pause()
            self._last_pause = time.monotonic()
        super().report(within)


class DeferringExecutor(Executor):
    """Holds one job until it is waited for. By then the app knows itself to be busy."""

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        self.held = partial(job, *arguments, **keywords)
        return Future()


class PageHost(Host):
    can_quit = False
    offers_next_engine = False

    def __init__(
        self,
        page: Page,
        pause: Callable[[], None],
        taken_keys: Sequence[str],
        on_change: Callable[[AppState], None],
    ) -> None:
        self.taken_keys = tuple(taken_keys)
        self._page, self._pause, self._on_change = page, pause, on_change
        self._executor = DeferringExecutor()

    def make_executor(self) -> Executor:
        return self._executor

    def make_progress(self) -> Progress:
        return PageProgress(self._page, self._pause)

    def wait_for(self, job: Future[None]) -> None:
        self._page.send("started")
        self._executor.held()
        job.set_result(None)
        self._page.send("finished")

    def own_files(self) -> list[str]:
        return sorted(path.name for path in Path.cwd().iterdir())

    def save(self, path: Path, text: str, *, overwrite: bool, advice: str) -> None:
        """The browser picks a free name, so nothing is ever replaced."""
        self._page.send("download", name=path.name, text=text)

    def changed(self, state: AppState) -> None:
        self._on_change(state)
