"""The IEEE 754 double, and the room that it leaves unused.

A double is a sign, an 11-bit exponent and a 52-bit fraction:

    seeeeeeeeeeeffffffffffffffffffffffffffffffffffffffffffffffffffff

Usually it means (-1)^s × 1.f × 2^(e - 1023). Two exponents are set aside. All zeros drops the
leading 1, so that zero exists and the subnormals can approach it. All ones means infinity when
the fraction is empty, and "not a number" when it is anything else:

    -11111111111q---------------------------------------------------

Bit 51, q, says that the NaN is quiet: arithmetic passes it on and does not trap. A processor
makes only one such NaN, with the 51 bits below q clear. The other 2^51 - 1 patterns are free,
and NaN boxing keeps everything that is not a double in them.

Functions here take the bits as an int. A trip through a float can alter a signalling NaN.
"""

import struct
from typing import Literal

from nanviz.codec.word import WORD_MASK, Span, mask, not_a_word

SIGN_BIT = 1 << 63
EXPONENT_MASK = mask(62, 52)
FRACTION_MASK = mask(51, 0)
QUIET_BIT = 1 << 51

FRACTION_BITS = 52
# Every integer below this has a double of its own.
EXACT_IN_A_DOUBLE = 2 ** (FRACTION_BITS + 1)

QUIET_NAN = EXPONENT_MASK | QUIET_BIT
# What an x86 processor gives for 0/0, and the reason that C prints it as "-nan".
X86_NAN = SIGN_BIT | QUIET_NAN

DOUBLE_FIELDS: tuple[Span, ...] = (("sign", 63, 63), ("exponent", 62, 52), ("fraction", 51, 0))

DoubleClass = Literal["zero", "subnormal", "normal", "infinity", "quiet NaN", "signalling NaN"]

_DOUBLE = struct.Struct("<d")
_WORD = struct.Struct("<Q")


def double_to_bits(value: float) -> int:
    """The same eight bytes, read as an integer."""
    bits: int = _WORD.unpack(_DOUBLE.pack(value))[0]
    return bits


def bits_to_double(bits: int) -> float:
    """The same eight bytes, read as a double."""
    try:
        value: float = _DOUBLE.unpack(_WORD.pack(bits))[0]
    except struct.error:
        raise not_a_word(bits) from None
    return value


def classify(bits: int) -> DoubleClass:
    """Which of the six sorts of double these bits are."""
    if not 0 <= bits <= WORD_MASK:
        raise not_a_word(bits)
    exponent, fraction = bits & EXPONENT_MASK, bits & FRACTION_MASK
    if exponent == 0:
        return "subnormal" if fraction else "zero"
    if exponent != EXPONENT_MASK:
        return "normal"
    if not fraction:
        return "infinity"
    return "quiet NaN" if bits & QUIET_BIT else "signalling NaN"


def is_nan(bits: int) -> bool:
    return 0 <= bits <= WORD_MASK and (bits & ~SIGN_BIT) > EXPONENT_MASK
