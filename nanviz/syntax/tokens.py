"""From a line of text to tokens."""

import re
from functools import cache

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT

# U+FEFF counts as a space, since a byte order mark can land mid-stream when files are joined.
_TOKEN = r"""
      [^\s\ufeff()'‘’"“”„] [^\s\ufeff()]*   # a word or a number
    | [()'‘’]                               # these stand alone
    | "[^"\r\n]*"                           # quoted text,
    | ["“”„] [^"“”„\r\n]* ["“”]             # also as a word processor sets it
    | [^\s\ufeff()]+                        # a quote that never closes is an ordinary character
"""
_NAN_WITH_PAYLOAD = r"(?ai: [+−-]? nan \( (?: 0x[0-9a-f]+ | [0-9]+ ) \) )"
_TYPESET_QUOTED = re.compile('["“”„](.*)["“”]')
_TYPESET_SIGNS = str.maketrans("−‘’“”„", '-\'\'"""')
# What Python makes of bytes in an argument that are not UTF-8.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def tokenise(text: str, format_: int = NEWEST_FORMAT) -> list[str]:
    """Split text into tokens. Quoted text keeps its quotes, and typeset signs become plain."""
    plain_words = text.isascii() and not ("(" in text or ")" in text or "'" in text or '"' in text)
    tokens: list[str] = text.split() if plain_words else _pattern(format_).findall(text)
    if len(text) > limits.TOKEN_CHARACTERS:
        _check_lengths(text, tokens)
    if text.isascii():
        return tokens
    if _SURROGATE.search(text):
        raise InputError("this text is not UTF-8")
    return [_plain(token) for token in tokens]


def token_spans(line: str, format_: int = NEWEST_FORMAT) -> list[tuple[int, int]]:
    """Where each of `tokenise(line)` starts and ends."""
    return [found.span() for found in _pattern(format_).finditer(line)]


def is_quoted(token: str) -> bool:
    return token[0] == '"' == token[-1] and len(token) > 1


@cache
def _pattern(format_: int) -> re.Pattern[str]:
    later = "" if format_ == FIRST_FORMAT else f"{_NAN_WITH_PAYLOAD} |"
    return re.compile(later + _TOKEN, re.VERBOSE)


def _plain(token: str) -> str:
    if quoted := _TYPESET_QUOTED.fullmatch(token):
        return f'"{quoted[1]}"'
    return token.translate(_TYPESET_SIGNS)


def _check_lengths(line: str, tokens: list[str]) -> None:
    if len(line) > limits.LINE_CHARACTERS:
        raise LimitError(f"a line may have at most {limits.LINE_CHARACTERS:,} characters")
    if max(map(len, tokens), default=0) > limits.TOKEN_CHARACTERS:
        raise LimitError(f"a token may have at most {limits.TOKEN_CHARACTERS:,} characters")
