"""A collection as it stood after any of its steps."""

from bisect import bisect_right
from functools import cached_property

from nanviz.explain.heap.parts import Piece, Strip
from nanviz.explain.heap.scene import Frame, Look, Scene, State
from nanviz.memory.blocks import Block
from nanviz.memory.values import target_of
from nanviz.progress import Progress
from nanviz.vm.collectors import events
from nanviz.vm.collectors.arena import Cell, forwarding_offset
from nanviz.vm.collectors.collection import Collection, check_traceable
from nanviz.vm.collectors.journal import NEVER, Elided, Journal

NEW_PLACE = "′"
"""Follows an object's letter once it has moved."""


class Replay:
    """What all the steps share. The last time, one past the journal's, is when all is done."""

    def __init__(self, collection: Collection, progress: Progress | None = None) -> None:
        check_traceable(collection.before)
        self.collection, self.is_copying = collection, collection.kind == "copying"
        live = {old for old, new in collection.after.moves.items() if new is not None}
        self.scene = scene = Scene(collection.before, collection.roots, live)
        self.journal = Journal(collection, lambda block: block.address in scene.numbers, progress)
        self.end = len(self.journal.entries)
        self.cells, self.copies = self.journal.arena.cells, self.journal.copies
        self.old_at = {cell.address: cell for cell in self.cells}
        self.new_at = {copy.address: index for index, copy in enumerate(self.copies)}
        self.old: list[Piece] = [
            self.old_at[piece.address] if isinstance(piece, Block) else piece
            for piece in scene.pieces
        ]

    @cached_property
    def strips(self) -> tuple[Strip, Strip]:
        """The lines of the old places, and of the new."""
        return self.scene.strip_of(self.old), Strip(self.copies)

    @cached_property
    def stops(self) -> list[int]:
        """The first step, the last of each stage, and the result."""
        stages = [entry.stage for entry in self.journal.entries]
        ends = [at for at, stage in enumerate(stages) if stages[at + 1 : at + 2] != [stage]]
        return sorted({0, *ends, self.end})

    def is_copy(self, cell: Cell) -> bool:
        return cell is not self.cells[cell.number]

    def index_of(self, cell: Cell) -> int:
        """Its place among the copies, or else among the old pieces."""
        return self.new_at[cell.address] if self.is_copy(cell) else self.scene.indexes[cell.address]

    def letter(self, cell: Cell) -> str:
        return self.scene.letter(self.cells[cell.number].address) + NEW_PLACE * self.is_copy(cell)


