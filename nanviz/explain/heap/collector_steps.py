"""What a collector did, in words, and the bits that it had in hand."""

import re
from typing import assert_never

from nanviz.codec.word import WORD_BITS
from nanviz.explain.heap.parts import part_at
from nanviz.explain.heap.replay import NEW_PLACE, Replay
from nanviz.explain.step import Phase, Register, Step
from nanviz.explain.workings import type_test
from nanviz.memory.heap import objects
from nanviz.memory.values import case_of, glance
from nanviz.vm.collectors import events
from nanviz.vm.collectors.arena import Cell, Slot, forwarding_offset
from nanviz.vm.collectors.journal import Elided, Noted
from nanviz.wording import clip, count

_LONGEST_TEST = 80
_STAGES: dict[events.Stage, str] = {
    "root": "only what the roots lead to can be used again, so test each root's tag",
    "mark": "take each object that waits, and test the tag of each of its slots",
    "sweep": "walk the whole heap in address order: what has no mark is garbage",
    "forward": "walk the heap, and give each marked object the next free address",
    "update": "walk it again, and change each pointer to its object's new address",
    "move": "walk it once more, and slide each marked object down to its new address",
    "scan": "the copies still point into from-space, so scan them until scan meets free",
}


def collector_steps(replay: Replay) -> list[Step]:
    """One for each entry of the journal, and then the result."""
    done, teller = replay.collection, _Teller(replay)
    text = f"freed {objects(done.freed)}, and kept {objects(done.live)}"
    if tokens := done.freed.allocations - replay.scene.garbage.allocations:
        text += f"; the picture leaves out {tokens:,} of the freed, made for earlier lines"
    return [*map(teller.tell, replay.journal.entries), Step(Phase.RESULT, text)]


