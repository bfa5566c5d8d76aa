"""Every word of a small float format, in the columns that a textbook gives them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from nanviz.codec.floats import FloatFormat

WIDEST_LISTED = 16
_LONGEST_PLAIN = 2**24


class ValueRow(NamedTuple):
    """An infinity or a NaN has no exponent, significand or fraction."""

    bits: tuple[str, ...]
    """One run of digits for each field."""
    class_: str
    exponent: int | None
    """The power of two, with the bias taken off."""
    significand: str | None
    fraction: str | None
    """The value, as a ratio of integers."""
    decimal: str


def value_rows(format: FloatFormat) -> Iterator[ValueRow]:
    for word in range(2**format.width):
        digits = f"{word:0{format.width}b}"
        bits = tuple(digits[-high - 1 : -low or None] for _, high, low in format.spans)
        value, class_ = format.value(word), format.classify(word)
        if format.is_finite(word):
            whole, power = format.scientific(word)
            significand = f"{whole}/{2**format.fraction_bits}"
            yield ValueRow(bits, class_, power, significand, _ratio(value), repr(value))
        else:
            yield ValueRow(bits, class_, None, None, None, repr(value))


def _ratio(value: float) -> str:
    """In lowest terms, with a power of two written as one if it is long."""
    numerator, denominator = value.as_integer_ratio()
    if denominator > _LONGEST_PLAIN:
        return f"{numerator}/2^{denominator.bit_length() - 1}"
    if abs(numerator) > _LONGEST_PLAIN:
        power = (numerator & -numerator).bit_length() - 1
        return f"{numerator >> power}×2^{power}"
    return str(Fraction(value))
