"""Runs one line at a time: box its tokens and, if it is an expression, evaluate it."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from nanviz import limits
from nanviz.codec.floats import Mode
from nanviz.definition.engine import Engine
from nanviz.definition.objects.collector import CollectorKind
from nanviz.errors import Failure, InputError, LimitError
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Checkpoint, Cost, Heap
from nanviz.memory.rows import Row
from nanviz.memory.values import reachable
from nanviz.progress import CancelledError, Progress
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT
from nanviz.syntax.literals import read_whole
from nanviz.syntax.parser import (
    Form,
    Node,
    enclosing_operators,
    is_expression,
    least_steps,
    parse,
    span_of,
)
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer, NoStringsError
from nanviz.vm.budget import check_steps
from nanviz.vm.gc_form import boxed_count, gc_form_in, kind_named

if TYPE_CHECKING:
    from nanviz.vm.collectors.collection import Collection
    from nanviz.vm.trace import Trace

_HOLD_THEIR_OPERANDS = ("cons", "list", "vector", "make", "set!")
_TAKE_EXACT_INTEGERS = ("word", "&", "|", "^", "<<", ">>")


class Outcome(NamedTuple):
    tokens: list[Row]
    """The tokens that were boxed."""
    result: Row | None = None
    cost: Cost = Cost()
    """What the arithmetic allocated, apart from the reading of its literals."""
    failure: Failure | None = None
    trace: "Trace | None" = None
    defined: tuple[str, ...] = ()
    culprit: int | None = None
    """Which of `tokens` the failure blames."""
    walk: Walk | None = None
    collection: "Collection | None" = None


class LineRunner:
    def __init__(self, engine: Engine, mode: Mode = "even") -> None:
        self.engine = engine
        self.boxer = Boxer(engine, mode=mode)
        self.names: dict[str, int] = {}
        self.old_heaps = Cost()
        """What was in each heap that has been collected. Old rows keep them all in memory."""

    @property
    def heap(self) -> Heap:
        """Each collection makes a new one."""
        return self.boxer.heap

    @property
    def blocks_held(self) -> Cost:
        return self.old_heaps.plus(Cost(len(self.heap), self.heap.size))

    def run(
        self,
        line: str,
        progress: Progress,
        must_evaluate: bool = False,
        format_: int = NEWEST_FORMAT,
        room: float = math.inf,
    ) -> Outcome:
        """A line that needs over `room` words, passes a limit or is cancelled changes nothing."""
        before = self.heap.checkpoint()
        try:
            tokens = self.boxer.join_tokens(tokenise(line, format_), format_)
            texts = list(tokens.values())
            if len(self.boxer.boxable(texts)) + is_expression(texts, format_) > room:
                raise too_many_words()
            outcome = self._run(texts, progress, must_evaluate, format_)
            return _with_blame_on(list(tokens), outcome)
        except LimitError as error:
            self.heap.roll_back(before)
            return Outcome([], failure=error.failure)
        except InputError as error:  # The line could not even be split into tokens.
            return Outcome([], failure=error.failure)
        except CancelledError:
            self.heap.roll_back(before)
            raise

    def preview(self, line: str) -> tuple[list[Row], int]:
        """The words that a line would make and how many blocks it would add, with no effect."""
        scratch = Boxer(self.engine, Heap(self.engine, below=self.heap), self.boxer.floats.mode)
        try:
            texts = list(scratch.join_tokens(tokenise(line)).values())
            rows, _ = self._read(texts, scratch, is_expression(texts))
        except InputError:
            return [], 0
        return list(rows.values()), len(scratch.heap)

    def forget_garbage(self, keep: Sequence[int] = ()) -> None:
        """For a stream, which keeps no rows: drop all that neither the names nor `keep` reach."""
        heap = self.heap
        before = Cost(len(heap), heap.size)
        reached = reachable([*self.names.values(), *keep], self.engine, heap)
        heap.free_since(Checkpoint(0, 0, 0, 0, 0), reached)
        heap.forget_stores()
        dropped = Cost(before.allocations - len(heap), before.bytes - heap.size)
        heap.forgotten = heap.forgotten.plus(dropped)

    def _run(
        self, texts: list[str], progress: Progress, must_evaluate: bool, format_: int
    ) -> Outcome:
        # Parsing first refuses what is too deep or too long before any time is spent on boxing.
        is_evaluated = must_evaluate or is_expression(texts, format_)
        tree = self._parse_or_fail(texts, format_) if is_evaluated else None
        if isinstance(tree, Form) and (form := gc_form_in(tree)):
            name = None if form is tree else texts[span_of(tree.operands[0])[0]]
            return self._collect(kind_named(form, texts, self.engine), name, texts, progress)
        rows, failure = self._read(texts, self.boxer, is_evaluated, format_=format_)
        if isinstance(tree, Failure):
            outcome = Outcome([], failure=tree)
        elif tree is None or failure:
            outcome = Outcome([], failure=failure)
        else:
            outcome = self._evaluate(tree, texts, rows, progress)
        _check_room(self.heap)
        blame = outcome.failure.blame if outcome.failure else None
        culprit = list(rows).index(blame[0]) if blame and blame[0] in rows else None
        return outcome._replace(tokens=list(rows.values()), culprit=culprit)

    def _parse_or_fail(self, texts: list[str], format_: int) -> Node | Failure:
        try:
            tree = parse(texts, format_)
            if form := gc_form_in(tree):
                kind_named(form, texts, self.engine)
        except LimitError:
            raise
        except InputError as error:
            return error.failure
        check_steps(least_steps(tree))
        return tree

    def _collect(
        self, kind: CollectorKind, name: str | None, texts: list[str], progress: Progress
    ) -> Outcome:
        """The line's own tokens are boxed aside, so that a second (gc) finds nothing to free."""
        from nanviz.vm.collectors.collection import collect  # Most sessions never need it.

        held = self.blocks_held
        is_too_many = held.allocations + len(self.heap) > limits.COLLECTED_BLOCKS
        if is_too_many or held.bytes > 2 * limits.SESSION_BYTES:
            raise LimitError("there is no room for another copy of the heap; :reset empties it")
        aside = Heap(self.engine, below=self.heap)
        rows, _ = self._read(texts, Boxer(self.engine, aside), in_expression=True)
        collection = collect(kind, self.heap, self.names, progress)
        result = boxed_count(collection.freed.allocations, collection.after)
        aside.sequel = self.heap.sequel = self.boxer.heap = collection.after
        self.old_heaps = held
        defined = {name: result.word} if name else {}
        self.names = collection.roots_after | defined
        return Outcome(list(rows.values()), result, defined=tuple(defined), collection=collection)

    def _read(
        self, texts: list[str], boxer: Boxer, in_expression: bool, format_: int = NEWEST_FORMAT
    ) -> tuple[dict[int, Row], Failure | None]:
        """The row of each token that can be boxed, by its index, and the first failure."""
        rows, failures = {}, []
        boxable = set(boxer.boxable(texts))
        has_new_forms = in_expression and format_ != FIRST_FORMAT
        operators = enclosing_operators(texts, format_) if has_new_forms else [""] * len(texts)
        for index, text in enumerate(texts):
            try:
                if text in self.names:
                    rows[index] = self.boxer.row(self.names[text], text, "name")
                elif (word := _read_operand(boxer, text, operators[index], format_)) is not None:
                    rows[index] = boxer.row(word, text, "token")
            except LimitError:
                raise
            except InputError as error:
                # With no strings, operators and names do their work without being boxed.
                is_syntax = in_expression or text not in boxable
                if not (is_syntax and isinstance(error, NoStringsError)):
                    failures.append(error.failure._replace(blame=(index, index)))
        return rows, failures[0] if failures else None

    def _evaluate(
        self, tree: Node, texts: list[str], rows: dict[int, Row], progress: Progress
    ) -> Outcome:
        from nanviz.vm.evaluator import Evaluator  # It would delay the first frame.

        before = self.heap.checkpoint()
        evaluator = Evaluator(self.boxer, texts, rows, progress)
        word, failure = None, None
        try:
            word = evaluator.evaluate(tree)
        except LimitError:
            raise
        except InputError as error:
            failure = error.failure
        evaluator.budget.check()
        cost, trace = self.heap.cost_since(before), evaluator.trace
        if word is None:
            assert failure is not None
            trace.fail(failure)
            return Outcome([], None, cost, failure, trace)
        _check_room(self.heap)
        trace.finish(word, cost)
        self.names.update(evaluator.defined)
        literal = texts[tree] if isinstance(tree, int) else ""
        made_from = literal or trace.float_operation_behind(word) or ""
        result = self.boxer.row(word, source="result")._replace(made_from=made_from)
        defined, walk = tuple(evaluator.defined), evaluator.total.walk
        return Outcome([], result, cost, None, trace, defined, walk=walk)


