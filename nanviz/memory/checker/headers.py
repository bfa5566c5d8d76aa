"""What an object's header can tell a checker: what it is, how long, and whether it is marked."""

from collections.abc import Sequence
from itertools import combinations

from nanviz.definition.objects.members import UNCOUNTED
from nanviz.definition.objects.shapes import NumberField, Shape
from nanviz.memory.blocks import Block
from nanviz.memory.foreign import Trouble
from nanviz.memory.writer import named_number


def can_be_measured(shape: Shape) -> bool:
    """An array that stores no count has an end only if it is a C string."""
    return all(member.length != UNCOUNTED or member.holds == "char" for member in shape.members)


def say_what_they_are(objects: Sequence[Shape]) -> bool:
    shapes = [shape for shape in objects if shape.is_read]
    return (
        bool(shapes)
        and all(can_be_measured(shape) and not shape.room.approximate for shape in shapes)
        and all(a.case is b.case or _differ(a, b) for a, b in combinations(shapes, 2))
    )


def _differ(one: Shape, other: Shape) -> bool:
    for a, b in zip(one.members, other.members, strict=False):
        if a.test and b.test and not a.test.overlaps(b.test):
            return True
        if a.size != b.size or a.length is not None or b.length is not None:
            break
    return False


def header_span(shapes: Sequence[Shape]) -> tuple[int, int] | None:
    """The offset and the size of the first bytes of an object, if they settle its plan."""
    size = 0
    for shape in shapes:
        if (shape.is_scalar and shape.counter is not None) or shape.lead != shapes[0].lead:
            return None
        is_fixed = True
        for member, offset in zip(shape.members, shape.plan().offsets, strict=True):
            names = {member.name, *(field.name for field in member.bit_fields)}
            settles = member.test or names & {"size", *shape.count_names}
            if member.apart or (settles and not is_fixed):
                return None
            size = max(size, offset + member.size) if settles else size
            is_fixed = is_fixed and not member.is_counted
    return (-shapes[0].lead, size) if shapes else None


def misstated_size(block: Block) -> Trouble | None:
    """A float has one size, but a collector goes by the one in its header."""
    shape = block.shape
    if shape.counter is not None or not shape.size_is_in_words or shape.room.approximate:
        return None
    at, stated = _number_in(block, shape.numbers["size"])
    size = named_number(block.plan, "size", shape.numbers["size"].member)
    cause = f"its header gives a size of {stated:,}, not {size}"
    return None if stated == size else Trouble("length", cause, at, shape)


def mark_in(block: Block) -> tuple[int, int] | None:
    """The address of the collector's field and what it holds, if that is not zero."""
    if not (field := block.shape.numbers.get("gc")):
        return None
    at, mark = _number_in(block, field)
    return (at, mark) if mark else None


def _number_in(block: Block, field: NumberField) -> tuple[int, int]:
    """Its address, and its value."""
    span, bits = block.plan.span(field.member), field.bits
    number = int.from_bytes(block.memory[span], "little")
    return block.start + span.start, bits.read(number) if bits else number
