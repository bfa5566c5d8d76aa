"""When a word from a real program is invalid or unlikely, names the usual cause.

Each check undoes one common mistake, and asks whether a natural value is left.
"""

from functools import lru_cache
from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.bit_fields import spans_of
from nanviz.codec.cases import Case
from nanviz.codec.ieee754 import is_nan
from nanviz.codec.payloads import Double
from nanviz.codec.word import WORD_BITS, mask, split, wrap
from nanviz.memory.likelihood import Odds, is_far_out, odds
from nanviz.memory.rows import USER_ADDRESSES, Row, pasted_row
from nanviz.wording import count

_SMALL = 1 << 32
_LOWEST_PROGRAM = 0x400000  # Where Linux loads one that is not position-independent.
_TOP_BYTE = mask(63, 56)
_LONGEST_OBJECT = 1 << 24
# What compilers, allocators and sanitizers fill memory with, when it is not yet or no longer used.
_FILLS = ("aa", "ab", "be", "cc", "cd", "dd", "fd", "5a", "a5", "deadbeef", "baadf00d", "feeefeee")


class Diagnosis(NamedTuple):
    brief: str
    sentence: str


_UNCLEAN_NAN = Diagnosis(
    "perhaps a NaN that was never cleaned",
    "A NaN from outside can have these bits, so perhaps one was boxed and never cleaned: "
    "every NaN should be swapped for the canonical one.",
)


def diagnose(row: Row) -> Diagnosis | None:
    """Only a word from outside can be at fault, and a float format has no boxing to get wrong."""
    if row.source != "pasted" or row.engine.layout.is_float_format:
        return None
    if row.memory is not None:
        if row.meaning.block:
            return None  # Whatever it looks like, it led to an object.
        row = _other(row, row.word)
    # Few words have any of these causes, so it is quickest to look for one first.
    for check in _CHECKS:
        if found := check(row):
            return found if _looks_wrong(row) else None
    return None


def _looks_wrong(row: Row) -> bool:
    if all(case.kind == "float" for case in row.engine.layout.cases):
        return False
    is_odd_float = row.meaning.kind == "float" and odds(row) >= Odds.ODD
    return is_odd_float or bool(row.why_unlikely) or row.meaning.kind == "invalid"


def _other(row: Row, word: int) -> Row:
    return pasted_row("", word, row.engine)


def _is_natural(row: Row) -> bool:
    """Whether programs often hold this value, and it is boxed just as the engine would box it."""
    likelihood = odds(row)
    if likelihood > Odds.POSSIBLE or not _is_boxed_exactly(row):
        return False
    address = row.meaning.address
    return likelihood <= Odds.EVERYDAY if address is None else address >= _SMALL


def _is_boxed_exactly(row: Row) -> bool:
    case = row.engine.layout.case(row.word)
    return case.payload.pack(case.test.match, case.payload.unpack(row.word)) == row.word


def _header(row: Row) -> Diagnosis | None:
    for shape in row.engine.objects if row.word else ():
        if not (shape.size_is_in_words and shape.is_read):
            continue
        member, bits = shape.numbers["size"]
        assert bits is not None, "a size in words is a bit field"
        header, size = shape.members[member], bits.read(row.word)
        if size < _LONGEST_OBJECT and (header.test is None or header.test.passes(row.word)):
            fields = split(row.word, spans_of(header.bit_fields))
            sign = "negative " if any(f.name == "negative" and f.value for f in fields) else ""
            what = f"{sign}{shape.alias}, {count(size, 'word')}"
            return Diagnosis(
                f"a heap header: {what}",
                f"It reads as a heap header ({what}), which belongs in an object, not in a slot.",
            )
    return None


