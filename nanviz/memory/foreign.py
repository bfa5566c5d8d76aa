"""Finds objects in memory that nanviz did not fill: a dump, a process or a core file.

There is no index of what is where, so each object's own bytes must say. Nothing in them is
trusted: every read may fail, and is bounded.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from nanviz import limits
from nanviz.codec.cases import Case
from nanviz.codec.word import wrap
from nanviz.definition.engine import Engine
from nanviz.definition.objects.members import UNCOUNTED, Member
from nanviz.definition.objects.shapes import Plan, Shape
from nanviz.errors import NanvizError
from nanviz.memory.blocks import Block, Scalar

Read = Callable[[int, int], bytes | None]
"""The bytes at an address, or None unless all that were asked for can be read."""

MOST_CHARACTERS = 200
_LONGEST_C_STRING = 1 << 16
_LONGEST_TRIED = 1 << 14

TroubleKind = Literal["unreadable", "header", "length"]


class Trouble(NamedTuple):
    """Why a pointer leads to no object."""

    fault: TroubleKind
    cause: str
    at: int
    """The address of the bytes that are wrong or missing."""
    shape: Shape | None = None


class _NoObjectError(Exception):
    pass


class _Window:
    """An object's bytes, which are read only when they are asked for."""

    def __init__(self, read: Read, start: int) -> None:
        self.read, self.start = read, start

    def __getitem__(self, span: slice) -> bytes:
        size = span.stop - span.start
        memory = self.read(self.start + span.start, size) if size > 0 else b""
        if memory is None:
            raise NanvizError(f"the memory at {self.start + span.start:#x} is unreadable")
        return memory


class FoundBlock(Block):
    """It may be far too long to read whole, so its value stops short."""

    __slots__ = ()

    @property
    def value(self) -> Scalar | None:
        if self.shape.kind in ("string", "symbol"):
            return self.text(MOST_CHARACTERS)
        bits = self.body_items * self.shape.contents.digit_bits
        return None if self.shape.has_digits and bits > limits.BIGNUM_BITS else super().value


class ForeignMemory:
    """Make one for each question, since a process may run on between two."""

    is_own = False

    def __init__(self, engine: Engine, read: Read) -> None:
        self.engine, self.read = engine, read
        self._shapes: dict[int, list[Shape]] = {}
        self._seen: dict[tuple[int, int], Block | Trouble | None] = {}

    def follow(self, address: int, case: Case | None) -> Block | None:
        found = self.look(address, case)
        return found if isinstance(found, Block) else None

    def look(self, address: int, case: Case | None) -> Block | Trouble | None:
        """None if there is memory there, but the engine's file does not say what it holds."""
        key = address, id(case)
        if key not in self._seen:
            self._seen[key] = self.first_match(address, case)
        return self._seen[key]

    def shapes_for(self, case: Case | None) -> Sequence[Shape]:
        """The objects that a word of this case may lead to. A link may lead to any."""
        if id(case) not in self._shapes:
            self._shapes[id(case)] = [
                shape
                for shape in self.engine.objects
                if shape.is_read
                and (case is None or (shape.case.kind, shape.case.name) == (case.kind, case.name))
            ]
        return self._shapes[id(case)]

    def as_shape(self, address: int, shape: Shape) -> Block | Trouble | None:
        """None if a fixed value says that it is some other object."""
        try:
            plan = _Survey(shape, address - shape.lead, self.read).plan()
        except _NoObjectError as error:
            trouble: Trouble = error.args[0]
            return trouble
        window = _Window(self.read, address - shape.lead)
        return FoundBlock(address, plan, window, "foreign") if plan else None

    def first_match(self, address: int, case: Case | None) -> Block | Trouble | None:
        shapes = self.shapes_for(case)
        for shape in shapes:
            if found := self.as_shape(address, shape):
                return found
        for shape in shapes:
            if case and (shape.kind == case.kind or shape.name == case.name):
                cause = f"its header is not that of a {case.name}"
                return Trouble("header", cause, address - shape.lead, shape)
        return None if self.read(address, 1) else Trouble("unreadable", "unreadable", address)


