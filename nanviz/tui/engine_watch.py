"""Notices when the engine's file is saved, so that a layout can be designed live."""

from pathlib import Path

from nanviz.errors import NanvizError
from nanviz.progress import CancelledError
from nanviz.spec.catalogue import load_engine
from nanviz.tui.state import AppState

POLL_SECONDS = 0.15


class EngineWatch:
    def __init__(self, state: AppState) -> None:
        self.path: str | None = None
        """The user's file that was last in use."""
        self._state = state
        self._seen: object = None
        self._loaded: object = None
        self._mistake = ""

    def has_changed(self) -> bool:
        """A change counts once it has stood for one poll, since an editor may save in steps."""
        engine = self._state.bench.session.engine
        if engine.path is None:
            return False
        self.path = engine.path
        before, self._seen = self._seen, (engine.path, engine.text, _stamp(engine.path))
        if self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        return True

    def reload(self, state: AppState) -> None:
        running = state.bench.session.engine
        if running.path is None:
            return
        try:
            engine = load_engine(running.path)
            if engine.text != running.text or (self._mistake and self._mistake == state.error):
                state.replace_engine(engine)
        except CancelledError:
            raise
        except NanvizError as error:
            self._mistake = f"{str(error).rstrip('.')}. The last good version is still running."
            raise NanvizError(self._mistake) from None


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
