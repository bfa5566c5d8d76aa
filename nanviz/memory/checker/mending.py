"""Holds a collection against what the usual collectors would have made, word for word.

Among objects that look alike, one pointer to the wrong one leaves a graph that differs in many
places. But if a heap is one word away from a right one, that word is the whole mistake.
"""

from collections import deque
from collections.abc import Collection

from nanviz.memory.blocks import Block, numbers_in
from nanviz.memory.checker.check import CheckedHeap
from nanviz.memory.checker.region import Region, Slot


def mended(before: CheckedHeap, after: Region) -> tuple[CheckedHeap, int | None, int] | None:
    """The right heap, if it differs in one word; and that word's address, or its root's index."""
    live, size = before.live.values(), after.word_size
    if sum(block.size for block in live) != len(after.memory):
        return None
    for order in (live, _traced(before, depth_first=False), _traced(before, depth_first=True)):
        memory, roots = _collected(before, order, after)
        pairs = zip([*roots, *numbers_in(memory, size)], [*after.roots, *after.words], strict=True)
        wrong = [index for index, (right, word) in enumerate(pairs) if right != word]
        if len(wrong) == 1:
            index = wrong[0] - len(roots)
            address = after.start + size * index if index >= 0 else None
            return CheckedHeap(after.engine, after.start, memory, roots), address, wrong[0]
    return None


def _traced(heap: CheckedHeap, depth_first: bool) -> Collection[Block]:
    order: dict[Block, None] = {}
    step = -1 if depth_first else 1
    waiting = deque(heap.region.slots(None)[::step])
    while waiting:
        _, _, find = waiting.pop() if depth_first else waiting.popleft()
        if (block := heap.sound(find)) and block not in order:
            order[block] = None
            waiting += sorted(heap.region.slots(block))[::step]
    return order


def _collected(
    before: CheckedHeap, order: Collection[Block], after: Region
) -> tuple[bytes, list[int]]:
    """Its bytes and its roots. The padding is that of `after`."""
    memory, size, offsets, at = bytearray(after.memory), after.word_size, {}, 0
    for block in order:
        offsets[block], at = at, at + block.size

    def moved(slot: Slot) -> int:
        _, word, find = slot
        if not (target := before.sound(find)):
            return word
        address = after.start + offsets[target] + target.shape.lead
        return after.engine.point_at(target.shape, address) or word

    for block, at in offsets.items():
        memory[at : at + block.plan.used] = block.memory[0 : block.plan.used]
        for offset, slot in zip(block.plan.slots, before.region.slots(block), strict=False):
            memory[at + offset : at + offset + size] = moved(slot).to_bytes(size, "little")
    return bytes(memory), list(map(moved, before.region.slots(None)))
