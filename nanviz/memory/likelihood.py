"""How likely it is that a program really made this word, to rank the engines that could have."""

import math
import sys
from enum import IntEnum

from nanviz.codec.ieee754 import QUIET_NAN, SIGN_BIT, double_to_bits
from nanviz.memory.rows import Row

_EVERYDAY_INTS = range(-(2**24), 2**24)
_POSSIBLE_INTS = range(-(2**32), 2**32)
_ROUND_DIGITS = 3
_EVERYDAY_DIGITS = 12
_EVERYDAY_SIZE = 1e30
# Linux puts a program's heap and its mappings in the top half of the addresses that it may use.
_USUAL_ADDRESSES = range(2**46, 2**47)


class Odds(IntEnum):
    """From the likeliest to the least likely."""

    CONSTANT = 0
    EVERYDAY = 1
    POSSIBLE = 2
    ODD = 3
    INTERNAL = 4
    UNLIKELY = 5
    INVALID = 6


def odds(row: Row) -> Odds:
    meaning = row.meaning
    if meaning.kind == "invalid":
        return Odds.INVALID
    if meaning.address is not None and row.why_unlikely:
        return Odds.UNLIKELY
    if meaning.kind == "internal":
        return Odds.INTERNAL
    if meaning.address is not None:
        return Odds.EVERYDAY if meaning.address in _USUAL_ADDRESSES else Odds.POSSIBLE
    match meaning.value:
        case float(number):
            return _odds_of_float(number)
        case int(number):
            return _odds_of_int(number)
        case str(character) if meaning.kind == "char":
            is_common = character.isascii() and character.isprintable()
            return Odds.EVERYDAY if is_common else Odds.POSSIBLE
    return Odds.ODD if meaning.value is None else Odds.CONSTANT


def is_far_out(number: float) -> bool:
    """Whether it is far smaller or larger than programs usually hold, but not 0 or infinite."""
    return 0 < abs(number) <= 1 / _EVERYDAY_SIZE or _EVERYDAY_SIZE <= abs(number) < math.inf


def _odds_of_int(number: int) -> Odds:
    """A large int is likelier if it is round, or next to a power of two, as limits are."""
    size = abs(number)
    is_round = len(str(size).rstrip("0")) <= _ROUND_DIGITS
    is_a_limit = any((size + step).bit_count() == 1 for step in (-1, 0, 1))
    if number in _POSSIBLE_INTS:
        is_everyday = number in _EVERYDAY_INTS or is_round or is_a_limit
        return Odds.EVERYDAY if is_everyday else Odds.POSSIBLE
    return Odds.POSSIBLE if is_round or is_a_limit else Odds.ODD


def _odds_of_float(number: float) -> Odds:
    if math.isnan(number):
        is_the_processors = (double_to_bits(number) & ~SIGN_BIT) == QUIET_NAN
        return Odds.EVERYDAY if is_the_processors else Odds.UNLIKELY
    if number == 0 or math.isinf(number):
        return Odds.EVERYDAY
    if abs(number) < sys.float_info.min:
        return Odds.UNLIKELY
    is_short = float(f"{number:.{_EVERYDAY_DIGITS}g}") == number
    if is_far_out(number):
        return Odds.POSSIBLE if is_short else Odds.ODD
    return Odds.EVERYDAY if is_short else Odds.POSSIBLE
