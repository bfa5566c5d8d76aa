"""The engines of the gallery against words, sizes and results seen in the real ones."""

import json
import re

import pytest

from nanviz.definition.catalogue import families
from nanviz.memory.heap import Heap
from nanviz.memory.likelihood import Odds, odds
from nanviz.memory.rows import pasted_row
from nanviz.vm.boxer import Boxer
from tests.helpers import ENGINES, EVERY_ENGINE, bench_after, evaluate, result, vectors

ROWS = [row[:4] for row in vectors("gallery")]
STALE = 0x5652_E368_AF70

# The sources that are not nanviz's literals, in nanviz. With None, the word can only be decoded.
LINES = {
    "2**31": "2147483648", "1<<31": "2147483648", "2**62": "(pow 2 62)", "1<<62": "(pow 2 62)",
    "2**62-1": "4611686018427387903", "(1<<62)-1": "4611686018427387903",
    "-2**62": "-4611686018427387904", "-(1<<62)": "-4611686018427387904",
    "-2**62-1": "-4611686018427387905", "-(1<<62)-1": "-4611686018427387905",
    "2.0**-255": repr(2.0**-255), "2.0**-254": repr(2.0**-254),
    "2.0**256": repr(2.0**256), "2.0**257": repr(2.0**257),
    "var a=2147483647;a+1": "(+ 2147483647 1)", "var a=.5;a+a": "(+ .5 .5)",
    "var a=.5;a-a": "(- .5 .5)", "var a=0;a/a": "(/ 0 0)", "0/0": "(/ 0 0)",
    "var a=Infinity;a-a": "(- inf inf)", "Infinity-Infinity": "(- inf inf)",
    "math.maxinteger": str(2**63 - 1), "PHP_INT_MAX": str(2**63 - 1),
    "math.mininteger": str(-(2**63)), "PHP_INT_MIN": str(-(2**63)),
    "math.maxinteger+1": f"(+ {2**63 - 1} 1)", "PHP_INT_MAX+1": f"(+ {2**63 - 1} 1)",
    "PHP_INT_MIN-1": f"(- {-(2**63)} 1)",
    "#t": "true", "#f": "false", "t": "true", "'()": "null", "#nil": "nil", "'hi'": "hi",
    "(if #f #f)": "unspecified", "the-eof-object": "eof", "(eof-object)": "eof", "(void)": "void",
    "$a": "#\\a", "#\\nul": "#\\x0", "(code-char 0)": "#\\x0", "(code-char 955)": "#\\λ",
    '(chr "a")': "97", "?a": "97", "?λ": "955", 'base-string "hi"': "hi", 'str_repeat("h",2)': "hi",
    **dict.fromkeys(("Float::INFINITY", "math/inf", "math.huge", "+inf.0", "1.0e+INF"), "inf"),
    **dict.fromkeys(("Float::NAN", "math/nan", "+nan.0", "0.0e+NaN", "single nan"), "nan"),
    "single inf": "inf", "-Float::INFINITY": "-inf", "math/-inf": "-inf",
    "('x'):rep(41)": None, "2n**64n": None, "2n**63n": None, "2n**31n": None, "BigInt(5)": None,
}  # fmt: skip
ONLY_DECODED = ("symbol", "symbol*", "internal", "short-bigint")
MADE_ON_THE_HEAP = ("int*", "bignum*", "float*", "string*")
TYPES = {
    "float32": "float", "short-bigint": "bignum", "keyword": "symbol", "array": "vector",
    "tuple": "vector",
    **dict.fromkeys(("table", "struct", "buffer", "function", "cfunction", "abstract"), "object"),
    **dict.fromkeys(("fiber", "userdata", "thread", "resource"), "object"),
}  # fmt: skip


def word_of(text, stale=0):
    tag, _, payload = text.rpartition(":")
    return (int(tag or "0", 16) << 64) | (stale if payload == "any" else int(payload, 16))


def rows_where(wanted):
    rows = [row for row in ROWS if wanted(*row)]
    return pytest.mark.parametrize(("name", "source", "text", "kind"), rows)


@rows_where(lambda name, *_: name != "cpython")
def test_a_real_word_decodes_as_what_it_is(name, source, text, kind):
    engine = EVERY_ENGINE[name]
    row = pasted_row(source, word_of(text, STALE), engine)
    expected = TYPES.get(kind.rstrip("*"), kind.rstrip("*"))
    assert row.meaning.kind in ((expected, "pointer") if kind.endswith("*") else (expected,))
    assert (row.meaning.address is not None) == kind.endswith("*")
    assert not row.why_unlikely


