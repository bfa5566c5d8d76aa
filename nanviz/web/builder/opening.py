"""What the page shows while Python starts: real words, drawn now, in plain HTML."""

from html import escape

from rich.text import Text

from nanviz.definition.engine import Engine
from nanviz.progress import Progress
from nanviz.render.lines import PAGE_WIDTH
from nanviz.render.palette import PALETTES
from nanviz.render.word import word_card
from nanviz.session.session import Session
from nanviz.syntax.formats import NEWEST_FORMAT

_EXAMPLES = ("42", "0.1")


def opening_html(engine: Engine) -> str:
    """An engine that cannot hold one of the examples shows only the other."""
    session = Session(engine)
    for example in _EXAMPLES:
        session.enter(example, Progress(), NEWEST_FORMAT)
    lines = [line for row in session.rows for line in (*word_card(row, PAGE_WIDTH), Text())]
    return "\n".join(map(_html, lines))


def theme_css() -> str:
    """The app's own colours, as a variable for each role and a class that uses it."""
    rules = [f".{role} {{ color: var(--{role}); }}" for role in PALETTES["dark"].colours]
    for name, selector in (("dark", ":root"), ("light", ":root[data-theme=light]")):
        palette = PALETTES[name]
        colours = palette.colours | {"background": palette.background}
        variables = " ".join(f"--{role}: {colour};" for role, colour in colours.items())
        rules.append(f"{selector} {{ color-scheme: {name}; {variables} }}")
    return "\n".join(rules)


def _html(line: Text) -> str:
    edges = sorted({edge for span in line.spans for edge in (span.start, span.end)})
    runs = []
    for run in filter(None, line.divide(edges)):
        roles = " ".join(str(span.style) for span in run.spans)
        runs.append(f'<span class="{escape(roles)}">{escape(run.plain)}</span>')
    return "".join(runs)
