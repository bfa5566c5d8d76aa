"""Engine files made up from nothing, and built-in ones with a few lines changed.

Whatever loads goes through every command. RANDOM_USE_RUNS asks for more of them.
"""

import json
import os
import random
from pathlib import Path

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.session.script import run_line, run_transcript
from nanviz.session.workbench import Workbench
from tests.course_schemes import engine_text
from tests.definition.test_loader import PLAYED, mutated

POINTERS = ("string", "pair", "vector", "bignum", "pointer", "float", "symbol", "object")
IMMEDIATES = ("int", "int", "char", "bool", "symbol", "atom", "null", "undefined", "invalid")
SIZES = (0, 1, 3, 4, 8, 16, 24, 4096)
OPTIONS = {
    "numbers": {
        "overflow": ("error", "wrap", "bignum", "float"),
        "literals": ("exact", "fitting", "whole", "undotted", "unsigned"),
        "narrows": ("never", "exact", "quotients", "always"),
        "zero_divisor": ("in floats", "a float", "never"),
        "to_double": ("by limb", "checked"),
        **dict.fromkeys(("ratios", "negative_zero", "finite_only", "clean_nans"), (True,)),
    },
    "addition": {
        "test": ("and", "or", "right", "none", "dispatch"),
        "sum": ("payloads", "a + b", "a + (b - tag)", "a + (b & ~tag)"),
        "check": ("flag", "range", "none"),
        "strings_first": (True,),
    },
    "block.string": {"header": SIZES, "align": SIZES, "character": (1, 2, 3, 4), "inline": SIZES},
    "block.int": {"bits": (8, 13, 32, 64), "digit": (8, 30), "cached": ([-5, 256], [0, 1])},
    "block.bignum": {"header": SIZES, "digit": (8, 15, 64), "signed": (True,), "least": SIZES},
    "block.float": {"header": SIZES, "slots": ([1], [16, 32]), "boundary": SIZES},
    "block.pair": {"header": SIZES, "align": SIZES, "inline": SIZES, "slots": ([8], [40, 80])},
    "block.vector": {"header": SIZES, "inline": SIZES, "doubles": ("floats", "numbers")},
}
LINES = (
    *PLAYED,
    *('(list 1 2.5 "x")', "(vector 0.5 1.5)", "(vector)", "(cdr (cons 1 true))", "(bits -1)"),
    *("(ref (iota 3 0.5) 1)", "(word 8)", "(<< 1 9)", "(pow 3 90)", "(div -7 2)", "(- 1 3)"),
)


def made_up_case(dice, width, tag_width, tag):
    kind = dice.choice((*POINTERS, *IMMEDIATES, "float"))
    points = kind in POINTERS and not (kind == "float" and dice.random() < 0.5)
    room = width - tag_width
    usual = (8, 16, 32, 64) if kind == "float" and not points else (room, room, 1, 2, 8, 16, 21, 48)
    held = min(room, dice.choice(usual))
    fields = [f"{'address' if points else 'payload'}:{held}"]
    if held < room:
        fields.insert(dice.randrange(2), f"unused:{room - held}{dice.choice(('', '=0'))}")
    fields.insert(dice.choice((0, 2, 2)), f"tag:{tag_width}={tag:#x}")
    lines = ["[[case]]", f'type = "{kind}"', f'bits = "{" ".join(fields)}"']
    if points and dice.random() < 0.2:
        lines.append(dice.choice(("shift = 3", "shift = 16", "offset = -8", "anywhere = true")))
    if kind == "float" and held == 8:
        lines.append('format = "e4m3"')
    return lines


def made_up(dice):
    width, tag_width = dice.choice((32, 64, 64, 128)), dice.choice((1, 2, 3, 3, 4, 8, 16))
    lines = [f"width = {width}", "[constants]"]
    for name in dice.sample(("true", "false", "nil", "empty", "eof"), dice.randint(0, 4)):
        lines.append(f'{name} = "{dice.getrandbits(dice.choice((2, 8, width))):#x}"')
    for _ in range(dice.randint(1, 7)):
        lines += made_up_case(dice, width, tag_width, dice.getrandbits(tag_width))
    if dice.random() < 0.3:
        lines += ["[[case]]", 'type = "float"']
    for table in dice.sample(list(OPTIONS), dice.randint(0, 3)):
        lines.append(f"[{table}]")
        for key in dice.sample(list(OPTIONS[table]), dice.randint(0, 2)):
            lines.append(f"{key} = {json.dumps(dice.choice(OPTIONS[table][key]))}")
    return "\n".join(lines)


def loadable(dice):
    while True:
        Path("mine.toml").write_text(dice.choice((made_up, made_up, mutated))(dice), "utf-8")
        try:
            return find_engine("mine.toml")
        except NanvizError:
            continue


def check_boxes_decode_to_themselves(nanviz, engine):
    boxed = nanviz("box", "--json", "--engine", "mine.toml", *PLAYED[0].split())
    for record in map(json.loads, boxed.out.splitlines()):
        if "word" in record and not (record["address"] or engine.stand_ins):
            back = nanviz("decode", "--json", "--engine", "mine.toml", record["word"])
            assert json.loads(back.out)["type"] == record["type"]


def check_the_transcript_gives_the_same_words(engine, lines):
    bench, again = Workbench(engine), Workbench()
    for line in lines:
        run_line(bench, line)
    run_transcript(again, bench.session.transcript(), "replay", None)
    assert [row.word for row in again.session.rows] == [row.word for row in bench.session.rows]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 12))))
@pytest.mark.sample(3)
def test_every_command_answers_or_refuses(nanviz, seed):
    dice = random.Random(seed)
    engine = loadable(dice)
    words = [
        engine.layout.hex(case.test.match | (dice.getrandbits(engine.width) & ~case.test.mask))
        for case in engine.layout.cases
    ]
    lines = dice.sample(LINES, 8)
    steps = [f"{line}\n:memory\n:trace\n:map" for line in lines[:3]]
    steps = "\n---\n".join(f"```nanviz\n{step}\n```\n" for step in steps)
    Path("lesson.md").write_text(f"---\nformat: 2\n---\n{steps}", "utf-8")
    for command in (
        ("box", *dice.sample(PLAYED[0].split(), 4)),
        ("eval", "--trace", *lines[:3]),
        ("eval", "--json", "--trace", *LINES),
        ("decode", *words[:8]),
        ("compare", "--engines", "mine.toml,classic", lines[0]),
        ("annotate",),
        ("check",),
        ("header",),
        ("map", "--at", dice.choice(words)),
        ("worksheet", "--kinds", "all", "--seed", str(seed), "--count", "8", "--answers"),
        ("lesson", "--check", "lesson.md"),
    ):
        run = nanviz(*command, "--engine", "mine.toml", stdin=" ".join(words))
        assert run.status == 0 or (run.status == 1 and run.out + run.err), command
    check_boxes_decode_to_themselves(nanviz, engine)
    check_the_transcript_gives_the_same_words(engine, lines)


@pytest.mark.parametrize("line", ["(< -1 0)", "(*)", "(fact 0)", "(pow 0 0)", "(- -1)"])
def test_an_int_of_one_bit_has_no_word_for_1(nanviz, line):
    Path("mine.toml").write_text(engine_text("int: unused payload:1 tag=0"))
    run = nanviz("eval", "--json", "--engine", "mine.toml", line)
    assert json.loads(run.out)["error"] == "badarith"
