"""A heap block, and how each kind of value is written in its bytes. Numbers are little-endian."""

import struct
from typing import Literal, NamedTuple

from nanviz.spec.shapes import Shape, round_up

LIMB_BYTES = 8

Origin = Literal["reader", "arithmetic", "start-up"]
Scalar = int | float | str

_DOUBLE = struct.Struct("<d")


class Block(NamedTuple):
    address: int
    shape: Shape
    body: bytes
    size: int
    """In the real engine, with its header and padding."""
    origin: Origin

    @property
    def value(self) -> Scalar:
        match self.shape.kind:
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


def write_block(address: int, shape: Shape, value: Scalar, origin: Origin) -> Block:
    """Strings and bignums have the same body in every engine. Only their sizes are its own."""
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
