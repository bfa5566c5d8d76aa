"""Writes a handout as Markdown, HTML or SVG. Each is one file, and users' text is inert in it."""

import re
from collections.abc import Callable, Iterator
from html import escape
from io import StringIO
from itertools import groupby

from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME
from rich.text import Text

from nanviz import limits
from nanviz.classroom.handouts.handout import Figure, Handout, Part
from nanviz.classroom.prose import CODE_ROLE, Paragraph, prose_lines
from nanviz.errors import NanvizError
from nanviz.render.lines import PAGE_WIDTH
from nanviz.render.palette import PALETTES
from nanviz.render.svg import self_contained
from nanviz.wording import visible

_PAPER = PALETTES["light"]

_HTML = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ max-width: 45rem; margin: 2rem auto; padding: 0 1rem; color: {text}; background: #fff;
  font: 1rem/1.5 system-ui, sans-serif; }}
h2 {{ margin: 2rem 0 .3rem; font-size: 1.1rem; break-after: avoid; }}
pre, code {{ font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
  font-variant-ligatures: none; }}
pre {{ padding: .6rem; border: 1px solid #d5dae1; border-radius: 6px; font-size: .85rem;
  line-height: 1.3; overflow-x: auto; break-inside: avoid; }}
code {{ color: {payload}; font-size: .92em; }}
blockquote {{ margin: 1rem 0; padding-left: .8rem; border-left: 3px solid {accent}; }}
* {{ print-color-adjust: exact; }}
@media print {{ body {{ margin: 0 auto; font-size: 10.5pt; }} pre {{ font-size: 9pt; }} }}
</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""
_HTML_PARAGRAPHS = {"heading": "h2", "question": "blockquote"}
_HTML_INLINE = {CODE_ROLE: "code", "strong": "strong", "emphasis": "em"}
_MARKDOWN_LEADS = {"heading": "## ", "question": "> "}
_MARKDOWN_INLINE = {"strong": "**", "emphasis": "*"}


def as_markdown(handout: Handout) -> str:
    parts = [f"# {_escape_markdown(visible(handout.title))}"]
    for part in _parts(handout):
        if isinstance(part, Paragraph):
            lead = f"{part.bullet} " if part.bullet else _MARKDOWN_LEADS.get(part.kind, "")
            parts.append(lead + "".join(_markdown_run(*run) for run in _runs(part.text)))
        else:
            parts.append(fenced(part))
    return "\n\n".join(parts) + "\n"


def as_html(handout: Handout) -> str:
    parts = []
    for part in _parts(handout):
        if isinstance(part, Paragraph):
            tag = _HTML_PARAGRAPHS.get(part.kind, "p")
            text = "".join(_html_run(*run) for run in _runs(part.text))
            parts.append(f"<{tag}>{part.bullet and part.bullet + ' '}{text}</{tag}>")
        else:
            page = _recorded(part).export_html(code_format="<pre>{code}</pre>", inline_styles=True)
            parts.append(page)
    title = escape(visible(handout.title))
    return _HTML.format(title=title, body="\n".join(parts), **_PAPER.colours)


def as_svg(handout: Handout) -> str:
    lines = []
    for part in _parts(handout):
        lines += prose_lines([part], PAGE_WIDTH) if isinstance(part, Paragraph) else part
        lines.append(Text())
        if len(lines) > limits.SVG_LINES:
            raise NanvizError(f"an SVG may have at most {limits.SVG_LINES:,} lines; use .html")
    title = visible(handout.title)
    return self_contained(_recorded(lines).export_svg(title=title, theme=DEFAULT_TERMINAL_THEME))


FORMATS: dict[str, Callable[[Handout], str]] = {
    ".md": as_markdown,
    ".html": as_html,
    ".svg": as_svg,
}


def fenced(figure: Figure) -> str:
    text = "\n".join(line.plain.rstrip() for line in figure)
    fence = _longer_than_any_backticks(text, least=3)
    return f"{fence}text\n{text}\n{fence}"


def _parts(handout: Handout) -> Iterator[Part]:
    """Runs of verbatim lines become figures."""

    def is_verbatim(part: Part) -> bool:
        return isinstance(part, Paragraph) and part.kind == "verbatim"

    for verbatim, parts in groupby(handout.parts, is_verbatim):
        if verbatim:
            yield [part.text for part in parts if isinstance(part, Paragraph)]
        else:
            yield from parts


def _runs(text: Text) -> Iterator[tuple[str, str]]:
    """Each stretch of a paragraph with its role. Where roles nest, the innermost is kept."""
    roles = [""] * len(text)
    for start, end, role in reversed(text.spans):
        roles[start:end] = [str(role)] * (end - start)
    for role, run in groupby(zip(text.plain, roles, strict=True), key=lambda pair: pair[1]):
        yield "".join(character for character, _ in run), role


def _markdown_run(text: str, role: str) -> str:
    if role == CODE_ROLE:
        fence = _longer_than_any_backticks(text, least=1)
        gap = " " if "`" in text else ""
        return f"{fence}{gap}{text}{gap}{fence}"
    marker = _MARKDOWN_INLINE.get(role, "") if text == text.strip() else ""
    return marker + _escape_markdown(text) + marker


def _escape_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]#|~]|^[-+=]|:(?=//)", r"\\\g<0>", text)
    return escape(text, quote=False)


def _html_run(text: str, role: str) -> str:
    tag = _HTML_INLINE.get(role)
    return f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text)


def _longer_than_any_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _recorded(lines: list[Text]) -> Console:
    console = Console(
        file=StringIO(),
        width=PAGE_WIDTH,
        record=True,
        theme=_PAPER.rich_theme(),
        legacy_windows=False,
    )
    console.print(Text("\n").join(lines), overflow="fold")
    return console
