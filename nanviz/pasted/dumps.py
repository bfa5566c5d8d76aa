"""A debugger's memory dump: on each line an address, then units of one size."""

import re
from collections.abc import Iterator

from nanviz.errors import InputError
from nanviz.pasted.findings import ProseError, Refusal
from nanviz.pasted.prompts import Command
from nanviz.pasted.spellings import Notation, Reading, WordType, read_word, shared_notation
from nanviz.pasted.units import cut_into_words, unfinished_word, unit_bytes

# gdb and lldb put a colon after the address. Visual Studio and WinDbg put two spaces.
DUMP_LINE = re.compile(
    r"""
      (?:=>\s*|->\s*)?0x(?P<address>[0-9a-f]{1,16})
      (?: (?:\s<.*?>)?:\s+ | \ \ (?=(?:[0-9a-f]{2}\ ){7}) ) (?P<units>.+)
    | (?P<windbg>[0-9a-f]{8}`[0-9a-f]{8})\ \ (?P<windbg_units>\S.*)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# lldb and WinDbg follow bytes with a column of ASCII, which can itself look like hex.
_PLAIN_BYTES = re.compile(r"[0-9a-f]{2}(?:[ -][0-9a-f]{2})+(?= {2}|$)", re.IGNORECASE)
_SYMBOLS = re.compile(r"\s<[^\t]{1,500}?>(?=\s|$)|(?<!\S)\w+!\S.*|(?<!\S)[\w.+-]+`[a-zA-Z_]\w*.*")
_NUMBER = re.compile(r"[-+]?(?:\d\S*|inf|nan\S*)|[0-9a-f`]{4,}", re.IGNORECASE)
# Too many digits for any unit smaller than eight bytes.
_EIGHT_BYTES = re.compile(r"-?[1-9][0-9]{10,19}|0[1-7][0-7]{11,21}|-?nan\(0x\w{9,}\)")


class Dump:
    """Joins small units into words, across lines whose addresses follow on."""

    def __init__(self, expected: WordType) -> None:
        self._expected = expected
        self._bytes = b""
        self._next_address = 0
        self._line = ""

    def continues(self, line: str) -> bool:
        found = DUMP_LINE.match(line)
        return found is not None and _address(found) == self._next_address

    def finish(self) -> Iterator[Refusal]:
        """A refusal, if the last line ended part of the way through a word."""
        left_over, self._bytes = len(self._bytes), b""
        if left_over:
            yield Refusal(self._line, unfinished_word(left_over, self._expected).failure)

    def read(self, found: re.Match[str], command: Command) -> list[Reading]:
        expected, address = self._expected, _address(found)
        units, size, notation = _split(found, command, expected)
        start = address - len(self._bytes)
        if size == expected.size and not self._bytes:
            readings = [read_word(unit, notation, expected) for unit in units]
            readings = [reading.taken_from("a memory dump", "") for reading in readings]
        else:
            memory = self._bytes + unit_bytes(units, size, notation)
            readings = cut_into_words(memory, size, expected, "a dump")
            self._bytes = memory[len(readings) * expected.size :]
        self._next_address, self._line = address + size * len(units), found[0]
        return [
            reading._replace(label=f"{start + index * expected.size:#x}", width=expected.width)
            for index, reading in enumerate(readings)
        ]


def _address(found: re.Match[str]) -> int:
    return int(found["address"] or found["windbg"].replace("`", ""), 16)


def _split(
    found: re.Match[str], command: Command, expected: WordType
) -> tuple[list[str], int, Notation]:
    """The units of a line, the size of each in bytes, and how their digits are to be read."""
    text = found["units"] or found["windbg_units"]
    if command.notation == "printed" and (plain_bytes := _PLAIN_BYTES.match(text)):
        return re.split("[ -]", plain_bytes[0]), 1, "hex"
    if "Cannot access memory" in text or text.startswith("??"):
        raise InputError("the debugger could not read this memory")
    if found["windbg"]:
        units = re.split(r" {2}| \w+[!+]", text)[0].replace("`", "").split()
    else:
        units = _SYMBOLS.sub("", text).strip("{} ").split()
    if not units or not all(map(_NUMBER.fullmatch, units)) or set(command.letters) & set("isc"):
        raise ProseError("this dump is not all numbers, as one from x/gx is")
    digits = {len(re.sub("^0[xXb]", "", unit)) for unit in units}
    if found["windbg"]:
        digits = set(map(len, units))
    if found["windbg"] or all(unit.lower().startswith("0x") for unit in units):
        _refuse_a_cut_unit(units, command)
        # Only x/a leaves out leading zeros, and it prints whole pointers.
        padded = digits in ({2}, {4}, {8}, {16}, {32}) and "a" not in command.letters
        pointer = 4 if expected.size == 4 and max(digits) <= 8 else 8
        return units, max(digits) // 2 if padded else command.unit_size or pointer, "hex"
    is_binary = all(re.fullmatch("(0b)?[01]+", unit) for unit in units)
    if is_binary and digits in ({8}, {16}, {32}, {64}) and command.notation != "decimal":
        return units, max(digits) // 8, "binary"
    size = command.unit_size or (8 if any(map(_EIGHT_BYTES.fullmatch, units)) else None)
    if size is None:
        raise InputError("these units may not be whole words; paste the command too, or use x/gx")
    return units, size, shared_notation(units, command.notation)


def _refuse_a_cut_unit(units: list[str], command: Command) -> None:
    """Where hex is seen or said to be padded, a last unit that is shorter has lost digits."""
    *others, last = units
    is_padded = any(re.match(r"0x0\w", unit) for unit in units) or "x" in command.letters
    is_whole = len(last) - len("0x") in (2, 4, 8, 16, 32) and len(last) == len(units[0])
    if is_padded and last.startswith("0x") and not is_whole and len(set(map(len, others))) < 2:
        raise InputError(f"{last} has lost digits; was the line wrapped or cut short?")
