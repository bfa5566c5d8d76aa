"""The arithmetic operators, on raw Python numbers."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple


class Operator(NamedTuple):
    name: str
    """The method that the left operand is sent."""
    symbol: str
    on_ints: Callable[[int, int], int] | None
    on_doubles: Callable[[float, float], float] | None


def truncated_quotient(left: int, right: int) -> int:
    """C, Java and Erlang round toward zero. Python's `//` rounds down."""
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def truncated_remainder(left: int, right: int) -> int:
    """This has the sign of the dividend. Python's `%` has the sign of the divisor."""
    remainder = abs(left) % abs(right)
    return -remainder if left < 0 else remainder


def ieee_quotient(left: float, right: float) -> float:
    """Python raises on a zero divisor, where IEEE 754 gives an infinity or a NaN."""
    return left / right if right else left * math.copysign(math.inf, right)


def narrowed(double: float, ints: range) -> float:
    """The int that a whole double stands for. A fraction, -0.0 or one too wide stays a double."""
    is_negative_zero = double == 0 and math.copysign(1, double) < 0
    if double.is_integer() and int(double) in ints and not is_negative_zero:
        return int(double)
    return double


PLUS = Operator("plus", "+", operator.add, operator.add)
MINUS = Operator("minus", "-", operator.sub, operator.sub)
TIMES = Operator("times", "*", operator.mul, operator.mul)
DIVIDE = Operator("divide", "/", None, ieee_quotient)
DIV = Operator("div", "div", truncated_quotient, None)
REM = Operator("rem", "rem", truncated_remainder, None)
# Negation is subtraction from zero for ints. For doubles it is not: 0.0 - 0.0 has no sign.
NEGATE = Operator("negate", "-", operator.sub, None)

RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
}
