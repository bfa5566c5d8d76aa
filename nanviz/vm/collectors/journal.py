"""A collection that is run again and written down, so that any step of it can be looked at.

Only the first steps of each stage are kept, and one more stands for the rest. Each word remembers
what it held before, so looking at a step costs no more in a large heap than in a small one.
"""

from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

from nanviz import limits
from nanviz.memory.blocks import Block
from nanviz.progress import Progress
from nanviz.vm.collectors import events
from nanviz.vm.collectors.arena import Cell
from nanviz.vm.collectors.collection import Collection, arena_for, run

_CHUNK = 8
NEVER = 2**62


class Elided(NamedTuple):
    steps: int


class Noted(NamedTuple):
    stage: events.Stage
    event: events.Event | Elided


class Journal:
    """A time is an index of `entries`, and means the moment after that step."""

    def __init__(
        self, collection: Collection, is_shown: Callable[[Block], bool], progress: Progress | None
    ) -> None:
        """To free an object that is not shown takes no step."""
        self.collection = collection
        kind, heap, roots = collection.kind, collection.before, collection.roots
        self.arena = arena = arena_for(kind, heap, roots, collection.to_space)
        self.entries: list[Noted] = []
        # When each thing happened to each object, by its number.
        self.reached, self.taken, self.forwarded, self.moved, self.kept, self.freed = (
            [NEVER] * len(heap) for _ in range(6)
        )
        self.scanned = [NEVER] * len(heap)
        """When the last of its slots had been dealt with."""
        self._in_hand: Cell | None = None
        self.copies: list[Cell] = []
        self.queue: list[Cell] = []
        """The objects in the order in which they came to wait."""
        self.updated: dict[tuple[int | None, int], int] = {}
        """When each pointer was changed, by its holder's number and its offset."""
        self._overwritten: dict[tuple[Cell, int], list[tuple[int, bytes]]] = defaultdict(list)
        self._before_skips: dict[int, dict[Cell, bytes]] = defaultdict(dict)
        """The steps that are skipped need less: the bytes of each object before any of them."""
        arena.before_writing = self._remember
        self._stage: events.Stage = "root"
        self._steps_in_stage = 0
        for event in run(kind, arena, progress):
            if not isinstance(event, events.Freed) or is_shown(event.cell):
                self._add(event)
        self._end_stage()

    def as_it_stood(self, cell: Cell, time: int) -> Block:
        memory = _OldBytes(self, cell, time)
        return Block(cell.address, cell.plan, memory, cell.origin, cell.remembered)

    def bytes_at(self, cell: Cell, span: slice, time: int) -> bytes:
        first, last = span.start // _CHUNK, -(-span.stop // _CHUNK)
        chunks = b"".join([self._chunk_at(cell, chunk, time) for chunk in range(first, last)])
        return chunks[span.start - first * _CHUNK : span.stop - first * _CHUNK]

    def _chunk_at(self, cell: Cell, chunk: int, time: int) -> bytes:
        """What the first store after that time found there. If none came, it is there still."""
        span = slice(chunk * _CHUNK, (chunk + 1) * _CHUNK)
        found = [(when, old[cell][span]) for when, old in self._before_skips.items() if cell in old]
        found += self._overwritten.get((cell, chunk), ())
        later = [(when, old) for when, old in found if when > time]
        return min(later, key=itemgetter(0))[1] if later else bytes(cell.memory[span])

    def _remember(self, cell: Cell, offset: int, size: int) -> None:
        now = len(self.entries)
        if self._steps_in_stage < limits.COLLECTOR_STEPS:
            for chunk in range(offset // _CHUNK, (offset + size - 1) // _CHUNK + 1):
                old = bytes(cell.memory[chunk * _CHUNK : (chunk + 1) * _CHUNK])
                self._overwritten[cell, chunk].append((now, old))
        elif cell not in self._before_skips[now]:
            self._before_skips[now][cell] = cell.bytes

    def _add(self, event: events.Event) -> None:
        if isinstance(event, events.Began):
            self._end_stage()
            self._stage = event.stage
        self._note_time(event, len(self.entries))
        self._steps_in_stage += 1
        if self._steps_in_stage <= limits.COLLECTOR_STEPS:
            self.entries.append(Noted(self._stage, event))

    def _end_stage(self) -> None:
        if (skipped := self._steps_in_stage - limits.COLLECTOR_STEPS) > 0:
            self.entries.append(Noted(self._stage, Elided(skipped)))
        self._steps_in_stage, self._in_hand = 0, None

    def _note_time(self, event: events.Event, now: int) -> None:
        is_copying = self.collection.kind == "copying"
        match event:
            case events.Examined(slot, True) if slot.target and not is_copying:
                self.reached[slot.target.number] = now
                self.queue.append(slot.target)
            case events.Took(cell):
                self.taken[cell.number], self._in_hand = now, cell
            case events.Kept(cell):
                self.kept[cell.number] = now
            case events.Freed(cell):
                self.freed[cell.number] = now
            case events.Forwarded(cell):
                self.forwarded[cell.number] = now
            case events.Updated(slot):
                self.updated[slot.holder.number if slot.holder else None, slot.offset] = now
            case events.Moved(cell, copy):
                self.moved[cell.number] = now
                self.copies.append(copy)
                if is_copying:
                    self.reached[cell.number] = self.forwarded[cell.number] = now
                    self.queue.append(copy)
        if self._in_hand:
            self.scanned[self._in_hand.number] = now


class _OldBytes:
    def __init__(self, journal: Journal, cell: Cell, time: int) -> None:
        self._journal, self._cell, self._time = journal, cell, time

    def __getitem__(self, span: slice) -> bytes:
        return self._journal.bytes_at(self._cell, span, self._time)
