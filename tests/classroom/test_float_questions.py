"""The kinds `edges` and `convert`, and the fill-in table, against struct and the definition."""

import math
import re
import struct
from fractions import Fraction

import pytest

from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.sheet import make_sheet
from nanviz.definition.catalogue import find_engine
from tests.classroom.test_exercises import check_sheet, code, questions
from tests.helpers import EVERY_ENGINE

STRUCT_CODES = {"binary16": ">e", "binary32": ">f", "binary64": ">d"}


def value_of(word, exponent_bits, fraction_bits):
    """Of a finite float, or of the power of two that an infinity stands in for."""
    rest, fraction = divmod(word, 2**fraction_bits)
    sign, exponent = divmod(rest, 2**exponent_bits)
    power = max(exponent, 1) - (2 ** (exponent_bits - 1) - 1)
    return (-1) ** sign * ((exponent > 0) + Fraction(fraction, 2**fraction_bits)) * 2.0**power


@pytest.mark.parametrize("name", [*EVERY_ENGINE, "e2m1", "ue3m4", "e11m1", "e2m52"])
@pytest.mark.sample(4)
def test_every_engine_has_a_sound_sheet_of_its_best_kinds(name, monkeypatch):
    monkeypatch.setattr("random.randrange", lambda _: 5)
    asked = make_sheet(None, 12, find_engine(name)).questions
    check_sheet(asked)
    assert "field" not in {question.kind for question in asked}


def test_the_foot_of_a_sheet_with_no_seed_names_its_kinds(nanviz):
    sheet = nanviz("worksheet", "--engine", "e4m3").out
    assert "--kinds box,decode,edges,rounding,convert,overflow " in sheet
    assert "Encode `" in sheet and "Box" not in sheet


def test_edges_ask_about_every_class_of_float():
    words = [question.row.word & 0x7F for question in questions("e4m3", ("edges",), 8)]
    for first, last in ((0, 0), (1, 7), (8, 0x77), (0x78, 0x78), (0x79, 0x7F)):
        assert any(first <= word <= last for word in words)


@pytest.mark.parametrize("seed", range(8))
def test_edges_agree_with_struct(seed):
    named = {
        "the smallest positive subnormal": 2**-24,
        "the largest subnormal": 1023 * 2**-24,
        "the smallest positive normal": 2**-14,
        "the largest finite float": 65504,
        "the most negative finite float": -65504,
        "negative infinity": -math.inf,
    }
    for question in questions("binary16", ("edges",), 12, seed):
        (value,) = struct.unpack(">e", question.row.word.to_bytes(2))
        assert question.subject not in named or value == named[question.subject]
        if question.form == "value":
            is_ordinary = value and math.isfinite(value)
            assert mark_answer(question, str(Fraction(value) if is_ordinary else value)).right


def test_any_nan_is_a_right_word_for_a_nan():
    asked = (q for seed in range(9) for q in questions("e4m3", ("edges",), 8, seed))
    question = next(q for q in asked if q.subject == "any one NaN")
    assert [mark_answer(question, w).right for w in ("0x79", "0xff", "0x78")] == [True, True, False]


@pytest.mark.parametrize("target", STRUCT_CODES)
def test_conversions_agree_with_struct(target):
    for question in questions(target, ("convert",), 40):
        source = STRUCT_CODES[question.prompt.split()[2]]
        (value,) = struct.unpack(source, bytes.fromhex(code(question)[2:]))
        try:
            packed = struct.pack(STRUCT_CODES[target], value)
        except OverflowError:
            packed = struct.pack(STRUCT_CODES[target], value * math.inf)
        assert question.answer == f"0x{packed.hex()}"


def test_a_conversion_is_boxed_as_its_engine_boxes_doubles():
    for question in questions("jsc", ("convert",), 10):
        source = STRUCT_CODES[question.prompt.split()[2]]
        (value,) = struct.unpack(source, bytes.fromhex(code(question)[2:]))
        assert int(question.answer, 16) == int.from_bytes(struct.pack(">d", value)) + 2**49


def test_a_small_conversion_gives_the_nearest_float():
    for question in questions("e4m3", ("convert",), 40):
        shape = map(int, re.search(r"e(\d)m(\d)", question.prompt).groups())
        value = value_of(int(code(question), 16), *shape)
        nearest = min(range(0x79), key=lambda w: (abs(value_of(w, 4, 3) - abs(value)), w % 2))
        assert int(question.answer, 16) == nearest + 0x80 * (value < 0)


def test_the_table_is_blank_on_the_sheet_and_adds_up_in_the_key(nanviz):
    command = ("worksheet", "--engine", "e4m3", "--seed", "1", "--kinds", "box,decode,edges")
    assert re.findall(r"^\| \d+ \|.*", nanviz(*command).out, re.M)[0].count("| \\_") == 3
    key = nanviz(*command, "--answers").out
    rows = re.findall(r"^\| \d+ \| `(.*)` \| (-?\d+) \| (.*) \| (.*) \|", key, re.M)
    assert len(rows) > 6
    for bits, power, significand, value in rows:
        size = int(significand.replace(".", ""), 2) / 8 * 2 ** int(power)
        assert size == abs(float(value))
        assert float(value) == value_of(int(bits.replace(" ", ""), 2), 4, 3)
