"""An engine's floating point: which format a number is in, and how it is rounded there.

Doubles that round to nearest are the processor's own, and take a fast path. All else is exact
arithmetic on fractions, which is imported only when it is needed, as that is slow.
"""

import math
from typing import TYPE_CHECKING

from nanviz.codec.floats import DOUBLE, FloatFormat, Mode, format_of
from nanviz.codec.ieee754 import SIGN_BIT, bits_to_double
from nanviz.definition.engine import Engine
from nanviz.errors import InputError, OperandError
from nanviz.syntax.literals import read_fraction, read_marked, read_nan_fraction
from nanviz.wording import clip

if TYPE_CHECKING:
    from fractions import Fraction


class FloatUnit:
    def __init__(self, engine: Engine, mode: Mode = "even") -> None:
        self.engine = engine
        self.mode = mode
        self.format = engine.layout.float_format
        """That of a plain literal, and of an int that becomes a float."""
        self._has_two_formats = not self.format.is_double and "float" in engine.shapes

    def is_native(self, format: FloatFormat) -> bool:
        return format.is_double and self.mode == "even"

    # Literals

    def read(self, token: str, double: float, format: FloatFormat | None = None) -> float:
        """A literal's value, given the double that is nearest to it."""
        if format is None and self._has_two_formats and self._outranges(token, double):
            format = DOUBLE
        format = format or self.format
        if math.isnan(double):
            value = self._read_nan(token, format)
        else:
            value = double if self.is_native(format) else self._round_literal(token, double, format)
        if self.engine.numbers.finite_only and not math.isfinite(value):
            message = f"{clip(token)} is not finite, and every float in {self.engine.name} is"
            raise OperandError("badarith", message)
        return value

    def read_marked(self, token: str) -> float | None:
        """A literal such as `0.1d0`, in an engine that has a narrow float and a double."""
        marked = read_marked(token) if self._has_two_formats else None
        if marked is None:
            return None
        text, is_double = marked
        return self.read(text, float(text), DOUBLE if is_double else self.format)

    def read_fraction(self, token: str) -> float | None:
        """A literal such as `-9/256`. Neither part is a float, so only the quotient is rounded."""
        from fractions import Fraction

        if (parts := read_fraction(token)) is None:
            return None
        if parts[1] == 0:
            raise InputError(f"{clip(token)} is no number: its denominator is 0")
        return self._round_exact(token, Fraction(*parts), self.format)

    def _outranges(self, token: str, double: float) -> bool:
        """Whether the narrow format would lose a plain literal altogether, as it would 1e300."""
        if double == 0 or not math.isfinite(double):
            return False
        narrow = self._round_literal(token, double, self.format)
        return narrow == 0 or not math.isfinite(narrow)

    def _round_literal(self, token: str, double: float, format: FloatFormat) -> float:
        from nanviz.codec.decimals import exact_literal

        exact = exact_literal(token)
        return self._round_exact(token, double if exact is None else exact, format)

    def _round_exact(self, token: str, exact: "float | Fraction", format: FloatFormat) -> float:
        if token[0] == "-" and exact != 0 and not format.signed:
            raise InputError(f"{clip(token)} is negative, and {format.name} has no sign bit")
        return self.convert(exact or (-0.0 if token[0] == "-" else 0.0), format)

    def _read_nan(self, token: str, format: FloatFormat) -> float:
        if format.nan is None:
            raise InputError(f"{format.name} has no NaN: all of its words are numbers")
        fraction, negative = read_nan_fraction(token), token[0] == "-"
        if fraction is None:
            usual = self.engine.layout.canonical_nan ^ (SIGN_BIT if negative else 0)
            return format.value(format.bits(bits_to_double(usual)))
        if format.infinity:
            least, most = 1, 2**format.fraction_bits - 1
        else:
            least = most = format.split(format.nan)[2]
        if not least <= fraction <= most:
            allowed = f"0x1 to {most:#x}" if least < most else f"only {most:#x}"
            raise InputError(f"{clip(token)}: the fraction of a {format.noun}'s NaN is {allowed}")
        return format.value(format.nan_with(negative, fraction))

    # Arithmetic

    def format_for(self, left: float, right: float) -> FloatFormat:
        """An int takes the format of the other operand, and two formats meet in a double."""
        if isinstance(left, int):
            return self.format if isinstance(right, int) else format_of(right)
        format = format_of(left)
        same = isinstance(right, int) or format_of(right).shape == format.shape
        return format if same else DOUBLE

    def convert(self, number: "float | Fraction", format: FloatFormat) -> float:
        from nanviz.codec.rounding import convert

        if format.nan is None and isinstance(number, float) and math.isnan(number):
            raise OperandError("badarith", f"this is not a number, and {format.name} has no NaN")
        return convert(format, number, self.mode)

    def calculate(self, format: FloatFormat, symbol: str, left: float, right: float) -> float:
        from nanviz.codec.rounding import calculate

        return calculate(format, symbol, left, right, self.mode)
