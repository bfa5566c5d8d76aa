"""Takes operands out of words, and puts results back into them."""

from nanviz.codec.word import Kind
from nanviz.memory.values import Meaning, decode
from nanviz.vm import events
from nanviz.vm.arithmetic import Arithmetic
from nanviz.vm.boxer import Boxer

Operand = int | Meaning
"""A word, or a number that a built-in loop keeps in a register, as compiled code would."""

NUMBER_KINDS: tuple[Kind, ...] = ("int", "bignum", "float")


def number_of(meaning: Meaning) -> float | None:
    if meaning.kind in NUMBER_KINDS and isinstance(meaning.value, int | float):
        return meaning.value
    return None


class Operands:
    def __init__(self, boxer: Boxer, arithmetic: Arithmetic) -> None:
        self.boxer, self.arithmetic = boxer, arithmetic
        self.engine, self.trace = boxer.engine, arithmetic.trace

    def load(self, operand: Operand) -> Meaning:
        return (
            decode(operand, self.engine, self.boxer.heap) if isinstance(operand, int) else operand
        )

    def number(self, meaning: Meaning, side: int) -> float:
        """The raw number. Anything else is refused, with the blame on that side."""
        if (number := number_of(meaning)) is None:
            raise self.arithmetic.not_a_number(meaning.phrase, side)
        return number

    def register(self, number: float) -> Meaning:
        """A loop's own number. A whole one follows the engine's rule if it is too wide."""
        if isinstance(number, int):
            number = self.arithmetic.integer(number)
        return Meaning(self.boxer.kind_of(number), number)

    def box(self, number: float) -> int:
        return self.close(self.boxer.box_number(number, "arithmetic"), self.boxer.kind_of(number))

    def word(self, operand: Operand) -> int:
        return operand if isinstance(operand, int) else self.box(self.number(operand, side=0))

    def close(self, word: int, kind: Kind) -> int:
        """End an operation with the word that it made."""
        self.trace.record(events.Boxed(word))
        self.trace.close_operation(kind)
        return word
