"""The debugged program's types and values, free of the debugger that they came from."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, Protocol

WIDEST_WORD_BYTES = 16

Sort = Literal["signed", "unsigned", "float", "pointer", "array", "struct", "other"]


class CType(NamedTuple):
    sort: Sort
    """A union counts as a struct, and an enum as an integer."""
    size: int
    names: tuple[str, ...] = ()
    """From the outermost typedef to the type's own name."""
    item: "CType | None" = None
    """What an array holds, or what a pointer points at."""
    members: Callable[[], Iterable["CMember"]] = tuple
    """Found late, since a struct can lead back to itself."""
    enumerators: Callable[[], dict[str, int]] = dict

    @property
    def is_number(self) -> bool:
        return self.sort in ("signed", "unsigned", "pointer")

    def unrolled(self) -> tuple["CType", list[int]]:
        """An array's innermost item, and the lengths of its dimensions, outermost first."""
        if self.sort != "array" or self.item is None:
            return self, []
        item, lengths = self.item.unrolled()
        return item, [self.size // max(1, self.item.size), *lengths]


class CMember(NamedTuple):
    name: str
    type: CType
    bit: int
    """Where it starts in its struct."""
    width: int = 0
    """In bits, if it is a bit field."""

    @property
    def offset(self) -> int:
        return self.bit // 8


class Datum(NamedTuple):
    memory: bytes
    """Its bytes, or the first of them if it is very large."""
    type: CType
    address: int | None = None

    @property
    def number(self) -> int:
        return int.from_bytes(self.memory, "little", signed=self.type.sort == "signed")


class Pointer(NamedTuple):
    address: int
    c_type: str


class Debugger(Protocol):
    def read(self, address: int, size: int) -> bytes | None:
        """None unless all of it can be read."""

    def evaluate(self, expression: str, most_bytes: int) -> Datum:
        """Without calling any function of the program."""

    def find_type(self, name: str) -> CType | None:
        """A typedef's name, or a struct's with no `struct`."""

    def watch_type(self, name: str) -> None: ...

    def is_big_endian(self) -> bool: ...

    def shows_colour(self) -> bool: ...

    def encoding(self) -> str: ...


def bare_name(type_name: str) -> str:
    words = type_name.strip("\"'").split()
    return " ".join(words[1:] if words[:1] in (["struct"], ["union"], ["class"]) else words)
