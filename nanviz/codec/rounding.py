"""Rounding: from an exact number to a float, in any format and any mode.

Between two powers of two, floats are evenly spaced. Measure the exact number in those gaps, and
it is a whole number of them and a bit more. Here is 0.1, with three bits of fraction:

    0.1 = 1.100 11001100… × 2^-4  =  12.8 gaps of 2^-7
          kept  dropped

The float below is 12 gaps and the float above is 13. All that a rounding mode does is choose
between those two, and `round_exact` is all that there is to it. Literals and arithmetic both come
here with an exact value, so nothing is rounded twice.
"""

import math
import operator
from fractions import Fraction
from typing import NamedTuple

from nanviz.codec.floats import FloatFormat, Mode

HALF = Fraction(1, 2)
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Rounded(NamedTuple):
    """The bits of the answer, and the working that led to them."""

    bits: int
    exact: Fraction
    power: int
    """The power of two that the significand's top place is worth."""
    kept: int
    """The significand before rounding, as a whole number of gaps."""
    dropped: Fraction
    """The part of a gap that did not fit: at least 0, and less than 1."""
    grew: bool
    """Whether a gap was added, which moves the number away from zero."""
    overflowed: bool

    @property
    def guard_round_sticky(self) -> tuple[int, int, int]:
        """All that hardware keeps of `dropped`: two bits, and whether any after them is 1."""
        two_bits, rest = divmod(self.dropped * 4, 1)
        return two_bits >> 1, two_bits & 1, 1 if rest else 0


def round_exact(format: FloatFormat, exact: Fraction, mode: Mode = "even") -> Rounded:
    """The float that stands for an exact number."""
    negative, size = exact < 0, abs(exact)

    # Find the gap between floats here. Below the least power it stops shrinking: subnormals.
    power = max(floor_log2(size), format.least_power) if size else format.least_power
    gap = power_of_two(power - format.fraction_bits)
    kept, dropped = divmod(size / gap, 1)

    # Choose between `kept` gaps and one more.
    match mode:
        case "even":
            grew = dropped > HALF or (dropped == HALF and kept % 2 == 1)
        case "away":
            grew = dropped >= HALF
        case "zero":
            grew = False
        case "up":
            grew = dropped > 0 and not negative
        case "down":
            grew = dropped > 0 and negative
    magnitude = format.magnitude(kept + 1 if grew else kept, power)

    # Past the largest float there is nothing to choose between, but the mode still has a direction.
    overflowed = magnitude > format.largest
    if overflowed:
        toward_zero = mode in ("zero", "up" if negative else "down")
        magnitude = format.largest if toward_zero else format.beyond_largest

    bits = format.with_sign(negative, magnitude)
    return Rounded(bits, exact, power, kept, dropped, grew, overflowed)


def convert(format: FloatFormat, number: float | Fraction, mode: Mode = "even") -> float:
    """Any number as a value of this format."""
    if isinstance(number, float) and (number == 0 or not math.isfinite(number)):
        return format.value(format.bits(number))
    return format.value(round_exact(format, Fraction(number), mode).bits)


def recode(source: FloatFormat, bits: int, target: FloatFormat, mode: Mode = "even") -> int:
    """A word of one format as a word of another. As in a processor, a NaN comes out quiet."""
    value = source.value(bits)
    word = target.bits(convert(target, value, mode))
    is_ieee_nan = math.isnan(value) and target.infinity is not None
    return word | target.quiet_bit if is_ieee_nan else word


def calculate(format: FloatFormat, symbol: str, left: float, right: float, mode: Mode) -> float:
    """One of + - * / as IEEE 754 defines it: the exact answer, rounded once.

    The operands are finite, and a divisor is not zero: those other cases need no rounding.
    """
    exact = exact_result(symbol, left, right)
    if exact:
        return format.value(round_exact(format, exact, mode).bits)
    # An exact zero has a sign too. Doubles give the right one, but for a single rule: when
    # rounding down, terms of opposite sign cancel to -0.
    zero: float = OPERATIONS[symbol](left, right)
    if mode == "down" and symbol in "+-" and subtracts(symbol, left, right):
        zero = -0.0
    return convert(format, zero)


def exact_result(symbol: str, left: float, right: float) -> Fraction:
    exact: Fraction = OPERATIONS[symbol](Fraction(left), Fraction(right))
    return exact


def subtracts(symbol: str, left: float, right: float) -> bool:
    """Whether + or - on these operands takes one size from the other."""
    same_sign = math.copysign(1, left) == math.copysign(1, right)
    return same_sign if symbol == "-" else not same_sign


def floor_log2(size: Fraction) -> int:
    """The power of two at or just below a positive number."""
    power = size.numerator.bit_length() - size.denominator.bit_length()
    return power if size >= power_of_two(power) else power - 1


def power_of_two(power: int) -> Fraction:
    return Fraction(1 << power) if power >= 0 else Fraction(1, 1 << -power)
