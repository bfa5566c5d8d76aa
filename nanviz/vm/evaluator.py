"""Evaluates one expression. Every operand comes out of a word, and every result goes into one."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanviz.codec.word import Kind
from nanviz.errors import InputError, OperandError
from nanviz.memory.rows import Row
from nanviz.memory.values import decode
from nanviz.progress import Progress
from nanviz.syntax.parser import Form, Node, span_of
from nanviz.vm import events
from nanviz.vm.arithmetic import Arithmetic
from nanviz.vm.boxer import Boxer
from nanviz.vm.budget import Budget
from nanviz.vm.double_dispatch import NUMBER_CLASSES, Float, Number, Value
from nanviz.vm.operators import DIV, DIVIDE, MINUS, PLUS, RELATIONS, REM, TIMES, Operator
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number, clip

_OPERATORS = {op.symbol: op for op in (PLUS, MINUS, TIMES, DIVIDE, DIV, REM)}

# A word, or a number that a built-in loop keeps in a register, as compiled code would.
Operand = int | Number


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
        self.arithmetic = Arithmetic(boxer.engine, self.trace, self.budget)

    def evaluate(self, node: Node) -> int:
        if not isinstance(node, Form):
            return self._leaf(node)
        if node.operator == "define":
            return self._define(*node.operands)
        if node.operator == "guard":
            return self._guard(*node.operands)
        words = [self.evaluate(operand) for operand in node.operands]
        try:
            return self._apply(node, words)
        except InputError as error:
            error.blame = error.blame or node.span
            raise

    def combine(self, op: Operator, left: Operand, right: Operand) -> int:
        """One operation from end to end: unbox twice, dispatch twice, box once."""
        self.budget.spend(1)
        a, b = self._unbox(left, "left"), self._unbox(right, "right")
        self.trace.record(events.Dispatched(op.name, a.kind, a.raw, b.kind))
        return self._box(getattr(a, op.name)(b))

    # Forms

    def _leaf(self, index: int) -> int:
        text = self.texts[index]
        if text in self.defined:
            return self.defined[text]
        if index in self.rows:
            return self.rows[index].word
        error = OperandError(
            "badarg", f"{clip(text)} is no name, and {self.engine.name} has no strings"
        )
        error.blame = index, index
        raise error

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
                    return self._negate(words[0])
        return self._fold(_OPERATORS[form.operator], words, nodes)

    def _fold(self, op: Operator, words: list[int], nodes: list[Node]) -> int:
        if not words:
            return self._box(self.arithmetic.integer(1 if op is TIMES else 0))
        if len(words) == 1:
            self._number(words[0], nodes[0])
        self.budget.expect(len(words) - 1)
        total = words[0]
        for index in range(1, len(words)):
            with _blaming(nodes[0] if index == 1 else None, nodes[index]):
                total = self.combine(op, total, words[index])
        return total

    def _negate(self, word: int) -> int:
        self.budget.spend(1)
        operand = self._unbox(word, "operand")
        self.trace.record(events.Dispatched("negate", operand.kind, operand.raw, None))
        return self._box(operand.negate())

    def _compare(self, symbol: str, left: int, right: int) -> int:
        self.budget.spend(1)
        a, b = self._unbox(left, "left"), self._unbox(right, "right")
        self.trace.record(events.Dispatched("compare", a.kind, a.raw, b.kind))
        answer = RELATIONS[symbol](a.compare(b), 0)
        assert isinstance(a, Number) and isinstance(b, Number), "anything else has refused"
        self.trace.record(events.Compared(symbol, a.raw, b.raw, answer))
        return self._close(self.boxer.box_truth(answer), "bool")

    # Loops

    def _sum(self, first: Number, last: Number) -> int:
        low, high = int(first.raw), int(last.raw)
        inexact = isinstance(first, Float) or isinstance(last, Float)
        total: Operand = self._register(0)
        with self._loop(high - low + 1):
            for i in range(low, high + 1):
                term = self._register(self.arithmetic.to_double(i, 1) if inexact else i)
                total = self.combine(PLUS, total, term)
        return self._word(total)

    def _fact(self, n: int) -> int:
        product: Operand = self._register(1)
        with self._loop(n):
            for i in range(1, n + 1):
                product = self.combine(TIMES, product, self._register(i))
        return self._word(product)

    def _fib(self, n: int) -> int:
        previous: Operand = self._register(0)
        current: Operand = self._register(min(n, 1))
        with self._loop(n - 1):
            for _ in range(n - 1):
                previous, current = current, self.combine(PLUS, previous, current)
        return self._word(current)

    def _pow(self, base: int, n: int) -> int:
        """Square and multiply from the top bit of n down, so no step outgrows the answer."""
        power: Operand = base if n else self._register(1)
        with self._loop(n.bit_length() + n.bit_count() - 2):
            for bit in f"{n:b}"[1:]:
                power = self.combine(TIMES, power, power)
                if bit == "1":
                    power = self.combine(TIMES, power, base)
        return self._word(power)

    @contextmanager
    def _loop(self, steps: int) -> Iterator[None]:
        self.budget.expect(max(0, steps))
        self.trace.enter_loop()
        try:
            yield
        finally:
            self.trace.leave_loop()

    def _number(self, word: int, node: Node) -> Number:
        value = self._load(word)
        if not isinstance(value, Number):
            with _blaming(node):
                value.refuse(side=0)
        return value

    def _whole(self, word: int, node: Node) -> Number:
        """A loop's bound. A float will do only where the reader may make one of a whole number."""
        number = self._number(word, node)
        if isinstance(number, Float) and (
            self.engine.numbers.literals == "exact" or not number.raw.is_integer()
        ):
            with _blaming(node):
                raise OperandError("badarith", f"a loop needs an integer, not {number.raw}", 0)
        return number

    def _count(self, word: int, node: Node) -> int:
        n = int(self._whole(word, node).raw)
        if n < 0:
            with _blaming(node):
                raise OperandError("badarith", f"n must be 0 or more, not {brief_number(n)}", 0)
        return n

    # Words and values

    def _load(self, word: int) -> Value:
        meaning = decode(word, self.engine, self.boxer.heap)
        if meaning.kind in NUMBER_CLASSES and isinstance(meaning.value, int | float):
            return NUMBER_CLASSES[meaning.kind](self.arithmetic, meaning.kind, meaning.value)
        return Value(self.arithmetic, meaning)

    def _register(self, number: float) -> Number:
        """A loop's own number. A whole one follows the engine's rule if it is too wide."""
        if isinstance(number, int):
            number = self.arithmetic.integer(number)
        kind = self.boxer.kind_of(number)
        return NUMBER_CLASSES[kind](self.arithmetic, kind, number)

    def _unbox(self, operand: Operand, side: events.Side) -> Value:
        if isinstance(operand, Number):
            self.trace.record(events.TookRegister(side, operand.kind, operand.raw))
            return operand
        self.trace.record(events.Unboxed(side, operand))
        return self._load(operand)

    def _box(self, number: float) -> int:
        return self._close(self.boxer.box_number(number, "arithmetic"), self.boxer.kind_of(number))

    def _close(self, word: int, kind: Kind) -> int:
        """End an operation with the word that it made."""
        self.trace.record(events.Boxed(word))
        self.trace.close_operation(kind)
        return word

    def _word(self, operand: Operand) -> int:
        return self._box(operand.raw) if isinstance(operand, Number) else operand


@contextmanager
def _blaming(*operands: Node | None) -> Iterator[None]:
    """Turn "the left operand" or "the right operand" into the tokens that the user typed."""
    try:
        yield
    except OperandError as error:
        if error.side is not None and (culprit := operands[error.side]) is not None:
            error.blame = span_of(culprit)
        raise
