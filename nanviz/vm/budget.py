"""The work and the memory that one expression may use."""

from nanviz import limits
from nanviz.errors import LimitError
from nanviz.memory.heap import Heap
from nanviz.progress import Progress

_STEPS_BETWEEN_CHECKS = 256
# In the time of one step, Python adds about this many bits, or multiplies this many pairs of them.
_BITS_ADDED_IN_A_STEP = 2**13
_BIT_PAIRS_MULTIPLIED_IN_A_STEP = 2**21


def check_steps(steps: int) -> None:
    if steps > limits.EXPRESSION_STEPS:
        raise LimitError(f"an expression may take at most {limits.EXPRESSION_STEPS:,} steps")


class Budget:
    """A step is one operation on small numbers. Bignums cost more, in line with their time."""

    def __init__(self, heap: Heap, progress: Progress) -> None:
        self.heap = heap
        self.progress = progress
        self.spent = 0
        self._expected = 1
        self._next_check = _STEPS_BETWEEN_CHECKS
        self._heap_before = heap.size

    def expect(self, steps: int) -> None:
        """Refuse a loop that cannot finish, before it starts."""
        self._expected = self.spent + steps
        check_steps(self._expected)

    def expect_bytes(self, size: int) -> None:
        """Refuse to start making blocks that cannot all be made."""
        if self.heap.size - self._heap_before + size > limits.EXPRESSION_BYTES:
            megabytes = limits.EXPRESSION_BYTES // limits.MIB
            raise LimitError(f"an expression may allocate at most {megabytes} MiB")

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent >= self._next_check:
            self._next_check = self.spent + _STEPS_BETWEEN_CHECKS
            self.check()

    def spend_on_bignums(self, left_bits: int, right_bits: int, quadratic: bool) -> None:
        steps = (left_bits + right_bits) // _BITS_ADDED_IN_A_STEP
        if quadratic:
            steps += (left_bits * right_bits) // _BIT_PAIRS_MULTIPLIED_IN_A_STEP
        self.spend(steps)

    def check(self) -> None:
        check_steps(self.spent)
        self.expect_bytes(0)
        self.progress.report(self.spent / max(1, self._expected))
