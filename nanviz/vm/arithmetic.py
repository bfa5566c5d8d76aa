"""The arithmetic itself, once dispatch has found both types, under one engine's rules."""

import math

from nanviz import limits
from nanviz.codec.ieee754 import X86_NAN, bits_to_double
from nanviz.codec.word import wrap
from nanviz.errors import OperandError
from nanviz.explain import steps as narration
from nanviz.syntax.literals import too_big
from nanviz.vm.boxer import Boxer
from nanviz.vm.budget import Budget
from nanviz.vm.double_dispatch import Big, Float, Number, Small, Value
from nanviz.vm.operators import DIV, DIVIDE, NEGATE, REM, TIMES, Operator
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number


class Arithmetic:
    def __init__(self, machine: Boxer, trace: Trace, budget: Budget) -> None:
        self.machine = machine
        self.engine = machine.engine
        self._int_bits = machine.engine.int_bits
        self.trace = trace
        self.budget = budget

    def smalls(self, op: Operator, left: int, right: int) -> Number:
        """Compute in a wider register, then see whether narrowing loses anything."""
        wide = self._exact(op, left, right)
        narrowed = wrap(wide, self._int_bits)
        self.trace.notes.append((narration.wide_result, op, left, right, wide, narrowed))
        if narrowed != wide:
            return self._overflow(wide, narrowed)
        if wide == 0 and self.engine.negative_zero and _is_negative_zero(op, left, right):
            self.trace.notes.append((narration.negative_zero,))
            return Float(self, -0.0)
        return Small(self, wide)

    def bigs(self, op: Operator, left: int, right: int) -> Number:
        """Compute exactly, and demote a result that fits again."""
        # One huge multiplication cannot be interrupted, so it is priced before it starts.
        left_bits, right_bits = left.bit_length(), right.bit_length()
        if op is TIMES and left_bits + right_bits - 1 > limits.BIGNUM_BITS:
            raise too_big()
        if left_bits + right_bits > Budget.FREE_BITS:
            self.budget.spend_on_bignums(left_bits, right_bits, quadratic=op in (TIMES, DIV, REM))
        exact = self._exact(op, left, right)
        if exact.bit_length() > limits.BIGNUM_BITS:
            raise too_big()
        result = self.integer(exact)
        self.trace.notes.append((narration.big_result, op, left, right, result))
        return result

    def doubles(self, op: Operator, left: float, right: float) -> Number:
        if op.on_doubles is None:
            raise self._needs_integers(op, left, right)
        from_ints = isinstance(left, int) and isinstance(right, int)
        left, right = self._to_double(left, side=0), self._to_double(right, side=1)
        result = op.on_doubles(left, right)
        if not math.isfinite(result):
            result = self._non_finite(op, left, right, result)
        self.trace.notes.append((narration.double_result, op, left, right, result))
        return self._narrow(result, from_ints)

    def negate_double(self, value: float) -> Number:
        self.trace.notes.append((narration.double_result, NEGATE, 0, value, -value))
        return self._narrow(-value, from_ints=False)

    def order(self, left: float, right: float) -> float:
        """Python compares ints with floats exactly. A NaN is unordered, and stays a NaN."""
        if left == right:
            return 0
        return -1 if left < right else 1 if left > right else math.nan

    def integer(self, value: int) -> Number:
        """The number that this engine uses for a whole value."""
        if self.machine.smallest <= value <= self.machine.largest:
            return Small(self, value)
        return Big(self, value) if self.engine.overflow == "bignum" else Float(self, float(value))

    def as_float(self, value: int) -> Float:
        return Float(self, self._to_double(value, side=1))

    def not_a_number(self, operand: Value, side: int) -> OperandError:
        return OperandError(self.engine.non_number_error, f"{operand.raw} is not a number", side)

    def _exact(self, op: Operator, left: int, right: int) -> int:
        assert op.on_ints is not None, "dispatch sends / straight to doubles"
        try:
            return op.on_ints(left, right)
        except ZeroDivisionError:
            raise OperandError("badarith", f"{op.symbol} cannot divide by zero", side=1) from None

    def _overflow(self, wide: int, narrowed: int) -> Number:
        return Small(self, narrowed) if self.engine.overflow == "wrap" else self.integer(wide)

    def _narrow(self, result: float, from_ints: bool) -> Number:
        rule = self.engine.narrows
        applies = rule == "always" or (rule == "quotients" and from_ints)
        if applies and result.is_integer() and self.machine.narrow(result) is not None:
            self.trace.notes.append((narration.whole_double, result))
            return Small(self, int(result))
        return Float(self, result)

    def _to_double(self, number: float, side: int) -> float:
        if not isinstance(number, int):
            return number
        try:
            double = self.engine.to_double(number)
        except OverflowError:
            double = math.inf if number > 0 else -math.inf
        if self.engine.finite_only and math.isinf(double):
            message = f"{brief_number(number)} is too large to become a double"
            raise OperandError("badarith", message, side)
        return double

    def _non_finite(self, op: Operator, left: float, right: float, result: float) -> float:
        by_zero = op is DIVIDE and right == 0
        if self.engine.finite_only:
            cause = "/ cannot divide by zero" if by_zero else "the result overflows a double"
            message = f"{cause}, and {self.engine.name} has no infinity or NaN"
            raise OperandError("badarith", message, side=1 if by_zero else None)
        if not math.isnan(result):
            return result
        # Processors differ in the sign of a NaN. These are x86's rules, on whatever we run.
        if by_zero and (left == 0 or self.engine.zero_by_zero != X86_NAN):
            return bits_to_double(self.engine.zero_by_zero)
        return next(filter(math.isnan, (left, right)), bits_to_double(X86_NAN))

    def _needs_integers(self, op: Operator, left: float, right: float) -> OperandError:
        side = 0 if isinstance(left, float) else 1
        culprit = float((left, right)[side])
        cause = f"{culprit} is a float"
        if self.engine.overflow == "bignum" and culprit.is_integer() and abs(culprit) < 2**53:
            cause += f"; the exact integer is written {int(culprit)}n"
        if not self.engine.int_bits:
            cause = f"{self.engine.name} has only doubles"
        return OperandError("badarith", f"{op.symbol} needs integers, and {cause}", side)


def _is_negative_zero(op: Operator, left: int, right: int) -> bool:
    """Whether a zero that came from ints would have had a sign, had they been doubles."""
    return op is NEGATE or (op is TIMES and min(left, right) < 0) or (op is REM and left < 0)
