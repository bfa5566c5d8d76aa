"""Between floats and text: the exact value of a literal, and the shortest literal for a float."""

import math
import re
from decimal import MAX_PREC, ROUND_DOWN, ROUND_HALF_EVEN, ROUND_UP, Context, Decimal
from fractions import Fraction
from itertools import count

from nanviz.codec.floats import format_of
from nanviz.codec.rounding import power_of_two

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?", re.I | re.A)
_HEX = re.compile(
    r"([+-]?)0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([+-]?\d+))?", re.IGNORECASE | re.ASCII
)

# No float, and no midpoint of two, has more than 768 significant digits. Of the digits that come
# well after those, it matters only whether any is not zero.
_DIGITS_KEPT = 1_200
# Every float lies far inside 2^-5000 to 2^5000, so all numbers outside that round alike.
_FARTHEST_POWER = 5_000
_LONGEST_EXPONENT = 12


def exact_literal(text: str) -> Fraction | None:
    """The value of a decimal or hex literal, or None for other text, such as `inf`.

    A literal too long or too far from 1 to write out, such as 1e-999999999, gets a stand-in that
    rounds as it does in every format and mode.
    """
    found = _HEX.fullmatch(text) or _DECIMAL.fullmatch(text)
    if found is None:
        return None
    sign, whole, fraction, exponent = found.groups(default="0")
    # A hex literal's exponent counts bits, and each of its digits is four of them.
    base, radix, places_per_digit = (16, 2, 4) if found.re is _HEX else (10, 10, 1)

    written = (whole + fraction).lstrip("0")
    digits = written.rstrip("0")
    if not digits:
        return Fraction(0)
    if len(digits) > _DIGITS_KEPT:
        digits = digits[:_DIGITS_KEPT] + "1"
    places = _exponent(exponent) + (len(written) - len(digits) - len(fraction)) * places_per_digit

    rough_power = len(digits) * math.log2(base) + places * math.log2(radix)
    if abs(rough_power) > _FARTHEST_POWER:
        size = power_of_two(_FARTHEST_POWER if rough_power > 0 else -_FARTHEST_POWER)
    else:
        size = int(digits, base) * Fraction(radix) ** places
    return -size if sign == "-" else size


def is_stand_in(exact: Fraction) -> bool:
    """Whether `exact_literal` gave this in the place of a number that is far out of range."""
    return abs(exact) in (power_of_two(_FARTHEST_POWER), power_of_two(-_FARTHEST_POWER))


def shortest(value: float) -> str:
    """The decimal with the fewest digits that reads back as this value; of two, the nearer."""
    format = format_of(value)
    if format.is_double or value == 0 or not math.isfinite(value):
        return repr(value)
    # Any decimal between the midpoints on either side reads back. At a midpoint, even wins.
    magnitude = format.bits(abs(value))
    size, below = Decimal(abs(value)), Decimal(format.value(magnitude - 1))
    gap = math.ldexp(1, format.scientific(magnitude)[1] - format.fraction_bits)
    exactly, half = Context(MAX_PREC), Decimal("0.5")
    low = exactly.multiply(exactly.add(size, below), half)
    high = exactly.fma(Decimal(gap), half, size)
    tries = (
        Context(digits, rounding).plus(size)
        for digits in count(1)
        for rounding in (ROUND_HALF_EVEN, ROUND_DOWN, ROUND_UP)
    )
    is_even = magnitude % 2 == 0
    found = next(each for each in tries if low < each < high or (is_even and each in (low, high)))
    return ("-" if value < 0 else "") + spell(found)


def approximate(number: Fraction, digits: int) -> Decimal:
    """The first few digits of a number that may be far outside a double's range."""
    return Context(digits).divide(Decimal(number.numerator), Decimal(number.denominator))


def spell(number: Decimal) -> str:
    """Every digit of a decimal, in the style of Python's `repr` of a float."""
    number = Context(len(number.as_tuple().digits)).normalize(number)
    if -4 <= number.adjusted() < 16:
        text = f"{number:f}"
        return text if "." in text else f"{text}.0"
    digits, exponent = f"{number:e}".split("e")
    return f"{digits}e{int(exponent):+03}"


def _exponent(text: str) -> int:
    """An exponent of more digits than this is out of range whatever they are."""
    size = int(text.lstrip("+-0")[:_LONGEST_EXPONENT] or "0")
    return -size if text[0] == "-" else size
