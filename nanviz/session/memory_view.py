"""The `:memory` view: the values that have been entered, and a way into the blocks behind them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nanviz.codec.floats import DOUBLE
from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.errors import NanvizError
from nanviz.explain.step import Register
from nanviz.memory.blocks import Block
from nanviz.memory.cache import Walk
from nanviz.memory.rows import Row
from nanviz.memory.values import glance, is_pair
from nanviz.session.session import Entry, Session
from nanviz.session.views import TokensView, View
from nanviz.wording import clip, count

_MOST_LISTED = 200
"""Besides names, the view opens with only the latest so many lines, and so many tokens of each."""
_PARENTHESES = ("(", ")")


class Root(NamedTuple):
    """A word outside the heap, where a picture starts: a name, a result or a token."""

    label: str
    row: Row
    entry: int
    """The number of the line that it came from."""
    walk: Walk | None = None

    @property
    def start(self) -> int:
        """The word whose blocks are drawn. For a `total`, that is what it walked."""
        return self.walk.start if self.walk else self.row.word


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
        self._listed: dict[str | tuple[int, int], Root] = {}
        self._names: dict[int, str] = {}
        self._take_in(self.session.entries)
        self.catch_up()

    @property
    def length(self) -> int:
        return len(self.roots)

    @property
    def subject(self) -> Row | Register | None:
        if not self.path:
            return self.roots[self.cursor].row if self.roots else None
        block, slot = self.path[-1]
        if block.raw:
            return _raw_double(block.slot(slot), f"slot {slot:,}")
        if block.shape.kind == "float":
            return _raw_double(block.number_at(block.plan.body.start, 8), f"the {block.shape.name}")
        if not block.length:  # There is no word inside, so the pointer stays on show.
            return self.session.row(self._word_before(len(self.path) - 1))
        return self.session.row(block.slot(slot))

    def replayed(self, tokens: TokensView) -> View:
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
            self._take_in(session.entries[self._entries :])
        elif tokens.cursor < len(session.rows):
            self._select_row(tokens.cursor)

    def name_of(self, block: Block) -> str:
        """A name that points at this block, or nothing."""
        name = self._names.get(block.address, "")
        return name if name and self.block_of(self.session.runner.names[name]) == block else ""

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
        if not self.roots or (self.path and not self.path[-1].block.holds_words):
            return None
        return self.block_of(self._word_before(len(self.path)))

    def block_of(self, word: int) -> Block | None:
        return glance(word, self.session.engine, self.session.heap).block

    def next_pair(self, block: Block) -> Block | None:
        """The pair that carries on the list, if this block is a pair and has one."""
        engine = self.session.engine
        if not (is_pair(block, engine) and block.holds_words):
            return None
        after = self.block_of(block.slot(1))
        return after if after and is_pair(after, engine) else None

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
        if not re.fullmatch("[+-]?[0-9]{1,10}", number := number.replace(",", "")):
            raise NanvizError("write :slot and a number, such as 3, or +1 or -1 to step")
        if number[0] in "+-":
            self.step(int(number))
            return
        block = self.path[-1].block if self.path else self.target
        if block is None or int(number) >= block.length:
            has = count(block.length if block else 0, "slot")
            raise NanvizError(f"there is no slot {clip(number)}; this has {has}")
        self.path[-1:] = [Place(block, int(number))]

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
        engine = self.session.engine
        return slot == 1 and is_pair(before, engine) and is_pair(here, engine)

    def _word_before(self, depth: int) -> int:
        """The pointer that leads to the block at this depth of the path."""
        if depth == 0:
            return self.roots[self.cursor].start
        block, slot = self.path[depth - 1]
        return block.slot(slot)

    def _take_in(self, entries: Sequence[Entry]) -> None:
        self._entries = len(self.session.entries)
        for entry in entries:
            if not entry.defines and entry.number < self._entries - _MOST_LISTED:
                continue
            for at, root in enumerate(_roots_of(self.session, entry)):
                key = root.label if entry.defines else (entry.number, at)
                self._listed.pop(key, None)  # A name that is defined again moves to the end.
                self._listed[key] = root
                if entry.defines and (block := root.row.meaning.block):
                    self._names[block.address] = root.label
        self.roots = list(self._listed.values())
        self.select(self.length - 1)

    def _select_row(self, index: int) -> None:
        """A token that is not listed, such as an operand, is added until the next line."""
        row, number = self.session.rows[index], self.session.entry_of_row(index)
        if getattr(row.memory, "heap", None) is not self.session.heap or row.text in _PARENTHESES:
            return
        places = [at for at, root in enumerate(self.roots) if root.row.word == row.word]
        if not places:
            self.roots.append(Root(row.text or "result", row, number))
        own = [at for at in places if self.roots[at].entry == number]
        self.select((own or places or [self.length - 1])[-1])


def _raw_double(bits: int, name: str) -> Register:
    why = f"No word and no tag, only the 8 bytes of a double: {DOUBLE.describe(bits)}."
    return Register(name, bits, DOUBLE_FIELDS, why)


def _roots_of(session: Session, entry: Entry) -> list[Root]:
    """The names that a line defines, or else its result, or else its tokens."""
    result, number = entry.result, entry.number
    if result is None:
        is_plain = not (entry.failure or entry.pasted)  # A pasted word has no heap.
        rows = [session.rows[at] for at in entry.rows[-_MOST_LISTED:]] if is_plain else []
        return [Root(row.text, row, number) for row in rows if row.text not in _PARENTHESES]
    words = {name: session.runner.names[name] for name in entry.defines}
    return [
        Root(name, result, number, entry.walk)
        if word == result.word
        else Root(name, session.row(word), number)
        for name, word in words.items()
    ] or [Root(entry.line.strip(), result, number, entry.walk)]
