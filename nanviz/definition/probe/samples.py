"""The words to try a macro on: everyday ones first, since they make the clearest witnesses."""

import random
from collections.abc import Iterator

from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address
from nanviz.codec.rounding import convert
from nanviz.definition.proof.territory import Territory, holds_any_float
from nanviz.definition.proof.word_sets import Words

_RANDOM_WORDS = 64
_NUMBERS = (42, -8, 1, 0, -1)
_FLOATS = (1.5, -1.5, 0.0, -0.0, 0.1)
_ADDRESSES = (0x5555_5555_A000, 0x7FFF_F7A5_4320)


def samples(territory: Territory) -> dict[Case, list[int]]:
    """Of each case's words. Those one bit away from another case's show up a careless mask."""
    layout = territory.layout
    in_use = {case: territory.in_use(case) for case in layout.cases}
    found = {case: _own_samples(case, words) for case, words in in_use.items()}
    firsts = [words[0] for words in found.values() if words]
    for neighbour in (word ^ (1 << bit) for word in firsts for bit in range(layout.width)):
        case = layout.case(neighbour)
        if neighbour in in_use[case]:
            found[case].append(neighbour)
    return {case: list(dict.fromkeys(words)) for case, words in found.items()}


def _own_samples(case: Case, words: Words) -> list[int]:
    """Everyday values, the two ends, each bit's change of those, and some at random."""
    if not words:
        return []
    everyday = (case.payload.pack(case.test.match, value) for value in _everyday_values(case))
    ends = (words.first, words.last)
    dice, width = random.Random(case.number), words.space.width
    wishes = [end ^ (1 << bit) for bit in reversed(range(width)) for end in ends]
    wishes += [dice.getrandbits(width) for _ in range(_RANDOM_WORDS)]
    found = [word for word in everyday if word is not None and word in words]
    return [*found, *ends, *map(words.nearest, wishes)]


def _everyday_values(case: Case) -> Iterator[int]:
    if isinstance(case.payload, Address):
        yield from ((address & case.payload.reach) + case.payload.origin for address in _ADDRESSES)
    elif holds_any_float(case):
        yield from (case.format.bits(convert(case.format, value)) for value in _FLOATS)
    else:
        yield from _NUMBERS
