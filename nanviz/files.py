"""Reading and writing users' files, with one plain line for whatever goes wrong."""

import os
import stat
from pathlib import Path

from nanviz import limits
from nanviz.errors import NanvizError, reporting


def unquoted(name: str) -> str:
    """A file's name as it was typed or pasted, without the quotes around it."""
    return name.strip("\"'“”")


def typed_path(name: str) -> str:
    """The file that the user means, with ~ for their home."""
    return os.path.expanduser(unquoted(name))  # noqa: PTH111 - Path's version can raise


def exists(path: Path) -> bool:
    """Whether anything has this name. Unlike `Path.exists`, no name makes it raise."""
    return os.path.lexists(path)


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return os.path.realpath(one) == os.path.realpath(other) or one.samefile(other)
    except (OSError, ValueError):
        return False


def read_text(path: Path, *, allow_pipes: bool = False, most: int | None = None) -> str:
    """Read a UTF-8 file. Only the command line allows pipes, since one can block for ever."""
    most = most or limits.FILE_CHARACTERS
    with reporting("read", path):
        if not allow_pipes and not stat.S_ISREG(path.stat().st_mode):
            raise NanvizError(f"cannot read {path}: it is a folder, a pipe or a device")
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    if len(text) > most:
        raise NanvizError(f"cannot read {path}: it has over {most:,} characters")
    # UTF-16 with no byte order mark passes for UTF-8 with a NUL beside each letter.
    if text.count("\0") > len(text) // 4:
        raise NanvizError(f"cannot read {path}: it is UTF-16 or binary; save it as UTF-8")
    return text


def write_text(path: Path, text: str, *, overwrite: bool, advice: str = "") -> None:
    """Write all of the text or none of it. `advice` says how to ask for an overwrite."""
    with reporting("write", path):
        target = Path(os.path.realpath(path))
        old = _status(target)
        if old and not stat.S_ISREG(old.st_mode):
            raise NanvizError(f"cannot write {path}: it is a folder or a device")
        if old and old.st_size and not overwrite:
            raise NanvizError(f"{path} exists; {advice}")
        partial = target.with_name(f".nanviz-{os.urandom(6).hex()}")
        try:
            with partial.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if old:
                partial.chmod(old.st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def _status(path: Path) -> os.stat_result | None:
    """None if there is no such file. Any other fault, such as a loop of links, is raised."""
    try:
        return path.stat()
    except FileNotFoundError:
        return None
