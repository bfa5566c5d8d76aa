"""What the app asks of the place that it runs in."""

from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path

from nanviz.files import write_text
from nanviz.progress import Progress
from nanviz.tui.state import AppState

_PATIENCE_SECONDS = 0.08


class Host:
    """A computer with threads, files and a whole keyboard. `web/` has another kind."""

    can_quit = True
    offers_next_engine = True
    """Whether the engines' menu opens one past the current, so that F2 and Enter go round them."""
    taken_keys: tuple[str, ...] = ()
    """Keys that never reach the app, so that it should not offer them."""

    def make_executor(self) -> Executor:
        return ThreadPoolExecutor(max_workers=1)

    def make_progress(self) -> Progress:
        return Progress()

    def wait_for(self, job: Future[None]) -> None:
        """Give a job a moment to finish, before the screen shows a progress bar for it."""
        wait([job], _PATIENCE_SECONDS)

    def own_files(self) -> list[str]:
        """Lessons and engine files for the menus to offer, beside those that are built in."""
        return []

    def save(self, path: Path, text: str, *, overwrite: bool, advice: str) -> None:
        write_text(path, text, overwrite=overwrite, advice=advice)

    def changed(self, state: AppState) -> None:
        """Called when jobs have run and no more are waiting, so that the state is safe to read."""
