"""The looks. Drawing code names a role, such as "tag", and the palette gives it a colour."""

from typing import NamedTuple

from rich.theme import Theme

# Each role's colour on dark, on light, and on each of those with only 16 colours to hand.
# Neighbouring fields differ in lightness or along blue-yellow, which colour-blind eyes keep.
_COLOURS = {
    "text": ("#e2e6ec", "#1c2128", "bright_white", "black"),
    "muted": ("#9aa5b4", "#565f6b", "white", "black"),
    "faint": ("#8f99a7", "#5f6873", "white", "black"),
    "rule": ("#4a5566", "#aab2bd", "bright_black", "bright_black"),
    "accent": ("#ffd166", "#7a3fc0", "bright_yellow", "blue"),
    "good": ("#7ee2a8", "#116932", "bright_green", "blue"),
    "error": ("#ff9088", "#b81f2d", "bright_red", "red"),
    "sign": ("#ff7aa8", "#8a0f63", "bright_magenta", "magenta"),
    "exponent": ("#62b0ff", "#0b57d0", "bright_cyan", "blue"),
    "quiet": ("#ffffff", "#000000", "bright_white", "black"),
    "tag": ("#ffb52e", "#ad4a00", "bright_yellow", "red"),
    "payload": ("#3fd8e8", "#00688f", "bright_green", "blue"),
    "fraction": ("#d3ec6e", "#4f6400", "bright_green", "black"),
    "unused": ("#a39f96", "#6b6357", "white", "black"),
}
_MARKS = {
    "title": "bold",
    "strong": "bold",
    "emphasis": "italic",
    "marked": "bold reverse",
    "pointed": "bold underline",
}


class Palette(NamedTuple):
    colours: dict[str, str]
    background: str
    selection: str
    """The style of the selected row."""

    def rich_theme(self, own_background: bool = True) -> Theme:
        """On a background that is not ours, plain text keeps the terminal's own colour."""
        styles = self.colours | _MARKS | {"selected": self.selection}
        if not own_background:
            styles |= {"text": "none", "quiet": "bold"}
        return Theme(styles, inherit=False)


def _column(index: int) -> dict[str, str]:
    return {role: colours[index] for role, colours in _COLOURS.items()}


PALETTES = {
    "dark": Palette(_column(0), "#10141b", "on #243044"),
    "light": Palette(_column(1), "#ffffff", "on #e6edf7"),
    "mono": Palette(dict.fromkeys(_COLOURS, "default"), "default", "bold"),
}
# Most colours round well to 256. The selection, and those named here, would not.
_256_COLOUR_PALETTES = PALETTES | {
    "dark": Palette(_column(0) | {"text": "#e4e4e4"}, "#000000", "on color(235)"),
    "light": Palette(
        _column(1) | {"accent": "#5f00af", "tag": "#875f00"}, "#ffffff", "on color(255)"
    ),
}
SIXTEEN_COLOUR_PALETTES = PALETTES | {
    "dark": Palette(_column(2), "black", "bold"),
    "light": Palette(_column(3), "bright_white", "bold"),
}


def choose_palette(name: str, colour_system: str | None) -> Palette:
    """Rounding to 16 colours would merge hues, so those terminals get colours chosen by name."""
    if colour_system in ("standard", "windows"):
        return SIXTEEN_COLOUR_PALETTES[name]
    return (_256_COLOUR_PALETTES if colour_system == "256" else PALETTES)[name]
