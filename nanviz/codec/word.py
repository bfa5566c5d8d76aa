"""A word is an unsigned int, usually of 64 bits. Bit 0 is the lowest."""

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
    "char",
    "pair",
    "vector",
    "constant",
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
    return (1 << (high + 1)) - (1 << low)


def split(word: int, spans: tuple[Span, ...]) -> tuple[Field, ...]:
    return tuple(
        Field(name, high, low, (word & mask(high, low)) >> low) for name, high, low in spans
    )


def wrap(value: int, width: int) -> int:
    """Keep the low `width` bits and read them in two's complement, as a C cast does."""
    half = 1 << (width - 1)
    return (value + half) % (2 * half) - half


def shift_left(number: int, places: int) -> int:
    """Or right, if `places` is negative."""
    return number << places if places >= 0 else number >> -places


def rotate_left(word: int, places: int, width: int) -> int:
    """Shift left, and bring the bits that fall off the top back in at the bottom."""
    places %= width
    return ((word << places) | (word >> (width - places))) & mask(width - 1, 0)


def hex_word(word: int, width: int = WORD_BITS) -> str:
    """One digit for every four bits. A dropped leading zero would hide the sign bit."""
    return f"0x{word:0{(width + 3) // 4}x}"


def not_a_word(number: int, width: int = WORD_BITS) -> OutOfRangeError:
    return OutOfRangeError(f"{number:#x} is not a {width}-bit word")