class _Survey:
    """Goes through one object's fields in order, and learns its counts on the way."""

    def __init__(self, shape: Shape, start: int, read: Read) -> None:
        self._shape, self._start, self._read = shape, start, read
        self._offsets: list[int] = []
        self._counts: dict[str, int] = {}

    def plan(self) -> Plan | None:
        shape, at = self._shape, 0
        for member in shape.members:
            self._offsets.append(at := at if member.offset is None else member.offset)
            if member.test and not member.test.passes(self._number(at, member.size)):
                return None
            if member.is_counted and not member.apart:
                self._count(member, at)
            items = shape.items_in(member, self._counts)
            at += shape.pointer_size if member.apart else shape.bytes_in(member, items)
        elsewhere = {}
        for index, member in enumerate(shape.members):
            if member.apart:
                elsewhere[index] = (
                    self._number(self._offsets[index], shape.pointer_size) - self._start
                )
                self._count(member, elsewhere[index])
            elif not member.is_counted and not member.is_unmodelled:
                self._bytes(self._offsets[index], member.size * shape.items_in(member, {}))
        if elsewhere or self._counts.keys() - {shape.counter}:
            return Plan(shape, self._counts, self._is_negative(), elsewhere)
        return shape.plan(self._counts.get(shape.counter or UNCOUNTED, 0), self._is_negative())

    def _count(self, array: Member, place: int) -> None:
        """A count is wild if the array would end outside the memory that there is."""
        name = array.length
        if not isinstance(name, str):
            self._bytes(place, array.size * (name or 0))
            return
        items = self._to_the_nul(place) if name == UNCOUNTED else self._stated(name, array, place)
        if self._shape.has_signed_count:
            items = abs(items)
        size = items * array.size
        if size and array.apart:
            self._bytes(place, 1)
        if size < 0 or (size and self._read(self._start + place + size - 1, 1) is None):
            raise self._wrong_count(name, f"its length, {items:,}, is wild")
        self._bytes(place, min(size, _LONGEST_TRIED))
        self._counts[name] = items

    def _stated(self, name: str, array: Member, place: int) -> int:
        shape, number = self._shape, self._named(name)
        if name != "size" or not shape.size_is_in_words:
            return number
        # The size counts every word after the header, and the array may start some way in.
        header = shape.numbers[name].member
        size = number * shape.pointer_size
        if not array.apart:
            size -= place - self._offsets[header] - shape.members[header].size
        if not shape.contents.padded:
            return size // array.size
        last = self._read(self._start + place + size - 1, 1)
        return size if last is None else size - 1 - last[0]

    def _named(self, name: str) -> int:
        index, bits = self._shape.numbers[name]
        member, layout = self._shape.members[index], self._shape.layout
        number = self._number(self._offsets[index], member.size)
        if bits:
            return bits.read(number)
        if member.holds != "word":
            return wrap(number, 8 * member.size) if member.holds == "signed" else number
        if not layout.is_int(number):
            raise self._wrong_count(name, f"its length, {number:#x}, is no int")
        return layout.unbox_int(number)

    def _is_negative(self) -> bool:
        """A bignum's sign is a bit of its header, or else the sign of its count."""
        shape = self._shape
        if not shape.has_digits:
            return False
        if "negative" in shape.numbers:
            return bool(self._named("negative"))
        if "positive" in shape.numbers:
            return not self._named("positive")
        return shape.has_signed_count and self._named(shape.counter or UNCOUNTED) < 0

    def _to_the_nul(self, place: int) -> int:
        """A string can end just before memory does, and then it is read a byte at a time."""
        text = b""
        while b"\0" not in text and len(text) < _LONGEST_C_STRING:
            more = self._read(self._start + place + len(text), MOST_CHARACTERS + len(text))
            if more is None and len(text) > MOST_CHARACTERS:
                more = self._read(self._start + place + len(text), 1) or b"\0"
            text += more or self._bytes(place + len(text), 1)
        return len(text.partition(b"\0")[0])

    def _wrong_count(self, name: str, cause: str) -> _NoObjectError:
        number = self._shape.numbers.get(name)
        at = self._start + (self._offsets[number.member] if number else 0)
        return _NoObjectError(Trouble("length", cause, at, self._shape))

    def _number(self, offset: int, size: int) -> int:
        return int.from_bytes(self._bytes(offset, size), "little")

    def _bytes(self, offset: int, size: int) -> bytes:
        memory = self._read(self._start + offset, size) if size else b""
        if memory is None:
            at = self._start + offset
            raise _NoObjectError(Trouble("unreadable", "unreadable", at, self._shape))
        return memory
