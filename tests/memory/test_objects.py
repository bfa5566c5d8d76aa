"""One table makes an object and reads it. The recorded bytes are those of the real engines."""

import json
import random
import re
import struct

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.memory.foreign import ForeignMemory
from nanviz.memory.values import decode
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from tests.helpers import bench_after, course, evaluate, vectors

INT_AND_POINTER = """
[[case]]
type = "int"
bits = "payload tag=0"
[[case]]
type = "pointer"
bits = "address tag=001"
"""
# A long binary is shared, which nanviz only reads.
RECORDED = [row for row in vectors("objects") if row[::3] != ["beam", "118"]]


def engine_with(tables, before=""):
    return parse_engine("mine", before + INT_AND_POINTER + tables, "mine.toml")


def last(engine, *lines):
    runner = LineRunner(find_engine(engine) if isinstance(engine, str) else engine)
    return [runner.run(line, Progress(), must_evaluate=True) for line in lines][-1]


def as_a_process(heap):
    memory = {block.start + at: byte for block in heap for at, byte in enumerate(block.bytes)}

    def read(address, size):
        found = [memory.get(at) for at in range(address, address + size)]
        return None if None in found else bytes(found)

    return ForeignMemory(heap.engine, read)


@pytest.mark.parametrize(
    ("engine", "line", "offset", "size", "pattern", "apart"), RECORDED, ids=lambda text: text[:14]
)
def test_the_bytes_are_the_real_engines(engine, line, offset, size, pattern, apart):
    block = evaluate(line, engine).result.meaning.block
    assert block.start - block.address == int(offset)
    assert re.match(pattern + apart, block.bytes.hex())
    # Guile's collector rounds up to 16, and BEAM's strings are given room for a NUL.
    slack = {"guile": -8, "beam": 8 * line.startswith('"')}.get(engine, 0)
    assert block.size in (int(size), int(size) + slack)


@pytest.mark.parametrize(
    "engine", ["beam", "classic", "clox", "guile", "lua", "luajit", "ocaml", "ruby"]
)
def test_what_is_written_reads_back_with_no_index(engine):
    rng, runner = random.Random(1), LineRunner(find_engine(engine))
    lines = [f"(iota {length} 0)" for length in (0, 1, 3, 4, 20)] + ["(vector 1e300 -0.0)"]
    lines += [f'"{"é" * length}"' for length in (0, 3, 4, 11, 12, 20, 21, 90) if engine != "guile"]
    lines += [f"{rng.choice('+-')}{rng.getrandbits(bits) | 1 << bits}n" for bits in (63, 190, 500)]
    rows = [runner.run(line, Progress(), must_evaluate=True).result for line in lines]
    process = as_a_process(runner.heap)
    rows = [row for row in rows if row and row.layout is row.engine.layout]
    rows = [row for row in rows if not row.meaning.block or row.meaning.block.shape.is_read]
    assert len(rows) >= 8
    for row in rows:
        assert decode(row.word, row.engine, process).value == row.meaning.value


def test_a_real_process_is_lent_no_added_case():
    row = evaluate("(cons 1 2)").result
    assert decode(row.word, row.engine, as_a_process(row.memory.heap)).kind == "invalid"


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("forest_flame", "(vector false true 17)", [0, 3, 3, 7, 34]),
        ("garter", "(vector 5 6)", [4, 10, 12, 0]),
        ("garter", "(make closure 2 7 8)", [4, 0, 4, 14, 16, 0]),
        ("garter_raw", "(make closure 7)", [0, 0, 1, 14]),
        ("iniquity", "(cons 1 2)", [32, 16]),
        ("iniquity", "(make box #t)", [0x18]),
        ("iniquity", "(set! (cons 1 2) 0 '())", [32, 0x98]),
        ("iniquity", '"aλ"', [2, 0x3BB_0000_0061]),
        ("eoc", "(vector 1 2)", [0b101, 9, 17]),
    ],
)
def test_a_courses_object_word_by_word(nanviz, name, line, words):
    record = json.loads(nanviz("eval", "--json", "--engine", course(name), line).out)
    assert record["block"]["bytes"] == struct.pack(f"<{len(words)}Q", *words).hex()
    assert record["block"]["address"] == record["address"]


