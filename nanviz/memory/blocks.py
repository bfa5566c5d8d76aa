"""What a heap block holds: a value as real bytes, and the room that an engine takes for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from struct import Struct
from typing import Any

from nanviz.codec.word import Kind

LIMB_BYTES = 8


class Body(ABC):
    """How one kind of value is written as bytes and read back. Numbers are little-endian."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    @abstractmethod
    def write(self, value: Any) -> bytes: ...

    @abstractmethod
    def read(self, body: bytes) -> int | float | str: ...


class _String(Body):
    """UTF-8 and a NUL, as in C."""

    def write(self, value: str) -> bytes:
        return value.encode() + b"\0"

    def read(self, body: bytes) -> str:
        return body[:-1].decode()


class _Scalar(Body):
    def __init__(self, kind: Kind, struct_format: str) -> None:
        super().__init__(kind)
        self._struct = Struct(struct_format)

    def write(self, value: float) -> bytes:
        return self._struct.pack(value)

    def read(self, body: bytes) -> float:
        value: float = self._struct.unpack(body)[0]
        return value


class _Bignum(Body):
    """One word counts the limbs and carries the sign. The magnitude follows, low limb first."""

    def write(self, value: int) -> bytes:
        limbs = -(-value.bit_length() // 64)
        count = (-limbs if value < 0 else limbs).to_bytes(LIMB_BYTES, "little", signed=True)
        return count + abs(value).to_bytes(limbs * LIMB_BYTES, "little")

    def read(self, body: bytes) -> int:
        magnitude = int.from_bytes(body[LIMB_BYTES:], "little")
        return -magnitude if self.is_negative(body) else magnitude

    def is_negative(self, body: bytes) -> bool:
        return body[LIMB_BYTES - 1] >= 0x80


STRING = _String("string")
INT32 = _Scalar("int", "<i")
DOUBLE = _Scalar("float", "<d")
BIGNUM = _Bignum("bignum")


class Shape:
    """One engine's block for one kind of value. Its header and padding are counted, not filled."""

    def __init__(
        self, name: str, body: Body, size: Callable[[bytes], int] = len, approximate: bool = False
    ) -> None:
        self.name = name
        self.body = body
        self.size = size
        self.approximate = approximate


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
