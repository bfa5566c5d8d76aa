"""All the words in a line, for an engine in which nearly all of them are floats.

The rest are a sliver too thin to see, so each sliver that holds a box is enlarged.
"""

import math
from itertools import pairwise
from typing import NamedTuple

from nanviz.codec import Layout, OutOfRangeError
from nanviz.codec.cases import Pattern
from nanviz.codec.payloads import Double
from nanviz.codec.word import mask
from nanviz.definition.proof.word_sets import Words
from nanviz.explain.census.holdings import Holding, among

_LANDMARKS = {"0": 0.0, "-0": -0.0, "inf": math.inf, "-inf": -math.inf, "1.0": 1.0, "-1.0": -1.0}
_IN_ORDER = "Floats of one sign sort as their words do: the next word is the next float."
_SLOT_BITS = 3
_THINNEST_STRETCH = 1 / 128


class Stretch(NamedTuple):
    words: range
    name: str
    holding: Holding | None
    """None for a sliver."""


class Allotment(NamedTuple):
    words: range
    holdings: list[Holding]


class Enlargement(NamedTuple):
    words: range
    subject: str
    slots: list[Allotment]


class WordLine(NamedTuple):
    stretches: list[Stretch]
    landmarks: dict[str, int]
    enlargements: list[Enlargement]
    moral: str


def word_line(layout: Layout, found: list[Holding]) -> WordLine:
    landmarks = _landmarks(layout)
    if layout.is_float_format:
        return WordLine(_sorts_of_float(layout, found), landmarks, [], _IN_ORDER)
    boxes = found[0].words.space.nothing
    for holding in found:
        if holding.kind not in ("float", "invalid"):
            boxes |= holding.words
    top_bit = 1 << (layout.width - 1)
    halves = [boxes & boxes.space.passing(Pattern(top_bit, half)) for half in (0, top_bit)]
    blocks = _blocks_around(layout, [half for half in halves if half])
    enlargements = [_enlarge(layout, block, found, is_alone=len(blocks) == 1) for block in blocks]
    floats = max(found, key=lambda holding: holding.size)
    stretches = _stretches(layout, floats, landmarks, blocks)
    return WordLine(stretches, landmarks, enlargements, _moral(layout, blocks))


def _landmarks(layout: Layout) -> dict[str, int]:
    words = {}
    for name, value in _LANDMARKS.items():
        try:
            word = layout.box_double(value)
        except OutOfRangeError:
            continue
        if repr(layout.unbox_double(word)) == repr(value):
            words[name] = word
    return words


def _sorts_of_float(layout: Layout, found: list[Holding]) -> list[Stretch]:
    sign, stretches = layout.float_format.sign_bit, []
    for half in dict.fromkeys((0, sign)):
        for holding in among(found, Pattern(sign, half)):
            start = holding.words.first
            stretches.append(Stretch(range(start, start + holding.size), holding.name, holding))
    return sorted(stretches, key=lambda stretch: stretch.words.start)


def _stretches(
    layout: Layout, floats: Holding, landmarks: dict[str, int], blocks: list[range]
) -> list[Stretch]:
    """Cut the line where the numbers begin and end. Thin pieces side by side make one sliver."""
    cuts = {0, 2**layout.width, *(end for block in blocks for end in (block.start, block.stop))}
    cuts |= {landmarks[name] for name in ("0", "-0") if name in landmarks}
    cuts |= {landmarks[name] + 1 for name in ("inf", "-inf") if name in landmarks}
    stretches: list[Stretch] = []
    for start, stop in pairwise(sorted(cuts)):
        is_enlarged = any(start in block for block in blocks)
        if not is_enlarged and stop - start > _THINNEST_STRETCH * 2**layout.width:
            stretches.append(Stretch(range(start, stop), _name(layout, start, stop), floats))
        elif stretches and not stretches[-1].holding:
            stretches[-1] = Stretch(range(stretches[-1].words.start, stop), "", None)
        else:
            stretches.append(Stretch(range(start, stop), "", None))
    return stretches


def _name(layout: Layout, start: int, stop: int) -> str:
    samples = (start + (stop - start) * tenths // 10 for tenths in range(1, 10))
    signs = {layout.unbox_double(word) < 0 for word in samples if layout.is_double(word)}
    sign = "" if len(signs) != 1 else "negative " if True in signs else "positive "
    return f"{sign}{layout.float_format.noun}s"


def _nans(layout: Layout, word: int, quiet_only: bool) -> range:
    """The NaNs of this word's sign, and infinity. If floats are moved, there are no such words."""
    format = layout.float_format
    start = format.nan if quiet_only else format.infinity
    is_moved = any(isinstance(case.payload, Double) and case.payload.steps for case in layout.cases)
    sign = word & format.sign_bit
    return range(sign | start, sign + format.sign_bit) if start and not is_moved else range(0)


def _blocks_around(layout: Layout, groups: list[Words]) -> list[range]:
    """The NaNs, if the boxes are among them. Else runs of words of one size that take them in."""
    for quiet_only in (True, False):
        blocks = [_nans(layout, boxes.first, quiet_only) for boxes in groups]
        if all(b.first in nans and b.last in nans for b, nans in zip(groups, blocks, strict=True)):
            return blocks
    bits = max(_SLOT_BITS + 1, *((boxes.first ^ boxes.last).bit_length() for boxes in groups))
    quiet_bits = layout.float_format.fraction_bits - 1
    if bits >= quiet_bits - _SLOT_BITS:  # At the scale of the NaNs, some floats come into view.
        bits = max(bits, quiet_bits)
    starts = ((boxes.first >> bits) << bits for boxes in groups)
    return [range(start, start + 2**bits) for start in starts]


def _enlarge(layout: Layout, block: range, found: list[Holding], is_alone: bool) -> Enlargement:
    slots = _slots(layout, block, found, _SLOT_BITS)
    if is_alone:  # There is room for twice as many, if that would part two tags.
        finer = _slots(layout, block, found, _SLOT_BITS + 1)
        if _crowding(finer) < _crowding(slots):
            slots = finer
    return Enlargement(block, _subject(layout, block), slots)


def _subject(layout: Layout, block: range) -> str:
    if block == _nans(layout, block.start, quiet_only=True):
        return "quiet NaNs"
    if block == _nans(layout, block.start, quiet_only=False):
        return "NaNs"
    if block.start == 0:
        return "first words"
    return "last words" if block.stop == 2**layout.width else "these words"


def _slots(layout: Layout, block: range, found: list[Holding], bits: int) -> list[Allotment]:
    size = max(1, (block.stop - block.start) >> bits)
    tested = mask(layout.width - 1, size.bit_length() - 1)
    return [
        Allotment(range(start, start + size), among(found, Pattern(tested, start)))
        for start in range(block.start, block.stop, size)
    ]


def _crowding(slots: list[Allotment]) -> int:
    return sum(len(slot.holdings) - 1 for slot in slots if slot.holdings)


def _moral(layout: Layout, blocks: list[range]) -> str:
    noun, one_in = layout.float_format.noun, 2**layout.float_format.exponent_bits
    rare = f"One {noun} in {one_in:,} is a NaN."
    if not _nans(layout, 0, quiet_only=False):
        return f"{rare} Moving every {noun} along frees their room."
    if all(block.start in _nans(layout, block.start, quiet_only=False) for block in blocks):
        return f"{rare} Arithmetic needs only two, so boxes can move in."
    return f"{rare} Some boxes lie outside those, where numbers are."
