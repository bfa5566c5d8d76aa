"""Fitting text to cells. Users' text passes through here, and comes out inert."""

from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Span, Text

from nanviz.explain.canvas import Canvas, Line
from nanviz.wording import visible

PAGE_WIDTH = 80
_SHORTEST_TITLE = 16


def crop(text: str, width: int) -> str:
    # Combining marks take no cells, so a few more characters than cells may fit.
    text = visible(text[: 4 * max(0, width) + 1])
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def fit(text: str, width: int) -> str:
    """Exactly `width` cells."""
    return set_cell_size(crop(text, width), width)


def plain(text: str, role: str = "") -> Text:
    return Text.assemble((visible(text), role))


def from_runs(runs: Line) -> Text:
    """Runs that were made with no Rich. A run's later roles are laid over its earlier ones."""
    line, spans = "", []
    for text, roles in runs:
        start = len(line)
        line += visible(text)
        spans += [Span(start, len(line), role) for role in roles.split() if text]
    return Text(line, spans=spans)


def from_canvas(canvas: Canvas, margin: str = "") -> list[Text]:
    return [from_runs([(margin, ""), *line]) for line in canvas.lines()]


def wrap(text: Text, width: int, first: str = " ", rest: str = " ") -> list[Text]:
    """Break text into lines, with a margin of `first` on the first and `rest` on the others."""
    room = max(1, width - len(rest) - 1)
    lines = [text] if text.cell_len <= room else list(text.wrap(_console(), room))
    return [Text(rest if index else first) + line for index, line in enumerate(lines)]


def heading(title: str, status: str, width: int, active: bool = False) -> Text:
    """A rule with a title at the left and a status at the right. The active one is heavy."""
    bar, role = ("━", "accent") if active else ("─", "rule")
    status = crop(status, width - 10 - min(cell_len(title), _SHORTEST_TITLE))
    right = f" {status} " if status else ""
    left = f" {crop(title, width - cell_len(right) - 6)} "
    line = Text.assemble(
        (bar, role),
        (left, "accent" if active else "text"),
        (bar * (width - cell_len(left + right) - 2), role),
        (right, "muted"),
        (bar, role),
    )
    line.stylize("title", 1, 1 + len(left))
    return line


def gutter(selected: bool) -> tuple[str, str]:
    return ("▸ " if selected else "  ", "accent")


def bar(fraction: float, width: int) -> str:
    """Anything above zero shows. It is lower than its row, so that bars in a table stay apart."""
    halves = max(round(fraction * width * 2), fraction > 0)
    return ("▄" * (halves // 2) + "▖" * (halves % 2)).ljust(width)


@cache
def _console() -> Console:
    return Console(width=PAGE_WIDTH)
