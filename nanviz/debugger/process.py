"""The memory of a real process or a core file, read by the shapes in an engine's file.

The process is being debugged, so nothing in it is trusted. Every read may fail and is bounded.
"""

import struct
from collections.abc import Callable
from typing import NamedTuple

from nanviz import limits
from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.real_heap import RealShape, Stored
from nanviz.definition.shapes import Shape
from nanviz.memory.blocks import Block, Scalar, write_block

Read = Callable[[int, int], bytes | None]
"""The bytes at an address, or None unless all that were asked for can be read."""

MOST_CHARACTERS = 200
MOST_ITEMS = 1000

_DOUBLE_BYTES = 8
# With no table these are C characters, a double and two words, at the address itself.
_PLAIN_KINDS = ("string", "float", "pair")


class RealObject(NamedTuple):
    shape: RealShape
    value: Scalar | None = None
    items: tuple[int | float, ...] = ()
    """Words, or doubles that are not boxed. Only the first few of a long vector are read."""
    length: int | None = None
    """In items or bytes. A C string that is too long to read has none."""
    is_whole: bool = True

    @property
    def is_container(self) -> bool:
        return self.shape.kind in ("pair", "vector")


class Trouble(NamedTuple):
    cause: str


class _BadObjectError(Exception):
    pass


class Process:
    """One is made for each question, since the process may run on between two."""

    def __init__(self, engine: Engine, read: Read) -> None:
        self._engine = engine
        self._read_raw = read
        self._seen: dict[tuple[int, str], RealObject | Trouble | None] = {}

    def follow(self, address: int, case: Case) -> Block | None:
        """For the decoder: a string, a float or a bignum, as the block that would hold it."""
        found = self.look(address, case)
        if not isinstance(found, RealObject) or found.value is None:
            return None
        real = found.shape
        shape = Shape(real.kind, real.name, case, 0, 1, 0, None, real.digit_bits, approximate=True)
        return write_block(address, shape, found.value, "reader")

    def look(self, address: int, case: Case) -> RealObject | Trouble | None:
        """None if there is memory there, but the engine's file does not say what it holds."""
        key = (address, case.name)
        if key not in self._seen:
            try:
                self._seen[key] = self._object(address, case)
            except _BadObjectError as error:
                self._seen[key] = Trouble(str(error))
        return self._seen[key]

    def _object(self, address: int, case: Case) -> RealObject | None:
        shapes = [shape for shape in self._engine.real_shapes if shape.is_reached_by(case)]
        for shape in shapes:
            header = self._number(address, shape.header) if shape.header else 0
            if shape.header_test.passes(header):
                return self._contents(address, shape, header)
        if any(shape.kind == case.kind or shape.name == case.name for shape in shapes):
            raise _BadObjectError(f"its header is not that of a {case.name}")
        block = self._engine.shapes.get(case.kind)
        # A block with a header is not plain, and to read it so would show the header as text.
        if case.kind in _PLAIN_KINDS and not (block and block.header):
            return self._contents(address, RealShape(case.kind, case.name), 0)
        self._read(address, 1)
        return None

    def _contents(self, address: int, shape: RealShape, header: int) -> RealObject:
        if shape.kind == "object":
            return RealObject(shape)
        data = shape.data
        start = self._number(address, data) if isinstance(data, Stored) else address + data
        if shape.kind == "float":
            return RealObject(shape, self._doubles(start, 1)[0])
        if shape.kind == "pair":
            return RealObject(shape, items=self._words(start, 2), length=2)
        length = self._length(address, start, shape, header)
        if length is None:
            return self._c_string(start, shape)
        if shape.kind == "string":
            self._check_length(start, length, 1)
            text = _text(self._read(start, min(length, MOST_CHARACTERS)))
            return RealObject(shape, text, length=length, is_whole=length <= MOST_CHARACTERS)
        if shape.kind == "bignum":
            return self._bignum(start, length, shape, header)
        return self._vector(start, length, shape)

    def _length(self, address: int, start: int, shape: RealShape, header: int) -> int | None:
        if shape.length:
            return self._number(address, shape.length)
        length, words = shape.field("length", header), shape.field("size", header)
        if length is not None or words is None or shape.header is None:
            return length
        # The size counts every word after the header, and the data may start some way in.
        size = words * shape.header.size
        if not isinstance(shape.data, Stored):
            size -= shape.data - shape.header.offset - shape.header.size
        if shape.padded:
            self._check_length(start, size, 1)
            return size - 1 - self._read(start + size - 1, 1)[0]
        return size // self._item_size(shape)

    def _item_size(self, shape: RealShape) -> int:
        if shape.kind == "vector":
            return _DOUBLE_BYTES if shape.holds_doubles else self._engine.width // 8
        return shape.digit_bits // 8 if shape.kind == "bignum" else 1

    def _c_string(self, start: int, shape: RealShape) -> RealObject:
        """A string can end just before memory does, and then it is read a byte at a time."""
        memory = self._read_raw(start, MOST_CHARACTERS + 1) or b""
        while b"\0" not in memory and len(memory) <= MOST_CHARACTERS:
            memory += self._read(start + len(memory), 1)
        text, end, _ = memory.partition(b"\0")
        return RealObject(shape, _text(text[:MOST_CHARACTERS]), is_whole=bool(end))

    def _bignum(self, start: int, length: int, shape: RealShape, header: int) -> RealObject:
        """Its sign is a bit of the header, or else the sign of its length."""
        digits = abs(length)
        self._check_length(start, digits, self._item_size(shape))
        if digits * shape.digit_bits > limits.BIGNUM_BITS:
            return RealObject(shape, length=digits, is_whole=False)
        size = int.from_bytes(self._read(start, digits * self._item_size(shape)), "little")
        is_negative = shape.field("negative", header) or shape.field("positive", header) == 0
        return RealObject(shape, -size if is_negative or length < 0 else size, length=digits)

    def _vector(self, start: int, length: int, shape: RealShape) -> RealObject:
        self._check_length(start, length, self._item_size(shape))
        start, length = start + shape.skip * self._item_size(shape), max(0, length - shape.skip)
        read = self._doubles if shape.holds_doubles else self._words
        items = read(start, min(length, MOST_ITEMS))
        return RealObject(shape, items=items, length=length, is_whole=length <= MOST_ITEMS)

    def _check_length(self, start: int, length: int, item_size: int) -> None:
        """A length is wild if the object would end outside the process's memory."""
        if length == 0:
            return
        self._read(start, 1)
        if length < 0 or self._read_raw(start + length * item_size - 1, 1) is None:
            raise _BadObjectError(f"its length, {length:,}, is wild")

    def _words(self, start: int, count: int) -> tuple[int, ...]:
        size = self._engine.width // 8
        memory = self._read(start, count * size)
        return tuple(
            int.from_bytes(memory[at : at + size], "little") for at in range(0, len(memory), size)
        )

    def _doubles(self, start: int, count: int) -> tuple[float, ...]:
        return struct.unpack(f"<{count}d", self._read(start, count * _DOUBLE_BYTES))

    def _number(self, address: int, stored: Stored) -> int:
        memory = self._read(address + stored.offset, stored.size)
        return int.from_bytes(memory, "little", signed=stored.signed)

    def _read(self, address: int, size: int) -> bytes:
        memory = self._read_raw(address, size) if size else b""
        if memory is None:
            raise _BadObjectError("unreadable")
        return memory


def _text(memory: bytes) -> str:
    return memory.decode(errors="backslashreplace")
