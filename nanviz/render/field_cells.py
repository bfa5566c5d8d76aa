"""A word's fields on one line: every bit if there is room, and otherwise partly in hex."""

import re
from functools import lru_cache

from nanviz.codec.word import Field
from nanviz.explain.canvas import Line
from nanviz.explain.diagram import field_role

_LONGEST_SHORT_FIELD = 16


def fits_in_binary(fields: tuple[Field, ...], width: int) -> bool:
    return sum(field.width + 1 for field in fields) - 1 <= width


@lru_cache(maxsize=1024)
def field_digits(fields: tuple[Field, ...], width: int) -> list[str]:
    """The digits of each field, in the fullest of these forms that fits in `width` cells."""
    for spell in (_in_bytes, _in_binary, _long_ones_in_hex, _mostly_in_hex):
        texts = [spell(field) for field in fields]
        if len(" ".join(texts)) <= width:
            return texts
    return [f"{field.value:x}" for field in fields]


@lru_cache(maxsize=1024)
def field_cells(fields: tuple[Field, ...], width: int, note: str = "") -> Line:
    """The fields in exactly `width` cells. The note goes before the widest, if there is room."""
    texts = field_digits(fields, width)
    spare = width - len(" ".join(texts))
    widest = max(fields, key=lambda field: field.width)
    cells = []
    for field, digits in zip(fields, texts, strict=True):
        if field is widest and 0 < len(note) <= spare:
            cells.append((note, "muted"))
            spare -= len(note)
        role = field_role(field.name)
        is_a_wall = field.width > _LONGEST_SHORT_FIELD and fits_in_binary(fields, width)
        cells += ones_standing_out(digits, role) if is_a_wall else [(digits, role)]
        cells.append((" ", ""))
    return [*cells[:-1], (" " * max(0, spare), "")]


def ones_standing_out(digits: str, role: str) -> Line:
    runs = re.findall("1[1 ]*|[0 ]+", digits)
    return [(run, f"{role} strong" if run[0] == "1" else "faint") for run in runs]


def _in_binary(field: Field) -> str:
    return f"{field.value:0{field.width}b}"


def _in_bytes(field: Field) -> str:
    """A long field has a gap wherever one byte of the word ends."""
    digits = _in_binary(field)
    if field.width <= _LONGEST_SHORT_FIELD:
        return digits
    first = field.high % 8 + 1
    return " ".join([digits[:first], *re.findall(".{1,8}", digits[first:])])


def _long_ones_in_hex(field: Field) -> str:
    if field.width < _LONGEST_SHORT_FIELD:
        return _in_binary(field)
    # An address is not shifted down, so that its digits match those in the Heap pane.
    value, width = field.value, field.width
    if field.name == "address":
        value, width = value << field.low, field.high + 1
    digits = f"{value:0{(width + 3) // 4}x}"
    return digits if len(digits) % 4 else " ".join(re.findall("....", digits))


def _mostly_in_hex(field: Field) -> str:
    keeps_its_bits = field.width <= 4 or field.name == "exponent"
    return _in_binary(field) if keeps_its_bits else f"{field.value:x}"
