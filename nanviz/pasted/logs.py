"""Finds the words in any text, such as a backtrace or a log, without knowing its format.

Only an unmistakable word counts: every hex digit of the width, or a decimal of 17 digits or more.
The text is bytes, so that whatever lies between the words can be passed on as it came.
"""

import re
from collections.abc import Iterable, Iterator

from nanviz.pasted.registers import REGISTER
from nanviz.pasted.spellings import WordType

_SHORTEST_DECIMAL = 17
_LONGEST_PIECE = 1 << 16
_CONTEXT = 48
# Programs lie in this range of addresses, and a kernel's code in the second.
PROCESS_ADDRESSES = range(1 << 16, 1 << 47)
_KERNEL_CODE = range(0xFFFF_FFFF_8000_0000, 0xFFFF_FFFF_FF00_0000)

# With every character of a number made the same, a plain search finds a long one very quickly.
_IN_A_NUMBER = b"0123456789abcdefABCDEFxX_`"
_SILHOUETTE = bytes(ord("#") if byte in _IN_A_NUMBER else ord(" ") for byte in range(256))

# Matches at an address if the text around it says that it is a place, and not a value.
_PLACE = re.compile(
    rb"""
      (?<=\#\d:\ ) | (?<=\#\d\d:\ ) | (?<=[=-]>\ ) | (?<=\b(?:at|by|pc)\ ) | (?<=\bfrom\ )
    | (?<=\w\ @\ )                                           # where lldb says a struct is
    | (?<![^\r\n]) [0-9a-f]{16}\ [a-z]\ [\w.$]+(?![^\r\n@(:])  # a symbol, from nm
    | (?<=\b(?:pc|ip|lr)=) | (?<=\b[re]ip=) | (?<=\b(?:pc|lr):\ ) | (?<=\b[re]ip:\ )
    | (?<=\b(?:pc|lr)\ =\ ) | (?<=\b[re]ip\ =\ )
    | (?<![^\r\n]) \w{8}`\w{8}\                              # WinDbg starts a line with one
    | [\w`]++ (?:\x1b\[0?m)?                                 # and the rest say so afterwards
      (?: \ in\ [\w?\x1b] | \ <[\w.:~+\x1b] | :\s | >\] | \ +[\w.+-]++[`!][a-z_] )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_AFTER_REGISTER = re.compile(rf"\b{REGISTER} ?[=:] ?$".encode(), re.IGNORECASE)
_AFTER_MINUS = re.compile(rb"(?<=(?<![\w-])-)")
_NAME_BEFORE = re.compile(rb"([\w.\[\]$]+)(?:=\w+@entry)? ?[=:] ?-?$")


class Scanner:
    def __init__(self, expected: WordType) -> None:
        self._width, digits = expected.width, expected.digits
        # Without 0x, a short run of hex is as likely to be a date or a commit.
        prefix = "(?:0[xX])?" if self._width >= 64 else "0[xX]"
        self._run = b"#" * min(digits if self._width >= 64 else digits + 2, _SHORTEST_DECIMAL)
        pattern = rf"""
            (?: (?<![\w.]) | (?<=[\d\[]m) | (?<=\.\.) )     # after a gap, a colour code or dots
            (?: (?P<hex>0x[0-9a-fA-F]{{{digits}}})
              | (?P<decimal>[1-9][0-9]{{{_SHORTEST_DECIMAL - 1},38}})
              | (?P<other_hex>{prefix}[0-9a-fA-F](?:[_`]?[0-9a-fA-F]){{{digits - 1}}}) )
            [uUlL]{{0,3}} (?!\w|\.\d)
        """
        self._word = re.compile(pattern.encode(), re.VERBOSE)
        # Starting with the 0x, and looking back from there, lets the search skip to each one.
        doubtful = rb"(?=0x(?:0000[0-7]|f{8}|\w{,15}\b))(?:%b)" % _PLACE.pattern
        plain = rb"(0x (?<=(?<![\w.`])(?!(?i:%b))..) [0-9a-f]{%d}) (?![\w`]|\.\d)"
        self._plain_word = re.compile(plain % (doubtful, digits), re.VERBOSE)

    def split_plain(self, text: bytes) -> list[bytes] | None:
        """A short cut, if every word is as printf writes it. The words are the odd pieces."""
        pieces = self._plain_word.split(text)
        has_others = self._run in b" ".join(pieces[::2]).translate(_SILHOUETTE)
        return None if has_others or self._width % 4 else pieces

    def words_in(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """The start and the end of each word, and the word."""
        find = (text.translate(_SILHOUETTE) + b" ").find
        start = find(self._run)
        while start >= 0:
            found = self._word.match(text, start)
            if found is None:
                start = find(self._run, find(b" ", start))
                continue
            spelling, end = found.lastgroup, found.end()
            word = int(found["hex"], 16) if spelling == "hex" else self._other_spelling(found)
            if word is not None and not word >> self._width:
                could_be_code = word < PROCESS_ADDRESSES.stop or word in _KERNEL_CODE
                if not (could_be_code and _PLACE.match(text, start)):
                    yield start, end, word
            start = find(self._run, end)

    def _other_spelling(self, found: re.Match[bytes]) -> int | None:
        text, start = found.string, found.start()
        if found["decimal"] and len(found["decimal"]) * 4 != self._width:
            size = int(found["decimal"])
            if _AFTER_MINUS.match(text, start):
                return (1 << 64) - size if self._width == 64 and size <= 1 << 63 else None
            # A number of 64 bits is only half of a 128-bit word.
            return size if self._width <= 64 or size >> 64 else None
        digits = found["other_hex"] or found["decimal"]
        # It could be a decimal, such as a time in microseconds.
        is_doubtful = digits.isdigit() and not digits.startswith(b"0")
        if is_doubtful and not _AFTER_REGISTER.search(text[max(0, start - _CONTEXT) : start]):
            return None
        return int(digits.replace(b"`", b""), 16)


def name_before(text: bytes, start: int) -> str:
    """The name that a word is given, as in `value=0x...`, if it has one."""
    name = _NAME_BEFORE.search(text[max(0, start - _CONTEXT) : start])
    return name[1].decode() if name else ""


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only between lines. A line too long to hold is cut between words."""
    held = b""
    for chunk in chunks:
        held += chunk
        cut = max(held.rfind(b"\n"), held.rfind(b"\r")) + 1
        if len(held) - cut > _LONGEST_PIECE:
            gaps = (held.rfind(gap, -_LONGEST_PIECE, -_CONTEXT) + 1 for gap in b" \t,\0")
            cut = max(gaps) or len(held) - _CONTEXT
        if cut:
            yield held[:cut]
            held = held[cut:]
    if held:
        yield held
