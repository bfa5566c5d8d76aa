"""Shares the screen's rows among the panes, most needed first, which CSS has no way to say."""

from typing import NamedTuple

from textual.geometry import Size

SMALLEST = Size(80, 20)
DETAILS_HEIGHT = 34
"""From this many rows up, the Bits pane has room for its details."""
LARGE_LINE_HEIGHT = 18
"""And from this many, for the large number line of a float format."""
FULL_LIST = 9
"""The rows that the top pane gets before any are shared out."""
TALL_VIEW = 14
_ROOMY_BITS = 17
_DETAILED_BITS = 15
_USUAL_BITS = 6
_USUAL_HEAP = 4
_PROMPT_AND_FOOTER = 2


class Needs(NamedTuple):
    """How many rows each pane has to show just now, with its heading. A hidden one needs none."""

    narration: int
    view: int
    bits: int
    heap: int
    repl: int
    diagram: int
    """The part of `bits` that is never given up."""
    beside: bool
    """Whether the heap sits beside the REPL."""
    tall_view: int
    """For a view that takes all the spare rows, how many it has first claim on. Otherwise 0."""
    details: bool
    urgent_reply: bool


def share_rows(size: Size, needs: Needs) -> dict[str, int]:
    heights = dict.fromkeys(("narration", "view", "bits", "heap", "repl"), 0)
    free = size.height - _PROMPT_AND_FOOTER
    for name, rows in _priorities(size, needs):
        granted = max(0, min(rows - heights[name], free)) if getattr(needs, name) else 0
        heights[name] += granted
        free -= granted
    # What is left is shared in fixed parts, so that the panes hold still while lists grow.
    spare = max(0, free - max(0, FULL_LIST - heights["view"]))
    if needs.tall_view:
        shares = {"repl": free}
    elif needs.beside:
        shares = {"repl": spare * 2 // 3}
    else:
        shares = {"heap": spare // 4, "repl": spare // 4}
    for name, rows in shares.items():
        if getattr(needs, name):
            heights[name] += rows
            free -= rows
    takers = ("view", "bits") if needs.beside else ("view", "bits", "heap")
    if needs.narration and needs.tall_view and size.height >= DETAILS_HEIGHT:
        takers = ("bits", "view")  # The word in hand stays just under its picture.
    heights[next((name for name in takers if getattr(needs, name)), "repl")] += free
    if needs.beside:
        heights["heap"] = heights["repl"] + 1
    return heights


def _priorities(size: Size, needs: Needs) -> list[tuple[str, int]]:
    """Panes, each with the height to bring it up to while rows remain."""
    # Rows are held in reserve so that panes keep their size, unless a lesson has made them scarce.
    if needs.narration:
        reserved_bits, heap = 0, min(_USUAL_HEAP, needs.heap)
    else:
        reserved_bits, heap = _ROOMY_BITS if needs.details else _USUAL_BITS, _USUAL_HEAP
    if needs.beside or needs.tall_view:
        heap = 0
    tall_view = needs.view if needs.tall_view else 0
    return [
        ("narration", min(needs.narration, size.height // 3 + 1)),
        ("bits", needs.diagram),
        ("view", 4),
        ("repl", needs.repl if needs.urgent_reply else 0),
        ("view", min(tall_view, needs.tall_view)),
        ("bits", min(needs.bits, max(size.height // 2 + 3, _DETAILED_BITS))),
        ("repl", 2),
        ("heap", min(heap, 2)),
        ("bits", reserved_bits),
        ("view", min(needs.view, 6)),
        ("repl", max(3, needs.repl)),
        ("heap", heap),
        ("view", max(tall_view, min(needs.view, FULL_LIST))),
    ]
