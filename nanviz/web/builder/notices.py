"""The licences of everything in a site that is not nanviz."""

from importlib.metadata import distribution

from nanviz import __version__
from nanviz.web.builder.bundle import LIBRARIES
from nanviz.web.builder.runtime import PYODIDE, PYTHON_VERSION, Runtime

_RULE = "=" * 72

# Pyodide's package holds neither licence, so these say where each is to be had.
_PYODIDE = f"""\
Pyodide is under the Mozilla Public License 2.0 (MPL-2.0). Its text is at
https://mozilla.org/MPL/2.0/. The source is at
https://github.com/pyodide/pyodide, under the tag {PYODIDE.version}.

Pyodide is built with Emscripten (MIT), and links in the C libraries that
Python needs. Its source names each of them, and where its licence is."""
_PYTHON = """\
Copyright (c) 2001 Python Software Foundation; All Rights Reserved.

Python and its standard library are under the Python Software Foundation
License Version 2 (PSF-2.0). Its text is below, under typing_extensions. The
licences of the software that Python includes are at
https://docs.python.org/3/license.html.

The copy here lacks some modules, and may have been compiled to bytecode."""


def notices(runtime: Runtime) -> str:
    licences = {f"Pyodide {PYODIDE.version}": _PYODIDE, f"Python {PYTHON_VERSION}": _PYTHON}
    for package, files in runtime.items():
        if package != PYODIDE:
            licences[f"{package.name} {package.version}"] = files["LICENSE"].decode()
    for name in LIBRARIES:
        licences[f"{name} {distribution(name).version}"] = _installed_licence(name)
    sections = [f"{_RULE}\n{title}\n\n{text.strip()}\n" for title, text in licences.items()]
    return "\n".join([f"This site runs nanviz {__version__} on the software below.\n", *sections])


def _installed_licence(name: str) -> str:
    package = distribution(name)
    paths = [path for path in package.files or () if path.name.upper().startswith("LICENSE")]
    if paths:
        return "\n".join(path.read_text("utf-8") for path in paths)
    # Some systems move a package's licence elsewhere when they install it.
    named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    licence = f"Licence: {named[0]}. " if named else ""
    return f"{licence}The text comes with the source of {name}."