class StepFrame(Frame):
    def __init__(self, replay: Replay, time: int) -> None:
        super().__init__(replay.scene)
        self.replay, self.journal, self.time = replay, replay.journal, time
        self.is_over = time >= replay.end
        self.stage, self.event = self.journal.entries[min(time, replay.end - 1)]
        self.copied = self._count(self.journal.moved)
        """How many objects are in their new places."""
        self.watched = [] if self.is_over else self._watched()
        """The objects that this step is about, each with the offset that matters."""
        if isinstance(self.event, events.Examined | events.Updated) and not self.is_over:
            self.hand = self.event.slot.holder, self.event.slot.offset
        self._place_pointers()

    @property
    def waiting(self) -> list[Cell]:
        """In the order in which they will be taken."""
        is_tracing = self.stage in ("root", "mark", "scan") and not self.is_over
        if not is_tracing or (isinstance(self.event, Elided) and self.stage != "root"):
            return []
        journal, time = self.journal, self.time
        come = bisect_right(journal.queue, time, key=lambda cell: journal.reached[cell.number])
        cells = [cell for cell in journal.queue[:come] if journal.taken[cell.number] > time]
        return cells if self.replay.is_copying else cells[::-1]

    def look(self, block: Block) -> Look:
        assert isinstance(block, Cell)
        journal, replay = self.journal, self.replay
        look = Look(journal.as_it_stood(block, self.time), replay.letter(block), self._state(block))
        if look.state == "live" or replay.is_copy(block):
            return look
        if self._has_come(journal.forwarded, block):
            offset = forwarding_offset(block.plan, may_overwrite=replay.is_copying)
            look = look._replace(new_address=block.new_address, forwarding=offset)
        return look._replace(is_marked=look.state in ("waiting", "done"))

    def root_word(self, index: int, word: int) -> int:
        return self.journal.arena.root_words[index] if self._is_updated(None, index) else word

    def target(self, holder: Block | None, offset: int, word: int, is_link: bool) -> Block | None:
        replay = self.replay
        if not self._is_updated(holder, offset):
            block = super().target(holder, offset, word, is_link)
            return block and replay.old_at[block.address]
        after = self.journal.arena.after
        return after.find(word) if is_link else target_of(word, self.engine, after)

    def has_changed(self, holder: Block | None, span: slice) -> bool:
        journal, time = self.journal, self.time
        if self.is_over or isinstance(self.event, Elided):
            return False
        if not isinstance(holder, Cell):
            return journal.updated.get((None, span.start)) == time
        if self.replay.is_copy(holder) and journal.moved[holder.number] == time:
            return True
        is_in_hand = self.hand == (holder, span.start) and isinstance(self.event, events.Updated)
        before, now = (journal.bytes_at(holder, span, when) for when in (time - 1, time))
        return is_in_hand or before != now

    def is_news(self, cell: Cell) -> bool:
        """Whether this step marked an object, or told it where to go."""
        times = self.journal.reached[cell.number], self.journal.forwarded[cell.number]
        return self.time in times and not isinstance(self.event, Elided)

    def _has_come(self, times: list[int], cell: Cell) -> bool:
        return times[cell.number] <= self.time

    def _is_updated(self, holder: Block | None, offset: int) -> bool:
        number = holder.number if isinstance(holder, Cell) else None
        if isinstance(holder, Cell) and self.replay.is_copying and not self.replay.is_copy(holder):
            return False  # Only the copy's pointers are changed.
        return self.journal.updated.get((number, offset), NEVER) <= self.time

    def _state(self, cell: Cell) -> State:
        journal, is_copying = self.journal, self.replay.is_copying
        if self.replay.is_copy(cell):
            if self.is_over or not is_copying:
                return "live"
        elif self._has_come(journal.kept, cell):
            return "live"
        elif self.is_over or self._has_come(journal.freed, cell):
            return "freed"
        elif self._has_come(journal.moved, cell):
            return "forwarded" if is_copying else "freed"
        if self._has_come(journal.reached, cell):
            return "done" if self._has_come(journal.scanned, cell) else "waiting"
        return "unreached" if self.stage in ("root", "mark", "scan") else "garbage"

    def _watched(self) -> list[tuple[Cell, int]]:
        match self.event:
            case events.Examined(slot) | events.Updated(slot):
                holder = [(slot.holder, slot.offset)] if slot.holder else []
                return holder + ([(slot.target, 0)] if slot.target else [])
            case events.Moved(cell, copy):
                return [(copy, 0), (cell, 0)]
            case (
                events.Took(cell) | events.Kept(cell) | events.Freed(cell) | events.Forwarded(cell)
            ):
                return [(cell, 0)]
        return []

    def _place_pointers(self) -> None:
        """Free is where the next object will go, and scan is the one that is being gone through."""
        replay, journal = self.replay, self.journal
        if self.is_over:
            return
        if replay.is_copying or self.stage in ("forward", "move"):
            placed = self._count(journal.forwarded) if self.stage == "forward" else self.copied
            last = replay.copies[placed - 1] if placed else None
            free = last.start + last.size if last else journal.arena.after.floors[True]
            self.pointers["free"] = free
            if replay.is_copying:
                has_ended = isinstance(self.event, Elided) and self.stage == "scan"
                in_hand = max(0, self._count(journal.taken) - 1)
                is_behind = placed and not has_ended
                self.pointers["scan"] = replay.copies[in_hand].start if is_behind else free
        is_walking = self.stage in ("sweep", "forward", "update", "move")
        if is_walking and self.watched and (self.hand is None or self.hand[0]):
            self.pointers["scan"] = self.watched[-1 if self.stage == "move" else 0][0].start

    def _count(self, times: list[int]) -> int:
        """How many of the objects that move have had this done. It is done in their new order."""
        return bisect_right(self.replay.copies, self.time, key=lambda copy: times[copy.number])
