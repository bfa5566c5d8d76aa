"""Pictures that need nothing from the network."""

import re


def self_contained(svg: str) -> str:
    """Drop the web fonts and the link that Rich puts in an SVG. Local monospace fonts serve."""
    svg = re.sub(r"\s*(@font-face \{[^}]*\}|<!-- Generated with Rich .*? -->)", "", svg, count=3)
    # Fira Code's ligatures would turn 0x into 0×.
    fonts = "Fira Code, Menlo, Consolas, monospace; font-variant-ligatures: none"
    return svg.replace("Fira Code, monospace", fonts, 1)
