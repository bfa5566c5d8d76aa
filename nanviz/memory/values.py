"""The decoder: from a word to the value that it stands for, following its pointer if it has one."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple, Protocol

from nanviz.codec.cases import Case
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.payloads import Text
from nanviz.codec.word import Kind
from nanviz.definition.engine import Engine
from nanviz.memory.blocks import Block, Scalar
from nanviz.syntax.literals import is_character, spell_character
from nanviz.wording import brief_decimal, clip, shortened, whole_decimal

_LONGEST_BRIEF_STRING = 200
_MANY_SLOTS = 100


class Memory(Protocol):
    """Where pointers lead: nanviz's heap, a dump, or a process that a debugger can read."""

    @property
    def is_own(self) -> bool:
        """Whether nanviz made what is in it, and so may have used an added case."""

    def follow(self, address: int, case: Case | None) -> Block | None:
        """The block that a pointer of this case leads to, if any. A link has no case."""


class Meaning(NamedTuple):
    kind: Kind
    value: Scalar | None
    """Constants are spelled out. None where the word alone cannot tell."""
    address: int | None = None
    block: Block | None = None
    dangling: bool = False
    spelling: str = ""
    """What the file calls a constant, or a word that has no value to show."""
    details: str = ""
    """The word's other free fields, as in "kind=3 target=64"."""

    @property
    def text(self) -> str | None:
        """The whole value."""
        if isinstance(self.value, int):
            return whole_decimal(self.value)
        return None if self.value is None else str(self.value)

    @property
    def brief(self) -> str:
        """Something short to call the value by, even when there is none."""
        if self.value is None:
            return self.details if self.address is None else f"{self.address:#x}"
        if self.kind == "constant" and self.spelling:
            return self.spelling
        if isinstance(self.value, int):
            return brief_decimal(self.value)
        if self.kind == "string":
            return f'"{clip(str(self.value), _LONGEST_BRIEF_STRING)}"'
        return spell_character(str(self.value)) if self.kind == "char" else str(self.value)

    @property
    def aside(self) -> str:
        """The details, unless they are all that `brief` has to say."""
        return "" if self.value is None and self.address is None else self.details

    @property
    def phrase(self) -> str:
        """The value as a sentence would mention it."""
        brief = clip(self.brief)
        if self.dangling:
            return f"the dangling {self.kind} {brief}"
        if self.kind == "invalid":
            return "an invalid word"
        is_plain = self.kind in ("bool", "null", "undefined", "constant")
        if self.block and self.kind == "object":
            return f"the {self.block.shape.name} at {self.block.address:#x}"
        return brief if is_plain else f"the {self.spelling or self.kind} {brief}".strip()

    def abbreviated(self, width: int) -> str:
        """`brief`, but a number that is too long is shortened: to cut it would lose its size."""
        if len(self.brief) <= width or not isinstance(self.value, int | float):
            return self.brief
        return shortened(self.value, width)


def decode(word: int, engine: Engine, memory: Memory | None) -> Meaning:
    """With no memory the word is from a process that we cannot see, and only its bits count."""
    meaning = glance(word, engine, memory)
    if meaning.block and not meaning.block.shape.is_scalar:
        return meaning._replace(value=ValuePrinter(engine, memory).contents(meaning.block, ()))
    return meaning


def glance(word: int, engine: Engine, memory: Memory | None) -> Meaning:
    """The same, but it goes no further than the first block: a vector's items are left unread."""
    case = case_of(word, engine, memory)
    payload = case.payload.unpack(word)
    details = case.details(word) if case.extras else ""
    if case.kind == "int":
        return Meaning("int", payload, details=details)
    address = payload if case.points else None
    if memory is not None and word in engine.stand_ins:
        name = engine.stand_ins[word]
        return Meaning(CONSTANT_KINDS[name], name, address)
    if address is None:
        spelling = case.name if case.is_opaque else case.spelling
        value = _immediate(case, word, payload)
        return Meaning(case.kind, value, spelling=spelling, details=details)
    if memory is not None and (block := memory.follow(address, case)):
        return Meaning(block.shape.kind, block.value, address, block, details=details)
    return Meaning(case.kind, None, address, dangling=memory is not None, details=details)


def case_of(word: int, engine: Engine, memory: Memory | None) -> Case:
    case = engine.layout.case(word)
    if case.kind == "invalid" and memory is not None and memory.is_own:
        return engine.layout_for(word).case(word)
    return case


def target_of(word: int, engine: Engine, memory: Memory) -> Block | None:
    """The block that a word points at, left unread."""
    case = case_of(word, engine, memory)
    if not case.points or word in engine.stand_ins:
        return None
    return memory.follow(case.payload.unpack(word), case)


def targets_of(block: Block, engine: Engine, memory: Memory) -> Iterator[Block]:
    """What a block's slots and links point at."""
    words = block.slots() if block.holds_words else ()
    if len(words) > _MANY_SLOTS:  # Most are often numbers, and a mask sifts those out quickly.
        cases = [*engine.layout.cases, *(engine.added.cases if engine.added else ())]
        tests = {case.test for case in cases if case.points}
        likely = {word for mask, match in tests for word in words if word & mask == match}
        words = [word for word in words if word in likely]
    found = [target_of(word, engine, memory) for word in words]
    for offset in block.plan.links:
        found.append(memory.follow(block.number_at(offset, block.shape.pointer_size), None))
    return filter(None, found)


