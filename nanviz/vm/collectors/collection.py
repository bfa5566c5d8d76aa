"""Runs a collector to its end, and says what came of it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from nanviz import limits
from nanviz.definition.objects.collector import CollectorKind
from nanviz.errors import LimitError
from nanviz.memory.heap import Cost, Gap, Heap
from nanviz.progress import Progress
from nanviz.vm.collectors.arena import NOWHERE, Arena
from nanviz.vm.collectors.copying import copying
from nanviz.vm.collectors.events import Event
from nanviz.vm.collectors.mark_compact import mark_compact
from nanviz.vm.collectors.mark_sweep import mark_sweep

COLLECTORS: dict[CollectorKind, Callable[[Arena], Iterator[Event]]] = {
    "mark-sweep": mark_sweep,
    "mark-compact": mark_compact,
    "copying": copying,
}
_EVENTS_BETWEEN_CHECKS = 4096
_USUAL_EVENTS_FOR_AN_OBJECT = 6


class Collection(NamedTuple):
    kind: CollectorKind
    before: Heap
    roots: Mapping[str, int]
    after: Heap
    roots_after: dict[str, int]
    live: Cost
    freed: Cost
    tokens: int
    """How many of the freed are known to be only the blocks of earlier lines' tokens."""
    words_read: int
    """Each root, slot, mark and new address that was looked at, and each word that was copied."""
    words_written: int
    bytes_moved: int
    holes: int
    to_space: int | None


def collect(
    kind: CollectorKind,
    heap: Heap,
    roots: Mapping[str, int],
    progress: Progress | None = None,
    to_space: int | None = None,
) -> Collection:
    """The heap is left as it was. `to_space` is where a copy starts, if not in the usual place."""
    arena = arena_for(kind, heap, roots, to_space)
    for _ in run(kind, arena, progress):
        pass
    after = arena.after
    after.moves = {
        cell.address: cell.new_address if cell.new_address != NOWHERE else None
        for cell in arena.cells
    }
    if kind == "mark-sweep":
        after.moves |= {cell.address: cell.address for cell in after}
    return Collection(
        kind,
        heap,
        dict(roots),
        after,
        dict(zip(roots, arena.root_words, strict=True)),
        Cost(len(after), after.size),
        Cost(len(heap) - len(after), heap.size - after.size).plus(heap.forgotten),
        sum(after.moves[block.address] is None for block in heap if heap.is_for_a_token(block)),
        arena.words_read,
        arena.words_written,
        arena.bytes_moved,
        _count_holes(after) if kind == "mark-sweep" else 0,
        to_space,
    )


def check_traceable(heap: Heap) -> None:
    """A trace or a comparison holds several more copies of the heap."""
    if len(heap) > (most := limits.TRACED_BLOCKS):
        raise LimitError(f"collectors are traced and compared on at most {most:,} blocks")


def run(kind: CollectorKind, arena: Arena, progress: Progress | None) -> Iterator[Event]:
    for done, event in enumerate(COLLECTORS[kind](arena)):
        if progress and done % _EVENTS_BETWEEN_CHECKS == 0:
            progress.report(done / (_USUAL_EVENTS_FOR_AN_OBJECT * len(arena.cells) + 1))
        yield event


def arena_for(
    kind: CollectorKind, heap: Heap, roots: Mapping[str, int], to_space: int | None
) -> Arena:
    after = heap.emptied(heap.other_space(to_space) if kind == "copying" else heap.floors)
    if kind == "mark-sweep":  # There is no free list, so the holes are never filled.
        after.loose_top, after.packed_top = heap.tops
    return Arena(heap, list(roots.values()), after)


def _count_holes(heap: Heap) -> int:
    """Free space at the very top is no hole."""
    pieces = list(heap.with_gaps(heap))
    return sum(isinstance(piece, Gap) for piece in pieces[:-1])
