"""One kind of object, and where each of its fields lies once its length is known.

The same shape makes an object on nanviz's heap and reads one out of a dump or a process.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from nanviz.codec import Layout
from nanviz.codec.bit_fields import BitField
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address
from nanviz.codec.word import Kind
from nanviz.definition.objects.members import UNCOUNTED, Member, pointer_size

SCALAR_KINDS: tuple[Kind, ...] = ("string", "int", "bignum", "float", "symbol")
"""Those whose value is in the field `data`."""
CONTAINER_KINDS: tuple[Kind, ...] = ("pair", "vector")

Doubles = Literal["never", "floats", "numbers"]
Use = Literal["both", "made", "read"]

SHORTEST_ADDRESS = 16
_LONGEST_KEPT_PLAN = 256


class Room(NamedTuple):
    """How an engine's allocator turns the bytes that an object needs into the size it takes."""

    align: int
    boundary: int
    """Among pairs and vectors, its address is a multiple of this."""
    least: int = 0
    slots: tuple[int, ...] = ()
    """The only sizes that there are."""
    inline: int | None = None
    """The most bytes of data that it holds."""
    approximate: bool = False

    def size(self, needed: int) -> int:
        if self.slots:
            return next((slot for slot in self.slots if slot >= needed), needed)
        return max(self.least, round_up(needed, self.align))


class Contents(NamedTuple):
    """How the value is spelled, where the kinds of the fields do not say."""

    digit_bits: int = 0
    """The width of an int, or of one digit of a bignum."""
    signed: bool = False
    """Whether the digits are in two's complement."""
    terminated: bool = False
    padded: bool = False
    """Whether the last byte of a string's last word counts the padding before it."""
    by_character: bool = False
    """Whether a string has an item for each character. If not, it is UTF-8."""
    size_counts_items: bool = False
    """Whether a bit field `size` is a plain count, and not that of the words after the header."""
    doubles: Doubles = "never"
    """Whether it holds raw doubles: if all items are floats, or all numbers and one a float."""
    skip: int = 0
    """How many items at the start of the array are no slots."""
    cached: range = range(0)
    """The ints that are made once, at start-up."""


class NumberField(NamedTuple):
    """Where a count or a sign is kept: in a whole field, or in some of its bits."""

    member: int
    bits: BitField | None


