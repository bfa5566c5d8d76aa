"""Pyodide and xterm.js. The user's own npm fetches them, since it knows their registry."""

import base64
import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from nanviz.errors import NanvizError, reporting

PYTHON_VERSION = "3.14"
BYTECODE_MAGIC = "2b0e0d0a"
"""The first four bytes of a .pyc file that this Pyodide can run."""

_NPM_SECONDS = 600


class Package(NamedTuple):
    name: str
    version: str
    sha512: str

    @property
    def spec(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def file_name(self) -> str:
        """What `npm pack` calls it."""
        return f"{self.name.removeprefix('@').replace('/', '-')}-{self.version}.tgz"


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
XTERM = Package(
    "@xterm/xterm",
    "6.0.0",
    "TQwDdQGtwwDt+2cgKDLn0IRaSxYu1tSUjgKarSDkUM0ZNiSRXFpjxEsvc/Zgc5kq5omJ+V0a8/kIM2WD3sMOYg==",
)
XTERM_FIT = Package(
    "@xterm/addon-fit",
    "0.11.0",
    "jYcgT6xtVYhnhgxh3QgYDnnNMYTcf8ElbxxFzX0IZo+vabQqSPAjC3c1wJrKB5E19VwQei89QCiZZP86DCPF7g==",
)
XTERM_UNICODE = Package(
    "@xterm/addon-unicode11",
    "0.9.0",
    "FxDnYcyuXhNl+XSqGZL/t0U9eiNb/q3EWT5rYkQT/zuig8Gz/VagnQANKHdDWFM2lTMk9ly0EFQxxxtZUoRetw==",
)
PACKAGES = (PYODIDE, XTERM, XTERM_FIT, XTERM_UNICODE)

Files = dict[str, bytes]
"""The content of each file, by its path with forward slashes."""
Runtime = dict[Package, Files]


def load_runtime(folder: Path | None, say: Callable[[str], None]) -> Runtime:
    """From a folder that `npm pack` has filled, or else from the cache, filling it if need be."""
    if folder is None:
        folder = user_cache_path("nanviz", appauthor=False) / "runtime"
        if missing := [package for package in PACKAGES if not _is_cached(package, folder)]:
            _fetch(missing, folder, say)
    return {package: _unpack(_read(package, folder)) for package in PACKAGES}


def _is_cached(package: Package, folder: Path) -> bool:
    try:
        _read(package, folder)
    except NanvizError:
        return False
    return True


def _read(package: Package, folder: Path) -> bytes:
    path = folder / package.file_name
    with reporting("read", path):
        if not path.exists():
            raise NanvizError(f"there is no {path}; `{_pack_command(PACKAGES)}` makes the files")
        archive = path.read_bytes()
    if base64.b64encode(hashlib.sha512(archive).digest()).decode() != package.sha512:
        raise NanvizError(f"{path} is not {package.spec} as it was published: wrong checksum")
    return archive


def _fetch(packages: Sequence[Package], cache: Path, say: Callable[[str], None]) -> None:
    advice = (
        f"run `{_pack_command(PACKAGES)}` in a folder on any computer, "
        "and pass that folder as --packages DIR"
    )
    npm = shutil.which("npm")
    if npm is None:
        raise NanvizError(f"npm is needed to fetch Pyodide and xterm.js. Install it, or {advice}")
    say("Fetching Pyodide and xterm.js with npm. Later builds will use this copy.")
    with reporting("write", cache):
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            if fault := _run_npm(npm, packages, scratch):
                raise NanvizError(f"npm could not fetch the packages ({fault}). Or {advice}")
            for package in packages:
                _read(package, Path(scratch))  # Only what passes its checksum is cached.
                Path(scratch, package.file_name).replace(cache / package.file_name)


def _run_npm(npm: str, packages: Sequence[Package], folder: str) -> str:
    """What went wrong, or "" if nothing did."""
    command = [npm, "pack", "--ignore-scripts", "--loglevel=error"]
    try:
        done = subprocess.run(
            command + [package.spec for package in packages],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_NPM_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_NPM_SECONDS} seconds"
    except OSError as error:
        return f"{npm}: {error.strerror}"
    if done.returncode == 0:
        return ""
    return done.stderr.strip().partition("\n")[0] or f"exit status {done.returncode}"


def _pack_command(packages: Sequence[Package]) -> str:
    return " ".join(["npm pack", *(package.spec for package in packages)])


def _unpack(archive: bytes) -> Files:
    with tarfile.open(fileobj=BytesIO(archive)) as tar:
        return {
            member.name.removeprefix("package/"): file.read()
            for member in tar
            if (file := tar.extractfile(member))
        }
