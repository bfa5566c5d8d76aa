"""Judges a collection by its graph: the same objects from the same roots, wherever they now lie.

Both heaps are followed in step, and each old object is paired with its copy. One wrong pointer
would pair two strangers and make all their children differ, so a pair that looks doubtful waits
until every sure one has been made.
"""

from collections import deque
from collections.abc import Iterator
from functools import cached_property

from nanviz.definition.objects.shapes import round_up
from nanviz.memory.blocks import Block
from nanviz.memory.checker import problems as usually
from nanviz.memory.checker.check import CheckedHeap
from nanviz.memory.checker.mending import mended
from nanviz.memory.checker.problems import Problem, ProblemKind, in_slot, named
from nanviz.memory.checker.region import Slot
from nanviz.memory.values import glance
from nanviz.wording import count

_SLOTS_TRIED = 4
_LONG_RUN = 8

_Edge = tuple[Block | None, Slot, Slot]
"""A new object, and one of its slots as it was and as it is. The roots are in no object."""


def judge(before: CheckedHeap, after: CheckedHeap) -> list[Problem]:
    """Every problem of the second heap, by itself or as a collection of the first."""
    was, now = len(before.region.roots), len(after.region.roots)
    if was != now:
        fact = f"the first dump has {count(was, 'root')}, and the second has {now:,}"
        return [Problem("changed", None, fact, usually.OTHER_ROOTS), *after.problems]
    if after.roots is None:
        return after.problems
    pairing = _Pairing(before, after)
    problems = sorted(pairing.problems.values(), key=lambda problem: problem.order)
    if problems:  # What a wrong pointer has lost looks like garbage, and is no second mistake.
        return _in_one_word(problems, before, after) or _left_over(before, after) or problems
    has_moved = any(old.address != new.address for old, new in pairing.copies.items())
    return _kept(before, after, has_moved)


def _in_one_word(problems: list[Problem], before: CheckedHeap, after: CheckedHeap) -> list[Problem]:
    """The problem that accounts for all of them, if there is one."""
    if before.problems or not (found := mended(before, after.region)):
        return []
    right, address, root = found
    holder, at = (None, root) if address is None else (right.around(address), address)
    word = after.region.word_at(at) if holder else after.region.roots[at]
    here = [problem for problem in problems if problem.order == ((at, 0) if holder else (-1, at))]
    meant = next((find for place, _, find in right.region.slots(holder) if place == at), None)
    if not (meant and meant.block and (find := right.region.follow(word))):
        if here or not holder:
            return here
        fact = f"should be {right.region.word_at(at):#x}, and is {word:#x}"
        return [in_slot(holder, at, "changed", fact, usually.OVERRUN)]
    if target := right.sound(find):
        fact = f"leads to {named(target)}, and should lead to {named(meant.block)}"
        problem = in_slot(holder, at, "changed", fact, usually.MIXED_UP)
    else:
        problem = right.astray(holder, at, find)
    was = before.sound(before.region.follow(word))
    is_old = was and before.region.likeness(was) == right.region.likeness(meant.block)
    return [problem._replace(cause=usually.MOVED) if is_old else problem]


def _left_over(before: CheckedHeap, after: CheckedHeap) -> list[Problem]:
    """A dump that goes on past the free pointer ends in scraps of old objects."""
    region = after.region
    size = round_up(sum(block.size for block in before.live.values()), region.word_size)
    if before.problems or not 0 < size < len(region.memory):
        return []
    shorter = CheckedHeap(after.engine, region.start, region.memory[:size], after.roots)
    if judge(before, shorter):
        return []
    after.objects, after.live = shorter.objects, shorter.live  # So that they are drawn rightly.
    end, rest = region.start + size, count(len(region.words) - len(shorter.region.words), "word")
    fact = f"the collection is right as far as {end:#x}, but the dump goes on for {rest}"
    return [Problem("kept", end, fact, usually.CUT_SHORT)]


