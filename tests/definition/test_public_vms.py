"""What ten public VMs need of an engine file. The words are those that their own macros give."""

import json
from pathlib import Path

import pytest

from nanviz.definition.check import check
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.explain.word import brief_meaning
from nanviz.memory.rows import pasted_row
from nanviz.progress import Progress
from nanviz.vm.boxer import Boxer
from nanviz.vm.line_runner import LineRunner
from tests.course_schemes import engine_of
from tests.public_vms import CLEANED, PUBLIC_ENGINES, PUBLIC_VMS


@pytest.fixture
def run(nanviz):
    def run(name, *argv):
        Path(f"{name}.toml").write_text(PUBLIC_VMS[name])
        return nanviz(*argv, "--engine", f"{name}.toml").out

    return run


@pytest.mark.parametrize("name", sorted(PUBLIC_VMS.keys() - {"elk", "duktape"}))
def test_is_sound(name):
    assert check(PUBLIC_ENGINES[name]).is_sound


@pytest.mark.parametrize("name", PUBLIC_VMS)
def test_is_mapped(run, name):
    assert f"Map of {name}" in run(name, "map")


@pytest.mark.parametrize(
    ("name", "token", "word"),
    [
        ("pocketlang", "-8", "0x7ffe0000fffffff8"),
        ("femtolisp", "eof", "0x00000000000002fa"),
        ("boa", "-8", "0x7ff90000fffffff8"),
        ("luau", "1.5", "0x00000003000000003ff8000000000000"),
        ("mjs", '"hi"', "0xfff6000000696802"),
        ("mjs", "nan", "0xfff5000000000000"),
        ("micropython_c", "1.5", "0xc0400002"),
        ("micropython_d", "1.5", "0xbffc000000000000"),
    ],
)
def test_words(run, name, token, word):
    assert json.loads(run(name, "box", "--json", token))["word"] == word


def test_elks_infinity_is_its_global_object():
    (fault,) = check(PUBLIC_ENGINES["elk"]).faults
    assert (fault.word, fault.what[:26]) == (0x7FF0 << 48, "The word for the float inf")


def test_kurokos_nan_would_be_an_object_unless_it_is_cleaned(run):
    assert PUBLIC_ENGINES["kuroko"].layout.decode(0x7FFD000041414141) == ("pointer", 0x41414141)
    assert "rests on NaNs being cleaned" in run("kuroko", "check")
    assert json.loads(run("kuroko", "box", "--json", "nan(0xd000041414141)"))["type"] == "float"


def test_duktape_is_cured_by_cleaning():
    (fault,) = check(PUBLIC_ENGINES["duktape"]).faults
    assert "clean_nans = true" in fault.advice
    assert check(parse_engine("duktape", PUBLIC_VMS["duktape"] + CLEANED, "")).is_sound


def test_constants_collide_with_a_case_unless_they_are_its_members():
    text = PUBLIC_VMS["femtolisp"].replace("members", "# members")
    faults = check(parse_engine("femtolisp", text, "")).faults
    assert len(faults) == 4 and all("members" in fault.advice for fault in faults)


@pytest.mark.parametrize(("name", "cause"), [("nul", "no constant nul"), ("nil", "lacks")])
def test_a_member_must_be_a_constant_with_the_tag(name, cause):
    with pytest.raises(NanvizError, match=cause):
        engine_of(f'atom: payload tag=1; members = ["{name}"]', nil=2)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("", 0xFFF6000000000000),
        ("hi", 0xFFF6000000696802),
        ("é", 0xFFF6000000A9C302),
        ("a\0b", 0xFFF6000062006103),
        ("hello", 0xFFF7006F6C6C6568),
        ("longer", 0xFFF855555555A000),
        ("ab\0cd", 0xFFF855555555A000),
    ],
)
def test_a_string_that_fits_is_boxed_in_the_word(text, word):
    boxer = Boxer(PUBLIC_ENGINES["mjs"])
    assert (boxer.read(f'"{text}"'), len(boxer.heap)) == (word, word >> 48 == 0xFFF8)
    assert boxer.row(word).meaning[:2] == ("string", text)


def test_an_engine_may_have_only_short_strings():
    runner = LineRunner(engine_of("int: payload tag=1", "string: payload:24 tag:40=0"))
    assert runner.run("(define x 1)", Progress()).result.meaning.value == 1
    assert runner.run("abc", Progress()).tokens[0].word == 0x636261 << 40
    assert "fits in no word" in runner.run("abcd", Progress()).failure.message
    assert "no strings so long" in runner.run('(define x "abcd")', Progress()).failure.message


