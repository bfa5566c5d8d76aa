"""A layout is a list of cases. A word belongs to the first case whose test it passes."""

from typing import NamedTuple

from nanviz.codec.floats import DOUBLE, FloatFormat
from nanviz.codec.payloads import Address, Payload, Unsigned
from nanviz.codec.word import Kind, Span, mask

_SHOWN_IN_HEX = 1 << 16


class Pattern(NamedTuple):
    """A type test, which is one AND and one comparison. It stands for the words that pass."""

    mask: int
    match: int

    def passes(self, word: int) -> bool:
        return (word & self.mask) == self.match

    def overlaps(self, other: "Pattern") -> bool:
        """Whether some word passes both: they agree on every bit that both test."""
        return ((self.match ^ other.match) & self.mask & other.mask) == 0

    def contains(self, other: "Pattern") -> bool:
        """Whether every word that passes `other` passes this too."""
        return (self.mask & ~other.mask) == 0 and self.passes(other.match)


EVERY_WORD = Pattern(0, 0)


class Extra(NamedTuple):
    """A free field that is no part of a case's value, such as a handler's target."""

    name: str
    bits: Unsigned
    format: FloatFormat | None

    def show(self, word: int) -> str:
        number = self.bits.unpack(word)
        if self.format:
            from nanviz.codec.decimals import shortest  # It imports `fractions`, which is slow.

            return f"{self.name}={shortest(self.format.value(number))}"
        return f"{self.name}={number if number < _SHOWN_IN_HEX else hex(number)}"


class Case(NamedTuple):
    """One sort of word: how to tell it, how to split it, and why it means what it does."""

    kind: Kind
    test: Pattern
    payload: Payload
    fields: tuple[Span, ...]
    """How the word is drawn, from the top down."""
    why: str
    """A sentence, with blanks that `reasons.fill_in` knows."""
    name: str
    """The engine's own term, such as "fixnum"."""
    constant: str = ""
    """What the value is called, if the case has only one, such as "nil"."""
    spelling: str = ""
    """The same as it is printed. `constant` is in lower case, as it is looked up."""
    literal: bool = True
    """Whether that value can be typed."""
    number: int = 0
    """Which `[[case]]` of the file it is, from 1. A constant has no number."""
    anywhere: bool = False
    """Whether its address may be anything, as that of code may, and so is never unlikely."""
    resident: bool = False
    """Whether it is one object at a fixed address, where no other can be put."""
    format: FloatFormat = DOUBLE
    """For a float in the word, the format that its payload is in."""
    members: tuple[str, ...] = ()
    """The constants that are meant to be values of this case too."""
    extras: tuple[Extra, ...] = ()

    @property
    def term(self) -> str:
        """What a sentence or a picture calls it."""
        return self.spelling or self.name

    @property
    def points(self) -> bool:
        return self.payload.is_address

    @property
    def is_relative(self) -> bool:
        return isinstance(self.payload, Address) and self.payload.relative

    @property
    def lacks_base(self) -> bool:
        """Whether its address is only a distance from a base that has not been given."""
        payload = self.payload
        return isinstance(payload, Address) and payload.relative and payload.base is None

    @property
    def padding(self) -> int:
        """A mask of the bits that are drawn as unused."""
        return sum(mask(high, low) for name, high, low in self.fields if name == "unused")

    @property
    def is_opaque(self) -> bool:
        """Whether the word has neither a value nor an address, but only fields."""
        return self.kind in ("object", "internal", "pointer") and not self.points

    def details(self, word: int) -> str:
        """Its extra fields, for one line. A zero goes without saying, unless it is one of several
        fields that are all that there is to the word."""
        shows_zeros = self.is_opaque and len(self.extras) > 1
        shown = (extra for extra in self.extras if shows_zeros or extra.bits.unpack(word))
        return " ".join(extra.show(word) for extra in shown)
