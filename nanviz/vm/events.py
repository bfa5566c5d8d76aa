"""What can happen during an evaluation. These are facts; `explain/steps.py` puts them in words."""

from typing import Literal, NamedTuple

from nanviz.codec.floats import Mode
from nanviz.errors import Failure
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Cost
from nanviz.memory.values import Meaning
from nanviz.vm.operators import Operator

Side = Literal["left", "right", "operand"]


class Unboxed(NamedTuple):
    side: Side
    word: int


class TookRegister(NamedTuple):
    """An operand that a loop keeps unboxed, as compiled code would."""

    side: Side
    number: Meaning


class Dispatched(NamedTuple):
    method: str
    left: Meaning
    right: Meaning | None
    """None if there is only one operand."""


class Tested(NamedTuple):
    side: Side
    word: int
    by_class: bool
    """Whether a method call found the type, in place of a test."""


class TestedForString(NamedTuple):
    side: Side
    word: int
    is_string: bool


class TestedBoth(NamedTuple):
    left: int
    right: int
    merged: int
    passed: bool


class Unpacked(NamedTuple):
    """The value came out of a word whose type was known already."""

    side: Side
    word: int


class Added(NamedTuple):
    """Two signed numbers were added in a register of `width` bits."""

    a: int
    b: int
    total: int
    width: int
    overflowed: bool


class ComputedSmall(NamedTuple):
    op: Operator
    left: int
    right: int
    wide: int
    narrowed: int


class ComputedBig(NamedTuple):
    op: Operator
    left: int
    right: int
    result: int


class ComputedDouble(NamedTuple):
    """An operation on floats of any format. The result knows which."""

    op: Operator
    left: float
    right: float
    result: float
    mode: Mode


class ComputedRatio(NamedTuple):
    """One int was divided by another exactly, and then rounded."""

    left: int
    right: int
    result: float


class KeptNegativeZero(NamedTuple):
    pass


class Narrowed(NamedTuple):
    """A whole double became an int."""

    double: float


class Compared(NamedTuple):
    symbol: str
    left_word: int
    right_word: int
    answer: bool


class Boxed(NamedTuple):
    word: int


class Guarded(NamedTuple):
    failure: Failure
    word: int


class Defined(NamedTuple):
    name: str
    word: int


class Finished(NamedTuple):
    word: int
    cost: Cost


class Failed(NamedTuple):
    failure: Failure


# The forms for objects and bits


class Fetched(NamedTuple):
    block: Block
    slot: int
    word: int


class Stored(NamedTuple):
    block: Block
    slot: int
    word: int


class KeptRaw(NamedTuple):
    """A vector took its doubles as they are, with no boxes."""

    doubles: int


class Walked(NamedTuple):
    items: int
    boxes: int
    """How many of the items were pointers, and had to be followed."""
    lines: int


class TookBits(NamedTuple):
    word: int


class ComputedBits(NamedTuple):
    symbol: str
    left: int
    right: int
    result: int


class Forged(NamedTuple):
    word: int


BuiltinEvent = Fetched | Stored | KeptRaw | Walked | TookBits | ComputedBits | Forged
TagEvent = Tested | TestedForString | TestedBoth | Unpacked | Added
FloatEvent = ComputedDouble | ComputedRatio | KeptNegativeZero
Event = (
    Unboxed
    | TookRegister
    | Dispatched
    | TagEvent
    | ComputedSmall
    | ComputedBig
    | FloatEvent
    | Narrowed
    | Compared
    | Boxed
    | Guarded
    | Defined
    | Finished
    | Failed
    | BuiltinEvent
)
