"""Binary floats of any size. `ieee754.py` tells the idea, for the double.

A format is a choice of how many bits the exponent and the fraction get. With 4 and 3:

    s eeee fff      means (-1)^s × 1.fff × 2^(eeee - 7)

No format here has more of either than a double, so each of their values is exactly a double, and
a Python float can carry it. The way back needs rounding, which is the job of `rounding.py`.
"""

import math
import re
from typing import Literal

from nanviz.codec import ieee754
from nanviz.codec.errors import OutOfRangeError

Mode = Literal["even", "away", "zero", "up", "down"]
MODES: dict[Mode, str] = {
    "even": "to nearest, ties to even",
    "away": "to nearest, ties away from zero",
    "zero": "toward zero",
    "up": "up, toward +inf",
    "down": "down, toward -inf",
}

# What the exponent of all ones is kept for. A format with few words may want them for numbers:
# "nan" keeps only the word of all ones, and "none" keeps nothing. Nor does "fnuz", which has its
# one NaN in the place of -0.
Specials = Literal["ieee", "nan", "none", "fnuz"]

# How much of a format a number line shows: a float's two neighbours, a few more, all that lie
# between it and zero, or every one.
Zoom = Literal["near", "wider", "zero", "all"]
ZOOMS: tuple[Zoom, ...] = ("near", "wider", "zero", "all")

EXPONENT_WIDTHS = range(2, 12)
FRACTION_WIDTHS = range(1, 53)
LARGEST_BIAS = 1023

_MOST_DIGITS_WRITTEN = 23
_SHAPE = r"(u?)e(0|[1-9][0-9]{0,3})m(0|[1-9][0-9]{0,3})"


class Narrow(float):
    """A value that knows which format it belongs to. A plain Python float is a double."""

    __slots__ = ("format",)
    format: "FloatFormat"


