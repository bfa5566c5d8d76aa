"""The reader: one object, and what its bytes mean. Numbers are little-endian.

The bytes may be on nanviz's heap, in a dump or in a process. This file cannot tell which.
"""

import struct
from collections.abc import Sequence
from typing import Literal, Protocol

from nanviz.definition.objects.shapes import Plan, Shape
from nanviz.wording import count

Origin = Literal["reader", "arithmetic", "start-up", "foreign"]
Scalar = int | float | str

DOUBLE = struct.Struct("<d")
_FORMATS = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Bytes(Protocol):
    """An object's bytes, counted from its start."""

    def __getitem__(self, span: slice, /) -> bytes | bytearray: ...


class Block:
    __slots__ = ("address", "memory", "origin", "plan", "remembered", "shape")

    def __init__(
        self,
        address: int,
        plan: Plan,
        memory: Bytes,
        origin: Origin,
        remembered: Scalar | None = None,
    ) -> None:
        """`remembered` is a value that the bytes cannot say, as when its sign is not modelled."""
        self.address, self.plan, self.memory, self.origin = address, plan, memory, origin
        self.shape: Shape = plan.shape
        self.remembered = remembered

    def __repr__(self) -> str:
        return f"<{self.shape.name} at {self.address:#x}>"

    @property
    def start(self) -> int:
        """Its first byte. A pointer may lead past a header."""
        return self.address - self.shape.lead

    @property
    def size(self) -> int:
        """In the real engine, with its header and padding."""
        return self.plan.size

    @property
    def bytes(self) -> bytes:
        return bytes(self.memory[0 : self.plan.size])

    def number_at(self, offset: int, size: int) -> int:
        return int.from_bytes(self.memory[offset : offset + size], "little")

    # Slots

    @property
    def length(self) -> int:
        """How many slots it has."""
        return len(self.plan.slots)

    @property
    def raw(self) -> bool:
        """Whether its slots hold raw doubles, and not words."""
        return self.shape.is_raw

    @property
    def holds_words(self) -> bool:
        return not (self.shape.is_scalar or self.shape.is_raw)

    def slot(self, index: int) -> int:
        return self.number_at(self.plan.slots[index], self.shape.slot_size)

    def slots(self, most: int | None = None) -> Sequence[int]:
        """The first so many, or all, in one read if they lie side by side."""
        offsets, size = self.plan.slots[:most], self.shape.slot_size
        if offsets and isinstance(offsets, range):
            return numbers_in(self.memory[offsets.start : offsets[-1] + size], size)
        return [self.number_at(offset, size) for offset in offsets]

    def slot_address(self, index: int) -> int:
        return self.start + self.plan.slots[index]

    # The value

    @property
    def value(self) -> Scalar | None:
        """Of an object with slots, only how many: it takes the printer to say what they hold."""
        if self.remembered is not None:
            return self.remembered
        match self.shape.kind:
            case "int" | "bignum":
                return self._integer()
            case "float":
                double: float = DOUBLE.unpack(self.memory[self.plan.body])[0]
                return double
            case "string" | "symbol":
                return self.text()
        return count(self.length, "raw double" if self.raw else "slot")

    @property
    def body_items(self) -> int:
        """How many characters, digits or items it has."""
        return 0 if self.shape.body is None else self.plan.items[self.shape.body]

    def text(self, most: int | None = None) -> str:
        size, start = self.shape.item_size, self.plan.body.start
        items = self.body_items if most is None else min(self.body_items, most)
        memory = self.memory[start : start + items * size]
        if not self.shape.contents.by_character:
            return memory.decode(errors="backslashreplace")
        return "".join(map(_character, numbers_in(memory, size)))

    def _integer(self) -> int:
        shape, memory = self.shape, self.memory[self.plan.body]
        if shape.contents.signed or not shape.has_digits:
            return int.from_bytes(memory, "little", signed=True)
        bits = shape.contents.digit_bits
        if bits == 8 * shape.item_size:
            magnitude = int.from_bytes(memory, "little")
        else:
            digits = reversed(numbers_in(memory, shape.item_size))
            magnitude = int("0" + "".join(f"{digit % 2**bits:0{bits}b}" for digit in digits), 2)
        return -magnitude if self.plan.is_negative else magnitude


def numbers_in(memory: bytes | bytearray, size: int) -> Sequence[int]:
    if size in _FORMATS:
        return struct.unpack(f"<{len(memory) // size}{_FORMATS[size]}", memory)
    return [int.from_bytes(memory[at : at + size], "little") for at in range(0, len(memory), size)]


def _character(code: int) -> str:
    is_real = code < 0x110000 and code not in range(0xD800, 0xE000)
    return chr(code) if is_real else f"\\u{{{code:x}}}"
