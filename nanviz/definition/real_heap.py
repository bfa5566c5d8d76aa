"""The `[[heap]]` tables of an engine's file: how to read an object out of a real process."""

import re
from typing import NamedTuple

from nanviz.codec.bit_fields import BitField, pattern_of, read_bit_fields
from nanviz.codec.cases import EVERY_WORD, Case, Pattern
from nanviz.codec.layout import Layout
from nanviz.codec.tables import Table
from nanviz.codec.word import Kind, mask

MOST_SHAPES = 64
_FARTHEST = 4096

_COMMON_KEYS = ("type", "name", "case", "header", "header_at")
_KEYS: dict[Kind, tuple[str, ...]] = {
    "string": ("data", "length", "padded"),
    "float": ("data",),
    "bignum": ("data", "length", "digit"),
    "pair": ("data",),
    "vector": ("data", "length", "items", "skip"),
    "object": (),
}
_STORED = r"([ui])(8|16|32|64) at (-?\d{1,4})"
_POINTER = r"pointer at (-?\d{1,4})"


class Stored(NamedTuple):
    """A little-endian number, some bytes on from the object's address."""

    offset: int
    size: int
    signed: bool = False


class RealShape(NamedTuple):
    kind: Kind
    name: str
    case: str = ""
    """The name or the type of the cases whose words point here. Any, if it is empty."""
    header: Stored | None = None
    header_test: Pattern = EVERY_WORD
    header_fields: tuple[BitField, ...] = ()
    data: int | Stored = 0
    """The offset of the contents, or where a pointer to them is stored."""
    length: Stored | None = None
    padded: bool = False
    digit_bits: int = 64
    holds_doubles: bool = False
    skip: int = 0

    def is_reached_by(self, case: Case) -> bool:
        return self.case in ("", case.name, case.kind)

    def field(self, name: str, header: int) -> int | None:
        """The value of one of the header's fields, if it has that field."""
        for field in self.header_fields:
            if field.name == name:
                return (header & mask(field.high, field.low)) >> field.low
        return None


def pointer_size(layout: Layout) -> int:
    return min(layout.width, 64) // 8


def read_real_shapes(file: Table, layout: Layout) -> tuple[RealShape, ...]:
    tables = file.tables("heap")
    if len(tables) > MOST_SHAPES:
        raise file.mistake(f"an engine may have at most {MOST_SHAPES} [[heap]] tables")
    return tuple(_read_shape(table, layout) for table in tables)


def _read_shape(table: Table, layout: Layout) -> RealShape:
    kind = table.choice("type", tuple(_KEYS))
    table.place += f" ({kind})"
    table.allow(*_COMMON_KEYS, *_KEYS[kind])
    size = pointer_size(layout)
    fields = _read_header(table, 8 * size)
    shape = RealShape(
        kind,
        table.name("name", kind),
        _read_case(table, layout),
        Stored(table.number("header_at", 0, -_FARTHEST, _FARTHEST), size) if fields else None,
        pattern_of(fields),
        fields,
        _read_data(table, size),
        _read_length(table),
        table.flag("padded"),
        table.number("digit", 8 * size, 8, 64),
        table.choice("items", ("words", "doubles"), "words") == "doubles",
        table.number("skip", 0),
    )
    _check_length(table, shape)
    return shape


def _read_case(table: Table, layout: Layout) -> str:
    pointers = [case for case in layout.cases if case.points]
    if not pointers:
        raise table.mistake("no [[case]] has a field named address, so no word can point here")
    if "case" not in table:
        return ""
    names = {name.lower(): name for case in pointers for name in (case.name, case.kind)}
    return names[table.choice("case", list(names))]


def _read_header(table: Table, width: int) -> tuple[BitField, ...]:
    if "header" not in table:
        if "header_at" in table:
            raise table.mistake('header_at needs a header, as in header = "size tag:8=0xfc"')
        return ()
    text = table.text("header")
    with table.reading("header"):
        return read_bit_fields(text, width)


def _read_data(table: Table, size: int) -> int | Stored:
    if not isinstance(table.entries.get("data"), str):
        return table.number("data", 0, -_FARTHEST, _FARTHEST)
    found = re.fullmatch(_POINTER, table.text("data").lower())
    if found is None:
        raise table.mistake('data must be an offset, such as 16, or "pointer at 24"')
    return Stored(int(found[1]), size)


def _read_length(table: Table) -> Stored | None:
    if "length" not in table:
        return None
    found = re.fullmatch(_STORED, " ".join(str(table.entries["length"]).lower().split()))
    if found is None:
        raise table.mistake(
            'length must be a type, u8 to u64 or i8 to i64, and an offset: "u32 at 16"'
        )
    return Stored(int(found[3]), int(found[2]) // 8, found[1] == "i")


def _check_length(table: Table, shape: RealShape) -> None:
    in_header = {field.name for field in shape.header_fields} & {"length", "size"}
    if shape.length and "length" in in_header:
        raise table.mistake("length is given twice, as a key and as a field of the header")
    if shape.kind in ("bignum", "vector") and not (shape.length or in_header):
        raise table.mistake('length is missing; give "u32 at 16", or a header field named length')
    if shape.padded and (shape.length or in_header != {"size"}):
        raise table.mistake("padded needs a header field named size, and no length")
    if shape.digit_bits not in (8, 16, 32, 64):
        raise table.mistake("digit must be 8, 16, 32 or 64")
