"""Which questions a sheet gets, and whether their answers are true."""

import json
import re
import shlex
import struct
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from nanviz.classroom import KINDS
from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.quiz import (
    question_figure,
    question_lines,
    reference_lines,
    verdict_lines,
)
from nanviz.classroom.exercises.reference import tag_table
from nanviz.classroom.exercises.sheet import make_sheet
from nanviz.definition.catalogue import find_engine
from tests.course_schemes import FOLDER
from tests.helpers import ENGINES, EVERY_ENGINE

SMALL_ENGINES = {
    "ints": 'width = 32\n[[case]]\ntype = "int"\nbits = "payload tag=01"',
    "nibbles": '[[case]]\ntype = "int"\nbits = "unused:60=0 payload:4"',
    "floats": '[[case]]\ntype = "float"',
    "bools": '[[case]]\ntype = "bool"\nbits = "unused:61=0 payload:1 tag=11"',
    "chars": 'width = 32\n[[case]]\ntype = "char"\nbits = "payload tag:8=0x0f"',
    "pointers": '[[case]]\ntype = "vector"\nname = "<b>_v_</b>"\nbits = "address tag=1"',
    "wide": 'width = 128\n[[case]]\ntype = "int"\nbits = "unused:56=0 tag:8=3 payload:64"',
}


def questions(engine, kinds=KINDS, total=24, seed=3):
    return make_sheet(seed, total, find_engine(engine), kinds).questions


def code(question):
    return question.prompt.split("`")[1]


def walk(question):
    """Answers a heap question in classic from its listing alone, as a student would."""
    memory = {int(a, 16): int(word, 16) for a, word in map(str.split, question.listing)}
    _, start, asked = question.prompt.split("`")[1::2]
    header = int((re.search(r"(\d+) bytes after", question.prompt) or [0, 0])[1])
    slots = map(int, re.findall(r"\d", asked)) if "ref" in asked else [1] * asked.count("cdr") + [0]
    word = int(start, 16)
    for slot in slots:
        word = memory[word % 2**48 + header + 8 * slot]
    return word % 2**32


def check_sheet(asked):
    assert len({question.prompt for question in asked}) == len(asked)
    words = re.findall(r"0x[0-9a-f]{8,}", " ".join(q.prompt for q in asked))
    assert not {q.answer for q in asked if q.form == "word"} & set(words)
    for question in asked:
        verdict = mark_answer(question, question.answer)
        assert verdict.right, question.prompt
        lines = question_lines(question, 80) + question_figure(question)
        lines += reference_lines(question, 80)
        assert all(line.cell_len <= 80 for line in lines + verdict_lines(question, verdict, 80))


@pytest.mark.parametrize("name", [*EVERY_ENGINE, "e2m1", "e2m2", "ue3m4", "e11m1", "e2m52"])
@pytest.mark.sample(4)
def test_every_engine_gives_a_sound_sheet(nanviz, name):
    check_sheet(questions(name))
    status, out, _ = nanviz("worksheet", "--engine", name, "--count", "3")
    assert (status, out.count("Answer: ")) == (0, 3)
    assert all(len(line) <= 80 for figure in out.split("```")[1::2] for line in figure.split("\n"))


@pytest.mark.parametrize("name", SMALL_ENGINES)
@pytest.mark.sample(2)
def test_an_engine_of_one_case_gives_a_sound_sheet(nanviz, name):
    Path(f"{name}.toml").write_text(SMALL_ENGINES[name])
    check_sheet(questions(f"{name}.toml"))
    assert nanviz("worksheet", "--engine", f"{name}.toml", "-o", "sheet.html").status == 0
    assert "<b>" not in Path("sheet.html").read_text("utf-8")


def test_a_kind_that_an_engine_lacks_is_named(nanviz):
    status, out, err = nanviz("worksheet", "--engine", "clox", "--kinds", "adding")
    assert (status, out) == (1, "")
    assert "clox has no questions of the kind adding" in err
    status, out, err = nanviz("worksheet", "--engine", "clox", "--kinds", "add, Box")
    assert (status, out.count("Box "), "adding" in err) == (0, 10, True)
    assert nanviz("worksheet", "--kinds", "bax").status == 2


@pytest.mark.parametrize("kinds", [None, KINDS])
def test_answers_agree_with_struct_and_exact_arithmetic(kinds):
    asked = make_sheet(5, 200, None, kinds).questions
    for question in asked:
        text, answer = code(question), question.answer
        if question.kind == "box" and text.startswith("0x"):
            assert answer[-12:] == text[2:]
        elif question.kind == "box" and "." in text:
            assert answer == "0x" + struct.pack(">d", float(text)).hex()
        elif question.kind == "box":
            assert answer == "0x7ff90000" + struct.pack(">i", int(text)).hex()
        elif question.kind == "overflow":
            symbol, left, right = text.strip("()").split()
            exact = eval(f"({left}) {symbol} ({right})")
            assert answer == ("no" if -(2**31) <= exact < 2**31 else "yes")
        elif question.kind == "rounding" and "nearest" in question.prompt:
            assert Fraction(answer) == float(text)
        elif question.kind == "heap" and text == "p":
            assert answer == str(walk(question))
        elif question.kind == "adding":
            left, right = (int(word, 16) for word in question.prompt.split("`")[1::2])
            assert answer == f"0x7ff90000{(left + right) % 2**32:08x}"
    assert len({question.kind for question in asked}) == (len(KINDS) if kinds else 5)


