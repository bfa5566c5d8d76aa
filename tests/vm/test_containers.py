"""Pairs, vectors and `total`. Sizes are those measured in the real engines."""

import json
import struct

import pytest

from nanviz import limits
from nanviz.definition.catalogue import find_engine
from nanviz.definition.loader import parse_engine
from nanviz.explain.steps import steps_of
from nanviz.memory.rows import pasted_row
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from tests.course_schemes import COURSE_ENGINES
from tests.helpers import EVERY_ENGINE, bench_after, evaluate, result

WITH_A_HEAP = [name for name, engine in EVERY_ENGINE.items() if not engine.layout.is_float_format]


def run(engine, *lines):
    runner = LineRunner(engine)
    return [runner.run(line, Progress(), must_evaluate=True) for line in lines][-1]


def engine_of(text):
    return parse_engine("mine", text, "mine.toml")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("(cons 1 2)", ("pair", "(1 . 2)")),
        ('(list 1 2.5 "x")', ("pair", '(1 2.5 "x")')),
        ("(cons 0 (list 1))", ("pair", "(0 1)")),
        ("(list)", ("null", "null")),
        ("(car (cdr (list 1 2 3)))", ("int", "2")),
        ("(vector)", ("vector", "#()")),
        ("(vector 1 (list 2 3) (vector))", ("vector", "#(1 (2 3) #())")),
        ("(iota 3 0.5)", ("vector", "#(0.5 1.5 2.5)")),
        ("(iota 2 -0.0)", ("vector", "#(-0.0 1.0)")),
        ("(ref (iota 3 2147483646) 2)", ("bignum", "2147483648")),
        ("(total (list 1 2 3.5))", ("float", "6.5")),
        ("(total (vector))", ("int", "0")),
        ("(total (list))", ("int", "0")),
        ("(TOTAL (Iota 100 1))", ("int", "5050")),
        ("(guard (car 1))", ("null", "null")),
    ],
)
def test_forms(line, expected):
    assert result(line) == expected


@pytest.mark.parametrize("engine", ["classic", "beam", "jsc"])
@pytest.mark.parametrize(
    "line",
    [
        *("(car 1)", "(cdr (list))", "(car (vector 1 2 3))", "(ref 1 0)", "(ref (vector) 0)"),
        *("(ref (vector 1) 1)", "(ref (vector 1) -1)", "(ref (vector 1) 0.5)", "(iota -1 0)"),
        *("(iota 1.5 0)", "(iota 2 x)", "(total 1)", '(total (list 1 "x"))'),
        *("(total (cons 1 (cons 2 3)))", "(total (vector 1 (vector 2) 3))"),
    ],
)
def test_a_wrong_type_or_index_is_badarg(line, engine):
    failure = evaluate(line, engine).failure
    assert (failure.code, failure.blame is not None) == ("badarg", True)


@pytest.mark.parametrize(
    ("engine", "line", "size"),
    [
        *[("beam", "(cons 1 2)", 16), ("beam", "(vector 1 2 3)", 32)],
        *[("ocaml", "(cons 1 2)", 24), ("ocaml", "(vector 1.5 2.5 3.5)", 32)],
        *[("ruby", "(vector 1 2 3)", 40), ("ruby", "(vector 1 2 3 4)", 72)],
        *[("ruby4", "(iota 3 0)", 40), ("ruby4", "(iota 8 0)", 80), ("ruby4", "(iota 78 0)", 640)],
        *[("spidermonkey", "(vector 1 2)", 56), ("spidermonkey", "(iota 6 0)", 88)],
        *[("luajit", "(vector 1 2)", 88), ("wren", "(vector 1 2)", 56)],
        *[("lua", "(vector 1 2)", 88), ("php", "(vector 1 2)", 216)],
        *[("cpython", "(vector 1 2)", 72), ("janet", "(vector 1 2)", 48)],
        *[("chrome", "(vector 1 2)", 32), ("chrome", "(vector 0.5 2)", 40)],
        *[("guile", "(cons 1 2)", 16), ("guile", "(vector 1 2)", 24)],
        *[("chez", "(cons 1 2)", 16), ("chez", "(vector 1 2)", 32)],
        *[("sbcl", "(cons 1 2)", 16), ("sbcl", "(vector 1 2 3)", 48)],
        *[("emacs", "(cons 1 2)", 16), ("spur", "(vector)", 16), ("ghuloum", "(cons 1 2)", 8)],
    ],
)
def test_sizes(engine, line, size):
    assert evaluate(line, engine).cost == (1, size)


