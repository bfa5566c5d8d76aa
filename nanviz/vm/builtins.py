"""What the forms for pairs, vectors and bits share: the evaluator, and checks on operands."""

from typing import Protocol

from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE
from nanviz.memory.blocks import Block
from nanviz.memory.values import Meaning, glance, is_pair
from nanviz.syntax.parser import Node, badarg
from nanviz.vm.budget import Budget
from nanviz.vm.operands import Operand, Operands
from nanviz.vm.operators import Operator


class Machinery(Protocol):
    """As much of the evaluator as these forms need."""

    texts: list[str]
    budget: Budget
    operands: Operands

    def evaluate(self, node: Node) -> int: ...

    def combine(self, op: Operator, left: Operand, right: Operand) -> int: ...


class Builtins:
    def __init__(self, evaluator: Machinery) -> None:
        self.evaluator, self.operands, self.budget = evaluator, evaluator.operands, evaluator.budget
        self.boxer, self.trace = self.operands.boxer, self.operands.trace
        self.engine, self.heap = self.boxer.engine, self.boxer.heap

    def phrase(self, word: int) -> str:
        return self.operands.load(word).phrase

    def glance(self, word: int) -> Meaning:
        return glance(word, self.engine, self.heap)

    def as_pair(self, word: int) -> Block | None:
        block = self.glance(word).block
        return block if block and is_pair(block, self.engine) else None

    def integer(self, word: int, node: Node) -> int:
        """A float will do only where the reader may make one of a whole number."""
        meaning = self.operands.load(word)
        value = meaning.value
        if meaning.kind in ("int", "bignum") and isinstance(value, int):
            return value
        takes_floats = self.engine.numbers.literals not in ("exact", "fitting")
        if not (isinstance(value, float) and value.is_integer() and takes_floats):
            raise badarg(f"{meaning.phrase} is not an integer", node)
        if abs(value) >= EXACT_IN_A_DOUBLE:
            raise badarg(f"{meaning.phrase} is past 2^53, and may have been rounded", node)
        return int(value)