class _Teller:
    def __init__(self, replay: Replay) -> None:
        self._replay, self._engine, self._letter = replay, replay.scene.engine, replay.letter

    def tell(self, entry: Noted) -> Step:
        stage, event = entry
        phase, letter = Phase(stage), self._letter
        match event:
            case events.Began():
                return Step(phase, _STAGES[stage])
            case events.Examined(slot, is_new):
                return Step(phase, self._verdict(slot, is_new), self._tag_test(slot))
            case events.Took(cell):
                slots = count(cell.length * cell.holds_words + len(cell.plan.links), "slot")
                has = "no slots, only raw data" if cell.shape.is_scalar or cell.raw else slots
                return Step(phase, f"take {letter(cell)}: it has {has}", self._pointer(cell))
            case events.Kept(cell):
                text = f"{letter(cell)} is marked, so it stays; clear its mark for next time"
                return Step(phase, text, self._pointer(cell))
            case events.Freed(cell):
                text = f"{self._introduce(cell)} has no mark, so its {cell.size:,} bytes are free"
                return Step(phase, text, self._pointer(cell))
            case events.Forwarded(cell):
                text = f"{letter(cell)} will go to {cell.new_address:#x}; {self._where_noted(cell)}"
                return Step(phase, text, self._forwarding(cell))
            case events.Updated(slot, word):
                return self._update(phase, slot, word)
            case events.Moved(cell, copy):
                return self._move(cell, copy)
            case Elided(steps):
                return Step(Phase.SKIP, f"{count(steps, 'more step')} of {stage}")
            case _:
                assert_never(event)

    def _verdict(self, slot: Slot, is_new: bool) -> str:
        place, target = self._place(slot), slot.target
        if target is None:
            meaning = glance(slot.word, self._engine, self._replay.scene.heap)
            if slot.is_link or meaning.address is not None:
                return f"{place} leads to no object of this heap, so leave it"
            return f"{place} is {meaning.phrase}, and no pointer, so leave it"
        if is_new:
            then = "copy it" if self._replay.is_copying else "mark it, and it waits"
            return f"{place} points at {self._introduce(target)}: {then}"
        seen = "has been copied" if self._replay.is_copying else "is marked"
        return f"{place} points at {self._letter(target)}, which {seen} already"

    def _update(self, phase: Phase, slot: Slot, word: int) -> Step:
        assert slot.target is not None
        letter, address = self._letter(slot.target), slot.target.new_address
        text = f"{self._place(slot)} now leads to {letter}{NEW_PLACE}, at {address:#x}"
        why = "The marked bits of the address have changed, and the tag has not."
        if word == slot.word:
            text, why = f"{text}, as it did", f"{letter} stays where it is, so no bit changes."
        register = self._register(self._place(slot), word, slot.is_link, why)
        return Step(phase, text, register._replace(marked=word ^ slot.word))

    def _move(self, cell: Cell, copy: Cell) -> Step:
        letter, size = self._letter(cell), count(cell.size, "byte")
        if self._replay.is_copying:
            text = f"copy {letter}'s {size} to {copy.address:#x}; {self._where_noted(cell)}"
            return Step(Phase.COPY, text, self._forwarding(cell))
        slides = f"slide {letter}'s {size} down to {copy.address:#x}"
        text = slides if copy.address != cell.address else f"{letter} is in its place already"
        return Step(Phase.MOVE, f"{text}; clear its mark", self._pointer(copy))

    def _where_noted(self, cell: Cell) -> str:
        offset = forwarding_offset(cell.plan, may_overwrite=self._replay.is_copying)
        if offset is None:
            return "with no room in it, note that in the margin"
        is_own_field = cell.plan.gc_word is not None
        return "say so in its gc word" if is_own_field else "say so over its old first word"

    def _place(self, slot: Slot) -> str:
        if slot.holder is None:
            return clip(self._replay.scene.named[slot.offset][0], 20)
        return f"{self._letter(slot.holder)}.{part_at(slot.holder, slot.offset).name}"

    def _introduce(self, cell: Cell) -> str:
        return f"{self._letter(cell)} (the {cell.shape.name} at {cell.address:#x})"

    # The word in hand

    def _tag_test(self, slot: Slot) -> Register:
        if slot.is_link:
            why = "A link has no tag. The object's own table says that it is a pointer."
            return self._register(self._place(slot), slot.word, True, why)
        case = case_of(slot.word, self._engine, self._replay.scene.heap)
        test = type_test(self._engine.layout_for(slot.word), slot.word)
        test = re.sub("0x0+(?=[0-9a-f])", "0x", test)
        if len(test) > _LONGEST_TEST:
            test = test.split(" && ")[0] + " && …"
        then = "follow it" if slot.target else "leave it"
        if case.points and not slot.target:
            then = "but no object of this heap is there"
        why = f"{test}, so the type is {case.name}: {then}."
        register = self._register(self._place(slot), slot.word, False, why)
        return register._replace(marked=case.test.mask)

    def _pointer(self, cell: Cell) -> Register:
        letter, word = self._letter(cell), self._engine.point_at(cell.shape, cell.address)
        why = f"{letter} is the {cell.shape.name} at {cell.address:#x}, of {cell.size:,} bytes."
        return self._register(f"a pointer to {letter}", word or cell.address, word is None, why)

    def _forwarding(self, cell: Cell) -> Register:
        name = f"{self._letter(cell)}'s forwarding word"
        why = "Any other pointer to this object will find its new address here."
        word, top = self._replay.journal.arena.forwarding_word(cell), self._engine.width - 1
        if case := self._engine.collector.forward:
            return Register(name, word, case.fields, why)
        if cell.plan.gc_word is not None:
            return Register(
                name, word, (("address", min(top, WORD_BITS - 1), 1), ("mark", 0, 0)), why
            )
        return self._register(name, word, top >= WORD_BITS, why)

    def _register(self, name: str, word: int, is_bare: bool, why: str) -> Register:
        if is_bare:
            return Register(
                name, word, (("address", min(self._engine.width, WORD_BITS) - 1, 0),), why
            )
        case = case_of(word, self._engine, self._replay.scene.heap)
        return Register(name, word, case.fields, why)
