"""nanviz's own heap. It allocates by moving a pointer up, and keeps each object's real bytes.

An old row must go on showing what it showed. So `set!` notes what it overwrote, a row holds the
`Moment` at which it was made, and a collection makes a new heap and leaves this one as it was.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import filterfalse
from operator import attrgetter
from typing import NamedTuple

from nanviz.codec.cases import Case
from nanviz.codec.word import WORD_BITS
from nanviz.definition.engine import Engine
from nanviz.definition.objects.regions import PAGE, Regions
from nanviz.definition.objects.shapes import Plan, round_up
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


def objects(cost: Cost) -> str:
    if not cost.allocations:
        return "nothing"
    return f"{count(cost.allocations, 'object')} ({cost.bytes:,} B)"


class Checkpoint(NamedTuple):
    """How far a heap had come."""

    blocks: int
    size: int
    loose_top: int
    packed_top: int
    stores: int


class Gap(NamedTuple):
    """Bytes that are in no object."""

    start: int
    size: int
    is_zeros: bool = False
    """Whether it is a long run of zero words in a dump."""


class _Store(NamedTuple):
    time: int
    slot: int
    overwritten: int


class Heap:
    def __init__(self, engine: Engine, below: "Heap | None" = None) -> None:
        """A heap that has another `below` it carries on from there, and leaves it untouched."""
        self.engine, self.below, self.is_own = engine, below, True
        self.regions = regions = engine.regions
        # A header that lies below its pointer lies below the first address too.
        leads = [shape.lead for shape in engine.objects if shape.is_made] or [0]
        self._least_lead, lead = min(leads), max(leads)
        self.floors = (
            regions.loose.start - lead,
            regions.packed.start - (0 if regions.is_chosen else lead),
        )
        """Where the loose and the packed objects start. A copying collector moves these."""
        self._first_floors = self.floors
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
        self.sequel: Heap | None = None
        """What a collection made of this heap."""
        self.moves: Mapping[int, int | None] = {}
        """If a collection made this heap: each old object's new address, or None if freed."""
        self.dumped = b""
        """Of someone else's heap, every byte from its floor up, whether in an object or not."""
        self.forgotten = Cost()
        """Garbage that was dropped to save memory, and that the next collection will count."""

    @classmethod
    def foreign(cls, engine: Engine, start: int, dumped: bytes = b"") -> "Heap":
        """Someone else's, which is one region. Its objects have yet to be added."""
        heap = cls(engine)
        heap.is_own, heap.dumped = False, dumped
        heap.regions = Regions(range(0), 1, range(2**WORD_BITS), range(0), is_chosen=True)
        heap.floors = heap._first_floors = (0, start)
        heap.loose_top, heap.packed_top = 0, start + len(dumped)
        return heap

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
        shape, regions = plan.shape, self.regions
        if (cached := shape.contents.cached) and isinstance(value, int) and value in cached:
            return regions.cache[cached.index(value)]
        address = self.reserve(plan, self._is_packing)
        self.add(write_block(address, plan, value, origin))
        return address

    def reserve(self, plan: Plan, is_packed: bool) -> int:
        """Move the top of a region past an object, and give the address that it will have."""
        shape, regions = plan.shape, self.regions
        # Even an empty object needs an address of its own, which the next one's must lie past.
        room = max(plan.size, 1, shape.lead + 1 - self._least_lead)
        if is_packed:
            address = round_up(self.packed_top + shape.lead, shape.room.boundary)
            while address in regions.taken:
                address += shape.room.boundary
            top = self.packed_top = address - shape.lead + room
        else:
            address = round_up(self.loose_top + shape.lead, regions.alignment)
            top = self.loose_top = address - shape.lead + room
        if top > (regions.packed if is_packed else regions.loose).stop:
            raise self.outgrown()
        return address

    def outgrown(self) -> LimitError:
        name = self.engine.name
        if self.is_own:
            return LimitError(f"the heap has outgrown {name}'s addresses; :reset empties it")
        return LimitError(f"a copy at {self.floors[True]:#x} would lie outside {name}'s addresses")

    def add(self, block: Block) -> None:
        self._indexes[block.address] = len(self._blocks)
        self._blocks.append(block)
        self.size += block.plan.size

    # Finding

    def find(self, address: int) -> Block | None:
        """The block that a pointer to this address means."""
        if (index := self._indexes.get(address)) is not None:
            return self._blocks[index]
        return self._cached_int(address) if self.below is None else self.below.find(address)

    def follow(self, address: int, case: Case | None) -> Block | None:
        """The same, if pointers of this case are for such blocks. A link has no case."""
        block = self.find(address)
        if block is None or case is None or block.shape.case is case:
            return block
        is_alike = (block.shape.case.kind, block.shape.case.name) == (case.kind, case.name)
        return block if is_alike and not self.is_own else None

    def index(self, address: int) -> int | None:
        return self._indexes.get(address)

    def _cached_int(self, address: int) -> Block | None:
        """The ints that an engine makes at start-up lie below the heap, and cost nothing."""
        if address not in (cache := self.regions.cache):
            return None
        shapes = self.engine.makers["int"]
        value = shapes[0].contents.cached[cache.index(address)]
        plan = plan_for(shapes, value)
        return write_block(address, plan, value, "start-up") if plan else None

    # Walking, for a collector and for a picture

    def dumped_at(self, address: int, size: int) -> bytes:
        at = address - self.floors[True]
        return self.dumped[at : at + size]

    def is_packed(self, block: Block) -> bool:
        return block.address in self.regions.packed

    def is_for_a_token(self, block: Block) -> bool:
        return block.origin == "reader" and not self.is_packed(block)

    def in_order(self) -> list[Block]:
        """The packed blocks and then the loose ones, each by address."""
        blocks = sorted(self._blocks, key=attrgetter("address"))
        return [*filter(self.is_packed, blocks), *filterfalse(self.is_packed, blocks)]

    def with_gaps(self, blocks: Iterable[Block]) -> Iterator[Block | Gap]:
        """Some of its blocks in order, and what lies between them that is more than alignment."""
        ends = list(self.floors)
        for block in blocks:
            is_packed = self.is_packed(block)
            slack = block.shape.room.boundary if is_packed else self.regions.alignment
            start, end = block.start, ends[is_packed]
            if start - end >= (slack if self.is_own else 1):
                yield Gap(end, start - end)
            yield block
            ends[is_packed] = start + (block.size or 1)
        if not self.is_own and ends[True] < self.packed_top:
            yield Gap(ends[True], self.packed_top - ends[True])

    def emptied(self, floors: tuple[int, int]) -> "Heap":
        """A heap like this one, with nothing in it yet."""
        heap = (
            Heap(self.engine) if self.is_own else Heap.foreign(self.engine, self._first_floors[1])
        )
        heap.floors = heap.loose_top, heap.packed_top = floors
        return heap

    def other_space(self, packed_start: int | None = None) -> tuple[int, int]:
        """Floors for a copy: the first ones if all would fit below these, or else on a new page."""

        def beside(first: int, floor: int, top: int) -> int:
            fits_below = top - floor <= floor - first
            return first if fits_below else first + round_up(top + 1 - first, PAGE)

        loose, packed = map(beside, self._first_floors, self.floors, self.tops)
        return loose, packed if packed_start is None else packed_start

    @property
    def tops(self) -> tuple[int, int]:
        return self.loose_top, self.packed_top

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

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            len(self), self.size, self.loose_top, self.packed_top, len(self._stored_in)
        )

    def cost_since(self, before: Checkpoint) -> Cost:
        return Cost(len(self._blocks) - before.blocks, self.size - before.size)

    def free_since(self, before: Checkpoint, keep: Collection[int] = ()) -> None:
        """Free newer blocks without reusing their addresses, so that a stream needs no memory."""
        newer = self._blocks[before.blocks :]
        del self._blocks[before.blocks :]
        self.size = before.size
        for block in newer:
            del self._indexes[block.address]
            if block.address in keep:
                self.add(block)

    def forget_stores(self) -> None:
        """For a stream, which keeps no old rows."""
        self._stores, self._stored_in, self.now = {}, [], Moment(self, 0)

    def roll_back(self, before: Checkpoint) -> None:
        while len(self._stored_in) > before.stores:
            address = self._stored_in.pop()
            change = self._stores[address].pop()
            _write_slot(self._blocks[self._indexes[address]], change.slot, change.overwritten)
        self.now = Moment(self, before.stores)
        self.free_since(before)
        self.loose_top, self.packed_top = before.loose_top, before.packed_top


class Moment(NamedTuple):
    """A heap as it stood after so many stores."""

    heap: Heap
    time: int

    @property
    def is_own(self) -> bool:
        return self.heap.is_own

    def follow(self, address: int, case: Case | None) -> Block | None:
        block = self.heap.follow(address, case)
        return block and self.heap.as_it_was(block, self.time)

    def address_now(self, address: int) -> int | None:
        """Where later collections have left the object that was there. None if one freed it."""
        heap = self.heap
        while heap.sequel is not None and heap.index(address) is not None:
            heap = heap.sequel
            if (moved := heap.moves.get(address)) is None:
                return None
            address = moved
        return address


def _write_slot(block: Block, slot: int, word: int) -> None:
    assert isinstance(block.memory, bytearray), "only nanviz's own objects are written to"
    store(block.memory, block.plan.slots[slot], block.shape.slot_size, word)
