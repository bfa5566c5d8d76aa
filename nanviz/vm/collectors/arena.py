"""The heap as a collector may use it: test a word, mark, forward, copy and redirect.

It works on copies of the objects and fills a new heap, so the old one stays as old rows saw it,
and a collection that is cancelled has changed nothing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from nanviz.codec.cases import Case
from nanviz.codec.word import mask
from nanviz.definition.objects.shapes import Plan
from nanviz.errors import LimitError
from nanviz.memory.blocks import Block, Bytes
from nanviz.memory.heap import Heap
from nanviz.memory.values import case_of
from nanviz.memory.writer import point_within, store

NOWHERE = -1


class Cell(Block):
    """An object with a margin, which holds its mark and its new address.

    They are written in its bytes too, where there is room. But a collector goes by the margin,
    since in some engines a forwarding word cannot be told from the slot that it replaced.
    """

    __slots__ = ("has_mark", "new_address", "number")

    def __init__(self, block: Block, number: int, address: int, memory: Bytes) -> None:
        """`number` is its place in the heap's order. A copy has the same."""
        Block.__init__(self, address, block.plan, memory, block.origin, block.remembered)
        self.number, self.has_mark, self.new_address = number, False, NOWHERE


@dataclass(slots=True)
class Slot:
    """A word that a collector has in hand, and where it came from."""

    holder: Cell | None
    """None for a root."""
    offset: int
    """In bytes from the holder's start. For a root, its place among the roots."""
    word: int
    target: Cell | None
    """None unless the word's tag says that it points, and an object of this heap is there."""
    case: Case | None
    """The sort of word that its tag says it is. A link has no tag."""

    @property
    def is_link(self) -> bool:
        return self.case is None


