"""Questions about a float's limits: what a number rounds to, and whether a product overflows."""

from fractions import Fraction

from nanviz.classroom.exercises.question import Dice, Question, every_digit, run
from nanviz.codec.floats import MODES, FloatFormat, Mode
from nanviz.codec.rounding import floor_log2, power_of_two, round_exact
from nanviz.definition.engine import Engine

_MODES: tuple[Mode, ...] = ("even", "even", "even", "even", "zero", "up", "down")
_EIGHTHS = (1, 2, 3, 4, 4, 4, 5, 6, 7)
_TIE = Fraction(1, 2)
_LARGEST_FAMILIAR_POWER = 10
_MOST_GAPS = 99


def rounding(dice: Dice, engine: Engine) -> Question | None:
    """A number some eighths of the way from one float to the next."""
    if not engine.has_floats:
        return None
    format, mode = engine.layout.float_format, dice.pick(_MODES)
    sign = dice.pick((1, 1, 1, -1)) if format.signed else 1
    size, gap = _float_and_gap(dice, format)
    inner, outer = sign * size, sign * (size + gap)
    exact = inner + (outer - inner) * Fraction(dice.pick(_EIGHTHS), 8)
    if round_exact(format, outer).overflowed:
        return None
    rounded = round_exact(format, exact, mode)
    stored = format.value(rounded.bits)
    row = run(engine, repr(stored)).result
    if row is None:
        return None

    if mode != "even":
        rule = f"The mode is {MODES[mode]}, however near the other neighbour is."
    elif rounded.dropped == _TIE:
        rule = "It is a tie, so take the neighbour whose last bit is 0."
    else:
        rule = "Take the nearer neighbour."
    literal = f"{exact}.0" if exact.denominator == 1 else every_digit(exact)
    return Question(
        kind="rounding",
        form="value",
        prompt=f"Rounding {MODES[mode]}, what float does {engine.name} store for "
        f"`{literal}`{_from_a_power(exact)}?",
        answer=every_digit(stored),
        why=f"It lies {rounded.dropped} of the way from {every_digit(inner)} to "
        f"{every_digit(outer)}. {rule}",
        row=row,
        advice="That is not a float next to it. Find its power of two, and the gap there.",
        slips={
            exact: f"That needs more than {format.fraction_bits} bits of fraction.",
            inner: f"That is the other neighbour. {rule}",
            outer: f"That is the other neighbour. {rule}",
        },
        working=f"From 2^{rounded.power} on, the gap between floats is "
        f"2^({rounded.power} - {format.fraction_bits}) = {every_digit(gap)}.",
        shows=frozenset({row.word}),
    )


def _float_and_gap(dice: Dice, format: FloatFormat) -> tuple[Fraction, Fraction]:
    """A normal float near which the gap is a handy size, as far as the format allows."""
    top = format.scientific(format.largest)[1]
    handy = min(format.fraction_bits + dice.between(-2, 3), top) - dice.between(0, 1)
    power = max(format.least_power, handy)
    gap = power_of_two(power - format.fraction_bits)
    gaps = dice.between(0, min(2**format.fraction_bits - 1, _MOST_GAPS))
    return power_of_two(power) + gaps * gap, gap


def _from_a_power(number: Fraction) -> str:
    """Nobody should have to recognise 2^48."""
    power = floor_log2(abs(number))
    if power <= _LARGEST_FAMILIAR_POWER:
        return ""
    rest = every_digit(abs(number) - 2**power)
    return f", which is -2^{power} - {rest}" if number < 0 else f", which is 2^{power} + {rest}"


def float_overflow(dice: Dice, engine: Engine) -> Question | None:
    format = engine.layout.float_format
    top = format.scientific(format.largest)[1]
    power = dice.between(max(top // 2 - 20, 0), top // 2)
    left, right = (
        Fraction(dice.between(4, 7), 4) * power_of_two(each)
        for each in (power, top - power + dice.between(-1, 1))
    )
    operands = [round_exact(format, each) for each in (left, right)]
    row = run(engine, "1.0").result
    if row is None or any(each.dropped or each.overflowed for each in operands):
        return None
    largest = Fraction(format.value(format.largest))
    most = f"just under 2^{top + 1}" if top > _LARGEST_FAMILIAR_POWER else every_digit(largest)
    overflows = round_exact(format, left * right).overflowed
    if overflows != (left * right > largest):
        return None  # Only rounding saves it, which is another question.
    product = f"`{_scientific(left)}` times `{_scientific(right)}`"
    return Question(
        kind="overflow",
        form="yes or no",
        prompt=f"Will {product} overflow in {engine.name}?",
        answer="yes" if overflows else "no",
        why=f"The exact product is {_scientific(left * right)}, and the largest float is {most}.",
        row=row,
        advice=f"Add the powers, and see if the significands carry. The highest power is {top}.",
        shows=frozenset({left * right}),
    )


def _scientific(number: Fraction) -> str:
    """A large number as its significand and power, since its digits would say nothing."""
    power = floor_log2(number)
    if power <= _LARGEST_FAMILIAR_POWER:
        return every_digit(number)
    return f"{every_digit(number / 2**power)} × 2^{power}"
