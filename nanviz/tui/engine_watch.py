"""Notices when the engine's file is saved, so that a layout can be designed live."""

from pathlib import Path

from nanviz.definition.catalogue import is_path, load_engine
from nanviz.errors import NanvizError
from nanviz.files import typed_path
from nanviz.progress import CancelledError
from nanviz.session.session import Session
from nanviz.tui.state import AppState
from nanviz.wording import full_stop

POLL_SECONDS = 0.15


class EngineWatch:
    def __init__(self, state: AppState) -> None:
        self.path: str | None = None
        """The user's file that was last in use."""
        self._state = state
        self._seen: object = None
        self._loaded: object = None
        self._mistake = ""
        self._asked_for: tuple[Session, str] | None = None

    def expect(self, name: str) -> None:
        """The user has asked for this engine. If its file fails to load, a save tries it again."""
        path = typed_path(name)
        self._asked_for = (self._state.bench.session, path) if is_path(path) else None
        self._seen = self._loaded = self._look()

    def has_changed(self) -> bool:
        """A change counts once it has stood for one poll, since an editor may save in steps."""
        self.path = self._state.bench.session.engine.path or self.path
        before, self._seen = self._seen, self._look()
        if self._seen in (None, self._loaded) or self._seen != before:
            return False
        self._loaded = self._seen
        return True

    def reload(self, state: AppState) -> None:
        running, path = state.bench.session.engine, self._watched()
        if path is None:
            return
        try:
            engine = load_engine(path)
            is_new = (engine.path, engine.text) != (running.path, running.text)
            if is_new or (self._mistake and self._mistake == state.error):
                state.replace_engine(engine)
        except CancelledError:
            raise
        except NanvizError as error:
            kept = "The last good version" if path == running.path else running.name
            self._mistake = f"{full_stop(str(error))} {kept} is still running."
            raise NanvizError(self._mistake) from None

    def _watched(self) -> str | None:
        """A load that succeeds replaces the session, so one that is still there is waiting."""
        session = self._state.bench.session
        if self._asked_for and self._asked_for[0] is session:
            return self._asked_for[1]
        return session.engine.path

    def _look(self) -> object:
        path = self._watched()
        return path and (path, self._state.bench.session.engine.text, _stamp(path))


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
