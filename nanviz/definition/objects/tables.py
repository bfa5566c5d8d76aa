"""The `[[object]]` tables of an engine's file, each of which gives one kind of object."""

import math
import re
from collections.abc import Sequence
from typing import get_args

from nanviz.codec import Layout, advice
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS, Kind
from nanviz.definition.objects.members import UNCOUNTED, Member, pointer_size, read_member
from nanviz.definition.objects.shapes import (
    CONTAINER_KINDS,
    SCALAR_KINDS,
    Contents,
    Doubles,
    Room,
    Shape,
    Use,
)

MOST_OBJECTS = 64
MOST_FIELDS = 32
ROOM_KEYS = ("align", "boundary", "least", "inline", "slots", "approximate")

_KEYS = ("type", "name", "alias", "case", "fields", "points_at", "only", "c_type", *ROOM_KEYS)
_OWN_KEYS: dict[Kind, tuple[str, ...]] = {
    "string": ("terminated", "padded"),
    "symbol": ("terminated", "padded"),
    "int": ("digit", "cached"),
    "bignum": ("digit", "signed"),
    "vector": ("doubles", "skip"),
}
_DATA = {
    "string": "data: char[length]",
    "symbol": "data: char[length]",
    "float": "data: f64",
    "int": "data: i64",
    "bignum": "data: u64[length]",
}
_LARGEST_SLOT = 2**20
_LARGEST_CACHED = 2**15


def read_objects(file: Table, layout: Layout, added: Layout | None) -> list[Shape]:
    tables = file.tables("object")
    if len(tables) > MOST_OBJECTS:
        raise file.mistake(f"an engine may have at most {MOST_OBJECTS} [[object]] tables")
    return [_read_object(table, layout, added) for table in tables]


def read_room(table: Table, case: Case, width: int) -> Room:
    assert isinstance(case.payload, Address)
    if "slots" in table and any(key in table for key in ("align", "least", "inline")):
        raise table.mistake("slots cannot go with align or least or inline")
    align = table.number("align", pointer_size(width), least=1)
    boundary = table.number("boundary", pointer_size(width), least=1)
    return Room(
        align,
        math.lcm(align, boundary, case.payload.alignment),
        table.number("least", 0),
        tuple(table.numbers("slots", 1, _LARGEST_SLOT)),
        table.number("inline", 0) if "inline" in table else None,
        table.flag("approximate"),
    )


def read_cached(table: Table) -> range:
    if "cached" not in table:
        return range(0)
    ends = table.numbers("cached", -_LARGEST_CACHED, _LARGEST_CACHED)
    if len(ends) != 2:
        raise table.mistake("cached must be the least int and the greatest, as in [-5, 256]")
    return range(ends[0], ends[1] + 1)


def no_case_for(kind: Kind) -> str:
    return f"no case can point at this; add one of type {kind} or pointer, with an address"


def _read_object(table: Table, layout: Layout, added: Layout | None) -> Shape:
    kind = table.choice("type", (*SCALAR_KINDS, *CONTAINER_KINDS, "object"), "object")
    name = table.name("name", "")
    table.place += f" ({name or kind})"
    table.allow(*_KEYS, *_OWN_KEYS.get(kind, ()))
    if kind == "object" and not name:
        raise table.mistake('give it a type, such as "vector", or a name, such as "closure"')
    case = _read_case(table, kind, name, layout, added)
    members = _read_members(table, layout.width)
    shape = Shape(
        kind,
        name or (case.name if case.kind == kind else kind),
        case,
        layout,
        members,
        read_room(table, case, layout.width),
        _read_contents(table, kind, members),
        _read_use(table, members),
        _read_lead(table, members, layout.width),
        _read_c_type(table),
        table.name("alias", ""),
    )
    for index, member in enumerate(members):
        if member.copies and member.holds != "address" and member.copies not in shape.numbers:
            raise table.mistake(f"{member.name} can only repeat a count")
        if isinstance(member.length, str) and member.length != UNCOUNTED:
            _check_count(table, shape, index, member.length)
    _check_slots(table, shape)
    return shape


def _read_case(table: Table, kind: Kind, name: str, layout: Layout, added: Layout | None) -> Case:
    cases = [*(added.cases if added else ()), *layout.cases]
    pointers = [case for case in cases if case.points and case.kind not in ("invalid", "internal")]

    def called(wanted: str) -> list[Case]:
        by_name = [case for case in pointers if case.name.lower() == wanted.lower()]
        return by_name or [case for case in pointers if case.kind == wanted.lower()]

    if wanted := table.text("case"):
        if not called(wanted):
            raise table.mistake(f"no case with an address is named {wanted}")
        return called(wanted)[0]
    of_its_type = [case for case in pointers if case.kind == kind]
    if found := called(name) or of_its_type or called("pointer"):
        return found[0]
    raise table.mistake(no_case_for(kind))


def _read_members(table: Table, width: int) -> list[Member]:
    texts = table.texts("fields")
    if not 0 < len(texts) <= MOST_FIELDS:
        example = '["length: u64", "items: word[length]"]'
        raise table.mistake(f"give 1 to {MOST_FIELDS} fields, as in fields = {example}")
    with table.reading("fields"):
        members = [read_member(text, width) for text in texts]
    names = [member.name for member in members]
    for member in members:
        if names.count(member.name) > 1:
            raise table.mistake(f"two fields are named {member.name}")
        if member.copies and member.copies not in set(names) - {member.name}:
            raise table.mistake(f"{member.name} repeats {member.copies}, which is no other field")
        is_one_number = member.length is None and member.holds not in ("f64", "char", "link")
        if member.name == "gc" and (member.test or member.copies or not is_one_number):
            raise table.mistake('the field gc must be one free integer, as in "gc: u64"')
    return members


