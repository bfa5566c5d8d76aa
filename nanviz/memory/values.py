"""The decoder: from a word to the value that it stands for, following its pointer if it has one."""

from typing import NamedTuple, Protocol

from nanviz.codec.cases import Case
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.word import Kind
from nanviz.memory.blocks import Block, Scalar
from nanviz.spec.engine import Engine
from nanviz.syntax.literals import is_character, spell_character
from nanviz.wording import brief_decimal, clip, shortened, whole_decimal

_LONGEST_BRIEF_STRING = 200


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
        is_plain = self.kind in ("bool", "null", "undefined", "constant")
        return brief if is_plain else f"the {self.kind} {brief}".strip()

    def abbreviated(self, width: int) -> str:
        """`brief`, but a number that is too long is shortened: to cut it would lose its size."""
        if len(self.brief) <= width or not isinstance(self.value, int | float):
            return self.brief
        return shortened(self.value, width)


def decode(word: int, engine: Engine, memory: Memory | None) -> Meaning:
    """With no memory the word is from a process that we cannot see, and only its bits count."""
    case = engine.layout.case(word)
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
