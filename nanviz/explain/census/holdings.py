"""Who has which words, and how many."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from nanviz.codec.cases import Case, Pattern
from nanviz.codec.word import Kind
from nanviz.definition.proof.territory import Territory
from nanviz.definition.proof.word_sets import Words

_LONGEST_COUNT = 9_999
_SMALLEST_PERCENTAGE = 0.001


class Holding(NamedTuple):
    """The words that are in use for one sort of value."""

    name: str
    kind: Kind
    words: Words
    size: int
    cases: tuple[Case, ...] = ()

    @property
    def is_constant(self) -> bool:
        return self.size <= 2


def holdings(territory: Territory) -> list[Holding]:
    """A holding for each name, and last the unused words, if there are any."""
    is_format = territory.layout.is_float_format
    found = [h for h in (_of_a_format if is_format else _of_cases)(territory) if h.size]
    unused = territory.space.everything
    for holding in found:
        unused -= holding.words
    return [*found, Holding("unused", "invalid", unused, unused.size)] if unused else found


def _of_cases(territory: Territory) -> Iterator[Holding]:
    groups: dict[tuple[str, Kind], list[Case]] = {}
    for case in territory.layout.cases:
        kind = "pointer" if case.points and case.kind == "float" else case.kind
        groups.setdefault((case.term, kind), []).append(case)
    for (name, kind), cases in groups.items():
        words = territory.space.nothing
        for case in cases:
            words |= territory.in_use(case, lowest_address=0)
        yield Holding(name, kind, words, words.size, tuple(cases))


def _of_a_format(territory: Territory) -> Iterator[Holding]:
    """The sorts of float lie in order, so each is the words from one magnitude up to the next."""
    space, format = territory.space, territory.layout.float_format
    magnitude = territory.layout.all_ones & ~format.sign_bit
    first_nan = format.largest + (2 if format.infinity else 1)
    sorts: tuple[tuple[str, Kind, int, int], ...] = (
        ("zero", "constant", 0, 1),
        ("subnormal", "int", 1, 1 << format.fraction_bits),
        ("normal", "float", 1 << format.fraction_bits, format.largest + 1),
        ("infinity", "constant", format.largest + 1, first_nan),
        ("NaN", "pointer", first_nan, magnitude + 1),
    )
    # A format may keep its NaN out of order, in the place of -0.
    nan = space.nothing if format.nan is None else territory.one_float(format.nan, format)
    for name, kind, start, stop in sorts:
        words = space.at_least(start, magnitude) - space.at_least(stop, magnitude)
        words = words | nan if name == "NaN" else words - nan
        yield Holding(name, kind, words, words.size)


def among(found: list[Holding], test: Pattern) -> list[Holding]:
    """The part of each that passes the test, if any does, the largest first. None is unused."""
    passing = found[0].words.space.passing(test)
    parts = ((holding, holding.words & passing) for holding in found if holding.kind != "invalid")
    found = [holding._replace(words=words, size=words.size) for holding, words in parts if words]
    return sorted(found, key=lambda holding: -holding.size)


def amount(size: int) -> str:
    """A count as a person would give it: 3, 2^48 or ≈2^63."""
    if size <= _LONGEST_COUNT:
        return f"{size:,}"
    return f"{'' if size.bit_count() == 1 else '≈'}2^{round(math.log2(size))}"


def percentage(size: int, width: int) -> str:
    """Of all the words. It is 100% only if it is all of them, and blank if it is next to none."""
    share = 100 * size / 2**width
    if share < _SMALLEST_PERCENTAGE:
        return ""
    if share < 1:
        return f"{share:.2g}%"
    if size < 2**width and round(share, 2) == 100:
        return ">99.99%"
    return f"{round(share, 2):g}%"
