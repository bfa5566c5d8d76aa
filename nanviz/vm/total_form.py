"""`total`, which adds up a vector or a list, and notes the cache lines that it reads."""

from collections.abc import Iterator

from nanviz.errors import OperandError
from nanviz.memory.blocks import Block
from nanviz.memory.cache import Lines, Walk, lines_of
from nanviz.memory.values import item_of
from nanviz.syntax.parser import Form, Node, badarg, span_of
from nanviz.vm.builtins import Builtins, Machinery
from nanviz.vm.events import Walked
from nanviz.vm.operands import Operand, number_of
from nanviz.vm.operators import PLUS
from nanviz.wording import count


class TotalForm(Builtins):
    def __init__(self, evaluator: Machinery) -> None:
        super().__init__(evaluator)
        self._walked: int | None = None
        self._slot_lines: set[int] = set()
        self._box_lines: set[int] = set()

    @property
    def walk(self) -> Walk | None:
        """What `total` has read, if it has run."""
        if self._walked is None:
            return None
        lines = Lines(self._slot_lines | self._box_lines)
        return Walk(self._walked, lines, Lines(self._slot_lines))

    def apply(self, form: Form) -> int:
        """As `+` would add the items, so each partial sum is boxed, unless they are raw."""
        (node,) = form.operands
        items = self._read_items(self.evaluator.evaluate(node), node)
        self.budget.spend(1)
        self.budget.expect(len(items))
        total = items[0] if items else self.operands.register(0)
        try:
            with self.trace.loop():
                for item in items[1:]:
                    total = self._add(total, item)
            return self.operands.word(total)
        except OperandError as error:
            error.blame = error.blame or span_of(node)
            raise

    def _add(self, total: Operand, item: Operand) -> Operand:
        if isinstance(item, int):
            return self.evaluator.combine(PLUS, total, item)
        # Every item is known to be a double, so there is no tag to test and no sum to box.
        self.budget.spend(1)
        left, right = (self.operands.number(self.operands.load(x), side=0) for x in (total, item))
        double = self.operands.arithmetic.doubles(PLUS, left, right)
        self.trace.close_operation("float")
        return self.operands.register(double)

    def _read_items(self, word: int, node: Node) -> list[Operand]:
        items: list[Operand] = []
        slot_lines: set[int] = set()
        box_lines: set[int] = set()
        boxes = 0
        for block, slots in self._blocks_of(word, node):
            slot_lines.update(lines_of(block))
            for index in range(slots):
                if block.raw:
                    items.append(item_of(block, index, self.engine, self.heap))
                    continue
                items.append(item := block.slot(index))
                if number_of(meaning := self.glance(item)) is None:
                    raise badarg(f"{self.phrase(item)} is not a number", node)
                if meaning.block:
                    boxes += 1
                    box_lines.update(lines_of(meaning.block))
        self.trace.record(Walked(len(items), boxes, len(slot_lines | box_lines)))
        self._walked = word
        self._slot_lines |= slot_lines
        self._box_lines |= box_lines
        return items

    def _blocks_of(self, word: int, node: Node) -> Iterator[tuple[Block, int]]:
        """Each block of a vector or a list, and how many of its slots hold items."""
        block = self.glance(word).block
        if block and block.shape.kind == "vector" and not self._starts_a_list(word):
            yield block, block.length
            return
        seen: set[int] = set()
        while word != self.engine.empty_list:
            pair = self.as_pair(word)
            if pair is None or pair.raw or pair.address in seen:
                raise badarg(self._not_a_list(word, seen), node)
            seen.add(pair.address)
            yield pair, 1
            word = pair.slot(1)

    def _starts_a_list(self, word: int) -> bool:
        pair = self.as_pair(word)
        if pair is None or pair.raw:
            return False
        return pair.slot(1) == self.engine.empty_list or self.as_pair(pair.slot(1)) is not None

    def _not_a_list(self, word: int, seen: set[int]) -> str:
        meaning = self.operands.load(word)
        if not seen:
            return f"{meaning.phrase} is not a vector or a list"
        if meaning.address in seen:
            return f"this list comes back on itself after {count(len(seen), 'pair')}"
        return f"this list ends in {meaning.phrase}; a list must end in (list)"
