"""A transcript of the lines that a crash would have lost, and a word about it at the next start."""

import itertools
from contextlib import suppress
from pathlib import Path

from nanviz.errors import NanvizError
from nanviz.files import exists, write_text
from nanviz.session.preferences import history_path
from nanviz.session.session import Session

_UNANNOUNCED = ".new"
"""The suffix of an empty file beside a transcript that no start has mentioned yet."""


def keep_recovery(session: Session) -> Path | None:
    """Each transcript has a name of its own, so that a second crash cannot undo the first's."""
    if not session.entries:
        return None
    folder = history_path().parent
    paths = (folder / f"recovery-{number}.txt" for number in itertools.count(1))
    with suppress(NanvizError, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not exists(path))
        write_text(path, session.transcript(), overwrite=False)
        path.with_suffix(_UNANNOUNCED).touch()
        return path
    return None


def take_recovery_notice() -> str:
    """Say where lines were kept, once."""
    commands = []
    with suppress(OSError):
        for marker in sorted(history_path().parent.glob(f"recovery-*{_UNANNOUNCED}")):
            marker.unlink()
            commands.append(f"nanviz open {marker.with_suffix('.txt')}")
    if not commands:
        return ""
    return f"The last session was cut short. To recover its lines: {'; '.join(commands)}"
