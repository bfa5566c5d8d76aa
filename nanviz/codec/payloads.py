"""The ways that a value can sit in a word, beside the tag that says what it is.

Each has `pack`, which joins a tag and a value into a word (or gives None if the value does not
fit), and `unpack`, which gets the value back. Testing the tag is the layout's business.
"""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from nanviz.codec.word import WORD_BITS, mask, rotate_left, shift_left


class Payload(ABC):
    mask = 0
    """The bits of the word that hold the value."""
    is_address = False

    @abstractmethod
    def pack(self, tag: int, value: int) -> int | None: ...

    @abstractmethod
    def unpack(self, word: int) -> int: ...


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
        self.smallest, self.largest = 0, 2**self.width - 1

    def pack(self, tag: int, value: int) -> int | None:
        if not self.smallest <= value <= self.largest:
            return None
        # Without the mask, the leading ones of a negative value would flood the tag.
        return tag | ((value << self.low) & self.mask)

    def unpack(self, word: int) -> int:
        return (word & self.mask) >> self.low


class Signed(Unsigned):
    """An integer in two's complement, where the top bit of the field counts as negative."""

    def __init__(self, high: int, low: int) -> None:
        super().__init__(high, low)
        self.modulus = 2**self.width
        self.smallest, self.largest = -self.modulus // 2, self.modulus // 2 - 1

    def unpack(self, word: int) -> int:
        bits = (word & self.mask) >> self.low
        return bits if bits <= self.largest else bits - self.modulus


class Address(Payload):
    """A pointer, kept in place. Alignment makes its low bits zero, so a tag may use them.

    A few engines store it shifted left by `shift`, or right if that is negative, or point `offset`
    bytes short of the block. One that is `relative` counts from a `base`, which only a running VM
    knows. Until that is given, the distance from the base stands for the address.
    """

    is_address = True

    def __init__(
        self,
        high: int,
        low: int,
        shift: int = 0,
        offset: int = 0,
        relative: bool = False,
        base: int | None = None,
    ) -> None:
        self.high, self.low = high, low
        self.mask = mask(high, low)
        self.shift, self.offset = shift, offset
        self.relative, self.base = relative, base if relative else None
        self.origin = offset + (self.base or 0)
        """The address that a field of zeros stands for."""
        self.reach = shift_left(self.mask, -shift)
        """The bits of an address that the word has room for."""
        self.alignment = self.reach & -self.reach

    def pack(self, tag: int, value: int) -> int | None:
        distance = value - self.origin
        # Masking a wider address would point it somewhere else, so it is refused.
        if (distance & self.reach) != distance:
            return None
        return tag | shift_left(distance, self.shift)

    def unpack(self, word: int) -> int:
        return shift_left(word & self.mask, -self.shift) + self.origin


class Text(Payload):
    """A short string's bytes, the first of them lowest, up to a `length` or else the first NUL.

    As a number, its value is those same bytes.
    """

    def __init__(self, high: int, low: int, length: Unsigned | None) -> None:
        self.bytes, self.length = Unsigned(high, low), length
        self.mask = self.bytes.mask | (length.mask if length else 0)
        room = self.bytes.width // 8
        self.longest = min(room, length.largest) if length else room

    def write(self, tag: int, data: bytes) -> int | None:
        word = self.bytes.pack(tag, int.from_bytes(data, "little"))
        if word is None or len(data) > self.longest:
            return None
        return self.length.pack(word, len(data)) if self.length else word

    def read(self, word: int) -> bytes | None:
        """None if the length is more than there is room for."""
        data = self.bytes.unpack(word).to_bytes(self.bytes.width // 8, "little")
        if self.length is None:
            return data.partition(b"\0")[0]
        length = self.length.unpack(word)
        return data[:length] if length <= len(data) else None

    def quoted(self, word: int) -> str:
        data = self.read(word)
        return "too few for that length" if data is None else f'"{repr(data)[2:-1]}"'

    def pack(self, tag: int, value: int) -> int | None:
        size = (value.bit_length() + 7) // 8
        return self.write(tag, value.to_bytes(size, "little")) if value >= 0 else None

    def unpack(self, word: int) -> int:
        return int.from_bytes(self.read(word) or b"", "little")


class Transform(NamedTuple):
    """One reversible step from a float's bits toward its word. Sums wrap at the float's width."""

    verb: Literal["add", "rotate", "xor"]
    amount: int

    def apply(self, bits: int, width: int) -> int:
        match self.verb:
            case "add":
                return (bits + self.amount) % (1 << width)
            case "rotate":
                return rotate_left(bits, self.amount, width)
            case "xor":
                return bits ^ self.amount

    @property
    def inverse(self) -> "Transform":
        return self if self.verb == "xor" else Transform(self.verb, -self.amount)


class Double(Payload):
    """The IEEE 754 bits, from bit `low` up. With no steps they are unchanged, which is the point
    of NaN boxing: doubles cost nothing. Steps move them to where they leave room for a tag.

    A narrower float is one of these only if it has steps. Without, it is simply `Unsigned`.
    """

    def __init__(
        self, low: int = 0, steps: tuple[Transform, ...] = (), width: int = WORD_BITS
    ) -> None:
        self.low, self.width = low, width
        self.mask = mask(low + width - 1, low)
        self.steps = steps
        self.undoing = tuple(step.inverse for step in reversed(steps))

    def pack(self, tag: int, value: int) -> int | None:
        if not 0 <= value < 1 << self.width:
            return None
        for step in self.steps:
            value = step.apply(value, self.width)
        # A tag inside the double's own bits is not written: it is there already, or it is not.
        return (tag & ~self.mask) | (value << self.low)

    def unpack(self, word: int) -> int:
        bits = (word & self.mask) >> self.low
        for step in self.undoing:
            bits = step.apply(bits, self.width)
        return bits
