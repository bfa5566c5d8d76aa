"""Boxing and unboxing as they are done by hand, and where the usual slips lead."""

from collections.abc import Hashable
from fractions import Fraction

from nanviz.classroom.exercises.question import exactly
from nanviz.codec.floats import FloatFormat
from nanviz.codec.payloads import Double, Signed
from nanviz.codec.word import hex_word
from nanviz.memory.rows import Row

_SHORT_FRACTION = 4
_FORGOT_THE_TAG = "That is the value with no tag. The word must also say what type it is."
_STILL_BINARY = "Those digits are binary. Turn them into decimal."
_HIDDEN_ONE = "A normal number has a 1 before the point, which is not stored."


def float_in(row: Row) -> float:
    value = row.meaning.value
    assert isinstance(value, float)
    return value


def by_hand(row: Row, boxing: bool) -> str:
    """The steps that the word's own sentence leaves out. There are none for a constant."""
    payload, value = row.engine.layout.case(row.word).payload, row.meaning.value
    if isinstance(value, float):
        format = row.engine.layout.float_format
        steps = _float_to_bits(format, value) if boxing else _bits_to_float(format, value)
        if not isinstance(payload, Double) or not payload.steps:
            return steps
        plain = hex_word(format.bits(value), format.width)
        if boxing:
            return f"{steps} That is {plain}. Then {spell_steps(payload)}."
        return f"First undo the boxing ({spell_steps(payload)}), which leaves {plain}. {steps}"
    if isinstance(payload, Signed) and isinstance(value, int):
        steps = f"{abs(value)} is {abs(value):b} in binary."
        if value < 0:
            low_bits = value.bit_length() + 2
            ending = f"{value % 2**low_bits:b}"
            steps += (
                f" Flip every bit and add 1, and {value} is …{ending}, in {payload.width} bits."
            )
        return f"{steps} It starts at bit {payload.low}." if payload.low else steps
    return ""


def spell_steps(payload: Double) -> str:
    """What an engine does to a double's bits to box them."""
    spelled = (
        f"rotate {'left' if step.amount > 0 else 'right'} {abs(step.amount)}"
        if step.verb == "rotate"
        else f"{step.verb} {_amount(step.amount)}"
        for step in payload.steps
    )
    return ", then ".join(spelled)


def _amount(number: int) -> str:
    return f"2^{number.bit_length() - 1}" if number > 0 and number.bit_count() == 1 else hex(number)


def _float_to_bits(format: FloatFormat, value: float) -> str:
    bits = format.bits(value)
    exponent, power = format.split(bits)[1], format.scientific(bits)[1]
    form = f"{exactly(abs(value))} is {significand_of(format, bits)} × 2^{power} in binary."
    if exponent == 0:
        return f"{form} With no leading 1 it is subnormal, so the exponent field is 0."
    stored = f"{power} + {format.bias} = {exponent}, or {exponent:0{format.exponent_bits}b}"
    return f"{form} Add the bias to the power: {stored}. The fraction is what follows the point."


def _bits_to_float(format: FloatFormat, value: float) -> str:
    bits = format.bits(value)
    exponent, power = format.split(bits)[1], format.scientific(bits)[1]
    if exponent == 0:
        start = f"The exponent field is 0, so the power is 1 - {format.bias} = {power}, with no 1."
    else:
        stored = f"{exponent:0{format.exponent_bits}b}, or {exponent}"
        start = (
            f"The exponent is {stored}. Take off the bias: {exponent} - {format.bias} = {power}."
        )
    product = f"{significand_of(format, bits)} × 2^{power} is {exactly(abs(value))}"
    return f"{start} In binary, {product}{', and the sign bit is set' if value < 0 else ''}."


def significand_of(format: FloatFormat, bits: int) -> str:
    digits = f"{format.scientific(bits)[0]:0{format.fraction_bits + 1}b}"
    fraction = digits[1:] if format.fraction_bits <= _SHORT_FRACTION else digits[1:].rstrip("0")
    return f"{digits[0]}.{fraction or '0'}"


