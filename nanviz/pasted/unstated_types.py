"""Works out the types that gdb does not print: a union shares bits, and digits show a float."""

import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from nanviz.codec.ieee754 import bits_to_double
from nanviz.errors import InputError
from nanviz.pasted.spellings import Notation, WordType, read_word, shared_notation
from nanviz.pasted.structures import Printed

_MOST_VIEWS = 32


class Bits(NamedTuple):
    """A word that the members of a union may all be views of, and how they were printed."""

    word: int
    notation: Notation
    expected: WordType

    def are_all_in(self, view: Printed) -> bool:
        """A debugger prints the double 42.0 as 42, so digits can be either."""
        as_float = None if "x" in view.text else _word_of(view.text, "double", self.expected)
        return self.word in (as_float, _word_of(view.text, self.notation, self.expected))

    def explain(self, view: Printed) -> bool:
        """Whether all that a member shows could have come from the word."""
        parts = {None, *_parts(self.word, self.expected.width)}
        return all(
            _is_float32_of(scalar.text, self.word) or _integer(scalar.text, self.notation) in parts
            for scalar in view.scalars()
        )

    def are_proved_by(self, view: Printed) -> bool:
        """Whether the member shows the same bits as another type, which is no coincidence."""
        word, width = self.word, self.expected.width
        if view.members:
            return word > 1 and _joins_to(view, word, self.notation, width)
        if view.text.lower().lstrip("+-") == "nan":
            return width == 64 and math.isnan(bits_to_double(word))
        is_float = _integer(view.text, self.notation) not in _both_signs(word, width)
        return is_float and self.are_all_in(view)

    def are_suggested_by(self, view: Printed) -> bool:
        """Whether it repeats a long word, or its low half. Small numbers agree by chance."""
        word, half = self.word, self.expected.width // 2
        low_half = _both_signs(word, half) if word % (1 << half) > 1 else ()
        repeats = _integer(view.text, self.notation) in (*_both_signs(word, 2 * half), *low_half)
        return repeats and word >> half != 0


def shared_bits(union: Printed, notation: Notation, expected: WordType) -> Bits | None:
    """The word that several members show in different ways, if there is one."""
    views = union.members
    if union.is_array or not 1 < len(views) <= _MOST_VIEWS:
        return None
    for view in views:
        if word := _word_of(view.text, notation, expected):
            bits, others = Bits(word, notation, expected), [o for o in views if o is not view]
            if any(map(bits.are_proved_by, others)):
                return bits
            all_agree = all(bits.are_all_in(other) or bits.explain(other) for other in others)
            if all_agree and any(map(bits.are_suggested_by, others)):
                return bits
    return None


def is_one(union: Printed) -> bool:
    """Whether it shows the word 1, and also that word's halves."""
    first, *others = union.members
    return first.text in ("1", "0x1") and any(_joins_to(view, 1, "printed", 64) for view in others)


def _joins_to(view: Printed, word: int, notation: Notation, width: int) -> bool:
    """Whether the members are the word's halves, quarters or bytes, from the low end."""
    units = [unit for unit in view.scalars() for _ in range(min(unit.times, 16))]
    if len(units) not in (2, 4, 8):
        return False
    size = width // len(units)
    return all(
        _integer(unit.text, notation) in _both_signs(word >> (size * index), size)
        for index, unit in enumerate(units)
    )


def _word_of(text: str, notation: Notation, expected: WordType) -> int | None:
    try:
        return read_word(text, notation, expected).word
    except InputError:
        return None


def _integer(text: str, notation: Notation) -> int | None:
    text = text.partition(" ")[0]
    if not re.fullmatch(r"-?(?:0[xb])?[0-9a-f]+", text) or not text.lstrip("-")[0].isdigit():
        return None
    size = _word_of(text.lstrip("-"), notation, WordType(64))
    return -size if size and text[0] == "-" else size


def _both_signs(bits: int, size: int) -> tuple[int, int]:
    unsigned = bits % (1 << size)
    return unsigned, unsigned - (1 << size)


def _parts(word: int, width: int) -> Iterator[int]:
    """Every aligned unit of the word, and every bit field at one end of it."""
    for size in (8, 16, 32, 64):
        for low in range(0, width, size):
            yield from _both_signs(word >> low, size)
    for size in range(1, width):
        yield from (word % (1 << size), word >> size)


def _is_float32_of(text: str, word: int) -> bool:
    halves = struct.unpack("<2f", word.to_bytes(8, "little"))
    return text.lower() in (f"{half:.9g}" for half in halves)


def guess_float_types(value: Printed) -> None:
    """A member has one type in every item of an array, so the 1 in {{d = 1}, {d = 2.5}} is 1.0."""
    alike: dict[str, list[Printed]] = defaultdict(list)

    def sort(member: Printed, path: str) -> None:
        if member.text:
            alike[path].append(member)
        for inner in member.members:
            sort(inner, path if member.is_array else f"{path}.{inner.name}")

    sort(value, "")
    for members in alike.values():
        texts = [member.text for member in members]
        if shared_notation(texts, "printed") == "double":
            guess = "float" if any(map(_is_printed_as_a_float, texts)) else "double"
            for member in members:
                member.type_name = member.type_name or guess


def _is_printed_as_a_float(text: str) -> bool:
    """Debuggers give a float nine digits, as in 0.100000001, and a double seventeen."""
    if not re.fullmatch(r"-?(?:0\.0*|[1-9]\d*\.)\d+(?:e-\d+|e\+[0-2]\d)?", text, re.IGNORECASE):
        return False
    number, digits = float(text), re.sub(r"^[-0.]+|\.|e.*", "", text.lower())
    if len(digits) != 9 or f"{number:.17g}" == text.lower():
        return False
    return f"{struct.unpack('f', struct.pack('f', number))[0]:.9g}" == text.lower()
