"""The ways that a value can sit in a word, beside the tag that says what it is.

Each has `pack`, which joins a tag and a value into a word (or gives None if the value does not
fit), and `unpack`, which gets the value back. Testing the tag is the layout's business.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from nanviz.codec.word import WORD_MASK, hex_word, mask


class Working(NamedTuple):
    """A calculation laid out as on a blackboard: a caption, then labelled rows of 64 bits."""

    caption: str
    rows: tuple[tuple[str, int], ...]


def masking(caption: str, word: int, bits: int) -> Working:
    return Working(caption, (("word", word), ("mask", bits), ("result", word & bits)))


class Payload(ABC):
    @abstractmethod
    def pack(self, tag: int, value: int) -> int | None: ...

    @abstractmethod
    def unpack(self, word: int) -> int: ...

    def working(self, word: int) -> Working | None:
        """`unpack` step by step, if there is anything to show."""
        return None


class Constant(Payload):
    """No bits at all: the tag is the whole story."""

    def __init__(self, value: int = 0) -> None:
        self.value = value

    def pack(self, tag: int, value: int) -> int | None:
        return tag if value == self.value else None

    def unpack(self, word: int) -> int:
        return self.value


class Unsigned(Payload):
    """A count or an index, in bits `high` to `low`."""

    def __init__(self, high: int, low: int) -> None:
        self.low = low
        self.width = high - low + 1
        self.mask = mask(high, low)

    def pack(self, tag: int, value: int) -> int | None:
        return tag | value << self.low if 0 <= value < 1 << self.width else None

    def unpack(self, word: int) -> int:
        return (word & self.mask) >> self.low

    def working(self, word: int) -> Working:
        shift = f", shifted right by {self.low}," if self.low else ""
        return masking(
            f"word & {hex_word(self.mask)}{shift} is {self.unpack(word)}", word, self.mask
        )


class Signed(Unsigned):
    """An integer in two's complement, where the top bit of the field counts as negative."""

    def __init__(self, high: int, low: int) -> None:
        super().__init__(high, low)
        self.modulus = 1 << self.width
        self.smallest, self.largest = -self.modulus // 2, self.modulus // 2 - 1

    def pack(self, tag: int, value: int) -> int | None:
        if not self.smallest <= value <= self.largest:
            return None
        # Without the mask, the leading ones of a negative value would flood the tag.
        return tag | value << self.low & self.mask

    def unpack(self, word: int) -> int:
        bits = (word & self.mask) >> self.low
        return bits if bits <= self.largest else bits - self.modulus


class Address(Payload):
    """A pointer, kept in place. Alignment makes the bits below `low` zero, so tags may use them."""

    def __init__(self, high: int, low: int = 0) -> None:
        self.mask = mask(high, low)

    def pack(self, tag: int, value: int) -> int | None:
        # Masking a wider address would point it somewhere else, so it is refused.
        return tag | value if value & self.mask == value else None

    def unpack(self, word: int) -> int:
        return word & self.mask

    def working(self, word: int) -> Working:
        return masking(f"word & {hex_word(self.mask)} is {self.unpack(word):#x}", word, self.mask)


class Double(Payload):
    """The IEEE 754 bits, unchanged. This is the point of NaN boxing: doubles cost nothing."""

    def pack(self, tag: int, value: int) -> int | None:
        return value if 0 <= value <= WORD_MASK else None

    def unpack(self, word: int) -> int:
        return word
