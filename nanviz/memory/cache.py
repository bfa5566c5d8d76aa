"""Which cache lines a walk over memory reads. Lines are counted; nothing here measures time."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from nanviz.memory.blocks import Block

LINE_BYTES = 64


class Lines:
    """A set of cache lines, kept as unbroken runs. Line n holds the 64 bytes from address 64n."""

    def __init__(self, lines: Iterable[int]) -> None:
        self.runs: list[range] = []
        for line in sorted(set(lines)):
            carries_on = self.runs and self.runs[-1].stop == line
            self.runs.append(range(self.runs.pop().start if carries_on else line, line + 1))

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def meets(self, lines: range) -> bool:
        """Whether any of these lines is in the set."""
        at = bisect_left(self.runs, lines.stop, key=lambda run: run.start)
        return at > 0 and self.runs[at - 1].stop > lines.start


class Walk(NamedTuple):
    """What the `total` forms of one expression read."""

    start: int
    """The word of the last vector or list that was walked."""
    lines: Lines
    slot_lines: Lines
    """Those of the lines that hold slots. The rest were read only for the boxes in them."""


def lines_of(block: Block) -> range:
    """A walk reads a block's header and its data, and not the padding after them."""
    end = block.start + block.plan.used
    return range(block.start // LINE_BYTES, (end + LINE_BYTES - 1) // LINE_BYTES)
