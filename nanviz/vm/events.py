"""What can happen during an evaluation. These are facts; `explain/steps.py` puts them in words."""

from typing import Literal, NamedTuple

from nanviz.codec.word import Kind
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.vm.operators import Operator

Side = Literal["left", "right", "operand"]


class Unboxed(NamedTuple):
    side: Side
    word: int


class TookRegister(NamedTuple):
    """An operand that a loop keeps unboxed, as compiled code would."""

    side: Side
    kind: Kind
    number: float


class Dispatched(NamedTuple):
    method: str
    left_kind: Kind
    left: object
    right_kind: Kind | None
    """None if there is only one operand."""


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
    op: Operator
    left: float
    right: float
    result: float


class KeptNegativeZero(NamedTuple):
    pass


class Narrowed(NamedTuple):
    """A whole double became an int."""

    double: float


class Compared(NamedTuple):
    symbol: str
    left: float
    right: float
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


Event = (
    Unboxed
    | TookRegister
    | Dispatched
    | ComputedSmall
    | ComputedBig
    | ComputedDouble
    | KeptNegativeZero
    | Narrowed
    | Compared
    | Boxed
    | Guarded
    | Defined
    | Finished
    | Failed
)
