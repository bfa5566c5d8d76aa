"""One step of a trace, in words, and the bits to show beside it."""

from typing import NamedTuple

from nanviz.codec.word import Span


class Register(NamedTuple):
    """Bits that are not yet a boxed word, such as a 64-bit sum."""

    name: str
    bits: int
    spans: tuple[Span, ...]
    why: str
    marked: int = 0
    rows: tuple[tuple[str, int], ...] = ()
    """A calculation that ends in these bits, to be drawn bit under bit."""


class Step(NamedTuple):
    phase: str
    text: str
    subject: int | Register | None = None
    """What the Bits pane shows. None keeps the subject of the step before."""
    operation: int = 0
    blocks: int = 0
    """How many blocks the heap held after this step."""
