"""Each engine adds in its own way, and the trace shows what it did."""

import struct
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.explain.steps import steps_of
from nanviz.vm import tag_dispatch
from tests.helpers import EVERY_ENGINE, bench_after, evaluate, result

BY_TAGS = [name for name, engine in EVERY_ENGINE.items() if engine.addition.test != "dispatch"]
WITH_INTS = [name for name in BY_TAGS if EVERY_ENGINE[name].addition.int_case]


def steps(line, engine):
    return steps_of(evaluate(line, engine).trace)


@pytest.mark.parametrize(
    ("engine", "phases", "words"),
    [
        ("ruby", "test compute check result", "a + (b - 1)"),
        ("beam", "test compute check result", "(left & right & 0xf) == 0xf"),
        ("ocaml", "compute result", "a + b - 1"),
        ("v8", "test test compute check result", "a + b on the tagged words"),
        ("jsc", "test test unbox unbox compute check box result", "20 + 22 = 42 in 32 bits"),
    ],
)
def test_the_short_cut_of_each_engine(engine, phases, words):
    trace = steps("(+ 20 22)", engine)
    assert " ".join(step.phase for step in trace) == phases
    assert any(words in step.text for step in trace)


def test_clox_asks_about_strings_first_and_starts_on_the_right():
    first, second, third, *_ = steps("(+ 1 2)", "clox")
    assert "strings" in first.text
    assert (second.text[:6], third.text[:5]) == ("(right", "(left")
    assert "strings" not in steps("(* 1 2)", "clox")[0].text


@pytest.mark.parametrize("engine", BY_TAGS)
def test_only_engines_that_use_double_dispatch_show_it(engine):
    for line in ("(+ 1 2)", "(* 1 2)", "(- 1)", "(< 1 2)"):
        assert not [step for step in steps(line, engine) if "dispatch" in step.phase]


def test_rubys_words_are_added_bit_under_bit():
    rows = dict(steps("(+ 20 22)", "ruby")[1].subject.rows)
    assert rows == {"carry": 0b1010000, "a": 41, "b-1": 44, "sum": 85}


def test_the_overflow_flag_sends_ruby_to_bignums():
    _, added, checked, *_ = steps(f"(+ {2**62 - 1} 1)", "ruby")
    assert added.subject.bits.to_bytes(8, "little") == struct.pack("<q", -(2**63) + 1)
    assert "flag is set" in checked.text
    assert result(f"(+ {2**62 - 1} 1)", "ruby") == ("bignum", str(2**62))


def test_the_result_comes_from_the_sum_that_is_shown(monkeypatch):
    monkeypatch.setattr(tag_dispatch, "_terms", lambda formula, a, b, tag: (a, b + 1, 0))
    assert result("(+ 20 22)", "ruby") == ("int", "43")


@pytest.mark.parametrize("name", WITH_INTS)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_a_sum_is_exact_or_follows_the_engines_rule(name, data):
    rules, payload = EVERY_ENGINE[name].numbers, EVERY_ENGINE[name].addition.int_case.payload
    edges = st.sampled_from([payload.smallest, payload.largest, -1, 1])
    a, b = (data.draw(edges | st.integers(payload.smallest, payload.largest)) for _ in "ab")
    half = 2 ** (rules.int_bits - 1)
    expected = ("int", str(a + b))
    if not -half <= a + b < half:
        expected = {
            "bignum": ("bignum", str(a + b)),
            "float": ("float", repr(float(a) + float(b))),
            "wrap": ("int", str((a + b + half) % (2 * half) - half)),
            "error": ("error", "badarith"),
        }[rules.overflow]
    assert result(f"(+ {a}n {b}n)", name) == expected


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('test = "or"', "all zeros"),
        ('sum = "a + b"', "would not give"),
        ('check = "none"', "wrap"),
        ('check = "range"', "payloads"),
    ],
)
def test_a_way_of_adding_that_cannot_work_is_refused(nanviz, table, cause):
    Path("mine.toml").write_text(f'[[case]]\ntype="int"\nbits="payload tag=1"\n[addition]\n{table}')
    status, _, err = nanviz("eval", "--engine", "mine.toml", "1")
    assert status == 1
    assert "mine.toml: [addition]: " in err
    assert cause in err


@pytest.mark.parametrize("step", ["dispatch", "unbox", "9"])
def test_a_lesson_in_format_1_may_name_a_step_of_double_dispatch(step):
    view = bench_after(":format 1", "(+ 1 2)", f":trace {step}", engine="ocaml").view
    assert view.steps[view.cursor].phase == "compute"