def test_slots_are_real_words():
    body = evaluate("(vector 1 2 3)", "beam").result.meaning.block.bytes
    assert body == struct.pack("<4Q", 3 << 6, 0x1F, 0x2F, 0x3F)
    assert evaluate("(list 1)", "beam").result.meaning.block.bytes == struct.pack("<2Q", 0x1F, 0x3B)


@pytest.mark.parametrize("engine", ["v8", "chrome", "ocaml"])
def test_raw_doubles(engine):
    made = evaluate("(iota 3 0.5)", engine)
    assert made.result.meaning.block.bytes[-24:] == struct.pack("<3d", 0.5, 1.5, 2.5)
    assert made.cost.allocations == 1
    read = evaluate("(ref (iota 3 0.5) 1)", engine)
    assert (read.result.meaning.value, read.cost.allocations) == (1.5, 2)
    assert evaluate("(total (iota 1000 0.5))", engine).cost.allocations == 2
    assert not evaluate("(vector 0.5 x)", engine).result.meaning.block.raw


def test_v8_turns_smis_into_raw_doubles_and_ocaml_does_not():
    assert evaluate("(vector 1 2.5)", "v8").result.meaning.block.raw
    assert result("(ref (vector 1 2.5) 0)", "v8") == ("int", "1")
    assert not evaluate("(vector 1 2.5)", "ocaml").result.meaning.block.raw


@pytest.mark.parametrize("line", ["(iota 3 1e300)", "(vector 1e300 2e300 3e300)"])
@pytest.mark.parametrize(("engine", "step"), [("ruby", 40), ("erjang", 24), ("cpython", 32)])
def test_boxes_lie_side_by_side(line, engine, step):
    row = evaluate(line, engine).result
    first, second, third = (row.with_word(row.meaning.block.slot(i)).meaning for i in range(3))
    assert second.address - first.address == third.address - second.address == step


def test_other_forms_keep_their_addresses():
    before, after = (bench_after(f"(iota {n} 0.5)", "hello", engine="beam") for n in (1, 900))
    assert before.selected.word == after.selected.word


