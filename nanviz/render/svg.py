"""Pictures that need nothing from the network."""

import re


def self_contained(svg: str) -> str:
    """Drop the web fonts and the link that Rich puts in an SVG. Local monospace fonts serve."""
    svg = re.sub(r"\s*(@font-face \{[^}]*\}|<!-- Generated with Rich .*? -->)", "", svg, count=3)
    return svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, monospace", 1)
