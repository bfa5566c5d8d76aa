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

from nanviz.definition.engine import Engine
from nanviz.files import unquoted
from nanviz.progress import Progress
from nanviz.tui.host import Host, copy_name
from nanviz.tui.state import AppState
from nanviz.web.inside.channel import Channel
from nanviz.web.inside.editor import Editor
from nanviz.web.inside.folder import Folder

_SECONDS_BETWEEN_PAUSES = 0.1

ADVICE = {
    "`nanviz engines` lists": "the Engine button lists",
    "take the file of `nanviz engines --show e4m3fnuz`": "choose e4m3fnuz, press Edit",
    "run nanviz open from the shell": "use the Open button, or drop a file here",
    "run nanviz export from the shell": "use Save, or :screenshot",
    "use nanviz open": "use the Open button",
    "nanviz annotate --every marks the words in any text": "paste the words alone",
}
"""What an error advises in a terminal, and what the page says in its place."""


class PageProgress(Progress):
    def __init__(self, page: Channel, pause: Callable[[], None]) -> None:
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
    has_shell = False
    offers_next_engine = False

    def __init__(
        self,
        page: Channel,
        pause: Callable[[], None],
        taken_keys: Sequence[str],
        folder: Folder,
        on_change: Callable[[AppState], None],
    ) -> None:
        self.taken_keys = tuple(taken_keys)
        self._page, self._pause, self._on_change = page, pause, on_change
        self._folder = folder
        self._executor = DeferringExecutor()
        self.editor = Editor(page, folder)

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
        return self._folder.paths()

    def find_lesson(self, name: str) -> str:
        return self._folder.find_lesson(unquoted(name), prefer_own=True) or unquoted(name)

    def save(self, path: Path, text: str, *, overwrite: bool, advice: str) -> str:
        """The browser picks a free name. It may also block the download, and would not say so."""
        self._page.send("download", name=path.name, text=text)
        return "Asked the browser to download {what} as {path.name}."

    def edit(self, engine: Engine) -> tuple[str, str]:
        added = self._folder.added
        name = engine.path if engine.path in added else copy_name(engine)
        self.editor.open(name, added.get(name, engine.text))
        return name, f"Change {name} in the panel. It is reloaded as you type."

    def reword(self, error: str) -> str:
        for in_terminal, in_page in ADVICE.items():
            error = error.replace(in_terminal, in_page)
        return error

    def changed(self, state: AppState) -> None:
        self._on_change(state)
