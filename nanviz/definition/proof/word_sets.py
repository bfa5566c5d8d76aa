"""Sets of words, however large, that can be joined, subtracted and counted exactly.

A set is a tree of questions about one bit at a time, from the top bit down, and each path ends in
yes or no. A bit that makes no difference is not asked about, and equal subtrees are stored once.
So a type test is one short path, though it stands for 2^63 words. The structure is known as a
binary decision diagram.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from nanviz.codec.cases import Pattern
from nanviz.codec.payloads import Transform
from nanviz.errors import NanvizError

# Real engines need a few thousand. Tests that overlap in every way could need billions.
MOST_STEPS = 200_000

_NO, _YES = 0, 1
_NO_BIT = -1


class TooIntricateError(NanvizError):
    def __init__(self) -> None:
        super().__init__("its cases overlap in too many ways to work through; keep tags together")


class Words:
    """A set of words. `a & b`, `a | b` and `a - b` mean what they do for Python's sets."""

    def __init__(self, space: Space, node: int) -> None:
        self.space, self.node = space, node

    def __bool__(self) -> bool:
        return self.node != _NO

    def __contains__(self, word: int) -> bool:
        node = self.node
        while node not in (_NO, _YES):
            bit, if_clear, if_set = self.space.nodes[node]
            node = if_set if (word >> bit) & 1 else if_clear
        return node == _YES

    def __and__(self, other: Words) -> Words:
        return self.choose(other, self.space.nothing)

    def __or__(self, other: Words) -> Words:
        return self.choose(self.space.everything, other)

    def __sub__(self, other: Words) -> Words:
        return other.choose(self.space.nothing, self)

    def __xor__(self, other: Words) -> Words:
        return self.choose(self.space.everything - other, other)

    def choose(self, inside: Words, outside: Words) -> Words:
        """The words of `inside` that are in this set, and those of `outside` that are not."""
        return Words(self.space, self.space.choose(self.node, inside.node, outside.node))

    def nearest(self, word: int) -> int:
        """Of a set that is not empty, the word that keeps to these bits wherever it can, from the
        top down."""
        node = self.node
        while node not in (_NO, _YES):
            bit, *branches = self.space.nodes[node]
            if branches[(word >> bit) & 1] == _NO:
                word ^= 1 << bit
            node = branches[(word >> bit) & 1]
        return word

    @property
    def first(self) -> int:
        return self.nearest(0)

    @property
    def last(self) -> int:
        return self.nearest((1 << self.space.width) - 1)

    @property
    def size(self) -> int:
        @cache
        def size_of(node: int) -> int:
            if node in (_NO, _YES):
                return 1 << self.space.width if node == _YES else 0
            _, if_clear, if_set = self.space.nodes[node]
            return (size_of(if_clear) + size_of(if_set)) // 2

        return size_of(self.node)

    def given(self, bits: Sequence[Words]) -> Words:
        """The words that a function takes into this set.

        `bits[n]` is the set of words for which bit n of the function's result is 1.
        """

        @cache
        def rewritten(node: int) -> Words:
            if node in (_NO, _YES):
                return Words(self.space, node)
            bit, if_clear, if_set = self.space.nodes[node]
            return bits[bit].choose(rewritten(if_set), rewritten(if_clear))

        return rewritten(self.node)


class Space:
    """All the words of one width, and the subtrees that their sets share."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.nodes = [(_NO_BIT, _NO, _NO), (_NO_BIT, _YES, _YES)]
        """A bit to ask about, the node to go on to if it is clear, and the one if it is set."""
        self.nothing, self.everything = Words(self, _NO), Words(self, _YES)
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._chosen: dict[tuple[int, int, int], int] = {}

    def passing(self, test: Pattern) -> Words:
        node = _YES
        for bit in range(self.width):
            if (test.match >> bit) & 1:
                node = self._node(bit, _NO, node)
            elif (test.mask >> bit) & 1:
                node = self._node(bit, node, _NO)
        return Words(self, node)

    def at_least(self, least: int, mask: int) -> Words:
        """The words for which `(word & mask) >= least`."""
        node = _YES if least <= mask else _NO
        for bit in range(self.width if 0 < least <= mask else 0):
            if_clear, if_set = (_NO, node) if (least >> bit) & 1 else (node, _YES)
            node = self._node(bit, if_clear, if_set) if (mask >> bit) & 1 else if_clear
        return Words(self, node)

    def bits(self, low: int, count: int) -> list[Words]:
        """For each of `count` bits from `low` up, the words in which it is 1."""
        return [Words(self, self._node(bit, _NO, _YES)) for bit in range(low, low + count)]

    def constant(self, number: int, count: int) -> list[Words]:
        """The low bits of a number that is the same for every word."""
        return [self.everything if (number >> bit) & 1 else self.nothing for bit in range(count)]

    def after(self, steps: Sequence[Transform], bits: list[Words]) -> list[Words]:
        """Do the steps to every word at once, as a circuit would: one bit at a time."""
        for verb, amount in steps:
            operand = self.constant(amount, len(bits))
            if verb == "rotate":
                bits = [bits[(bit - amount) % len(bits)] for bit in range(len(bits))]
            elif verb == "xor":
                bits = [bit ^ other for bit, other in zip(bits, operand, strict=True)]
            else:
                bits = self._sum(bits, operand)
        return bits

    def choose(self, test: int, inside: int, outside: int) -> int:
        """Every operation on sets is this one. It splits all three trees at their highest bit."""
        if test == _YES or inside == outside:
            return inside
        if test == _NO:
            return outside
        if (inside, outside) == (_YES, _NO):
            return test
        trees = (test, inside, outside)
        if trees not in self._chosen:
            if len(self._chosen) > MOST_STEPS:
                raise TooIntricateError
            test_bit, test_clear, test_set = self.nodes[test]
            inside_bit, inside_clear, inside_set = self.nodes[inside]
            outside_bit, outside_clear, outside_set = self.nodes[outside]
            bit = max(test_bit, inside_bit, outside_bit)
            # A tree that does not ask about this bit goes whole into both halves.
            if test_bit != bit:
                test_clear = test_set = test
            if inside_bit != bit:
                inside_clear = inside_set = inside
            if outside_bit != bit:
                outside_clear = outside_set = outside
            if_clear = self.choose(test_clear, inside_clear, outside_clear)
            if_set = self.choose(test_set, inside_set, outside_set)
            self._chosen[trees] = self._node(bit, if_clear, if_set)
        return self._chosen[trees]

    def _sum(self, left: list[Words], right: list[Words]) -> list[Words]:
        bits, carry = [], self.nothing
        for one, other in zip(left, right, strict=True):
            differ = one ^ other
            bits.append(differ ^ carry)
            carry = differ.choose(carry, one)
        return bits

    def _node(self, bit: int, if_clear: int, if_set: int) -> int:
        if if_clear == if_set:
            return if_clear
        node = (bit, if_clear, if_set)
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]
