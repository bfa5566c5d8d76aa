import pytest
from hypothesis import given
from hypothesis import strategies as st

import nanviz.codec
from nanviz.codec import CodecError, OutOfRangeError, WrongTypeError, get_layout
from tests.strategies import words

classic = get_layout("classic")


def test_the_public_names_are_these_and_no_more():
    assert nanviz.codec.__all__ == [
        "CodecError",
        "Field",
        "Layout",
        "OutOfRangeError",
        "WrongTypeError",
        "bits_to_double",
        "classify",
        "double_to_bits",
        "get_layout",
    ]


@given(st.integers(-(2**31), 2**31 - 1))
def test_an_int_is_its_four_bytes_after_the_prefix(value):
    word = classic.box_int(value)
    assert word.to_bytes(8, "big") == b"\x7f\xf9\0\0" + value.to_bytes(4, "big", signed=True)
    assert classic.is_int(word)
    assert classic.unbox_int(word) == value


@given(st.integers(0, 2**48 - 1))
def test_an_address_is_its_six_bytes_after_the_prefix(address):
    word = classic.box_address(address)
    assert word.to_bytes(8, "big") == b"\x7f\xfa" + address.to_bytes(6, "big")
    assert classic.unbox_address(word) == address


@given(words)
def test_the_top_sixteen_bits_decide_the_kind(word):
    payload = word & 2**48 - 1
    expected = {
        0x7FF9: "int",
        0x7FFA: "string",
        0x7FFB: "bignum",
        0x7FFC: "bool" if payload < 2 else "invalid",
        0x7FFD: "invalid" if payload else "null",
        0x7FFE: "invalid",
        0x7FFF: "invalid",
    }
    assert classic.decode(word)[0] == expected.get(word >> 48, "float")


def test_decoding_masks_away_bits_47_to_32():
    assert classic.unbox_int(0x7FF9ABCD0000002A) == 42


@pytest.mark.parametrize("bits", [0x7FF900000000002A, 0x7FFA000000000001, 0x7FFFFFFFFFFFFFFF])
def test_a_nan_that_would_read_as_a_box_becomes_the_canonical_one(bits):
    assert classic.box("float", bits) == 0x7FF8000000000000


@pytest.mark.parametrize(
    ("box", "value"),
    [
        (classic.box_int, 2**31),
        (classic.box_int, -(2**31) - 1),
        (classic.box_address, 2**48),
        (classic.box_address, -1),
        (classic.decode, 2**64),
        (classic.decode, -1),
        (classic.fields, 2**64),
    ],
)
def test_out_of_range_is_a_named_error(box, value):
    with pytest.raises(OutOfRangeError):
        box(value)


@pytest.mark.parametrize(
    ("unbox", "word"),
    [
        (classic.unbox_int, 0x3FF1000000000000),
        (classic.unbox_double, 0x7FF9000000000001),
        (classic.unbox_address, 0x7FF9000000000001),
    ],
)
def test_a_wrong_tag_is_a_named_error(unbox, word):
    with pytest.raises(WrongTypeError):
        unbox(word)


@pytest.mark.parametrize("name", ["python", "", "../word", "__init__", "jsc.LAYOUT"])
def test_an_unknown_layout_is_a_named_error(name):
    with pytest.raises(CodecError, match="no layout"):
        get_layout(name)
