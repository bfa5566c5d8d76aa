"""A heap block, and how each kind of value is written in its bytes. Numbers are little-endian."""

import struct
from collections.abc import Sequence
from typing import Literal, NamedTuple

from nanviz.definition.shapes import CONTAINER_KINDS, Shape, round_up
from nanviz.wording import count

LIMB_BYTES = 8

Origin = Literal["reader", "arithmetic", "start-up"]
Scalar = int | float | str

_DOUBLE = struct.Struct("<d")


class Slots(NamedTuple):
    """What goes in a pair or a vector: words, or else the bits of raw doubles."""

    words: Sequence[int]
    raw: bool = False


class Block(NamedTuple):
    address: int
    shape: Shape
    body: bytes
    size: int
    """In the real engine, with its header and padding."""
    origin: Origin
    raw: bool = False
    """Whether it is a vector of raw doubles, and not of words."""

    @property
    def value(self) -> Scalar:
        """Of a pair or a vector, only how much it holds: it takes the decoder to say what."""
        match self.shape.kind:
            case "pair" | "vector":
                return count(self.length, "raw double" if self.raw else "slot")
            case "int":
                return int.from_bytes(self.body, "little", signed=True)
            case "bignum":
                magnitude = int.from_bytes(self.body[LIMB_BYTES:], "little")
                return -magnitude if self.is_negative_bignum else magnitude
            case "float":
                double: float = _DOUBLE.unpack(self.body)[0]
                return double
        return self.body[:-1].decode()

    @property
    def is_negative_bignum(self) -> bool:
        return self.body[LIMB_BYTES - 1] >= 0x80

    @property
    def holds_words(self) -> bool:
        return self.shape.kind in CONTAINER_KINDS and not self.raw

    @property
    def slot_bytes(self) -> int:
        return _DOUBLE.size if self.raw else self.shape.word_bytes

    @property
    def length(self) -> int:
        """How many slots it has."""
        return len(self.body) // self.slot_bytes if self.shape.kind in CONTAINER_KINDS else 0

    @property
    def header_bytes(self) -> int:
        """All that comes before the data."""
        is_container = self.shape.kind in CONTAINER_KINDS
        return self.shape.data_offset(len(self.body)) if is_container else self.shape.header

    def slot(self, index: int) -> int:
        size = self.slot_bytes
        return int.from_bytes(self.body[index * size : (index + 1) * size], "little")

    def slot_address(self, index: int) -> int:
        return self.address + self.header_bytes + index * self.slot_bytes


def write_block(address: int, shape: Shape, value: Scalar | Slots, origin: Origin) -> Block:
    """Strings and bignums have the same body in every engine. Only their sizes are its own."""
    if isinstance(value, Slots):
        size = _DOUBLE.size if value.raw else shape.word_bytes
        body = b"".join(word.to_bytes(size, "little") for word in value.words)
        return Block(address, shape, body, shape.size(len(body)), origin, value.raw)
    if isinstance(value, str):
        body = value.encode() + b"\0"
        data_bytes = _string_room(shape, value)
    elif isinstance(value, float):
        body = _DOUBLE.pack(value)
        data_bytes = len(body)
    elif shape.kind == "int":
        data_bytes = _digit_room(shape, value) if shape.has_digits else _bytes_for(shape.digit_bits)
        length = max(data_bytes, _bytes_for(_signed_length(value)))
        body = value.to_bytes(length, "little", signed=True)
    else:
        body = _bignum_bytes(value)
        data_bytes = _digit_room(shape, value)
    return Block(address, shape, body, shape.size(data_bytes), origin)


def _string_room(shape: Shape, text: str) -> int:
    units = len(text.encode()) if shape.character_bytes is None else len(text)
    return (units + 1 if shape.terminated else units) * (shape.character_bytes or 1)


def _digit_room(shape: Shape, value: int) -> int:
    bits = _signed_length(value) if shape.signed_digits else max(1, value.bit_length())
    digits = round_up(bits, shape.digit_bits) // shape.digit_bits
    return digits * _bytes_for(shape.digit_bits)


def _signed_length(value: int) -> int:
    """The fewest bits that hold this in two's complement."""
    return (~value if value < 0 else value).bit_length() + 1


def _bytes_for(bits: int) -> int:
    return (bits + 7) // 8


def _bignum_bytes(value: int) -> bytes:
    """One word counts the limbs and carries the sign. The magnitude follows, low limb first."""
    limbs = round_up(value.bit_length(), 64) // 64
    count = (-limbs if value < 0 else limbs).to_bytes(LIMB_BYTES, "little", signed=True)
    return count + abs(value).to_bytes(limbs * LIMB_BYTES, "little")
