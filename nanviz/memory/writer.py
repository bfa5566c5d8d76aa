"""The writer: from a value to the bytes of the first kind of object that can hold it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nanviz.definition.objects.members import Member
from nanviz.definition.objects.shapes import Plan, Shape, round_up
from nanviz.memory.blocks import DOUBLE, Block, Origin, Scalar


class Slots(NamedTuple):
    """What goes in an object's slots: words, or else the bits of raw doubles."""

    words: Sequence[int]
    raw: bool = False


def plan_for(shapes: Sequence[Shape], value: Scalar | Slots) -> Plan | None:
    """That of the first of these shapes that has room for the value, and can count it."""
    for shape in shapes:
        items = _items_needed(shape, value)
        if items is not None and items <= shape.most_items:
            return shape.plan(items, shape.has_digits and isinstance(value, int) and value < 0)
    return None


def write_block(address: int, plan: Plan, value: Scalar | Slots, origin: Origin) -> Block:
    if isinstance(value, Slots) or _bytes_can_say(plan, value):
        return Block(address, plan, _spell(address, plan, value), origin)
    return Block(address, plan, _SpelledLater(address, plan, value), origin, value)


def store(memory: bytearray, offset: int, size: int, number: int) -> None:
    memory[offset : offset + size] = number.to_bytes(size, "little")


def point_within(memory: bytearray, plan: Plan, address: int) -> None:
    """Set the pointers that an object at this address has to its own parts."""
    for offset, target in plan.inner_pointers:
        size = plan.shape.pointer_size
        store(memory, offset, size, (address - plan.shape.lead + target) % 256**size)


class _SpelledLater:
    """Cutting a long number into 30-bit digits is slow, so it waits until someone looks."""

    def __init__(self, address: int, plan: Plan, value: Scalar) -> None:
        self._object = address, plan, value

    @cached_property
    def _memory(self) -> bytearray:
        return _spell(*self._object)

    def __getitem__(self, span: slice) -> bytearray:
        return self._memory[span]


def _items_needed(shape: Shape, value: Scalar | Slots) -> int | None:
    contents = shape.contents
    if isinstance(value, Slots):
        spare = len(value.words) - shape.fixed_slots
        if value.raw != shape.is_raw or spare < 0:
            return None
        if shape.body is None:
            return None if spare else 0
        items, left_over = divmod(spare + contents.skip, shape.arrays_in_step)
        return None if left_over else items
    if isinstance(value, str):
        return len(value if contents.by_character else value.encode())
    if isinstance(value, int) and shape.has_digits:
        bits = _signed_length(value) if contents.signed else max(1, value.bit_length())
        digits = round_up(bits, contents.digit_bits) // contents.digit_bits
        if shape.counter == "size" and shape.size_is_in_words:
            return round_up(digits, max(1, shape.pointer_size // shape.item_size))
        return digits
    return 0


def _bytes_can_say(plan: Plan, value: Scalar) -> bool:
    shape, contents = plan.shape, plan.shape.contents
    if isinstance(value, str):
        return not contents.by_character or ord(max(value, default="a")) < 256**shape.item_size
    if isinstance(value, float):
        return True
    if not shape.has_digits:
        return _signed_length(value) <= 8 * shape.item_size
    has_sign = value >= 0 or contents.signed or shape.has_sign
    return has_sign and contents.digit_bits == 8 * shape.item_size


def _spell(address: int, plan: Plan, value: Scalar | Slots) -> bytearray:
    memory = bytearray(plan.blank or _blank(plan))
    if isinstance(value, Slots):
        _fill_slots(memory, plan, value.words)
    else:
        memory[plan.body] = _spell_scalar(plan, value)
    if plan.inner_pointers:
        point_within(memory, plan, address)
    return memory


def _fill_slots(memory: bytearray, plan: Plan, words: Sequence[int]) -> None:
    size, offsets = plan.shape.slot_size, plan.slots
    if isinstance(offsets, range):
        spelled = b"".join([word.to_bytes(size, "little") for word in words])
        memory[offsets.start : offsets.start + len(spelled)] = spelled
    else:
        for offset, word in zip(offsets, words, strict=True):
            store(memory, offset, size, word)


def _spell_scalar(plan: Plan, value: Scalar) -> bytes:
    if isinstance(value, float):
        return DOUBLE.pack(value)
    shape, size = plan.shape, plan.shape.item_size
    if isinstance(value, str):
        if not shape.contents.by_character:
            return value.encode()
        return b"".join([(ord(letter) % 256**size).to_bytes(size, "little") for letter in value])
    if not shape.has_digits:
        return (value % (1 << 8 * size)).to_bytes(size, "little")
    room, bits = plan.body.stop - plan.body.start, shape.contents.digit_bits
    number = value if shape.contents.signed else abs(value)
    if bits == 8 * size:
        return (number & ((1 << 8 * room) - 1)).to_bytes(room, "little")
    digits = ((number >> bits * at) % 2**bits for at in range(room // size))
    return b"".join([digit.to_bytes(size, "little") for digit in digits])


def _blank(plan: Plan) -> bytes:
    """All that only the plan decides: fixed bits, counts, the sign and a string's padding."""
    shape, memory = plan.shape, bytearray(plan.size)
    for index, member in enumerate(shape.members):
        if member.length is None:
            store(memory, plan.offsets[index], member.size, _field_value(plan, index, member))
    if shape.contents.padded:
        end = plan.body.start + round_up(plan.body.stop - plan.body.start + 1, shape.pointer_size)
        memory[end - 1] = end - 1 - plan.body.stop
    for null in shape.layout.cases_of("null")[:1] if shape.body is not None else ():
        for offset in plan.offsets_in(shape.body or 0)[: shape.contents.skip]:
            store(memory, offset, shape.slot_size, null.test.match % 256**shape.slot_size)
    plan.blank = bytes(memory)
    return plan.blank


def _field_value(plan: Plan, index: int, member: Member) -> int:
    number = member.test.match if member.test else 0
    for field in member.bit_fields:
        if field.fixed is None:
            number |= (named_number(plan, field.name, index) % 2**field.width) << field.low
    if member.holds == "word" and member.name in plan.shape.count_names:
        return plan.shape.layout.box_int(plan.counts.get(member.name, 0))
    if member.holds in ("unsigned", "signed") and not member.test:
        number = named_number(plan, member.copies or member.name, index)
        if plan.is_negative and plan.shape.has_signed_count and member.name == plan.shape.counter:
            number = -number
    return number % (1 << 8 * member.size)


def named_number(plan: Plan, name: str, index: int) -> int:
    """What a free field or bit field of this name holds."""
    shape = plan.shape
    if name == "size" and shape.size_is_in_words and shape.members[index].bit_fields:
        # A NUL that the count leaves out is no part of the object.
        after = plan.used - shape.contents.terminated * shape.item_size
        after -= plan.offsets[index] + shape.members[index].size
        return round_up(after, shape.pointer_size) // shape.pointer_size
    if name in ("negative", "positive") and shape.has_digits:
        return int(plan.is_negative == (name == "negative"))
    return plan.counts.get(name, 0)


def _signed_length(value: int) -> int:
    """The fewest bits that hold this in two's complement."""
    return (~value if value < 0 else value).bit_length() + 1
