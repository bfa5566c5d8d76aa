"""A range of someone else's memory, and what each pointer into it would find if it were right."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.shapes import Plan, Shape
from nanviz.memory.blocks import Block, numbers_in
from nanviz.memory.foreign import ForeignMemory, Trouble

Pointer = tuple[int, Case | None]
"""An address, and the case of the word that held it. A link has no case."""

_MOST_OVERLAP = 8
_SHORT_OBJECT = 64
_NEAR = 16
_LOWEST_ADDRESS = 0x1000


class Find:
    """What lies at an address, if an object of some case does start there."""

    __slots__ = ("block", "end", "start", "trouble", "votes")

    def __init__(self, start: int, end: int, block: Block | None, trouble: Trouble | None) -> None:
        self.start, self.end, self.block, self.trouble = start, end, block, trouble
        self.votes = 0
        """How many live pointers lead here."""


class Region:
    def __init__(self, engine: Engine, start: int, memory: bytes) -> None:
        self.engine, self.start, self.memory = engine, start, memory
        self.end = start + len(memory)
        self.word_size = engine.width // 8
        self.words = numbers_in(
            memory[: len(memory) - len(memory) % self.word_size], self.word_size
        )
        self._horizon = self.end
        self._foreign = ForeignMemory(engine, self._read)
        self._finds: dict[tuple[int, int], Find | None] = {}
        self._bytes_left = _MOST_OVERLAP * len(memory)

    def word_at(self, address: int) -> int:
        return int.from_bytes(self.between(address, address + self.word_size), "little")

    def word_around(self, address: int) -> int:
        """The address of the word that holds this byte."""
        return address - (address - self.start) % self.word_size

    def between(self, start: int, end: int) -> bytes:
        return self.memory[start - self.start : end - self.start]

    # Pointers

    def pointer(self, word: int) -> Pointer | None:
        """None unless a collector would follow the word."""
        case = self.engine.layout.case(word)
        if id(case) not in self._followed or word in self.engine.stand_ins:
            return None
        return case.payload.unpack(word), case

    def contents(self, block: Block) -> Iterator[tuple[int, int, Pointer | None]]:
        """The address of each slot and link, with its word and where that leads."""
        start, size = block.start, block.shape.pointer_size
        if block.holds_words:
            for offset, word in zip(block.plan.slots, block.slots(), strict=True):
                yield start + offset, word, self.pointer(word)
        for offset in block.plan.links:
            if word := block.number_at(offset, size):
                yield start + offset, word, (word, None)

    def is_forwarding(self, word: int, shape: Shape | None = None) -> bool:
        """Over an object's first word, its plain address or a pointer to it counts too."""
        case, forward = self.engine.layout.case(word), self.engine.collector.forward
        if (
            forward
            and forward.test.passes(word)
            and (shape or case.kind in ("invalid", "internal"))
        ):
            address = forward.payload.unpack(word)
            return (case is forward and not shape) or self.is_near(address)
        return (
            bool(shape)
            and self.is_near(word)
            and ((shape is not None and case is shape.case) or word % self.word_size == 0)
        )

    def is_near(self, address: int) -> bool:
        """Whether it could be in another space of the same heap, as a wild length seldom is."""
        return max(_LOWEST_ADDRESS, self.start // _NEAR) <= address <= self.end * _NEAR

    def next_pointed_at(self, address: int) -> int:
        """The next object that any word points at, dead or alive: a place to pick up the thread."""
        return self.pointed_at[
            min(bisect_right(self.pointed_at, address), len(self.pointed_at) - 1)
        ]

    @cached_property
    def pointed_at(self) -> Sequence[int]:
        starts = {find.start for find in self._finds.values() if find and find.votes}
        for address, case in filter(None, map(self.pointer, set(self.words))):
            shapes = self._foreign.shapes_for(case)
            starts.add(address - (shapes[0].lead if shapes else 0))
        return sorted({at for at in starts if self.start <= at < self.end} | {self.end})

    @cached_property
    def _followed(self) -> set[int]:
        return {
            id(case)
            for case in self.engine.layout.cases
            if case.points and not (case.anywhere or case.resident or case.lacks_base)
            if case.kind != "internal" or self._foreign.shapes_for(case)
        }

    @cached_property
    def has_unknown_objects(self) -> bool:
        """Whether a pointer can lead to something that the engine's file does not describe."""
        cases = [case for case in self.engine.layout.cases if id(case) in self._followed]
        return not all(map(self._foreign.shapes_for, cases))

    # Objects

    def find(self, address: int, case: Case | None) -> Find | None:
        """None if the address is outside. To ask twice gives the same `Find`."""
        key = address, id(case)
        if key not in self._finds:
            find = self._survey(address, case)
            if find and find.block and case is None:
                find = self.find(address, find.block.shape.case)
            self._finds[key] = find
        return self._finds[key]

    def _survey(self, address: int, case: Case | None) -> Find | None:
        if not self.start <= address <= self.end:
            return None
        # Objects that are right do not overlap. Once too many have, long ones are not believed.
        if self._bytes_left < 0:
            self._horizon = min(self.end, address + _SHORT_OBJECT)
        found, self._horizon = self._foreign.look(address, case), self.end
        start = address - (found.shape.lead if found and found.shape else 0)
        if not self.start <= start < self.end:
            return None
        if not isinstance(found, Block):
            return Find(start, start + self.word_size, None, found)
        self._bytes_left -= found.size
        if found.plan.places == found.plan.offsets:
            found = self.block(address, found.plan)
        extent = found.plan.used if found.shape.room.approximate else found.size
        return Find(start, start + max(extent, 1), found, None)

    def block(self, address: int, plan: Plan) -> Block:
        """A dump may stop short of the last object's padding."""
        start = address - plan.shape.lead
        memory = self.between(start, start + plan.size).ljust(plan.size, b"\0")
        return Block(address, plan, bytearray(memory), "foreign")

    def _read(self, address: int, size: int) -> bytes | None:
        is_inside = self.start <= address and address + size <= self._horizon
        return self.between(address, address + size) if is_inside else None
