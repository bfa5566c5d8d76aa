"""A simulated heap. It starts at a fixed address and never moves or reuses a block, so the same
lines give the same addresses on every machine, and a handout matches the screen."""

from bisect import bisect_left
from collections.abc import Collection
from typing import Literal, NamedTuple

from nanviz.memory.blocks import Shape
from nanviz.wording import count

HEAP_BASE = 0x5555_5555_A000
ALIGNMENT = 16

Origin = Literal["reader", "arithmetic"]


class Block(NamedTuple):
    address: int
    shape: Shape
    body: bytes
    origin: Origin

    @property
    def size(self) -> int:
        return self.shape.size(self.body)

    @property
    def value(self) -> int | float | str:
        return self.shape.body.read(self.body)


class Cost(NamedTuple):
    allocations: int = 0
    bytes: int = 0

    def __str__(self) -> str:
        if not self.allocations:
            return "no allocation"
        return f"{count(self.allocations, 'allocation')}, {count(self.bytes, 'byte')}"

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.allocations + other.allocations, self.bytes + other.bytes)


class Mark(NamedTuple):
    """The state of a heap at one moment."""

    blocks: int
    size: int
    top: int


class Heap:
    def __init__(self, below: "Heap | None" = None) -> None:
        """A heap that has another `below` it carries on from there, and leaves it untouched."""
        self._below = below
        self._top: int = HEAP_BASE if below is None else below._top
        self._addresses: list[int] = []
        self.contents: dict[int, tuple[Shape, bytes, Origin]] = {}
        self.size = 0

    def __len__(self) -> int:
        return len(self._addresses)

    def __getitem__(self, index: int) -> Block:
        address = self._addresses[index]
        return Block(address, *self.contents[address])

    def allocate(self, shape: Shape, body: bytes, origin: Origin) -> int:
        address, measure = self._top, shape.size
        size = measure(body)
        self._top = address + (size + -size % ALIGNMENT)
        self.size += size
        self._addresses.append(address)
        self.contents[address] = shape, body, origin
        return address

    def find(self, address: int) -> Block | None:
        """The block that starts at this address."""
        if address in self.contents:
            return Block(address, *self.contents[address])
        return None if self._below is None else self._below.find(address)

    def index(self, address: int) -> int | None:
        return bisect_left(self._addresses, address) if address in self.contents else None

    def mark(self) -> Mark:
        return Mark(len(self._addresses), self.size, self._top)

    def cost_since(self, mark: Mark) -> Cost:
        return Cost(len(self._addresses) - mark.blocks, self.size - mark.size)

    def free_since(self, mark: Mark, keep: Collection[int] = ()) -> None:
        """Free newer blocks without reusing their addresses, so that a stream needs no memory."""
        kept = [self.find(address) for address in sorted(keep) if address >= mark.top]
        if not mark.blocks:  # Line mode's case, and quicker than one block at a time.
            self.contents.clear()
        while len(self.contents) > mark.blocks:
            self.contents.popitem()
        del self._addresses[mark.blocks :]
        self.size = mark.size
        for block in filter(None, kept):
            self._addresses.append(block.address)
            self.contents[block.address] = block.shape, block.body, block.origin
            self.size += block.size

    def roll_back(self, mark: Mark) -> None:
        self.free_since(mark)
        self._top = mark.top
