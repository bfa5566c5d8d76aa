"""Follows the roots through one heap, and says what is wrong with it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property

from nanviz.definition.engine import Engine
from nanviz.definition.loader import with_base
from nanviz.errors import InputError, NanvizError
from nanviz.memory.blocks import Block
from nanviz.memory.checker import problems as usually
from nanviz.memory.checker.headers import mark_in
from nanviz.memory.checker.placing import Placer
from nanviz.memory.checker.problems import Problem, in_slot, named
from nanviz.memory.checker.region import Find, Region
from nanviz.memory.heap import Heap
from nanviz.wording import count

_MARKS_BY_CHANCE = 2


def based(engine: Engine, base: int | None) -> Engine:
    """The engine to read a dump with. With no base, no relative pointer could be followed."""
    if not engine.has_relative_addresses:
        return engine
    if base is None:
        raise InputError(f"{engine.name}'s addresses are relative; add a line base: ADDRESS")
    return with_base(engine, base)


class CheckedHeap:
    """A heap's bytes from `start`. With `roots` of None, nothing is known to be alive or dead."""

    def __init__(
        self, engine: Engine, start: int, memory: bytes, roots: Sequence[int] | None
    ) -> None:
        self.engine, self.roots = engine, roots
        self.region = region = Region(engine, start, memory, roots or ())
        # With no roots and no way to walk, whatever looks like a pointer is the only clue.
        is_guessed = roots is None and not region.can_walk
        self._finds = Placer(region, region.words if is_guessed else region.roots).place()
        reached: set[Find] = set()
        problems = list(self._follow_roots(reached))
        if is_guessed:
            known = [find for find in self._finds if not find.trouble]
        else:
            known = [find for find in self._finds if region.can_walk or find in reached]
        self.objects = [find.block for find in known if find.block]
        """In address order. One with a wrong length has the size that there is room for."""
        self.live = {f.address: f.block for f in known if f.block and f in reached}
        """What the roots lead to, by address."""
        if not is_guessed:
            problems += [self._broken(find) for find in known if find.trouble]
            problems += self._marks([f.block for f in known if f.block and not f.trouble])
        self.problems = sorted(problems, key=lambda problem: problem.order)

    def heap(self) -> Heap:
        """For a picture or a collector."""
        heap = Heap.foreign(self.engine, self.region.start, self.region.memory)
        for block in self.objects:
            heap.add(block)
        return heap

    @property
    def is_unrecognised(self) -> bool:
        """Whether no word of it is, or points at, an object of this engine."""
        region = self.region
        return (
            not self.objects
            and region.next_pointed_at(region.start - 1) == region.end > region.start
        )

    @cached_property
    def is_fully_described(self) -> bool:
        """If not, what seems to be garbage may be held by something that cannot be read."""
        is_unknown = (find.votes and not (find.block or find.trouble) for find in self._finds)
        return not any(is_unknown) and not any(map(self.region.hides_pointers, self.live.values()))

    @property
    def is_undecided(self) -> bool:
        """Whether it has no problem only so far as it could be read."""
        is_answered = self.roots is None or self.problems or self.is_unrecognised
        return not (is_answered or self.is_fully_described)

    @property
    def named_roots(self) -> dict[str, int]:
        return {f"r{number}": word for number, word in enumerate(self.roots or (), 1)}

    def must_be_collectable(self, how_to_give_roots: str) -> None:
        if self.roots is None:
            raise NanvizError(f"a collector needs roots; {how_to_give_roots}")
        if any(block.plan.places != block.plan.offsets for block in self.live.values()):
            raise NanvizError("cannot collect objects whose arrays lie apart from them")
        if not self.is_fully_described:
            raise NanvizError(f"cannot collect what {self.engine.name}'s file does not describe")

    def live_spans(self) -> Iterator[tuple[range, Block]]:
        """The bytes of each live object, and of any array of its that lies apart, in no order."""
        for block in self.live.values():
            start, plan = block.start, block.plan
            yield range(start, start + plan.size), block
            if not block.shape.has_arrays_apart:
                continue
            for index, items in enumerate(plan.items):
                span = plan.span(index)
                if items and span.start not in range(plan.size):
                    yield range(start + span.start, start + span.stop), block

    def sound(self, find: Find | None) -> Block | None:
        """The object, if nothing is wrong with the pointer that found it or with its length."""
        return find.block if find and find.is_placed and not find.trouble else None

    def around(self, address: int) -> Block | None:
        index = bisect_right(self._finds, address, key=lambda find: find.start) - 1
        return self._finds[index].block if index >= 0 and address < self._finds[index].end else None

    # Pointers and values

    def _follow_roots(self, reached: set[Find]) -> Iterator[Problem]:
        case_of = self.engine.layout.case
        # An object with a wrong length is followed in silence: those may not be its slots at all.
        queue: deque[tuple[Block | None, bool]] = deque([(None, True)])
        while queue:
            block, is_trusted = queue.popleft()
            for at, word, find in self.region.slots(block):
                if find and find.is_placed and find not in reached:
                    reached.add(find)
                    if find.block:
                        queue.append((find.block, not find.trouble))
                elif is_trusted and find and not find.is_placed:
                    yield self.astray(block, at, find)
                elif is_trusted and not find and case_of(word).kind in ("invalid", "internal"):
                    yield from self._no_value(block, at, word)

    def astray(self, holder: Block | None, at: int, find: Find) -> Problem:
        region, fact = self.region, f"points at {find.address:#x}"
        if not region.holds(find):
            side = "below the start" if find.start < region.start else "past the end"
            cause = f"{usually.PERHAPS_MOVED}, and the pointer was not updated."
            cause = cause if region.is_near(find.address) else usually.FAR
            return in_slot(holder, at, "outside", f"{fact}, {side} of the heap", cause)
        cause = f"{usually.PERHAPS_MOVED}, or a tag was added in words, not bytes."
        if not (around := self.around(find.start)):
            fact += ", where no object starts"
        elif around.address == find.address and find.case:
            fact += f" with the {find.case.name} tag, but a {around.shape.name} is there"
            cause = usually.RETAGGED
        else:
            fact += f", {count(find.start - around.start, 'byte')} into {named(around)}"
        return in_slot(holder, at, "interior", fact, cause)

    def lost_array(self, find: Find, cause: str) -> Problem | None:
        if not (lost := self.region.lost_arrays.get(find.address)):
            return None
        fact = f"{lost.field} at {find.address:#x} points at {lost.leads_to:#x}, outside the heap"
        return Problem("outside", lost.at, fact, cause)

    def _no_value(self, holder: Block | None, at: int, word: int) -> Iterator[Problem]:
        case, fact = self.engine.layout.case(word), f"holds {word:#x}"
        if case is self.engine.collector.forward or self.region.is_forwarding(word):
            yield in_slot(
                holder, at, "stale", f"{fact}, a forwarding word", usually.FORWARD_IN_SLOT
            )
        elif case.kind == "invalid":
            cause = usually.UNTAGGED if self.region.is_bare_address(word) else usually.UNSET
            yield in_slot(holder, at, "invalid", f"{fact}, which is no value", cause)

    # Lengths and marks

    def _marks(self, blocks: Sequence[Block]) -> Iterator[Problem]:
        region = self.region
        marked = {block: found for block in blocks if (found := mark_in(block))}
        # A collector that clears none has made one mistake.
        is_everywhere = len(marked) > _MARKS_BY_CHANCE and all(
            block in marked for block in self.live.values() or blocks
        )
        for block, (at, mark) in marked.items():
            at = region.word_around(at)
            fact = f"the gc field of {named(block)} was left set ({mark:#x})"
            others = f", as were {len(marked) - 1:,} others" if is_everywhere else ""
            yield Problem("stale", at, fact + others, usually.UNCLEARED)
            if is_everywhere:
                break
        for block in blocks if self.engine.collector.forward else ():
            first = block.shape.members[0]
            is_number = first.holds in ("unsigned", "signed") and first.size == region.word_size
            is_free = is_number and first.name not in ("data", "gc")
            if is_free and region.is_forwarding(word := region.word_at(block.start)):
                fact = f"{named(block)} starts with {word:#x}, a forwarding word"
                yield Problem("stale", block.start, fact, usually.FORWARDED)

    def _broken(self, find: Find) -> Problem:
        assert find.trouble
        region, (fault, cause, at, shape) = self.region, find.trouble
        name = f"the {shape.name if shape else 'object'} at {find.address:#x}"
        at = region.word_around(at) if fault == "length" else find.start
        word = region.word_at(at)
        if fault == "unreadable" and (lost := self.lost_array(find, usually.UNSET)):
            return lost
        if fault == "unreadable":
            return Problem("length", at, f"{name} runs past the end of the heap", usually.CUT_SHORT)
        first = region.word_at(find.start)
        if region.is_forwarded(find) if at == find.start else region.is_forwarding(first):
            fact = f"{name} starts with {first:#x}, a forwarding word"
            return Problem("stale", find.start, fact, usually.FORWARDED)
        if fault == "length":
            cause = cause.replace("is wild", "takes it past the end of the heap")
            return Problem("length", at, f"{name} is broken: {cause}", usually.WRONG_LENGTH)
        fact = f"{name} starts with {word:#x}, which is not its header"
        test = shape.members[0].test if shape and shape.members[0].bit_fields else None
        is_blank = not word and not region.word_at(at + region.word_size)
        if test and not is_blank and ((word ^ test.match) & test.mask).bit_count() == 1:
            return Problem("stale", at, fact, usually.ONE_BIT)
        return Problem("invalid", at, fact, usually.OVERRUN)
