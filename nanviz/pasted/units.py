"""Memory is shown in units of 1 to 16 bytes. Words are cut from their bytes, little-endian."""

from collections.abc import Sequence
from contextlib import suppress

from nanviz.errors import InputError
from nanviz.pasted.spellings import Notation, Reading, WordType, read_word
from nanviz.wording import count


def unit_bytes(units: Sequence[str], size: int, notation: Notation) -> bytes:
    """The bytes that the units stand for, in the order that they have in memory."""
    if notation == "double" and size != 8:
        raise InputError("these floats are not whole words; print their bits in hex")
    if notation == "hex":
        with suppress(ValueError, OverflowError):  # Else `read_word` will say what is wrong.
            if size == 1 and len(units[0]) == 2:
                return bytes.fromhex(" ".join(units))
            return b"".join([int(unit, 16).to_bytes(size, "little") for unit in units])
    words = (read_word(unit, notation, WordType(8 * size)).word for unit in units)
    return b"".join(word.to_bytes(size, "little") for word in words)


def cut_into_words(memory: bytes, unit_size: int, expected: WordType, source: str) -> list[Reading]:
    """The whole words at the start of `memory`."""
    size = expected.size
    if unit_size < size:
        how = f"{size // unit_size} units of {count(unit_size, 'byte')} in {source}, little-endian"
    else:
        how = f"{count(size, 'byte')} of {source}, little-endian"
    starts = range(0, len(memory) - size + 1, size)
    words = [int.from_bytes(memory[start : start + size], "little") for start in starts]
    for word in words:
        if word.bit_length() > expected.width:
            raise InputError(f"{word:#x} does not fit in {expected.width} bits")
    return [Reading(expected.hex(word), word, how, width=expected.width) for word in words]


def lanes(name: str, readings: list[Reading]) -> list[Reading]:
    """The words of a vector, labelled from its low end."""
    return [reading._replace(label=f"{name}[{index}]") for index, reading in enumerate(readings)]


def at_addresses(readings: list[Reading], start: int, expected: WordType) -> list[Reading]:
    return [
        reading._replace(label=f"{start + index * expected.size:#x}", width=expected.width)
        for index, reading in enumerate(readings)
    ]


def unfinished_word(left_over: int, expected: WordType) -> InputError:
    ends = f"the dump ends {count(left_over, 'byte')} into a word"
    return InputError(f"{ends}; dump a multiple of {expected.size}")