@pytest.mark.parametrize(
    ("name", "word", "text"),
    [
        ("mjs", "0xfff6000000696802", 'string "hi"'),
        ("mjs", "0xfff8000000000011", "string 0x11"),
        ("kuroko", "0xfffe000300000040", "handler kind=3 target=64"),
        ("kuroko", "0x7ffe000000000000", "constant NotImplemented"),
        ("luau", "0x0000000540400000400000003dcccccd", "vector z=3.0 y=2.0 x=0.1"),
    ],
)
def test_one_line_has_all_that_the_word_says(run, name, word, text):
    assert run(name, "decode", "--brief", word).endswith(f" {text}\n")
    assert text.partition(" ")[2] in run(name, "decode", word).partition("\n")[2 * ("0x" in text)]


def test_a_values_other_fields_are_shown_unless_they_are_zero():
    engine = engine_of("int: payload unit:3 tag=1")
    lines = [brief_meaning(pasted_row("", word, engine)) for word in (0x71, 0x75)]
    assert lines == ["int 7", "int 7 unit=2"]


def test_a_constant_keeps_its_spelling_in_text_and_its_value_in_json(run):
    assert "= NotImplemented " in run("kuroko", "eval", "notimplemented")
    record = json.loads(run("kuroko", "box", "--json", "NotImplemented"))
    assert record["value"] == "notimplemented"


@pytest.mark.parametrize(
    "keys", ["shift = -3", "relative = true", "shift = -2; relative = true; offset = 16"]
)
@pytest.mark.parametrize("width", [32, 64])
def test_scaled_and_relative_addresses_lead_into_our_own_heap(keys, width):
    cases = (f"{kind}: tag:2={tag} address; {keys}" for tag, kind in enumerate(["pair", "string"]))
    engine = engine_of(*cases, "int: tag=10 payload", top=f"width = {width}", nil=3 << width - 2)
    row = LineRunner(engine).run('(list 1 "two" (cons 3 4))', Progress()).result
    assert row.meaning.text == '(1 "two" (3 . 4))'


def test_a_scaled_address():
    layout = engine_of("string: tag:20=0xfffd0 address:44; shift = -3").layout
    assert layout.box_address(0x7FFF_F7A5_4328) == 0xFFFD0FFFFEF4A865
    assert layout.unbox_address(0xFFFD0FFFFEF4A865) == 0x7FFF_F7A5_4328


def test_doubtful_digits_are_all_told_with_both_readings():
    with pytest.raises(NanvizError) as caught:
        engine_of("int: payload type:32=10", "char: payload type:32=2", "atom: payload type:32=11")
    assert "0xa for 10, or 0b10 for 2" in str(caught.value)
    assert "0xb for 11, or 0b11 for 3" in str(caught.value)


@pytest.mark.parametrize("rule", ["whole", "undotted", "unsigned"])
@pytest.mark.parametrize(
    ("float_case", "int_bits", "number"),
    [
        ("payload:32 tag:96=2", 32, 123456789),
        ("payload:32 tag:96=2", 32, -2147483647),
        ('payload:8 tag:120=2; format = "e4m3"', 32, 1001),
        ("payload:64 tag:64=2", 64, 2**63 - 1),
    ],
)
def test_a_whole_literal_is_not_rounded_on_its_way_to_an_int(rule, float_case, int_bits, number):
    cases = f"int: unused payload:{int_bits} tag=1", f"float: {float_case}"
    boxer = Boxer(engine_of(*cases, top="width = 128", more=f'[numbers]\nliterals = "{rule}"'))
    for token in (str(number), hex(number), f"{number}0e-1"):
        assert boxer.row(boxer.read(token)).meaning[:2] == ("int", number)
    assert boxer.row(boxer.read("-0")).meaning.text == "-0.0"
    assert boxer.row(boxer.read(f"{number}.0")).meaning.kind == (
        "float" if rule == "undotted" else "int"
    )


def test_a_nan_of_its_own_beside_narrow_floats_is_told_to_name_their_format():
    nan = "float: unused:60=0 tag=0110; value = nan"
    floats = "float: payload:32 unused:28=0 tag=0010"
    with pytest.raises(NanvizError, match='add format = "binary32" to each float case'):
        Boxer(engine_of(nan, floats)).read("1.5")
    boxer = Boxer(engine_of(f'{nan}; format = "binary32"', floats))
    assert (boxer.read("1.5"), boxer.read("nan")) == (0x3FC00000_00000002, 0b0110)