class Arena:
    def __init__(self, before: Heap, roots: Sequence[int], after: Heap) -> None:
        self.engine, self.before, self.after = before.engine, before, after
        self.root_words = list(roots)
        self.cells = [
            Cell(block, number, block.address, block.memory)
            for number, block in enumerate(before.in_order())
        ]
        self.words_read = self.words_written = self.bytes_moved = 0
        self.before_writing: Callable[[Cell, int, int], None] | None = None
        """Is told the offset and the size of each store, so that a trace can undo it."""
        self._at = {cell.address: cell for cell in self.cells}
        self._word_size = self.engine.width // 8

    # Reading

    def roots(self) -> Iterator[Slot]:
        for index, word in enumerate(self.root_words):
            self.words_read += 1
            yield self._test(None, index, word)

    def slots(self, cell: Cell) -> list[Slot]:
        """Its words and its links, in memory order. Raw data is never looked at."""
        plan, slots = cell.plan, []
        if cell.holds_words:
            for offset in plan.slots:
                slots.append(self._test(cell, offset, cell.number_at(offset, self._word_size)))
        for offset in plan.links:
            address = cell.number_at(offset, cell.shape.pointer_size)
            slots.append(Slot(cell, offset, address, self._at.get(address), None))
        self.words_read += len(slots)
        return slots if cell.shape.is_in_order else sorted(slots, key=lambda slot: slot.offset)

    def is_marked(self, cell: Cell) -> bool:
        self.words_read += 1
        return cell.has_mark

    def is_forwarded(self, cell: Cell) -> bool:
        self.words_read += 1
        return cell.new_address != NOWHERE

    def _test(self, holder: Cell | None, offset: int, word: int) -> Slot:
        """This is what tags are for: without them, an int could pass for an address."""
        case, target = case_of(word, self.engine, self.before), None
        if case.payload.is_address:
            cell = self._at.get(case.payload.unpack(word))
            if cell and (cell.shape.case is case or self.before.follow(cell.address, case)):
                target = cell
        return Slot(holder, offset, word, target, case)

    # Writing

    def mark(self, cell: Cell) -> None:
        cell.has_mark, cell.memory = True, bytearray(cell.memory[0 : cell.plan.size])
        self._write_gc_field(cell, 1)

    def unmark(self, cell: Cell) -> None:
        cell.has_mark = False
        self._write_gc_field(cell, 0)

    def forward(self, cell: Cell, address: int, may_overwrite: bool) -> None:
        """Leave a new address in the field `gc` or, if that is allowed, over the first word."""
        cell.new_address = address
        self.words_written += 1
        if (offset := forwarding_offset(cell.plan, may_overwrite)) is not None:
            if not cell.has_mark:  # Its bytes are still those of the old heap.
                cell.memory = bytearray(cell.memory[0 : cell.plan.size])
            self._store(cell, offset, cell.shape.pointer_size, self.forwarding_word(cell))

    def forwarding_word(self, cell: Cell) -> int:
        """As the engine's file spells it. Or else the new address and the mark, or its pointer."""
        if case := self.engine.collector.forward:
            if (word := case.payload.pack(case.test.match, cell.new_address)) is None:
                raise LimitError(f"[collector] forward has no room for {cell.new_address:#x}")
            return word
        if cell.plan.gc_word is not None:
            return (cell.new_address - (cell.shape.address.base or 0)) | 1
        if self._word_size > cell.shape.pointer_size:
            return cell.new_address
        return self._leading_to(cell, cell.shape.case.test.match, cell.shape.case)

    def redirect(self, slot: Slot) -> int:
        """Change the address in a pointer to its object's new one. The tag stays as it is."""
        holder, target = slot.holder, slot.target
        assert target is not None
        word, size = target.new_address, target.shape.pointer_size
        if case := slot.case:
            word = self._leading_to(target, slot.word & ~case.payload.mask, case)
            size = self._word_size
        self.words_read += 1
        self.words_written += 1
        if holder is None:
            self.root_words[slot.offset] = word
        else:
            self._store(holder, slot.offset, size, word)
        return word

    # Filling the new heap

    def reserve(self, cell: Cell) -> int:
        """The address at the free pointer, which moves past it."""
        return self.after.reserve(cell.plan, self.before.is_packed(cell))

    def copy(self, cell: Cell, address: int) -> Cell:
        plan = cell.plan
        copy = Cell(cell, cell.number, address, memory := bytearray(cell.memory[0 : plan.size]))
        if address != cell.address:
            if plan.inner_pointers:
                point_within(memory, plan, address)
            words = -(-plan.size // cell.shape.pointer_size)
            self.words_read += words
            self.words_written += words
            self.bytes_moved += plan.size
        self.after.add(copy)
        return copy

    def keep(self, cell: Cell) -> None:
        self.after.add(cell)

    def _leading_to(self, cell: Cell, tag: int, case: Case) -> int:
        word = case.payload.pack(tag, cell.new_address)
        if word is None:
            raise self.after.outgrown()
        if (misread := case_of(word, self.engine, self.before)).name != case.name:
            raise LimitError(f"a pointer to {cell.new_address:#x} would read as {misread.name}")
        return word

    def _write_gc_field(self, cell: Cell, number: int) -> None:
        self.words_written += 1
        if field := cell.plan.gc_field:
            offset, size, bits = field
            if bits:
                others = cell.number_at(offset, size) & ~mask(bits.high, bits.low)
                number = others | number << bits.low
            self._store(cell, offset, size, number)

    def _store(self, cell: Cell, offset: int, size: int, number: int) -> None:
        assert isinstance(cell.memory, bytearray)
        if self.before_writing:
            self.before_writing(cell, offset, size)
        try:
            store(cell.memory, offset, size, number)
        except OverflowError:  # A new address is too long for its field.
            raise self.after.outgrown() from None


def forwarding_offset(plan: Plan, may_overwrite: bool) -> int | None:
    """Where an object has room for a forwarding word, if it has."""
    if plan.gc_word is not None:
        return plan.gc_word
    return 0 if may_overwrite and plan.size >= plan.shape.pointer_size else None
