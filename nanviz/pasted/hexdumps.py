"""What xxd, hexdump and od print. Their offsets and columns say how to read the digits."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.pasted.findings import Finding, Refusal
from nanviz.pasted.prompts import ToolCommand
from nanviz.pasted.spellings import Notation, WordType
from nanviz.pasted.units import at_addresses, cut_into_words, unfinished_word, unit_bytes

_XXD = re.compile(r"(?P<offset>[0-9a-f]{7,16}): (?P<units>\w+(?: \w+)*)(?:  +(?P<ascii>.*))?")
_HEXDUMP_C = re.compile(r"(?P<offset>[0-9a-f]{8})  (?P<units>\w\w(?:  ?\w\w)*)(?: +\|.*\|)?")
_OD = re.compile(r"(?P<offset>[0-9a-f]{6,8})(?P<units>(?: +[-+.\w]+)+)(?: +>.*<)?")
_OFFSET = re.compile(r"[0-9a-f]{6,8}")
_SAME_AGAIN = "*"
NO_OFFSETS = "units with no offsets could be in either order; dump with od -tx8 or hexdump -C"

# od and hexdump set units in columns. A column's width and a unit's digits give its type.
_PADDED: dict[tuple[int, int], tuple[int, Notation]] = {
    (3, 2): (1, "hex"),
    (5, 4): (2, "hex"),
    (8, 4): (2, "hex"),
    (9, 8): (4, "hex"),
    (17, 16): (8, "hex"),
    (4, 3): (1, "octal"),
    (7, 6): (2, "octal"),
    (8, 6): (2, "octal"),
    (12, 11): (4, "octal"),
    (23, 22): (8, "octal"),
    (8, 5): (2, "decimal"),
}
_UNPADDED: dict[int, tuple[int, Notation]] = {
    **dict.fromkeys((4, 5), (1, "decimal")),
    **dict.fromkeys((6, 7), (2, "decimal")),
    **dict.fromkeys((11, 12), (4, "decimal")),
    21: (8, "decimal"),
    25: (8, "double"),
}


class _Line(NamedTuple):
    offset: str
    memory: bytes


def starts_hexdump(line: str) -> bool:
    if _XXD.fullmatch(line) or _HEXDUMP_C.fullmatch(line):
        return True
    # With no colon, only a leading zero tells an offset from a number. Two groups are one word.
    return line[0] == "0" and bool(_OD.fullmatch(line)) and not re.fullmatch(r"\w{8} \w{8}", line)


def continues_hexdump(lines: Sequence[str], line: str) -> bool:
    """A bare offset is the length, which ends a dump."""
    if _OFFSET.fullmatch(lines[-1]) or re.match(r"0{6,}\b", line):
        return False
    shape = next(shape for shape in (_XXD, _HEXDUMP_C, _OD) if shape.fullmatch(lines[0]))
    is_length = shape is not _XXD and _OFFSET.fullmatch(line)
    return line == _SAME_AGAIN or bool(shape.fullmatch(line) or is_length)


def read_hexdump(
    lines: Sequence[str], command: ToolCommand, expected: WordType
) -> Iterator[Finding]:
    try:
        shown = [line for line in lines if line != _SAME_AGAIN and not _OFFSET.fullmatch(line)]
        size, memories = _xxd(shown, command) if _XXD.fullmatch(lines[0]) else _columns(shown)
        next_memory = iter(memories)
        parts = [
            _Line(re.split("[ :]", line)[0], next(next_memory) if " " in line else b"")
            for line in lines
        ]
        if _could_lack_offsets(lines):
            raise InputError(NO_OFFSETS)
        start, memory = _joined(parts, size)
        readings = cut_into_words(memory, size, expected, "a dump")
    except InputError as error:
        yield Refusal(lines[0], error.failure)
        return
    yield from at_addresses(readings, start, expected)
    if left_over := len(memory) % expected.size:
        yield Refusal(shown[-1], unfinished_word(left_over, expected).failure)


def _could_lack_offsets(lines: Sequence[str]) -> bool:
    """od -An has only units. An offset looks like one, until a full line is followed by another."""
    first, *units = lines[0].split()
    is_full = len(units) in (4, 8, 16) and len(lines) > 1
    return first.isalnum() and len(first) == len(units[0]) and not is_full


def _xxd(lines: Sequence[str], command: ToolCommand) -> tuple[int, list[bytes]]:
    """xxd shows bytes in memory's order, but with -e it turns each group round."""
    found = [match for line in lines if (match := _XXD.fullmatch(line))]
    groups = [match["units"].split() for match in found]
    if all(re.fullmatch("[01]{8}", unit) for line in groups for unit in line) and (
        len(groups[0]) == 6 or " -b" in command.text
    ):
        return 1, [unit_bytes(line, 1, "binary") for line in groups]
    try:
        units = [[bytes.fromhex(unit) for unit in line] for line in groups]
    except ValueError:
        raise InputError("this looks like xxd's output, but is not all pairs of hex") from None
    plain = [b"".join(line) for line in units]
    turned = [b"".join(unit[::-1] for unit in line) for line in units]
    columns = [match["ascii"] or "" for match in found]
    orders = [order for order in (plain, turned) if all(map(_shows, columns, order))]
    if not orders:
        raise InputError("the hex in this dump does not agree with the text beside it")
    if len(orders) == 1 or plain == turned:
        return 1, orders[0]
    if command.text.startswith("xxd"):
        return 1, turned if " -e" in command.text else plain
    if len(units[0][0]) == 2:  # xxd's default, which -e does not have.
        return 1, plain
    raise InputError("this could be xxd with -e or without; paste the command too, or use xxd -g1")


