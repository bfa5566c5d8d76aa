"""The Python that the page runs: nanviz, what it imports, and the standard library."""

import gzip
import json
import re
import tarfile
import zipfile
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from nanviz.errors import NanvizError
from nanviz.web.builder.bytecode import compiled
from nanviz.web.builder.runtime import Files

LIBRARIES = {
    "textual": "textual",
    "rich": "rich",
    "markdown-it-py": "markdown_it",
    "mdurl": "mdurl",
    "platformdirs": "platformdirs",
    "pygments": "pygments",
    "typing_extensions": "typing_extensions",
}
"""Each distribution, and the name that it is imported by. All are pure Python."""

# What no page has a use for. Leaving it out saves a quarter of the download.
_UNUSED = re.compile(
    r"""
      textual/demo/
    | pygments/(lexers|formatters)/(?!(__init__|_mapping|python|special)\.py)
    | encodings/(cp(?!437)|mac_|iso|euc_|big5|gb|shift_jis|koi8)
    | (_pyrepl|ctypes|multiprocessing|sqlite3|unittest|wsgiref|xml|xmlrpc)/
    | (doctest|imaplib|mailbox|pdb|pickletools|pydoc|smtplib)\.py
    """,
    re.VERBOSE,
)


def bundle(pyodide: Files, python: str | None) -> Files:
    """The worker's files. Each is gzipped here, since a plain web server might not do it."""
    libraries: Files = {}
    for module in LIBRARIES.values():
        libraries |= installed_files(module)
    packages = compiled(_pruned(libraries), python)
    packages |= compiled(installed_files("nanviz"), python, keep_docstrings=True)
    standard_library = compiled(_pruned(_unzip(pyodide["python_stdlib.zip"])), python)
    no_packages = {"info": json.loads(pyodide["pyodide-lock.json"])["info"], "packages": {}}
    files = {
        "pyodide.mjs": pyodide["pyodide.mjs"],
        "pyodide.asm.mjs": pyodide["pyodide.asm.mjs"],
        "pyodide.asm.wasm": pyodide["pyodide.asm.wasm"],
        "pyodide-lock.json": json.dumps(no_packages).encode(),
        "python_stdlib.zip": _zip(standard_library),
        "packages.tar": _tar(packages),
    }
    return {name: gzip.compress(data, 6, mtime=0) for name, data in files.items()}


def installed_files(module: str) -> Files:
    """A module or a whole package, as it is installed beside nanviz."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise NanvizError(f"the Python package {module} is missing; install nanviz again")
    origin = Path(spec.origin)
    if spec.submodule_search_locations is None:
        return {origin.name: origin.read_bytes()}
    names = (path.relative_to(origin.parents[1]) for path in sorted(origin.parent.rglob("*")))
    return {
        name.as_posix(): path.read_bytes()
        for name in names
        if (path := origin.parents[1] / name).is_file()
        and not any(part == "__pycache__" or part.startswith(".") for part in name.parts)
    }


def _pruned(files: Files) -> Files:
    return {name: data for name, data in files.items() if not _UNUSED.match(name)}


def _unzip(data: bytes) -> Files:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {item.filename: archive.read(item) for item in archive.filelist if not item.is_dir()}


def _zip(files: Files) -> bytes:
    """Not compressed, since the browser inflates the whole faster than Python would the parts."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def _tar(files: Files) -> bytes:
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, BytesIO(data))
    return buffer.getvalue()
