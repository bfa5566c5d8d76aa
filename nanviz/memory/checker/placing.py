"""Decides where the objects lie, when the pointers and the lengths may disagree.

If a pointer leads into the middle of an object, either the pointer is wrong or that object's
length is. To believe the wrong one would make nonsense of all that follows, so each side is tried
on the evidence: whether its slots hold values, and whether other objects follow on from its end.
"""

from collections import deque
from collections.abc import Iterable
from functools import cache
from math import gcd

from nanviz.memory.checker.headers import mark_in
from nanviz.memory.checker.region import Find, Region
from nanviz.memory.foreign import Trouble

_SLOTS_TRIED = 64
_OBJECTS_TRIED = 4
_WORDS_TRIED = 8


class Placer:
    def __init__(self, region: Region, roots: Iterable[int]) -> None:
        self.region, self.walks = region, region.can_walk
        self._waiting = deque(sorted(self._gather(roots), key=lambda f: (f.start, bool(f.trouble))))
        self._placed: list[Find] = []
        self._is_sound = cache(self._holds_values)

    def _gather(self, roots: Iterable[int]) -> list[Find]:
        """All that the roots lead to, if every pointer and every length is believed."""
        region, finds = self.region, []
        grain = gcd(*(shape.room.align for shape in region.shapes)) or 1
        queue = deque(filter(None, map(region.follow, roots)))
        while queue:
            find = queue.popleft()
            if not region.holds(find) or (
                find.start % grain and (find.start - region.start) % grain
            ):
                continue
            find.votes += 1
            if find.votes == 1:
                finds.append(find)
                if find.trouble:
                    self._cut(find, region.next_pointed_at(find.start))
                if find.block:
                    queue += [target for _, _, target in region.slots(find.block) if target]
        return finds

    def place(self) -> list[Find]:
        """In address order, and none overlaps. One with `trouble` is cut to the room it has."""
        at = self.region.start
        while find := self._next(at):
            if not self.walks and self._is_inside_garbage(find, at):
                continue
            if find.trouble or (self.walks and not find.block):
                at = self._blame(find, self.region.next_pointed_at(find.start))
            elif rival := self._winning_rival(find, at):
                if self.walks or (rival.start > find.start and _has_length(find)):
                    at = self._blame(find, rival.start)
            else:
                self._placed.append(find)
                at = find.end
        for find in self._placed:
            find.is_placed = True
        return self._placed

    def _next(self, at: int) -> Find | None:
        while self._waiting and self._waiting[0].start < at:
            self._waiting.popleft()
        if self.walks and at < self.region.walk_end:
            return self.region.walk_to(at)
        return self._waiting.popleft() if self._waiting else None

    # Weighing the evidence

    def _winning_rival(self, find: Find, at: int) -> Find | None:
        """A pointer into this object that is more believable than the object is."""
        while self._waiting and (rival := self._waiting[0]).start < find.end:
            is_in_the_running = rival is not find and rival.block and not rival.trouble
            if is_in_the_running and self._beats(rival, find, find.start == at):
                return rival
            self._waiting.popleft()
        return None

    def _beats(self, rival: Find, find: Find, follows_on: bool) -> bool:
        lead = self._score(rival) + (rival.votes > 1) - self._score(find)
        if rival.start == find.start or not _has_length(find):
            # No length is in doubt, so one of two pointers is wrong.
            follows_on = follows_on and rival.start > find.start
            return not self.walks and lead > (find.votes > 1) + follows_on
        if lead:
            return lead > 0
        # It is seldom chance that makes a whole object, unless of one word or a row of zeros.
        size = self.region.word_size
        is_chance = self.region.is_filled(rival.start - 2 * size, rival.start + size)
        is_chance = is_chance or rival.end - rival.start == size
        return not is_chance and (rival.end >= find.end or self._fits(rival))

    def _score(self, find: Find) -> int:
        return 2 * self._is_sound(find) + 2 * self._fits(find)

    def _holds_values(self, find: Find) -> bool:
        if not find.block or find.trouble or mark_in(find.block) is not None:
            return False
        region, case_of = self.region, self.region.engine.layout.case
        return all(
            region.holds(target) if target else case_of(word).kind not in ("invalid", "internal")
            for _, word, target in region.slots(find.block, _SLOTS_TRIED)
        )

    def _fits(self, find: Find) -> bool:
        """Whether what follows it is what should."""
        for _ in range(_OBJECTS_TRIED):
            if not self.walks or find.end >= self.region.walk_end:
                return self.walks or self.region.is_pointed_at(find.end)
            find = self.region.walk_to(find.end)
            if not self._is_sound(find) or self.region.next_pointed_at(find.start) < find.end:
                return False
        return True

    def _is_inside_garbage(self, find: Find, floor: int) -> bool:
        """Whether it is unsound, and a sound object of its case starts just below and covers it."""
        if find.start == floor or find.votes > 1 or self._is_sound(find):
            return False
        region, step = self.region, self.region.word_size
        for distance in range(step, find.start - floor + 1, step)[:_WORDS_TRIED]:
            below = region.find(find.address - distance, find.case)
            if below.end > find.start and self._is_sound(below):
                return region.is_pointed_at(below.start) or (
                    below.end == region.next_pointed_at(find.start)
                )
        return False

    # Placing the blame

    def _blame(self, find: Find, end: int) -> int:
        """Gives the place to go on from, which is `end` unless the walk went astray earlier."""
        region = self.region
        if not find.votes:
            is_long = end - find.start > region.word_size
            if region.is_filled(find.start, end) and (is_long or not region.word_at(find.start)):
                return end
            find = self._first_astray(find)
            end = min(end, region.next_pointed_at(find.start))
        if (block := find.block) and not find.trouble:
            length = block.shape.numbers.get(block.shape.counter or "")
            at = find.start + (block.plan.offsets[length.member] if length else 0)
            fault = "stops short of" if find.end < end else "takes it into"
            what = "the end of the heap" if end == region.end else "the next object"
            cause = f"its length, {block.body_items:,}, {fault} {what}"
            find.trouble = Trouble("length", cause, at, block.shape)
        find.trouble = find.trouble or Trouble("header", "", find.start)
        self._cut(find, end)
        self._placed.append(find)
        return end

    def _first_astray(self, last: Find) -> Find:
        """The object before the first that looks like none, since the last that is pointed at."""
        run, placed = [last], self._placed
        while placed and not (placed[-1].trouble or self.region.is_pointed_at(run[-1].start)):
            run.append(placed.pop())
        while len(run) > 1 and not (_has_length(run[-1]) and self._looks_like_none(run[-2])):
            placed.append(run.pop())
        return run[-1]

    def _looks_like_none(self, find: Find) -> bool:
        if find.trouble and find.trouble.fault == "length" and (shape := find.trouble.shape):
            return mark_in(self.region.block(find.address, shape.plan())) is not None
        return not find.block or mark_in(find.block) is not None

    def _cut(self, find: Find, end: int) -> None:
        """Give it as many items as there is room for, so that what it points at stays alive."""
        find.end, find.block = end, None
        if find.trouble and find.trouble.fault != "header" and (shape := find.trouble.shape):
            spare = end - find.start - shape.plan().used
            if spare >= 0 and not shape.has_arrays_apart:
                each = shape.item_size * max(1, shape.arrays_in_step)
                items = spare // each if shape.counter else 0
                find.block = self.region.block(find.address, shape.plan(items))


def _has_length(find: Find) -> bool:
    return find.block is not None and bool(find.block.shape.count_names)
