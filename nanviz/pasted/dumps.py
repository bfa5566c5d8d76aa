"""Memory dumps: an address, then units of 1, 2, 4 or 8 bytes, the smaller ones little-endian."""

import re

from nanviz.codec.word import hex_word
from nanviz.errors import Failure, InputError
from nanviz.pasted.spellings import Notation, Reading, read_word, shared_notation
from nanviz.wording import count

DUMP_LINE = re.compile(
    r"""
      (?:=>\s*)?0x(?P<address>[0-9a-f]{1,16})(?:\s<.*?>)?:\s+(?P<units>.+)       # gdb and lldb
    | (?P<windbg>[0-9a-f]{8}`[0-9a-f]{8})\ \ (?P<windbg_units>\S.*)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORD_BYTES = 8
# Too many digits for any unit smaller than a word.
_WHOLE_WORD = r"[01]{64}|-?[1-9][0-9]{10,19}|-?nan\(0x\w{9,}\)"
_UNIT_BYTES = {"b": 1, "h": 2, "w": 4, "g": 8, "a": 8}


class Dump:
    """Joins small units into words, across lines whose addresses follow on."""

    def __init__(self) -> None:
        self._bytes = b""
        self._next_address = 0
        self._line = ""

    def continues(self, line: str) -> bool:
        found = DUMP_LINE.match(line)
        return found is not None and _address(found) == self._next_address

    def take_leftover(self) -> tuple[str, Failure] | None:
        """The last line and what is wrong with it, if it ended part of the way through a word."""
        size, self._bytes = len(self._bytes), b""
        message = f"the dump ends {count(size, 'byte')} into a word; dump a multiple of 8"
        return (self._line, InputError(message).failure) if size else None

    def read(self, line: str, letters: str, notation: Notation) -> list[Reading]:
        """`letters` are those of the gdb format, such as "gx", if the command was pasted too."""
        found = DUMP_LINE.match(line)
        assert found is not None
        units, size, notation = _split(found, letters, notation)
        readings = [read_word(unit, notation) for unit in units]
        if size == _WORD_BYTES:
            return [reading.taken_from("a memory dump") for reading in readings]
        self._bytes += b"".join(r.word.to_bytes(_WORD_BYTES, "little")[:size] for r in readings)
        self._next_address, self._line = _address(found) + size * len(units), line
        how = f"{_WORD_BYTES // size} units of {count(size, 'byte')} in a dump, little-endian"
        whole = len(self._bytes) - len(self._bytes) % _WORD_BYTES
        words = [
            int.from_bytes(self._bytes[at : at + _WORD_BYTES], "little")
            for at in range(0, whole, _WORD_BYTES)
        ]
        self._bytes = self._bytes[whole:]
        return [Reading(hex_word(word), word, how) for word in words]


def _address(found: re.Match[str]) -> int:
    return int(found["address"] or found["windbg"].replace("`", ""), 16)


def _split(
    found: re.Match[str], letters: str, notation: Notation
) -> tuple[list[str], int, Notation]:
    """The units of a line, the size of each in bytes, and how their digits are to be read."""
    text = found["units"] or found["windbg_units"]
    # lldb and WinDbg follow bytes with a column of ASCII, which can itself look like hex.
    if plain_bytes := re.match(r"[0-9a-f]{2}(?:[ -][0-9a-f]{2})+(?= {2}|$)", text, re.I):
        return re.split("[ -]", plain_bytes[0]), 1, "hex"
    units = re.sub(r"\s<[^\t]{1,500}?>(?=\s|$)|\b\w+!\S.*", "", text).split()
    if not units or set(letters) & set("isc"):
        raise InputError("this dump shows no numbers; use x/gx")
    if found["windbg"] or all(unit.lower().startswith("0x") for unit in units):
        widths = {len(unit.lower().removeprefix("0x")) for unit in units}
        # Only x/a leaves out leading zeros, and it prints whole words.
        padded = widths in ({2}, {4}, {8}) and "a" not in letters
        return units, min(widths) // 2 if padded else _WORD_BYTES, "hex"
    size = next((_UNIT_BYTES[letter] for letter in letters if letter in _UNIT_BYTES), None)
    if size is None and any(re.fullmatch(_WHOLE_WORD, unit) for unit in units):
        size = _WORD_BYTES
    if size is None or (notation == "double" and size != _WORD_BYTES):
        raise InputError("these units may not be whole words; paste the command too, or use x/gx")
    return units, size, shared_notation(units, notation)
