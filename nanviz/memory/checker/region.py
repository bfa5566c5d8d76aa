"""A range of someone else's memory, and what each pointer into it would find if it were right."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from nanviz import limits
from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.objects.shapes import Plan
from nanviz.errors import LimitError
from nanviz.memory.blocks import Block, numbers_in
from nanviz.memory.checker.headers import (
    can_be_measured,
    header_span,
    misstated_size,
    say_what_they_are,
)
from nanviz.memory.foreign import ForeignMemory, Trouble

_MOST_OVERLAP = 8
_SHORT_OBJECT = 64
_NEAR = 16
_LOWEST_ADDRESS = 0x1000
_FREE_SPACE = 16
"""So many equal words at the end of a dump are no objects, even if they read as empty ones."""


class Find:
    """What lies at an address, if an object of this case does start there. A link has no case."""

    __slots__ = ("address", "block", "case", "end", "is_placed", "start", "trouble", "votes")

    def __init__(self, address: int, case: Case | None, start: int, end: int) -> None:
        self.address, self.case, self.start, self.end = address, case, start, end
        self.block: Block | None = None
        self.trouble: Trouble | None = None
        self.votes = 0
        """How many live pointers lead here."""
        self.is_placed = False
        """Whether it is believed, once all the evidence has been weighed."""


class LostArray(NamedTuple):
    """A field that points out of the region, at an array that lies apart from its object."""

    field: str
    at: int
    leads_to: int


Slot = tuple[int, int, Find | None]
"""The address of a slot or the index of a root, the word in it, and where that leads."""


class Region:
    def __init__(self, engine: Engine, start: int, memory: bytes, roots: Sequence[int]) -> None:
        self.engine, self.start, self.memory, self.roots = engine, start, memory, roots
        self.end, self.word_size = start + len(memory), max(1, engine.width // 8)
        self.words = numbers_in(memory[: len(memory) & -self.word_size], self.word_size)
        self.shapes = [
            shape for shape in engine.objects if shape.is_read and can_be_measured(shape)
        ]
        self._foreign, self._horizon = ForeignMemory(engine, self._read), self.end
        self._finds: dict[int, dict[int, Find]] = defaultdict(dict)
        self._plans: dict[tuple[int, bytes | None], Plan] = {}
        self.lost_arrays: dict[int, LostArray] = {}
        """By the address of the object."""
        self._likenesses: dict[Block, int] = {}
        self._surveyed, self._bytes_left = 0, _MOST_OVERLAP * len(memory)
        shapes_for = self._foreign.shapes_for
        self._leads = {
            id(case): next((shape.lead for shape in shapes_for(case)), None)
            for case in engine.layout.cases
            if case.points and not (case.anywhere or case.resident or case.lacks_base)
            if case.kind != "internal" or shapes_for(case)
        }
        """For each case that a collector follows, how far into its objects it points."""
        self._headers = {id(case): header_span(shapes_for(case)) for case in engine.layout.cases}
        self._ways_in = list({(id(s.case), s.lead): s for s in self.shapes}.values())
        self.walk_end = self.last_run.start if len(self.last_run) >= _FREE_SPACE else self.end
        self.can_walk = (
            None not in self._leads.values()
            and say_what_they_are(engine.objects)
            and not self._may_hold_arrays_apart()
        )
        """Whether each object's own bytes say what it is, and so where the next one starts."""

    # Words

    def between(self, start: int, end: int) -> bytes:
        return self.memory[start - self.start : end - self.start]

    def word_at(self, address: int) -> int:
        return int.from_bytes(self.between(address, address + self.word_size), "little")

    def word_around(self, address: int) -> int:
        """The address of the word that holds this byte."""
        return address - (address - self.start) % self.word_size

    def is_filled(self, start: int, end: int) -> bool:
        """Whether it is one word over and over, as a collector leaves free space."""
        return self.between(start, end - self.word_size) == self.between(
            start + self.word_size, end
        )

    @cached_property
    def last_run(self) -> range:
        """The addresses of the equal words that end the region."""
        words = self.words
        length = next(
            (n for n, word in enumerate(reversed(words)) if word != words[-1]), len(words)
        )
        return range(self.end - length * self.word_size, self.end, self.word_size)

    def is_near(self, address: int) -> bool:
        """Whether it could be in another space of the same heap, as a wild number seldom is."""
        return max(_LOWEST_ADDRESS, self.start // _NEAR) <= address <= self.end * _NEAR

    def is_bare_address(self, word: int) -> bool:
        return self.is_near(word) and self.start <= word < self.end + _SHORT_OBJECT

    def is_forwarding(self, word: int) -> bool:
        forward = self.engine.collector.forward
        return bool(
            forward and forward.test.passes(word) and self.is_near(forward.payload.unpack(word))
        )

    def is_forwarded(self, find: Find) -> bool:
        """Where a header should be, a pointer or a bare address can only be a forwarding word."""
        word = self.word_at(find.start)
        if self.engine.layout.case(word) is find.case and find.case:
            word = find.case.payload.unpack(word)
        return self.is_forwarding(word) or (self.is_near(word) and not word % self.word_size)

    # Pointers

    def follow(self, word: int) -> Find | None:
        """None unless a collector would follow the word."""
        case = self.engine.layout.case(word)
        if id(case) not in self._leads or word in self.engine.stand_ins:
            return None
        return self.find(case.payload.unpack(word), case)

    def slots(self, block: Block | None, most: int | None = None) -> list[Slot]:
        """A block's slots and links. With no block, the roots."""
        follow = self.follow
        if block is None:
            return [(index, word, follow(word)) for index, word in enumerate(self.roots)]
        start, words = block.start, block.slots(most) if block.holds_words else ()
        pairs = zip(block.plan.slots, words, strict=False)
        slots = [(start + offset, word, follow(word)) for offset, word in pairs]
        for offset in block.plan.links[:most]:
            word = block.number_at(offset, block.shape.pointer_size)
            slots.append((start + offset, word, self.find(word, None) if word else None))
        return slots

    def likeness(self, block: Block) -> int:
        """A hash of what a collection leaves alone."""
        if block not in self._likenesses:
            words = (None if find else word for _, word, find in self.slots(block))
            data = b"" if block.holds_words else bytes(block.memory[block.plan.body])
            self._likenesses[block] = hash((block.shape, data, *words))
        return self._likenesses[block]

    def hides_pointers(self, block: Block) -> bool:
        """Whether the file only sketches it, as a run of numbers, and one leads into the heap."""
        shape = block.shape
        if shape.is_made or shape.is_scalar or shape.slot_members:
            return False
        words = numbers_in(block.memory[: block.size & -self.word_size], self.word_size)
        return any(self.holds(find) for find in map(self.follow, words) if find)

    def holds(self, find: Find) -> bool:
        return self.start <= find.start < self.end

    def next_pointed_at(self, address: int) -> int:
        """The next object that any word points at, dead or alive, or else the end."""
        return self._pointed_at[bisect_right(self._pointed_at, min(address, self.end - 1))]

    def is_pointed_at(self, address: int) -> bool:
        return self.next_pointed_at(address - 1) <= address

    @cached_property
    def _pointed_at(self) -> Sequence[int]:
        starts = {
            find.start for finds in self._finds.values() for find in finds.values() if find.votes
        }
        for word in {*self.words, *self.roots}:
            if id(case := self.engine.layout.case(word)) in self._leads:
                starts.add(case.payload.unpack(word) - (self._leads[id(case)] or 0))
        return [*sorted(start for start in starts if self.start <= start < self.end), self.end]

    # Objects

    def find(self, address: int, case: Case | None) -> Find:
        """To ask twice gives the same `Find`."""
        finds = self._finds[id(case)]
        if not (find := finds.get(address)):
            find = self._survey(address, case)
            if find.block and case is None:
                find = self.find(address, find.block.shape.case)
            finds[address] = find
            self._surveyed += 1
            if self._surveyed > limits.DUMP_OBJECTS:
                raise LimitError(f"a heap's dump may hold {limits.DUMP_OBJECTS:,} objects")
        return find

    def walk_to(self, at: int) -> Find:
        """The object that starts there, or else the likeliest reason why none does."""
        failures = []
        for shape in self._ways_in:
            address = at + shape.lead
            address += (shape.address.origin - address) % shape.address.alignment
            find = self.find(address, shape.case)
            if find.block or (find.trouble and find.trouble.fault != "header"):
                return find
            failures.append(find)
        return max(failures, key=lambda find: find.votes)

    def _may_hold_arrays_apart(self) -> bool:
        """Such an array has no header, so a walk that came to one would be lost."""
        if not any(shape.has_arrays_apart for shape in self.shapes):
            return False
        at = self.start
        while at < self.walk_end:
            find = self.walk_to(at)
            if not find.block or find.block.shape.has_arrays_apart:
                return True
            at = find.end
        return False

    def _survey(self, address: int, case: Case | None) -> Find:
        # Right objects do not overlap. Once too many have, a long one is no longer believed.
        self._horizon = self.end if self._bytes_left > 0 else min(self.end, address + _SHORT_OBJECT)
        found = self._look(address, case)
        lead = found.shape.lead if found and found.shape else self._leads.get(id(case)) or 0
        start = address - lead if lead else address  # One int less to keep, for most objects.
        find = Find(address, case, start, start + self.word_size)
        if not isinstance(found, Block):
            find.trouble = found
        elif self.holds(find):
            plan, find.block = found.plan, found
            self._bytes_left -= plan.size
            find.end = find.start + max(1, plan.used if plan.shape.room.approximate else plan.size)
        return find

    def _look(self, address: int, case: Case | None) -> Block | Trouble | None:
        """Objects with equal headers have one plan, which is slow to work out."""
        span = self._headers.get(id(case))
        header = span and self._read(address + span[0], span[1])
        plan = self._plans.get((id(case), header))
        if plan and address - plan.shape.lead + plan.used <= self._horizon:
            return self.block(address, plan)
        found = self._foreign.first_match(address, case)
        if found and found.shape and found.shape not in self.shapes:
            return None
        # An array from malloc lies elsewhere too. Its object is sound, but cannot be read.
        if isinstance(found, Trouble) and (lost := self._array_elsewhere(address, found)):
            self.lost_arrays[address] = lost
            return found if lost.leads_to < _LOWEST_ADDRESS else None
        if not isinstance(found, Block) or found.plan.places != found.plan.offsets:
            return found
        if trouble := misstated_size(found):
            return trouble
        if header is not None:
            self._plans[id(case), header] = found.plan
        return self.block(address, found.plan)

    def _array_elsewhere(self, address: int, trouble: Trouble) -> LostArray | None:
        if trouble.fault != "unreadable" or not (shape := trouble.shape):
            return None
        for member, offset in zip(shape.members, shape.plan().offsets, strict=True):
            at = address - shape.lead + offset
            pointer = self._read(at, shape.pointer_size) if member.apart else None
            if pointer and int.from_bytes(pointer, "little") == trouble.at:
                return LostArray(f"the field {member.name} of the {shape.name}", at, trouble.at)
        return None

    def block(self, address: int, plan: Plan) -> Block:
        """A dump may stop short of the last object's padding."""
        start = address - plan.shape.lead
        memory = self.between(start, start + plan.size).ljust(plan.size, b"\0")
        return Block(address, plan, bytearray(memory), "foreign")

    def _read(self, address: int, size: int) -> bytes | None:
        start = address - self.start
        is_inside = start >= 0 and address + size <= self._horizon
        return self.memory[start : start + size] if is_inside else None
