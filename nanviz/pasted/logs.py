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
# Programs lie in this range of addresses, and kernels in the second.
PROCESS_ADDRESSES = range(1 << 16, 1 << 47)
_KERNEL_CODE = range(0xFFFF_FFFF_8000_0000, 0xFFFF_FFFF_FF00_0000)

# With every character of a number made the same, a plain search finds a long one very quickly.
_IN_A_NUMBER = b"0123456789abcdefABCDEFxX_`"
_SILHOUETTE = bytes(ord("#") if byte in _IN_A_NUMBER else ord(" ") for byte in range(256))

_CODE_BEFORE = re.compile(
    rb"(?:\#\d+:? +|=> |-> +|\b(?:at|by|from|pc|[re]?ip|lr)\b ?[=:]? *(?:\w{4}:)?)$", re.IGNORECASE
)
_CODE_AFTER = re.compile(rb" in [\w?]| <[\w.:~]|:\s| +[\w.+-]+[`!][A-Za-z_]|>\]")
_AFTER_REGISTER = re.compile(rf"\b{REGISTER} ?[=:] ?$".encode(), re.IGNORECASE)
_MINUS = re.compile(rb"(?<![\w-])-")
_NAME_BEFORE = re.compile(rb"([\w.\[\]$]+)(?:=\w+@entry)? ?[=:] ?-?$")
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")


class Scanner:
    def __init__(self, expected: WordType) -> None:
        self._width = expected.width
        digits = expected.digits
        # Without 0x, a short run of hex is as likely to be a date or a commit.
        prefix = "(?:0x)?" if self._width >= 64 else "0x"
        self._run = b"#" * min(digits if self._width >= 64 else digits + 2, _SHORTEST_DECIMAL)
        pattern = rf"""
            (?: (?<![\w.]) | (?<=[\d\[]m) | (?<=\.\.) )     # after a gap, a colour code or dots
            (?: {prefix} (?P<hex>[0-9a-f](?:[_`]?[0-9a-f]){{{digits - 1}}})
              | (?P<decimal>[1-9][0-9]{{{_SHORTEST_DECIMAL - 1},38}}) )
            (?:u?ll?|u)? (?!\w|\.\d)
        """
        self._word = re.compile(pattern.encode(), re.VERBOSE | re.IGNORECASE)

    def words_in(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        """The start and the end of each word, and the word."""
        silhouette = text.translate(_SILHOUETTE) + b" "
        start = silhouette.find(self._run)
        while start >= 0:
            if found := self._word.match(text, start):
                word = self._hex(found) if found["hex"] else self._decimal(found)
                if word is not None:
                    yield start, found.end(), word
            start = silhouette.find(self._run, silhouette.find(b" ", start))

    def _hex(self, found: re.Match[bytes]) -> int | None:
        digits = found["hex"]
        word = int(digits.replace(b"`", b""), 16)
        if found.start() == found.start("hex") and digits.isdigit() and digits[:1] != b"0":
            # It could be a decimal, such as a time in microseconds.
            return word if _AFTER_REGISTER.search(_before(found)) else None
        could_be_code = self._width <= 32 or word < PROCESS_ADDRESSES.stop or word in _KERNEL_CODE
        return None if word >> self._width or (could_be_code and _is_code(found)) else word

    def _decimal(self, found: re.Match[bytes]) -> int | None:
        size, words = int(found["decimal"]), 1 << self._width
        if _MINUS.search(found.string, max(0, found.start() - 1), found.start()):
            return words - size if size <= words // 2 and self._width <= 64 else None
        # A number of 64 bits is only half of a 128-bit word.
        return size if size < words and (self._width <= 64 or size >> 64) else None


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


def _before(found: re.Match[bytes]) -> bytes:
    return _COLOUR.sub(b"", found.string[max(0, found.start() - _CONTEXT) : found.start()])


def _is_code(found: re.Match[bytes]) -> bool:
    """Whether the text around an address says that it is a place, and not a value."""
    after = _COLOUR.sub(b"", found.string[found.end() : found.end() + _CONTEXT])
    starts_line = _before(found)[-1:] in b"\r\n"
    if starts_line and b"`" in found[0] and after.startswith(b" "):
        return True  # WinDbg's listings start each line with an address.
    return bool(_CODE_AFTER.match(after) or _CODE_BEFORE.search(_before(found)))
