"""Tag dispatch: how most engines find the right arithmetic, by testing the bits of the words.

The common case is a sum of two small ints, and each engine has a short cut for it, which its file
describes. With the tag in the low bits, the words can be added as they are. An int n is the word
2n + 1 in Ruby, so a + (b - 1) is already the word of the sum, and the processor's overflow flag
says whether it fits. Whatever the short cut cannot do falls through to `_by_types`.
"""

from typing import TypeGuard

from nanviz.codec.payloads import Signed
from nanviz.codec.word import wrap
from nanviz.definition.addition import Formula
from nanviz.vm import events
from nanviz.vm.operands import Operand, Operands
from nanviz.vm.operators import NEGATE, PLUS, Operator

Sides = dict[events.Side, Operand]


class TagDispatch:
    def __init__(self, operands: Operands) -> None:
        self.operands, self.arithmetic, self.trace = operands, operands.arithmetic, operands.trace
        self.engine, self.recipe = operands.engine, operands.engine.addition

    def combine(self, op: Operator, left: Operand, right: Operand) -> int:
        left, right = self._tagged(left), self._tagged(right)
        sides: Sides = {"left": left, "right": right}
        self._test(sides, strings_first=op is PLUS and self.recipe.strings_first)
        if (
            op is PLUS
            and self.recipe.check != "range"
            and self._is_int(left)
            and self._is_int(right)
        ):
            return self._add_ints(left, right)
        return self.operands.box(self._by_types(op, *self._unpack(sides)))

    def negate(self, word: int) -> int:
        self._test({"operand": word})
        (number,) = self._unpack({"operand": word})
        if isinstance(number, float):
            return self.operands.box(self.arithmetic.negate_double(number))
        return self.operands.box(self._by_types(NEGATE, 0, number))

    def order(self, left: int, right: int) -> float:
        sides: Sides = {"left": left, "right": right}
        self._test(sides)
        return self.arithmetic.order(*self._unpack(sides))

    # Finding the types

    def _tagged(self, operand: Operand) -> Operand:
        """A loop's small int is kept as a word, which costs nothing and lets it be added."""
        case = self.recipe.int_case
        if isinstance(operand, int) or case is None or not isinstance(operand.value, int):
            return operand
        word = case.payload.pack(case.test.match, operand.value)
        return word if word is not None and self._is_int(word) else operand

    def _is_int(self, operand: Operand) -> TypeGuard[int]:
        return isinstance(operand, int) and self.engine.layout.case(operand) is self.recipe.int_case

    def _test(self, sides: Sides, strings_first: bool = False) -> None:
        """Test the operands that are words, in the way and the order that the engine does."""
        recipe = self.recipe
        words = [(side, word) for side, word in sides.items() if isinstance(word, int)]
        if recipe.test == "none":
            return
        at_once = recipe.test in ("and", "or") and len(words) == 2
        if at_once and self._test_both(words[0][1], words[1][1]):
            return
        if recipe.right_first:
            words.reverse()
        for side, word in words if strings_first else ():
            is_string = self.operands.load(word).kind == "string"
            self.trace.record(events.TestedForString(side, word, is_string))
            if not is_string:
                break
        for side, word in words:
            self.trace.record(events.Tested(side, word, recipe.test == "right" and side != "right"))

    def _test_both(self, left: int, right: int) -> bool:
        """A tag of all ones survives an AND, and one of all zeros an OR, only if both have it."""
        assert self.recipe.int_case is not None
        merged = (left & right) if self.recipe.test == "and" else (left | right)
        passed = self.recipe.int_case.test.passes(merged)
        self.trace.record(events.TestedBoth(left, right, merged, passed))
        return passed

    # The short cut

    def _add_ints(self, left: int, right: int) -> int:
        recipe, case = self.recipe, self.recipe.int_case
        assert case is not None and isinstance(case.payload, Signed)
        payload, tag = case.payload, case.test.match
        if recipe.formula == "payloads":
            width, a, b, surplus = payload.width, payload.unpack(left), payload.unpack(right), 0
            self.trace.record(events.Unpacked("left", left))
            self.trace.record(events.Unpacked("right", right))
        else:
            width = self.engine.width
            a, b, surplus = _terms(recipe.formula, wrap(left, width), wrap(right, width), tag)
        # The processor keeps the low bits, and sets its flag if that changed the signed sum.
        total = wrap(a + b - surplus, width)
        overflowed = total != a + b - surplus
        self.trace.record(events.Added(a, b, total, width, overflowed))
        word = payload.pack(tag, total) if recipe.formula == "payloads" else total % 2**width
        must_redo = overflowed and self.engine.numbers.overflow != "wrap"
        # In a faulty layout, the sum can also land on the word of something else.
        if must_redo or word is None or not self._is_int(word):
            return self.operands.box(self._after_overflow(left, right))
        if recipe.formula == "payloads":
            return self.operands.close(word, "int")
        self.trace.close_operation("int")
        return word

    def _after_overflow(self, left: int, right: int) -> float:
        """The slow path: add two words' ints again, in whatever the engine has that is wider."""
        a, b = self.engine.layout.unbox_int(left), self.engine.layout.unbox_int(right)
        match self.engine.numbers.overflow:
            case "float":
                return self.arithmetic.doubles(PLUS, a, b)
            case "bignum":
                return self.arithmetic.bigs(PLUS, a, b)
        return self.arithmetic.integer(a + b)

    # The general routine

    def _unpack(self, sides: Sides) -> list[float]:
        numbers = []
        for index, (side, operand) in enumerate(sides.items()):
            if isinstance(operand, int):
                self.trace.record(events.Unpacked(side, operand))
            else:
                self.trace.record(events.TookRegister(side, operand))
            numbers.append(self.operands.number(self.operands.load(operand), index))
        return numbers

    def _by_types(self, op: Operator, left: float, right: float) -> float:
        """One chain of tests, where double dispatch has two calls."""
        if isinstance(left, float) or isinstance(right, float) or op.on_ints is None:
            return self.arithmetic.doubles(op, left, right)
        ints = self.engine.numbers.ints
        if left in ints and right in ints:
            return self.arithmetic.smalls(op, int(left), int(right))
        return self.arithmetic.bigs(op, int(left), int(right))


def _terms(formula: Formula, a: int, b: int, tag: int) -> tuple[int, int, int]:
    """Two tags in a sum are one too many. Gives the two terms, and what is taken off afterwards."""
    match formula:
        case "a + (b - tag)":
            return a, b - tag, 0
        case "a + (b & ~tag)":
            return a, b & ~tag, 0
        case "(a - tag) + b":
            return a - tag, b, 0
        case "a + b - tag":
            return a, b, tag
    return a, b, 0
