"""Faults that real projects shipped. Each answer was checked in C or Python."""

import pytest

from nanviz.codec import OutOfRangeError, get_layout
from tests.helpers import explained, result

classic = get_layout("classic")


@pytest.mark.parametrize("engine", ["jsc", "spidermonkey", "v8", "luajit"])
def test_the_int_path_keeps_the_sign_of_zero(engine):
    assert result("(* 0 -5)", engine) == ("float", "-0.0")


@pytest.mark.parametrize("engine", ["classic", "erjang", "ruby", "ocaml", "beam"])
def test_exact_ints_have_one_zero(engine):
    assert result("(* 0 -5)", engine) == ("int", "0")


def test_nan_does_not_equal_itself():
    assert result("(= nan nan)") == ("bool", "false")


@pytest.mark.parametrize("name", ["classic", "spidermonkey", "luajit", "clox", "wren"])
def test_the_x86_nan_is_never_a_box(name):
    assert get_layout(name).is_double(0xFFF8000000000000)


def test_a_foreign_nan_cannot_wrap_round_to_true():
    assert get_layout("jsc").box("float", 0xFFFE000000000007) == 0x7FFA000000000000


def test_a_tagged_pointer_is_refused():
    with pytest.raises(OutOfRangeError):
        classic.box_address(0xB40000751BB20198)


def test_a_negative_int_does_not_flood_the_tag():
    assert classic.box_int(-1) == 0x7FF90000FFFFFFFF


def test_a_signalling_nan_is_shown_bit_for_bit():
    assert classic.box("float", 0x7FF0000000000001) == 0x7FF0000000000001
    assert "signalling NaN" in explained(":decode 0x7ff0000000000001")


def test_a_subnormal_has_no_leading_one():
    assert "1 × 2^-1074" in explained("5e-324")
    assert "(0 + 1 / 2^52) × 2^-1022" in explained("5e-324")


def test_infinity_has_no_formula():
    assert "positive infinity" in explained("inf")
    assert "Formula" not in explained("inf")


def test_negating_the_smallest_int_promotes():
    assert result("(- -2147483648)") == ("bignum", "2147483648")