def _flooded_tag(row: Row) -> Diagnosis | None:
    layout = row.engine.layout
    number = wrap(row.word, layout.width)
    if not -(2 ** (layout.width // 2 - 1)) <= number < 0:
        return None
    ints = layout.cases_of("int")
    right = layout.try_to_box(ints, number)
    boxed = "" if right is None else f" Boxed, it is {layout.hex(right)}."
    if ints and ints[0].test.mask & 1:
        return Diagnosis(f"{number}, never tagged", f"It is the C int {number}, untagged.{boxed}")
    return Diagnosis(
        f"{number} flooded the tag",
        f"It is {number} in {layout.width} bits: a negative int floods the tag with ones, unless "
        f"it is masked before it is boxed.{boxed}",
    )


def _fill(row: Row) -> Diagnosis | None:
    if (fill := _filled_words(row.engine.width).get(row.word)) is None:
        return None
    sentence = f"It is all {fill}, which marks memory that is uninitialised or freed."
    return Diagnosis("uninitialised or freed memory", sentence)


@lru_cache
def _filled_words(width: int) -> dict[int, str]:
    fitting = (fill for fill in _FILLS if 4 * len(fill) <= width)
    return {int(fill * (width // 4 // len(fill)), 16): fill for fill in fitting}


def _other_byte_order(row: Row) -> Diagnosis | None:
    layout = row.engine.layout
    word = int.from_bytes(row.word.to_bytes(layout.width // 8, "little"), "big")
    case = layout.case(word)
    if type(case.payload) is Double and is_far_out(case.format.value(case.payload.unpack(word))):
        return None  # As most are, and this is quicker to tell than how likely it is.
    # The smallest words are more often plain numbers that were never boxed.
    if row.word <= 0xFF or not _is_natural(swapped := _other(row, word)):
        return None
    return Diagnosis(
        f"{swapped.meaning.phrase}, with its bytes swapped",
        f"With its bytes in the other order it is {swapped.hex}, {swapped.meaning.phrase}.",
    )


def _tagged_top_byte(row: Row) -> Diagnosis | None:
    layout = row.engine.layout
    for case in _pointer_cases(layout):
        word = (row.word & ~_TOP_BYTE) | (case.test.match & _TOP_BYTE)
        # An OR can only have added ones to the tag's own.
        is_fewer_ones = word != row.word and (word & row.word) == word
        if (
            is_fewer_ones
            and layout.case(word) is case
            and _is_natural(cleaned := _other(row, word))
        ):
            return Diagnosis(
                "a pointer with a tagged top byte",
                f"But for its top byte it would point at {cleaned.meaning.brief}. Some ARM "
                "allocators keep a tag in that byte and want it back, so boxing must not lose it.",
            )
    return None


@lru_cache
def _pointer_cases(layout: Layout) -> list[Case]:
    return [case for case in layout.cases if case.points and layout.width == WORD_BITS]


def _stray_address(row: Row) -> Diagnosis | None:
    """A pointer with its tag intact, and an address that is near to being right."""
    address = row.meaning.address if row.layout.is_address(row.word) else None
    if not address or address not in USER_ADDRESSES or not _is_boxed_exactly(row):
        return None
    if address >= _SMALL:
        return Diagnosis(
            "perhaps the middle of an object",
            "It may point into the middle of an object, such as a string's characters.",
        )
    # With a tag in the low bits, a small word is more often a number that was never tagged.
    if address >= _LOWEST_PROGRAM or row.word < _LOWEST_PROGRAM:
        return None
    return Diagnosis(
        "perhaps an offset with no base",
        "So small an address may be an offset from a base. If so, its case needs relative = true.",
    )


def _unclean_nan(row: Row) -> Diagnosis | None:
    """Whether boxing some NaN as if it were any other double would give this word."""
    layout, word = row.engine.layout, row.word
    for case in layout.cases_of("float") if layout.width == WORD_BITS else ():
        is_double = type(case.payload) is Double and case.test.passes(word)
        if is_double and is_nan(case.payload.unpack(word)):
            # A small number, or a boxed NULL, has likelier causes.
            return None if word < _SMALL or row.meaning.address == 0 else _UNCLEAN_NAN
    return None


def _never_boxed(row: Row) -> Diagnosis | None:
    word = row.word
    if word not in USER_ADDRESSES or row.meaning.kind != "float":
        return None
    if word < _SMALL:
        return Diagnosis(
            f"perhaps {word}, never boxed", f"It may be the C int {word}, never boxed."
        )
    return Diagnosis(
        "perhaps an address, never boxed", "It may be a C pointer that was never boxed."
    )


_CHECKS = (
    _header,
    _flooded_tag,
    _fill,
    _other_byte_order,
    _tagged_top_byte,
    _stray_address,
    _unclean_nan,
    _never_boxed,
)
