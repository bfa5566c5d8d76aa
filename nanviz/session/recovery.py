"""A transcript of the lines that a crash would have lost, and a word about it at the next start."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nanviz.errors import reporting
from nanviz.files import write_text
from nanviz.session.commands import split_command
from nanviz.session.preferences import history_path
from nanviz.session.session import Session
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.wording import split_lines

_UNANNOUNCED = ".new"
"""The suffix of an empty file beside a transcript that no start has mentioned yet."""
_CHANGE_A_SESSION = ("engine", "|", "format", "round", "reset")


def recovery_text(session: Session, unfinished: Iterable[str]) -> str:
    """A session's transcript, then the lines that were running or waiting. Empty if it has none."""
    lines = list(_worth_keeping(unfinished))
    if not session.entries and not lines:
        return ""
    if lines and any(entry.format != NEWEST_FORMAT for entry in session.entries):
        lines.insert(0, f":format {NEWEST_FORMAT}")
    return session.transcript() + "".join(f"{line}\n" for line in lines)


def keep_recovery(text: str) -> Path:
    folder = history_path().parent
    with reporting("write in", folder):
        folder.mkdir(parents=True, exist_ok=True)
        path = _claim_a_name(folder)
        write_text(path, text, overwrite=True)
        path.with_suffix(_UNANNOUNCED).touch()
    return path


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


def _worth_keeping(lines: Iterable[str]) -> Iterator[str]:
    for line in filter(str.strip, lines):
        command = split_command(line)
        if command is None or command[0] in _CHANGE_A_SESSION:
            yield line
        elif command[0] == "decode":
            yield from (f":decode {part}" for part in split_lines(command[1]) if part.strip())


def _claim_a_name(folder: Path) -> Path:
    """Making the file is the test that it is new, so two apps that end at once get two names."""
    numbers = itertools.count(1)
    while True:
        path = folder / f"recovery-{next(numbers)}.txt"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
