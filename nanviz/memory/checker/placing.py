"""Decides where the objects lie, when the pointers and the lengths may disagree.

If a pointer leads into the middle of an object, either the pointer is wrong or that object's
length is. To believe the wrong one would make nonsense of all that follows, so each side is tried
on the evidence: whether its slots hold values, and whether another object starts where it ends.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, islice
from math import gcd

from nanviz.definition.shapes import Shape
from nanviz.memory.blocks import Block
from nanviz.memory.checker.region import Find, Pointer, Region
from nanviz.memory.foreign import Trouble

LONG_RUN = 8
"""So many equal words at the end of a dump are free space."""
_SLOTS_TRIED = 64


def place_objects(region: Region, pointers: Iterable[Pointer]) -> list[Find]:
    """In address order, and none overlaps. One that has `trouble` is cut to the room it has."""
    return _Placer(region, pointers).place()


def can_walk(region: Region) -> bool:
    """Whether each object's own bytes say what it is, and so where the next one starts."""
    shapes = [shape for shape in region.engine.objects if shape.is_read]
    if not shapes or region.has_unknown_objects:
        return False
    if any(s.room.approximate or any(member.apart for member in s.members) for s in shapes):
        return False
    return all(a.case is b.case or _differ(a, b) for a, b in combinations(shapes, 2))


def _differ(one: Shape, other: Shape) -> bool:
    for a, b in zip(one.members, other.members, strict=False):
        if a.test and b.test and not a.test.overlaps(b.test):
            return True
        if a.size != b.size or a.length is not None or b.length is not None:
            break
    return False


def mark_in(block: Block) -> int | None:
    """The address of the collector's field, if it is not zero."""
    shape = block.shape
    index: int | None
    if (number := shape.numbers.get("gc")) and number.bits:
        index, bits = number.member, (1 << number.bits.high + 1) - (1 << number.bits.low)
    elif (index := shape.index_of("gc")) is not None:
        bits = -1
    else:
        return None
    span = block.plan.span(index)
    is_set = int.from_bytes(block.memory[span], "little") & bits
    return block.start + span.start if is_set else None


def free_space(region: Region) -> int:
    """Where the run of equal words that ends the region starts."""
    words = region.words
    run = next((n for n, word in enumerate(reversed(words)) if word != words[-1]), len(words))
    return region.end - run * region.word_size


