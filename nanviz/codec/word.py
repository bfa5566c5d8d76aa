"""A word is an int from 0 to 2^64 - 1. Bit 0 is the lowest and bit 63 the highest."""

from typing import Literal, NamedTuple

from nanviz.codec.errors import OutOfRangeError

WORD_BITS = 64
WORD_MASK = (1 << WORD_BITS) - 1

Kind = Literal[
    "int",
    "float",
    "bignum",
    "string",
    "bool",
    "null",
    "undefined",
    "symbol",
    "atom",
    "object",
    "pointer",  # An address, where the word does not say of what.
    "internal",  # Made by the engine, but never seen by a program.
    "invalid",  # Never made by the engine.
]

# A field's name, its highest bit and its lowest bit.
Span = tuple[str, int, int]


class Field(NamedTuple):
    """A named run of bits in one word, and the unsigned number that they spell."""

    name: str
    high: int
    low: int
    value: int

    @property
    def width(self) -> int:
        return self.high - self.low + 1


def mask(high: int, low: int) -> int:
    """Ones from bit `high` down to bit `low`, and zeros elsewhere."""
    return (1 << high + 1) - (1 << low)


def split(word: int, spans: tuple[Span, ...]) -> tuple[Field, ...]:
    return tuple(
        Field(name, high, low, (word & mask(high, low)) >> low) for name, high, low in spans
    )


def wrap(value: int, width: int) -> int:
    """Keep the low `width` bits and read them in two's complement, as a C cast does."""
    sign = 1 << width - 1
    return (value + sign) % (sign << 1) - sign


def hex_word(word: int) -> str:
    """All sixteen digits: a dropped leading zero would hide the sign bit."""
    return f"{word:#018x}"


def not_a_word(number: int) -> OutOfRangeError:
    return OutOfRangeError(f"{number:#x} is not a 64-bit word")