class _Pairing:
    def __init__(self, before: CheckedHeap, after: CheckedHeap) -> None:
        self.before, self.after = before, after
        self.problems = {problem.order: problem for problem in after.problems}
        self.copies: dict[Block, Block] = {}
        self._originals: dict[Block, Block] = {}
        self._second_copies: dict[Block, Block] = {}
        self._sure = deque(self._edges(None, None))
        self._misled: list[tuple[_Edge, Block, Block]] = []
        self._pair_all()
        for edge, old, new in self._misled:
            self._wrong_pointer(edge, old, new)

    def _edges(self, old: Block | None, new: Block | None, most: int | None = None) -> list[_Edge]:
        pairs = zip(
            self.before.region.slots(old, most), self.after.region.slots(new, most), strict=False
        )
        return [(new, was, now) for was, now in pairs if was[2] or was[1] != now[1]]

    def _pair_all(self) -> None:
        doubtful: deque[_Edge] = deque()
        while self._sure or doubtful:
            has_waited = not self._sure
            edge = (self._sure or doubtful).popleft()
            _, (_, _, was), (_, _, now) = edge
            old, new = self.before.sound(was), self.after.sound(now)
            if not (old and new and was and now):
                self._wrong_word(edge)
            elif old in self.copies or new in self._originals:
                if self.copies.get(old) is not new:
                    self._misled.append((edge, old, new))
            elif has_waited and self._is_a_stranger(old, new, was.votes == now.votes):
                self._misled.append((edge, old, new))
            elif has_waited or (was.votes == now.votes and self._look_alike(old, new)):
                self.copies[old], self._originals[new] = new, old
                if self._compare_raw_fields(old, new):
                    self._sure += self._edges(old, new)
            elif self._look_alike(old, new):
                doubtful.appendleft(edge)
            else:
                doubtful.append(edge)

    def _look_alike(self, old: Block, new: Block) -> bool:
        return self.before.region.likeness(old) == self.after.region.likeness(new)

    @cached_property
    def _old_likenesses(self) -> set[int]:
        return set(map(self.before.region.likeness, self.before.objects))

    def _is_a_stranger(self, old: Block, new: Block, has_same_votes: bool) -> bool:
        """Whether it is some other object, and not this one with a word gone wrong."""
        if old.shape.case is not new.shape.case:
            return True
        is_familiar = self.after.region.likeness(new) in self._old_likenesses
        if self._look_alike(old, new) or not is_familiar:
            return False
        edges = self._edges(old, new, _SLOTS_TRIED)
        return not has_same_votes or sum(not (was[2] and now[2]) for _, was, now in edges) > 1

    def _note(self, block: Block | None, at: int, kind: ProblemKind, fact: str, cause: str) -> None:
        problem = in_slot(block, at, kind, fact, cause)
        self.problems.setdefault(problem.order, problem)

    def _wrong_pointer(self, edge: _Edge, old: Block, new: Block) -> None:
        holder, (_, old_word, _), (at, new_word, _) = edge
        copy = self.copies.get(old)
        if self._second_copies.get(new) is old:
            return
        if copy and new not in self._originals and self._look_alike(old, new):
            self._second_copies[new] = old
            fact = f"leads to {new.address:#x}, a second copy of {named(copy)}"
            self._note(holder, at, "unshared", fact, usually.COPIED_TWICE)
        else:
            fate = f"is now at {copy.address:#x}" if copy else "held other values"
            fact = f"leads to {named(new)}, but the {old.shape.name} that it led to {fate}"
            cause = usually.MOVED if old_word == new_word else usually.MIXED_UP
            self._note(holder, at, "changed", fact, cause)

    def _wrong_word(self, edge: _Edge) -> None:
        holder, (_, old_word, was), (at, new_word, now) = edge
        if known := self.problems.get((at, 0) if holder else (-1, at)):
            if old_word == new_word and self.before.sound(was):
                self.problems[known.order] = known._replace(cause=usually.MOVED)
        elif now and self.before.sound(was) and (lost := self.after.lost_array(now, usually.LEFT)):
            self.problems.setdefault(lost.order, lost)
        elif not (was and now):
            cause = usually.LOST if was else usually.NO_POINTER
            cause = (
                usually.UNTAGGED if was and self.after.region.is_bare_address(new_word) else cause
            )
            old, new = (glance(word, self.after.engine, None) for word in (old_word, new_word))
            led_to = self.before.sound(was)
            fact = f"led to {named(led_to)}" if led_to else f"was {old.phrase}"
            self._note(
                holder, at, "changed", f"{fact}, and is now {new_word:#x}, {new.phrase}", cause
            )

    def _compare_raw_fields(self, old: Block, new: Block) -> bool:
        """Notes the first that differs. True if their slots can still be compared."""
        shape, plan, region = old.shape, old.plan, self.after.region
        is_resized = shape is new.shape and plan.items != new.plan.items
        for index, member in enumerate(shape.members):
            is_slot = index in shape.slot_members and old.holds_words
            may_change = member.holds == "link" or member.name == "gc" or member.copies
            is_opaque = member.is_counted and self.before.region.hides_pointers(old)
            if is_slot or may_change or is_opaque or member.is_unmodelled:
                continue
            span = (new.plan if new.shape is shape else plan).span(index)
            was, now = old.memory[plan.span(index)], new.memory[span]
            if was != now:
                same = next((n for n, byte in enumerate(now) if was[n : n + 1] != bytes([byte])), 0)
                at = region.word_around(new.start + span.start + same)
                old_word = self.before.region.word_at(at - new.start + old.start)
                fact = f"was {old_word:#x}, and is {region.word_at(at):#x}"
                self._note(
                    new, at, "changed", fact, usually.WRONG_LENGTH if is_resized else usually.RAW
                )
                break
        return shape is new.shape and not is_resized


