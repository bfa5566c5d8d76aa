"""Formats, rounding and decimals, against worked examples and the standard library."""

import math
import random
import struct
from decimal import Decimal
from fractions import Fraction

import pytest

from nanviz.codec import OutOfRangeError
from nanviz.codec.decimals import exact_literal, shortest, spell
from nanviz.codec.floats import DOUBLE, MODES, STANDARD_FORMATS, shaped_format
from nanviz.codec.rounding import calculate, convert, round_exact

SINGLE, HALF = STANDARD_FORMATS[32], STANDARD_FORMATS[16]
TINY = shaped_format("e4m3")


def word(format, text, mode="even"):
    return round_exact(format, exact_literal(text), mode).bits


def test_the_textbooks_eight_bit_format():
    values = {0x01: 1 / 512, 0x07: 7 / 512, 0x08: 8 / 512, 0x38: 1, 0x77: 240, 0x78: math.inf}
    assert {bits: TINY.value(bits) for bits in values} == values
    assert [TINY.classify(bits) for bits in (0x80, 0x07, 0x08, 0xF8, 0x79, 0x7C)] == [
        *("zero", "subnormal", "normal", "infinity", "signalling NaN", "quiet NaN")
    ]


def test_the_working_of_the_example_in_the_docstring():
    rounded = round_exact(TINY, Fraction(1, 10))
    assert (rounded.power, rounded.kept, rounded.dropped) == (-4, 12, Fraction(4, 5))
    assert (rounded.guard_round_sticky, rounded.grew, rounded.bits) == ((1, 1, 1), True, 0b0011101)


@pytest.mark.parametrize(
    ("number", "answers"),
    [  # even, away, zero, up, down
        (17, (16, 18, 16, 18, 16)),
        (19, (20, 20, 18, 20, 18)),
        (-17, (-16, -18, -16, -16, -18)),
        (31, (32, 32, 30, 32, 30)),
        (247, (240, 240, 240, math.inf, 240)),
        (248, (math.inf, math.inf, 240, math.inf, 240)),
        (-1000, (-math.inf, -math.inf, -240, -240, -math.inf)),
        (2**-10, (0, 2**-9, 0, 2**-9, 0)),
    ],
)
def test_the_five_modes(number, answers):
    assert tuple(convert(TINY, number, mode) for mode in MODES) == answers


def test_a_literal_is_rounded_once():
    """By way of a double this would be a tie, and go down."""
    assert word(SINGLE, "1.00000005960464477539062500001") == 0x3F800001
    assert word(SINGLE, "1.000000059604644775390625") == 0x3F800000
    assert word(SINGLE, "0x1.000001000000000000001p0") == 0x3F800001


@pytest.mark.parametrize(
    ("text", "mode", "bits"),
    [
        ("1e-999999999", "even", 0),
        ("-1e-999999999", "even", 0x80000000),
        ("1e-999999999", "up", 1),
        ("1e" + "9" * 90_000, "even", 0x7F800000),
        ("1e" + "9" * 90_000, "zero", 0x7F7FFFFF),
        ("0e" + "9" * 90_000, "up", 0),
        ("1e+" + "0" * 90_000 + "1", "even", 0x41200000),
        ("0x1p-99999999999", "up", 1),
        ("1.000000059604644775390625" + "0" * 99_000 + "1", "even", 0x3F800001),
        ("1.000000059604644775390625" + "0" * 99_000, "even", 0x3F800000),
        ("0." + "9" * 99_000, "zero", 0x3F7FFFFF),
        ("0." + "0" * 99_000 + "1e99001", "even", 0x3F800000),
        ("1" + "0" * 99_000 + "e-99000", "up", 0x3F800000),
        ("0x1." + "0" * 99_000 + "1", "up", 0x3F800001),
    ],
    ids=lambda value: str(value)[:30],
)
def test_literals_too_large_to_write_out(text, mode, bits):
    assert word(SINGLE, text, mode) == bits


@pytest.mark.parametrize("text", ["inf", "nan", ".", "e5", "0x", "0x.p1", "1e", "1_0", "\u0661"])
def test_text_that_is_not_a_finite_number(text):
    assert exact_literal(text) is None


def test_doubles_agree_with_python():
    rng = random.Random(11)
    for _ in range(500):
        text = f"{rng.randrange(10**20)}.{rng.randrange(10**20)}e{rng.randint(-360, 300)}"
        assert convert(DOUBLE, exact_literal(text)) == float(text)
        left, right = (math.ldexp(rng.uniform(-1, 1), rng.randint(-1074, 1024)) for _ in "ab")
        assert convert(DOUBLE, exact_literal(left.hex()), "up") == left
        assert calculate(DOUBLE, "*", left, right, "even") == left * right


@pytest.mark.parametrize(("format", "code"), [(HALF, "<e"), (SINGLE, "<f")])
def test_words_agree_with_struct(format, code):
    rng = random.Random(11)
    for bits in (rng.getrandbits(format.width) for _ in range(2000)):
        (value,) = struct.unpack(code, bits.to_bytes(format.width // 8, "little"))
        assert repr(format.value(bits)) == repr(value)
        assert format.bits(format.value(bits)) == bits


def test_bits_refuses_what_would_need_rounding():
    for value in (0.1, 256.0, 1e-300):
        with pytest.raises(OutOfRangeError):
            TINY.bits(value)


def test_an_exact_zero_is_negative_only_when_rounding_down():
    zeros = [repr(calculate(TINY, "-", 1.5, 1.5, mode)) for mode in MODES]
    assert zeros == ["0.0", "0.0", "0.0", "0.0", "-0.0"]
    assert repr(calculate(TINY, "+", 0.0, 0.0, "down")) == "0.0"


def test_formats_with_no_infinity_overflow_to_nan_or_stop():
    with_nan, with_neither = shaped_format("e4m3", "nan"), shaped_format("e2m1", "none")
    assert [word(with_nan, text) for text in ("464", "464.1", "-1e9")] == [0x7E, 0x7F, 0xFF]
    assert word(with_nan, "1e9", "zero") == 0x7E
    assert [word(with_neither, text) for text in ("7", "-1e9")] == [0x7, 0xF]


def test_an_unsigned_format_has_nothing_below_zero():
    unsigned = shaped_format("ue3m4")
    assert unsigned.width == 7
    assert math.isnan(calculate(unsigned, "-", 1.0, 2.0, "even"))
    assert repr(calculate(unsigned, "-", 1.0, 1.0, "down")) == "0.0"


@pytest.mark.parametrize("name", ["e1m3", "e12m3", "e4m0", "e4m53"])
def test_a_shape_out_of_range_is_refused(name):
    with pytest.raises(OutOfRangeError, match="2 to 11"):
        shaped_format(name)


@pytest.mark.parametrize(
    ("format", "bits", "text"),
    [
        (SINGLE, 0x3DCCCCCD, "0.1"),
        (SINGLE, 0xC0F00000, "-7.5"),
        (SINGLE, 0x7F7FFFFF, "3.4028235e+38"),
        (SINGLE, 0x00000001, "1e-45"),
        (SINGLE, 0x4B800000, "16777216.0"),
        (HALF, 0x7BFF, "65500.0"),
        (HALF, 0x8000, "-0.0"),
    ],
)
def test_shortest(format, bits, text):
    assert shortest(format.value(bits)) == text


def test_decimals_are_spelt_as_python_spells_floats():
    for value in (1e16, 1e15, 1e-4, 1e-5, 123.456, -2.5e-300, 100.0):
        assert spell(Decimal(repr(value))) == repr(value)
