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

# Each matches at an address if the text around it says that it is a place, and not a value.
_LINE_START = r"(?<![^\r\n])"
_LEADS_TO_A_PLACE = (
    *(r"#\d: ", r"#\d\d: ", "[=-]> ", r"\w @ "),  # A frame, an arrow, or lldb's struct.
    *(r"\b(?:at|by|pc) ", r"\bfrom ", r"\b(?:pc|lr)  "),
    *(name + sign for name in (r"\b(?:pc|ip|lr)", r"\b[re]ip") for sign in ("=", ": ", " = ")),
)
_SYMBOL_FROM_NM = _LINE_START + r"[0-9a-f]{16} [a-z] [\w.$]+(?![^\r\n@(:])"
_LINE_FROM_WINDBG = _LINE_START + r"\w{8}`\w{8} "
_NAMED_AFTERWARDS = (
    r"[\w`]++(?:\x1b\[0?m)?(?: in [\w?\x1b]| <[\w.:~+\x1b]|:\s|>\]| +[\w.+-]++[`!][a-z_])"
)
_PLACES = [f"(?<={lead})" for lead in _LEADS_TO_A_PLACE]
_PLACES += [_SYMBOL_FROM_NM, _LINE_FROM_WINDBG, _NAMED_AFTERWARDS]
_PLACE = re.compile("|".join(_PLACES).encode(), re.IGNORECASE)
_COULD_BE_CODE = r"(?=0x(?:0000[0-7]|f{8}|\w{,15}\b))"
_CODE_AT_A_PLACE = f"{_COULD_BE_CODE}(?i-x:{'|'.join(_PLACES)})"

_AFTER_REGISTER = re.compile(rf"\b{REGISTER}(?: *[=:] *|[ \t]+)$".encode(), re.IGNORECASE)
_ASSIGNED = re.compile(
    rb"""
      (?<![=!<>]) = \ * (?:\x1b\[[\d;]*m)?                  # not a comparison; perhaps a colour
      (?P<sign>-?) (?P<number> 0[xX][0-9a-fA-F]{1,32} | 0 | [1-9][0-9]{0,38} )
      [uUlL]{0,3} (?! [\w`] | \.\d )
    """,
    re.VERBOSE,
)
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
        pattern = rf"""
            ( 0x (?<= (?<![\w.`]) (?!{_CODE_AT_A_PLACE}) 0x )    # after a gap, and no place
              [0-9a-f]{{{digits}}} )
            (?![\w`]|\.\d)
        """
        self._plain_word = re.compile(pattern.encode(), re.VERBOSE)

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

    def assigned_in(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """The same for each number after `=`, however short. None is half of a 128-bit word."""
        words = 1 << self._width
        for found in _ASSIGNED.finditer(text) if self._width <= 64 else ():
            start, number = found.start("number"), found["number"]
            is_bare_hex = len(number) == 16 and _follows_a_register(text, start)
            size = int(number, 16 if is_bare_hex else 0)
            if size <= (words // 2 if found["sign"] else words - 1):
                yield start, found.end(), -size % words if found["sign"] else size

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
        if is_doubtful and not _follows_a_register(text, start):
            return None
        return int(digits.replace(b"`", b""), 16)


def _follows_a_register(text: bytes, start: int) -> bool:
    return bool(_AFTER_REGISTER.search(text, max(0, start - _CONTEXT), start))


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
