"""Copying (Cheney, 1970): copy what lives to an empty space, and abandon the old one whole.

It never looks at garbage, and it needs no stack: the copies between the scan pointer and the free
pointer are the queue. The price is a second space.
"""

from collections.abc import Iterator

from nanviz.vm.collectors.arena import Arena, Cell, Slot
from nanviz.vm.collectors.events import Began, Event, Examined, Moved, Took, Updated


def copying(heap: Arena) -> Iterator[Event]:
    to_space: list[Cell] = []
    yield Began("root")
    for root in heap.roots():
        yield from evacuate(heap, root, to_space)

    yield Began("scan")
    scan = 0
    # Each copy moves the end of to-space on. When scan catches up, nothing leads back.
    while scan < len(to_space):
        yield Took(to_space[scan])
        for slot in heap.slots(to_space[scan]):
            yield from evacuate(heap, slot, to_space)
        scan += 1


def evacuate(heap: Arena, slot: Slot, to_space: list[Cell]) -> Iterator[Event]:
    """Make a slot lead to its object's copy, which is made now unless there is one."""
    cell = slot.target
    if cell is None:
        yield Examined(slot, is_new=False)
        return
    is_new = not heap.is_forwarded(cell)
    yield Examined(slot, is_new)
    if is_new:
        copy = heap.copy(cell, heap.reserve(cell))
        to_space.append(copy)
        # Any other pointer to the old place will find this, so what was shared stays shared.
        heap.forward(cell, copy.address, may_overwrite=True)
        yield Moved(cell, copy)
    yield Updated(slot, heap.redirect(slot))