def test_cache_lines_in_json(nanviz):
    engines = "classic,lua,erjang,cpython"
    _, out, _ = nanviz("compare", "--json", "--engines", engines, "(total (iota 1000 0.5))")
    records = [json.loads(line) for line in out.splitlines()]
    assert {record["value"] for record in records} == {"500000.0"}
    # The header and the slots, and then the boxes: 24 bytes each in Erjang and 32 in CPython.
    sizes = [8 + 8_000, 56 + 16_000, 16 + 8_000 + 24_000, 56 + 8_000 + 32_000]
    assert [record["cache_lines"] for record in records] == [-(-size // 64) for size in sizes]
    assert "cache_lines" not in json.loads(nanviz("eval", "--json", "(iota 3 0)")[1])


@pytest.mark.parametrize("name", WITH_A_HEAP)
def test_every_engine_with_a_heap(name):
    for line in ("(total (list 1 2 3))", "(total (iota 3 1))", "(car (cdr (list 5 6)))"):
        outcome = evaluate(line, name)
        assert outcome.result.meaning.value == 6
        assert steps_of(outcome.trace)[-1].blocks == len(outcome.trace.heap)


@pytest.mark.parametrize("name", COURSE_ENGINES)
def test_a_course_scheme_works_or_says_why_not(name):
    engine = COURSE_ENGINES[name]
    kinds = {case.kind for case in engine.layout.cases}
    for line, needs in (("(total (list 1 2 3))", {"pair"}), ("(total (iota 3 1))", set())):
        outcome = run(engine, line)
        if kinds & {"vector", *needs}:
            assert outcome.result.meaning.value == 6
        else:
            assert f"{engine.name} has no" in outcome.failure.message


def test_a_float_format_refuses():
    assert "binary32 has no pairs" in evaluate("(list 1.5)", "binary32").failure.message


def test_with_no_null_and_no_bools_a_list_ends_in_zero():
    cases = '[[case]]\ntype="int"\nbits="payload tag=0"\n[[case]]\ntype="pair"\n'
    engine = engine_of(f'width = 32\n{cases}bits="address tag=1"')
    assert run(engine, "(list 1 2)").result.meaning.block.bytes[:4] == b"\2\0\0\0"
    assert run(engine, "(cdr (list 1))").result.word == 0
    assert run(engine, "(total (list 1 2))").result.meaning.value == 3


def test_short_addresses_run_out_with_a_message():
    cases = '[[case]]\ntype="int"\nbits="payload tag=0"\n[[case]]\ntype="vector"\n'
    engine = engine_of(f'{cases}bits="unused:48=0 address tag=1"')
    assert run(engine, "(total (iota 100 1))").result.meaning.value == 5050
    assert "outgrown" in run(engine, "(iota 5000 1)").failure.message


def test_classic_adds_its_tags_only_in_its_own_heap():
    row = evaluate("(vector 1)").result
    assert (row.word >> 48, row.meaning.kind) == (0x7FFF, "vector")
    assert "tag 7" in row.why and "Invalid" not in row.why
    assert pasted_row("", row.word, find_engine("classic")).meaning.kind == "invalid"
    assert bench_after("42", ":flip 49 50").selected.meaning.kind == "invalid"


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"(iota {limits.VECTOR_SLOTS + 1} 0)",
            "(iota 1e300 0)",
            "(iota 99999999999999999999n 0)",
        ),
        "(iota 100000 (pow 2 100000))",
    ],
)
def test_too_much_is_refused_before_it_is_made(line, monkeypatch):
    monkeypatch.setattr("nanviz.vm.container_forms.ContainerForms._counted", None)
    assert result(line) == ("error", "limit")


def test_printing_is_bounded():
    assert result("(iota 1000 0)")[1] == f"#({' '.join(map(str, range(32)))} …)"
    doubling = [f"(define v{n + 1} (list v{n} v{n} v{n}))" for n in range(60)]
    assert len(run(find_engine("classic"), "(define v0 1)", *doubling).result.meaning.text) < 200


def test_what_a_name_reaches_is_never_freed(nanviz):
    lines = ['(define xs (list 1.5 (vector "x" 2.5)))', "(iota 50 0.5)", "(car (cdr xs))"]
    _, out, _ = nanviz("eval", "--json", "--engine", "erjang", *lines)
    assert json.loads(out.splitlines()[-1])["value"] == '#("x" 2.5)'


def test_format_1_only_boxes_the_new_forms():
    bench = bench_after(":format 1", "(list 1 2)", "(+ (car 1) 2)")
    boxed, failed = bench.session.entries
    assert (boxed.result, boxed.failure, len(boxed.rows)) == (None, None, 5)
    assert failed.failure.message.startswith("car is not an operator")


@pytest.mark.parametrize("format_", [1, 2])
def test_a_new_operator_can_be_a_name(format_):
    bench = bench_after(f":format {format_}", "(define vector 7)", "(+ vector 1)")
    assert bench.selected.meaning.value == 8


def test_iota_rounds_as_the_engine_adds(nanviz):
    def item(*options):
        return json.loads(nanviz("eval", "--json", *options, "(ref (iota 3 0.1) 2)").out)["value"]

    (single,) = struct.unpack("f", struct.pack("f", 2.1))
    assert item("--engine", "sbcl") == repr(single)
    assert (item(), item("--round", "down")) == ("2.1", "2.0999999999999996")
