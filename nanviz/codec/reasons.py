"""A case's sentence: filling in its blanks, and making one up when the file gives none."""

import re
from collections.abc import Sequence

from nanviz.codec.bit_fields import BitField
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address, Signed, Text, Unsigned
from nanviz.codec.word import split

# Not `str.format`, which would let a stranger's file ask for attributes or a gigabyte of padding.
_BLANK = re.compile(r"\{(\w+)(:#x)?\}")
_LONGEST_IN_BINARY = 8


def fill_in(case: Case, word: int) -> str:
    """`{value}` is the payload, `{double}` or `{float}` describes it, and `{tag}` is a field."""
    numbers = {field.name: field.value for field in split(word, case.fields)}
    numbers["value"] = case.payload.unpack(word)
    if isinstance(case.payload, Address):  # The word itself holds only the distance.
        numbers["value"] -= case.payload.base or 0

    def fill(blank: re.Match[str]) -> str:
        name, in_hex = blank.groups()
        if name in ("double", "float") and case.kind == "float" and not case.points:
            return case.format.describe(numbers["value"])
        if name == "value" and isinstance(case.payload, Text) and not in_hex:
            return case.payload.quoted(word)
        if name not in numbers:
            return blank[0]
        return f"{numbers[name]:#x}" if in_hex else str(numbers[name])

    return _BLANK.sub(fill, case.why)


def default_reason(case: Case, fields: Sequence[BitField]) -> str:
    """The bits that were tested, what that makes the word, and where its value is."""
    tested = [field for field in fields if field.fixed is not None]
    evidence = " and ".join(map(_holds, _most_telling(tested))) or "no other case matches"
    if case.kind == "invalid":
        return f"{evidence}."
    if len(tested) == len(fields) and case.constant:
        return f"The word {case.test.match:#x} is {case.spelling}."
    subject = case.spelling or with_article(case.name)
    return f"{evidence[0].upper()}{evidence[1:]}, so {subject}{_contents(case)}."


def with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeio' else 'a'} {noun}"


def _most_telling(tested: list[BitField]) -> list[BitField]:
    return [field for field in tested if field.name != "unused"] or tested


def _place(high: int, low: int) -> str:
    return f"bit {high} is" if high == low else f"bits {high}-{low} are"


def _holds(field: BitField) -> str:
    digits = "#x" if field.width > _LONGEST_IN_BINARY else f"0{field.width}b"
    return f"{_place(field.high, field.low)} {field.fixed:{digits}}"


def _address(payload: Address) -> str:
    what = "distance from the base" if payload.relative else "address"
    text = f"{_place(payload.high, payload.low)} its {what}"
    if payload.shift:
        text += f", shifted {'left' if payload.shift > 0 else 'right'} by {abs(payload.shift)}"
    elif payload.low:
        below = "bit 0" if payload.low == 1 else f"bits {payload.low - 1}-0"
        text += f", with {below} read as zero"
    if payload.offset:
        text += f", {'less' if payload.offset > 0 else 'plus'} {abs(payload.offset)}"
    return text


def _contents(case: Case) -> str:
    payload = case.payload
    if isinstance(payload, Address):
        return f": {_address(payload)}"
    if case.kind == "float":
        return ": {float}"
    if isinstance(payload, Text):
        place = _place(payload.bytes.low + payload.bytes.width - 1, payload.bytes.low)
        end = "its length" if payload.length else "a NUL"
        return f": {place} its bytes, lowest first, up to {end}: {{value}}"
    if isinstance(payload, Unsigned):
        place = _place(payload.low + payload.width - 1, payload.low)
        if case.kind == "bool":
            return f": {place} 1 for true and 0 for false"
        if isinstance(payload, Signed):
            return f": {place} {{value}} in two's complement"
        return f": {place} {'its code, ' if case.kind == 'char' else ''}{{value}}"
    return ""
