"""The `:memory` view: the values that have been entered, and a way into the blocks behind them."""

import re
from functools import cached_property
from typing import NamedTuple

from nanviz.codec.floats import DOUBLE
from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.errors import NanvizError
from nanviz.explain.heap.scene import Scene
from nanviz.explain.step import Register
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Heap
from nanviz.memory.rows import Row
from nanviz.memory.values import next_pair, reachable, target_of
from nanviz.session.memory_roots import (
    PARENTHESES,
    Root,
    as_it_is_now,
    entered_roots,
    lost_roots,
    root_for,
)
from nanviz.session.views import TokensView, View
from nanviz.wording import clip, count


class Place(NamedTuple):
    block: Block
    slot: int = 0


class MemoryView(View):
    """The cursor chooses a root, and `path` is the pointers that have been followed from it."""

    name = "memory"
    stays_open = True

    def __init__(self, tokens: TokensView) -> None:
        super().__init__(tokens.session)
        self.roots: list[Root] = []
        self.path: list[Place] = []
        self._tokens = tokens
        self._list_roots()
        self.catch_up()

    @property
    def heap(self) -> Heap:
        return self.session.heap

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.heap, self.session.runner.names, self._live, self._reached)

    @property
    def summary(self) -> str:
        return self.scene.garbage_note if len(self.heap) else ""

    @property
    def note(self) -> str:
        """What more there is to say of the selected word."""
        return ""

    def row(self, word: int) -> Row:
        return Row("", word, self.heap.engine, self.heap.now, "other")

    @property
    def length(self) -> int:
        return len(self.roots)

    @property
    def subject(self) -> Row | Register | None:
        if not self.path:
            return self.roots[self.cursor].row if self.roots else None
        block, slot = self.path[-1]
        if block.raw:
            return raw_double(block.slot(slot), f"slot {slot:,}")
        if block.shape.kind == "float":
            return raw_double(block.number_at(block.plan.body.start, 8), f"the {block.shape.name}")
        if not block.length:  # There is no word inside, so the pointer stays on show.
            return self.row(self._word_before(len(self.path) - 1))
        return self.row(block.slot(slot))

    def replayed(self, tokens: TokensView) -> "MemoryView":
        view = MemoryView(tokens)
        here = [(root.label, root.entry) for root in self.roots[self.cursor : self.cursor + 1]]
        same = [at for at, root in enumerate(view.roots) if (root.label, root.entry) in here]
        if not same:  # Its line fails under the new engine.
            return view
        view.select(same[-1])
        for place in self.path:
            if (block := view.target) is None:
                break
            view.path.append(Place(block, min(place.slot, max(0, block.length - 1))))
        return view

    def catch_up(self) -> None:
        """Select the newest value, or if there is none, the token that is selected."""
        session, tokens = self.session, self._tokens
        if self._entries < len(session.entries):
            self._list_roots()
        elif tokens.cursor < len(session.rows):
            self._select_row(tokens.cursor)

    def show_block(self, block: Block) -> None:
        starts = (self.block_of(root.start) for root in self.roots)
        places = [at for at, start in enumerate(starts) if start is block]
        if places:
            self.select(places[-1])
        elif self.heap.find(block.address) is block:
            self._add(root_for(self.session, block, f"{block.start:#x}"))

    def name_of(self, block: Block) -> str:
        """A name that points at this block, or nothing."""
        return self.scene.names.get(block.address, [""])[0]

    def select(self, index: int) -> None:
        super().select(index)
        self.path = []

    def index_of(self, name: str) -> int | None:
        for index, root in reversed(list(enumerate(self.roots))):
            if root.label == name or root.row.source == name.lower() == "result":
                return index
        return None

    @property
    def target(self) -> Block | None:
        """The block that the word at the cursor points at."""
        inside = self.path[-1].block if self.path else None
        if not self.roots or (inside and not (inside.holds_words and inside.length)):
            return None
        return self.block_of(self._word_before(len(self.path)))

    def block_of(self, word: int) -> Block | None:
        return target_of(word, self.heap.engine, self.heap)

    def next_pair(self, block: Block) -> Block | None:
        return next_pair(block, self.heap.engine, self.heap)

    def follow(self) -> None:
        if block := self.target:
            self.path.append(Place(block))
            return
        subject = self.subject
        if isinstance(subject, Row) and subject.meaning.dangling:
            raise NanvizError("this pointer dangles, so there is nothing to follow")
        raise NanvizError("there is no pointer to follow here")

    def go_back(self) -> None:
        if not self.path:
            raise NanvizError("no pointer has been followed")
        self.path.pop()

    def go_to_slot(self, number: str) -> None:
        """A slot of the current block by its number; or with a sign, so many slots along."""
        block = self.path[-1].block if self.path else self.target
        slot = slot_number(number, block)
        if number[0] in "+-":
            self.step(slot)
        elif block:
            self.path[-1:] = [Place(block, slot)]

    def step(self, by: int) -> None:
        """Go along a vector, or along a list as if its pairs were one row of slots."""
        if not self.path:
            if by < 1 or (block := self.target) is None:
                return
            self.path, by = [Place(block)], by - 1
        passed = set()
        while True:
            block, slot = self.path[-1]
            last = max(0, block.length - 1)
            self.path[-1] = Place(block, max(0, min(slot + by, last)))
            passed.add(block.address)
            if slot + by > last and (after := self.next_pair(block)):
                if after.address in passed:  # A forged list can be a ring.
                    return
                by -= last - slot + 1
                self.path.append(Place(after))
            elif slot + by < 0 and self._came_along_a_list():
                by += slot + 1
                self.path.pop()
            else:
                return

    def _came_along_a_list(self) -> bool:
        if len(self.path) < 2:
            return False
        (before, slot), (here, _) = self.path[-2:]
        return slot == 1 and self.next_pair(before) is here

    def _word_before(self, depth: int) -> int:
        """The pointer that leads to the block at this depth of the path."""
        if depth == 0:
            return self.roots[self.cursor].start
        block, slot = self.path[depth - 1]
        return block.slot(slot)

    def _list_roots(self) -> None:
        session, heap = self.session, self.heap
        self._entries, roots = len(session.entries), entered_roots(session)
        self._live = reachable(session.runner.names.values(), heap.engine, heap)
        self._reached = dict(self._live)
        self._reach(roots)
        newest = roots[-1] if roots else None
        self.roots = sorted([*lost_roots(session, self._reached), *roots], key=lambda r: r.entry)
        self.select(next((at for at, root in enumerate(self.roots) if root is newest), 0))
        if session.entries and (latest := session.entries[-1]).rows and not latest.failure:
            is_listed = not latest.stores and session.rows[-1].source != "name"
            if not is_listed:
                self._select_row(len(session.rows) - 1)

    def _reach(self, roots: list[Root]) -> None:
        starts = (root.start for root in roots)
        self._reached |= reachable(starts, self.heap.engine, self.heap, self._reached)
        vars(self).pop("scene", None)

    def _add(self, root: Root | None) -> None:
        """It is listed until the next line."""
        if root:
            self.roots.append(root)
            self._reach([root])
            self.select(self.length - 1)

    def _select_row(self, index: int) -> None:
        row, number = self.session.rows[index], self.session.entry_of_row(index)
        root = as_it_is_now(Root(row.text or "result", row, number), self.session)
        if root and row.memory is not None and row.text not in PARENTHESES:
            self._select_word(root)

    def _select_word(self, wanted: Root) -> None:
        """The root that has the same word, from the same line if there is one."""
        places = [at for at, root in enumerate(self.roots) if root.row.word == wanted.row.word]
        own = [at for at in places if self.roots[at].entry == wanted.entry]
        if places:
            self.select((own or places)[-1])
        else:
            self._add(wanted)


def slot_number(text: str, block: Block | None) -> int:
    """One that the block has, or else with a sign, any."""
    if not re.fullmatch("[+-]?[0-9]{1,10}", text := text.replace(",", "")):
        raise NanvizError("write :slot and a number, such as 3, or +1 or -1 to step")
    length = block.length if block else 0
    if text[0] not in "+-" and int(text) >= length:
        raise NanvizError(f"there is no slot {clip(text)}; this has {count(length, 'slot')}")
    return int(text)


def raw_double(bits: int, name: str) -> Register:
    why = f"No word and no tag, only the 8 bytes of a double: {DOUBLE.describe(bits)}."
    return Register(name, bits, DOUBLE_FIELDS, why)