def _read_operand(boxer: Boxer, text: str, operator: str, format_: int) -> int | None:
    """A token's word. A mask that the engine has no exact integer for does without one."""
    if operator in _TAKE_EXACT_INTEGERS and (whole := read_whole(text)) is not None:
        return boxer.box_exactly(whole, "reader")
    if operator in _HOLD_THEIR_OPERANDS and boxer.engine.has_containers:
        with boxer.heap.packing():
            return boxer.read(text, format_)
    return boxer.read(text, format_)


def _with_blame_on(places: list[int], outcome: Outcome) -> Outcome:
    """A failure counts tokens as the line has them, before any were joined."""
    if not (outcome.failure and (blame := outcome.failure.blame)):
        return outcome
    first, last = (places[index] for index in blame)
    return outcome._replace(failure=outcome.failure._replace(blame=(first, last)))


def too_many_words() -> LimitError:
    return LimitError(f"a session may have at most {limits.SESSION_WORDS:,} words; use :reset")


def _check_room(heap: Heap) -> None:
    if len(heap) > limits.SESSION_BLOCKS or heap.size > limits.SESSION_BYTES:
        room = f"{limits.SESSION_BLOCKS:,} blocks or {limits.SESSION_BYTES // limits.MIB} MiB"
        raise LimitError(f"the heap is full at {room}; :reset empties it")
