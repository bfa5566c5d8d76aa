"""What the app asks of the place that it runs in."""

from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from nanviz.files import write_text
from nanviz.progress import Progress
from nanviz.tui.state import AppState


class Host:
    """A computer with threads, files and a whole keyboard. A web page would subclass this."""

    can_quit = True
    taken_keys: tuple[str, ...] = ()
    """Keys that never reach the app, so that it should not offer them."""
    patience = 0.08
    """Seconds for which the screen waits for a job before it shows a progress bar."""

    def make_executor(self) -> Executor:
        return ThreadPoolExecutor(max_workers=1)

    def make_progress(self) -> Progress:
        return Progress()

    def save(self, path: Path, text: str, *, overwrite: bool, advice: str) -> None:
        write_text(path, text, overwrite=overwrite, advice=advice)

    def changed(self, state: AppState) -> None:
        """Called when jobs have run and no more are waiting, so that the state is safe to read."""
