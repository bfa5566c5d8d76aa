"""Arrows in a margin, each from the row of a pointer to the row of its object."""

from collections import defaultdict
from collections.abc import Mapping

from nanviz.explain.canvas import Canvas

LANES = 4
# By the ways that lines leave a cell: up, down, left and right. A lone r leads to its own row.
_JOINTS = {"u": "│", "d": "│", "ud": "│", "lr": "─", "ur": "╰", "dr": "╭", "udr": "├"}
_JOINTS |= {"ulr": "┴", "dlr": "┬", "udlr": "┼", "r": "↺"}

_Ways = dict[tuple[int, int], set[str]]
"""For each cell, by its column and row."""


def draw_arrows(
    canvas: Canvas, tip: int, rows: range, leads_to: Mapping[int, int], chosen: int | None
) -> None:
    """`tip` is the heads' column. Arrows to one row share a lane, and some may find none free."""
    sources: dict[int, list[int]] = defaultdict(list)
    for source, end in leads_to.items():
        sources[end].append(source)
    spans = {end: range(min(end, *ys), max(end, *ys) + 1) for end, ys in sources.items()}
    ways: _Ways = defaultdict(set)
    lit: _Ways = {}
    taken: list[set[int]] = [set() for _ in range(LANES)]
    # The chosen one is sure of a lane, and short ones go nearest, so that few of them cross.
    for end in sorted(spans, key=lambda end: (chosen not in sources[end], len(spans[end]))):
        lane = next((at for at in range(LANES) if taken[at].isdisjoint(spans[end])), None)
        if lane is not None:
            taken[lane].update(spans[end])
            path = _path(tip - 1 - lane, tip, spans[end], {end, *sources[end]})
            for cell, its_ways in path.items():
                ways[cell] |= its_ways
            lit = path if chosen in sources[end] else lit
    for (x, y), found in ways.items():
        if y in rows:
            joint = _JOINTS["".join(way for way in "udlr" if way in found)]
            sign = "▶" if x == tip and y in sources else joint
            canvas.put(x, y, sign, "accent" if (x, y) in lit else "muted")


def _path(lane: int, tip: int, span: range, stops: set[int]) -> _Ways:
    """A line down the lane, with a branch to the tip at each stop."""
    ways: _Ways = defaultdict(set)
    for y in span[1:]:
        ways[lane, y - 1].add("d")
        ways[lane, y].add("u")
    for y in stops:
        ways[lane, y].add("r")
        for x in range(lane + 1, tip + 1):
            ways[x, y] |= {"l", "r"}
    return ways