class FloatFormat:
    """The sizes of a float's fields, and all that follows from them."""

    def __init__(
        self,
        name: str,
        exponent_bits: int,
        fraction_bits: int,
        signed: bool = True,
        specials: Specials = "ieee",
        bias: int | None = None,
    ) -> None:
        self.name = name
        self.exponent_bits = exponent_bits
        self.fraction_bits = fraction_bits
        self.signed = signed
        self.specials = specials
        self.bias = (1 << (exponent_bits - 1)) - 1 if bias is None else bias
        self.shape = (exponent_bits, fraction_bits, signed, specials, self.bias)
        """All but the name, so two formats with the same shape are the same format."""

        unsigned_width = exponent_bits + fraction_bits
        self.width = unsigned_width + 1 if signed else unsigned_width
        self.is_double = self.width == 64 and specials == "ieee"
        self.sign_bit = 1 << unsigned_width if signed else 0
        self.quiet_bit = 1 << (fraction_bits - 1)
        self.least_power = 1 - self.bias
        """The power of two of the smallest normal number, which the subnormals share."""

        all_ones = (1 << unsigned_width) - 1
        full_exponent = (all_ones >> fraction_bits) << fraction_bits
        # Three words. A format may lack the last two.
        self.largest, self.infinity, self.nan = {
            "ieee": (full_exponent - 1, full_exponent, full_exponent | self.quiet_bit),
            "nan": (all_ones - 1, None, all_ones),
            "none": (all_ones, None, None),
            "fnuz": (all_ones, None, self.sign_bit),
        }[specials]
        self.has_negative_zero = signed and specials != "fnuz"

    def __repr__(self) -> str:
        return f"<FloatFormat {self.name}>"

    def named(self, name: str) -> "FloatFormat":
        return FloatFormat(name, *self.shape)

    def with_bias(self, bias: int) -> "FloatFormat":
        least = max(0, (self.largest >> self.fraction_bits) - LARGEST_BIAS)
        if bias < least:
            raise OutOfRangeError(f"with a bias under {least}, {self.name} would outgrow a double")
        sizes = (self.exponent_bits, self.fraction_bits)
        return FloatFormat(self.name, *sizes, self.signed, self.specials, bias)

    @property
    def noun(self) -> str:
        """What a sentence calls one of its values."""
        return "double" if self.is_double else self.name

    @property
    def spans(self) -> tuple[tuple[str, int, int], ...]:
        """Each field's name, highest bit and lowest bit."""
        top = self.exponent_bits + self.fraction_bits
        rest = (("exponent", top - 1, self.fraction_bits), ("fraction", self.fraction_bits - 1, 0))
        return (("sign", top, top), *rest) if self.signed else rest

    # From bits to a value

    def split(self, bits: int) -> tuple[int, int, int]:
        """The sign, the exponent as it is stored, and the fraction."""
        exponent, fraction = divmod(bits & ~self.sign_bit, 1 << self.fraction_bits)
        return 1 if bits & self.sign_bit else 0, exponent, fraction

    def is_finite(self, bits: int) -> bool:
        return (bits & ~self.sign_bit) <= self.largest and bits != self.nan

    def classify(self, bits: int) -> ieee754.DoubleClass:
        _, exponent, fraction = self.split(bits)
        if bits == self.nan:
            return "quiet NaN"
        if exponent == 0:
            return "subnormal" if fraction else "zero"
        if self.is_finite(bits):
            return "normal"
        if not fraction:
            return "infinity"
        return "quiet NaN" if fraction & self.quiet_bit else "signalling NaN"

    def scientific(self, bits: int) -> tuple[int, int]:
        """A finite number's significand, as an integer, and the power of two of its top place."""
        _, exponent, fraction = self.split(bits)
        if exponent == 0:
            return fraction, self.least_power
        return (1 << self.fraction_bits) | fraction, exponent - self.bias

    def value(self, bits: int) -> float:
        """The double that equals these bits. A NaN keeps its sign and its fraction."""
        if self.is_double:
            return ieee754.bits_to_double(bits)
        sign, _, fraction = self.split(bits)
        if self.is_finite(bits):
            significand, power = self.scientific(bits)
            size = math.ldexp(significand, power - self.fraction_bits)
        elif self.infinity is None:
            size = math.nan  # Its fraction is no payload, since there is no other to choose.
        else:
            widened = fraction << (ieee754.FRACTION_BITS - self.fraction_bits)
            size = ieee754.bits_to_double(ieee754.EXPONENT_MASK | widened)
        value = Narrow(-size if sign else size)
        value.format = self
        return value

    def describe(self, bits: int) -> str:
        """A clause that says how these bits come to have their value."""
        value = self.value(bits)
        sign = "negative" if bits & self.sign_bit else "positive"
        quiet_bit = f"bit {self.fraction_bits - 1}"
        match self.classify(bits):
            case "zero" if self.specials == "fnuz":
                return "an empty exponent and fraction mean zero, which has no sign"
            case "zero":
                return f"an empty exponent and fraction mean {sign} zero"
            case "subnormal":
                product = f"{self._subnormal(bits)} {_equals(value)} {value}"
                return f"exponent 0 makes it subnormal, with no leading 1: {product}"
            case "normal":
                _, power = self.scientific(bits)
                scaled = value / 2.0**power
                return f"{scaled} × 2^{power} {_equals(scaled, value)} {value}"
            case "infinity":
                return f"a full exponent and an empty fraction mean {sign} infinity"
            case "quiet NaN" if self.specials == "fnuz":
                return "the word that would be -0 is its only NaN"
            case "quiet NaN" if self.infinity is None:
                return "a full exponent and a full fraction are its only NaN"
            case "quiet NaN":
                is_x86 = self.is_double and bits == ieee754.X86_NAN
                origin = ", the one that x86 makes for 0/0" if is_x86 else ""
                return f"a full exponent with {quiet_bit} set is a quiet NaN{origin}"
            case "signalling NaN":
                return f"a full exponent, some fraction and {quiet_bit} clear make a signalling NaN"

    def _subnormal(self, bits: int) -> str:
        """As a textbook writes it. Digits too many to read are counted in gaps instead."""
        sign, _, fraction = self.split(bits)
        minus, digits = "-" if sign else "", f"{fraction:0{self.fraction_bits}b}"
        if len(digits) <= _MOST_DIGITS_WRITTEN:
            return f"binary {minus}0.{digits} × 2^{self.least_power}"
        in_gaps = f"{minus}{fraction} × 2^{self.least_power - self.fraction_bits}"
        return f"{minus}0.{digits[:2]}…{digits[-2:]} × 2^{self.least_power} = {in_gaps}"

    # From a value to bits

    def bits(self, value: float) -> int:
        """The inverse of `value`. A number that would need rounding is refused."""
        if self.is_double:
            return ieee754.double_to_bits(value)
        negative = math.copysign(1, value) < 0
        if math.isnan(value):
            fraction = ieee754.double_to_bits(value) & ieee754.FRACTION_MASK
            return self.nan_with(negative, fraction >> (ieee754.FRACTION_BITS - self.fraction_bits))
        if math.isinf(value):
            return self.with_sign(negative, self.beyond_largest)
        power = max(math.frexp(value)[1] - 1, self.least_power) if value else self.least_power
        significand = math.ldexp(abs(value), self.fraction_bits - power)
        magnitude = self.magnitude(int(significand), power)
        if not significand.is_integer() or magnitude > self.largest:
            raise OutOfRangeError(f"{value} is not a value of {self.name}")
        return self.with_sign(negative, magnitude)

    def magnitude(self, significand: int, power: int) -> int:
        """The exponent and fraction fields: the inverse of `scientific`.

        Adding lands the significand's leading 1 in the exponent. So a subnormal, which has none,
        leaves 0 there, and 1.11…1 rounded up to 10.00…0 carries into the next power of two.
        """
        return ((power - self.least_power) << self.fraction_bits) + significand

    def with_sign(self, negative: bool, magnitude: int) -> int:
        """With no sign bit, a number below zero has no word: it is not a number."""
        if negative and magnitude and not self.signed:
            return self.nan_with(negative=False)
        if magnitude == 0 and not self.has_negative_zero:
            return 0
        return magnitude | self.sign_bit if negative else magnitude

    def nan_with(self, negative: bool, fraction: int = 0) -> int:
        """A NaN with this fraction. With none, or if the format has no choice, its usual NaN."""
        if self.nan is None:
            raise OutOfRangeError(f"{self.name} has no NaN")
        magnitude = self.infinity | fraction if self.infinity and fraction else self.nan
        return magnitude | self.sign_bit if negative else magnitude

    @property
    def beyond_largest(self) -> int:
        """What overflow gives: infinity, or else NaN, or else the largest number itself."""
        return self.infinity or self.nan or self.largest

    # Order

    def rank(self, bits: int) -> int:
        """How many values above zero this one lies. Floats of one sign sort as their words do."""
        return -(bits ^ self.sign_bit) if bits & self.sign_bit else bits

    def at_rank(self, rank: int) -> int:
        return self.sign_bit | -rank if rank < 0 else rank

    def neighbour(self, bits: int, step: int) -> int | None:
        """The next value up, or with -1 down. There is none past the end, or beside a NaN."""
        end = self.infinity or self.largest
        rank = self.rank(bits) + step
        if math.isnan(self.value(bits)) or not (-end if self.signed else 0) <= rank <= end:
            return None
        # Coming to zero from below, it is -0.
        return self.at_rank(rank) if rank else self.with_sign(step > 0, 0)

    @property
    def finite_ranks(self) -> tuple[int, int]:
        """The lowest and the highest."""
        return -self.largest if self.signed else 0, self.largest


