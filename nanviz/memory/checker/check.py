"""Follows the roots through one heap, and says what is wrong with it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from typing import Literal, NamedTuple

from nanviz.definition.engine import Engine
from nanviz.memory.blocks import Block
from nanviz.memory.checker.placing import can_walk, mark_in, place_objects
from nanviz.memory.checker.region import Find, Pointer, Region
from nanviz.memory.heap import Heap
from nanviz.wording import count

ProblemKind = Literal[
    "outside", "interior", "length", "stale", "invalid", "changed", "unshared", "kept"
]

UNTAGGED = "That is an object's address with no tag: put the tag back on a pointer that has moved."
_NOT_UPDATED = "Usually this is where the object was before it moved"
_UNCLEARED = "Clear it once the object has moved, at the new place and not the old."
_WRONG_LENGTH = (
    "Usually a length was tagged, untagged or overwritten, or a size was read at the destination."
)
_MARKS_BY_CHANCE = 2


class Problem(NamedTuple):
    kind: ProblemKind
    address: int | None
    """Of the word at fault. None for a root."""
    fact: str
    cause: str
    root: int | None = None
    """Which root it is, from 0."""

    @property
    def message(self) -> str:
        return f"{self.fact}. {self.cause}"


class Place(NamedTuple):
    """Where a word is kept: at an address in a block, or else in the root of that index."""

    at: int
    block: Block | None = None

    def __str__(self) -> str:
        if not (block := self.block):
            return f"root {self.at + 1}"
        plan, offset = block.plan, self.at - block.start
        for index, member in enumerate(block.shape.members):
            if offset in range(plan.span(index).start, plan.span(index).stop):
                is_slot = index in block.shape.slot_members and member.length is not None
                part = (
                    f"slot {plan.slots.index(offset)}"
                    if is_slot and offset in plan.slots
                    else f"the {member.name}"
                )
                return f"{part} of {named(block)}"
        return f"a word of {named(block)}"

    def problem(self, kind: ProblemKind, fact: str, cause: str) -> Problem:
        fact = f"{self} {fact}"
        fact = fact[0].upper() + fact[1:]
        if self.block:
            return Problem(kind, self.at, fact, cause)
        return Problem(kind, None, fact, cause, self.at)


def named(block: Block) -> str:
    return f"the {block.shape.name} at {block.address:#x}"


class CheckedHeap:
    """A heap's bytes from `start`. With `roots` of None, nothing is known to be alive or dead."""

    def __init__(
        self, engine: Engine, start: int, memory: bytes, roots: Sequence[int] | None
    ) -> None:
        self.engine, self.roots = engine, roots
        self.region = region = Region(engine, start, memory)
        self.is_walked = can_walk(region)
        self.problems: list[Problem] = []
        """Those of the roots, and then the rest by address."""
        self.live: dict[int, Block] = {}
        """What the roots lead to, by address."""
        # With no roots and no way to walk, whatever looks like a pointer is the only clue.
        clues = region.words if roots is None and not self.is_walked else roots or ()
        self._finds = place_objects(region, filter(None, map(region.pointer, clues)))
        self._placed = set(self._finds)
        self._starts = [find.start for find in self._finds]
        reached = self._follow_roots()
        if not self.is_walked:
            guesses = [find for find in self._finds if roots is None and not find.trouble]
            self._finds = guesses or [find for find in self._finds if find in reached]
        self.objects = [find.block for find in self._finds if find.block]
        """In address order. One with a wrong length has the size that there is room for."""
        if roots is not None or self.is_walked:
            self._check_headers()
        self.problems.sort(key=in_order)

    def heap(self) -> Heap:
        heap = Heap(self.engine)
        for block in self.objects:
            heap.add(block)
        return heap

    def target(self, pointer: Pointer | None) -> Block | None:
        """The object that it leads to, if nothing is wrong with the pointer or the length."""
        find = self.region.find(*pointer) if pointer else None
        return find.block if find in self._placed and find and not find.trouble else None

    def is_bare_address(self, word: int) -> bool:
        find = self._around(word)
        return bool(find and find.block and find.block.address == word)

    def _around(self, address: int) -> Find | None:
        index = bisect_right(self._starts, address) - 1
        return self._by_index[index] if index >= 0 and address < self._by_index[index].end else None

    # Pointers and values

    def _follow_roots(self) -> set[Find]:
        region, case_of = self.region, self.engine.layout.case
        self._by_index = self._finds
        roots = [(at, word, region.pointer(word)) for at, word in enumerate(self.roots or ())]
        reached: set[Find] = set()
        queue: deque[Find | None] = deque([None])
        while queue:
            holder = queue.popleft()
            block = holder.block if holder else None
            for at, word, pointer in region.contents(block) if block else () if holder else roots:
                find = region.find(*pointer) if pointer else None
                if find and find in self._placed:
                    if find not in reached:
                        reached.add(find)
                        queue.append(find)
                elif holder and holder.trouble:
                    continue  # These may not be its slots at all.
                elif pointer:
                    self.problems.append(self._astray(Place(at, block), pointer, find))
                elif case_of(word).kind in ("invalid", "internal"):
                    self._check_value(Place(at, block), word)
            if block:
                self.live[block.address] = block
        return reached

    def _astray(self, place: Place, pointer: Pointer, find: Find | None) -> Problem:
        region, (address, case) = self.region, pointer
        if not find:
            side = "below the start" if address < region.end else "past the end"
            cause = f"{_NOT_UPDATED}, and the pointer was not updated."
            if not region.is_near(address):
                cause = "It is far from the heap: is it a raw number or a code address?"
            return place.problem("outside", f"points at {address:#x}, {side} of the heap", cause)
        cause = f"{_NOT_UPDATED}; or a tag was added in words, not bytes."
        around = self._around(find.start)
        if not (around and around.block):
            where = "where no object starts"
        elif around.start == find.start:
            where = (
                f"as a {case.name if case else 'link'}, but a {around.block.shape.name} is there"
            )
            cause = "A pointer that moves must keep its own tag."
        else:
            distance = count(abs(address - around.block.address), "byte")
            where = f"{distance} into {named(around.block)}"
        return place.problem("interior", f"points at {address:#x}, {where}", cause)

    def _check_value(self, place: Place, word: int) -> None:
        if self.region.is_forwarding(word):
            cause = "Store the new pointer here; a forwarding word belongs in the old object."
            self.problems.append(
                place.problem("stale", f"holds {word:#x}, a forwarding word", cause)
            )
        elif self.engine.layout.case(word).kind == "invalid":
            cause = "Usually it was never set, or a raw word was written over it."
            cause = UNTAGGED if self.is_bare_address(word) else cause
            self.problems.append(
                place.problem("invalid", f"holds {word:#x}, which is no value", cause)
            )

    # Lengths and marks

    def _check_headers(self) -> None:
        marked = []
        for find in self._finds:
            if find.trouble:
                self.problems.append(self._broken(find))
            elif find.block and (at := mark_in(find.block)) is not None:
                marked.append((self.region.word_around(at), find.block))
        live = self.live.keys() or {block.address for block in self.objects}
        is_everywhere = len(marked) > _MARKS_BY_CHANCE and live <= {b.address for _, b in marked}
        for at, block in marked[:1] if is_everywhere else marked:
            fact = f"The gc field of {named(block)} is still {self.region.word_at(at):#x}, not 0"
            if is_everywhere:
                fact += f", and {count(len(marked) - 1, 'other')} are set too"
            self.problems.append(Problem("stale", at, fact, _UNCLEARED))

    def _broken(self, find: Find) -> Problem:
        assert find.trouble
        region, (fault, cause, at, shape) = self.region, find.trouble
        name = (
            f"{shape.name if shape else 'object'} at {find.start + (shape.lead if shape else 0):#x}"
        )
        at = region.word_around(at) if fault == "length" else find.start
        word = region.word_at(at)
        if at == find.start and fault != "unreadable" and region.is_forwarding(word, shape):
            fact = f"The {name} starts with {word:#x}, a forwarding word"
            cause = "This is the old copy, or the word was written before the object was copied."
            return Problem("stale", at, fact, cause)
        if fault == "header":
            fact = f"The {name} starts with {word:#x}, which is no object's header"
            test = shape.members[0].test if shape and shape.members[0].bit_fields else None
            if test and ((word ^ test.match) & test.mask).bit_count() == 1:
                return Problem("stale", at, fact, "One bit is wrong: was a mark left there?")
            return Problem("invalid", at, fact, "Usually a store or a copy ran over it.")
        if fault == "unreadable":
            fact = f"The {name} runs past the end of the heap"
            return Problem("length", at, fact, "Was the dump cut short, or the free pointer?")
        cause = cause.replace("is wild", "takes it past the end of the heap")
        return Problem("length", at, f"The {name} is broken: {cause}", _WRONG_LENGTH)


def in_order(problem: Problem) -> tuple[int, int]:
    return (-1, problem.root or 0) if problem.address is None else (problem.address, 0)
