"""Finds the words in a printed value, and leaves out the members that are not words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.pasted.findings import Finding, Refusal, Skipped
from nanviz.pasted.spellings import (
    WIDEST,
    WORD_64,
    Notation,
    Reading,
    WordType,
    read_word,
    shared_notation,
)
from nanviz.pasted.structures import CHARACTER, DECODED, MISSING, STRING, Printed
from nanviz.pasted.units import cut_into_words, lanes, unfinished_word, unit_bytes
from nanviz.pasted.unstated_types import guess_float_types, is_one, shared_bits

_SOURCE = "a printed value"
_QUALIFIERS = re.compile(r"\b(?:const|volatile|unsigned|signed)\b|__attribute__.*|\[\d*\]|&")
_NARROW_TYPES = {
    **dict.fromkeys(("bool", "_Bool", "char", "int8_t", "uint8_t"), 1),
    **dict.fromkeys(("short", "int16_t", "uint16_t"), 2),
    **dict.fromkeys(("int", "int32_t", "uint32_t", "float"), 4),
}
_DOUBLE_TYPES = re.compile(r"double_t|_?float64(?:_t)?|f64", re.IGNORECASE)
_REGISTER_BYTES = {"xmm": 16, "ymm": 32, "zmm": 64}
_NUMBER = re.compile(r"[-+−]?(?:\.?\d|inf$|nan\b)|[0-9a-f]{16}$", re.IGNORECASE)
_BYTES = re.compile(r"[0-9a-f]{2}(?: [0-9a-f]{2})+(?=  |$)")
_ZERO = re.compile("0|0x0+")
_SPACED_NUMBERS = re.compile(r"\S+\s+[0-9]")  # lldb puts no commas in a vector.
_PADDED_HEX = re.compile(r"0x(?:[0-9a-f]{2}|[0-9a-f]{4}|[0-9a-f]{8}|[0-9a-f]{16})")


def words_in_value(
    value: Printed, label: str, notation: Notation, expected: WordType
) -> list[Finding]:
    if _size(value) > limits.PASTED_WORDS:
        raise LimitError(f"one printed value may hold {limits.PASTED_WORDS:,} words")
    is_typed = "float" in value.type_name or "double" in value.type_name
    if notation == "printed" and expected.width == 64 and not is_typed:
        guess_float_types(value)
    reader = _Reader(notation, expected)
    if value.members or _BYTES.match(value.text):
        return list(reader.read(value, label))
    return [reader.scalar(value, label)]


def _size(value: Printed) -> int:
    return value.times * (sum(map(_size, value.members)) or 1)


@dataclass(frozen=True)
class _Reader:
    notation: Notation
    expected: WordType

    def read(self, value: Printed, label: str) -> Iterator[Finding]:
        """One member that cannot be read does not lose the others."""
        try:
            if vector := self._vector(value):
                yield from lanes(label, vector)
            elif value.is_array:
                yield from self._array(value, label)
            elif value.members:
                yield from self._struct(value, label)
            elif self._is_word(value) or value.text == DECODED:
                yield self.scalar(value, label)
            elif value.text:
                yield Skipped(value.text, label or value.text)
        except InputError as error:
            has_text = value.text not in ("", DECODED)
            yield Refusal(f"{label} = {value.text}" if has_text else label, error.failure)

    def scalar(self, value: Printed, label: str) -> Reading:
        text = value.text.removesuffix(f" {STRING}").removesuffix(f" {CHARACTER}")
        if text == MISSING:
            raise InputError("this is not a word: the debugger could not find the value")
        if text == DECODED:
            raise InputError("another printer has already decoded this; print the bits with p/rx")
        if text in ("", STRING, CHARACTER):
            raise InputError("this value has no number in it; print the bits with p/x or x/gx")
        if not _NUMBER.match(text) and len(text) != self.expected.digits:
            raise InputError(f"{text[:40]} is not a word, but a name; print the bits with p/x")
        notation, type_name = self.notation, _plain_type(value)
        # A float is never printed with a leading zero, or with more than 17 digits.
        shows_bits = re.fullmatch(r"0[xb]?[0-9a-fA-F]+|-?\d{18,}", text)
        if type_name in ("float", "double", "long double") and not shows_bits:
            bits = {"float": 32, "double": 64}.get(type_name, 80)
            if bits != self.expected.width:
                raise InputError(f"a {type_name} has {bits} bits; print the whole word with p/x")
            notation = "double" if notation == "printed" else notation
        return read_word(text, notation, self.expected).taken_from(_SOURCE, label)

    def _is_word(self, value: Printed) -> bool:
        """Not an enum, a bool, a character, a string, or a number that is seen to be narrower."""
        if not _NUMBER.match(value.text) or value.text.endswith(CHARACTER):
            return False
        size = _NARROW_TYPES.get(_plain_type(value)) or _padded_size([value.text])
        return size is None or size >= self.expected.size

    def _vector(self, value: Printed) -> list[Reading]:
        """The words of a vector register, or of anything else that is shown in narrow units."""
        if plain_bytes := _BYTES.match(value.text):
            return self._joined(plain_bytes[0].split(), 1, "hex")
        if view := _widest_lanes(value):
            return self._joined(_units(view), 8, self.notation)
        if not value.is_array or any(member.members for member in value.members):
            return []
        units = _units(value)
        size = _padded_size(units)
        if "vector_type" in value.type_name and not size and self.notation == "printed":
            size = 16 // len(units) if len(units) in (2, 4) else None
        if not size and (register := re.fullmatch(r"([xyz]mm)\d+", value.name)):
            size = next(
                (n for n in (1, 2, 4) if n * len(units) == _REGISTER_BYTES[register[1]]), None
            )
        size = size or _NARROW_TYPES.get(_plain_type(value))
        if self.expected.width == WIDEST and all(len(unit) <= 20 for unit in units):
            size = size or 8
        if size is None and _could_be_bytes(units, self.expected):
            raise InputError("these could be the bytes of a word, or words; dump them with x/gx")
        if size is None or size == self.expected.size:
            return []
        is_float = _plain_type(value) == "float" and not units[0].startswith("0x")
        return self._joined(units, size, "double" if is_float else self.notation)

    def _joined(self, units: list[str], size: int, notation: Notation) -> list[Reading]:
        memory = unit_bytes(units, size, shared_notation(units, notation))
        if left_over := len(memory) % self.expected.size:
            raise unfinished_word(left_over, self.expected)
        return cut_into_words(memory, size, self.expected, _SOURCE)

    def _array(self, array: Printed, label: str) -> Iterator[Finding]:
        items = array.members
        if len(items) == 1 and _SPACED_NUMBERS.match(items[0].text):
            items = [Printed(text=text) for text in items[0].text.split()]
        notation = shared_notation((item.text for item in items), self.notation)
        reader, index = replace(self, notation=notation), 0
        for item in items:
            if numbered := re.fullmatch(r"\[(\d{1,12})\]", item.name):
                index = int(numbered[1])
            typed = replace(item, type_name=item.type_name or array.type_name)
            found = list(reader.read(typed, ""))
            for at in range(index, index + item.times):
                yield from (_inside(f"{label}[{at}]", finding) for finding in found)
            index += item.times

    def _struct(self, struct: Printed, label: str) -> Iterator[Finding]:
        if self.expected.width == WIDEST:
            yield from self._wide_struct(struct, label)
            return
        bits = shared_bits(struct, self.notation, self.expected)
        for member in struct.members:
            name = ".".join(filter(None, (label, member.name)))
            if bits and bits.are_all_in(member):
                yield Reading(member.text, bits.word, "a view of a union", name)
            elif bits and bits.explain(member):
                yield Skipped(member.text, name or "an unnamed view")
            else:
                yield from self.read(member, name)

    def _wide_struct(self, struct: Printed, label: str) -> Iterator[Finding]:
        if whole := self._two_halves(struct, label):
            yield whole
            return
        if self._is_a_union(struct):
            yield Skipped(struct.text, label or "a union")
            return
        # A payload and two smaller unions can make one word, and then no pair in them is a word.
        is_in_parts = any(
            self._could_be_a_part(member) and not self._two_halves(member, "")
            for member in struct.members
        )
        for member in struct.members:
            name = ".".join(filter(None, (label, member.name)))
            is_small = member.text and _is_at_most_half(member.text)
            if is_small or (is_in_parts and self._could_be_a_part(member)):
                yield Skipped(member.text, name or "an unnamed member")
            else:
                yield from self.read(member, name)

    def _is_a_union(self, struct: Printed) -> bool:
        return shared_bits(struct, self.notation, WORD_64) is not None or is_one(struct)

    def _could_be_a_part(self, member: Printed) -> bool:
        return bool(member.members) and not member.is_array and self._half(member) is not None

    def _two_halves(self, struct: Printed, label: str) -> Reading | None:
        """A 128-bit word is a struct of a payload and a tag, with eight bytes for each."""
        if len(struct.members) != 2 or self._is_a_union(struct):
            return None
        low, high = map(self._half, struct.members)
        if low is None or high is None:
            return None
        word = (high << 64) | low
        how = "the two members of a struct, low half first"
        return Reading(self.expected.hex(word), word, how, label, WIDEST)

    def _half(self, member: Printed) -> int | None:
        if member.members:
            if bits := shared_bits(member, self.notation, WORD_64):
                return bits.word
            texts = {scalar.text for scalar in member.scalars()} - {"false"}
            # Zero and one look the same in every view, so they prove no union.
            if len(texts) > 1 and not (all(map(_ZERO.fullmatch, texts)) or is_one(member)):
                return None
            member = next(member.scalars(), member)
        try:
            return _Reader(self.notation, WORD_64).scalar(member, "").word
        except InputError:
            return None


def _is_at_most_half(text: str) -> bool:
    return len(text) <= 20 or shared_notation([text], "printed") == "double"


def _inside(label: str, finding: Finding) -> Finding:
    """The same finding, as part of the item that `label` names."""

    def path(inner: str) -> str:
        return label + inner if inner[:1] in ("", "[", " ") else f"{label}.{inner}"

    if isinstance(finding, Reading):
        return finding._replace(label=path(finding.label))
    if isinstance(finding, Skipped):
        return finding._replace(member=path(finding.member.removeprefix(finding.text)))
    return finding._replace(text=path(finding.text))


def _plain_type(value: Printed) -> str:
    """A number's type, or that of the items of an array or a std::vector."""
    container = re.search(r"std::[\w:]+<([\w ]+)[,>]", value.type_name)
    name = _QUALIFIERS.sub("", container[1] if container else value.type_name).strip()
    if _DOUBLE_TYPES.fullmatch(name):
        return "double"
    return name or ("int" if value.type_name.startswith("unsigned") else "")


