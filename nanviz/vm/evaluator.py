"""Evaluates one expression. Every operand comes out of a word, and every result goes into one."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from nanviz.errors import InputError, OperandError
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.syntax.parser import BITS, CONTAINERS, OBJECTS, Form, Node, badarg, span_of
from nanviz.vm import events
from nanviz.vm.arithmetic import Arithmetic
from nanviz.vm.bit_forms import BitForms
from nanviz.vm.boxer import Boxer
from nanviz.vm.budget import Budget
from nanviz.vm.container_forms import ContainerForms
from nanviz.vm.double_dispatch import DoubleDispatch
from nanviz.vm.long_sum import skip_routine_turns
from nanviz.vm.operands import Operand, Operands
from nanviz.vm.operators import DIV, DIVIDE, MINUS, PLUS, RELATIONS, REM, TIMES, Operator
from nanviz.vm.tag_dispatch import TagDispatch
from nanviz.vm.total_form import TotalForm
from nanviz.vm.trace import LOOP_HEAD, Trace
from nanviz.wording import brief_number, clip

_OPERATORS = {op.symbol: op for op in (PLUS, MINUS, TIMES, DIVIDE, DIV, REM)}


class Evaluator:
    def __init__(
        self, boxer: Boxer, texts: list[str], rows: dict[int, Row], progress: Progress
    ) -> None:
        """`texts` are the line's tokens, and `rows` has those that were boxed."""
        self.boxer, self.engine = boxer, boxer.engine
        self.texts, self.rows = texts, rows
        self.defined: dict[str, int] = {}
        self.trace = Trace(boxer.engine, boxer.heap)
        self.budget = Budget(boxer.heap, progress)
        self.arithmetic = Arithmetic(boxer.engine, self.trace, self.budget, boxer.floats)
        self.operands = Operands(boxer, self.arithmetic)
        by_methods = boxer.engine.addition.test == "dispatch"
        self.dispatch = DoubleDispatch(self.operands) if by_methods else TagDispatch(self.operands)
        self.total = TotalForm(self)

    def evaluate(self, node: Node) -> int:
        if not isinstance(node, Form):
            return self._leaf(node)
        if node.operator == "define":
            return self._define(*node.operands)
        if node.operator == "guard":
            return self._guard(*node.operands)
        if node.operator == "total":
            return self.total.apply(node)
        if node.operator in CONTAINERS or node.operator in OBJECTS:
            return ContainerForms(self).apply(node)
        if node.operator in BITS:
            return BitForms(self).apply(node)
        words = [self.evaluate(operand) for operand in node.operands]
        try:
            return self._apply(node, words)
        except InputError as error:
            error.blame = error.blame or node.span
            raise

    def combine(self, op: Operator, left: Operand, right: Operand) -> int:
        """One operation from end to end: find the types, compute, and box."""
        self.budget.spend(1)
        return self.dispatch.combine(op, left, right)

    # Forms

    def _leaf(self, index: int) -> int:
        text = self.texts[index]
        if text in self.defined:
            return self.defined[text]
        if index in self.rows:
            return self.rows[index].word
        lack = "no strings so long" if self.engine.has_strings else "no strings"
        raise badarg(f"{clip(text)} is no name, and {self.engine.name} has {lack}", index)

    def _define(self, name: Node, expression: Node) -> int:
        text = self.texts[span_of(name)[0]]
        word = self.defined[text] = self.evaluate(expression)
        self.trace.record(events.Defined(text, word))
        return word

    def _guard(self, expression: Node) -> int:
        try:
            return self.evaluate(expression)
        except OperandError as error:
            null = self.boxer.box_null()
            self.trace.record(events.Guarded(error.failure, null))
            self.trace.close_operation("null")
            return null

    def _apply(self, form: Form, words: list[int]) -> int:
        nodes = form.operands
        match form.operator:
            case "sum":
                return self._sum(self._whole(words[0], nodes[0]), self._whole(words[1], nodes[1]))
            case "fact":
                return self._fact(self._count(words[0], nodes[0]))
            case "fib":
                return self._fib(self._count(words[0], nodes[0]))
            case "pow":
                self._number(words[0], nodes[0])
                return self._pow(words[0], self._count(words[1], nodes[1]))
            case symbol if symbol in RELATIONS:
                with _blaming(*nodes):
                    return self._compare(symbol, *words)
            case "-" if len(words) == 1:
                with _blaming(*nodes):
                    self.budget.spend(1)
                    return self.dispatch.negate(words[0])
        return self._fold(_OPERATORS[form.operator], words, nodes)

    def _fold(self, op: Operator, words: list[int], nodes: list[Node]) -> int:
        if not words:
            return self.operands.box(self.arithmetic.integer(1 if op is TIMES else 0))
        if len(words) == 1:
            self._number(words[0], nodes[0])
        self.budget.expect(len(words) - 1)
        total = words[0]
        for index in range(1, len(words)):
            with _blaming(nodes[0] if index == 1 else None, nodes[index]):
                total = self.combine(op, total, words[index])
        return total

    def _compare(self, symbol: str, left: int, right: int) -> int:
        self.budget.spend(1)
        answer = RELATIONS[symbol](self.dispatch.order(left, right), 0)
        self.trace.record(events.Compared(symbol, left, right, answer))
        return self.operands.close(self.boxer.box_truth(answer), "bool")

    # Loops

    def _sum(self, first: float, last: float) -> int:
        low, high = int(first), int(last)
        inexact = isinstance(first, float) or isinstance(last, float)
        total: Operand = self.operands.register(0)
        terms = range(low, high + 1)
        with self._loop(high - low + 1):
            while terms:
                i, terms = terms[0], terms[1:]
                term = self.operands.register(self.arithmetic.to_double(i, 1) if inexact else i)
                total = self.combine(PLUS, total, term)
                if i - low >= LOOP_HEAD:
                    total, terms = skip_routine_turns(self.operands, total, terms, inexact)
        return self.operands.word(total)

    def _fact(self, n: int) -> int:
        product: Operand = self.operands.register(1)
        with self._loop(n):
            for i in range(1, n + 1):
                product = self.combine(TIMES, product, self.operands.register(i))
        return self.operands.word(product)

    def _fib(self, n: int) -> int:
        previous: Operand = self.operands.register(0)
        current: Operand = self.operands.register(min(n, 1))
        with self._loop(n - 1):
            for _ in range(n - 1):
                previous, current = current, self.combine(PLUS, previous, current)
        return self.operands.word(current)

    def _pow(self, base: int, n: int) -> int:
        """Square and multiply from the top bit of n down, so no step outgrows the answer."""
        power: Operand = base if n else self.operands.register(1)
        with self._loop(n.bit_length() + n.bit_count() - 2):
            for bit in f"{n:b}"[1:]:
                power = self.combine(TIMES, power, power)
                if bit == "1":
                    power = self.combine(TIMES, power, base)
        return self.operands.word(power)

    def _loop(self, steps: int) -> AbstractContextManager[None]:
        self.budget.expect(max(0, steps))
        return self.trace.loop()

    def _number(self, word: int, node: Node) -> float:
        with _blaming(node):
            return self.operands.number(self.operands.load(word), side=0)

    def _whole(self, word: int, node: Node) -> float:
        """A loop's bound. A float will do only where the reader may make one of a whole number."""
        number = self._number(word, node)
        is_exact = self.engine.numbers.literals in ("exact", "fitting")
        if isinstance(number, float) and (is_exact or not number.is_integer()):
            message = f"a loop needs an integer, not {number}"
            raise OperandError("badarith", message, blame=span_of(node))
        return number

    def _count(self, word: int, node: Node) -> int:
        n = int(self._whole(word, node))
        if n < 0:
            message = f"n must be 0 or more, not {brief_number(n)}"
            raise OperandError("badarith", message, blame=span_of(node))
        return n


@contextmanager
def _blaming(*operands: Node | None) -> Iterator[None]:
    """Turn "the left operand" or "the right operand" into the tokens that the user typed."""
    try:
        yield
    except OperandError as error:
        if error.side is not None and (culprit := operands[error.side]) is not None:
            error.blame = span_of(culprit)
        raise
