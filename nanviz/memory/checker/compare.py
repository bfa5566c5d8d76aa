"""Judges a collection by its graph: the same objects from the same roots, wherever they now lie.

Both heaps are followed in step, and each old object is paired with its copy. One wrong pointer
would pair two strangers and make all their children differ, so a pair that looks doubtful waits
until every sure one has been made.
"""

from collections import Counter, deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

from nanviz.memory.blocks import Block
from nanviz.memory.checker.check import UNTAGGED, CheckedHeap, Place, Problem, in_order, named
from nanviz.memory.checker.placing import LONG_RUN, free_space
from nanviz.memory.checker.region import Pointer
from nanviz.memory.values import glance
from nanviz.wording import count

_NOT_UPDATED = "This is where the object was before it moved: the pointer was not updated."
_RAW = "A collector copies this as it is, even if it looks like a pointer."
_LOOK_AHEAD = 3
_SLOTS_TRIED = 4

_Slot = tuple[int, int, Pointer | None]


class _Edge(NamedTuple):
    """One slot or root, as it was and as it is."""

    at: int
    holder: Block | None
    old_word: int
    new_word: int
    old: Block | None
    new: Block | None


def judge(before: CheckedHeap, after: CheckedHeap) -> list[Problem]:
    """Every problem of the second heap, by itself or as a collection of the first."""
    return sorted(_Judge(before, after).problems(), key=in_order)


