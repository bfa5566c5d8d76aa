"""What covers the panes while the terminal is too small for them."""

from textual.widget import Widget

from nanviz.tui.arrangement import SMALLEST


class TooSmall(Widget):
    def render(self) -> str:
        width, height = self.app.size
        return (
            f"This terminal is too small: {width}×{height}. nanviz needs "
            f"{SMALLEST.width}×{SMALLEST.height}, so enlarge the window or shrink the font. "
            "Nothing is lost."
        )
