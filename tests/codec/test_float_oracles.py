"""Every format against MPFR and ml_dtypes. Each check runs on a sample, and in full in CI."""

import itertools
import math
import random
from fractions import Fraction

import pytest

from nanviz.codec.built_in import built_in_text
from nanviz.codec.decimals import exact_literal, shortest
from nanviz.codec.floats import MODES
from nanviz.codec.rounding import OPERATIONS, calculate, convert, recode, round_exact
from nanviz.definition.loader import parse_engine
from tests.float_oracles import (
    DTYPES,
    Mpfr,
    dtype_values,
    format_of,
    gmpy2,
    ml_dtypes,
    numpy,
    same,
    shapes,
)

WIDE = ["binary16", "bfloat16", "binary32", "binary64", "e11m1", "e2m52", "ue8m30"]
FINITE = [name for name in DTYPES if "fn" in name]


def sweeps(names, quick):
    """Each name twice over: `some` thins its cases, or under `conformance` keeps them all."""

    def sample(cases):
        cases = list(cases)
        return random.Random(11).sample(cases, min(len(cases), 150))

    full = [pytest.param(name, list, id=name, marks=pytest.mark.conformance) for name in names]
    sampled = [pytest.param(name, sample, id=f"{name}-sample") for name in quick]
    return pytest.mark.parametrize(("name", "some"), full + sampled)


def finite_values(format):
    return [format.value(bits) for bits in range(1 << format.width) if format.is_finite(bits)]


@sweeps(shapes(16), quick=["e2m1", "e4m3", "ue3m4", "e11m4"])
def test_each_word_is_the_next_value_that_mpfr_has(name, some):
    format = format_of(name)
    upward, a_little = Mpfr(format, "up"), gmpy2.mpq(1, 2**1100)
    assert format.value(0) == 0
    for bits in some(range(format.infinity)):
        value = format.value(bits)
        assert format.value(bits + 1) == upward.round(gmpy2.mpq(value) + a_little)
        assert round_exact(format, Fraction(value)).bits == bits
        if format.signed:
            assert same(format.value(bits | format.sign_bit), -value)
    for bits in some(range(1 << format.width)):
        assert format.bits(format.value(bits)) == bits
        assert math.isnan(format.value(bits)) == (bits & ~format.sign_bit > format.infinity)


@sweeps(DTYPES, quick=DTYPES)
def test_each_word_and_midpoint_is_as_in_ml_dtypes(name, some):
    format, theirs = format_of(name), dtype_values(name)
    for bits in some(range(len(theirs))):
        assert same(format.value(bits), theirs[bits])
    # ml_dtypes converts by way of a float32, so it is asked only about those.
    sizes = [*map(format.value, range(format.largest + 1))]
    sizes.append(2 * sizes[-1] - sizes[-2])
    with numpy.errstate(all="ignore"):
        for low, high in some(itertools.pairwise(sizes)):
            for part, sign in itertools.product((0.25, 0.5, 0.75), (1, -1)):
                number = sign * (low + (high - low) * part)
                assert same(convert(format, number), DTYPES[name](number))
        for number in (1e38, math.inf, -math.inf):
            assert same(convert(format, number), DTYPES[name](number))


@sweeps(shapes(8), quick=["e2m2", "e4m3", "ue4m3"])
def test_each_pair_of_operands_is_as_in_mpfr(name, some):
    """Every pair to nearest. In the other modes, one pair for each different exact result."""
    format = format_of(name)
    oracles = {mode: Mpfr(format, mode) for mode in MODES}
    seen = set()
    for left, right in some(itertools.product(finite_values(format), repeat=2)):
        for symbol, operation in OPERATIONS.items():
            if symbol == "/" and right == 0:
                continue
            exact = operation(gmpy2.mpq(left), gmpy2.mpq(right))
            for mode in ["even"] if exact and exact in seen else MODES:
                ours = calculate(format, symbol, left, right, mode)
                assert same(ours, oracles[mode].operate(symbol, left, right)), (left, symbol, right)
            seen.add(exact)


