"""What a heap block holds: a value as real bytes, and the room that an engine takes for it."""

from collections.abc import Callable
from struct import Struct
from typing import Any, NamedTuple

from nanviz.codec.word import Kind

LIMB_BYTES = 8


class Body(NamedTuple):
    """How one kind of value is written as bytes and read back. Numbers are little-endian."""

    kind: Kind
    write: Callable[[Any], bytes]
    read: Callable[[bytes], int | float | str]


def _write_bignum(value: int) -> bytes:
    """One word counts the limbs and carries the sign. The magnitude follows, low limb first."""
    limbs = -(-value.bit_length() // 64)
    count = (-limbs if value < 0 else limbs).to_bytes(LIMB_BYTES, "little", signed=True)
    return count + abs(value).to_bytes(limbs * LIMB_BYTES, "little")


def _read_bignum(body: bytes) -> int:
    magnitude = int.from_bytes(body[LIMB_BYTES:], "little")
    return -magnitude if body[LIMB_BYTES - 1] & 0x80 else magnitude


_INT32, _DOUBLE = Struct("<i"), Struct("<d")

STRING = Body("string", lambda text: text.encode() + b"\0", lambda body: body[:-1].decode())
INT32 = Body("int", _INT32.pack, lambda body: _INT32.unpack(body)[0])
DOUBLE = Body("float", _DOUBLE.pack, lambda body: _DOUBLE.unpack(body)[0])
BIGNUM = Body("bignum", _write_bignum, _read_bignum)


class Shape(NamedTuple):
    """One engine's block for one kind of value. Its header and padding are counted, not filled."""

    name: str
    body: Body
    size: Callable[[bytes], int] = len
    approximate: bool = False


def after_header(header: int, least: int = 0) -> Callable[[bytes], int]:
    """The usual size rule: a header, then the body, rounded up to whole words."""
    return lambda body: max(least, -(-(header + len(body)) // 8) * 8)


def ruby_bignum_size(body: bytes) -> int:
    """Up to 192 bits fit in the 40-byte slot. More go in a separate array of 32-bit digits."""
    magnitude_bytes = len(body[LIMB_BYTES:].rstrip(b"\0"))
    return 40 if magnitude_bytes <= 24 else 40 + -(-magnitude_bytes // 4) * 4


def rough_string(header: int, least: int = 0) -> Shape:
    """Real strings vary with length, encoding and interning, so their sizes are approximate."""
    return Shape("string", STRING, after_header(header, least), approximate=True)
