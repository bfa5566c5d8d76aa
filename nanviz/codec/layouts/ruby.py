"""CRuby 3.1. From 3.2, nil is 0x04 and undef is 0x24; the rest is unchanged.

Tags are in the low bits, and the commonest values get the shortest:

    iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii1  FIXNUM
    eeeeeeeeeffffffffffffffffffffffffffffffffffffffffffffffffffffs10  FLONUM
    nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn00001100  SYMBOL
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa000  OBJECT

A flonum is a double with two bits to spare. From about 1e-77 to 1e77 the exponent begins 011 or
100, so its third bit predicts the first two. Rotating left by three brings those two to the
bottom, where the tag replaces them. Nothing is lost. Doubles outside that range go on the heap.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Constant, Double, Signed, Unsigned, Working
from nanviz.codec.word import WORD_BITS, WORD_MASK, hex_word, mask

FIXNUM = 0b1
FLONUM_MASK = mask(1, 0)
FLONUM = 0b10
SYMBOL = 0x0C
OBJECT = 0b000
FALSE, NIL, TRUE, UNDEF = 0x00, 0x08, 0x14, 0x34

# Zero is too common to leave on the heap, so it takes the word that 2^-255 would have had.
FLONUM_ZERO = 0x8000000000000002

FLONUM_FIELDS = (("exponent", 63, 55), ("fraction", 54, 3), ("sign", 2, 2), ("tag", 1, 0))
CONSTANT_FIELDS = (("unused", 63, 8), ("tag", 7, 0))


def rotate_left(word: int, places: int) -> int:
    return (word << places | word >> WORD_BITS - places) & WORD_MASK


class Flonum(Double):
    def pack(self, tag: int, value: int) -> int | None:
        if value == 0:
            return FLONUM_ZERO
        word = rotate_left(value, 3) & ~FLONUM_MASK | tag
        return word if self.unpack(word) == value else None

    def unpack(self, word: int) -> int:
        return 0 if word == FLONUM_ZERO else rotate_left(self.untag(word), WORD_BITS - 3)

    def untag(self, word: int) -> int:
        """Put back the two exponent bits that the tag replaced."""
        return word & ~FLONUM_MASK | (0b01 if word >> 63 else 0b10)

    def working(self, word: int) -> Working:
        bits = self.unpack(word)
        if word == FLONUM_ZERO:
            return Working("this one word is set aside for 0.0", (("word", word), ("double", bits)))
        untagged = self.untag(word)
        return Working(
            f"tag to {untagged & FLONUM_MASK:02b}, rotate right by 3: the double {hex_word(bits)}",
            (("word", word), ("untag", untagged), ("double", bits)),
        )


LAYOUT = Layout(
    "ruby",
    Case(
        "int",
        when(1, FIXNUM),
        (("payload", 63, 1), ("tag", 0, 0)),
        "Bit 0 is set, so a fixnum: bits 63-1 are {value} in two's complement.",
        Signed(63, 1),
    ),
    Case(
        "float",
        when(FLONUM_MASK, FLONUM),
        FLONUM_FIELDS,
        "The low bits are 10, so a flonum, a rotated double: {double}.",
        Flonum(),
    ),
    Case("bool", exactly(FALSE), CONSTANT_FIELDS, "The word 0 is false, as it is in C."),
    Case("bool", exactly(TRUE), CONSTANT_FIELDS, "The word 0x14 is true.", Constant(1)),
    Case("null", exactly(NIL), CONSTANT_FIELDS, "The word 8 is nil in Ruby 3.1 (from 3.2, 4 is)."),
    Case("internal", exactly(UNDEF), CONSTANT_FIELDS, "The word 0x34 is undef: no value at all."),
    Case(
        "symbol",
        when(mask(7, 0), SYMBOL),
        (("index", 63, 8), ("tag", 7, 0)),
        "The low byte is 0x0c, so a static symbol: bits 63-8 are its id, {value}.",
        Unsigned(63, 8),
    ),
    Case(
        "pointer",
        when(mask(2, 0), OBJECT),
        (("address", 63, 3), ("tag", 2, 0)),
        "The low bits are 000, so the bare address of an object, which holds the type.",
        Address(63, 3),
    ),
    Case(
        "invalid",
        OTHERWISE,
        CONSTANT_FIELDS,
        "Invalid in Ruby 3.1: the low bits are 100, but it is no symbol, true or undef. "
        "From 3.2, 4 is nil and 0x24 is undef.",
    ),
)
