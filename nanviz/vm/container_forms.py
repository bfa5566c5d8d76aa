"""The forms that make, read and change objects with slots.

An engine with no pairs uses a vector of two slots, so there a list is vectors within vectors.
"""

import math
from collections.abc import Sequence

from nanviz import limits
from nanviz.codec.floats import format_of
from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE, bits_to_double, double_to_bits
from nanviz.definition.objects.shapes import Shape
from nanviz.errors import LimitError, OperandError
from nanviz.memory.blocks import Block
from nanviz.memory.writer import Slots, plan_for
from nanviz.syntax.parser import Form, Node, badarg, span_of
from nanviz.vm.builtins import Builtins
from nanviz.vm.events import Fetched, KeptRaw, Stored
from nanviz.vm.operands import number_of
from nanviz.vm.operators import narrowed
from nanviz.wording import brief_number, clip, count

# Filling a slot takes about a third of the time of one addition.
_SLOTS_IN_A_STEP = 3


class ContainerForms(Builtins):
    def apply(self, form: Form) -> int:
        nodes = form.operands
        _check_length(len(nodes))
        if form.operator == "make":
            return self._make(form)
        words = [self.evaluator.evaluate(node) for node in nodes]
        match form.operator:
            case "cons":
                return self._store(self._pair_shapes(form), words)
            case "list":
                return self._list(words, form)
            case "vector":
                return self._store(self._vector_shapes(form), words)
            case "iota":
                return self._iota(words, form)
            case "car":
                return self._fetch(self._pair(words[0], nodes[0]), 0)
            case "cdr":
                return self._fetch(self._pair(words[0], nodes[0]), 1)
            case "set!":
                return self._set(words, nodes)
        return self._fetch(*self._place(words, nodes))

    # Making

    def _vector_shapes(self, form: Form) -> Sequence[Shape]:
        if shapes := self.engine.makers.get("vector"):
            return shapes
        advice = "try list" if "pair" in self.engine.makers else "no case can point at one"
        raise badarg(f"{self.engine.name} has no vectors; {advice}", form)

    def _pair_shapes(self, form: Form) -> Sequence[Shape]:
        if shapes := self.engine.makers.get("pair") or self.engine.makers.get("vector"):
            return shapes
        raise badarg(f"{self.engine.name} has no pairs or vectors; no case can point at one", form)

    def _make(self, form: Form) -> int:
        name, *nodes = form.operands
        shapes = self._shapes_named(name)
        words = [self.evaluator.evaluate(node) for node in nodes]
        first = shapes[0]
        if len(words) < first.fixed_slots or (
            first.body is None and len(words) > first.fixed_slots
        ):
            slots = ("" if first.body is None else "at least ") + count(first.fixed_slots, "slot")
            if plan_for(shapes, Slots(words)) is None:
                raise badarg(f"a {first.name} has {slots}, and this gives {len(words):,}", form)
        return self._store(shapes, words)

    def _shapes_named(self, node: Node) -> list[Shape]:
        """A name with a space in it may be quoted, or written with a hyphen."""

        def plainly(name: str) -> str:
            return name.lower().strip('"').replace(" ", "-")

        text = self.evaluator.texts[span_of(node)[0]]
        made = [shape for shape in self.engine.objects if shape.is_made and not shape.is_scalar]
        named = [shape for shape in made if plainly(shape.name) == plainly(text)]
        if shapes := named or [shape for shape in made if shape.kind == text.lower() != "object"]:
            return shapes
        names = ", ".join(dict.fromkeys(plainly(shape.name) for shape in made))
        advice = f"it can make {names}" if names else "add an [[object]] table to its file"
        raise badarg(f"{self.engine.name} can make no {clip(text)}; {advice}", node)

    def _list(self, words: list[int], form: Form) -> int:
        """A pair needs the word of the one after it, so the last is made first."""
        shapes, rest = self._pair_shapes(form), self.engine.empty_list
        if rest is None:
            raise badarg(f"{self.engine.name} has no null, false or 0 to end a list", form)
        self.budget.expect(len(words))
        with self.trace.loop():
            for word in reversed(words):
                rest = self._store(shapes, [word, rest])
        return rest

    def _store(self, shapes: Sequence[Shape], words: Sequence[int]) -> int:
        self.budget.spend(1 + len(words) // _SLOTS_IN_A_STEP)
        if any(shape.is_raw for shape in shapes):
            numbers = [number_of(self.glance(word)) for word in words]
            if (doubles := _as_raw_doubles(shapes, numbers)) is not None:
                return self._allocate(shapes, doubles)
        return self._allocate(shapes, Slots(words))

    def _allocate(self, shapes: Sequence[Shape], slots: Slots) -> int:
        if slots.raw:
            self.trace.record(KeptRaw(len(slots.words)))
        elif all(shape.is_raw for shape in shapes):
            raise OperandError("badarg", f"a {shapes[0].name} holds only floats")
        with self.heap.packing():
            word = self.boxer.allocate(shapes, slots, "arithmetic")
        return self.operands.close(word, shapes[0].kind)

    def _iota(self, words: list[int], form: Form) -> int:
        shapes, (length_node, start_node) = self._vector_shapes(form), form.operands
        length, start = self._length(words[0], length_node), number_of(self.glance(words[1]))
        if start is None:
            raise badarg(f"{self.phrase(words[1])} is not a number", start_node)
        self.budget.expect(length // _SLOTS_IN_A_STEP)
        self._check_room_for_boxes(length, start)
        try:
            numbers = [self._counted(start, steps) for steps in range(length)]
            if (doubles := _as_raw_doubles(shapes, numbers)) is not None:
                self.budget.spend(length // _SLOTS_IN_A_STEP)
                return self._allocate(shapes, doubles)
            return self._allocate(shapes, Slots(self._box_side_by_side(numbers)))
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
        if isinstance(start, int) and (
            plan := plan_for(self.engine.makers.get("bignum", ()), start)
        ):
            self.budget.expect_bytes(length * plan.size)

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

    # Reading and changing

    def _pair(self, word: int, node: Node) -> Block:
        if block := self.as_pair(word):
            return block
        raise badarg(f"{self.phrase(word)} is not a pair", node)

    def _place(self, words: list[int], nodes: list[Node]) -> tuple[Block, int]:
        """The object and the slot that the first two operands mean."""
        block = self.glance(words[0]).block
        if block is None or block.shape.is_scalar:
            message = f"{self.phrase(words[0])} is not a vector, or any object with slots"
            raise badarg(message, nodes[0])
        index = self.integer(words[1], nodes[1])
        if not 0 <= index < block.length:
            slots = f"slots 0 to {block.length - 1:,}" if block.length else "no slots"
            raise badarg(f"there is no slot {brief_number(index)}; this has {slots}", nodes[1])
        return block, index

    def _set(self, words: list[int], nodes: list[Node]) -> int:
        (block, index), word = self._place(words, nodes), words[2]
        if block.raw:
            # With a float beside it, an int is converted wherever the vector would convert one.
            doubles = _as_raw_doubles([block.shape], [number_of(self.glance(word)), 0.0])
            if doubles is None:
                cause = f"this {block.shape.name} holds raw doubles"
                raise badarg(f"{cause}, so {self.phrase(word)} cannot go in it", nodes[2])
            word = doubles.words[0]
        self.budget.spend(1)
        self.heap.set_slot(block, index, word)
        self.trace.record(Stored(block, index, word))
        self.trace.close_operation("slot")
        return words[0]

    def _fetch(self, block: Block, index: int) -> int:
        self.budget.spend(1)
        self.trace.record(Fetched(block, index, block.slot(index)))
        if block.raw:
            return self.operands.box(self._raw_number(block, index))
        self.trace.close_operation("slot")
        return block.slot(index)

    def _raw_number(self, block: Block, index: int) -> float:
        """A vector that turns ints into doubles gives them back as ints."""
        double = bits_to_double(block.slot(index))
        takes_ints = block.shape.contents.doubles == "numbers"
        return narrowed(double, self.engine.numbers.ints) if takes_ints else double


def _check_length(length: float) -> None:
    if length > limits.VECTOR_SLOTS:
        raise LimitError(f"a vector or a list may have at most {limits.VECTOR_SLOTS:,} items")


def _as_raw_doubles(shapes: Sequence[Shape], numbers: Sequence[float | None]) -> Slots | None:
    """The slots of a vector that needs no boxes for these items, if this is such a vector."""
    rules = {shape.contents.doubles for shape in shapes}
    if rules == {"never"} or not any(isinstance(number, float) for number in numbers):
        return None
    bits = []
    for number in numbers:
        converts = "numbers" in rules and abs(number or 0) < EXACT_IN_A_DOUBLE
        if number is None or not (isinstance(number, float) or converts):
            return None
        bits.append(double_to_bits(float(number)))
    return Slots(bits, raw=True)
