"""Reading and writing users' files, with one plain line for whatever goes wrong."""

import os
from pathlib import Path

from nanviz import limits
from nanviz.errors import NanvizError, reporting


def read_text(path: Path) -> str:
    with reporting("read", path), path.open(encoding="utf-8-sig") as file:
        text = file.read(limits.FILE_CHARACTERS + 1)
    if len(text) > limits.FILE_CHARACTERS:
        raise NanvizError(f"cannot read {path}: it has over {limits.FILE_CHARACTERS:,} characters")
    return text


def write_text(path: Path, text: str, *, overwrite: bool, advice: str = "") -> None:
    """Write all of the text or none of it. `advice` says how to ask for an overwrite."""
    with reporting("write", path):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise NanvizError(f"cannot write {path}: it is a folder or a device")
        if target.exists() and target.stat().st_size and not overwrite:
            raise NanvizError(f"{path} exists; {advice}")
        partial = target.with_name(f".nanviz-{os.urandom(6).hex()}")
        try:
            with partial.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