@rows_where(
    lambda name, source, text, kind: (
        name != "cpython"
        and LINES.get(source, source)
        and (source in ("t", "nil") or kind not in ONLY_DECODED)
        and (source == "t" or kind in MADE_ON_THE_HEAP or not kind.endswith("*"))
    )
)
def test_the_same_source_gives_the_same_word(name, source, text, kind):
    layout, ours = EVERY_ENGINE[name].layout, evaluate(LINES.get(source, source), name).result
    if kind in MADE_ON_THE_HEAP:
        assert ours.meaning.block.shape.kind == kind.rstrip("*")
        assert layout.case(ours.word) == layout.case(word_of(text))
    else:
        assert ours.word == word_of(text)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("quickjs", "0x7:0xfffffffffffffffb", -5),
        ("quickjs", "0x7:0x7fffffffffffffff", 2**63 - 1),
        ("quickjs32", "0x00000007fffffffb", -5),
        ("ruby4", "0x2b0c", ord("+")),
        ("mruby", "0x0000000c0000001c", 12),
        ("hermes", "0xfffb80001000026e", 0x1000026E),
    ],
)
def test_the_payload_of_a_word_that_nanviz_never_makes(name, text, value):
    assert pasted_row(text, word_of(text), EVERY_ENGINE[name]).meaning.value == value


@rows_where(lambda name, source, text, kind: name == "cpython" and "bool" not in kind)
def test_cpythons_blocks(name, source, text, kind):
    value = eval(source)
    meaning = evaluate(repr(value), name).result.meaning
    assert f"{meaning.kind}-block-{meaning.block.size}B" == kind
    assert meaning.text == repr(value)


def test_cpython_allocates_nothing_from_minus_5_to_256():
    costs = [evaluate(f"(+ {n} 0)", "cpython").cost for n in (-6, -5, 256, 257)]
    assert costs == [(1, 28), (0, 0), (0, 0), (1, 28)]
    one, two, also_two = (evaluate(line, "cpython").result for line in ("1", "2", "(+ 1 1)"))
    assert (two.word - one.word, also_two.word) == (32, two.word)
    assert result("(* 4294967296 4294967296)", "cpython") == ("int", str(2**64))
    assert result("(pow 3 99999999)", "cpython")[0] == "error"


