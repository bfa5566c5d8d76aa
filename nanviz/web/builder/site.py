"""Puts a site together, as a folder or as one file.

The two differ only in where the page finds its parts: in files beside it, or in `data:` addresses.
"""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from nanviz import limits
from nanviz.errors import NanvizError, reporting
from nanviz.files import exists, write_text
from nanviz.session.preferences import THEMES
from nanviz.web.builder.bundle import bundle
from nanviz.web.builder.material import Material
from nanviz.web.builder.notices import notices
from nanviz.web.builder.opening import opening_html, theme_css
from nanviz.web.builder.runtime import PYODIDE, XTERM, XTERM_FIT, XTERM_UNICODE, Files, Runtime

_PAGE = Path(__file__).parents[1] / "page"
_PARTS_FOLDER = "nanviz-files"
_MARK = b'<meta name="generator" content="nanviz">'
_ADVICE = "nanviz site did not write it, so add --force to replace it"


class Site(NamedTuple):
    material: Material
    theme: str
    modules: Files
    """JavaScript, by the name that the page imports it by."""
    python: Files
    """What the worker needs, gzipped."""
    terminal_css: str
    notices: str


def make_site(material: Material, theme: str, runtime: Runtime, compiler: str | None) -> Site:
    modules = {path.stem: path.read_bytes() for path in sorted(_PAGE.glob("*.js"))}
    del modules["early"], modules["worker"]  # These two are in the HTML itself.
    modules["xterm"] = runtime[XTERM]["lib/xterm.mjs"]
    modules["xterm-fit"] = runtime[XTERM_FIT]["lib/addon-fit.mjs"]
    modules["xterm-unicode"] = runtime[XTERM_UNICODE]["lib/addon-unicode11.mjs"]
    python = bundle(runtime[PYODIDE], compiler)
    terminal_css = runtime[XTERM]["css/xterm.css"].decode()
    return Site(material, theme, modules, python, terminal_css, notices(runtime))


def is_one_file(output: Path) -> bool:
    return output.suffix.lower() in (".html", ".htm")


def check_output(output: Path, force: bool) -> None:
    """An earlier site may be replaced. Anyone else's page, such as a course's own, may not."""
    page = output if is_one_file(output) else output / "index.html"
    with reporting("write", output):
        if not is_one_file(output) and exists(output) and not output.is_dir():
            raise NanvizError(f"{output} is a file; name a folder, or a file that ends in .html")
        if page.is_file() and not force:
            content = page.read_bytes()
            if content and _MARK not in content:
                raise NanvizError(f"{page} exists; {_ADVICE}")


def write_site(site: Site, output: Path) -> int:
    """Returns how many bytes were written."""
    parts: Files = {}

    def address(name: str, content: bytes, media_type: str) -> str:
        if is_one_file(output):
            return _data_address(content, media_type)
        parts[name] = content
        # The query changes with the content, so that no browser mixes two builds in its cache.
        return f"./{_PARTS_FOLDER}/{name}?{hashlib.sha256(content).hexdigest()[:12]}"

    modules = {
        f"page/{name}": address(f"{name}.js", content, "text/javascript")
        for name, content in site.modules.items()
    }
    # A server that saw .gz might say that it had compressed the file itself.
    python = {
        name: address(f"{name.replace('.', '-')}.bin", content, "application/octet-stream")
        for name, content in site.python.items()
    }
    html = _html(site, modules, python)
    page = output if is_one_file(output) else output / "index.html"
    with reporting("write", output):
        page.parent.mkdir(parents=True, exist_ok=True)
        if not is_one_file(output):
            parts["notices.txt"] = site.notices.encode()
            (output / _PARTS_FOLDER).mkdir(exist_ok=True)
        for name, content in parts.items():
            (output / _PARTS_FOLDER / name).write_bytes(content)
    write_text(page, html, overwrite=True)
    return len(html.encode()) + sum(map(len, parts.values()))


def _html(site: Site, modules: dict[str, str], python: dict[str, str]) -> str:
    material = site.material
    settings = {
        "engine": material.engine_name,
        "files": material.files,
        "session": material.session,
        "theme": site.theme,
        "themes": THEMES,
        "historyLines": limits.HISTORY_LINES,
        "longestFile": limits.FILE_CHARACTERS,
        # A page that was opened from disk can start a worker from no other kind of address.
        "worker": _data_address((_PAGE / "worker.js").read_bytes(), "text/javascript"),
        "pythonBytes": sum(map(len, site.python.values())),
        "python": python,
    }
    return Template(_source("index.html")).substitute(
        theme=site.theme,
        style="\n".join([site.terminal_css, theme_css(), _source("style.css")]),
        early=_source("early.js"),
        opening=opening_html(material.engine),
        notices=escape(site.notices),
        import_map=_script_json({"imports": modules}),
        settings=_script_json(settings),
    )


def _source(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _script_json(value: object) -> str:
    """With no `<` in it, a lesson's text cannot end the script element that holds it."""
    return json.dumps(value).replace("<", "\\u003c")
