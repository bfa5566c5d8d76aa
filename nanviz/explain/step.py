"""One step of a trace, in words, and the bits to show beside it."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from nanviz.codec.word import Span
from nanviz.memory.heap import Moment

if TYPE_CHECKING:
    from fractions import Fraction


class Phase(StrEnum):
    """What a step does. Lessons, `:step` and JSON call it by its name in lower case."""

    TEST = auto()
    UNBOX = auto()
    DISPATCH = auto()
    REDISPATCH = auto()
    READ = auto()
    WRITE = auto()
    ALIGN = auto()
    COMPUTE = auto()
    NORMALISE = auto()
    ROUND = auto()
    LOSS = auto()
    CHECK = auto()
    ALLOCATE = auto()
    REUSE = auto()
    BOX = auto()
    GUARD = auto()
    DEFINE = auto()
    ROOT = auto()
    MARK = auto()
    SWEEP = auto()
    FORWARD = auto()
    UPDATE = auto()
    MOVE = auto()
    COPY = auto()
    SCAN = auto()
    SKIP = auto()
    RESULT = auto()
    ERROR = auto()


class BoardRow(NamedTuple):
    """A float as it is written on a blackboard: `lead kept extra × 2^power  note`."""

    lead: str
    kept: str
    """The places that the format has, with the binary point."""
    extra: str
    """The places beyond those."""
    power: int
    note: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.lead, self.kept, self.extra, f"× 2^{self.power}")))


class Register(NamedTuple):
    """Bits that are not yet a boxed word, such as a 64-bit sum."""

    name: str
    bits: int
    spans: tuple[Span, ...]
    why: str
    marked: int = 0
    rows: tuple[tuple[str, int], ...] = ()
    """A calculation that ends in these bits, to be drawn bit under bit."""
    board: tuple[BoardRow, ...] = ()
    """Or one on significands, to be drawn with their points in line."""
    rounded: "tuple[Fraction, float] | None" = None
    """An exact number and the float that it became, for a number line."""


class Step(NamedTuple):
    phase: Phase
    text: str
    subject: int | Register | None = None
    """What the Bits pane shows. None keeps the subject of the step before."""
    operation: int = 0
    blocks: int = 0
    """How many blocks the heap held after this step."""
    label: str = ""
    """What the screen calls its phase, if that is not the phase's own name."""
    memory: Moment | None = None
    """What was in them."""

    @property
    def board(self) -> tuple[BoardRow, ...]:
        """Its own piece of the blackboard. A later step may keep the subject, but adds nothing."""
        is_working = self.phase in (Phase.ALIGN, Phase.COMPUTE, Phase.NORMALISE, Phase.ROUND)
        return self.subject.board if is_working and isinstance(self.subject, Register) else ()
