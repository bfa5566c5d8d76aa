"""The tree of tag bits, for an engine that tests the low bits of a word."""

from collections.abc import Iterator
from typing import NamedTuple

from nanviz.codec.cases import EVERY_WORD, Pattern
from nanviz.codec.payloads import Constant
from nanviz.explain.census.holdings import Holding, among

# Alignment frees three bits, so each of their tags is worth a row even if it is unused.
_FREE_BITS = 3
_DEEPEST = 8


class Leaf(NamedTuple):
    path: str
    """The bits from bit 0 up: 0, 1, or - for one that is not tested."""
    test: Pattern
    holdings: list[Holding]


def tag_tree(found: list[Holding]) -> list[Leaf]:
    """The leaves, from top to bottom. With no low tags there are none."""
    leaves = list(_leaves("", EVERY_WORD, among(found, EVERY_WORD)))
    return leaves if len(leaves) > 1 else []


def _leaves(path: str, test: Pattern, here: list[Holding]) -> Iterator[Leaf]:
    tested = _tested_bits(here, test)
    bit = next((bit for bit in range(len(path), _DEEPEST) if (tested >> bit) & 1), None)
    if bit is None:
        yield Leaf(path, test, here)
        return
    for digit in (0, 1):
        branch = Pattern(test.mask | (1 << bit), test.match | (digit << bit))
        if (there := among(here, branch)) or bit < _FREE_BITS:
            yield from _leaves(path.ljust(bit, "-") + str(digit), branch, there)


def _tested_bits(here: list[Holding], branch: Pattern) -> int:
    """Constants test every bit, and would each grow a branch as long as the word."""
    tested = 0
    for holding in here:
        for case in holding.cases:
            has_one_value = isinstance(case.payload, Constant) and case.kind == "float"
            is_constant = has_one_value or case.kind == "bool" or holding.is_constant
            if case.test.overlaps(branch) and not is_constant:
                tested |= case.test.mask & ~case.padding
    return tested