class Shape:
    def __init__(
        self,
        kind: Kind,
        name: str,
        case: Case,
        layout: Layout,
        members: Sequence[Member],
        room: Room,
        contents: Contents,
        use: Use = "both",
        lead: int = 0,
        c_type: str = "",
        alias: str = "",
    ) -> None:
        """`case` is that of the words that point here, `lead` bytes past the object's start."""
        self.kind, self.name, self.case, self.layout = kind, name, case, layout
        self.members, self.room, self.contents = tuple(members), room, contents
        self.is_made, self.is_read = use != "read", use != "made"
        self.lead, self.c_type, self.alias = lead, c_type, alias or name
        self.pointer_size = pointer_size(layout.width)
        self.is_scalar = kind in SCALAR_KINDS
        self.is_raw = contents.doubles != "never"
        self.slot_size = 8 if self.is_raw else layout.width // 8
        self._plans: dict[tuple[int, bool], Plan] = {}

    def __repr__(self) -> str:
        return f"<shape {self.name}>"

    @property
    def address(self) -> Address:
        assert isinstance(self.case.payload, Address)
        return self.case.payload

    @property
    def can_reach_a_heap(self) -> bool:
        return self.address.reach.bit_length() >= SHORTEST_ADDRESS

    @cached_property
    def numbers(self) -> dict[str, NumberField]:
        """Every field and bit field that could hold a count, by name."""
        numbers: dict[str, NumberField] = {}
        for index, member in enumerate(self.members):
            numbers |= {field.name: NumberField(index, field) for field in member.bit_fields}
            is_integer = member.length is None and member.holds in ("word", "unsigned", "signed")
            if is_integer or member.name == "gc":
                numbers[member.name] = NumberField(index, None)
        return numbers

    @cached_property
    def count_names(self) -> set[str]:
        return {member.length for member in self.members if isinstance(member.length, str)}

    @cached_property
    def size_is_in_words(self) -> bool:
        size = self.numbers.get("size")
        return size is not None and size.bits is not None and not self.contents.size_counts_items

    @cached_property
    def slot_members(self) -> list[int]:
        """The fields that hold slots, in their order. A word that is a count is no slot."""
        holds, others = "f64" if self.is_raw else "word", {"gc", *self.count_names}
        found = [
            index
            for index, member in enumerate(self.members)
            if member.holds == holds and member.name not in others
        ]
        names = [self.members[index].name for index in found]
        if "car" in names and "cdr" in names:
            car, cdr = names.index("car"), names.index("cdr")
            found[min(car, cdr)], found[max(car, cdr)] = found[car], found[cdr]
        return found

    @cached_property
    def has_arrays_apart(self) -> bool:
        return any(member.apart for member in self.members)

    @cached_property
    def is_in_order(self) -> bool:
        """Whether its slots are surely in memory order, and are all the pointers that it has."""
        is_odd = (m.holds == "link" or m.apart or m.offset is not None for m in self.members)
        return self.slot_members == sorted(self.slot_members) and not any(is_odd)

    @cached_property
    def body(self) -> int | None:
        """The field that grows with the value, or that holds all of it."""
        if self.is_scalar:
            return self.index_of("data")
        return next((at for at in self.slot_members if self.members[at].is_counted), None)

    @cached_property
    def item_size(self) -> int:
        return 0 if self.body is None else self.members[self.body].size

    @cached_property
    def fixed_slots(self) -> int:
        return sum(self.items_in(self.members[at], {}) for at in self.slot_members)

    @cached_property
    def arrays_in_step(self) -> int:
        """How many arrays of slots share the body's count, as keys and values may."""
        return sum(self.members[at].length == self.counter for at in self.slot_members)

    @cached_property
    def most_items(self) -> float:
        """The longest body that it has both the room and the bits to count."""
        if self.counter is None:
            return math.inf
        empty, room = self.plan(), self.room
        limits = [math.inf]
        if room.slots:
            limits.append((room.slots[-1] - empty.used) // self.item_size)
        if room.inline is not None:
            limits.append(room.inline // self.item_size - self.contents.terminated)
        counts_words = self.counter == "size" and self.size_is_in_words
        if self.counter in self.numbers and not counts_words:
            limits.append(self._most_counted(self.numbers[self.counter]))
        if self.size_is_in_words:
            size = self.numbers["size"]
            before = empty.body.start - empty.offsets[size.member] - self.members[size.member].size
            room_after = self._most_counted(size) * self.pointer_size - before
            limits.append(room_after // self.item_size - self.contents.padded)
        return min(limits)

    def _most_counted(self, count: NumberField) -> int:
        member = self.members[count.member]
        if count.bits:
            return (1 << count.bits.width) - 1
        if member.holds == "word":
            fits = (n for n in range(64, -1, -1) if self._can_box((1 << n) - 1))
            return (1 << next(fits, 0)) - 1
        return (1 << (8 * member.size - (member.holds == "signed"))) - 1

    def _can_box(self, number: int) -> bool:
        return self.layout.try_to_box(self.layout.cases_of("int"), number) is not None

    @cached_property
    def has_digits(self) -> bool:
        """Whether it is an integer of any size."""
        is_integer = self.kind in ("int", "bignum") and self.body is not None
        return is_integer and self.members[self.body or 0].length is not None

    @cached_property
    def counter(self) -> str | None:
        """The name of the body's count."""
        count = None if self.body is None else self.members[self.body].length
        return count if isinstance(count, str) else None

    @cached_property
    def has_sign(self) -> bool:
        return bool(self.numbers.keys() & {"negative", "positive"}) or self.has_signed_count

    @cached_property
    def has_signed_count(self) -> bool:
        count = self.numbers.get(self.counter or UNCOUNTED)
        return (
            self.has_digits and count is not None and self.members[count.member].holds == "signed"
        )

    def index_of(self, name: str) -> int | None:
        return next((at for at, member in enumerate(self.members) if member.name == name), None)

    def plan(self, count: int = 0, is_negative: bool = False) -> "Plan":
        """That of a new object whose body has so many items. Any other array is empty."""
        if plan := self._plans.get((count, is_negative)):
            return plan
        plan = Plan(self, {} if self.counter is None else {self.counter: count}, is_negative)
        if count <= _LONGEST_KEPT_PLAN:
            self._plans[count, is_negative] = plan
        return plan

    def items_in(self, member: Member, counts: Mapping[str, int]) -> int:
        if isinstance(member.length, str):
            return counts.get(member.length, 0)
        return 1 if member.length is None else member.length

    def bytes_in(self, member: Member, items: int) -> int:
        """With the NUL or the padding that follows a string."""
        if member.name == "data" and self.contents.padded:
            return round_up(items + 1, self.pointer_size)
        return (items + (member.name == "data" and self.contents.terminated)) * member.size


class Plan:
    """The place of everything in one object, in bytes from its start."""

    def __init__(
        self,
        shape: Shape,
        counts: Mapping[str, int],
        is_negative: bool = False,
        elsewhere: Mapping[int, int] | None = None,
    ) -> None:
        """An array that lies apart follows its owner, unless `elsewhere` says where it is."""
        self.shape, self.counts, self.is_negative = shape, counts, is_negative
        self.items = [shape.items_in(member, counts) for member in shape.members]
        self.offsets: list[int] = []
        """Of each field. For an array that lies apart, of the pointer to it."""
        at = end = 0
        for member, items in zip(shape.members, self.items, strict=True):
            self.offsets.append(at := at if member.offset is None else member.offset)
            at += shape.pointer_size if member.apart else shape.bytes_in(member, items)
            end = max(end, at)
        self.places = list(self.offsets)
        """Of each field's contents."""
        for index, member in enumerate(shape.members):
            if member.apart:
                self.places[index] = (elsewhere or {}).get(index, end)
                if self.places[index] == end:
                    end += shape.bytes_in(member, self.items[index])
        self.used = end
        self.size = shape.room.size(end)
        self.body = slice(0, 0) if shape.body is None else self.span(shape.body)
        self.slots = self._slots()
        self.blank: bytes | None = None
        """Its fixed values and counts, which the writer works out once."""

    def span(self, index: int) -> slice:
        """The bytes of a field's contents."""
        start = self.places[index]
        return slice(start, start + self.items[index] * self.shape.members[index].size)

    def offsets_in(self, index: int) -> range:
        span = self.span(index)
        return range(span.start, span.stop, self.shape.members[index].size)

    @cached_property
    def gc_field(self) -> tuple[int, int, BitField | None] | None:
        """The offset and size of the collector's field, and its bits if it is only some of them."""
        if "gc" not in self.shape.numbers:
            return None
        index, bits = self.shape.numbers["gc"]
        return self.offsets[index], self.shape.members[index].size, bits

    @cached_property
    def gc_word(self) -> int | None:
        """Its offset, if it has room for a forwarding word."""
        offset, size, bits = self.gc_field or (0, 0, None)
        return offset if size >= self.shape.pointer_size and not bits else None

    @cached_property
    def links(self) -> list[int]:
        members = enumerate(self.shape.members)
        return [at for index, m in members if m.holds == "link" for at in self.offsets_in(index)]

    @cached_property
    def inner_pointers(self) -> list[tuple[int, int]]:
        """Where the object points into itself, and at what. A move must correct these."""
        found = []
        for index, member in enumerate(self.shape.members):
            is_inside = 0 <= self.places[index] < self.used
            if member.apart and is_inside and self.shape.bytes_in(member, self.items[index]):
                found.append((self.offsets[index], self.places[index]))
            elif member.holds == "address" and member.copies:
                target = self.shape.index_of(member.copies) or 0
                found.append((self.offsets[index], self.places[target]))
        return found

    def _slots(self) -> Sequence[int]:
        shape = self.shape
        runs = [
            self.offsets_in(index)[shape.contents.skip if index == shape.body else 0 :]
            for index in shape.slot_members
        ]
        if runs and all(one.stop == following.start for one, following in pairwise(runs)):
            return range(runs[0].start, runs[-1].stop, shape.slot_size)
        return [offset for run in runs for offset in run]


def round_up(size: int, multiple: int) -> int:
    return size + (-size % multiple)
