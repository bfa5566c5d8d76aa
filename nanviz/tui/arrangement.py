"""Shares the screen among the panes, most needed rows first."""

from typing import NamedTuple

from textual.geometry import Region, Size

from nanviz.render.tokens import ALL_BITS_WIDTH

SMALLEST = Size(80, 20)
DETAILS_HEIGHT = 34
"""From this many rows up, the Bits pane always has room for its details."""
_ROOMY_BITS = 15
_USUAL_BITS = 6
_DIAGRAM = 4
_REPL_WIDTH_SHARE = 0.42


class Needs(NamedTuple):
    """How many rows each pane has to show just now, with its heading."""

    narration: int
    words: int
    bits: int
    heap: int
    repl: int
    comparing: bool
    roomy: bool
    urgent_reply: bool


def arrange(size: Size, needs: Needs) -> dict[str, Region]:
    width, wide = size.width, size.width >= ALL_BITS_WIDTH
    heights = _heights(size, needs, wide)
    regions, y = {}, 0
    for name in ("narration", "words", "bits", *(() if wide else ("heap",)), "repl"):
        regions[name] = Region(0, y, width, heights[name])
        y += heights[name]
    regions["prompt"] = Region(0, y, width, 1)
    regions["footer"] = Region(0, y + 1, width, 1)
    if wide:
        left = repl_width(size)
        regions["heap"] = Region(left + 1, regions["repl"].y, width - left - 1, heights["repl"] + 1)
        for name in ("repl", "prompt"):
            regions[name] = regions[name]._replace(width=left)
    return regions


def repl_width(size: Size) -> int:
    """On a wide screen, the REPL and the heap sit side by side."""
    return int(size.width * _REPL_WIDTH_SHARE) if size.width >= ALL_BITS_WIDTH else size.width


def _heights(size: Size, needs: Needs, wide: bool) -> dict[str, int]:
    heights = dict.fromkeys(("narration", "words", "bits", "heap", "repl"), 0)
    free = size.height - 2
    # With a lesson on screen, rows are too scarce to hold in reserve.
    steady = not needs.narration
    steady_bits = _ROOMY_BITS if needs.roomy else _USUAL_BITS
    heap = 0 if wide or needs.comparing else 4 if steady else min(4, needs.heap)
    grants = (
        ("narration", min(needs.narration, size.height // 3 + 1)),
        ("bits", _DIAGRAM),
        ("words", 4),
        ("repl", needs.repl * needs.urgent_reply),
        ("words", needs.words * needs.comparing),
        ("bits", min(needs.bits, max(size.height // 2 + 3, _ROOMY_BITS))),
        ("repl", 2),
        ("heap", min(heap, 2)),
        ("bits", steady_bits * steady),
        ("words", min(needs.words, 6)),
        ("repl", max(3, needs.repl)),
        ("heap", heap),
        ("words", min(needs.words, 9)),
    )
    for name, rows in grants:
        more = max(0, min(rows - heights[name], free))
        heights[name] += more
        free -= more
    if needs.comparing:
        heights["repl"] += free
        return heights
    # What is left is shared in fixed parts, so that the panes hold still while lists grow.
    spare = max(0, free - max(0, 9 - heights["words"]))
    lower = {"repl": spare * 2 // 3} if wide else {"heap": spare // 4, "repl": spare // 4}
    for name, rows in lower.items():
        heights[name] += rows
    heights["words"] += free - sum(lower.values())
    return heights
