"""Sliding compaction (Lisp 2): mark, then slide what lives down over the garbage, in order.

It leaves no holes and needs no second space, but it walks the heap three times.
"""

from collections.abc import Iterable, Iterator

from nanviz.vm.collectors.arena import Arena, Slot
from nanviz.vm.collectors.events import Began, Event, Forwarded, Freed, Moved, Updated
from nanviz.vm.collectors.mark_sweep import mark


def mark_compact(heap: Arena) -> Iterator[Event]:
    yield from mark(heap)
    # A pointer can lead up the heap, so every new address is known before any is used.
    yield from forward(heap)
    # An object says where it will go only while it is still in its old place.
    yield from update(heap)
    yield from move(heap)


def forward(heap: Arena) -> Iterator[Event]:
    yield Began("forward")
    for cell in heap.cells:
        if heap.is_marked(cell):
            # Its first word will be needed again, so the address cannot go there.
            heap.forward(cell, heap.reserve(cell), may_overwrite=False)
            yield Forwarded(cell)


def update(heap: Arena) -> Iterator[Event]:
    def redirect(slots: Iterable[Slot]) -> Iterator[Event]:
        for slot in slots:
            if slot.target:
                yield Updated(slot, heap.redirect(slot))

    yield Began("update")
    yield from redirect(heap.roots())
    for cell in heap.cells:
        if heap.is_marked(cell):
            yield from redirect(heap.slots(cell))


def move(heap: Arena) -> Iterator[Event]:
    yield Began("move")
    # In address order, an object lands only on garbage or on what has moved already.
    for cell in heap.cells:
        if heap.is_marked(cell):
            copy = heap.copy(cell, cell.new_address)
            heap.unmark(copy)
            yield Moved(cell, copy)
        else:
            yield Freed(cell)
