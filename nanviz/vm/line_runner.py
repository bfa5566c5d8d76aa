"""Runs one line at a time: box its tokens and, if it is an expression, evaluate it."""

from typing import NamedTuple

from nanviz import limits
from nanviz.errors import Failure, InputError, LimitError, OperandError
from nanviz.explain import steps as narration
from nanviz.memory.heap import Cost, Heap, Mark
from nanviz.memory.rows import Row
from nanviz.progress import CancelledError, Progress
from nanviz.spec.catalogue import Engine
from nanviz.syntax.parser import Node, is_expression, parse
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer
from nanviz.vm.evaluator import Evaluator
from nanviz.vm.trace import Trace


class Outcome(NamedTuple):
    tokens: list[Row]
    result: Row | None = None
    cost: Cost = Cost()
    """What the arithmetic allocated, apart from the reading of its literals."""
    failure: Failure | None = None
    trace: Trace | None = None
    defined: tuple[str, ...] = ()


class LineRunner:
    def __init__(self, engine: Engine) -> None:
        self.machine = Boxer(engine)
        self.names: dict[str, int] = {}

    def run(self, line: str, progress: Progress, must_evaluate: bool = False) -> Outcome:
        """A line that passes a limit, or is cancelled, leaves the heap as it was."""
        heap = self.machine.heap
        mark = heap.mark()
        try:
            outcome = self._run(tokenise(line), progress, must_evaluate)
        except InputError as error:
            heap.roll_back(mark)
            return Outcome([], failure=error.failure)
        except CancelledError:
            heap.roll_back(mark)
            raise
        return outcome

    def preview(self, line: str) -> tuple[list[Row], int]:
        """The words that a line would make and how many blocks it would add, with no effect."""
        scratch = Boxer(self.machine.engine, Heap(below=self.machine.heap))
        try:
            return self._read(tokenise(line), scratch)[0], len(scratch.heap)
        except InputError:
            return [], 0

    def free_since(self, mark: Mark, keep: list[int]) -> None:
        """Free the blocks made since `mark`, except those that the words in `keep` point at."""
        layout = self.machine.layout
        addresses = {layout.unbox_address(word) for word in keep if layout.is_address(word)}
        self.machine.heap.free_since(mark, addresses)

    def _run(self, texts: list[str], progress: Progress, must_evaluate: bool) -> Outcome:
        # Parsing first refuses deep nesting before any time is spent on boxing.
        tree = _parsed(texts) if must_evaluate or is_expression(texts) else None
        tokens, failure = self._read(texts, self.machine)
        if isinstance(tree, Failure):
            tree, failure = None, tree
        if tree is not None and failure is None:
            return self._evaluate(tree, tokens, progress)
        _check_room(self.machine.heap)
        return Outcome(tokens, failure=failure)

    def _read(self, texts: list[str], machine: Boxer) -> tuple[list[Row], Failure | None]:
        """Box every token that can be boxed, and report the first that cannot."""
        rows, failure = [], None
        for index, text in enumerate(texts):
            try:
                if text in self.names:
                    rows.append(Row(text, self.names[text], machine, "name"))
                else:
                    rows.append(Row(text, machine.read(text), machine))
            except LimitError:
                raise
            except InputError as error:
                failure = failure or error.failure._replace(blame=(index, index))
        return rows, failure

    def _evaluate(self, tree: Node, tokens: list[Row], progress: Progress) -> Outcome:
        heap = self.machine.heap
        mark = heap.mark()
        evaluator = Evaluator(self.machine, tokens, progress)
        word, failure = None, None
        try:
            word = evaluator.evaluate(tree)
        except OperandError as error:
            failure = error.failure
        evaluator.budget.check()
        _check_room(heap)
        cost, trace = heap.cost_since(mark), evaluator.trace
        if word is None:
            trace.finish((narration.error, failure))
            return Outcome(tokens, None, cost, failure, trace)
        trace.finish((narration.result, word, cost))
        self.names.update(evaluator.defined)
        result = Row("", word, self.machine, "result")
        return Outcome(tokens, result, cost, None, trace, tuple(evaluator.defined))


def _parsed(texts: list[str]) -> Node | Failure:
    try:
        return parse(texts)
    except LimitError:
        raise
    except InputError as error:
        return error.failure


def _check_room(heap: Heap) -> None:
    if len(heap) > limits.SESSION_BLOCKS or heap.size > limits.SESSION_BYTES:
        room = f"{limits.SESSION_BLOCKS:,} blocks or {limits.SESSION_BYTES // limits.MIB} MiB"
        raise LimitError(f"the heap is full at {room}; :reset empties it")
