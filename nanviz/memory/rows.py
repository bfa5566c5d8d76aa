"""A word as the user meets it: with a label, and with what it turns out to mean."""

import struct
from typing import Literal, NamedTuple

from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.word import Field, Kind, mask
from nanviz.memory.heap import Block
from nanviz.vm.boxer import Boxer
from nanviz.wording import brief_decimal, clip, shortened, whole_decimal


class Meaning(NamedTuple):
    kind: Kind
    value: int | float | str | None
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
        return f'"{clip(str(self.value), 200)}"' if self.kind == "string" else str(self.value)

    @property
    def why_unlikely(self) -> str:
        """Why no engine would have put an object at this address, if there is a reason."""
        if self.address is None:
            return ""
        if self.address < 0x1000:
            return "nothing lives in the first page of memory"
        if self.address >> 47:
            return "an x86-64 process has no address above 2^47"
        return "heap objects are 8-aligned" if self.address % 8 else ""

    def abbreviated(self, width: int) -> str:
        """`brief`, but a number that is too long is shortened: to cut it would lose its size."""
        if len(self.brief) <= width or not isinstance(self.value, int | float):
            return self.brief
        return shortened(self.value, width)


class Row(NamedTuple):
    """One line of the Tokens pane. It keeps no value: that is found by following the word."""

    text: str
    word: int
    machine: Boxer
    source: Literal["token", "name", "result", "pasted", "other"] = "token"
    read_as: str = ""

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.machine.layout.fields(self.word)

    @property
    def why(self) -> str:
        return f"{self.machine.layout.explain(self.word)} {self.aside}".strip()

    @property
    def aside(self) -> str:
        """RISC-V also says "NaN boxing", and means a float32 padded with ones."""
        if self.source != "pasted" or ~self.word & mask(63, 32):
            return ""
        (value,) = struct.unpack("<f", self.word.to_bytes(8, "little")[:4])
        return f"In a RISC-V float register, this is the boxed float32 {float(f'{value:.9g}')}."

    @property
    def meaning(self) -> Meaning:
        machine = self.machine
        kind, payload = machine.layout.decode(self.word)
        address = payload if machine.layout.is_address(self.word) else None
        # A pasted word is from another process. Its pointers say nothing about our heap.
        ours = self.source != "pasted"
        if ours and kind != "int" and self.word in machine.constants:
            return self._immediate(*machine.constants[self.word])._replace(address=address)
        if address is None:
            return self._immediate(kind, payload)
        block = machine.heap.find(address) if ours else None
        if block and self.word == machine.layout.box_address(address, block.shape.body.kind):
            return Meaning(block.shape.body.kind, block.value, address, block)
        return Meaning(kind, None, address, dangling=ours)

    def _immediate(self, kind: Kind, payload: int) -> Meaning:
        match kind:
            case "int" | "atom" | "symbol":
                return Meaning(kind, payload)
            case "float":
                return Meaning(kind, bits_to_double(payload))
            case "bool":
                return Meaning(kind, "true" if payload else "false")
            case "null":
                return Meaning(kind, self.machine.engine.null_name)
            case "undefined":
                return Meaning(kind, "undefined")
        return Meaning(kind, None)
