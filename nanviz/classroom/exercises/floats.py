"""Questions about rounding: of a number, of a product that is too big, of another format's word."""

from fractions import Fraction

from nanviz.classroom.exercises.question import Dice, Question, every_digit, exactly, float_row, run
from nanviz.classroom.exercises.working import significand_of
from nanviz.codec.floats import EXPONENT_WIDTHS, MODES, STANDARD_FORMATS, FloatFormat, Mode
from nanviz.codec.rounding import Rounded, floor_log2, power_of_two, round_exact
from nanviz.codec.word import hex_word
from nanviz.definition.engine import Engine
from nanviz.wording import count

_MODES: tuple[Mode, ...] = ("even", "even", "even", "even", "zero", "up", "down")
_EIGHTHS = (1, 2, 3, 4, 4, 4, 5, 6, 7)
_TIE = Fraction(1, 2)
_LARGEST_FAMILIAR_POWER = 10
_MOST_GAPS = 99
# How many more bits of exponent and of fraction the other format of a conversion has.
_RESHAPINGS = ((1, -1), (-1, 1), (0, 2), (1, 2), (1, 3))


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

    rule = _rule(rounded, mode)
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


def _rule(rounded: Rounded, mode: Mode = "even") -> str:
    if mode != "even":
        return f"The mode is {MODES[mode]}, however near the other neighbour is."
    if rounded.dropped == _TIE:
        return "It is a tie, so take the neighbour whose last bit is 0."
    return "Take the nearer neighbour."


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


def convert(dice: Dice, engine: Engine) -> Question | None:
    """A word of another format, which may need rounding, or fall among the subnormals."""
    target = engine.layout.float_format
    source = _other_format(dice, target) if engine.has_floats else None
    if source is None:
        return None
    bits = round_exact(source, _number_to_convert(dice, target), "zero").bits
    value = source.value(bits)
    rounded = round_exact(target, Fraction(value))
    row = float_row(engine, rounded.bits)
    if not row or not value or row.word == bits or (rounded.overflowed and target.infinity is None):
        return None

    slips: dict[int, str] = {}
    if rounded.overflowed:
        outcome = f"That rounds to more than {exactly(target.value(target.largest))}, so overflows."
        slips[round_exact(target, rounded.exact, "zero").bits] = "Overflow does not saturate."
    elif rounded.dropped:
        outcome = f"That lies between two floats. {_rule(rounded)}"
        other = rounded.bits - 1 if rounded.grew else rounded.bits + 1
        slips[other] = f"That is the other neighbour. {_rule(rounded)}"
    else:
        outcome = "That needs no rounding."
    if source.bias != target.bias:
        unbiased = round_exact(target, rounded.exact * power_of_two(source.bias - target.bias))
        hint = f"The bias changes too, from {source.bias} to {target.bias}."
        slips.setdefault(unbiased.bits, hint)
    power = source.scientific(bits)[1]
    return Question(
        kind="convert",
        form="word",
        prompt=f"The format {source.name} has a sign bit, {source.exponent_bits} bits e with a "
        f"bias of {source.bias}, and {count(source.fraction_bits, 'bit')} f. Convert its word "
        f"`{hex_word(bits, source.width)}` to a float in {engine.name}, rounding {MODES['even']}. "
        "What is the word?",
        answer=row.hex,
        why=f"In {source.name} it is {exactly(value)}. {outcome} {row.why}",
        row=row,
        advice="Write it as 1.f × 2^power, round f to fit, and add the new bias to the power.",
        slips={wrong.word: slips[each] for each in slips if (wrong := float_row(engine, each))},
        working=f"In binary, its size is {significand_of(source, bits)} × 2^{power}. "
        f"{engine.name} keeps {count(target.fraction_bits, 'bit')} after the point, "
        f"at a power of at least {target.least_power}.",
        shows=frozenset({row.word}),
    )


def _other_format(dice: Dice, format: FloatFormat) -> FloatFormat | None:
    """Standard formats go with each other. Any other goes with one of nearly its own shape."""
    others = [each for each in STANDARD_FORMATS.values() if each.shape != format.shape]
    if format.width >= min(STANDARD_FORMATS):
        return dice.pick(others)
    more_exponent, more_fraction = dice.pick(_RESHAPINGS)
    exponent, fraction = format.exponent_bits + more_exponent, format.fraction_bits + more_fraction
    if exponent not in EXPONENT_WIDTHS or fraction < 1:
        return None
    return FloatFormat(f"e{exponent}m{fraction}", exponent, fraction)


def _number_to_convert(dice: Dice, format: FloatFormat) -> Fraction:
    """Its bits are few: some after the point, and some on each side of the format's last."""
    least, top = format.least_power, format.scientific(format.largest)[1]
    middle = dice.between(max(least, -4), max(least, min(top, 6)))
    power = dice.pick((least - 2, least - 1, middle, middle, middle, top, top + 1))
    fraction = Fraction(dice.between(0, 7), 8)
    fraction += dice.between(0, 7) * power_of_two(-format.fraction_bits - 2)
    sign = dice.pick((1, 1, -1)) if format.signed else 1
    return sign * (1 + fraction) * power_of_two(power)