def _units(array: Printed) -> list[str]:
    texts = (item.text.removesuffix(CHARACTER) for item in array.members for _ in range(item.times))
    return [unit for text in texts for unit in text.split()]


def _padded_size(texts: list[str]) -> int | None:
    """lldb pads hex to the size of its type. Only a leading zero shows that it has done so."""
    lengths = set(map(len, texts))
    padded = all(map(_PADDED_HEX.fullmatch, texts)) and any(text[2] == "0" for text in texts)
    return (max(lengths) - 2) // 2 if padded and len(lengths) == 1 else None


def _could_be_bytes(units: list[str], expected: WordType) -> bool:
    """gdb does not pad hex, so an array of bytes looks like one of very small words."""
    are_small = all(re.fullmatch("0x[0-9a-f]{1,2}", unit) for unit in units)
    is_whole = expected.size == 8 and len(units) in (8, 16)
    return is_whole and are_small and "0x0" in units[:7] and len(units[7]) == len("0xff")


def _widest_lanes(register: Printed) -> Printed | None:
    """gdb shows a vector register in every way at once. Its 64-bit integers are exact."""
    views = {member.name: member for member in register.members}
    if {"d", "s", "h", "b", "q"} <= views.keys():  # AArch64
        return next((view for view in views["d"].members if view.name == "u"), None)
    return next((views[name] for name in views if re.fullmatch(r"v\d_int64", name)), None)
