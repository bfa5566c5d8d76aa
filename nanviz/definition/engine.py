"""An engine is a layout, the rules that its numbers follow, and the blocks that it allocates."""

from collections.abc import Mapping
from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.word import Kind
from nanviz.definition.addition import Addition
from nanviz.definition.c_names import CNames
from nanviz.definition.numbers import NumberRules
from nanviz.definition.real_heap import RealShape
from nanviz.definition.shapes import Shape


class Engine(NamedTuple):
    name: str
    version: str
    summary: str
    layout: Layout
    numbers: NumberRules
    addition: Addition
    shapes: Mapping[Kind, Shape]
    """A block for each kind of value that can end up on the heap."""
    constants: Mapping[str, int]
    """The word of each constant, by name. `nil` and `null` are two names of one."""
    literals: Mapping[str, int]
    """Those of the constants that can be typed."""
    stand_ins: Mapping[int, str]
    """Words of another type that serve as constants, such as an object that is always there."""
    heap_base: int
    alignment: int
    """Every block starts at a multiple of this."""
    cache: range
    """The address of each int that is made at start-up."""
    packed: range
    """The addresses that are kept for pairs, vectors and what they hold."""
    added: Layout | None
    """Cases for pairs and vectors that the engine lacks, in words that it leaves invalid."""
    empty_list: int | None
    """The word that ends a list."""
    text: str
    """The file, as it was read."""
    c: CNames
    """What the VM's own code calls its type and its macros."""
    real_shapes: tuple[RealShape, ...] = ()
    """How to read its objects out of a real process."""
    note: str = ""
    """What to tell someone who has just chosen it."""
    built_in: bool = False
    path: str | None = None
    """Where the user's file is. None for one that is built in, or that a transcript carried."""

    def __repr__(self) -> str:
        return f"<engine {self.name}>"

    @property
    def width(self) -> int:
        return self.layout.width

    def layout_for(self, word: int) -> Layout:
        """The layout of a word that nanviz may have made. A pasted word never has an added case."""
        added = self.added
        if added and added.is_address(word) and added.unbox_address(word) in self.packed:
            return added if self.layout.case(word).kind == "invalid" else self.layout
        return self.layout

    @property
    def has_strings(self) -> bool:
        return "string" in self.shapes

    @property
    def has_containers(self) -> bool:
        return "pair" in self.shapes or "vector" in self.shapes

    @property
    def has_floats(self) -> bool:
        return self.numbers.has_floats
