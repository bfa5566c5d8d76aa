import math
import operator
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ENGINES, bench_after, evaluate, result, vectors
from tests.strategies import integers_near_edges

EXACT = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "div": lambda a, b: math.trunc(Fraction(a, b)),
    "rem": lambda a, b: a - b * math.trunc(Fraction(a, b)),
}
RELATIONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


@pytest.mark.parametrize("engine", ["beam", "erjang"])
def test_every_result_recorded_from_erlang(engine):
    for line, kind, value in vectors("arithmetic"):
        has_non_number = any(word in line for word in ("true", "nil", '"'))
        expected = "badarg" if engine == "erjang" and has_non_number else value
        found_kind, found = result(line, engine)
        assert (found_kind.replace("bignum", "int"), found) == (kind, expected), line


@pytest.mark.parametrize(
    ("engine", "bits"), [("classic", 32), ("erjang", 32), ("beam", 60), ("ruby", 63)]
)
@given(a=integers_near_edges, b=integers_near_edges.filter(bool), op=st.sampled_from(list(EXACT)))
def test_integers_are_exact_and_small_whenever_they_fit(engine, bits, a, b, op):
    exact = EXACT[op](a, b)
    kind = "int" if -(2 ** (bits - 1)) <= exact < 2 ** (bits - 1) else "bignum"
    assert result(f"({op} {a}n {b}n)", engine) == (kind, str(exact))


@given(a=st.integers(-(2**62), 2**62 - 1), b=st.integers(-(2**62), 2**62 - 1))
def test_ocaml_wraps_at_63_bits(a, b):
    doubled = (2 * a * b % 2**64).to_bytes(8, "big")
    assert result(f"(* {a} {b})", "ocaml")[1] == str(
        int.from_bytes(doubled, "big", signed=True) // 2
    )


@pytest.mark.parametrize("engine", ["jsc", "spidermonkey", "v8", "luajit", "clox", "wren"])
@given(a=integers_near_edges, b=integers_near_edges, op=st.sampled_from("+-*"))
def test_engines_without_bignums_compute_as_doubles_do(engine, a, b, op):
    expected = EXACT[op](float(a), float(b))
    assert float(result(f"({op} {a} {b})", engine)[1]).hex() == expected.hex()


@given(a=integers_near_edges, b=integers_near_edges, op=st.sampled_from(list(RELATIONS)))
def test_ints_and_floats_compare_exactly(a, b, op):
    expected = RELATIONS[op](Fraction(a), Fraction(float(b)))
    assert result(f"({op} {a} {float(b)})", "erjang") == ("bool", str(expected).lower())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(+)", ("int", "0")),
        ("(*)", ("int", "1")),
        ("(+ 5)", ("int", "5")),
        ("(- 10 1 2)", ("int", "7")),
        ("(/ 6 3)", ("float", "2.0")),
        ("(/ -1 0)", ("float", "-inf")),
        (f"(+ 0.5 {10**400}n)", ("float", "inf")),
        ("(SUM 1 100)", ("int", "5050")),
        ("(sum 5 1)", ("int", "0")),
        ("(sum -3 3)", ("int", "0")),
        ("(fact 0)", ("int", "1")),
        ("(fact 30)", ("bignum", str(math.factorial(30)))),
        ("(fib 0)", ("int", "0")),
        ("(fib 1)", ("int", "1")),
        ("(fib 100)", ("bignum", "354224848179261915075")),
        ("(pow 0 0)", ("int", "1")),
        ("(pow -3 41)", ("bignum", str((-3) ** 41))),
        ("(pow 1.5 3)", ("float", "3.375")),
        ("(guard (+ 1 a))", ("null", "null")),
        ("(guard (div 1 0))", ("null", "null")),
        ("(guard (+ 1 2))", ("int", "3")),
        ("(+ (define x 2) x)", ("int", "4")),
        ("(+ (guard (- a)) 1)", ("error", "badarg")),
        ("(+ a)", ("error", "badarg")),
        ("(< 1 a)", ("error", "badarg")),
        ("(pow a 0)", ("error", "badarg")),
        ("(fact a)", ("error", "badarg")),
        ("(fact -1)", ("error", "badarith")),
        ("(fact 2.5)", ("error", "badarith")),
        ("(sum 1 inf)", ("error", "badarith")),
        ("(pow 2 -1)", ("error", "badarith")),
        ("(guard (fact 999999))", ("error", "limit")),
        ("(guard (+ 1)", ("error", "syntax")),
        ("(+ 1 2))", ("error", "syntax")),
        ("(+ 1 ())", ("error", "syntax")),
        ("(+ 1 (nope 2))", ("error", "syntax")),
        ("(div 1)", ("error", "syntax")),
        ("(define 1 2)", ("error", "syntax")),
        ("(define sum 2)", ("error", "syntax")),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_the_language(line, expected):
    assert result(line) == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_loops_run_in_every_engine(engine):
    for line, value in (("(sum 1 1000)", 500500), ("(fact 10)", 3628800), ("(fib 20)", 6765)):
        assert float(result(line, engine)[1]) == value


@pytest.mark.parametrize(
    ("engine", "line", "cost"),
    [
        ("classic", "(+ 8 -8 .1234)", (0, 0)),
        ("classic", "(+ 2147483647 1)", (1, 16)),
        ("classic", "(- 2147483648n 1)", (0, 0)),
        ("classic", "(fib 46)", (0, 0)),
        ("classic", "(sum 1 1000)", (0, 0)),
        ("erjang", "(sum 1 1000)", (1000, 16000)),
        ("erjang", "(+ 1 2 3)", (2, 32)),
        ("erjang", "(+ 2147483647 1)", (1, 80)),
        ("erjang", "(< 1 2)", (0, 0)),
        ("v8", "(+ 2147483647 1)", (1, 16)),
        ("ruby", "(* 1e77 10)", (1, 40)),
    ],
)
def test_costs(engine, line, cost):
    assert evaluate(line, engine).cost == cost


@pytest.mark.parametrize(
    ("line", "culprit"),
    [
        ("(+ 1 2 x 4)", "x"),
        ("(* x 2)", "x"),
        ("(div 7 (- 1 1))", "( - 1 1 )"),
        ("(rem 1.5 2)", "1.5"),
        ("(sum 1 y)", "y"),
        ("(+ 1 (* 2 3)", "("),
    ],
)
def test_an_error_blames_its_operand(line, culprit):
    outcome = evaluate(line)
    first, last = outcome.failure.blame
    assert " ".join(row.text for row in outcome.tokens[first : last + 1]) == culprit


def test_a_name_gives_its_word_and_a_failed_line_defines_nothing():
    bench = bench_after("(define big (pow 2 40))", "(+ (define lost 1) oops)", 'big lost "big"')
    big, lost, quoted = bench.session.rows[-3:]
    assert big.word == bench.session.entries[0].result.word
    assert (lost.meaning.kind, quoted.meaning.kind) == ("string", "string")


def test_numbers_past_pythons_digit_cap():
    digits = str(Decimal(math.factorial(3000)))
    assert result("(fact 3000)", "erjang") == ("bignum", digits)
    assert result(f"(+ {digits}n 0)") == ("bignum", digits)
    assert evaluate("(fact 3000)").result.meaning.brief == "41493596…000000 (9,131 digits)"
