"""A short cut through the turns of a long `sum` that no trace will show.

Words, addresses and costs are those of the long way, and a test holds the two equal. Only the
unboxing, the dispatch and the events are left out.
"""

import math
from collections.abc import Callable

from nanviz.codec.floats import Mode
from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE
from nanviz.vm.operands import Operands
from nanviz.vm.trace import LOOP_TAIL

_TO_WHOLE: dict[Mode, Callable[[float], int]] = {
    "even": round,
    "away": lambda gaps: math.trunc(gaps + math.copysign(0.5, gaps)),
    "zero": math.trunc,
    "up": math.ceil,
    "down": math.floor,
}


def skip_routine_turns(
    operands: Operands, word: int, terms: range, inexact: bool
) -> tuple[int, range]:
    """Add terms to the total in `word` while nothing happens. Gives its word and the terms left."""
    arithmetic, ints = operands.arithmetic, operands.engine.numbers.ints
    total = operands.number(operands.load(word), side=0)
    if len(terms) <= LOOP_TAIL:
        return word, terms
    if operands.engine.layout.is_float_format and math.isfinite(total):
        return _skip_in_a_format(operands, word, int(total), terms)
    if not _python_adds_alike(operands, total, terms, inexact):
        return word, terms
    is_small = ints.start <= total < ints.stop
    turns = 0
    for term in terms[:-LOOP_TAIL]:
        # The trace shows the turn that overflows and the one before it, so look two ahead.
        this, following = total + term, total + term + (term + 1)
        if (ints.start <= this < ints.stop) != is_small:
            break
        if (ints.start <= following < ints.stop) != is_small:
            break
        arithmetic.budget.spend(1)
        total, word = this, operands.boxer.box_number(this, "arithmetic")
        turns += 1
    operands.trace.operations += turns
    return word, terms[turns:]


def _skip_in_a_format(operands: Operands, word: int, total: int, terms: range) -> tuple[int, range]:
    """Every number here is whole, so to round it is to drop the low bits that do not fit."""
    floats = operands.arithmetic.floats
    format, to_whole = floats.format, _TO_WHOLE[floats.mode]
    bound = min(format.value(format.largest), EXACT_IN_A_DOUBLE / 2)

    def rounded(whole: int) -> int:
        dropped = whole.bit_length() - (format.fraction_bits + 1)
        return to_whole(whole / (1 << dropped)) << dropped if dropped > 0 else whole

    turns = 0
    for term in terms[:-LOOP_TAIL]:
        exact = total + rounded(term)
        if not 0 < abs(exact) < bound:  # The sign of a zero, and overflow, go the long way.
            break
        operands.arithmetic.budget.spend(1)
        total, turns = rounded(exact), turns + 1
    operands.trace.operations += turns
    if turns:
        word = operands.boxer.box_number(floats.convert(total, format), "arithmetic")
    return word, terms[turns:]


def _python_adds_alike(operands: Operands, total: float, terms: range, inexact: bool) -> bool:
    ends, floats = (terms[0], terms[-1]), operands.arithmetic.floats
    if max(map(abs, ends)) >= EXACT_IN_A_DOUBLE:
        return False
    if isinstance(total, float):
        return floats.is_native(floats.format)
    return not inexact and all(end in operands.engine.numbers.ints for end in ends)
