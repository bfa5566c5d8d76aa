"""What a collector can do. These are facts; `explain/heap/collector_steps.py` words them."""

from typing import Literal, NamedTuple

from nanviz.vm.collectors.arena import Cell, Slot

Stage = Literal["root", "mark", "sweep", "forward", "update", "move", "scan"]


class Began(NamedTuple):
    stage: Stage


class Examined(NamedTuple):
    """The tag of a root or a slot said whether to follow it."""

    slot: Slot
    is_new: bool
    """Whether it leads to an object that had not been reached before."""


class Took(NamedTuple):
    """An object that was waiting is about to have its slots tested."""

    cell: Cell


class Kept(NamedTuple):
    cell: Cell


class Freed(NamedTuple):
    cell: Cell


class Forwarded(NamedTuple):
    """An object was told where it will go."""

    cell: Cell


class Updated(NamedTuple):
    slot: Slot
    word: int


class Moved(NamedTuple):
    cell: Cell
    copy: Cell


Event = Began | Examined | Took | Kept | Freed | Forwarded | Updated | Moved