@pytest.mark.parametrize(
    ("name", "token", "size"),
    [
        *(("ruby4", "x" * n, size) for n, size in [(15, 40), (16, 80), (55, 80), (615, 640)]),
        ("ruby4", "x" * 616, 657), ("ruby4", "1e300", 40),
        ("ruby4", str(2**64), 40), ("ruby4", str(2**128), 80),
        ("chrome", "1.5", 12), ("chrome", "four", 16), ("quickjs", "hi", 19), ("janet", "hi", 27),
        ("hermes", "hi", 16), ("mruby", "x" * 27, 40), ("mruby", "x" * 28, 69),
        ("mruby", str(2**62), 40), ("guile", "1.5", 16), ("guile", str(2**64), 40),
        ("chez", "hi", 16), ("chez", "λλλ", 32), ("sbcl", "1.5d0", 16), ("sbcl", str(2**62), 16),
        ("sbcl", str(2**63), 32), ("sbcl", str(-(2**63)), 16), ("emacs", "1.5", 8),
        ("emacs", str(2**61), 32), ("spur", "1e300", 16), ("lua", "hi", 27), ("php", "hi", 32),
        ("cpython", "hi", 51),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_block_sizes(name, token, size):
    heap = Heap(EVERY_ENGINE[name])
    Boxer(EVERY_ENGINE[name], heap).read(token)
    assert heap.size == size


BADARITH = ("error", "badarith")


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [
        ("mruby", f"(+ {2**62} {2**62 - 1})", ("int", str(2**63 - 1))),
        ("mruby", f"(+ {2**62} {2**62})", BADARITH),
        ("chrome", "(+ 1073741823 1)", ("float", "1073741824.0")),
        ("libjs", "(+ 0.5 0.5)", ("int", "1")),
        ("quickjs", "(- -2147483647 1)", ("int", "-2147483648")),
        ("ghuloum", "(+ 536870911 1)", ("int", "-536870912")),
        ("gambit", f"(+ {2**60 - 1} 1)", ("bignum", str(2**60))),
        ("php", f"(/ {2**53 + 1} 1)", ("int", str(2**53 + 1))),
        ("php", "(/ 7 2)", ("float", "3.5")),
        ("php", "(/ 1.5 0.0)", BADARITH),
        ("lua", "(/ 6 2)", ("float", "3.0")),
        ("cpython", "(/ -9007199254740993 -910152645667269110)", ("float", "0.009896361118785143")),
        ("cpython", "(/ 0 -5)", ("float", "-0.0")),
        ("cpython", "(+ 0.5 (pow 2 1024))", BADARITH),
        ("cpython", "(/ (pow 2 1030) 3)", BADARITH),
        ("guile", "(/ (pow 2 80) 2)", ("bignum", str(2**79))),
        ("guile", "(/ 1.5 0)", BADARITH),
        ("guile", "(/ 1 0.0)", ("float", "inf")),
        ("chez", "(/ 1.5 0)", ("float", "inf")),
        ("chez", "(/ 1 0)", BADARITH),
        ("sbcl", "1e300", ("float", "1e+300")),
        ("sbcl", "(< 2 1)", ("null", "nil")),
        ("emacs", "(< 2 1)", ("null", "nil")),
    ],
)
def test_number_rules(name, line, expected):
    assert result(line, name) == expected


@pytest.mark.parametrize(
    ("name", "exponents"),
    [
        ("ruby4", [*range(768, 1280)]),
        ("mruby", [*range(768, 1280)]),
        ("spur", [*range(896, 1152)]),
        ("gambit", [*range(256), *range(768, 1280), *range(1792, 2047)]),
    ],
)
def test_which_doubles_stay_in_the_word(name, exponents):
    layout = EVERY_ENGINE[name].layout
    cases = layout.cases_of("float")
    assert [e for e in range(2047) if layout.try_to_box(cases, (e << 52) | 99)] == exponents


def test_the_list_has_all_29_and_fits_a_projector(nanviz):
    names = [engine.name for family in families().values() for engine in family]
    assert names[:2] == ["classic", "erjang"]
    assert sum(not EVERY_ENGINE[name].layout.is_float_format for name in names) == 29
    assert len(ENGINES) == 11
    assert max(map(len, nanviz("engines").out.splitlines())) <= 80


# The order of `decode --engine all`


def test_a_clox_pointer_puts_clox_first(nanviz):
    lines = nanviz("decode", "--json", "--engine", "all", "0xfffc5555555592a0").out.splitlines()
    assert [json.loads(line)["engine"] for line in lines[:2]] == ["clox", "wren"]


def test_nearly_every_real_word_puts_its_own_engine_in_the_top_rank():
    """The rest are words that someone made in order to be odd, such as a subnormal."""
    rows = [row for row in vectors("words") + ROWS if re.fullmatch("0x[0-9a-f]+", row[2])]
    rows = [row for row in rows if row[0] != "cpython"]
    beaten, beaten_pointers = 0, 0
    for name, _, text, *_ in rows:
        word, engine = int(text, 16), EVERY_ENGINE[name]
        own = pasted_row(text, word, engine)
        rivals = [other for other in EVERY_ENGINE.values() if other.width == engine.width]
        best = min(odds(pasted_row(text, word, other)) for other in rivals)
        # A small word is a constant somewhere, and that says nothing against an everyday value.
        if odds(own) > max(best, Odds.EVERYDAY):
            beaten += 1
            beaten_pointers += (own.meaning.address or 0) >= 2**46
    assert beaten < len(rows) / 20
    assert not beaten_pointers


@pytest.mark.parametrize(("name", "tags"), [("php", range(11, 15)), ("lua", [0x20])])
def test_tags_that_an_engine_keeps_for_itself_are_not_invalid(name, tags):
    assert {EVERY_ENGINE[name].layout.case(tag << 64).kind for tag in tags} == {"internal"}


def test_spidermonkey_reads_only_the_low_bit_of_a_bool():
    layout = EVERY_ENGINE["spidermonkey"].layout
    assert "reads false" in layout.explain(0xFFF9000000000002)
    assert "reads true" in layout.explain(0xFFF9000000000003)


def test_a_compressed_pointer_is_decoded_with_its_base(nanviz):
    run = nanviz("decode", "--brief", "--engine", "chrome", "0x2bba0024aa7d", "0x2bba00000011")
    assert run.out == "0x0024aa7d  pointer 0x2bba0024aa7c\n0x00000011  undefined\n"
    assert nanviz("decode", "--engine", "chrome", "0x2bba00000054").status == 1
    assert nanviz("decode", "--engine", "ghuloum", "0x2bba0024aa79").status == 1
    bench = bench_after(":decode 0x2bba0024aa7d", engine="chrome")
    assert bench.session.entries[0].line == ":decode 0x2bba0024aa7d"
