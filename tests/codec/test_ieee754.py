import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.codec import OutOfRangeError, bits_to_double, classify, double_to_bits


@pytest.mark.parametrize(
    ("bits", "name"),
    [
        (0x0000000000000000, "zero"),
        (0x8000000000000000, "zero"),
        (0x0000000000000001, "subnormal"),
        (0x800FFFFFFFFFFFFF, "subnormal"),
        (0x0010000000000000, "normal"),
        (0x7FEFFFFFFFFFFFFF, "normal"),
        (0x7FF0000000000000, "infinity"),
        (0xFFF0000000000000, "infinity"),
        (0x7FF0000000000001, "signalling NaN"),
        (0xFFF7FFFFFFFFFFFF, "signalling NaN"),
        (0x7FF8000000000000, "quiet NaN"),
        (0xFFFFFFFFFFFFFFFF, "quiet NaN"),
    ],
)
def test_each_class_at_its_edges(bits, name):
    assert classify(bits) == name


@given(st.floats(allow_nan=False))
def test_bits_are_the_doubles_own_bytes(value):
    bits = double_to_bits(value)
    assert bits.to_bytes(8, "big") == struct.pack(">d", value)
    assert bits_to_double(bits).hex() == value.hex()
    assert (classify(bits) == "infinity") == math.isinf(value)


@pytest.mark.parametrize("function", [classify, bits_to_double])
@pytest.mark.parametrize("number", [-1, 2**64])
def test_only_64_bits_are_a_word(function, number):
    with pytest.raises(OutOfRangeError):
        function(number)
