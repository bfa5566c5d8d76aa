"""A heap block, and how each kind of value is written in its bytes. Numbers are little-endian."""

import struct
from typing import Literal, NamedTuple

from nanviz.spec.shapes import Shape, round_up

LIMB_BYTES = 8

Origin = Literal["reader", "arithmetic"]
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
    if isinstance(value, str):
        body = value.encode() + b"\0"
    elif isinstance(value, float):
        body = _DOUBLE.pack(value)
    elif shape.kind == "int":
        body = value.to_bytes(_bytes_for(shape.digit_bits), "little", signed=True)
    else:
        digits = round_up(value.bit_length(), shape.digit_bits) // shape.digit_bits
        size = shape.size(digits * _bytes_for(shape.digit_bits))
        return Block(address, shape, _bignum_bytes(value), size, origin)
    return Block(address, shape, body, shape.size(len(body)), origin)


def _bytes_for(bits: int) -> int:
    return (bits + 7) // 8


def _bignum_bytes(value: int) -> bytes:
    """One word counts the limbs and carries the sign. The magnitude follows, low limb first."""
    limbs = round_up(value.bit_length(), 64) // 64
    count = (-limbs if value < 0 else limbs).to_bytes(LIMB_BYTES, "little", signed=True)
    return count + abs(value).to_bytes(limbs * LIMB_BYTES, "little")
