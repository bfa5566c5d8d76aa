"""Compiles Python ahead of time, which halves the time that the page takes to start."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nanviz.web.builder.runtime import BYTECODE_MAGIC, PYTHON_VERSION, Files

_PRINT_MAGIC = "import importlib.util as util; print(util.MAGIC_NUMBER.hex())"
_PROBE_SECONDS = 30


def find_compiler() -> str | None:
    """A Python whose bytecode Pyodide can run: this one, or one on PATH."""
    names = (sys.executable, f"python{PYTHON_VERSION}", "python3", "python")
    return next((path for path in map(shutil.which, names) if path and _matches(path)), None)


def compiled(files: Files, python: str | None, *, keep_docstrings: bool = False) -> Files:
    """The same files, with a .pyc in place of each .py that `python` can compile."""
    if python is None:
        return files
    sources = [name for name in files if name.endswith(".py")]
    result = dict(files)
    with tempfile.TemporaryDirectory() as folder:
        for name in sources:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(files[name])
        # -b writes each .pyc beside its source, where Python looks for one that has no source.
        options = ["-b", "-o", "0" if keep_docstrings else "2"]
        options += ["--invalidation-mode", "unchecked-hash"]
        command = [python, "-I", "-m", "compileall", *options, "."]
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        for name in sources:
            if (bytecode := Path(folder, name + "c")).exists():
                del result[name]
                result[name + "c"] = bytecode.read_bytes()
    return result


def _matches(python: str) -> bool:
    try:
        done = subprocess.run(
            [python, "-I", "-c", _PRINT_MAGIC],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PROBE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.stdout.strip() == BYTECODE_MAGIC.encode()
