"""A record of the evaluation that really ran, kept short however long that was."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from nanviz.codec.word import Span
from nanviz.memory.heap import Cost, Mark
from nanviz.vm.boxer import Boxer
from nanviz.wording import count

MOST_OPERATIONS = 200
LOOP_HEAD = 3
LOOP_TAIL = 2

# A function from `narration` and its arguments. Most notes of a long loop are thrown away, so
# putting them into words waits until someone looks.
Note = tuple[Any, ...]


class Register(NamedTuple):
    """Bits that are not yet a boxed word, such as a 64-bit sum."""

    name: str
    bits: int
    spans: tuple[Span, ...]
    why: str
    marked: int = 0


class Step(NamedTuple):
    phase: str
    text: str
    subject: int | Register | None = None
    """What the Bits pane shows. None keeps the subject of the step before."""
    operation: int = 0
    blocks: int = 0
    """How many blocks the heap held after this step."""


class Operation(NamedTuple):
    number: int
    notes: list[Note]
    blocks_after: int


class Trace:
    """Keeps the start and end of each loop, and each turn where the result changes its type."""

    def __init__(self, machine: Boxer) -> None:
        self.machine = machine
        self.operations = 0
        self._start: Mark = machine.heap.mark()
        self.notes: list[Note] = []
        """Those of the operation that is under way."""
        self._kept: list[Operation] = []
        self._tail: deque[tuple[int, list[Note], int]] = deque(maxlen=LOOP_TAIL)
        self._loop_start: int | None = None
        self._last_type: type | None = None

    def enter_loop(self) -> None:
        self._loop_start = self.operations

    def leave_loop(self) -> None:
        self._loop_start = None

    def close_operation(self, result_type: type | None) -> None:
        self.operations += 1
        self._tail.append((self.operations, self.notes, len(self.machine.heap.contents)))
        self.notes = []
        routine = (
            self._loop_start is not None
            and self.operations > self._loop_start + LOOP_HEAD
            and result_type is self._last_type
        )
        self._last_type = result_type
        if not routine and len(self._kept) < MOST_OPERATIONS:
            self._keep_tail()

    def finish(self, last: Note) -> None:
        self.notes.append(last)
        self._keep_tail()
        self._kept.append(Operation(self.operations + 1, self.notes, len(self.machine.heap)))

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        subject: int | Register | None = None
        for step in self._narrate():
            subject = subject if step.subject is None else step.subject
            steps.append(step._replace(subject=subject))
        return steps

    def _keep_tail(self) -> None:
        self._kept.extend(Operation(*operation) for operation in self._tail)
        self._tail.clear()

    def _narrate(self) -> Iterator[Step]:
        number, blocks = 0, self._start.blocks
        for operation in self._kept:
            told = [step for tell, *facts in operation.notes for step in tell(self.machine, *facts)]
            if skipped := operation.number - number - 1:
                before = operation.blocks_after - sum(step.phase == "allocate" for step in told)
                text = f"{count(skipped, 'more operation')}: {self._cost(blocks, before)}"
                yield Step("skip", text, None, number + 1, before)
                blocks = before
            number = operation.number
            for step in told:
                blocks += step.phase == "allocate"
                yield step._replace(operation=number, blocks=blocks)

    def _cost(self, first: int, end: int) -> Cost:
        heap = self.machine.heap
        return Cost(end - first, sum(heap[index].size for index in range(first, end)))
