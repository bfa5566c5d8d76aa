"""A simulated heap. It starts at a fixed address and never moves or reuses a block, so the same
lines give the same addresses on every machine, and a handout matches the screen.

Pairs and vectors have a region of their own, with the values that are made to go in them. There
blocks are packed as tightly as the engine would pack them, and no token's string lies between.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.shapes import Shape, round_up
from nanviz.errors import LimitError
from nanviz.memory.blocks import Block, Origin, Scalar, Slots, write_block
from nanviz.wording import count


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
    packed_top: int


class _IntCache:
    """The ints that an engine makes at start-up. They lie below the heap, and cost nothing."""

    def __init__(self, engine: Engine) -> None:
        self._shape = engine.shapes.get("int")
        self._ints = self._shape.cached if self._shape else range(0)
        self._addresses = engine.cache

    def address_of(self, value: int) -> int:
        return self._addresses[self._ints.index(value)]

    def find(self, address: int) -> Block | None:
        if self._shape is None or address not in self._addresses:
            return None
        value = self._ints[self._addresses.index(address)]
        return write_block(address, self._shape, value, "start-up")


class Heap:
    def __init__(self, engine: Engine, below: "Heap | None" = None) -> None:
        """A heap that has another `below` it carries on from there, and leaves it untouched."""
        self._below = below
        self._engine = engine
        self._top: int = engine.heap_base if below is None else below._top
        self._packed_top: int = engine.packed.start if below is None else below._packed_top
        self._is_packing = False
        self._blocks: list[Block] = []
        self._indexes: dict[int, int] = {}
        """Each block's place in the list, by its address."""
        self.size = 0
        self._cache = _IntCache(engine)

    def __len__(self) -> int:
        return len(self._blocks)

    def __getitem__(self, index: int) -> Block:
        return self._blocks[index]

    @contextmanager
    def packing(self) -> Iterator[None]:
        """Blocks that are allocated meanwhile go in the region of pairs and vectors."""
        before, self._is_packing = self._is_packing, True
        try:
            yield
        finally:
            self._is_packing = before

    def allocate(self, shape: Shape, value: Scalar | Slots, origin: Origin) -> int:
        if shape.cached and isinstance(value, int) and value in shape.cached:
            return self._cache.address_of(value)
        if self._is_packing:
            block = write_block(round_up(self._packed_top, shape.boundary), shape, value, origin)
            if block.address + block.size > self._engine.packed.stop:
                raise outgrown(self._engine)
            self._packed_top = block.address + block.size
        else:
            block = write_block(self._top, shape, value, origin)
            self._top += round_up(block.size, self._engine.alignment)
        self._add(block)
        return block.address

    def find(self, address: int) -> Block | None:
        """The block that starts at this address."""
        index = self._indexes.get(address)
        block = self._cache.find(address) if index is None else self._blocks[index]
        return self._below.find(address) if block is None and self._below is not None else block

    def follow(self, address: int, case: Case) -> Block | None:
        """The block that starts at this address, if pointers of this case are for such blocks."""
        block = self.find(address)
        return block if block and block.shape.case is case else None

    def index(self, address: int) -> int | None:
        return self._indexes.get(address)

    def mark(self) -> Mark:
        return Mark(len(self._blocks), self.size, self._top, self._packed_top)

    def cost_since(self, mark: Mark) -> Cost:
        return Cost(len(self._blocks) - mark.blocks, self.size - mark.size)

    def free_since(self, mark: Mark, keep: Collection[int] = ()) -> None:
        """Free newer blocks without reusing their addresses, so that a stream needs no memory."""
        newer = self._blocks[mark.blocks :]
        del self._blocks[mark.blocks :]
        self.size = mark.size
        for block in newer:
            del self._indexes[block.address]
            if block.address in keep:
                self._add(block)

    def roll_back(self, mark: Mark) -> None:
        self.free_since(mark)
        self._top, self._packed_top = mark.top, mark.packed_top

    def _add(self, block: Block) -> None:
        self._indexes[block.address] = len(self._blocks)
        self._blocks.append(block)
        self.size += block.size


def outgrown(engine: Engine) -> LimitError:
    return LimitError(f"the heap has outgrown {engine.name}'s addresses; :reset empties it")