@sweeps(FINITE, quick=FINITE)
def test_each_pair_of_operands_is_as_in_ml_dtypes(name, some):
    format, dtype = format_of(name), DTYPES[name]
    with numpy.errstate(all="ignore"):
        for left, right in some(itertools.product(finite_values(format), repeat=2)):
            for symbol, operation in OPERATIONS.items():
                if symbol != "/" or right:
                    theirs = operation(dtype(left), dtype(right))
                    assert same(calculate(format, symbol, left, right, "even"), theirs)


@sweeps(DTYPES, quick=DTYPES)
def test_each_word_goes_to_each_other_format_as_in_ml_dtypes(name, some):
    source = format_of(name)
    with numpy.errstate(all="ignore"):
        singles = dtype_values(name).astype(numpy.float32)
        for other, dtype in DTYPES.items():
            target, theirs = format_of(other), singles.astype(dtype).astype(float)
            for bits in some(range(len(singles))):
                if target.nan is not None or not math.isnan(singles[bits]):
                    assert same(target.value(recode(source, bits, target)), theirs[bits])


@pytest.mark.parametrize("name", DTYPES)
def test_each_name_in_ml_dtypes_is_an_alias(name):
    assert format_of(DTYPES[name].__name__) is format_of(name)


def test_a_bias_of_ones_own_is_as_in_ml_dtypes():
    text = built_in_text("e4m3fnuz").replace("bias = 8", "bias = 11")
    format = parse_engine("mine", text, "mine.toml").layout.float_format
    dtype = ml_dtypes.float8_e4m3b11fnuz
    for bits, theirs in enumerate(numpy.arange(256, dtype=numpy.uint8).view(dtype)):
        assert same(format.value(bits), theirs)
        assert same(convert(format, bits / 7), dtype(bits / 7))


def awkward_values(format, rng, how_many):
    """Subnormals, the edge of overflow, and ordinary values near enough to each other to tie."""
    one, span = format.bias << format.fraction_bits, 1 << format.fraction_bits
    ranges = [(0, 2 * span), (format.largest - span, format.largest), (one - span, one + span)]
    for _ in range(how_many):
        low, high = rng.choice([*ranges, (0, format.largest)])
        bits = rng.choice([low, high, rng.randint(low, high), rng.randint(low, high)])
        yield format.value(bits | rng.choice([0, format.sign_bit]))


@sweeps(WIDE, quick=["bfloat16", "binary32", "binary64"])
def test_ties_subnormals_and_overflows_in_wide_formats(name, some):
    format, rng = format_of(name), random.Random(11)
    oracles = {mode: Mpfr(format, mode) for mode in MODES}
    for left, right in some(itertools.pairwise(awkward_values(format, rng, 3000))):
        gap = Fraction(2) ** (format.scientific(format.bits(left))[1] - format.fraction_bits)
        tie = Fraction(left) + gap / 2
        digits = f"{rng.randrange(10**25)}e{rng.randint(-350, 300)}"
        for mode, oracle in oracles.items():
            for exact in (tie, tie + gap / 2**90, tie - gap / 2**90):
                assert same(
                    format.value(round_exact(format, exact, mode).bits), oracle.round(exact)
                )
            if mode != "away":
                assert same(convert(format, exact_literal(digits), mode), oracle.read(digits))
            for symbol in OPERATIONS if right else "+-*":
                ours = calculate(format, symbol, left, right, mode)
                assert same(ours, oracle.operate(symbol, left, right)), (left, symbol, right, mode)


@sweeps(["binary16", "binary32"], quick=["binary16", "binary32"])
def test_shortest_has_the_digits_that_numpy_gives(name, some):
    format, rng = format_of(name), random.Random(11)
    dtype = numpy.float16 if format.width == 16 else numpy.float32
    powers = range(0, format.infinity, 1 << format.fraction_bits)
    others = range(format.infinity)
    for bits in some([*powers, *rng.sample(others, min(len(others), 32_000))]):
        value = format.value(bits)
        assert float(shortest(value)) == float(numpy.format_float_scientific(dtype(value)))
