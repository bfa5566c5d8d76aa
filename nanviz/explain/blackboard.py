"""One float operation worked as on a blackboard: align, compute, normalise, round.

The machine keeps only the operands. All of this is worked out again when someone looks, from the
exact result and from the working that `round_exact` returns.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, assert_never

from nanviz.codec.floats import MODES, FloatFormat, Mode, format_of
from nanviz.codec.rounding import (
    HALF,
    Rounded,
    exact_result,
    floor_log2,
    power_of_two,
    round_exact,
    subtracts,
)
from nanviz.explain.step import BoardRow, Phase, Register, Step
from nanviz.vm import events
from nanviz.vm.operators import NEGATE
from nanviz.wording import brief_number, count

# A double's 53 bits leave room in 80 columns for only a few more. Narrower formats show more.
_MOST_PLACES = 58
_MOST_EXTRA_PLACES = 24
_SIGNS = {"+": "+", "-": "-", "*": "×", "/": "÷"}
_BOARDS = {
    Phase.ALIGN: ("the operands", "Each is a significand times a power of two."),
    Phase.COMPUTE: (
        "the exact result",
        "Nothing is lost yet. Any bits after the gap will not fit.",
    ),
    Phase.NORMALISE: ("the exact result", "The same number, with one digit before the point."),
    Phase.ROUND: (
        "the rounded result",
        "Guard and round are the next two bits; sticky is any 1 after.",
    ),
}


class BoardStep(NamedTuple):
    phase: Phase
    text: str
    rows: tuple[BoardRow, ...] = ()


def float_steps(event: events.FloatEvent) -> Iterator[Step]:
    match event:
        case events.ComputedDouble(op, _, right, result) if op is NEGATE:
            yield Step(Phase.COMPUTE, f"-({right}) = {result}: only the sign changes", _raw(result))
        case events.ComputedDouble():
            yield from _worked(event)
        case events.ComputedRatio(left, right, result):
            quotient = f"{brief_number(left)} / {brief_number(right)}"
            text = f"{quotient} exactly, with neither made a float, then rounded once: {result}"
            yield Step(Phase.COMPUTE, text, _raw(result))
        case events.KeptNegativeZero():
            yield Step(
                Phase.CHECK, "this zero has a sign, which no int can hold: use -0.0", _raw(-0.0)
            )
        case _:
            assert_never(event)


def _worked(event: events.ComputedDouble) -> Iterator[Step]:
    op, left, right, result, mode = event
    raw = _raw(result)
    for phase, text, rows in work(format_of(result), op.symbol, left, right, result, mode):
        if not rows:
            yield Step(phase, text, None if phase is Phase.LOSS else raw)
            continue
        name, why = _BOARDS[phase]
        register = raw._replace(name=name, why=why, board=rows)
        if phase is Phase.ROUND and math.isfinite(result):
            register = register._replace(rounded=(exact_result(op.symbol, left, right), result))
        yield Step(phase, text, register)


def _raw(value: float) -> Register:
    format = format_of(value)
    bits = format.bits(value)
    why = f"Not yet in a word: {format.describe(bits)}."
    return Register(f"the raw {format.noun}", bits, format.spans, why)


def work(
    format: FloatFormat, symbol: str, left: float, right: float, result: float, mode: Mode
) -> list[BoardStep]:
    """Each stage of `left symbol right`, which gave `result`."""
    claim = f"{left} {symbol} {right}"
    if reason := _no_working(format, symbol, left, right):
        return [BoardStep(Phase.COMPUTE, f"{claim} = {result}: {reason}")]
    board = _Board(format, symbol, left, right, mode)
    align, compute = board.add(claim) if symbol in "+-" else board.multiply(claim)
    losses = [BoardStep(Phase.LOSS, text) for text in board.losses(result)]
    return [align, compute, board.normalise(), board.round(result), *losses]


def _why_rounded(rounded: Rounded, mode: Mode) -> str:
    """Which way an inexact number went, and why."""
    went = "up" if rounded.grew == (rounded.exact > 0) else "down"
    if rounded.exact < 0:
        went += " (away from zero)" if rounded.grew else " (toward zero)"
    if mode not in ("even", "away"):
        return f"the mode is {mode}, so {went}"
    if rounded.dropped != HALF:
        return f"{'over' if rounded.grew else 'under'} half a gap, so {went}"
    return f"a tie, so {went}, to {'even' if mode == 'even' else 'the larger size'}"


def _overflow_outcome(format: FloatFormat, result: float, mode: Mode) -> str:
    """What became of a number past the largest, and why."""
    if math.isinf(result):
        return f"it becomes {result}"
    if math.isnan(result):
        return "with no infinity it becomes NaN"
    if format.beyond_largest == format.largest:
        return f"with no infinity or NaN it stops at {result}"
    return f"rounding {MODES[mode].partition(',')[0]} stops at {result}"


def _no_working(format: FloatFormat, symbol: str, left: float, right: float) -> str:
    """The rule that gives the answer, if it needs no significands."""
    if math.isnan(left) or math.isnan(right):
        return "a NaN passes through"
    if math.isinf(left) or math.isinf(right):
        return "an infinity follows rules of its own, with nothing to round"
    if symbol == "/" and right == 0:
        if left == 0:
            return "no number is the answer"
        return "division by zero" + ("" if format.infinity else ", with no infinity to give")
    return "with a zero there is nothing to round" if left == 0 or right == 0 else ""


class _Board:
    def __init__(
        self, format: FloatFormat, symbol: str, left: float, right: float, mode: Mode
    ) -> None:
        self.format, self.symbol, self.mode = format, symbol, mode
        self.left, self.right = left, right
        self.exact = exact_result(symbol, left, right)
        self.rounded = round_exact(format, self.exact, mode)
        self.powers = [format.scientific(format.bits(each))[1] for each in (left, right)]
        first, second = self.powers
        self.power = {"*": first + second, "/": first - second}.get(symbol, max(first, second))
        """The power of two at which the result is first written down."""

    def add(self, claim: str) -> tuple[BoardStep, BoardStep]:
        shift = abs(self.powers[0] - self.powers[1])
        smaller = self.left if self.powers[0] < self.powers[1] else self.right
        text = f"both have the exponent {self.power}, so neither moves"
        if shift:
            text = f"shift {smaller} right {count(shift, 'place')}, to the exponent {self.power}"
        operands = self._operands(self.power, self.power)
        if subtracts(self.symbol, self.left, self.right):
            verb = "take the smaller significand from the larger"
        else:
            verb = "add the significands"
        total = self._row("=", self.exact, self.power)
        before = (
            (self._row("was", Fraction(smaller), min(self.powers), str(smaller)),) if shift else ()
        )
        return (
            BoardStep(Phase.ALIGN, text, (*operands, *before)),
            BoardStep(Phase.COMPUTE, f"{claim}: {verb}", (*operands, total)),
        )

    def multiply(self, claim: str) -> tuple[BoardStep, BoardStep]:
        first, second = self.powers
        verb, sign, combine = (
            ("multiply", "+", "add") if self.symbol == "*" else ("divide", "-", "subtract")
        )
        term = f"({second})" if second < 0 else second
        text = f"no shift: {combine} the exponents, {first} {sign} {term} = {self.power}"
        operands = self._operands(first, second)
        answer = self._row("=", self.exact, self.power if self._fits else self.rounded.power)
        return (
            BoardStep(Phase.ALIGN, text, operands),
            BoardStep(Phase.COMPUTE, f"{claim}: {verb} the significands", (*operands, answer)),
        )

    def normalise(self) -> BoardStep:
        if not self.exact:
            return BoardStep(Phase.NORMALISE, "every bit is 0, so there is no leading 1 to find")
        power = self.rounded.power
        shift = power - self.power
        moved = f"shift {'right' if shift > 0 else 'left'} {count(abs(shift), 'place')}"
        if self._is_tiny:
            text = f"the exponent can go no lower than {power}: subnormal, with no leading 1"
            text = f"{moved}; {text}" if shift else text
        elif shift:
            text = f"{moved}, so the exponent becomes {power}"
        else:
            text = "there is already one 1 before the point"
        before = (self._row("", self.exact, self.power),) if shift and self._fits else ()
        return BoardStep(Phase.NORMALISE, text, (*before, self._row("=", self.exact, power)))

    def round(self, result: float) -> BoardStep:
        rounded = self.rounded
        if not self.exact:
            sign = "-0 when rounding down" if math.copysign(1, result) < 0 else "+0"
            return BoardStep(Phase.ROUND, f"exact: equal sizes cancel to {sign}")
        guard, round_bit, sticky = rounded.guard_round_sticky
        verdict = _why_rounded(rounded, self.mode) if rounded.dropped else "exact"
        text = f"guard {guard}, round {round_bit}, sticky {sticky}: {verdict}"
        cut = self._row("", self.exact, rounded.power, "guard, round, sticky")
        rows = [cut._replace(extra=f"{guard}{round_bit}{sticky}")]
        if math.isfinite(result) and not rounded.overflowed:
            power = self.format.scientific(rounded.bits)[1]
            if power > rounded.power:
                text += "; the carry raises the exponent"
            rows.append(self._row("=", Fraction(result), power, str(result)))
        return BoardStep(Phase.ROUND, text, tuple(rows))

    def losses(self, result: float) -> Iterator[str]:
        format, rounded = self.format, self.rounded
        if self.exact < 0 and not format.signed and math.isnan(result):
            yield f"below zero: {format.name} has no sign bit, so it becomes NaN"
            return
        if rounded.overflowed:
            largest = format.value(format.largest)
            yield f"overflow: past {largest}, {_overflow_outcome(format, result, self.mode)}"
        elif self._is_tiny and rounded.dropped:
            left = f"a subnormal keeps only {count(rounded.kept.bit_length() or 1, 'bit')}"
            yield f"underflow: {left if result else 'too small for any subnormal, it becomes zero'}"
        if self.symbol not in "+-" or rounded.overflowed:
            return
        small, large = sorted((self.left, self.right), key=abs)
        if rounded.dropped and abs(result) == abs(large):
            yield f"absorption: {small} is too small to change {large}, and is lost"
        if cancelled := self._cancelled():
            yield f"cancellation: {cancelled}, magnifying earlier error"

    def _cancelled(self) -> str:
        """Losing one leading bit is routine. Losing more takes operands that nearly agree."""
        if not self.exact:
            return "every bit cancels"
        top = floor_log2(Fraction(max(abs(self.left), abs(self.right))))
        lost = top - floor_log2(abs(self.exact))
        return f"the top {lost} bits cancel" if lost > 1 else ""

    @property
    def _fits(self) -> bool:
        """Dividing by a subnormal can put more digits before the point than a board holds."""
        return floor_log2(abs(self.exact)) <= self.power + 1

    @property
    def _is_tiny(self) -> bool:
        return abs(self.exact) < power_of_two(self.format.least_power)

    @property
    def _room(self) -> int:
        return min(_MOST_PLACES, self.format.fraction_bits + _MOST_EXTRA_PLACES)

    def _operands(self, first: int, second: int) -> tuple[BoardRow, BoardRow]:
        return (
            self._row("", Fraction(self.left), first, str(self.left)),
            self._row(_SIGNS[self.symbol], Fraction(self.right), second, str(self.right)),
        )

    def _row(self, lead: str, number: Fraction, power: int, note: str = "") -> BoardRow:
        """`number` as a multiple of 2^power. An ellipsis stands for ones that are not shown."""
        places, kept = self._room, self.format.fraction_bits
        scaled, rest = divmod(abs(number) / power_of_two(power - places), 1)
        digits = f"{scaled:0{places + 1}b}"
        whole, fraction = digits[:-places], digits[-places:]
        extra = fraction[kept:] + "…" if rest else fraction[kept:].rstrip("0")
        sign = "-" if number < 0 else ""
        return BoardRow(lead, f"{sign}{whole}.{fraction[:kept]}", extra, power, note)