def format_of(value: float) -> FloatFormat:
    return value.format if isinstance(value, Narrow) else DOUBLE


def is_shape(name: str) -> bool:
    """Whether a name has the form `eXmY` or `ueXmY`, with sizes that may be out of range."""
    return re.fullmatch(_SHAPE, name) is not None


def shaped_format(name: str, specials: Specials = "ieee") -> FloatFormat | None:
    """The format that a name such as `e4m3` or `ue3m4` spells, or None for any other name."""
    found = re.fullmatch(_SHAPE, name)
    if found is None:
        return None
    exponent_bits, fraction_bits = int(found[2]), int(found[3])
    if exponent_bits not in EXPONENT_WIDTHS or fraction_bits not in FRACTION_WIDTHS:
        raise OutOfRangeError(f"{name}: a format has 2 to 11 exponent bits and 1 to 52 of fraction")
    if specials != "ieee" and exponent_bits == EXPONENT_WIDTHS[-1]:
        raise OutOfRangeError(f"{name} needs its infinity: without one it would outgrow a double")
    if specials == "fnuz" and found[1]:
        raise OutOfRangeError(f"{name} has no sign bit, so it has no -0 to keep a NaN in")
    return FloatFormat(name, exponent_bits, fraction_bits, not found[1], specials)


# What IEEE 754 does with each number of bits.
STANDARD_FORMATS = {
    width: FloatFormat(f"binary{width}", exponent_bits, width - exponent_bits - 1)
    for width, exponent_bits in ((16, 5), (32, 8), (64, 11))
}
DOUBLE = STANDARD_FORMATS[64]


def _equals(*numbers: float) -> str:
    """The sign for a sum with these numbers in it. A float may print with digits left off."""
    from decimal import Decimal  # Slow to import, and only a sentence needs it.

    return "=" if all(Decimal(str(number)) == Decimal(number) for number in numbers) else "≈"
