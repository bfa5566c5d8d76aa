"""Questions about the ends of a range: zeros, subnormals, extremes, infinities and NaNs."""

import math
from collections.abc import Hashable
from fractions import Fraction

from nanviz.classroom.exercises import words, working
from nanviz.classroom.exercises.question import Dice, Question, exactly, float_row, immediate
from nanviz.definition.engine import Engine
from nanviz.memory.rows import Row

# No answer that is a value needs more bits than this, however wide the format.
_MOST_SIGNIFICANT_BITS = 11
_FREE_BITS = 5


def edges(dice: Dice, engine: Engine) -> Question | None:
    """Where floats have no room in a word, the small ints have edges too."""
    if engine.has_floats and float_row(engine, 1):
        return dice.pick((_landmark, _landmark, _subnormal, _special))(dice, engine)
    return _int_edge(dice, engine) if engine.numbers.ints else None


def _landmark(dice: Dice, engine: Engine) -> Question | None:
    """A float that is named by its place, such as the largest subnormal."""
    format = engine.layout.float_format
    least_normal = 1 << format.fraction_bits
    is_negative = format.signed and dice.between(0, 2) == 0
    magnitude, positive, negative = dice.pick(
        (
            (1, "the smallest positive subnormal", "the negative subnormal nearest zero"),
            (least_normal - 1, "the largest subnormal", "the most negative subnormal"),
            (least_normal, "the smallest positive normal", "the negative normal nearest zero"),
            (format.largest, "the largest finite float", "the most negative finite float"),
        )
    )
    row = float_row(engine, format.with_sign(is_negative, magnitude))
    name = negative if is_negative else positive
    if row is None:
        return None
    is_short = format.scientific(magnitude)[0].bit_length() <= _MOST_SIGNIFICANT_BITS
    if is_short and dice.between(0, 1):
        prompt = f"What is the exact value of {name} in {engine.name}?"
        return _ask(row)._replace(prompt=prompt, subject=name)
    return _ask(row, name)


def _subnormal(dice: Dice, engine: Engine) -> Question | None:
    """Only the top few bits of its fraction are set."""
    format = engine.layout.float_format
    free_bits = min(format.fraction_bits, _FREE_BITS)
    fraction = dice.between(1, 2**free_bits - 1) << (format.fraction_bits - free_bits)
    row = float_row(engine, format.with_sign(format.signed and dice.between(0, 2) == 0, fraction))
    if row is None:
        return None
    value = working.float_in(row)
    is_small_fraction = Fraction(value).denominator <= 2**_MOST_SIGNIFICANT_BITS
    literal = str(Fraction(value)) if is_small_fraction else exactly(value)
    return _ask(row) if dice.between(0, 1) else _ask(row, f"`{literal}`")


def _special(dice: Dice, engine: Engine) -> Question | None:
    format = engine.layout.float_format
    named = {0: "positive zero"}
    if format.signed and format.nan != format.sign_bit:
        named[format.sign_bit] = "negative zero"
    if format.infinity is not None:
        named[format.infinity] = "positive infinity"
        if format.signed:
            named[format.infinity | format.sign_bit] = "negative infinity"
    # In a NaN box, most NaNs are other values.
    if format.nan is not None and engine.layout.is_float_format:
        fraction = dice.between(0, min(2**format.fraction_bits - 1, 2**_FREE_BITS))
        named[format.nan_with(negative=dice.between(0, 1) == 1, fraction=fraction)] = "any one NaN"
    bits = dice.pick(list(named))
    row = float_row(engine, bits)
    if row is None:
        return None
    return _ask(row) if dice.between(0, 1) else _ask(row, named[bits])


def _ask(row: Row, subject: str = "") -> Question:
    """For the word of a float that is described, or else for the value of its word."""
    value, engine = working.float_in(row), row.engine
    format = engine.layout.float_format
    is_ordinary = math.isfinite(value) and value != 0
    slips: dict[Hashable, str] = {}
    if is_ordinary:
        slips = working.boxing_slips(row) if subject else working.decoding_slips(row)
    elif value == 0 and not subject:
        slips = dict.fromkeys((0, "-0"), "A zero has a sign too. Look again at the sign bit.")
    for_word = f"What is the {engine.name} word for {subject}?"
    for_value = f"Decode the {engine.name} word `{row.hex}`. What is its exact value?"
    return Question(
        kind="edges",
        form="word" if subject else "value",
        prompt=for_word if subject else for_value,
        answer=row.hex if subject else exactly(value),
        why=row.why,
        row=row,
        advice="Look at the exponent first. All zeros means no leading 1, and a power of "
        f"1 - {format.bias}. All ones may mean no number at all.",
        slips=slips,
        working=working.by_hand(row, boxing=bool(subject)) if is_ordinary else "",
        shows=words.given_away(row),
        subject=subject,
        sort=format.classify(format.bits(value)).split()[-1],
    )


def _int_edge(dice: Dice, engine: Engine) -> Question | None:
    ints, top = engine.numbers.ints, engine.numbers.int_bits - 1
    value, name = dice.pick(
        ((ints.stop - 1, "the largest small int"), (ints.start, "the most negative small int"))
    )
    row = immediate(engine, str(value))
    if row is None or row.meaning.kind != "int":
        return None
    steps = (
        f"-2^{top} is a 1 and {top} zeros" if value < 0 else f"2^{top} - 1 is a 0 and {top} ones"
    )
    return words.box_question(row)._replace(
        kind="edges",
        prompt=f"What is the {engine.name} word for {name}?",
        working=f"In two's complement, {steps}.",
        subject=name,
    )
