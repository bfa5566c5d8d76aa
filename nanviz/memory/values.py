"""The decoder: from a word to the value that it stands for, following its pointer if it has one."""

from typing import NamedTuple, Protocol

from nanviz.codec.cases import Case
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.word import Kind
from nanviz.definition.engine import Engine
from nanviz.definition.shapes import CONTAINER_KINDS
from nanviz.memory.blocks import Block, Scalar
from nanviz.syntax.literals import is_character, spell_character
from nanviz.wording import brief_decimal, clip, shortened, whole_decimal

_LONGEST_BRIEF_STRING = 200
MOST_ITEMS_PRINTED = 32
DEEPEST_PRINTED = 8


class Memory(Protocol):
    """Where pointers lead: the simulated heap, or a process that a debugger can read."""

    def follow(self, address: int, case: Case) -> Block | None:
        """The block that a pointer of this case leads to, or None if there is no such block."""


class Meaning(NamedTuple):
    kind: Kind
    value: Scalar | None
    """Constants are spelled out. None where the word alone cannot tell."""
    address: int | None = None
    block: Block | None = None
    dangling: bool = False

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
            return "" if self.address is None else f"{self.address:#x}"
        if isinstance(self.value, int):
            return brief_decimal(self.value)
        if self.kind == "string":
            return f'"{clip(str(self.value), _LONGEST_BRIEF_STRING)}"'
        return spell_character(str(self.value)) if self.kind == "char" else str(self.value)

    @property
    def phrase(self) -> str:
        """The value as a sentence would mention it."""
        brief = clip(self.brief)
        if self.dangling:
            return f"the dangling {self.kind} {brief}"
        if self.kind == "invalid":
            return "an invalid word"
        is_plain = self.kind in ("bool", "null", "undefined", "constant")
        return brief if is_plain else f"the {self.kind} {brief}".strip()

    def abbreviated(self, width: int) -> str:
        """`brief`, but a number that is too long is shortened: to cut it would lose its size."""
        if len(self.brief) <= width or not isinstance(self.value, int | float):
            return self.brief
        return shortened(self.value, width)


def decode(word: int, engine: Engine, memory: Memory | None) -> Meaning:
    """With no memory the word is from a process that we cannot see, and only its bits count."""
    meaning = glance(word, engine, memory)
    if meaning.block and meaning.kind in CONTAINER_KINDS:
        return meaning._replace(value=_Printer(engine, memory).container(meaning.block, depth=1))
    return meaning


def glance(word: int, engine: Engine, memory: Memory | None) -> Meaning:
    """The same, but it goes no further than the first block: a vector's items are left unread."""
    case = engine.layout.case(word)
    if case.kind == "invalid" and memory is not None:
        case = engine.layout_for(word).case(word)
    payload = case.payload.unpack(word)
    if case.kind == "int":
        return Meaning("int", payload)
    address = payload if case.points else None
    if memory is not None and word in engine.stand_ins:
        name = engine.stand_ins[word]
        return Meaning(CONSTANT_KINDS[name], name, address)
    if address is None:
        return Meaning(case.kind, _immediate(case, payload))
    if memory is not None and (block := memory.follow(address, case)):
        return Meaning(block.shape.kind, block.value, address, block)
    return Meaning(case.kind, None, address, dangling=memory is not None)


def is_pair(block: Block, engine: Engine) -> bool:
    """An engine with no pairs uses a vector of two slots."""
    kind = "pair" if "pair" in engine.shapes else "vector"
    return block.shape.kind == kind and block.length == 2


def item_of(block: Block, index: int, engine: Engine, memory: Memory | None) -> Meaning:
    """A glance at what one slot holds."""
    bits = block.slot(index)
    return Meaning("float", bits_to_double(bits)) if block.raw else glance(bits, engine, memory)


class _Printer:
    """Writes pairs and vectors as Scheme does. It stops early, so a ring of pointers is safe."""

    def __init__(self, engine: Engine, memory: Memory | None) -> None:
        self._engine, self._memory = engine, memory
        self._items_left = MOST_ITEMS_PRINTED

    def container(self, block: Block, depth: int) -> str:
        if depth > DEEPEST_PRINTED:
            return "…"
        if block.shape.kind == "pair":
            return f"({' '.join(self._list(block, depth))})"
        items = []
        for index in range(block.length):
            if self._items_left <= 0:
                items.append("…")
                break
            items.append(self._item(block, index, depth))
        return f"#({' '.join(items)})"

    def _list(self, pair: Block, depth: int) -> list[str]:
        items = []
        while self._items_left > 0:
            items.append(self._item(pair, 0, depth))
            if pair.slot(1) == self._engine.empty_list:
                return items
            rest = item_of(pair, 1, self._engine, self._memory).block
            if rest is None or rest.shape.kind != "pair":
                return [*items, ".", self._item(pair, 1, depth)]
            pair = rest
        return [*items, "…"]

    def _item(self, block: Block, index: int, depth: int) -> str:
        self._items_left -= 1
        item = item_of(block, index, self._engine, self._memory)
        if item.block and item.kind in CONTAINER_KINDS:
            return self.container(item.block, depth + 1)
        if item.value is None or item.kind in ("atom", "symbol"):
            return f"<{item.phrase.removeprefix('the ')}>"
        return f'"{clip(str(item.value))}"' if item.kind == "string" else item.brief


def _immediate(case: Case, payload: int) -> Scalar | None:
    match case.kind:
        case "float":
            return case.format.value(payload)
        case "bignum" | "atom" | "symbol":
            return payload
        case "bool":
            return "true" if payload else "false"
        case "char" if is_character(payload):
            return chr(payload)
    return case.constant or None