class _Placer:
    def __init__(self, region: Region, pointers: Iterable[Pointer]) -> None:
        self.region, self.walks = region, can_walk(region)
        self.shapes = [shape for shape in region.engine.objects if shape.is_read]
        self.placed: list[Find] = []
        self.waiting = deque(sorted(self._gather(pointers), key=lambda find: find.start))
        free = free_space(region)
        self.walk_end = free if region.end - free >= LONG_RUN * region.word_size else region.end

    def _gather(self, pointers: Iterable[Pointer]) -> list[Find]:
        """All that the roots lead to, if every pointer and every length is believed."""
        region, queue, finds = self.region, deque(pointers), []
        grain = gcd(*(shape.room.align for shape in self.shapes)) or 1
        while queue:
            if not (find := region.find(*queue.popleft())):
                continue
            if find.start % grain and (find.start - region.start) % grain:
                continue
            find.votes += 1
            if find.votes == 1:
                finds.append(find)
                if find.trouble and not self.walks:
                    self._cut(find, region.next_pointed_at(find.start))
                if find.block:
                    queue += [pointer for _, _, pointer in region.contents(find.block) if pointer]
        return finds

    def place(self) -> list[Find]:
        at = self.region.start
        while find := self._next(at):
            if find.block and not find.trouble and not (rival := self._winning_rival(find, at)):
                self.placed.append(find)
                at = find.end
            elif find.block and not find.trouble:
                assert rival
                if (rival.start > find.start and _has_count(find)) or self.walks:
                    self._blame(find, rival.start)
                at = rival.start
            elif find.trouble or self.walks:
                at = self.region.next_pointed_at(find.start)
                if self.walks or not self._is_inside_garbage(find):
                    self._blame(find, at)
            else:
                self.placed.append(find)
                at = find.end
        return self.placed

    def _next(self, at: int) -> Find | None:
        while self.waiting and self.waiting[0].start < at:
            self.waiting.popleft()
        if self.walks and at < self.walk_end:
            return self._walk_to(at)
        return self.waiting.popleft() if self.waiting else None

    def _walk_to(self, at: int) -> Find:
        """The object that starts there, or else why none does."""
        finds = []
        for shape in self._one_for_each_case:
            address = at + shape.lead
            address += (shape.address.origin - address) % shape.address.alignment
            if find := self.region.find(address, shape.case):
                if find.block or (find.trouble and find.trouble.fault != "header"):
                    return find
                finds.append(find)
        nothing = Find(at, at + self.region.word_size, None, None)
        return max([*finds, nothing], key=lambda find: find.votes)

    @cached_property
    def _one_for_each_case(self) -> Sequence[Shape]:
        return list({(id(shape.case), shape.lead): shape for shape in self.shapes}.values())

    # Weighing the evidence

    def _winning_rival(self, find: Find, at: int) -> Find | None:
        """A pointer into this object that is more believable than the object is."""
        score = None
        while self.waiting and (rival := self.waiting[0]).start < find.end:
            if rival is not find and rival.block and not rival.trouble:
                score = self._score(find) if score is None else score
                if self._beats(rival, find, score, find.start == at):
                    return rival
            self.waiting.popleft()
        return None

    def _beats(self, rival: Find, find: Find, score: int, follows_on: bool) -> bool:
        lead = self._score(rival) + (rival.votes > 1) - score
        if rival.start == find.start or not _has_count(find):
            # No length is in doubt, so one of two pointers is wrong.
            follows_on = follows_on and rival.start > find.start
            return not self.walks and lead > (find.votes > 1) + follows_on
        # Any zero reads as an empty object, but it is seldom chance that makes a full one.
        assert rival.block
        is_full = rival.block.plan.used > rival.block.shape.plan().used or not _has_count(rival)
        return lead > 0 or (lead == 0 and is_full and (rival.end >= find.end or self._fits(rival)))

    def _score(self, find: Find) -> int:
        return 2 * self._is_sound(find) + self._fits(find)

    def _is_sound(self, find: Find) -> bool:
        if not find.block or find.trouble or mark_in(find.block):
            return False
        region, case_of = self.region, self.region.engine.layout.case
        return all(
            region.start <= pointer[0] <= region.end
            if pointer
            else case_of(word).kind not in ("invalid", "internal")
            for _, word, pointer in islice(region.contents(find.block), _SLOTS_TRIED)
        )

    def _fits(self, find: Find) -> bool:
        """Whether something else starts where it ends."""
        if self.walks and find.end < self.walk_end:
            return self._is_sound(self._walk_to(find.end))
        return self.walks or self._is_pointed_at(find.end)

    def _is_pointed_at(self, address: int) -> bool:
        return self.region.next_pointed_at(address - 1) <= address

    def _is_inside_garbage(self, find: Find) -> bool:
        """Whether a sound object of the same kind starts just below, and covers this address."""
        if not (find.trouble and (shape := find.trouble.shape)) or find.votes > 1:
            return False
        floor = self.placed[-1].end if self.placed else self.region.start
        for start in range(find.start - shape.room.align, floor - 1, -shape.room.align)[:LONG_RUN]:
            below = self.region.find(start + shape.lead, shape.case)
            if below and below.end > find.start and self._is_sound(below):
                return below.end == self.region.next_pointed_at(find.start)
        return False

    # Placing the blame

    def _blame(self, find: Find, end: int) -> None:
        """Nothing right lies between this and `end`. The walk may have left the road earlier."""
        region = self.region
        if not find.votes:
            rest = set(
                region.words[
                    (find.start - region.start) // region.word_size : (end - region.start)
                    // region.word_size
                ]
            )
            if len(rest) == 1 and (rest == {0} or end - find.start > region.word_size):
                return  # A collector fills free space with one word.
            find = self._first_astray(find)
        if find.block and not find.trouble:
            shape = find.block.shape
            count = shape.numbers.get(shape.counter or "")
            at = find.start + (find.block.plan.offsets[count.member] if count else 0)
            fault = "stops short of" if find.end < end else "takes it into"
            cause = f"its length, {find.block.body_items:,}, {fault} the next object"
            find.trouble = Trouble(
                "length",
                cause.replace("the next object", "the end") if end == region.end else cause,
                at,
                shape,
            )
        find.trouble = find.trouble or Trouble("header", "", find.start)
        self._cut(find, end)
        self.placed.append(find)

    def _first_astray(self, last: Find) -> Find:
        """The object before the first that looks like none, since the last that is pointed at."""
        run = [last]
        while (
            self.placed and not self._is_pointed_at(run[-1].start) and not self.placed[-1].trouble
        ):
            run.append(self.placed.pop())
        while len(run) > 1 and not (_has_count(run[-1]) and self._looks_like_none(run[-2])):
            self.placed.append(run.pop())
        return run[-1]

    def _looks_like_none(self, find: Find) -> bool:
        if find.block:
            return mark_in(find.block) is not None
        shape = find.trouble.shape if find.trouble else None
        if shape and find.trouble and find.trouble.fault == "length":
            return mark_in(self.region.block(find.start + shape.lead, shape.plan())) is not None
        return (
            not self.region.is_forwarding(self.region.word_at(find.start), shape)
            or self.region.pointer(self.region.word_at(find.start)) is not None
        )

    def _cut(self, find: Find, end: int) -> None:
        """Give it as many items as there is room for, so that what it points at stays alive."""
        find.end, find.block = end, None
        if find.trouble and find.trouble.fault != "header" and (shape := find.trouble.shape):
            spare = end - find.start - shape.plan().used
            if spare >= 0 and not any(member.apart for member in shape.members):
                items = (
                    spare // (shape.item_size * max(1, shape.arrays_in_step))
                    if shape.counter
                    else 0
                )
                find.block = self.region.block(find.start + shape.lead, shape.plan(items))


def _has_count(find: Find) -> bool:
    return find.block is not None and bool(find.block.shape.count_names)
