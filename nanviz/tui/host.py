"""What the app asks of the place that it runs in."""

import re
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path

from nanviz.definition.engine import Engine
from nanviz.files import exists, typed_path, write_text
from nanviz.progress import Progress
from nanviz.tui.state import AppState

_PATIENCE_SECONDS = 0.08


def copy_name(engine: Engine) -> str:
    """A carried engine's name may be a stranger's text, and must not lead to another folder."""
    return "my-" + re.sub(r"[^\w-]", "-", engine.name)[:40] + ".toml"


class Host:
    """A computer with threads, files and a whole keyboard. `web/` has another kind."""

    has_shell = True
    """Whether there is anywhere to quit to, and to run other commands."""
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

    def find_lesson(self, name: str) -> str:
        return str(Path(typed_path(name)))

    def save(self, path: Path, text: str, *, overwrite: bool, advice: str) -> str:
        """Says what became of the text, as a sentence with {what} and {path} left to fill in."""
        write_text(path, text, overwrite=overwrite, advice=advice)
        return "Saved {what} to {path}."

    def edit(self, engine: Engine) -> tuple[str, str]:
        """The user's own file of this engine, made if there is none, and how to change it."""
        path = engine.path or copy_name(engine)
        if not exists(Path(path)):
            write_text(Path(path), engine.text, overwrite=False)
        return path, f"Change {path} in any editor. It is reloaded at each save."

    def reword(self, error: str) -> str:
        """An error's advice is written for a terminal, and may not fit elsewhere."""
        return error

    def changed(self, state: AppState) -> None:
        """Called when jobs have run and no more are waiting, so that the state is safe to read."""