def _read_use(table: Table, members: Sequence[Member]) -> Use:
    """An object that does not say how long it is can only be made."""
    uses: tuple[Use, ...] = ("made", "read")
    use: Use = table.choice("only", uses) if "only" in table else "both"
    for member in members:
        ends_at_nul = member.holds == "char" and member.name == "data"
        if member.length == UNCOUNTED and not (ends_at_nul and table.flag("terminated", True)):
            if use == "read":
                raise table.mistake(f"{member.name} needs a count, or it cannot be read")
            return "made"
    return use


def _read_lead(table: Table, members: Sequence[Member], width: int) -> int:
    names = [member.name for member in members]
    before = members[: names.index(table.choice("points_at", names, names[0]))]
    if any(member.is_counted and not member.apart for member in before):
        raise table.mistake("points_at must come before any array whose length varies")
    sizes = (
        pointer_size(width) if m.apart else m.size * (1 if m.length is None else int(m.length))
        for m in before
    )
    return sum(sizes)


def _read_c_type(table: Table) -> str:
    c_type = table.text("c_type")
    if c_type and not re.fullmatch(r"(?a)((struct|union|class) )?[A-Za-z_][\w:]*", c_type):
        raise table.mistake('c_type must be the name of a type, such as "struct ObjString"')
    return c_type


def _read_contents(table: Table, kind: Kind, members: Sequence[Member]) -> Contents:
    sizes_an_array_apart = any(member.apart and member.length == "size" for member in members)
    if kind not in SCALAR_KINDS:
        is_raw = kind == "vector" and any(m.holds == "f64" and m.is_counted for m in members)
        if "doubles" in table and not is_raw:
            raise table.mistake('doubles needs an array of them, as in "data: f64[length]"')
        choices: tuple[Doubles, ...] = get_args(Doubles)[1:]
        doubles = table.choice("doubles", choices, "floats") if is_raw else "never"
        return Contents(
            doubles=doubles, skip=table.number("skip", 0), size_counts_items=sizes_an_array_apart
        )
    data = next((member for member in members if member.name == "data"), None)
    if data is None or not _can_hold(data, kind):
        raise table.mistake(f'its value needs a field like "{_DATA[kind]}"')
    is_text, padded = kind in ("string", "symbol"), table.flag("padded")
    has_size = any(field.name == "size" for member in members for field in member.bit_fields)
    if padded and not (has_size and data.length == "size" and data.size == 1 and not data.apart):
        raise table.mistake('padded needs a bit field named size, and "data: char[size]"')
    ends_at_nul = data.length == UNCOUNTED and data.holds == "char"
    return Contents(
        digit_bits=table.number("digit", 8 * data.size, 8, min(WORD_BITS, 8 * data.size)),
        signed=table.flag("signed"),
        terminated=table.flag("terminated", ends_at_nul),
        padded=padded,
        by_character=is_text and data.size > 1,
        size_counts_items=sizes_an_array_apart
        or (is_text and data.length == "size" and not padded),
        cached=read_cached(table),
    )


def _can_hold(data: Member, kind: Kind) -> bool:
    if kind == "float":
        return data.holds == "f64" and data.length is None
    is_integer = data.holds in ("unsigned", "signed") and not (data.test or data.copies)
    if kind == "int":
        return is_integer and (data.is_counted or (data.length is None and data.holds == "signed"))
    is_text = kind != "bignum" and data.holds == "char"
    return (is_integer or is_text) and data.is_counted


def _check_count(table: Table, shape: Shape, index: int, count: str) -> None:
    """That of the array at this index."""
    array, number = shape.members[index], shape.numbers.get(count)
    if number is None or count == "gc":
        near = advice.nearest(count, list(shape.numbers)) if shape.numbers else "add one"
        raise table.mistake(f"no integer field {count} counts {array.name}; {near}")
    holder = shape.members[number.member]
    if (number.bits.fixed if number.bits else holder.test) is not None:
        raise table.mistake(f"{count} is fixed, so give {array.name} a fixed count too")
    if count == "size" and shape.size_is_in_words and array is not shape.members[-1]:
        raise table.mistake(
            f"size counts all the words after it, so {array.name} must come last; "
            "if it counts only items, give it another name"
        )
    if number.member > index and not array.apart:
        raise table.mistake(f"{count} must come before {array.name}, which it counts")
    if holder.holds == "word" and not shape.layout.holds("int"):
        raise table.mistake(f"{count} is a word, and no case holds an int to count with")


def _check_slots(table: Table, shape: Shape) -> None:
    if shape.contents.skip and (shape.body is None or shape.arrays_in_step != 1):
        raise table.mistake('skip needs one array with a count, as in "items: word[length]"')
    if shape.kind == "pair" and (shape.body is not None or len(shape.plan().slots) != 2):
        raise table.mistake('a pair needs two slots, as in ["car: word", "cdr: word"]')
    if shape.kind == "vector" and not shape.slot_members:
        raise table.mistake('a vector needs slots, as in "items: word[length]"')
