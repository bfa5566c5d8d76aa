"""A record of the evaluation that really ran, kept short however long that was."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nanviz.definition.engine import Engine
from nanviz.errors import Failure
from nanviz.memory.heap import Cost, Heap, Moment
from nanviz.vm.events import Boxed, ComputedDouble, Event, Failed, Finished

MOST_OPERATIONS = 200
LOOP_HEAD = 3
LOOP_TAIL = 2


class Operation(NamedTuple):
    number: int
    events: list[Event]
    blocks_after: int
    """How many blocks the heap held when it was done."""
    memory: Moment


class Trace:
    """Keeps the start and end of each loop, and each turn where the result changes its type."""

    def __init__(self, engine: Engine, heap: Heap) -> None:
        self.engine = engine
        self.heap = heap
        self.blocks_before = len(heap)
        self.operations = 0
        self.kept: list[Operation] = []
        self._events: list[Event] = []
        self._tail: deque[Operation] = deque(maxlen=LOOP_TAIL)
        self._loop_start: int | None = None
        self._last_kind = ""

    def record(self, event: Event) -> None:
        self._events.append(event)

    @contextmanager
    def loop(self) -> Iterator[None]:
        self._loop_start = self.operations
        try:
            yield
        finally:
            self._loop_start = None

    def close_operation(self, result_kind: str) -> None:
        self.operations += 1
        self._tail.append(Operation(self.operations, self._events, len(self.heap), self.heap.now))
        self._events = []
        is_routine = (
            self._loop_start is not None
            and self.operations > self._loop_start + LOOP_HEAD
            and result_kind == self._last_kind
        )
        self._last_kind = result_kind
        if not is_routine and len(self.kept) < MOST_OPERATIONS:
            self._keep_tail()

    def finish(self, word: int, cost: Cost) -> None:
        self._end_with(Finished(word, cost))

    def fail(self, failure: Failure) -> None:
        self._end_with(Failed(failure))

    def float_operation_behind(self, word: int) -> tuple[str, float, float] | None:
        """The symbol and the operands of the + - * or / that made the result, if one did."""
        last = self.kept[-2].events if self.operations else []
        if any(isinstance(event, Boxed) and event.word == word for event in last):
            for event in last:
                if isinstance(event, ComputedDouble) and event.op.on_doubles:
                    return event.op.symbol, event.left, event.right
        return None

    def _end_with(self, last: Event) -> None:
        self._keep_tail()
        events = [*self._events, last]
        self.kept.append(Operation(self.operations + 1, events, len(self.heap), self.heap.now))

    def _keep_tail(self) -> None:
        self.kept.extend(self._tail)
        self._tail.clear()