def _kept(before: CheckedHeap, after: CheckedHeap, has_moved: bool) -> list[Problem]:
    """However much garbage is left, it is one mistake."""
    region = after.region
    gaps = list(_gaps(after))
    gaps = gaps if has_moved else _unswept(gaps, before, after)
    if gaps and gaps[-1].start >= region.last_run.start and _ends_in_free_space(before, after):
        gaps.pop()
    # Where an object's size is only a guess, what follows it may be the rest of it.
    vague = {block.start + block.size for block in after.objects if block.shape.room.approximate}
    gaps = [gap for gap in gaps if gap.start not in vague]
    if not gaps or not after.is_fully_described:
        return []
    first, size = gaps[0], count(sum(map(len, gaps)), "word")
    block = next((block for block in after.objects if block.start == first.start), None)
    what = named(block) if block else f"the word at {first.start:#x}"
    fact = f"no root leads to {what}, yet it is still there, with {size} of garbage in all"
    is_blank = len(first) > 1 and region.is_filled(first.start, first.stop)
    is_blank = is_blank and first.stop < region.end and region.start != before.region.start
    return [Problem("kept", first.start, fact, usually.SKIPPED if is_blank else usually.NOT_FREED)]


def _gaps(heap: CheckedHeap) -> Iterator[range]:
    """The addresses of each run of words that are in no live object."""
    region, at = heap.region, heap.region.start
    for span, block in sorted(heap.live_spans(), key=lambda pair: pair[0].start):
        if span.start - at >= max(region.word_size, block.shape.address.alignment):
            yield range(at, span.start, region.word_size)
        at = span.stop
    if region.end - at >= region.word_size:
        yield range(at, region.end, region.word_size)


def _unswept(gaps: list[range], before: CheckedHeap, after: CheckedHeap) -> list[range]:
    """A collector that moves nothing frees an object by writing over it."""
    old, new = before.region, after.region
    sweeps = after.engine.collector.kind == "mark-sweep"
    left = []
    for gap in gaps:
        was, now = old.between(gap.start, gap.stop), new.between(gap.start, gap.stop)
        is_filled = not any(now) or (len(gap) > 1 and new.is_filled(gap.start, gap.stop))
        if was == now or not (is_filled or sweeps):
            left.append(gap)
    if sweeps or len(left) < len(gaps):  # Zeros that were swept look as they did before.
        return [gap for gap in left if any(new.between(gap.start, gap.stop))]
    return left


def _ends_in_free_space(before: CheckedHeap, after: CheckedHeap) -> bool:
    """A dump often runs on into zeros or a collector's filler, but garbage may look like either."""
    run = after.region.last_run
    if word := after.region.word_at(run.start):
        is_free = len(run) > 1 and word not in before.region.words and not after.region.follow(word)
    else:
        is_free = all(any(b.bytes) for b in before.objects if b.address not in before.live)
    return len(run) >= _LONG_RUN or is_free
