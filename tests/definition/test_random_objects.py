"""Object tables made up at random. RANDOM_USE_RUNS asks for more of them.

A table is refused with a message, or else what it makes is read back, and survives a collection.
"""

import json
import os
import random
from pathlib import Path

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.definition.check import check
from nanviz.errors import NanvizError
from nanviz.memory.values import decode, reachable
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner
from tests.course_schemes import engine_of, engine_text
from tests.memory.test_objects import as_a_process

INTEGERS = ("u8", "u16", "u32", "u64", "i8", "i32", "i64")
COUNTS = (
    *(f"n: {kind}" for kind in (*INTEGERS, "word")),
    *("h: {n tag:8=0x21}", "h: {rest n:4 negative:1}", "h: {n:8}", "h: {size positive:1 tag=01}"),
)
OTHERS = (
    *("gc: u64", "gc: u8", "gc: word", "gc: {mark:1 rest}", "gc: address", "t: u8=7", "t: i32=-1"),
    *("x: word", "y: word[2]", "z: word[0]", "z: *word[2]", "w: word[n]", "w: *word[n]", "f: f64"),
    *("l: link", "l: link[n]", "l: *link[n]", "l: link[2]", "c: char", "c: char[]", "c: *char[n]"),
    *("p: u8[3]", "p: u8[4096]", "p: u16[n]", "a: address", "a: address=data", "a: address=t"),
    *("r: u64=n", "r: u8=n", "m: u32", "k: word[m]", "negative: u8", "size: u32", "car: word"),
)
DATA = {
    "string": ("char[{}]", "*char[{}]", "char[]", "*char[]", "u16[{}]", "u32[]", "i8[{}]"),
    "symbol": ("char[{}]", "char[]"),
    "float": ("f64",),
    "int": ("i64", "i8", "u32[{}]"),
    "bignum": ("u64[{}]", "*u32[{}]", "u8[{}]", "i16[{}]", "u64[]"),
    "vector": ("word[{}]", "word[{}]", "*word[{}]", "f64[{}]", "word[]", "word[3]"),
    "pair": ("word[2]", "*word[2]"),
    "object": ("word", "word[{}]", "*word[{}]", "u64", "word[0]"),
}
SIZES = (1, 3, 8, 16, 40, 4096)
KEYS = {
    **dict.fromkeys(("align", "boundary", "least", "inline", "skip"), SIZES),
    **dict.fromkeys(("terminated", "padded", "signed", "approximate"), (True, False)),
    "slots": ([8], [16, 64]),
    "digit": (8, 15, 30),
    "cached": ([0, 9],),
    "doubles": ("numbers",),
    "only": ("made", "read"),
    "points_at": ("data", "n", "gc", "x"),
}
VALUES = (
    *('""', '"héllo"', f'"{"x" * 300}"', "2.5", "-7", "-1099511627776", f"-{3**90}", str(2**64)),
    *("(vector)", "(vector 1 2 3)", "(vector 0.5 1.5)", "(iota 40 0)", '(list 1 "a" 2.5)'),
    *("(make thing)", "(make thing 1)", '(make thing (cons 1 2) "b" 3)', "(set! (cons 1 2) 0 5)"),
)


def made_up_object(dice, kind):
    count = dice.choice(COUNTS)
    data = "data: " + dice.choice(DATA[kind]).format("size" if "size" in count else "n")
    fields = [count, data]
    for other in dice.sample(OTHERS, dice.choice((0, 1, 1, 2, 4))):
        fields.insert(dice.randint(0, len(fields)), other)
    keys = {key: dice.choice(KEYS[key]) for key in dice.sample(list(KEYS), dice.randint(0, 2))}
    keys |= {"fields": fields} | ({"name": "thing"} if kind == "object" else {"type": kind})
    return "[[object]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def made_up_engine(dice):
    """Each table that is refused is left out."""
    width = dice.choice((32, 64, 64, 128))
    kinds = ("string", "symbol", "float", "bignum", "pair", "vector", "pointer")
    address = f"unused:{width - 48}=0 address:45" if width > 32 else "address"
    keys = dice.choice(("", "", "", "; shift = -1", "; relative = true", "; offset = 16"))
    cases = [f"{kind}: {address} tag={tag:03b}{keys}" for tag, kind in enumerate(kinds, 1)]
    top = f"width = {width}\n" + dice.choice(
        ("", "", "heap_start = 0x1000", "heap_start = 0x10003")
    )
    more = '[numbers]\noverflow = "bignum"\n'
    more += dice.choice(("", '[collector]\nforward = "address tag=111"\n'))
    text = engine_text("int: unused payload:24 tag=000", *cases, top=top, more=more, nil=1)
    for kind in dice.choices(list(DATA), k=12):
        Path("mine.toml").write_text(longer := text + made_up_object(dice, kind))
        try:
            find_engine("mine.toml")
        except NanvizError:
            continue
        text = longer
    Path("mine.toml").write_text(text)
    return find_engine("mine.toml")


