"""What ten public VMs need of an engine file. The words are those that their own macros give."""

import json
import math
from pathlib import Path

import pytest

from nanviz.definition.check import check
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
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


def test_strings_in_the_word():
    layout = PUBLIC_ENGINES["mjs"].layout
    words = {b"": 0xFFF6 << 48, b"hi": 0xFFF6000000696802, b"hello": 0xFFF7006F6C6C6568}
    for data, word in words.items():
        assert (layout.try_to_box_text(data), layout.text_in(word)) == (word, data)
    assert layout.try_to_box_text(b"a\0b") == 0xFFF6000062006103
    assert layout.try_to_box_text(b"longer") is layout.try_to_box_text(b"ab\0cd") is None
    assert layout.text_in(0xFFF6000000696805) is None
    assert math.isnan(layout.unbox_double(0xFFF5 << 48))


def test_a_scaled_address():
    layout = engine_of("string: tag:20=0xfffd0 address:44; shift = -3").layout
    assert layout.box_address(0x7FFF_F7A5_4328) == 0xFFFD0FFFFEF4A865
    assert layout.unbox_address(0xFFFD0FFFFEF4A865) == 0x7FFF_F7A5_4328


def test_doubtful_digits_are_all_told_with_both_readings():
    with pytest.raises(NanvizError) as caught:
        engine_of("int: payload type:32=10", "char: payload type:32=2", "atom: payload type:32=11")
    assert "0xa for 10, or 0b10 for 2" in str(caught.value)
    assert "0xb for 11, or 0b11 for 3" in str(caught.value)
