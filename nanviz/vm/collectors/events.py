"""What a collector can do. These are facts; `explain/heap/collector_steps.py` words them."""

from dataclasses import dataclass
from typing import Literal

from nanviz.vm.collectors.arena import Cell, Slot

Stage = Literal["root", "mark", "sweep", "forward", "update", "move", "scan"]


@dataclass(slots=True)
class Began:
    stage: Stage


@dataclass(slots=True)
class Examined:
    """The tag of a root or a slot said whether to follow it."""

    slot: Slot
    is_new: bool
    """Whether it leads to an object that had not been reached before."""


@dataclass(slots=True)
class Took:
    """An object that was waiting is about to have its slots tested."""

    cell: Cell


@dataclass(slots=True)
class Kept:
    cell: Cell


@dataclass(slots=True)
class Freed:
    cell: Cell


@dataclass(slots=True)
class Forwarded:
    """An object was told where it will go."""

    cell: Cell


@dataclass(slots=True)
class Updated:
    slot: Slot
    word: int


@dataclass(slots=True)
class Moved:
    cell: Cell
    copy: Cell


Event = Began | Examined | Took | Kept | Freed | Forwarded | Updated | Moved
