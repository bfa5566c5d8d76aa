"""A C struct and an `[[object]]` table: whether the two put each field in the same place."""

import re
from collections.abc import Callable, Iterator

from nanviz.debugger.program import CMember, CType
from nanviz.definition.objects.members import Member
from nanviz.definition.objects.shapes import Shape
from nanviz.wording import count

IsValue = Callable[[CType], bool]


def leaves(struct: CType, is_value: IsValue, one_of_a_union: bool = False) -> Iterator[CMember]:
    """The members, with those of an inner struct in its place. One of the VM's values is whole."""
    taken, members = set(), list(struct.members())
    if one_of_a_union:  # A value is the one to keep, since a collector may have to follow it.
        members.sort(key=lambda member: (member.bit, not is_value(member.type)))
    for member in members:
        if one_of_a_union and member.bit in taken:
            continue
        found = [member._replace(name=field_name(member.name), bit=0)]
        if member.type.sort == "struct" and not is_value(member.type):
            found = list(leaves(member.type, is_value, one_of_a_union))
        if any(leaf.type.size for leaf in found):
            taken.add(member.bit)
        yield from (leaf._replace(bit=member.bit + leaf.bit) for leaf in found)


def disagreement(shape: Shape, struct: CType, is_value: IsValue) -> str:
    """The first field that is not as the struct has it. Their names need not be the same."""
    if not (members := list(leaves(struct, is_value))):
        return ""  # It is only declared.
    has_values = any(is_value(member.type.unrolled()[0]) for member in members)
    for field, offset in zip(shape.members, shape.plan().offsets, strict=True):
        if field.is_unmodelled or field.is_padding:
            continue
        # A table must call its value data, whatever C means by that.
        namesakes = [member for member in members if member.name == field.name != "data"]
        there = [member for member in namesakes or members if _starts_an_item(member, offset)]
        is_open = field.is_counted and not field.apart
        place = f"the {shape.alias}'s table has {field.name} at offset {offset}"
        if namesakes and not there:
            return f"{place}, and {shape.c_type} has it at {namesakes[0].offset}"
        if not there and not (is_open and offset == struct.size):
            return f"{place}, where no member of {shape.c_type} starts"
        if there and not any(_fits(field, m.type, shape, is_value, has_values) for m in there):
            found = f"{there[0].name}, {_described(there[0].type)}"
            return f"{place}, as {_kind_of(field)}, where {shape.c_type} has {found}"
        if is_open:
            break  # What follows it has no fixed place.
    return ""


def _starts_an_item(member: CMember, offset: int) -> bool:
    distance, item = offset - member.offset, member.type.unrolled()[0]
    is_inside = 0 < distance < member.type.size and not member.width
    return distance == 0 or (is_inside and distance % item.size == 0)


def _fits(field: Member, c_type: CType, shape: Shape, is_value: IsValue, has_values: bool) -> bool:
    item = c_type.unrolled()[0]
    if field.apart or field.holds == "link":
        is_pointer = item.is_number and item.size == shape.pointer_size and not is_value(item)
        return is_pointer and not (field.apart and c_type.sort == "array")
    if field.is_counted and c_type.sort != "array":
        return False
    if field.holds == "word":
        return is_value(item) if has_values else item.size >= min(field.size, shape.pointer_size)
    # Bit fields may span several members, and a narrow integer may be the low end of a wide one.
    is_data = item.sort != "pointer" or field.name not in shape.count_names
    return field.holds == "bits" or (is_data and field.size <= max(item.size, c_type.size))


def _kind_of(field: Member) -> str:
    if field.apart or field.holds == "link":
        return "a pointer"
    if field.length is not None:
        return "an array"
    return "a value" if field.holds == "word" else count(field.size, "byte")


def _described(c_type: CType) -> str:
    sorts = {"pointer": "a pointer", "array": "an array"}
    return sorts.get(c_type.sort, f"of {count(c_type.size, 'byte')}")


def field_name(c_name: str) -> str:
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", c_name).lower()
    return re.sub("[^a-z0-9_]", "_", snake).lstrip("_0123456789")[:22] or "unnamed"
