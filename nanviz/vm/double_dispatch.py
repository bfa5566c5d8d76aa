"""Double dispatch: two virtual calls find the right arithmetic, with no test of any type.

`a + b` depends on the types of both operands, but a method call chooses by only one. So there
are two calls. The first, `a.plus(b)`, lands in a class that knows what `a` is. That class hands
its raw value to the method of `b` that is named for its type, such as `b.r_plus_small(raw)`.
Now both types are known, and the method has only one thing to do.

Anything that is not a number inherits methods that refuse. This is Erjang's design. Java tells
the three `r_plus` methods apart by overloading, and Python needs the type in the name.
"""

from __future__ import annotations

from typing import NoReturn

from nanviz.codec.word import Kind
from nanviz.memory.values import Meaning
from nanviz.vm import events
from nanviz.vm.arithmetic import Arithmetic
from nanviz.vm.operands import Operand, Operands
from nanviz.vm.operators import DIV, DIVIDE, MINUS, NEGATE, PLUS, REM, TIMES, Operator


class Value:
    """An unboxed operand. This base class is every one that is not a number."""

    def __init__(self, arithmetic: Arithmetic, meaning: Meaning) -> None:
        self.arithmetic = arithmetic
        self.meaning = meaning
        self.raw: object = meaning.value

    def negate(self) -> float:
        self._refuse(side=0)

    def plus(self, right: Value) -> float:
        self._refuse(side=0)

    def r_plus_small(self, left: int) -> float:
        self._refuse(side=1)

    def r_plus_float(self, left: float) -> float:
        self._refuse(side=1)

    def compare(self, right: Value) -> float:
        """Below, at or above zero as this is less than, equal to or greater than `right`."""
        self._refuse(side=0)

    def r_compare_float(self, left: float) -> float:
        self._refuse(side=1)

    minus = times = divide = div = rem = plus
    r_minus_small = r_times_small = r_divide_small = r_div_small = r_rem_small = r_plus_small
    r_plus_big = r_minus_big = r_times_big = r_divide_big = r_div_big = r_rem_big = r_plus_small
    r_minus_float = r_times_float = r_divide_float = r_div_float = r_rem_float = r_plus_float
    r_compare_small = r_compare_big = r_compare_float

    def _refuse(self, side: int) -> NoReturn:
        raise self.arithmetic.not_a_number(self.meaning.phrase, side)


class Number(Value):
    """What all numbers do alike: a float on the left makes it a sum of doubles."""

    raw: float

    def r_plus_float(self, left: float) -> float:
        return self.arithmetic.doubles(PLUS, left, self.raw)

    def r_minus_float(self, left: float) -> float:
        return self.arithmetic.doubles(MINUS, left, self.raw)

    def r_times_float(self, left: float) -> float:
        return self.arithmetic.doubles(TIMES, left, self.raw)

    def r_divide_float(self, left: float) -> float:
        return self.arithmetic.doubles(DIVIDE, left, self.raw)

    def r_div_float(self, left: float) -> float:
        return self.arithmetic.doubles(DIV, left, self.raw)

    def r_rem_float(self, left: float) -> float:
        return self.arithmetic.doubles(REM, left, self.raw)

    def r_compare_float(self, left: float) -> float:
        return self.arithmetic.order(left, self.raw)

    r_compare_small = r_compare_big = r_compare_float


class Float(Number):
    def negate(self) -> float:
        return self.arithmetic.negate_double(self.raw)

    def plus(self, right: Value) -> float:
        return right.r_plus_float(self.raw)

    def minus(self, right: Value) -> float:
        return right.r_minus_float(self.raw)

    def times(self, right: Value) -> float:
        return right.r_times_float(self.raw)

    def divide(self, right: Value) -> float:
        return right.r_divide_float(self.raw)

    def div(self, right: Value) -> float:
        return right.r_div_float(self.raw)

    def rem(self, right: Value) -> float:
        return right.r_rem_float(self.raw)

    def compare(self, right: Value) -> float:
        return right.r_compare_float(self.raw)

    # An integer on the left is converted, so all three left types take the same path.
    r_plus_small = r_plus_big = Number.r_plus_float
    r_minus_small = r_minus_big = Number.r_minus_float
    r_times_small = r_times_big = Number.r_times_float
    r_divide_small = r_divide_big = Number.r_divide_float
    r_div_small = r_div_big = Number.r_div_float
    r_rem_small = r_rem_big = Number.r_rem_float


