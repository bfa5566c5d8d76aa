"""The forms that make and read pairs and vectors.

An engine with no pairs uses a vector of two slots, so there a list is vectors within vectors.
"""

import math
from collections.abc import Sequence

from nanviz import limits
from nanviz.codec.floats import format_of
from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE, bits_to_double, double_to_bits
from nanviz.definition.shapes import Shape
from nanviz.errors import LimitError, OperandError
from nanviz.memory.blocks import Block, Slots, write_block
from nanviz.syntax.parser import Form, Node
from nanviz.vm.builtin_events import Fetched, KeptRaw
from nanviz.vm.builtins import Builtins, badarg
from nanviz.vm.operands import number_of
from nanviz.vm.operators import narrowed
from nanviz.wording import brief_number

# Filling a slot takes about a third of the time of one addition.
_SLOTS_IN_A_STEP = 3


class ContainerForms(Builtins):
    def apply(self, form: Form) -> int:
        nodes = form.operands
        _check_length(len(nodes))
        words = [self.evaluator.evaluate(node) for node in nodes]
        match form.operator:
            case "cons":
                return self._store(self._pair_shape(form), words)
            case "list":
                return self._list(words, form)
            case "vector":
                return self._store(self._vector_shape(form), words)
            case "iota":
                return self._iota(words, form)
            case "car":
                return self._fetch(self._pair(words[0], nodes[0]), 0)
            case "cdr":
                return self._fetch(self._pair(words[0], nodes[0]), 1)
        return self._ref(words, nodes)

    # Making

    def _vector_shape(self, form: Form) -> Shape:
        if shape := self.engine.shapes.get("vector"):
            return shape
        advice = "try list" if "pair" in self.engine.shapes else "no case can point at one"
        raise badarg(f"{self.engine.name} has no vectors; {advice}", form)

    def _pair_shape(self, form: Form) -> Shape:
        if shape := self.engine.shapes.get("pair") or self.engine.shapes.get("vector"):
            return shape
        raise badarg(f"{self.engine.name} has no pairs or vectors; no case can point at one", form)

    def _list(self, words: list[int], form: Form) -> int:
        """A pair needs the word of the one after it, so the last is made first."""
        shape, rest = self._pair_shape(form), self.engine.empty_list
        if rest is None:
            raise badarg(f"{self.engine.name} has no null, false or 0 to end a list", form)
        self.budget.expect(len(words))
        with self.trace.loop():
            for word in reversed(words):
                rest = self._store(shape, [word, rest])
        return rest

    def _store(self, shape: Shape, words: Sequence[int]) -> int:
        self.budget.spend(1 + len(words) // _SLOTS_IN_A_STEP)
        if shape.doubles != "never":
            numbers = [number_of(self.glance(word)) for word in words]
            if (doubles := _as_raw_doubles(shape, numbers)) is not None:
                return self._allocate(shape, doubles)
        return self._allocate(shape, Slots(words))

    def _allocate(self, shape: Shape, slots: Slots) -> int:
        if slots.raw:
            self.trace.record(KeptRaw(len(slots.words)))
        with self.heap.packing():
            return self.operands.close(
                self.boxer.allocate(shape.kind, slots, "arithmetic"), shape.kind
            )

    def _iota(self, words: list[int], form: Form) -> int:
        shape, (length_node, start_node) = self._vector_shape(form), form.operands
        length, start = self._length(words[0], length_node), number_of(self.glance(words[1]))
        if start is None:
            raise badarg(f"{self.phrase(words[1])} is not a number", start_node)
        self.budget.expect(length // _SLOTS_IN_A_STEP)
        self._check_room_for_boxes(length, start)
        try:
            numbers = [self._counted(start, steps) for steps in range(length)]
            if (doubles := _as_raw_doubles(shape, numbers)) is not None:
                self.budget.spend(length // _SLOTS_IN_A_STEP)
                return self._allocate(shape, doubles)
            return self._allocate(shape, Slots(self._box_side_by_side(numbers)))
        except OperandError as error:
            error.blame = form.span
            raise

    def _length(self, word: int, node: Node) -> int:
        length = number_of(self.glance(word))
        _check_length(length or 0)
        if (length := self.integer(word, node)) < 0:
            raise badarg(f"a count must be 0 or more, not {brief_number(length)}", node)
        return length

    def _check_room_for_boxes(self, length: int, start: float) -> None:
        if isinstance(start, int) and (shape := self.engine.shapes.get("bignum")):
            self.budget.expect_bytes(length * write_block(0, shape, start, "arithmetic").size)

    def _counted(self, start: float, steps: int) -> float:
        """What the engine would make of `start` plus `steps`."""
        rules = self.engine.numbers
        if isinstance(start, int):
            return self.operands.arithmetic.integer(start + steps)
        double, floats, format = start, self.boxer.floats, format_of(start)
        if steps and math.isfinite(start):  # Adding 0 would take the sign off -0.0.
            if floats.is_native(format):
                double = start + steps
            else:
                double = floats.calculate(format, "+", start, steps)
        return narrowed(double, rules.ints) if rules.narrows == "always" else double

    def _box_side_by_side(self, numbers: Sequence[float]) -> list[int]:
        words = []
        with self.trace.loop(), self.heap.packing():
            for index, number in enumerate(numbers):
                if index % _SLOTS_IN_A_STEP == 0:
                    self.budget.spend(1)
                words.append(self.operands.box(number))
        return words

    # Reading

    def _pair(self, word: int, node: Node) -> Block:
        if block := self.as_pair(word):
            return block
        raise badarg(f"{self.phrase(word)} is not a pair", node)

    def _ref(self, words: list[int], nodes: list[Node]) -> int:
        block = self.glance(words[0]).block
        if block is None or block.shape.kind != "vector":
            raise badarg(f"{self.phrase(words[0])} is not a vector", nodes[0])
        index = self.integer(words[1], nodes[1])
        if not 0 <= index < block.length:
            slots = f"slots 0 to {block.length - 1:,}" if block.length else "no slots"
            raise badarg(f"there is no slot {brief_number(index)}; this has {slots}", nodes[1])
        return self._fetch(block, index)

    def _fetch(self, block: Block, index: int) -> int:
        self.budget.spend(1)
        self.trace.record(Fetched(block, index))
        if block.raw:
            return self.operands.box(self._raw_number(block, index))
        self.trace.close_operation("slot")
        return block.slot(index)

    def _raw_number(self, block: Block, index: int) -> float:
        """A vector that turns ints into doubles gives them back as ints."""
        double = bits_to_double(block.slot(index))
        takes_ints = block.shape.doubles == "numbers"
        return narrowed(double, self.engine.numbers.ints) if takes_ints else double


def _check_length(length: float) -> None:
    if length > limits.VECTOR_SLOTS:
        raise LimitError(f"a vector or a list may have at most {limits.VECTOR_SLOTS:,} items")


def _as_raw_doubles(shape: Shape, numbers: Sequence[float | None]) -> Slots | None:
    """The slots of a vector that needs no boxes for these items, if this is such a vector."""
    if shape.doubles == "never" or not any(isinstance(number, float) for number in numbers):
        return None
    bits = []
    for number in numbers:
        converts = shape.doubles == "numbers" and abs(number or 0) < EXACT_IN_A_DOUBLE
        if number is None or not (isinstance(number, float) or converts):
            return None
        bits.append(double_to_bits(float(number)))
    return Slots(bits, raw=True)
