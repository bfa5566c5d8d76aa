"""A palette as a Textual theme, which gives the stylesheet its colours."""

from rich.style import Style
from textual.theme import Theme

from nanviz.render.palette import Palette


def make_theme(name: str, palette: Palette) -> Theme:
    colours = {role: _css(colour) for role, colour in palette.colours.items()}
    background = _css(palette.background)
    selection = Style.parse(palette.selection)
    selected = selection.bgcolor.get_truecolor().hex if selection.bgcolor else background
    return Theme(
        name,
        primary=colours["accent"],
        accent=colours["accent"],
        error=colours["error"],
        success=colours["good"],
        foreground=colours["text"],
        background=background,
        dark=name != "light",
        # Textual would otherwise mix shades of its own, which lose the palette's contrast.
        ansi=True,
        variables={
            "muted": colours["muted"],
            "rule": colours["rule"],
            "selected": selected,
            "selected-style": "bold" if selection.bgcolor else "reverse",
            "ansi-background": background,
            "ansi-foreground": colours["text"],
            "footer-background": background,
            "footer-item-background": background,
            "footer-key-foreground": colours["accent"],
            "footer-description-foreground": colours["muted"],
            "footer-description-background": background,
            "block-hover-background": selected,
            "input-cursor-background": background,
            "input-cursor-foreground": colours["text"],
            "input-cursor-text-style": "reverse",
        },
    )


def _css(colour: str) -> str:
    return colour if colour.startswith("#") else f"ansi_{colour}"
