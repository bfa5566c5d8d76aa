"""The tree of tag bits, with the selected word's way through it drawn heavy."""

from itertools import pairwise
from operator import eq

from rich.text import Text

from nanviz.explain.census.holdings import Holding, amount
from nanviz.explain.census.tree import Leaf
from nanviz.render.lines import gutter, plain
from nanviz.render.word_map.marks import STACKED, meter, role_of

_DEEPEST_ROOMY_TREE = 4
_SHARE_CELLS = 6
_ROOM_FOR_NAMES = 30
_WIDEST_BAR = 32


def tree_picture(leaves: list[Leaf], word_bits: int, chosen: int | None, width: int) -> list[Text]:
    """A line of headings, and then one for each leaf."""
    paths = _to_the_last_fork([leaf.path for leaf in leaves])
    depth = max(map(len, paths))
    step = 4 if depth <= _DEEPEST_ROOMY_TREE else 3
    tag_cells = max(3, *(len(leaf.path) + 1 for leaf in leaves))
    left = 2 + 3 + depth * step + 1 + tag_cells + 1 + _SHARE_CELLS + 1
    bar_cells = max(8, min(_WIDEST_BAR, width - left - _ROOM_FOR_NAMES))
    largest = max(_share(leaf) for leaf in leaves)
    numbers = "".join(f"{bit:>{step - 1}} " for bit in range(depth))
    lines = [plain(f"  bit{numbers} {'tag':>{tag_cells}} {'share':>{_SHARE_CELLS}}", "muted")]
    lit = None if chosen is None else paths[chosen]
    for index, leaf in enumerate(leaves):
        cells = max(1, round(bar_cells * _share(leaf) / largest))
        used = sum(holding.size for holding in leaf.holdings) / (2**word_bits * _share(leaf))
        owners = leaf.holdings
        line = Text.assemble(
            gutter(index == chosen),
            _branches(paths, index, lit, depth, step),
            (f" {'…' + leaf.path[::-1]:>{tag_cells}}", "text" if owners else "muted"),
            (f" {f'1/{2 ** leaf.test.mask.bit_count()}':>{_SHARE_CELLS}} ", "muted"),
            (meter(used, cells, STACKED).ljust(bar_cells), role_of(next(iter(owners), None))),
            " ",
            _names(owners),
        )
        line.truncate(width - 1, overflow="ellipsis")
        lines.append(line)
    return lines


def _to_the_last_fork(paths: list[str]) -> list[str]:
    """The rest of a long tag is left to the column of tags, so that the tree stays narrow."""
    forks = [[*map(eq, upper, lower)].index(False) for upper, lower in pairwise(paths)]
    ends = map(max, [0, *forks], [*forks, 0])
    return [path[: end + 1] for path, end in zip(paths, ends, strict=True)]


def _share(leaf: Leaf) -> float:
    return 1 / (1 << leaf.test.mask.bit_count())


def _branches(paths: list[str], index: int, lit: str | None, depth: int, step: int) -> Text:
    """A leaf's row draws the edges that it is the first to use, and those that pass it by."""
    path, below = paths[index], paths[index + 1 :]
    above = paths[index - 1] if index else None

    def is_lit(start: str) -> bool:
        return lit is not None and lit.startswith(start)

    def edge(light: str, heavy: str, on: bool) -> tuple[str, str]:
        return (heavy, "accent") if on else (light, "unused")

    line = Text.assemble(edge("───", "━━━", lit is not None) if above is None else "   ")
    for bit, digit in enumerate(path):
        stem, here = path[:bit], path[: bit + 1]
        later = next((o[: bit + 1] for o in below if o.startswith(stem) and o[bit] != digit), None)
        goes_down = later is not None and is_lit(later)
        if above is not None and above.startswith(here):
            line.append(*edge("│", "┃", goes_down) if later else (" ", ""))
            line.append(" " * (step - 1))
            continue
        if above is not None and above.startswith(stem):
            line.append(*edge("└", "┗", is_lit(here)))
        elif later:
            line.append(*edge("┬", "┱" if goes_down else "┯", is_lit(stem)))
        else:
            line.append(*edge("─", "━", is_lit(here)))
        dash = edge("─", "━", is_lit(here))
        line.append(dash[0] * (step - 3), dash[1])
        line.append(*dash if digit == "-" else (digit, "accent" if is_lit(here) else "text"))
        line.append(*dash)
    rest = step * (depth - len(path))
    line.append(*edge("─" * rest, "━" * rest, lit == path))
    return line


def _names(owners: list[Holding]) -> Text:
    names = [
        Text.assemble(
            plain(holding.name, role_of(holding)),
            ("" if holding.is_constant else f" {amount(holding.size)}", "muted"),
        )
        for holding in owners
    ]
    return Text(", ").join(names) if names else plain("unused", "muted")