def test_a_plain_object_has_a_name_and_slots(nanviz):
    out = nanviz(
        "eval", "--json", "--engine", course("iniquity"), "(make BOX 5)", "(ref (make box 5) 0)"
    )
    box, five = map(json.loads, out.out.splitlines())
    assert (box["type"], box["name"], box["value"]) == ("object", "box", "#<box 5>")
    assert five["value"] == "5"


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("iniquity", "(make box 1 2)", "a box has 1 slot, and this gives 2"),
        ("iniquity", "(make crate 1)", "can make no crate; it can make box, pair, vector"),
        ("garter", "(make closure)", "a closure has at least 1 slot"),
        ("eoc", "(iota 64 0)", "too long for any vector"),
        ("garter", "(set! (vector 1) 1 2)", "there is no slot 1"),
        ("garter", "(set! 4 0 2)", "the int 4 is not a vector"),
    ],
)
def test_a_form_that_cannot_be_done_says_why(name, line, message):
    assert message in last(course(name), line).failure.message


def test_raw_doubles_take_only_what_they_can_hold():
    assert last("v8", "(set! (vector 1.5 2) 0 7)").result.meaning.value == "#(7.0 2.0)"
    assert "raw doubles" in last("ocaml", "(set! (vector 1.5) 0 7)").failure.message


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        (["(define p (list 1 2))", "(set! (cdr p) 1 p)"], "(2 1 . <cycle>)"),
        (["(define v (vector 1 2))", "(set! v 0 v)"], "#(<cycle> 2)"),
        (["(define y (vector 1))", "(vector y y)"], "#(#(1) #(1))"),
    ],
)
def test_a_cycle_prints_finitely_and_sharing_is_none(lines, printed):
    assert last("classic", *lines).result.meaning.value == printed


def test_an_old_row_shows_what_it_showed():
    session = bench_after("(define v (vector 1 2))", "(set! v 0 8)", "(set! v 0 9)").session
    shown = [entry.result.meaning.value for entry in session.entries]
    assert shown == ["#(1 2)", "#(8 2)", "#(9 2)"]


def test_a_line_that_passes_a_limit_undoes_its_stores():
    lines = "(define v (vector 1))", "(vector (set! v 0 2) (sum 1 999999999))", "(ref v 0)"
    assert last("classic", *lines).result.meaning.value == 1


@pytest.mark.parametrize("start", [0x100, 0x1000_0000, 0x5555_5555_A000, 0x7F00_0000_0000])
def test_heap_start_is_the_first_byte_of_the_first_value(start):
    engine = engine_with("", f"heap_start = {start}\n")
    assert last(engine, "(vector 1 2)").result.meaning.block.start == start
    assert last(engine, '"abc"').result.meaning.block.start == start


def test_empty_objects_have_addresses_of_their_own():
    engine = engine_with("[block.string]\nterminated = false\n[block.vector]\nheader = 0")
    rows = LineRunner(engine).run('"" "a"', Progress()).tokens
    assert [row.meaning.value for row in rows] == ["", "a"]
    assert last(engine, "(vector (vector) (vector 1))").result.meaning.value == "#(#() #(1))"


def test_scheme_spellings_are_read_where_there_are_characters():
    assert last("chez", "(cons #t #F)").result.meaning.value == "(true . false)"
    assert last("chez", "(cons 1 '())").result.meaning.value == "(1)"
    assert last("chez", "'()").result.word == find_engine("chez").empty_list
    assert last("classic", "(cons #t #f)").result.meaning.value == '("#t" . "#f")'
    assert last("chez", "(+ (car (list 1 '())) #t)").failure.blame == (12, 12)


