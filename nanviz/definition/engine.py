"""An engine is a layout, the rules that its numbers follow, and the objects that it allocates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.word import Kind
from nanviz.definition.addition import Addition
from nanviz.definition.c_names import CNames
from nanviz.definition.numbers import NumberRules
from nanviz.definition.objects.collector import CollectorRules
from nanviz.definition.objects.regions import Regions
from nanviz.definition.objects.shapes import Shape


class Engine(NamedTuple):
    name: str
    version: str
    summary: str
    layout: Layout
    numbers: NumberRules
    addition: Addition
    objects: Sequence[Shape]
    """Every kind of object, in the order in which they are tried."""
    makers: Mapping[Kind, Sequence[Shape]]
    """Those of the objects that can be made, for each kind of value that can be on the heap."""
    constants: Mapping[str, int]
    """The word of each constant, by name. `nil` and `null` are two names of one."""
    literals: Mapping[str, int]
    """Those of the constants that can be typed."""
    stand_ins: Mapping[int, str]
    """Words of another type that serve as constants, such as an object that is always there."""
    regions: Regions
    collector: CollectorRules
    added: Layout | None
    """Cases for pairs and vectors that the engine lacks, in words that it leaves invalid."""
    empty_list: int | None
    """The word that ends a list."""
    text: str
    """The file, as it was read."""
    c: CNames
    """What the VM's own code calls its type and its macros."""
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

    @property
    def shapes(self) -> Mapping[Kind, Shape]:
        """The first object that is made for each kind of value."""
        return {kind: shapes[0] for kind, shapes in self.makers.items()}

    def layout_for(self, word: int) -> Layout:
        """The layout of a word that nanviz may have made. A pasted word never has an added case."""
        added = self.added
        if added and added.is_address(word) and added.unbox_address(word) in self.regions.packed:
            return added if self.layout.case(word).kind == "invalid" else self.layout
        return self.layout

    def point_at(self, shape: Shape, address: int) -> int | None:
        """The word that leads to an object there, if there is one that reads as nothing else."""
        word = shape.case.payload.pack(shape.case.test.match, address)
        if word is not None and self.layout_for(word).decode(word) == (shape.case.kind, address):
            return word
        return None

    @property
    def has_strings(self) -> bool:
        """On the heap, or in the word."""
        return "string" in self.makers or any(not c.points for c in self.layout.cases_of("string"))

    @property
    def has_containers(self) -> bool:
        return bool(self.makers.keys() & {"pair", "vector", "object"})

    @property
    def has_relative_addresses(self) -> bool:
        return any(case.is_relative for case in self.layout.cases)

    @property
    def has_floats(self) -> bool:
        return self.numbers.has_floats
