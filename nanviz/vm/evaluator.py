"""Evaluates one expression. Every operand comes out of a word, and every result goes into one."""

from collections.abc import Iterator
from contextlib import contextmanager

from nanviz.errors import InputError, OperandError
from nanviz.explain import steps as narration
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.syntax.parser import Form, Node, span_of
from nanviz.vm.arithmetic import Arithmetic
from nanviz.vm.boxer import Boxer
from nanviz.vm.budget import Budget
from nanviz.vm.double_dispatch import Big, Float, Number, Small, Value
from nanviz.vm.operators import DIV, DIVIDE, MINUS, PLUS, RELATIONS, REM, TIMES, Operator
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number, clip

_OPERATORS = {op.symbol: op for op in (PLUS, MINUS, TIMES, DIVIDE, DIV, REM)}
_NUMBER_CLASSES: dict[str, type[Number]] = {"int": Small, "bignum": Big, "float": Float}

# A word, or a number that a built-in loop keeps in a register, as compiled code would.
Operand = int | Number


class Evaluator:
    def __init__(self, machine: Boxer, tokens: list[Row], progress: Progress) -> None:
        self.machine = machine
        self.tokens = tokens
        self.defined: dict[str, int] = {}
        self.trace = Trace(machine)
        self.budget = Budget(machine.heap, progress)
        self.alu = Arithmetic(machine, self.trace, self.budget)

    def evaluate(self, node: Node) -> int:
        if not isinstance(node, Form):
            return self.defined.get(self.tokens[node].text, self.tokens[node].word)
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
        self.trace.notes.append((narration.dispatch, op.name, a, b))
        return self._box(getattr(a, op.name)(b))

    # Forms

    def _define(self, name: Node, expression: Node) -> int:
        text = self.tokens[span_of(name)[0]].text
        word = self.defined[text] = self.evaluate(expression)
        self.trace.notes.append((narration.definition, text, word))
        return word

    def _guard(self, expression: Node) -> int:
        try:
            return self.evaluate(expression)
        except OperandError as error:
            null = self.machine.constant_words["null"]
            self.trace.notes.append((narration.guarded, error.failure, null))
            self.trace.close_operation(None)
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
            return self._box(self.alu.integer(1 if op is TIMES else 0))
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
        self.trace.notes.append((narration.dispatch, "negate", operand, None))
        return self._box(operand.negate())

    def _compare(self, symbol: str, left: int, right: int) -> int:
        self.budget.spend(1)
        a, b = self._unbox(left, "left"), self._unbox(right, "right")
        self.trace.notes.append((narration.dispatch, "compare", a, b))
        answer = RELATIONS[symbol](a.compare(b), 0)
        self.trace.notes.append((narration.comparison, symbol, a, b, answer))
        return self._boxed(self.machine.constant_words["true" if answer else "false"], bool)

    # Loops

    def _sum(self, first: Number, last: Number) -> int:
        low, high = int(first.raw), int(last.raw)
        inexact = isinstance(first, Float) or isinstance(last, Float)
        total: Operand = self.alu.integer(0)
        with self._loop(high - low + 1):
            for i in range(low, high + 1):
                term = self.alu.as_float(i) if inexact else self.alu.integer(i)
                total = self.combine(PLUS, total, term)
        return self._word(total)

    def _fact(self, n: int) -> int:
        product: Operand = self.alu.integer(1)
        with self._loop(n):
            for i in range(1, n + 1):
                product = self.combine(TIMES, product, self.alu.integer(i))
        return self._word(product)

    def _fib(self, n: int) -> int:
        previous: Operand = self.alu.integer(0)
        current: Operand = self.alu.integer(min(n, 1))
        with self._loop(n - 1):
            for _ in range(n - 1):
                previous, current = current, self.combine(PLUS, previous, current)
        return self._word(current)

    def _pow(self, base: int, n: int) -> int:
        """Square and multiply from the top bit of n down, so no step outgrows the answer."""
        power: Operand = base if n else self.alu.integer(1)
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
                raise self.alu.not_a_number(value, side=0)
        return value

    def _whole(self, word: int, node: Node) -> Number:
        """A loop's bound. A float will do only where the reader may make one of a whole number."""
        number = self._number(word, node)
        if isinstance(number, Float) and (
            self.machine.engine.literals == "exact" or not number.raw.is_integer()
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
        kind, raw = self.machine.load(word)
        if number_class := _NUMBER_CLASSES.get(kind):
            return number_class(self.alu, raw)
        name = clip(Row("", word, self.machine).meaning.brief)
        return Value(self.alu, f"the string {name}" if kind == "string" else name)

    def _unbox(self, operand: Operand, side: str) -> Value:
        if not isinstance(operand, int):
            self.trace.notes.append((narration.counter, side, operand))
            return operand
        value = self._load(operand)
        self.trace.notes.append((narration.unboxing, side, operand, value))
        return value

    def _box(self, number: Number) -> int:
        if isinstance(number, Small):
            word = self.machine.box_int(number.raw, "arithmetic")
        elif isinstance(number, Big):
            word = self.machine.allocate("bignum", number.raw, "arithmetic")
        else:
            word = self.machine.box_double(number.raw, "arithmetic")
        return self._boxed(word, type(number))

    def _boxed(self, word: int, result_type: type) -> int:
        self.trace.notes.append((narration.boxing, word))
        self.trace.close_operation(result_type)
        return word

    def _word(self, operand: Operand) -> int:
        return self._box(operand) if isinstance(operand, Number) else operand


@contextmanager
def _blaming(*operands: Node | None) -> Iterator[None]:
    """Turn "the left operand" or "the right operand" into the tokens that the user typed."""
    try:
        yield
    except OperandError as error:
        if error.side is not None and (culprit := operands[error.side]) is not None:
            error.blame = span_of(culprit)
        raise
