"""`bits`, `word` and the bit operators, with which a class can box and unbox by hand.

Few engines have an integer as wide as their own word. So inside these forms a whole number is
exact and is never boxed, whether it is a literal or the result of another of them. Only the
outermost result needs a word.
"""

import operator
from collections.abc import Callable

from nanviz import limits
from nanviz.errors import OperandError
from nanviz.syntax.literals import read_whole, too_big
from nanviz.syntax.parser import Form, Node, badarg
from nanviz.vm.builtins import Builtins
from nanviz.vm.events import ComputedBits, Forged, TookBits
from nanviz.wording import clip

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


class BitForms(Builtins):
    def apply(self, form: Form) -> int:
        if form.operator == "word":
            return self._word(*form.operands)
        whole = self._exact(form)
        word = self.boxer.box_exactly(whole, "arithmetic")
        if word is None:
            cause = f"this is {clip(hex(whole))}, which no number in {self.engine.name} can hold"
            message = f"{cause}; keep it inside &, >> or word"
            raise OperandError("badarith", message, blame=form.span)
        return self.operands.close(word, "int")

    def _word(self, node: Node) -> int:
        """A negative number is taken in two's complement, as a C cast would take it."""
        whole, width = self._exact(node), self.engine.width
        if not -(2 ** (width - 1)) <= whole < 2**width:
            raise badarg(f"{clip(hex(whole))} does not fit in a word of {width} bits", node)
        word = whole & self.engine.layout.all_ones
        self.trace.record(Forged(word))
        self.trace.close_operation("word")
        return word

    def _exact(self, node: Node) -> int:
        if not isinstance(node, Form):
            literal = read_whole(self.evaluator.texts[node])
            if literal is not None:
                return literal
        elif node.operator == "bits":
            word = self.evaluator.evaluate(*node.operands)
            self.trace.record(TookBits(word))
            self.trace.close_operation("bits")
            return word
        elif node.operator in _OPERATORS:
            return self._compute(node.operator, *node.operands)
        return self.integer(self.evaluator.evaluate(node), node)

    def _compute(self, symbol: str, left_node: Node, right_node: Node) -> int:
        left, right = self._exact(left_node), self._exact(right_node)
        if symbol in ("<<", ">>") and right < 0:
            raise badarg(f"{symbol} needs a count of 0 or more", right_node)
        if symbol == "<<" and left and left.bit_length() + right > limits.BIGNUM_BITS:
            raise too_big()
        self.budget.spend(1)
        self.budget.spend_on_bignums(left.bit_length(), right.bit_length(), quadratic=False)
        result = _OPERATORS[symbol](left, right)
        self.trace.record(ComputedBits(symbol, left, right, result))
        self.trace.close_operation("bits")
        return result
