"""nanviz's own heap. It allocates by moving a pointer up, and keeps each object's real bytes.

An old row must go on showing what it showed. So `set!` notes what it overwrote, a row holds the
`Moment` at which it was made, and a collection makes a new heap and leaves this one as it was.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from nanviz.codec.cases import Case
from nanviz.definition.engine import Engine
from nanviz.definition.shapes import Plan, round_up
from nanviz.errors import LimitError
from nanviz.memory.blocks import Block, Origin, Scalar
from nanviz.memory.writer import Slots, plan_for, store, write_block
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
    """How far a heap had come."""

    blocks: int
    size: int
    loose_top: int
    packed_top: int
    stores: int


class Sequel(NamedTuple):
    """What a collection made of a heap."""

    heap: "Heap"
    moves: Mapping[int, int]
    """The new address of each object that lived, by its old one."""


class _Store(NamedTuple):
    time: int
    slot: int
    overwritten: int


class Heap:
    is_own = True

    def __init__(self, engine: Engine, below: "Heap | None" = None) -> None:
        """A heap that has another `below` it carries on from there, and leaves it untouched."""
        self.engine, self._below = engine, below
        regions = engine.regions
        # A header that lies below its pointer lies below the first address too.
        lead = max((shape.lead for shape in engine.objects if shape.is_made), default=0)
        self.floors = (
            regions.loose.start - lead,
            regions.packed.start - (0 if regions.is_chosen else lead),
        )
        """Where the loose and the packed objects start. A copying collector moves these."""
        self.loose_top: int = self.floors[0] if below is None else below.loose_top
        self.packed_top: int = self.floors[1] if below is None else below.packed_top
        self._is_packing = regions.is_chosen
        self._blocks: list[Block] = []
        self._indexes: dict[int, int] = {}
        """Each block's place in the list, by its address."""
        self._stores: dict[int, list[_Store]] = {}
        """What `set!` has done to each block, by its address."""
        self._stored_in: list[int] = []
        self.size = 0
        self.now = Moment(self, 0)
        self.sequel: Sequel | None = None
        self.forgotten = Cost()
        """Garbage that was dropped to save memory, and that the next collection will count."""

    def __len__(self) -> int:
        return len(self._blocks)

    def __getitem__(self, index: int) -> Block:
        return self._blocks[index]

    def __iter__(self) -> Iterator[Block]:
        return iter(self._blocks)

    # Allocating

    @contextmanager
    def packing(self, packs: bool = True) -> Iterator[None]:
        """Blocks that are allocated meanwhile go in the region of pairs and vectors, or do not."""
        before, self._is_packing = self._is_packing, packs
        try:
            yield
        finally:
            self._is_packing = before

    def allocate(self, plan: Plan, value: Scalar | Slots, origin: Origin) -> int:
        shape, regions = plan.shape, self.engine.regions
        if (cached := shape.contents.cached) and isinstance(value, int) and value in cached:
            return regions.cache[cached.index(value)]
        room = plan.size or 1  # Even an empty object needs an address of its own.
        if self._is_packing:
            address = round_up(self.packed_top + shape.lead, shape.room.boundary)
            self.packed_top = address - shape.lead + room
        else:
            address = round_up(self.loose_top + shape.lead, regions.alignment)
            self.loose_top = address - shape.lead + room
        if (
            address - shape.lead + room
            > (regions.packed if self._is_packing else regions.loose).stop
        ):
            raise outgrown(self.engine)
        self.add(write_block(address, plan, value, origin))
        return address

    def add(self, block: Block) -> None:
        self._indexes[block.address] = len(self._blocks)
        self._blocks.append(block)
        self.size += block.plan.size

    # Finding

    def find(self, address: int) -> Block | None:
        """The block that a pointer to this address means."""
        if (index := self._indexes.get(address)) is not None:
            return self._blocks[index]
        return self._cached_int(address) if self._below is None else self._below.find(address)

    def follow(self, address: int, case: Case | None) -> Block | None:
        """The same, if pointers of this case are for such blocks. A link has no case."""
        block = self.find(address)
        return block if block and (case is None or block.shape.case is case) else None

    def index(self, address: int) -> int | None:
        return self._indexes.get(address)

    def _cached_int(self, address: int) -> Block | None:
        """The ints that an engine makes at start-up lie below the heap, and cost nothing."""
        if address not in (cache := self.engine.regions.cache):
            return None
        shapes = self.engine.makers["int"]
        value = shapes[0].contents.cached[cache.index(address)]
        plan = plan_for(shapes, value)
        return write_block(address, plan, value, "start-up") if plan else None

    # Changing

    def set_slot(self, block: Block, slot: int, word: int) -> None:
        change = _Store(len(self._stored_in), slot, block.slot(slot))
        self._stores.setdefault(block.address, []).append(change)
        self._stored_in.append(block.address)
        _write_slot(block, slot, word)
        self.now = Moment(self, len(self._stored_in))

    def as_it_was(self, block: Block, time: int) -> Block:
        stores = self._stores.get(block.address)
        if not stores or stores[-1].time < time:
            return block
        old = Block(block.address, block.plan, bytearray(block.bytes), block.origin)
        for change in reversed(stores):
            if change.time < time:
                break
            _write_slot(old, change.slot, change.overwritten)
        return old

    # Going back

    def mark(self) -> Mark:
        return Mark(len(self), self.size, self.loose_top, self.packed_top, len(self._stored_in))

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
                self.add(block)

    def forget_stores(self) -> None:
        """For a stream, which keeps no old rows."""
        self._stores, self._stored_in, self.now = {}, [], Moment(self, 0)

    def roll_back(self, mark: Mark) -> None:
        while len(self._stored_in) > mark.stores:
            address = self._stored_in.pop()
            change = self._stores[address].pop()
            _write_slot(self._blocks[self._indexes[address]], change.slot, change.overwritten)
        self.now = Moment(self, mark.stores)
        self.free_since(mark)
        self.loose_top, self.packed_top = mark.loose_top, mark.packed_top


class Moment(NamedTuple):
    """A heap as it stood after so many stores."""

    heap: Heap
    time: int

    @property
    def is_own(self) -> bool:
        return True

    def follow(self, address: int, case: Case | None) -> Block | None:
        block = self.heap.follow(address, case)
        return block and self.heap.as_it_was(block, self.time)

    def address_now(self, address: int) -> int | None:
        """Where later collections have left the object that was there. None if one freed it."""
        heap = self.heap
        while (sequel := heap.sequel) and heap.index(address) is not None:
            if address not in sequel.moves:
                return None
            heap, address = sequel.heap, sequel.moves[address]
        return address


def outgrown(engine: Engine) -> LimitError:
    return LimitError(f"the heap has outgrown {engine.name}'s addresses; :reset empties it")


def _write_slot(block: Block, slot: int, word: int) -> None:
    assert isinstance(block.memory, bytearray), "only nanviz's own objects are written to"
    store(block.memory, block.plan.slots[slot], block.shape.slot_size, word)
