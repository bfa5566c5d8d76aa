"""Memory as a debugger or a course's runtime prints it: an address, then units of one size."""

import re
from collections.abc import Iterator

from nanviz.errors import InputError
from nanviz.pasted.findings import ProseError, Refusal
from nanviz.pasted.prompts import ToolCommand
from nanviz.pasted.spellings import Notation, Reading, WordType, read_word, shared_notation
from nanviz.pasted.units import at_addresses, cut_into_words, unfinished_word, unit_bytes

# gdb and lldb put a colon after the address. Visual Studio and WinDbg put two spaces.
DUMP_LINE = re.compile(
    r"""
      (?:=>\s*|->\s*)?0x(?P<address>[0-9a-f]{1,16})
      (?: (?:\s<.*?>)?:\s+ | \ \ (?=(?:[0-9a-f]{2}\ ){7}) ) (?P<units>.+)
    | (?P<windbg>[0-9a-f]{8}`[0-9a-f]{8})\ \ (?P<windbg_units>\S.*)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Each of these has one whole word in hex, however few its digits, and then perhaps a remark.
_ADDRESS, _WORD = "(?P<address>[0-9a-f]{1,16})", r"(?P<word>(?:0x)?[0-9a-f]{1,18}|\(nil\))"
_COURSE_LINES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\d+/ ?(?:0x)?{_ADDRESS}:\s+{_WORD}(?:\s+(?:\(|->|==>).*)?",  # 2/0x10d0: 0x6 (6)
        rf"(?:(?:[re]bp|bot)\s+)?0x{_ADDRESS}:\s+{_WORD}\s+(?:==>.*|\(-?\d+\))",
        rf"\[(?:0x)?{_ADDRESS}\] = {_WORD}, [a-z]+",  # [10d0] = 0000000000000060, INT
        r"\[(?:0x)?(?P<address>[0-9a-f]{7,16})\] = (?P<word>0[0-9a-f]{15})",
    )
]
ROOTS_LINE = re.compile(r"roots?\s*:(?P<words>.*)", re.IGNORECASE)
HEADING = re.compile(
    r"""
      [-=*_~`─—–\ ]{3,} | \#(?!\d|x|[ob]-?\d).*          # a rule, or a remark
    | [-=*\ ]*+ [a-z][\w\ ()-]*+ (?: :[-=*\ ]* | [=*]+ | (?<=--) ) | heap | stack
    | In\ \w*heap\ from\ .*
    # What one course prints above its stack:
    | (?: R[SB]P | Requested\ return\ val ):\ \w+\s+==>.* | \(difference:\ .* | Num\ args:\ .*
    """,
    re.VERBOSE | re.IGNORECASE,
)
# lldb and WinDbg follow bytes with a column of ASCII, which can itself look like hex.
_PLAIN_BYTES = re.compile(r"[0-9a-f]{2}(?:[ -][0-9a-f]{2})+(?= {2}|$)", re.IGNORECASE)
_SYMBOLS = re.compile(r"\s<[^\t]{1,500}?>(?=\s|$)|(?<!\S)\w+!\S.*|(?<!\S)[\w.+-]+`[a-zA-Z_]\w*.*")
_PADDED_UNITS = re.compile(
    r"(?:0x[0-9a-f]{16}\s+)+0x[0-9a-f]{16}|(?:0x[0-9a-f]{8}\s+)+0x[0-9a-f]{8}"
)
_LONE_UNIT = re.compile(r"0x[0-9a-f]{1,16}", re.IGNORECASE)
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
        self._lone_words: list[Reading] = []
        """The last line's, if it had one short number, which may turn out to be a whole word."""
        self._last_address: int | None = None

    def continues(self, line: str) -> bool:
        found = DUMP_LINE.match(line)
        return found is not None and (
            address_of(found) == self._next_address or self._is_a_word_away(found)
        )

    def finish(self) -> Iterator[Refusal]:
        """A refusal, if the last line ended part of the way through a word."""
        left_over, self._bytes = len(self._bytes), b""
        self._lone_words, self._last_address = [], None
        if left_over:
            yield Refusal(self._line, unfinished_word(left_over, self._expected).failure)

    def read(self, found: re.Match[str], command: ToolCommand) -> list[Reading]:
        address, is_lone = address_of(found), bool(_LONE_UNIT.fullmatch(_units_text(found)))
        held, is_whole = self._lone_words, self._is_a_word_away(found)
        self._lone_words = []
        self._last_address = address if is_lone and not command.unit_size else None
        if is_whole:
            self._bytes = b""
            return held + self._lone_word(found)
        units, size, notation = split_units(found, command, self._expected)
        start = address - len(self._bytes)
        if size == self._expected.size and not self._bytes:
            readings = [self._whole(unit, notation) for unit in units]
        else:
            memory = self._bytes + unit_bytes(units, size, notation)
            readings = cut_into_words(memory, size, self._expected, "a dump")
            self._bytes = memory[len(readings) * self._expected.size :]
            if is_lone and start == address and size < self._expected.size <= 8:
                self._lone_words = self._lone_word(found)
        self._next_address, self._line = address + size * len(units), found[0]
        return at_addresses(readings, start, self._expected)

    def _is_a_word_away(self, found: re.Match[str]) -> bool:
        """0x58 alone could be a byte. On lines whose addresses are a word apart, it is a word."""
        if self._last_address is None or not _LONE_UNIT.fullmatch(_units_text(found)):
            return False
        return abs(address_of(found) - self._last_address) == self._expected.size <= 8

    def _lone_word(self, found: re.Match[str]) -> list[Reading]:
        return at_addresses([self._whole(_units_text(found))], address_of(found), self._expected)

    def _whole(self, unit: str, notation: Notation = "hex") -> Reading:
        return read_word(unit, notation, self._expected).taken_from("a memory dump", "")


def read_course_line(found: re.Match[str], expected: WordType) -> Reading:
    word, label = course_word(found["word"], expected.width), hex(int(found["address"], 16))
    return Reading(found["word"], word, "hex, from a memory dump", label, expected.width)


def course_line(line: str) -> re.Match[str] | None:
    """A line in a form that only a course's runtime prints."""
    for form in _COURSE_LINES:
        if found := form.fullmatch(line):
            return found
    return None


def course_word(text: str, width: int) -> int:
    word = 0 if text.lower() == "(nil)" else int(text, 16)
    if word >> width:
        raise InputError(f"{text} does not fit in {width} bits")
    return word


def read_roots(text: str, expected: WordType) -> list[Reading]:
    spellings = text.lower().replace("(nil)", "0").replace(",", " ").split()
    roots = [read_word(spelling, "bare", expected) for spelling in spellings]
    for root in roots:
        # The rest of a dump is in hex, and a long number is probably an address.
        if re.fullmatch(r"\d{5,}", root.text) and len(root.text) != expected.digits:
            raise InputError(f"{root.text} could be hex or decimal; write it with 0x, or with 0n")
    return [root.taken_from("a list of roots", "root") for root in roots]


def address_of(found: re.Match[str]) -> int:
    return int(found["address"] or found["windbg"].replace("`", ""), 16)


def _units_text(found: re.Match[str]) -> str:
    text = found["units"] or found["windbg_units"]
    # C's printf leaves the 0x off zero, with %p, %#lx and %#018lx. gdb puts a tab before its 0.
    is_zero = text in ("0", "0" * 18) and "\t" not in found[0]
    return "0x0" if is_zero else text.replace("(nil)", "0x0")


def split_units(
    found: re.Match[str], command: ToolCommand, expected: WordType
) -> tuple[list[str], int, Notation]:
    """The units of a line, the size of each in bytes, and how their digits are to be read."""
    text = _units_text(found)
    if _PADDED_UNITS.fullmatch(text) and "a" not in command.letters:
        units = text.split()
        return units, len(units[0].removeprefix("0x")) // 2, "hex"
    if command.notation == "printed" and (plain_bytes := _PLAIN_BYTES.match(text)):
        return plain_bytes[0].replace("-", " ").split(), 1, "hex"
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


def _refuse_a_cut_unit(units: list[str], command: ToolCommand) -> None:
    """Where hex is seen or said to be padded, a last unit that is shorter has lost digits."""
    *others, last = units
    is_padded = any(re.match(r"0x0\w", unit) for unit in units) or "x" in command.letters
    is_whole = len(last) - len("0x") in (2, 4, 8, 16, 32) and len(last) == len(units[0])
    if is_padded and last.startswith("0x") and not is_whole and len(set(map(len, others))) < 2:
        raise InputError(f"{last} has lost digits; was the line wrapped or cut short?")