class Big(Number):
    """An integer of any size."""

    raw: int

    def negate(self) -> float:
        return self.arithmetic.bigs(NEGATE, 0, self.raw)

    def plus(self, right: Value) -> float:
        return right.r_plus_big(self.raw)

    def minus(self, right: Value) -> float:
        return right.r_minus_big(self.raw)

    def times(self, right: Value) -> float:
        return right.r_times_big(self.raw)

    def divide(self, right: Value) -> float:
        return right.r_divide_big(self.raw)

    def div(self, right: Value) -> float:
        return right.r_div_big(self.raw)

    def rem(self, right: Value) -> float:
        return right.r_rem_big(self.raw)

    def compare(self, right: Value) -> float:
        return right.r_compare_big(self.raw)

    def r_plus_big(self, left: int) -> float:
        return self.arithmetic.bigs(PLUS, left, self.raw)

    def r_minus_big(self, left: int) -> float:
        return self.arithmetic.bigs(MINUS, left, self.raw)

    def r_times_big(self, left: int) -> float:
        return self.arithmetic.bigs(TIMES, left, self.raw)

    def r_divide_big(self, left: int) -> float:
        return self.arithmetic.doubles(DIVIDE, left, self.raw)

    def r_div_big(self, left: int) -> float:
        return self.arithmetic.bigs(DIV, left, self.raw)

    def r_rem_big(self, left: int) -> float:
        return self.arithmetic.bigs(REM, left, self.raw)

    # A small on the left is widened.
    r_plus_small = r_plus_big
    r_minus_small = r_minus_big
    r_times_small = r_times_big
    r_divide_small = r_divide_big
    r_div_small = r_div_big
    r_rem_small = r_rem_big


class Small(Big):
    """An integer that fits in a machine register. With another small, it takes the fast path."""

    def negate(self) -> float:
        return self.arithmetic.smalls(NEGATE, 0, self.raw)

    def plus(self, right: Value) -> float:
        return right.r_plus_small(self.raw)

    def minus(self, right: Value) -> float:
        return right.r_minus_small(self.raw)

    def times(self, right: Value) -> float:
        return right.r_times_small(self.raw)

    def divide(self, right: Value) -> float:
        return right.r_divide_small(self.raw)

    def div(self, right: Value) -> float:
        return right.r_div_small(self.raw)

    def rem(self, right: Value) -> float:
        return right.r_rem_small(self.raw)

    def compare(self, right: Value) -> float:
        return right.r_compare_small(self.raw)

    def r_plus_small(self, left: int) -> float:
        return self.arithmetic.smalls(PLUS, left, self.raw)

    def r_minus_small(self, left: int) -> float:
        return self.arithmetic.smalls(MINUS, left, self.raw)

    def r_times_small(self, left: int) -> float:
        return self.arithmetic.smalls(TIMES, left, self.raw)

    def r_div_small(self, left: int) -> float:
        return self.arithmetic.smalls(DIV, left, self.raw)

    def r_rem_small(self, left: int) -> float:
        return self.arithmetic.smalls(REM, left, self.raw)


_CLASSES: dict[Kind, type[Value]] = {"int": Small, "bignum": Big, "float": Float}


class DoubleDispatch:
    """Unboxes each operand into an object of its class, and makes the first call."""

    def __init__(self, operands: Operands) -> None:
        self.operands, self.trace = operands, operands.trace

    def combine(self, op: Operator, left: Operand, right: Operand) -> int:
        a, b = self._unbox(left, "left"), self._unbox(right, "right")
        self.trace.record(events.Dispatched(op.name, a.meaning, b.meaning))
        return self.operands.box(getattr(a, op.name)(b))

    def negate(self, word: int) -> int:
        operand = self._unbox(word, "operand")
        self.trace.record(events.Dispatched("negate", operand.meaning, None))
        return self.operands.box(operand.negate())

    def order(self, left: int, right: int) -> float:
        a, b = self._unbox(left, "left"), self._unbox(right, "right")
        self.trace.record(events.Dispatched("compare", a.meaning, b.meaning))
        return a.compare(b)

    def _unbox(self, operand: Operand, side: events.Side) -> Value:
        if isinstance(operand, int):
            self.trace.record(events.Unboxed(side, operand))
        else:
            self.trace.record(events.TookRegister(side, operand))
        meaning = self.operands.load(operand)
        value_class = Value if meaning.value is None else _CLASSES.get(meaning.kind, Value)
        return value_class(self.operands.arithmetic, meaning)