def boxing_slips(row: Row) -> dict[Hashable, str]:
    """Wrong words, each with a hint. Where two slips give one word, the later hint is kept."""
    layout, meaning = row.engine.layout, row.meaning
    case, value = layout.case(row.word), meaning.value
    slips: dict[Hashable, str] = {}

    def slip(payload: int, hint: str) -> None:
        slips[case.payload.pack(case.test.match, payload)] = hint

    if meaning.address is not None:
        slips[meaning.address] = "That is the bare address. The word needs its tag too."
    elif isinstance(value, float):
        format = row.engine.layout.float_format
        bits = format.bits(value)
        sign, exponent, fraction = format.split(bits)
        significand, power = format.scientific(bits)
        one = 1 << format.fraction_bits  # One step of the exponent field.
        rest = bits - exponent * one
        for miss in (-1, 1) if exponent else ():
            slip(bits + miss * one, f"Your exponent is off by one. The bias is {format.bias}.")
        unbiased = power % 2**format.exponent_bits
        slip(rest + unbiased * one, f"You stored the power itself. Add the bias, {format.bias}.")
        if exponent:
            slip(bits - fraction + significand // 2, f"You stored the leading 1. {_HIDDEN_ONE}")
        else:
            slip(bits + one, f"It is under 2^{power}, so it is subnormal, with no leading 1.")
        slip(bits ^ format.sign_bit, f"The size is right. The sign is {'-' if sign else '+'}.")
        slips[bits] = f"That is the plain {format.noun}. {row.engine.name} does more to box it."
    elif isinstance(value, int) and isinstance(case.payload, Signed):
        slips[value & layout.all_ones] = _FORGOT_THE_TAG
        if value < 0:
            slip(-value, "That is the positive number. Negate it: flip every bit, and add 1.")
            slip(value - 1, "You flipped the bits. Two's complement then adds 1.")
            extended = (value << case.payload.low) & layout.all_ones
            slips[extended | case.test.match] = "The leading ones ran past the payload. Mask them."
        if case.payload.low:
            unshifted = case.test.match | (value & layout.all_ones)
            slips[unshifted] = f"The value starts at bit {case.payload.low}, so shift it first."
        slips[(value << case.payload.low) & case.payload.mask] = _FORGOT_THE_TAG
    return slips


def decoding_slips(row: Row) -> dict[Hashable, str]:
    """Wrong values, each with a hint."""
    payload, value = row.engine.layout.case(row.word).payload, row.meaning.value
    slips: dict[Hashable, str] = {}
    if isinstance(value, float):
        format, exact = row.engine.layout.float_format, Fraction(value)
        bits = format.bits(value)
        exponent, power = format.split(bits)[1], format.scientific(bits)[1]
        digits = Fraction(significand_of(format, bits)) * (-1 if value < 0 else 1)
        for base in (2, 10):  # 1.011 × 2^2, and 101.1.
            slips[digits * Fraction(base) ** power] = _STILL_BINARY
        for miss in (-4, -3, -2, -1, 1, 2, 3, 4, -power):
            hint = f"The digits are right, but not the power of two. The bias is {format.bias}."
            slips[exact * Fraction(2) ** miss] = hint
        leading_one = Fraction(2) ** power * (-1 if value < 0 else 1)
        if exponent:
            slips[exact - leading_one] = f"You left out the leading 1. {_HIDDEN_ONE}"
        else:
            slips[exact + leading_one] = "The exponent field is 0, so there is no leading 1."
            slips[exact / 2] = f"A subnormal's power is 1 - {format.bias}, not 0 - {format.bias}."
        slips[-exact] = "The size is right. Look again at the sign bit."
    elif isinstance(value, int) and isinstance(payload, Signed):
        slips[int(f"{value:b}")] = _STILL_BINARY
        if value >= 0 and f"{value:x}".isdecimal():
            slips[int(f"{value:x}")] = "Those digits are hex. Turn them into decimal."
        if value < 0:
            slips[value + payload.modulus] = "The payload is signed, and its top bit is set."
            for near in (value + 1, value - 1):
                slips[near] = "Off by one. To negate, flip every bit and then add 1."
        slips[-value] = "The size is right. The payload's top bit gives the sign."
        if payload.low:
            for unshifted in (
                value << payload.low,
                (value << payload.low) | (row.word % 2**payload.low),
            ):
                slips[unshifted] = f"The value starts at bit {payload.low}, so shift it down."
    slips[row.word] = "That is the whole word, read as a number. Take it apart first."
    return slips