def test_any_block_can_be_selected_by_its_address():
    bench = bench_after("(list 1 2 3)", ":block 0x400000000000")
    assert bench.selected.meaning.value == "(3)"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('fields = ["a: word"]', "give it a type"),
        ('name = "x"', "give 1 to 32 fields"),
        ('name = "x"\nfields = ["a word"]', "is not a field"),
        ('name = "x"\nfields = ["a: wrod"]', "did you mean word"),
        ('name = "x"\nfields = ["a: word", "a: u8"]', "two fields are named a"),
        ('name = "x"\nfields = ["a: word[n]", "n: u64"]', "n must come before a"),
        ('name = "x"\nfields = ["size: u64", "a: word[n]"]', "no integer field n"),
        ('name = "x"\nfields = ["a: u8=256"]', "does not fit in 8 bits"),
        ('name = "x"\nfields = ["a: *word"]', "needs a count"),
        ('name = "x"\nfields = ["a: {n:3 m:4}"]', "add up to 7 bits"),
        ('name = "x"\nfields = ["gc: f64"]', "gc must be one free integer"),
        ('name = "x"\nfields = ["a: word"]\npoints_at = "b"', "points_at cannot be b"),
        ('name = "x"\nfields = ["a: word"]\ncase = "y"', "no case with an address is named y"),
        ('type = "pair"\nfields = ["a: word"]', "a pair needs two slots"),
        ('type = "vector"\nfields = ["n: u64"]', "a vector needs slots"),
        ('type = "string"\nfields = ["text: char[]"]', 'a field like "data: char'),
    ],
)
def test_a_mistake_in_a_table_is_named(table, message):
    with pytest.raises(NanvizError, match=re.escape(message)):
        engine_with(f"[[object]]\n{table}")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sample(1)
def test_random_tables_are_refused_or_work(seed):
    rng, loaded = random.Random(seed), 0
    names = ["data", "length", "size", "gc", "car", "cdr", "items"]
    kinds = ["word", "word", "link", "u8", "i16", "u64", "f64", "char", "address", "u32=6"]
    kinds += ["u64=length", "address=data", "{size tag:8=3}", "{length:3 negative:1 rest:4}"]
    items, counts = ("word", "char", "u32", "f64", "link"), ("", 0, 2, "length", "size")
    kinds += [f"{star}{kind}[{count}]" for star in ("", "*") for kind in items for count in counts]
    extras = ["", "", "", "align = 16", "least = 40", "inline = 3", "slots = [16, 32]", "skip = 1"]
    extras += ["padded = true", "terminated = true", 'points_at = "data"', "digit = 9"]
    lines = ["(vector)", "(iota 9 0)", "(cons 1 2)", '"héllo"', "(make x 1)", "(vector 1.5)"]
    lines += ["(set! (make x 1 2) 1 3)", "(- 0 (pow 7 80))", "2.5", "(total (list 1 2))"]
    for _ in range(2500):
        fields = [f"{name}: {rng.choice(kinds)}" for name in rng.sample(names, rng.randint(1, 3))]
        kind = rng.choice(
            ["string", "float", "int", "bignum", "pair", "vector", "symbol", "object"]
        )
        table = f'type = "{kind}"\nname = "x"\nfields = {fields}\n{rng.choice(extras)}'
        overflow = '[numbers]\noverflow = "bignum"\n' * (kind == "bignum")
        try:
            runner = LineRunner(engine_with(f"{overflow}[[object]]\n{table}"))
        except NanvizError:
            continue
        loaded += 1
        rows = [runner.run(line, Progress(), must_evaluate=True).result for line in lines]
        process = as_a_process(runner.heap)
        for row in filter(None, rows):
            block = row.meaning.block
            if block and block.shape.is_read and block.size and block.remembered is None:
                assert decode(row.word, row.engine, process).value == row.meaning.value, table
    assert loaded > 80
