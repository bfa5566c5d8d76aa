"""What every picture of a heap needs to know: its objects in order, their letters, their states."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from itertools import groupby
from string import ascii_uppercase
from types import MappingProxyType
from typing import Literal, NamedTuple

from nanviz.explain.heap.parts import Piece, Strip
from nanviz.memory.blocks import Block, numbers_in
from nanviz.memory.heap import Cost, Gap, Heap
from nanviz.memory.values import reachable, target_of
from nanviz.wording import count

_LONG_RUN_OF_WORDS = 8

State = Literal["live", "garbage", "unreached", "waiting", "done", "forwarded", "freed"]
ROLES: Mapping[State, str] = {
    "live": "text",
    "garbage": "faint",
    "unreached": "text",
    "waiting": "accent",
    "done": "good",
    "forwarded": "exponent",
    "freed": "faint",
}


class Look(NamedTuple):
    block: Block
    """With its bytes as they stand."""
    letter: str
    state: State
    is_marked: bool = False
    new_address: int | None = None
    forwarding: int | None = None
    """The offset of its forwarding word, if that is in its bytes."""
    names: str = ""

    @property
    def epitaph(self) -> str:
        """For the place that it has left."""
        return (
            f"{self.letter} was freed" if self.new_address is None else f"{self.letter} has moved"
        )


class Scene:
    """A heap at rest. Tokens' blocks that are garbage are left out, or they would swamp it."""

    def __init__(
        self,
        heap: Heap,
        roots: Mapping[str, int],
        live: Container[int] | None = None,
        wanted: Container[int] = (),
        problems: Mapping[int, str] = MappingProxyType({}),
    ) -> None:
        """Blocks that are `wanted` are shown in any case. `problems` are by a word's address."""
        self.heap, self.engine, self.problems = heap, heap.engine, problems
        self.live = reachable(roots.values(), heap.engine, heap) if live is None else live
        self.blocks = [
            block
            for block in heap.in_order()
            if not heap.is_for_a_token(block)
            or block.address in self.live
            or block.address in wanted
        ]
        self.hides_faults = False
        """Whether a class is to find them, so that no word may stand out."""
        self.named = list(roots.items())
        self.numbers = {block.address: number for number, block in enumerate(self.blocks)}

    @cached_property
    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        for piece in self.heap.with_gaps(self.blocks):
            pieces += self._cut_at_zeros(piece) if isinstance(piece, Gap) else [piece]
        return pieces

    def _cut_at_zeros(self, gap: Gap) -> Iterator[Gap]:
        """Each long run of zero words is a piece. A word with a problem keeps its own line."""
        word, at = max(1, self.engine.width // 8), gap.start
        words = numbers_in(self.heap.dumped_at(gap.start, gap.size & -word), word)
        addresses = range(gap.start, gap.start + gap.size, word)
        blanks = (not n and a not in self.problems for n, a in zip(words, addresses, strict=False))
        unlisted = gap.start
        for is_blank, run in groupby(blanks):
            size = word * len(list(run))
            if is_blank and size >= word * _LONG_RUN_OF_WORDS:
                if at > unlisted:
                    yield Gap(unlisted, at - unlisted)
                yield Gap(at, size, is_zeros=True)
                unlisted = at + size
            at += size
        if unlisted < addresses.stop:
            yield Gap(unlisted, addresses.stop - unlisted)

    @cached_property
    def strip(self) -> Strip:
        return self.strip_of(self.pieces)

    def strip_of(self, pieces: list[Piece]) -> Strip:
        return Strip(pieces, None if self.heap.is_own else self.engine.width // 8)

    @cached_property
    def indexes(self) -> dict[int, int]:
        """Each block's place among the pieces, by its address."""
        return {p.address: index for index, p in enumerate(self.pieces) if isinstance(p, Block)}

    @cached_property
    def garbage(self) -> Cost:
        sizes = [block.size for block in self.blocks if block.address not in self.live]
        return Cost(len(sizes), sum(sizes))

    @property
    def garbage_note(self) -> str:
        tokens = len(self.heap) - len(self.blocks)
        found = f"{count(self.garbage.allocations, 'object')}, {self.garbage.bytes:,} B"
        notes = [found] * bool(self.garbage.allocations) + [count(tokens, "token")] * bool(tokens)
        return f"garbage: {' + '.join(notes)}" if notes else "no garbage"

    @cached_property
    def names(self) -> dict[int, list[str]]:
        """The roots that point at each block, by its address."""
        names = defaultdict(list)
        for name, word in self.named:
            if block := target_of(word, self.engine, self.heap):
                names[block.address].append(name)
        return dict(names)

    def is_dimmed(self, block: Block) -> bool:
        """Until the user defines a name all is garbage, and to dim it would say nothing."""
        is_garbage = block.address in self.numbers and block.address not in self.live
        return is_garbage and bool(self.named or not self.heap.is_own)

    @property
    def longest_letter(self) -> int:
        return len(self.letter(self.blocks[-1].address)) if self.blocks else 1

    def lettered(self, letters: str) -> Block | None:
        number = 0
        for letter in letters[:8] if letters.isascii() and letters.isalpha() else ():
            number = number * len(ascii_uppercase) + ascii_uppercase.index(letter.upper()) + 1
        return self.blocks[number - 1] if 0 < number <= len(self.blocks) else None

    def letter(self, address: int) -> str:
        """As a spreadsheet names its columns. A block that is not among them has none."""
        number, letters = self.numbers.get(address, -1) + 1, ""
        while number:
            number, last = divmod(number - 1, len(ascii_uppercase))
            letters = ascii_uppercase[last] + letters
        return letters


class Frame:
    """A scene as it stands. One that a collector is working on answers these differently."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.engine = scene, scene.engine
        self.hand: tuple[Block | None, int] | None = None
        """The holder and the offset of the word in hand. A root has no holder."""
        self.pointers: dict[str, int] = {}
        """The addresses that a collector calls scan and free."""

    def look(self, block: Block) -> Look:
        state: State = "garbage" if self.scene.is_dimmed(block) else "live"
        names = " ".join(self.scene.names.get(block.address, ())[:3])
        return Look(block, self.scene.letter(block.address), state, names=names)

    def root_word(self, index: int, word: int) -> int:
        return word

    def target(self, holder: Block | None, offset: int, word: int, is_link: bool) -> Block | None:
        heap = self.scene.heap
        block = heap.find(word) if is_link else target_of(word, self.engine, heap)
        return block if block and block.address in self.scene.numbers else None

    def has_changed(self, holder: Block | None, span: slice) -> bool:
        """Whether the last step changed these bytes or, with no holder, this root."""
        return False
