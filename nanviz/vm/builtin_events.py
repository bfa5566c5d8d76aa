"""What the forms for pairs, vectors and bits can do. `explain/steps.py` words these."""

from typing import NamedTuple

from nanviz.memory.blocks import Block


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
