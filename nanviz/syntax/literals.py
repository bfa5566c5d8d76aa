"""From a token to the number that it spells."""

import math
import re
from decimal import Decimal

from nanviz import limits
from nanviz.errors import LimitError

_NUMBER_STARTS = frozenset("0123456789+-.iInN")
_HEX_FLOAT = re.compile(r"[+-]?0x([0-9a-f]+(\.[0-9a-f]*)?|\.[0-9a-f]+)(p[+-]?[0-9]+)?", re.I | re.A)
_WHOLE = re.compile(r"([+-]?)(?:0x([0-9a-f]+)|([0-9]+))n?", re.I | re.A)
_MOST_DIGITS = math.ceil(limits.BIGNUM_BITS * math.log10(2))


def read_double(token: str) -> float | None:
    """The value of a token that is wholly a C floating literal."""
    # Python's grammar is C's, but for underscores, digits of other scripts, and hex.
    if token[0] not in _NUMBER_STARTS or "_" in token or not token.isascii():
        return None
    try:
        return float(token)
    except ValueError:
        return _read_hex_double(token) if _HEX_FLOAT.fullmatch(token) else None


def read_whole(token: str) -> int | None:
    """The exact value of a token made of decimal or hex digits alone, with or without `n`."""
    found = _WHOLE.fullmatch(token)
    if found is None:
        return None
    sign, hex_digits, digits = found.groups()
    if hex_digits:
        size = int(hex_digits, 16)
    elif len(digits.lstrip("0")) > _MOST_DIGITS:
        raise too_big()
    else:
        size = int(Decimal(digits))  # `int` alone stops at 4300 digits.
    if size.bit_length() > limits.BIGNUM_BITS:
        raise too_big()
    return -size if sign == "-" else size


def too_big() -> LimitError:
    return LimitError(f"an integer may have at most {limits.BIGNUM_BITS:,} bits")


def _read_hex_double(token: str) -> float:
    try:
        return float.fromhex(token)
    except OverflowError:
        return -math.inf if token[0] == "-" else math.inf
