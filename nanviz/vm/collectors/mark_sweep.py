"""Mark and sweep (McCarthy, 1960): find what the roots reach, then free the rest where it lies.

Nothing moves, so no pointer changes. The price is holes, and a visit to every dead object.
"""

from collections.abc import Iterator

from nanviz.vm.collectors.arena import Arena, Cell, Slot
from nanviz.vm.collectors.events import Began, Event, Examined, Freed, Kept, Took


def mark_sweep(heap: Arena) -> Iterator[Event]:
    yield from mark(heap)
    yield from sweep(heap)


def mark(heap: Arena) -> Iterator[Event]:
    # A stack of our own, since a long list would overflow the stack of calls.
    waiting: list[Cell] = []

    def visit(slot: Slot) -> Examined:
        # An object is marked before it waits, so it waits only once, and a cycle ends.
        if slot.target is None or heap.is_marked(slot.target):
            return Examined(slot, is_new=False)
        heap.mark(slot.target)
        waiting.append(slot.target)
        return Examined(slot, is_new=True)

    yield Began("root")
    yield from map(visit, heap.roots())
    yield Began("mark")
    while waiting:
        cell = waiting.pop()
        yield Took(cell)
        yield from map(visit, heap.slots(cell))


def sweep(heap: Arena) -> Iterator[Event]:
    yield Began("sweep")
    for cell in heap.cells:
        if heap.is_marked(cell):
            # A mark that stayed would make the next collection skip this object's slots.
            heap.unmark(cell)
            heap.keep(cell)
            yield Kept(cell)
        else:
            yield Freed(cell)
