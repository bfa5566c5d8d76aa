"""The arithmetic itself, once dispatch has found both types, under one engine's rules.

Operands and results are raw: a Python int for an integer of any size, and a float for a double.
"""

import math

from nanviz import limits
from nanviz.codec.floats import FloatFormat, format_of
from nanviz.codec.ieee754 import (
    EXACT_IN_A_DOUBLE,
    QUIET_BIT,
    X86_NAN,
    bits_to_double,
    double_to_bits,
)
from nanviz.codec.word import WORD_BITS, WORD_MASK, wrap
from nanviz.definition.engine import Engine
from nanviz.errors import OperandError
from nanviz.syntax.literals import too_big
from nanviz.vm import events
from nanviz.vm.budget import Budget
from nanviz.vm.float_unit import FloatUnit
from nanviz.vm.operators import DIV, DIVIDE, NEGATE, REM, TIMES, Operator, narrowed
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number


class Arithmetic:
    def __init__(self, engine: Engine, trace: Trace, budget: Budget, floats: FloatUnit) -> None:
        self.name = engine.name
        self.rules = engine.numbers
        self.trace = trace
        self.budget = budget
        self.floats = floats

    def smalls(self, op: Operator, left: int, right: int) -> float:
        """Compute in a wider register, then see whether narrowing loses anything."""
        wide = self._exact(op, left, right)
        narrow = wrap(wide, self.rules.int_bits)
        self.trace.record(events.ComputedSmall(op, left, right, wide, narrow))
        if narrow != wide:
            return self.integer(wide)
        if wide == 0 and self.rules.negative_zero and _is_negative_zero(op, left, right):
            self.trace.record(events.KeptNegativeZero())
            return -0.0
        return wide

    def bigs(self, op: Operator, left: int, right: int) -> float:
        """Compute exactly. A result that fits again will be boxed as a small int."""
        # One huge multiplication cannot be interrupted, so it is priced before it starts.
        left_bits, right_bits = left.bit_length(), right.bit_length()
        if op is TIMES and left_bits + right_bits - 1 > limits.BIGNUM_BITS:
            raise too_big()
        self.budget.spend_on_bignums(left_bits, right_bits, quadratic=op in (TIMES, DIV, REM))
        exact = self._exact(op, left, right)
        if exact.bit_length() > limits.BIGNUM_BITS:
            raise too_big()
        self.trace.record(events.ComputedBig(op, left, right, exact))
        return self.integer(exact)

    def doubles(self, op: Operator, left: float, right: float) -> float:
        if op.on_doubles is None:
            raise self._needs_integers(op, left, right)
        if not self.rules.has_floats:
            message = f"{op.symbol} gives a float, and {self.name} has none; try div"
            raise OperandError("badarith", message)
        if op is DIVIDE and (quotient := self._exact_quotient(left, right)) is not None:
            return quotient
        from_ints = isinstance(left, int) and isinstance(right, int)
        floats = self.floats
        format = floats.format_for(left, right)
        left, right = self.to_double(left, 0, format), self.to_double(right, 1, format)
        result = op.on_doubles(left, right)
        if math.isnan(result):
            result = self._nan(op, left, right)
        by_zero = op is DIVIDE and right == 0
        if not floats.is_native(format):
            if math.isfinite(left) and math.isfinite(right) and not by_zero:
                result = floats.calculate(format, op.symbol, left, right)
            else:  # An infinity, a NaN or a zero, which is the same in every format and mode.
                result = floats.convert(result, format)
        if self.rules.finite_only and not math.isfinite(result):
            raise self._not_finite(by_zero, format)
        self.trace.record(events.ComputedDouble(op, left, right, result, floats.mode))
        return self._narrow(result, from_ints)

    def negate_double(self, value: float) -> float:
        format = format_of(value)
        result = -value if format.is_double else self.floats.convert(-value, format)
        self.trace.record(events.ComputedDouble(NEGATE, 0, value, result, self.floats.mode))
        return self._narrow(result, from_ints=False)

    def order(self, left: float, right: float) -> float:
        """Python compares ints with floats exactly. A NaN is unordered, and stays a NaN."""
        if left == right:
            return 0
        if left < right:
            return -1
        return 1 if left > right else math.nan

    def integer(self, value: int) -> float:
        """The number that this engine makes of a whole value."""
        rules = self.rules
        if value in rules.ints or rules.overflow == "bignum":
            return value
        if rules.overflow == "float":
            return self.to_double(value, side=None)
        if rules.overflow == "wrap" and rules.int_bits:
            return wrap(value, rules.int_bits)
        message = f"{brief_number(value)} overflows the {rules.int_bits} bits of an int"
        raise OperandError("badarith", f"{message} in {self.name}")

    def to_double(
        self, number: float, side: int | None, format: FloatFormat | None = None
    ) -> float:
        """An int as a float of this format, or else of the engine's own."""
        if not isinstance(number, int):
            return number
        format = format or self.floats.format
        try:
            if not self.floats.is_native(format):
                double = self.floats.convert(number, format)
            else:
                by_limb = self.rules.to_double == "by limb"
                double = _limb_by_limb(number) if by_limb else float(number)
        except OverflowError:
            double = math.inf if number > 0 else -math.inf
        must_fit = self.rules.finite_only or self.rules.to_double == "checked"
        if must_fit and not math.isfinite(double):
            message = f"{brief_number(number)} is too large to become a {format.noun}"
            raise OperandError("badarith", message, side)
        return double

    def not_a_number(self, what: str, side: int) -> OperandError:
        return OperandError(self.rules.non_number, f"{what} is not a number", side)

    def _exact(self, op: Operator, left: int, right: int) -> int:
        assert op.on_ints is not None, "dispatch sends / straight to doubles"
        try:
            return op.on_ints(left, right)
        except ZeroDivisionError:
            raise OperandError("badarith", f"{op.symbol} cannot divide by zero", side=1) from None

    def _exact_quotient(self, left: float, right: float) -> float | None:
        """What `/` gives without first making floats of its operands, where an engine does so."""
        rules = self.rules
        if right == 0:
            self._check_zero_divisor(left, right)
            return None
        if not (isinstance(left, int) and isinstance(right, int)):
            return None
        if rules.narrows == "exact" or rules.ratios:
            self.budget.spend_on_bignums(left.bit_length(), right.bit_length(), quadratic=True)
        if rules.narrows == "exact" and left % right == 0:
            are_small = left in rules.ints and right in rules.ints
            return self.smalls(DIV, left, right) if are_small else self.bigs(DIV, left, right)
        return self._ratio(left, right) if rules.ratios else None

    def _check_zero_divisor(self, left: float, right: float) -> None:
        may_divide = {
            "allowed": True,
            "in floats": isinstance(left, float) or isinstance(right, float),
            "a float": isinstance(right, float),
            "never": False,
        }
        if not may_divide[self.rules.zero_divisor]:
            raise OperandError("badarith", f"/ cannot divide by zero in {self.name}", side=1)

    def _ratio(self, left: int, right: int) -> float:
        from fractions import Fraction  # Slow to import, and few engines need it.

        format = self.floats.format
        # A zero is passed as a float, so that it has a sign.
        result = self.floats.convert(Fraction(left, right) if left else left / right, format)
        must_fit = self.rules.finite_only or self.rules.to_double == "checked"
        if must_fit and not math.isfinite(result):
            raise OperandError("badarith", f"the quotient is too large for a {format.noun}")
        self.trace.record(events.ComputedRatio(left, right, result))
        return self._narrow(result, from_ints=True)

    def _narrow(self, result: float, from_ints: bool) -> float:
        rule = self.rules.narrows
        if rule in ("never", "exact") or (rule == "quotients" and not from_ints):
            return result
        number = narrowed(result, self.rules.ints)
        if isinstance(number, int):
            self.trace.record(events.Narrowed(result))
        return number

    def _not_finite(self, by_zero: bool, format: FloatFormat) -> OperandError:
        cause = "/ cannot divide by zero" if by_zero else f"the result overflows a {format.noun}"
        message = f"{cause}, and {self.name} has no infinity or NaN"
        return OperandError("badarith", message, side=1 if by_zero else None)

    def _nan(self, op: Operator, left: float, right: float) -> float:
        by_zero = op is DIVIDE and right == 0
        if by_zero and left == 0:
            return bits_to_double(self.rules.zero_by_zero)
        if by_zero and self.rules.nan_by_zero is not None:
            return bits_to_double(self.rules.nan_by_zero)
        # Processors differ in the sign of a NaN. These are x86's rules, on whatever we run.
        nan = next(filter(math.isnan, (left, right)), bits_to_double(X86_NAN))
        return bits_to_double(double_to_bits(nan) | QUIET_BIT)

    def _needs_integers(self, op: Operator, left: float, right: float) -> OperandError:
        side = 0 if isinstance(left, float) else 1
        culprit = float((left, right)[side])
        cause = f"{culprit} is a float"
        is_exact = culprit.is_integer() and abs(culprit) < EXACT_IN_A_DOUBLE
        if self.rules.overflow == "bignum" and is_exact:
            cause += f"; the exact integer is written {int(culprit)}n"
        if not self.rules.int_bits:
            cause = (
                f"{self.name} has only {'doubles' if self.floats.format.is_double else 'floats'}"
            )
        return OperandError("badarith", f"{op.symbol} needs integers, and {cause}", side)


def _is_negative_zero(op: Operator, left: int, right: int) -> bool:
    """Whether a zero that came from ints would have had a sign, had they been doubles."""
    return op is NEGATE or (op is TIMES and min(left, right) < 0) or (op is REM and left < 0)


def _limb_by_limb(value: int) -> float:
    """Convert from the top, rounding after each 64 bits. This can miss the nearest double."""
    result = 0.0
    for shift in reversed(range(0, value.bit_length(), WORD_BITS)):
        result = result * 2.0**WORD_BITS + ((abs(value) >> shift) & WORD_MASK)
    return -result if value < 0 else result