def is_told_apart(row):
    """Whether each of its objects is the first that a reader would try, and says all of itself."""
    return all(
        block.remembered is None
        and block.shape
        is next((s for s in row.engine.objects if s.is_read and s.case is block.shape.case), None)
        for block in reachable([row.word], row.engine, row.memory).values()
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 12))))
@pytest.mark.sample(3)
def test_what_is_made_is_read_back_and_survives_collection(nanviz, seed):
    dice = random.Random(seed)
    engine = made_up_engine(dice)
    lines = [f"(define v{number} {value})" for number, value in enumerate(VALUES)]
    runner, is_sound = LineRunner(engine), check(engine).is_sound
    outcomes = [runner.run(line, Progress()) for line in lines]
    assert not (is_sound and any("outgrown" in str(outcome.failure) for outcome in outcomes))
    rows = {f"v{number}": each.result for number, each in enumerate(outcomes) if each.result}
    values, process = (
        {name: row.meaning.brief for name, row in rows.items()},
        as_a_process(runner.heap),
    )
    for name in filter(lambda name: is_told_apart(rows[name]), rows):
        assert decode(rows[name].word, engine, process).brief[:99] == values[name][:99], name
    for kind in dice.sample(("mark-sweep", "mark-compact", "copying"), 3):
        runner.run(f"(gc {kind})", Progress())
        assert {
            name: runner.run(name, Progress(), must_evaluate=True).result.meaning.brief
            for name in rows
        } == values
    steps = "\n".join([*lines, ":memory", ":words", "(gc)", ":trace"])
    Path("lesson.md").write_text(f"---\nformat: 3\n---\n```nanviz\n{steps}\n```\n", "utf-8")
    for command in (
        ("check",),
        ("eval", "--trace", *dice.sample(lines, 3), "(gc)"),
        ("eval", "--json", *lines, "(gc copying)"),
        ("worksheet", "--kinds", "all", "--seed", str(seed), "--answers"),
        ("export", "lesson.md", "-o", "handout.md"),
    ):
        run = nanviz(*command, "--engine", "mine.toml")
        assert run.status == 0 or (run.status == 1 and run.out + run.err), command


def vector_with(*fields, keys=""):
    table = f'[[object]]\ntype = "vector"\nfields = {json.dumps(fields)}\n{keys}'
    cases = ("int: payload tag=0", "vector: address tag=001", "pair: address tag=011")
    return engine_of(*cases, more=table)


@pytest.mark.parametrize(
    ("fields", "keys", "cause"),
    [
        (["n: u64=3", "items: word[n]"], "", "n is fixed"),
        (["header: {n:8=0 rest}", "items: word[n]"], "", "n is fixed"),
        (["header: {size tag=0}", "items: word[size]", "sum: u64"], "", "must come last"),
        (["n: u64", "keys: word[n]", "values: word[n]"], "skip = 1", "skip needs one array"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(fields, keys, cause):
    with pytest.raises(NanvizError, match=cause):
        vector_with(*fields, keys=keys)


def test_an_empty_object_does_not_share_its_address_with_the_next():
    runner = LineRunner(vector_with("n: u64", "items: word[n]", keys='points_at = "items"'))
    assert runner.run("(cons (vector) 1)", Progress()).result.meaning.text == "(#() . 1)"


def test_a_sign_may_be_a_whole_field():
    table = '[[object]]\ntype = "bignum"\nfields = ["negative: u8", "n: u8", "data: u64[n]"]'
    more = f'[numbers]\noverflow = "bignum"\n{table}'
    engine = engine_of("int: payload tag=0", "bignum: address tag=1", more=more)
    row = LineRunner(engine).run(f"(- {2**63})", Progress()).result
    assert row.meaning.block.bytes[:10] == b"\1\1" + (2**63).to_bytes(8, "little")
