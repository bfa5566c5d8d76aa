"""Writes a handout as Markdown, HTML or SVG. Each is one file, and users' text is inert in it."""

import re
from collections.abc import Callable, Iterator
from html import escape
from io import StringIO
from itertools import chain, groupby

from rich.console import Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME
from rich.text import Text
from rich.theme import Theme

from nanviz import limits
from nanviz.classroom.handouts.figures import Figure
from nanviz.classroom.handouts.handout import Handout, Passage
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
aside {{ margin: 1rem 0; padding: .4rem .8rem; background: #f2f4f7; font-size: .9em; }}
table {{ margin: 1rem 0; border-collapse: collapse; }}
th, td {{ padding: .2rem .7rem; border-bottom: 1px solid #d5dae1; }}
th {{ border-bottom-color: {text}; }}
.blank {{ height: 1.9rem; margin: 0; border-bottom: 1px solid {rule}; }}
section {{ margin-top: 1.6rem; }}
section, tr {{ break-inside: avoid; }}
p:has(+ pre), blockquote {{ break-after: avoid; }}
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
_HTML_PARAGRAPHS = {"heading": "h2", "question": "blockquote", "note": "aside"}
_HTML_INLINE = {CODE_ROLE: "code", "strong": "strong", "emphasis": "em"}
_MARKDOWN_LEADS = {"heading": "## ", "question": "> ", "note": "> "}
_MARKDOWN_INLINE = {"strong": "**", "emphasis": "*"}
_MARKDOWN_ALIGNMENTS = {"left": "---", "center": ":-:", "right": "--:"}
_BLANK_CHARACTERS = 64


def as_markdown(handout: Handout) -> str:
    parts = [_markdown_part(part) for section in handout.sections for part in _parts(section)]
    return "\n\n".join([f"# {_escape_markdown(visible(handout.title))}", *parts]) + "\n"


def as_html(handout: Handout) -> str:
    lines = []
    for section in handout.sections:
        lines += ["<section>", *map(_html_part, _parts(section)), "</section>"]
    title = escape(visible(handout.title))
    return _HTML.format(title=title, body="\n".join(lines), **_PAPER.colours)


def as_svg(handout: Handout) -> str:
    lines = []
    for part in chain.from_iterable(map(_parts, handout.sections)):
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


def _parts(section: list[Passage]) -> Iterator[Passage]:
    """Runs of verbatim lines become figures."""

    def is_verbatim(part: Passage) -> bool:
        return isinstance(part, Paragraph) and part.kind == "verbatim"

    for verbatim, parts in groupby(section, is_verbatim):
        if verbatim:
            yield [part.text for part in parts if isinstance(part, Paragraph)]
        else:
            yield from parts


def _markdown_part(part: Passage) -> str:
    if not isinstance(part, Paragraph):
        return fenced(part)
    if part.kind == "blank":
        return "\\_" * _BLANK_CHARACTERS
    if part.kind == "table":
        # A bar ends a cell even inside code, unless it is escaped.
        head, *body = (
            [re.sub(r"(?<!\\)\|", r"\\|", _markdown(cell)) for cell in row] for row in part.rows
        )
        rule = [_MARKDOWN_ALIGNMENTS[alignment] for alignment in part.alignments]
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
    lead = f"{part.bullet} " if part.bullet else _MARKDOWN_LEADS.get(part.kind, "")
    return lead + _markdown(part.text)


def _html_part(part: Passage) -> str:
    if not isinstance(part, Paragraph):
        return _recorded(part).export_html(code_format="<pre>{code}</pre>", inline_styles=True)
    if part.kind == "blank":
        return '<p class="blank"></p>'
    if part.kind == "table":
        head, *body = part.rows
        rows = [_html_row("th", head, part), *(_html_row("td", row, part) for row in body)]
        return "\n".join(["<table>", *rows, "</table>"])
    tag = _HTML_PARAGRAPHS.get(part.kind, "p")
    lead = f"{part.bullet.replace(' ', '&ensp;')} " if part.bullet else ""
    return f"<{tag}>{lead}{_html(part.text)}</{tag}>"


def _html_row(tag: str, row: list[Text], table: Paragraph) -> str:
    cells = (
        f'<{tag} style="text-align: {alignment}">{_html(cell)}</{tag}>'
        for cell, alignment in zip(row, table.alignments, strict=True)
    )
    return f"<tr>{''.join(cells)}</tr>"


def _markdown(text: Text) -> str:
    return "".join(_markdown_run(*run) for run in _runs(text))


def _html(text: Text) -> str:
    return "".join(_html_run(*run) for run in _runs(text))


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
    # Reversed text takes the colour of its background, so the paper's must be spelled out.
    console.push_theme(Theme({"marked": f"bold reverse on {_PAPER.background}"}, inherit=False))
    console.print(Text("\n").join(lines), overflow="fold")
    return console
