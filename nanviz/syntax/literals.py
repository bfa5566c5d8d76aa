"""From a token to the number or the character that it spells."""

import math
import re
import sys

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.wording import clip

_NUMBER_STARTS = frozenset("0123456789+-.iInN")
_HEX_FLOAT = r"(?ai)[+-]?0x([0-9a-f]+(\.[0-9a-f]*)?|\.[0-9a-f]+)(p[+-]?[0-9]+)?"
_NAN = r"(?ai)[+-]?nan\((0x[0-9a-f]+|[0-9]+)\)"
_MARKED = r"(?ai)([+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+))([df])([+-]?[0-9]+)"
_WHOLE = re.compile(r"([+-]?)(?:0x([0-9a-f]+)|([0-9]+))n?", re.I | re.A)
_MOST_DIGITS = math.ceil(limits.BIGNUM_BITS * math.log10(2))

_CHARACTER_MARK = "#\\"
_CHARACTER_NAMES = {"space": " ", "newline": "\n", "tab": "\t", "return": "\r", "nul": "\0"}
_CODE_POINT = "x([0-9a-f]{1,6})"


def read_double(token: str) -> float | None:
    """The value of a token that is wholly a C floating literal."""
    # Python's grammar is C's, but for underscores, digits of other scripts, and hex.
    if token[0] not in _NUMBER_STARTS or "_" in token or not token.isascii():
        return None
    try:
        return float(token)
    except ValueError:
        if token[-1] == ")" and re.fullmatch(_NAN, token):
            return math.nan
        return _read_hex_double(token) if re.fullmatch(_HEX_FLOAT, token) else None


def read_nan_fraction(token: str) -> int | None:
    """What stands in the parentheses of `nan(0x1)`. As in gdb, it is the whole fraction field."""
    found = re.fullmatch(_NAN, token)
    return read_whole(found[1]) if found else None


def read_marked(token: str) -> tuple[str, bool] | None:
    """Lisp's `0.1d0` or `0.1f0`: the same literal with an `e`, and whether it asks for a double."""
    found = re.fullmatch(_MARKED, token)
    return (f"{found[1]}e{found[3]}", found[2] in "dD") if found else None


def read_fraction(token: str) -> tuple[int, int] | None:
    """The numerator and the denominator of a token such as `-9/256`."""
    found = re.fullmatch("([+-]?[0-9]+)/([0-9]+)", token)
    if found is None:
        return None
    numerator, denominator = map(read_whole, found.groups())
    assert numerator is not None and denominator is not None
    return numerator, denominator


def read_whole(token: str) -> int | None:
    """The exact value of a token made of decimal or hex digits alone, with or without `n`."""
    found = _WHOLE.fullmatch(token)
    if found is None:
        return None
    sign, hex_digits, digits = found.groups()
    if hex_digits:
        size = int(hex_digits, 16)
    elif len(digits) < sys.int_info.str_digits_check_threshold:
        size = int(digits)
    elif len(digits.lstrip("0")) > _MOST_DIGITS:
        raise too_big()
    else:
        from decimal import Decimal  # Slow to import, but `int` alone stops at 4300 digits.

        size = int(Decimal(digits))
    if size.bit_length() > limits.BIGNUM_BITS:
        raise too_big()
    return -size if sign == "-" else size


def read_character(token: str) -> str | None:
    """The character of a token such as `#\\a`, `#\\space` or `#\\x28`, as Scheme writes it."""
    if not token.startswith(_CHARACTER_MARK):
        return None
    name = token.removeprefix(_CHARACTER_MARK)
    if len(name) == 1:
        return name
    if name.lower() in _CHARACTER_NAMES:
        return _CHARACTER_NAMES[name.lower()]
    code = re.fullmatch(_CODE_POINT, name.lower())
    if code and is_character(int(code[1], 16)):
        return chr(int(code[1], 16))
    advice = "write one as #\\a, #\\space, or #\\x28 for a parenthesis"
    raise InputError(f"{clip(token)} is not a character; {advice}")


def spell_character(character: str) -> str:
    names = [name for name, named in _CHARACTER_NAMES.items() if named == character]
    if names:
        return _CHARACTER_MARK + names[0]
    return _CHARACTER_MARK + (character if character.isprintable() else f"x{ord(character):x}")


def is_character(code: int) -> bool:
    return code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF


def too_big() -> LimitError:
    return LimitError(f"an integer may have at most {limits.BIGNUM_BITS:,} bits")


def _read_hex_double(token: str) -> float:
    try:
        return float.fromhex(token)
    except OverflowError:
        return -math.inf if token[0] == "-" else math.inf
