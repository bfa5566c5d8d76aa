"""From the free fields and the keys of a `[[case]]` to the way that its value sits in the word."""

import re
from collections.abc import Sequence

from nanviz.codec.bit_fields import BitField
from nanviz.codec.errors import OutOfRangeError
from nanviz.codec.floats import FloatFormat
from nanviz.codec.payloads import (
    Address,
    Constant,
    Double,
    Payload,
    Signed,
    Text,
    Transform,
    Unsigned,
)
from nanviz.codec.reasons import with_article
from nanviz.codec.tables import Table, read_number
from nanviz.codec.word import WORD_BITS, Kind

MOST_STEPS = 8
ADDRESS_KEYS = ("shift", "offset", "relative", "anywhere")

_MOST_SHIFT_RIGHT = 16
_NAMES_FOR_ADDRESS = ("addr", "ptr", "pointer")
_STEP = re.compile(r"(add|subtract|xor|rotate left|rotate right) (.+)")
_ALWAYS_ON_THE_HEAP = ("pair", "vector")
_NEVER_ON_THE_HEAP = ("int", "bool", "char", "null", "undefined", "constant", "atom", "invalid")


def read_address(table: Table, kind: Kind, field: BitField, base: int | None) -> Address:
    if kind in _NEVER_ON_THE_HEAP:
        raise table.mistake(f"{with_article(kind)} is held in a field named payload, not address")
    # In the upper half of a tagged union, an address cannot stand where it is.
    usual_shift = WORD_BITS if field.low >= WORD_BITS else 0
    shift = table.number("shift", usual_shift, -_MOST_SHIFT_RIGHT, field.high)
    offset = table.number("offset", 0, -4096, 4096)
    return Address(field.high, field.low, shift, offset, table.flag("relative"), base)


def read_immediate(table: Table, kind: Kind, bits: Sequence[BitField]) -> Payload:
    """For a case that has no address, and is no float."""
    _refuse_address_keys(table)
    free = {field.name: field for field in bits if field.fixed is None}
    payload = free.get("payload")
    is_misnamed = any(name in free for name in _NAMES_FOR_ADDRESS)
    needs_address = kind == "pointer" if payload else kind == "string"
    if kind in _ALWAYS_ON_THE_HEAP or is_misnamed or needs_address:
        raise table.mistake(
            f"{with_article(kind)} is on the heap, so it needs a field named address; "
            "if the address is stored shifted left, add shift = N"
        )
    if payload is None and kind in ("int", "char", "bignum", "symbol", "atom"):
        raise table.mistake(f"{with_article(kind)} needs a free field named payload")
    if payload is None:
        return Constant()
    if kind == "string":
        return _read_text(table, payload, bits)
    holder = Signed if kind in ("int", "bignum", "invalid") else Unsigned
    return holder(payload.high, payload.low)


def _read_text(table: Table, payload: BitField, bits: Sequence[BitField]) -> Text:
    if payload.width % 8:
        raise table.mistake(
            f"a string's payload holds whole bytes, not {payload.width} bits; "
            "one on the heap needs a field named address"
        )
    lengths = (Unsigned(field.high, field.low) for field in bits if field.name == "length")
    return Text(payload.high, payload.low, next(lengths, None))


def read_float(table: Table, format: FloatFormat, payload: BitField | None) -> Payload:
    _refuse_address_keys(table, but="anywhere")
    if "value" in table:
        value = table.entries["value"]
        if not isinstance(value, float):
            raise table.mistake("a float's value must be written as one, such as 0.0 or inf")
        try:
            return Constant(format.bits(value))
        except OutOfRangeError as error:
            raise table.mistake(str(error)) from None
    low, texts = payload.low if payload else 0, table.texts("steps")
    if len(texts) > MOST_STEPS:
        raise table.mistake(f"a float may have at most {MOST_STEPS} steps")
    if not (format.is_double or texts):
        return Unsigned(low + format.width - 1, low)
    return Double(low, tuple(_read_step(table, text, format.width) for text in texts), format.width)


def _read_step(table: Table, text: str, width: int) -> Transform:
    found = _STEP.fullmatch(" ".join(text.lower().split()))
    if found is None:
        raise table.mistake(
            "a step is add, subtract, xor, rotate left or rotate right, and a number"
        )
    with table.reading("steps"):
        amount = read_number(found[2], width)
    match found[1]:
        case "add":
            return Transform("add", amount)
        case "subtract":
            return Transform("add", -amount)
        case "xor":
            return Transform("xor", amount)
        case "rotate left":
            return Transform("rotate", amount % width)
    return Transform("rotate", -(amount % width))


def _refuse_address_keys(table: Table, but: str = "") -> None:
    for key in ADDRESS_KEYS:
        if key in table and key != but:
            raise table.mistake(f"{key} is for a case with a field named address")