@pytest.mark.parametrize("engine", ["classic", "clox", "ruby"])
@pytest.mark.parametrize("kind", ["allocations", "overflow", "field"])
@pytest.mark.sample(4)
def test_no_answer_is_the_usual_one(engine, kind):
    asked = [q for seed in range(20) for q in questions(engine, (kind,), total=3, seed=seed)]
    ((_, most),) = Counter(question.answer for question in asked).most_common(1)
    assert len(asked) == 60
    assert most <= (38 if kind == "overflow" else 27)


@pytest.mark.parametrize("engine", ["classic", "clox", "ocaml", "e4m3"])
def test_a_short_sheet_asks_for_no_field_twice(engine):
    for seed in range(10):
        first, second = questions(engine, ("field",), total=2, seed=seed)
        assert first.answer != second.answer


@pytest.mark.parametrize("seed", range(10))
def test_a_sheet_for_clox_has_a_box_on_it(seed):
    answers = [question.answer for question in questions("clox", ("box",), 2, seed)]
    assert any(answer[3:6] == "ffc" for answer in answers)


def test_no_figure_names_a_field_that_is_asked_for(nanviz):
    assert "payload" in nanviz("worksheet", "--kinds", "box,decode").out
    assert not re.search("payload|exponent", nanviz("worksheet", "--kinds", "box,field").out)


@pytest.mark.parametrize("name", ENGINES)
def test_each_key_of_the_first_edition_is_marked_right(name):
    assert all(mark_answer(q, q.answer).right for q in questions(name, None, 30))


def test_a_seed_always_gives_the_same_sheet(nanviz):
    """Sheets already printed must keep their keys, so these lines must never change."""
    sheet = nanviz("worksheet", "--seed", "7", "--count", "5").out
    assert [line for line in sheet.splitlines() if line.startswith("**")] == [
        "**1.** Box `166` in classic. What is the word?",
        "**2.** Decode the classic word `0x4016000000000000`. What is its value?",
        "**3.** Name the field at bits 62-52 of the classic word `0x3ff8000000000000`.",
        "**4.** Will `(* 1048576 2045)` overflow a small int in classic?",
        "**5.** How many allocations does the arithmetic of `(+ 23.5 (/ 63 94))` make in classic?",
    ]


@pytest.mark.parametrize("flags", ["", "--seed -7", "--count 4 --kinds field,box --engine jsc"])
def test_a_sheet_stands_alone_and_says_how_to_make_its_key(nanviz, flags):
    sheet = nanviz("worksheet", *flags.split()).out
    assert all(text in sheet for text in ("Name: ", "The bias is 1023", "vvvvvvvv", "_ ____"))
    assert "Answer: **" not in sheet
    key = nanviz(*shlex.split(re.search("`nanviz (.*)`", sheet)[1])).out
    asked = re.findall(r"^\*\*\d.*", sheet, re.MULTILINE)
    assert re.findall(r"^\*\*\d.*", key, re.MULTILINE) == asked
    assert key.count("Answer: **") == len(asked)


def test_the_tag_table_is_the_engines_own(nanviz):
    sheet = nanviz("worksheet", "--count", "1").out
    assert "int      01111111 11111001 00000000 00000000 vvvvvvvv vvvvvvvv vvvvvvvv" in sheet
    assert "float    seeeeeee eeeeffff ffffffff" in sheet


@pytest.mark.parametrize(
    "name",
    [*EVERY_ENGINE, *sorted(map(str, FOLDER.glob("*.toml")))],
    ids=lambda name: Path(name).stem,
)
@pytest.mark.sample(7)
def test_the_first_line_of_the_table_that_fits_a_word_gives_its_value(name):
    table = re.sub(r"\n {9}", " ", "\n".join(tag_table(engine := find_engine(name))))
    patterns = [line.replace(" ", "")[-engine.width :] for line in table.split("\n")]
    for question in questions(name, ("box", "overflow"), 24):
        row = question.row
        if question.kind == "box" and (row.meaning.kind == "int" or row.meaning.address):
            bits = f"{row.word:0{engine.width}b}"
            first = next(p for p in patterns if re.fullmatch(re.sub("[a-z]", ".", p), bits))
            assert ("a" if row.meaning.address else "v") in first, question.prompt
            if not row.meaning.address:
                payload = "".join(b for b, letter in zip(bits, first, strict=True) if letter == "v")
                assert int(payload, 2) == int(row.text) % 2 ** len(payload)


def test_the_key_works_the_bias(nanviz):
    key = nanviz("worksheet", "--seed", "7", "--count", "2", "--answers").out
    assert "1025 - 1023 = 2" in key


def test_json_has_an_object_for_each_question(nanviz):
    lines = nanviz("worksheet", "--seed", "7", "--count", "2", "--json").out.splitlines()
    assert [(record["question"][:9], record["answer"]) for record in map(json.loads, lines)] == [
        ("Box `166`", "0x7ff90000000000a6"),
        ("Decode th", "5.5"),
    ]
