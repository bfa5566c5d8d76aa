"""The fields of an object that hold no value of the program's, named and read."""

from collections.abc import Iterator
from typing import NamedTuple

from nanviz.codec.word import Field, split, wrap
from nanviz.definition.objects.members import Member
from nanviz.memory.blocks import Block

_NAMES_OF_NO_NOTE = ("unused", "rest", "more", "other")


class HeaderCell(NamedTuple):
    name: str
    value: str
    is_telling: bool = False
    """Whether it is the collector's, or is fixed and so says what the object is."""

    @property
    def width(self) -> int:
        return max(len(self.name), len(self.value)) + 1


def field_value(block: Block, member: Member, number: int, room: int) -> str:
    """Where room is short, bit fields that are zero go without saying."""
    if member.bit_fields:
        fields = _bit_fields(member, number)
        text = " ".join(f"{field.name} {field.value}" for field in fields)
        shorter = " ".join(f"{field.name} {field.value}" for field in fields if field.value)
        return text if len(text) <= room else shorter or text
    if member.holds == "word" and block.shape.layout.is_int(number):
        return f"{block.shape.layout.unbox_int(number)}, boxed"
    if member.holds in ("address", "link"):
        return "an address" if number else "null"
    return str(wrap(number, 8 * member.size) if member.holds == "signed" else number)


def header_cells(block: Block, room: int) -> list[HeaderCell]:
    """As many as there is room for, counts first. An … stands for any that are left out."""
    cells, counts = list(_all_cells(block, room)), {"size", *block.shape.count_names}
    kept = []
    for cell in sorted(cells, key=lambda cell: (cell.name not in counts, not cell.is_telling)):
        if cell.width <= room:
            kept.append(cell)
            room -= cell.width
    shown = [cell for cell in cells if cell in kept]
    return shown if len(shown) == len(cells) else [*shown, HeaderCell("", "…")]


def _all_cells(block: Block, room: int) -> Iterator[HeaderCell]:
    shape = block.shape
    for index, member in enumerate(shape.members):
        size = shape.bytes_in(member, block.plan.items[index])
        if member.is_unmodelled:
            in_full = HeaderCell("not modelled", f"{member.name} {size} B")
            fits = member.name == "header" and in_full.width <= room
            yield in_full if fits else HeaderCell(member.name, f"?? {size} B")
        elif member.length is None and index != shape.body and index not in shape.slot_members:
            number = block.number_at(block.plan.offsets[index], size)
            fixed = {field.name for field in member.bit_fields if field.fixed is not None}
            for field in _bit_fields(member, number):
                yield HeaderCell(field.name, str(field.value), field.name in fixed)
            if member.holds in ("address", "link"):
                yield HeaderCell(member.name, "●" if number else "null")
            elif not member.bit_fields:
                value = field_value(block, member, number, room).removesuffix(", boxed")
                yield HeaderCell(member.name, value, member.name == "gc")


def _bit_fields(member: Member, number: int) -> list[Field]:
    fields = split(number, tuple((each.name, each.high, each.low) for each in member.bit_fields))
    return [field for field in fields if field.name not in _NAMES_OF_NO_NOTE]
