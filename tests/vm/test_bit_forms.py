"""Boxing and unboxing by hand, and the pointers that can be forged that way."""

import json
import random

import pytest

from nanviz.explain.steps import steps_of
from nanviz.render.memory_map import memory_picture
from nanviz.render.transcript import entry_lines
from nanviz.render.word import detail_lines, word_card
from tests.helpers import EVERY_ENGINE, bench_after, evaluate, result

RING = "(cons 1 (word 0x7ffe400000000000))"


@pytest.mark.parametrize(
    ("engine", "line", "expected"),
    [
        ("classic", "(bits 42)", ("bignum", str(0x7FF900000000002A))),
        ("classic", "(bits 1.5)", ("bignum", str(0x3FF8000000000000))),
        ("classic", "(word 0x7ff900000000002a)", ("int", "42")),
        ("classic", "(word (| (<< 0x7ff9 48) 42))", ("int", "42")),
        ("classic", "(word (^ (bits 1.5) (<< 1 63)))", ("float", "-1.5")),
        ("classic", "(>> -5 1)", ("int", "-3")),
        ("classic", "(& -1 255)", ("int", "255")),
        ("classic", "(<< 0 99999999999999999999)", ("int", "0")),
        ("classic", "(>> 5 99999999999999999999)", ("int", "0")),
        ("jsc", "(bits 42)", ("bignum", str(0xFFFE00000000002A))),
        ("jsc", "(& (bits 42) 0xffffffff)", ("int", "42")),
        ("ruby", "(>> (bits 21) 1)", ("int", "21")),
        ("ocaml", "(word (| (<< -3 1) 1))", ("int", "-3")),
        ("ocaml", "(word 0xffffffffffffffff)", ("int", "-1")),
        ("clox", "(word 0x7ffc000000000003)", ("bool", "true")),
        ("clox", "(>> (bits 1.5) 52)", ("float", "1023.0")),
        ("lua", "(>> (bits 1.5) 64)", ("int", "19")),
        ("binary32", "(word 0xC0F00000)", ("float", "-7.5")),
    ],
)
def test_by_hand(engine, line, expected):
    assert result(line, engine) == expected


@pytest.mark.parametrize(
    ("engine", "line", "code"),
    [
        ("classic", "(& 1.5 1)", "badarg"),
        ("classic", "(& x 1)", "badarg"),
        ("classic", "(<< 1 -1)", "badarg"),
        ("classic", "(word 0x10000000000000000)", "badarg"),
        ("classic", "(word 1e18)", "badarg"),
        ("classic", "(<< 1 999999999999)", "limit"),
        ("chrome", "(word 0x100000000)", "badarg"),
        ("clox", "(bits 0.1)", "badarith"),
        ("binary32", "(bits 0.1)", "badarith"),
        ("ocaml", "(bits -1)", "badarith"),
    ],
)
def test_nothing_is_rounded_or_cut(engine, line, code):
    assert result(line, engine) == ("error", code)


@pytest.mark.parametrize("name", EVERY_ENGINE)
def test_word_undoes_bits(name):
    outcome = evaluate("(word (bits 1))", name)
    assert outcome.result.meaning.value == 1


@pytest.mark.parametrize("engine", ["classic", "beam", "v8", "lua"])
def test_a_forged_pointer_dangles(nanviz, engine):
    forged = "(word (^ (bits (vector 1 2)) 0x1000))"
    record = json.loads(nanviz("eval", "--json", "--engine", engine, forged)[1])
    assert (record["value"], record["dangling"]) == (None, True)
    failure = evaluate(f"(total {forged})", engine).failure
    assert failure.code == "badarg" and "dangling" in failure.message


def test_a_forged_ring_ends():
    assert result(RING)[1] == "(1 . <cycle>)"
    assert "comes back on itself" in evaluate(f"(total {RING})").failure.message
    bench = bench_after(RING, ":memory", ":slot +1000000000")
    assert "↺" in "".join(line.plain for line in memory_picture(bench.view, 80, 12).lines)


@pytest.mark.parametrize("name", EVERY_ENGINE)
@pytest.mark.sample(12)
def test_no_forged_word_breaks_anything(name):
    engine, chance = EVERY_ENGINE[name], random.Random(name)
    cases = engine.layout.cases
    real = [row.word for row in bench_after('(list 1 "x" 1e300)', engine=name).session.rows]
    words = [c.test.match | (chance.getrandbits(engine.width) & ~c.test.mask) for c in cases]
    words += [word ^ (1 << chance.randrange(min(8, engine.width))) for word in real[-3:]]
    bench = bench_after('(list 1 "x" 1e300)', engine=name)
    for word in words:
        for form in ("{}", "(+ {} 1)", "(< 1 {})", "(total (list {}))", "(vector 0.5 {})"):
            bench.enter(form.format(f"(word {word:#x})"))
            entry = bench.session.entries[-1]
            assert entry.failure is None or entry.failure.code in ("badarg", "badarith", "syntax")
            assert entry_lines(bench.session, entry, 80)
            if trace := bench.session.traces.get(entry.number):
                assert steps_of(trace)
            if form == "{}":
                assert entry.result.word == word
                assert word_card(entry.result, 80) + detail_lines(entry.result, 80)
