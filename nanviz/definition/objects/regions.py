"""Where nanviz's heap lies. It is the same on every machine, so a handout matches the screen.

Pairs, vectors and the values that are made to go in them have a region of their own, packed as
tightly as the engine would pack them, so that no token's string lies between.
"""

from collections.abc import Sequence
from typing import NamedTuple

from nanviz.codec.tables import Table
from nanviz.definition.objects.shapes import SHORTEST_ADDRESS, Shape, round_up

PAGE = 0x1000
_USUAL_BASE = 0x5555_5555_A000
_USUAL_ALIGNMENT = 16
_NO_END = 2**128


class Regions(NamedTuple):
    loose: range
    alignment: int
    """Every address in the loose region is a multiple of this."""
    packed: range
    cache: range
    """The address of each int that is made at start-up."""
    is_chosen: bool
    """Whether the file gave `heap_start`. Then every value is packed from that very byte."""
    taken: frozenset[int] = frozenset()
    """Addresses whose pointers would be constants, as 0 is in a course whose nil is 0x1."""


def read_regions(file: Table, made: Sequence[Shape]) -> Regions:
    """The usual base, with whatever bits the engine's pointers have no room for left out."""
    base, reach = _USUAL_BASE, _NO_END - 1
    for shape in made:
        if not shape.can_reach_a_heap:
            raise file.mistake(f"a {shape.name} needs {SHORTEST_ADDRESS} bits of address or more")
        # A scaled address may reach further than the pointers inside an object can.
        its_reach = shape.address.reach % 256**shape.pointer_size
        base, reach = base & its_reach, min(reach, its_reach)
    alignment = max([_USUAL_ALIGNMENT, *(shape.address.alignment for shape in made)])
    cache = _place_cache(file, made, base, alignment)
    # From the power of two below the rest of the heap, so that neither grows into the other.
    end = cache.start if cache else base - PAGE
    packed = range(2 ** (end.bit_length() - 1), end) if end > PAGE else range(0)
    usual = Regions(range(base, _NO_END), alignment, packed, cache, is_chosen=False)
    if "heap_start" not in file:
        return usual
    taken = frozenset(
        shape.address.unpack(case.test.match)
        for shape in made
        for case in shape.layout.cases
        if case.constant and shape.case.test.passes(case.test.match)
    )
    return _starting_at(file, usual, reach)._replace(taken=taken)


def _starting_at(file: Table, usual: Regions, reach: int) -> Regions:
    start = file.word("heap_start", 64)
    if start > reach:
        raise file.mistake(f"heap_start is past {reach:#x}, the last address that a word can hold")
    if start <= usual.packed.start:
        return usual._replace(packed=range(start, usual.packed.stop), is_chosen=True)
    # The rest of the heap makes way, and goes below.
    base, cache = usual.packed.start // 2, usual.cache
    moved = base - usual.loose.start
    cache = range(cache.start + moved, cache.stop + moved, cache.step) if cache else cache
    return Regions(range(base, start), usual.alignment, range(start, reach + 1), cache, True)


def _place_cache(file: Table, made: Sequence[Shape], base: int, alignment: int) -> range:
    """Cached ints end one page below the heap, which leaves that page for stand-ins."""
    shape = next((shape for shape in made if shape.kind == "int"), None)
    if shape is None or not shape.contents.cached:
        return range(0)
    step, end = round_up(shape.plan(1).size, alignment), base - PAGE
    start = end - step * len(shape.contents.cached)
    if start < PAGE:
        raise file.mistake("cached has more ints than the addresses below the heap have room for")
    return range(start, end, step)
