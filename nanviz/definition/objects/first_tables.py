"""Turns the tables that came before `[[object]]` into shapes. Nothing else knows of them.

`[block.TYPE]` gives only the room that a value takes, so it becomes an object that is only made,
with a header that is not modelled. `[[heap]]` gives only offsets, so it becomes one that is only
read. They are never merged, since they need not agree. A case with no table gets an empty one.
"""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from nanviz.codec import Layout
from nanviz.codec.bit_fields import pattern_of, read_bit_fields
from nanviz.codec.cases import Case
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS, Kind
from nanviz.definition.objects.members import UNCOUNTED, Holds, Member, pointer_size, unmodelled
from nanviz.definition.objects.shapes import CONTAINER_KINDS, Contents, Doubles, Room, Shape
from nanviz.definition.objects.tables import (
    MOST_OBJECTS,
    ROOM_KEYS,
    no_case_for,
    read_cached,
    read_room,
)

_BLOCK_KEYS: dict[Kind, tuple[str, ...]] = {
    "string": ("character", "terminated"),
    "int": ("bits", "digit", "cached"),
    "bignum": ("digit", "signed"),
    "float": (),
    "pair": (),
    "vector": ("doubles",),
}
_HEAP_KEYS: dict[Kind, tuple[str, ...]] = {
    "string": ("data", "length", "padded"),
    "float": ("data",),
    "bignum": ("data", "length", "digit"),
    "pair": ("data",),
    "vector": ("data", "length", "items", "skip"),
    "object": (),
}
_FARTHEST = 4096


def translate(
    file: Table, layout: Layout, added: Layout | None, objects: Sequence[Shape], bignums: bool
) -> list[Shape]:
    """The shapes that `objects` leave to be said. `bignums` is whether ints overflow into them."""
    made = _read_blocks(file.table("block"), layout, added, objects, bignums)
    tables = file.tables("heap")
    if len(tables) > MOST_OBJECTS:
        raise file.mistake(f"an engine may have at most {MOST_OBJECTS} [[heap]] tables")
    read = [shape for table in tables for shape in _read_heap(table, layout)]
    described = {shape.kind for shape in objects}
    described |= {shape.kind for shape in made if shape.members[0].name == "header"}
    for case in layout.cases:  # C characters, a double or two words, at the address itself.
        is_plain = case.points and case.kind in {"string", "float", "pair"} - described
        own = (shape for shape in read if shape.case is case)
        if is_plain and not any(s.kind == case.kind or s.name == case.name for s in own):
            read.append(_read_shape(Table({"name": case.name}), case.kind, case, layout))
    return made + read


def kinds_with_blocks(file: Table) -> set[str]:
    return set(file.table("block").entries)


# [block.TYPE]


def _read_blocks(
    blocks: Table, layout: Layout, added: Layout | None, objects: Sequence[Shape], bignums: bool
) -> list[Shape]:
    blocks.allow(*_BLOCK_KEYS)
    shapes: list[Shape] = []
    for kind, own_keys in _BLOCK_KEYS.items():
        table = blocks.table(kind)
        table.allow("name", "case", "header", *ROOM_KEYS, *own_keys)
        if any(shape.kind == kind and shape.is_made for shape in objects):
            if kind in blocks:
                raise table.mistake(f"an [[object]] gives the {kind} already; keep only that")
            continue
        ints = (shape for shape in (*objects, *shapes) if shape.kind == "int")
        if kind == "bignum" and any(shape.has_digits for shape in ints):
            if kind in blocks or not bignums:
                cause = 'digit needs overflow = "bignum", and no [block.bignum]'
                raise blocks.table("int").mistake(cause)
            continue
        wanted = kind in blocks or (kind == "bignum" and bignums)
        case = added.pointer_case(kind) if added else None
        case = case or _pointer_to(kind, table, layout, wanted, takes_any=not objects)
        if case is None and wanted:
            raise table.mistake(no_case_for(kind))
        found = list(_made_shapes(table, kind, case, layout)) if case else []
        # A toy layout may have a pair with a short address, only for it to be decoded.
        may_be_left_out = kind in CONTAINER_KINDS and not wanted
        shapes += [shape for shape in found if shape.can_reach_a_heap or not may_be_left_out]
    return shapes


def _pointer_to(
    kind: Kind, table: Table, layout: Layout, wanted: bool, takes_any: bool
) -> Case | None:
    if name := table.text("case"):
        named = [case for case in layout.cases if case.name == name and case.points]
        if not named or named[0].kind in ("invalid", "internal"):
            raise table.mistake(f"no case with an address is named {name}")
        return named[0]
    if own := layout.pointer_case(kind):
        return own
    plain = layout.pointer_case("pointer")
    # A pointer with a name, such as "closure", is for that alone unless the file says otherwise.
    is_for_anything = takes_any and plain is not None and plain.name == "pointer"
    return plain if wanted or (is_for_anything and kind in ("string", "vector")) else None