class _Judge:
    def __init__(self, before: CheckedHeap, after: CheckedHeap) -> None:
        self.before, self.after = before, after
        self.found = {(problem.address, problem.root): problem for problem in after.problems}
        self.copies: dict[Block, Block] = {}
        self.originals: dict[Block, Block] = {}
        self.sure: deque[_Edge] = deque()
        self.doubtful: list[tuple[int, int, int, _Edge]] = []
        self.doubts = 0

    def problems(self) -> Iterator[Problem]:
        old, new = self.before.roots or (), self.after.roots or ()
        if len(old) != len(new):
            fact = f"There were {count(len(old), 'root')}, and there are {len(new):,}"
            yield Problem("changed", None, fact, "Print the same roots in both, in one order.")
        elif self.after.roots is not None:
            self.sure += self._edges(None, _root_slots(self.before), _root_slots(self.after))
            self._pair_all()
            # What a wrong pointer has lost looks like garbage, and is no second mistake.
            if not self.found:
                yield from self._kept()
        yield from self.found.values()

    def _edges(
        self, holder: Block | None, old: Iterator[_Slot], new: Iterator[_Slot]
    ) -> Iterator[_Edge]:
        for (_, old_word, was), (at, new_word, now) in zip(old, new, strict=False):
            if was or now or old_word != new_word:
                yield _Edge(
                    at, holder, old_word, new_word, self.before.target(was), self.after.target(now)
                )

    def _inside(self, old: Block, new: Block) -> Iterator[_Edge]:
        return self._edges(new, self.before.region.contents(old), self.after.region.contents(new))

    def _pair_all(self) -> None:
        before, after = _referrers(self.before), _referrers(self.after)
        while self.sure or self.doubtful:
            if not self.sure:
                self._settle(heappop(self.doubtful)[-1])
                continue
            edge = self.sure.popleft()
            old, new = edge.old, edge.new
            if (
                not (old and new)
                or old in self.copies
                or new in self.originals
                or (before[old] == after[new] and not self._unlikeness(old, new, 0))
            ):
                self._settle(edge)
            else:
                self.doubts += 1
                unlikeness = self._unlikeness(old, new, _LOOK_AHEAD)
                heappush(self.doubtful, (unlikeness, new.address, self.doubts, edge))

    def _unlikeness(self, old: Block, new: Block, depth: int) -> int:
        """Roughly how many values differ, in these two and in what they point at."""
        if old.shape is not new.shape or old.plan.items != new.plan.items:
            return 8 << depth
        total = 0
        slots = [
            islice(heap.region.contents(block), _SLOTS_TRIED)
            for heap, block in ((self.before, old), (self.after, new))
        ]
        for edge in self._edges(new, *slots):
            if not (edge.old and edge.new):
                total += 2**depth * (edge.old_word != edge.new_word)
            elif depth:
                total += self._unlikeness(edge.old, edge.new, depth - 1)
        return total

    def _settle(self, edge: _Edge) -> None:
        old, new = edge.old, edge.new
        if old and new and self.copies.get(old) is new:
            return
        place = Place(edge.at, edge.holder)
        if not (old and new):
            self._compare_words(place, edge)
        elif old in self.copies and new not in self.originals and not self._unlikeness(old, new, 0):
            fact = f"leads to {new.address:#x}, a second copy of {named(self.copies[old])}"
            cause = "Leave a forwarding word in what is copied, and look for one before copying."
            self._note(place.problem("unshared", fact, cause))
        elif old in self.copies or new in self.originals or old.shape.case is not new.shape.case:
            right = f"{self.copies[old].address:#x}" if old in self.copies else None
            fact = f"leads to {named(new)}, but {named(old)} " + (
                f"is now at {right}" if right else "was another object"
            )
            cause = "Was it given another object's new address?"
            self._note(
                place.problem(
                    "changed", fact, _NOT_UPDATED if edge.old_word == edge.new_word else cause
                )
            )
        else:
            self.copies[old], self.originals[new] = new, old
            if self._same_raw_fields(old, new):
                self.sure += self._inside(old, new)

    def _compare_words(self, place: Place, edge: _Edge) -> None:
        key = (edge.at, None) if edge.holder else (None, edge.at)
        was, now = (
            self.before.region.pointer(edge.old_word),
            self.after.region.pointer(edge.new_word),
        )
        if known := self.found.get(key):
            if edge.old and edge.old_word == edge.new_word:
                self.found[key] = known._replace(cause=_NOT_UPDATED)
        elif edge.old_word != edge.new_word and not (was and now):
            cause = "Only pointers may change: test the whole tag, and the constants, first."
            if was:
                cause = "Every pointer to an object that has moved takes its new address."
                cause = UNTAGGED if self.after.is_bare_address(edge.new_word) else cause
            engine = self.after.engine
            old, new = (
                f"{word:#x}" if pointer else f"{word:#x} ({glance(word, engine, None).phrase})"
                for word, pointer in ((edge.old_word, was), (edge.new_word, now))
            )
            self._note(place.problem("changed", f"was {old}, and is {new}", cause))

    def _same_raw_fields(self, old: Block, new: Block) -> bool:
        """Notes the first that differs. True if their slots can still be compared."""
        shape, plan = old.shape, old.plan
        moved = {offset for offset, _ in plan.inner_pointers}
        for index, member in enumerate(shape.members):
            is_followed = member.holds == "link" or (
                index in shape.slot_members and old.holds_words
            )
            if is_followed or member.name == "gc" or member.is_unmodelled or member.copies:
                continue
            span = plan.span(index)
            was, now = (
                old.memory[span],
                new.memory[new.plan.span(index) if shape is new.shape else span],
            )
            if was != now and span.start not in moved:
                offset = next(
                    (n for n, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), 0
                )
                at = self.after.region.word_around(new.start + span.start + offset)
                old_word = self.before.region.word_at(at - new.start + old.start)
                fact = f"was {old_word:#x}, and is {self.after.region.word_at(at):#x}"
                self._note(Place(at, new).problem("changed", fact, _RAW))
                break
        return shape is new.shape and plan.items == new.plan.items

    def _note(self, problem: Problem) -> None:
        self.found.setdefault((problem.address, problem.root), problem)

    def _kept(self) -> Iterator[Problem]:
        after, region = self.after, self.after.region
        if region.has_unknown_objects:
            return
        has_moved = any(old.address != new.address for old, new in self.copies.items())
        garbage = {self.before.region.word_at(at) for gap in _gaps(self.before) for at in gap}
        free = free_space(region)
        if region.end - free < LONG_RUN * region.word_size and set(region.words[-1:]) <= garbage:
            free = region.end
        kept = []
        for gap in _gaps(after):
            words = [region.word_at(at) for at in gap]
            was = self.before.region.between(gap.start, gap.stop)
            is_swept = (
                not has_moved
                and was != region.between(gap.start, gap.stop)
                and (len(set(words)) == 1 or after.engine.collector.kind == "mark-sweep")
            )
            if gap.start < free and not is_swept:
                kept.append(
                    range(gap.start, min(gap.stop, max(free, gap.start + gap.step)), gap.step)
                    if gap.stop == region.end and region.end - free >= LONG_RUN * region.word_size
                    else gap
                )
        if kept:
            first = kept[0].start
            block = next((b for b in after.objects if b.start == first), None)
            is_blank = len({region.word_at(at) for at in kept[0]}) == 1 and has_moved
            what = named(block) if block and not is_blank else f"the word at {first:#x}"
            size = count(sum(map(len, kept)), "word")
            fact = f"No root leads to {what}, yet it is still there ({size} of garbage in all)"
            cause = "Start from the roots alone: what only garbage points at is garbage too."
            if is_blank:
                cause = "Nothing was copied here: did the free pointer advance twice?"
            yield Problem("kept", first, fact, cause)


def _root_slots(heap: CheckedHeap) -> Iterator[_Slot]:
    return ((at, word, heap.region.pointer(word)) for at, word in enumerate(heap.roots or ()))


def _referrers(heap: CheckedHeap) -> Counter[Block | None]:
    slots = [_root_slots(heap), *map(heap.region.contents, heap.live.values())]
    return Counter(heap.target(pointer) for each in slots for _, _, pointer in each if pointer)


def _gaps(heap: CheckedHeap) -> Iterator[range]:
    """The addresses of each run of words that are in no live object."""
    region, at = heap.region, heap.region.start
    for block in heap.objects:
        if block.address in heap.live:
            if block.start - at >= max(region.word_size, block.shape.address.alignment):
                yield range(at, block.start, region.word_size)
            at = block.start + block.size
    if region.end - at >= region.word_size:
        yield range(at, region.end, region.word_size)
