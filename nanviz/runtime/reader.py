"""From a line of text to tokens, and from a token to the number that it spells."""

import math
import re
from decimal import Decimal

from nanviz.runtime import limits
from nanviz.runtime.errors import InputError, LimitError

# U+FEFF counts as a space, since a byte order mark can land mid-stream when files are joined.
_TOKEN = re.compile(
    r"""
      [^\s\ufeff()'‘’"“”„] [^\s\ufeff()]*   # a word or a number
    | [()'‘’]                               # these stand alone
    | "[^"\r\n]*"                           # quoted text,
    | ["“”„] [^"“”„\r\n]* ["“”]             # also as a word processor sets it
    | [^\s\ufeff()]+                        # a quote that never closes is an ordinary character
    """,
    re.VERBOSE,
)
_TYPESET_QUOTED = re.compile('["“”„](.*)["“”]')
_TYPESET_SIGNS = str.maketrans("−‘’“”„", '-\'\'"""')
# What Python makes of bytes in an argument that are not UTF-8.
_SURROGATE = re.compile(r"[\ud800-\udfff]")

_NUMBER_STARTS = frozenset("0123456789+-.iInN")
_HEX_FLOAT = re.compile(r"[+-]?0x([0-9a-f]+(\.[0-9a-f]*)?|\.[0-9a-f]+)(p[+-]?[0-9]+)?", re.I | re.A)
_WHOLE = re.compile(r"([+-]?)(?:0x([0-9a-f]+)|([0-9]+))n?", re.I | re.A)
_MOST_DIGITS = math.ceil(limits.BIGNUM_BITS * math.log10(2))


def tokenise(text: str) -> list[str]:
    """Split text into tokens. Quoted text keeps its quotes, and typeset signs become plain."""
    plain_words = text.isascii() and not ("(" in text or ")" in text or "'" in text or '"' in text)
    tokens: list[str] = text.split() if plain_words else _TOKEN.findall(text)
    if len(text) > limits.TOKEN_CHARACTERS:
        _check_lengths(text, tokens)
    if text.isascii():
        return tokens
    if _SURROGATE.search(text):
        raise InputError("this text is not UTF-8")
    return [_plain(token) for token in tokens]


def token_spans(line: str) -> list[tuple[int, int]]:
    """Where each of `tokenise(line)` starts and ends."""
    return [found.span() for found in _TOKEN.finditer(line)]


def is_quoted(token: str) -> bool:
    return token[0] == '"' == token[-1] and len(token) > 1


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


def _plain(token: str) -> str:
    if quoted := _TYPESET_QUOTED.fullmatch(token):
        return f'"{quoted[1]}"'
    return token.translate(_TYPESET_SIGNS)


def _check_lengths(line: str, tokens: list[str]) -> None:
    if len(line) > limits.LINE_CHARACTERS:
        raise LimitError(f"a line may have at most {limits.LINE_CHARACTERS:,} characters")
    if max(map(len, tokens), default=0) > limits.TOKEN_CHARACTERS:
        raise LimitError(f"a token may have at most {limits.TOKEN_CHARACTERS:,} characters")