def reachable(
    words: Iterable[int], engine: Engine, memory: Memory, known: Container[int] = ()
) -> dict[int, Block]:
    """Every block that these words lead to, by its address, breadth first, short of any `known`."""
    waiting = deque(filter(None, (target_of(word, engine, memory) for word in words)))
    reached: dict[int, Block] = {}
    while waiting:
        if (block := waiting.popleft()).address not in reached and block.address not in known:
            reached[block.address] = block
            if block.plan.slots or block.plan.links:
                waiting += targets_of(block, engine, memory)
    return reached


def is_pair(block: Block, engine: Engine) -> bool:
    """An engine with no pairs uses a vector of two slots."""
    kind = "pair" if "pair" in engine.makers else "vector"
    return block.shape.kind == kind and block.length == 2


def next_pair(block: Block, engine: Engine, memory: Memory) -> Block | None:
    """The pair that carries on the list, if this block is a pair and has one."""
    if not (is_pair(block, engine) and block.holds_words):
        return None
    after = target_of(block.slot(1), engine, memory)
    return after if after and is_pair(after, engine) else None


def item_of(block: Block, index: int, engine: Engine, memory: Memory | None) -> Meaning:
    """A glance at what one slot holds."""
    bits = block.slot(index)
    return Meaning("float", bits_to_double(bits)) if block.raw else glance(bits, engine, memory)


class ValuePrinter:
    """Writes objects as Scheme does. It shows only so many items in all, however they nest.

    A `path` is the addresses of the objects that the one in hand is inside.
    """

    most_items = 32
    deepest = 8

    def __init__(self, engine: Engine, memory: Memory | None) -> None:
        self.engine, self.memory = engine, memory
        self.items_left = self.most_items

    def contents(self, block: Block, path: tuple[int, ...]) -> str:
        if block.address in path:
            return "<cycle>"
        if len(path) >= self.deepest:
            return "…"
        path = (*path, block.address)
        if block.shape.kind == "pair":
            return f"({' '.join(self._list(block, path))})"
        return self.vector(block, path) if block.shape.kind == "vector" else self.plain(block, path)

    def vector(self, block: Block, path: tuple[int, ...]) -> str:
        return f"#({' '.join(self._with_dots(block, path))})"

    def plain(self, block: Block, path: tuple[int, ...]) -> str:
        return f"#<{' '.join([block.shape.name, *self._with_dots(block, path)])}>"

    def leaf(self, word: int, meaning: Meaning) -> str:
        """An item that has no slots."""
        if meaning.value is None or meaning.kind in ("atom", "symbol"):
            return f"<{meaning.phrase.removeprefix('the ')}>"
        return f'"{clip(str(meaning.value))}"' if meaning.kind == "string" else meaning.brief

    def items(self, block: Block, slots: range, path: tuple[int, ...]) -> list[str]:
        """As many of these slots as there is still room for."""
        return [self._item(block, slot, path) for slot in takewhile(self._has_room, slots)]

    def _has_room(self, _: int) -> bool:
        return self.items_left > 0

    def _with_dots(self, block: Block, path: tuple[int, ...]) -> list[str]:
        items = self.items(block, range(block.length), path)
        return items if len(items) == block.length else [*items, "…"]

    def _list(self, pair: Block, path: tuple[int, ...]) -> list[str]:
        items, passed = [], set(path)
        while self.items_left > 0:
            items.append(self._item(pair, 0, path))
            rest = item_of(pair, 1, self.engine, self.memory)
            if self.ends_a_list(pair.slot(1), rest):
                return items
            if rest.block is None or rest.kind != "pair":
                return [*items, ".", self._item(pair, 1, path)]
            if rest.block.address in passed:
                return [*items, ".", "<cycle>"]
            pair = rest.block
            passed.add(pair.address)
        return [*items, "…"]

    def ends_a_list(self, word: int, meaning: Meaning) -> bool:
        return word == self.engine.empty_list

    def _item(self, block: Block, index: int, path: tuple[int, ...]) -> str:
        self.items_left -= 1
        item = item_of(block, index, self.engine, self.memory)
        if item.block and not item.block.shape.is_scalar:
            return self.contents(item.block, path)
        return item.brief if block.raw else self.leaf(block.slot(index), item)


def _immediate(case: Case, word: int, payload: int) -> Scalar | None:
    match case.kind:
        case "float":
            return case.format.value(payload)
        case "bignum" | "atom" | "symbol":
            return payload
        case "bool":
            return "true" if payload else "false"
        case "char" if is_character(payload):
            return chr(payload)
        case "string" if isinstance(case.payload, Text):
            data = case.payload.read(word)
            return None if data is None else data.decode(errors="backslashreplace")
    return case.constant or None
