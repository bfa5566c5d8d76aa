"""Turns lines whose styles are roles into strips of coloured cells."""

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from nanviz.render.palette import Palette


class Painter:
    def __init__(self, palette: Palette) -> None:
        self.use(palette)

    def use(self, palette: Palette) -> None:
        self.palette = palette
        self._console = Console(theme=palette.rich_theme())
        self._base = Style(color=palette.colours["text"], bgcolor=palette.background)

    def paint(self, line: Text, width: int) -> Strip:
        """A style on the line as a whole, such as "selected", runs to the edge of the pane."""
        base = self._base + self._console.get_style(line.style or "none")
        segments = Segment.apply_style(line.render(self._console), base)
        return Strip(segments).adjust_cell_length(width, base)

    def css_variables(self) -> dict[str, str]:
        colours = {role: self.palette.colours[role] for role in ("text", "muted", "accent")}
        return {
            f"nanviz-{role}": colour if colour.startswith("#") else f"ansi_{colour}"
            for role, colour in (colours | {"background": self.palette.background}).items()
        }