def _shows(column: str, memory: bytes) -> bool:
    text = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in memory)
    return not column or text.strip() == column


def _columns(lines: Sequence[str]) -> tuple[int, list[bytes]]:
    if _HEXDUMP_C.fullmatch(lines[0]):
        found = [match for line in lines if (match := _HEXDUMP_C.fullmatch(line))]
        return 1, [unit_bytes(match["units"].split(), 1, "hex") for match in found]
    texts = [match["units"] for line in lines if (match := _OD.fullmatch(line))]
    units = [unit for text in texts for unit in text.split()]
    column = len(texts[0]) // len(texts[0].split())
    digits = {len(unit) if unit.isalnum() else 0 for unit in units}
    unit_type = _PADDED.get((column, max(digits))) if len(digits) == 1 else None
    if unit_type == (1, "octal") and not any(unit[0] == "0" for unit in units):
        unit_type = None  # They could as well be decimal bytes.
    elif unit_type is None and not any(re.match(r"0\w", unit) for unit in units):
        unit_type = _UNPADDED.get(column)
    if unit_type is None:
        raise InputError("this dump does not show what its units are; use od -tx8 or hexdump -C")
    return unit_type[0], [unit_bytes(text.split(), *unit_type) for text in texts]


def _joined(lines: Sequence[_Line], unit_size: int) -> tuple[int, bytes]:
    """The first offset and all the bytes. Offsets may be hex, octal or decimal: the sums tell."""
    fitting = {found for base in (16, 8, 10) if (found := _joined_in(base, lines, unit_size))}
    memories = {memory for _, memory in fitting}
    if len(memories) > 1:
        raise InputError("the offsets do not show how many lines * stands for; dump with -v")
    if not memories:
        raise InputError("this dump's offsets do not follow on; is a line missing?")
    return max(fitting)


def _joined_in(base: int, lines: Sequence[_Line], unit_size: int) -> tuple[int, bytes] | None:
    try:
        offsets = [int(line.offset, base) for line in lines if line.offset != _SAME_AGAIN]
    except ValueError:
        return None
    memory, repeated = bytearray(), b""
    for index, line in enumerate(lines):
        if line.offset == _SAME_AGAIN:
            repeated = lines[index - 1].memory
            continue
        gap = int(line.offset, base) - offsets[0] - len(memory)
        if repeated and gap > 0 and gap % len(repeated) == 0:
            if len(memory) + gap > 8 * limits.PASTED_WORDS:
                raise LimitError(f"one dump may hold {limits.PASTED_WORDS:,} words")
            memory += repeated * (gap // len(repeated))
        elif not line.memory and -unit_size < gap < 0:
            del memory[gap:]  # The last unit was filled out with zeros.
        elif gap:
            return None
        repeated = b""
        memory += line.memory
    return offsets[0], bytes(memory)