def _made_shapes(table: Table, kind: Kind, case: Case, layout: Layout) -> Iterator[Shape]:
    """Raw doubles come before words, and data that is too long goes after the smallest block."""
    if "bits" in table and "digit" in table:
        raise table.mistake("bits cannot go with digit")
    has_digits = kind == "bignum" or "digit" in table
    contents = Contents(
        digit_bits=table.number("digit" if has_digits else "bits", WORD_BITS, 8, WORD_BITS),
        signed=table.flag("signed"),
        terminated=table.flag("terminated", kind == "string"),
        by_character="character" in table,
        doubles=table.choice("doubles", get_args(Doubles), "never"),
        cached=read_cached(table),
    )
    name = table.name("name", case.name if case.kind == kind else kind)
    room = read_room(table, case, layout.width)
    header = table.number("header", pointer_size(layout.width) * (kind in ("bignum", "vector")))
    rooms = [(header, room)]
    if room.slots or room.inline is not None:
        smallest = room.slots[0] if room.slots else max(room.least, header)
        rooms.append((smallest, Room(1, room.boundary, approximate=room.approximate)))
    for held in dict.fromkeys([contents, contents._replace(doubles="never")]):
        size = table.number("character", 1, 1, 4) if kind == "string" else -(-held.digit_bits // 8)
        data = _data(kind, held, size, UNCOUNTED if has_digits or kind != "int" else None, layout)
        for before, its_room in rooms:
            members = [unmodelled("header", before), *data] if before else data
            yield Shape(kind, name, case, layout, members, its_room, held, "made")


def _data(
    kind: Kind, contents: Contents, size: int, count: str | None, layout: Layout
) -> list[Member]:
    """`size` is that of a character or a digit."""
    word = layout.width // 8
    if kind == "pair":
        return [Member("car", "word", word), Member("cdr", "word", word)]
    if kind == "vector" and contents.doubles == "never":
        return [Member("items", "word", word, count)]
    if kind in ("vector", "float"):
        return [Member("data", "f64", 8, count if kind == "vector" else None)]
    if kind == "string" and not contents.by_character:
        return [Member("data", "char", 1, count)]
    return [Member("data", "signed" if count is None else "unsigned", size, count)]


# [[heap]]


def _read_heap(table: Table, layout: Layout) -> list[Shape]:
    kind = table.choice("type", tuple(_HEAP_KEYS))
    table.place += f" ({kind})"
    table.allow("type", "name", "case", "header", "header_at", *_HEAP_KEYS[kind])
    cases = [case for case in layout.cases if case.points]
    if not cases:
        raise table.mistake("no [[case]] has a field named address, so no word can point here")
    if "case" in table:
        names = {name.lower(): name for case in cases for name in (case.name, case.kind)}
        wanted = names[table.choice("case", list(names))]
        cases = [case for case in cases if wanted in (case.name, case.kind)]
    return [_read_shape(table, kind, case, layout) for case in cases]


def _read_shape(table: Table, kind: Kind, case: Case, layout: Layout) -> Shape:
    size = pointer_size(layout.width)
    members = [*_read_header(table, size), *_read_length(table)]
    count = _read_count(table, kind, members)
    items = table.choice("items", ("words", "doubles"), "words")
    contents = Contents(
        digit_bits=table.number("digit", 8 * size, 8, 64),
        terminated=kind == "string" and count == UNCOUNTED,
        padded=table.flag("padded"),
        doubles="floats" if items == "doubles" else "never",
        skip=table.number("skip", 0),
    )
    if contents.digit_bits not in (8, 16, 32, 64):
        raise table.mistake("digit must be 8, 16, 32 or 64")
    if kind != "object":
        offset, apart = _read_place(table)
        data = _data(kind, contents, contents.digit_bits // 8, count, layout)[0]
        if kind == "pair":
            data = data._replace(name="items", length=2)
        members.append(data._replace(offset=offset, apart=apart))
    lead = -min([0, *(member.offset or 0 for member in members)])
    members = [member._replace(offset=(member.offset or 0) + lead) for member in members]
    room = Room(size, size, approximate=kind == "object")
    return Shape(
        kind, table.name("name", kind), case, layout, members, room, contents, "read", lead
    )


def _read_header(table: Table, size: int) -> list[Member]:
    if "header" not in table:
        if "header_at" in table:
            raise table.mistake('header_at needs a header, as in header = "size tag:8=0xfc"')
        return []
    text, offset = table.text("header"), table.number("header_at", 0, -_FARTHEST, _FARTHEST)
    with table.reading("header"):
        fields = read_bit_fields(text, 8 * size)
    return [
        Member("header", "bits", size, test=pattern_of(fields), bit_fields=fields, offset=offset)
    ]


def _read_length(table: Table) -> list[Member]:
    if "length" not in table:
        return []
    text = " ".join(str(table.entries["length"]).lower().split())
    found = re.fullmatch(r"([ui])(8|16|32|64) at (-?\d{1,4})", text)
    if found is None:
        raise table.mistake(
            'length must be a type, u8 to u64 or i8 to i64, and an offset: "u32 at 16"'
        )
    holds: Holds = "signed" if found[1] == "i" else "unsigned"
    return [Member("length", holds, int(found[2]) // 8, offset=int(found[3]))]


def _read_count(table: Table, kind: Kind, members: Sequence[Member]) -> str:
    in_header = {field.name for member in members for field in member.bit_fields}
    in_header &= {"length", "size"}
    if "length" in table and "length" in in_header:
        raise table.mistake("length is given twice, as a key and as a field of the header")
    if kind in ("bignum", "vector") and not ("length" in table or in_header):
        raise table.mistake('length is missing; give "u32 at 16", or a header field named length')
    if table.flag("padded") and ("length" in table or in_header != {"size"}):
        raise table.mistake("padded needs a header field named size, and no length")
    return "length" if "length" in table else min(in_header, default=UNCOUNTED)


def _read_place(table: Table) -> tuple[int, bool]:
    """The offset of the data, and whether only a pointer to it is there."""
    if not isinstance(table.entries.get("data"), str):
        return table.number("data", 0, -_FARTHEST, _FARTHEST), False
    found = re.fullmatch(r"pointer at (-?\d{1,4})", table.text("data").lower())
    if found is None:
        raise table.mistake('data must be an offset, such as 16, or "pointer at 24"')
    return int(found[1]), True
