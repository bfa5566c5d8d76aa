"""What must hold in every layout, and the words recorded from real engines."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.codec import OutOfRangeError, get_layout
from nanviz.codec.payloads import Unsigned
from nanviz.explain.workings import type_test, unboxing_working
from tests.helpers import ENGINES, EVERY_ENGINE, vectors
from tests.strategies import words

every_layout = pytest.mark.parametrize("layout", [*map(get_layout, ENGINES)], ids=ENGINES)


@every_layout
@given(word=words)
def test_fields_cover_every_bit_once(layout, word):
    fields = layout.fields(word)
    bits = [bit for field in fields for bit in range(field.high, field.low - 1, -1)]
    assert bits == list(range(63, -1, -1))
    assert sum(field.value << field.low for field in fields) == word


@every_layout
@given(word=words)
def test_any_word_decodes_and_says_why(layout, word):
    kind, payload = layout.decode(word)
    why = layout.explain(word)
    assert kind == layout.case(word).kind
    assert why.startswith("Invalid") == (kind == "invalid")
    assert why.endswith(".")
    if kind not in ("invalid", "internal"):
        assert layout.decode(layout.box(kind, payload)) == (kind, payload)


@every_layout
@given(bits=words)
def test_a_boxed_double_is_still_a_double(layout, bits):
    try:
        word = layout.box("float", bits)
    except OutOfRangeError:
        assert layout.name in ("erjang", "v8", "ruby", "ocaml", "beam")
        return
    is_nan = bits & 2**63 - 1 > 0x7FF0000000000000
    assert layout.unbox("float", word) in ((bits, layout.canonical_nan) if is_nan else (bits,))


@pytest.mark.parametrize("name", [name for name in ENGINES if name != "erjang"])
@given(data=st.data())
def test_ints_round_trip_over_exactly_the_engines_range(name, data):
    layout, half = get_layout(name), 2 ** ENGINES[name].numbers.int_bits // 2
    for outside in (half, -half - 1):
        with pytest.raises(OutOfRangeError):
            layout.box_int(outside)
    for value in (-half, half - 1, data.draw(st.integers(-half, half - 1))) if half else ():
        assert layout.unbox_int(layout.box_int(value)) == value


@every_layout
@given(address=st.integers(1 << 9, 2**44 - 1).map(lambda n: n * 8))
def test_addresses_round_trip(layout, address):
    assert layout.unbox_address(layout.box_address(address)) == address


def passes(test, word):
    """Runs a test as C would. With its parentheses, Python's precedence is the same."""
    return eval(test.replace("&&", "and"), {"word": word})


@every_layout
@given(word=words, other=words)
def test_the_type_test_shown_is_true_only_of_that_type(layout, word, other):
    test = type_test(layout, word)
    assert not re.search(r"& 0x\w+ [!=]=", test)
    assert passes(test, word)
    for candidate in (other, *(case.test.match for case in layout.cases)):
        if passes(test, candidate):
            assert layout.decode(candidate)[0] == layout.decode(word)[0]


@every_layout
@given(word=words)
def test_the_unboxing_shown_gives_the_payload(layout, word):
    if working := unboxing_working(layout, word):
        shown, payload, holder = (
            working.rows[-1][1],
            layout.decode(word)[1],
            layout.case(word).payload,
        )
        if isinstance(holder, Unsigned):
            shown, payload = shown >> holder.low, payload % 2**holder.width
        assert shown == payload


@pytest.mark.parametrize("engine", EVERY_ENGINE.values(), ids=EVERY_ENGINE)
def test_each_diagram_in_an_essay_is_a_word_of_the_type_beside_it(engine):
    assert engine.text.startswith("# ")
    for bits, kind in re.findall(r"^#     ([01a-z-]{32,})(?:  (\w+))?$", engine.text, re.MULTILINE):
        assert len(bits) in (engine.width, 64)
        if kind and len(bits) == engine.width:
            # Every other free bit is set, so that the word is no constant and no real NaN.
            filled = (bit if bit in "01" else str(at % 2) for at, bit in enumerate(bits))
            assert engine.layout.decode(int("".join(filled), 2))[0] == kind


@pytest.mark.parametrize(
    ("name", "word"),
    [("jsc", 0xFFFF000000000005), ("spidermonkey", 0xFFF8800100000005), ("v8", 0x500000002)],
)
def test_an_invalid_int_says_what_the_engine_would_read(name, word):
    assert get_layout(name).decode(word)[0] == "invalid"
    assert get_layout(name).explain(word).endswith("reads the int 5.")


@pytest.mark.parametrize(("name", "source", "text", "kind", "value"), vectors("words"))
def test_recorded_words(name, source, text, kind, value):
    layout, word = get_layout(name), int(text, 16)
    found, payload = layout.decode(word)
    if value.startswith("0x"):
        untyped = name in ("jsc", "clox", "wren")
        assert found == ("pointer" if untyped else kind.replace("bigint", "bignum"))
        assert layout.unbox_address(word) == int(value, 16)
        return
    assert found == kind
    assert layout.box(found, payload) == word
    if kind == "float":
        assert repr(layout.unbox_double(word)) == value
    elif kind in ("int", "atom", "symbol", "bool"):
        assert payload == int({"true": "1", "false": "0"}.get(value, value))


@pytest.mark.parametrize(
    ("name", "word", "kind"),
    [
        ("jsc", 0x0, "internal"),
        ("jsc", 0x4, "internal"),
        ("jsc", 0x12, "invalid"),
        ("jsc", 0x7FB998425D64, "invalid"),
        ("jsc", 0x0001000000000000, "invalid"),
        ("jsc", 0xFFFE000100000001, "invalid"),
        ("jsc", 0xFFFDFFFFFFFFFFFF, "float"),
        ("spidermonkey", 0xFFF80000FFFFFFFF, "float"),
        ("spidermonkey", 0xFFF8000100000000, "invalid"),
        ("spidermonkey", 0xFFF9000000000002, "invalid"),
        ("spidermonkey", 0xFFFA000000000001, "invalid"),
        ("spidermonkey", 0xFFFA800000000000, "internal"),
        ("spidermonkey", 0xFFFF000000001000, "invalid"),
        ("luajit", 0xFFF8FFFFFFFFFFFF, "float"),
        ("luajit", 0xFFF900000000002A, "invalid"),
        ("luajit", 0xFFFFFFFFFFFFFFFE, "invalid"),
        ("luajit", 0xFFFE000000001000, "pointer"),
        ("clox", 0x7FFC000000000000, "invalid"),
        ("clox", 0x7FFC000000000004, "invalid"),
        ("clox", 0xFFFC000000000000, "invalid"),
        ("wren", 0x7FFC000000000005, "invalid"),
        ("v8", 0x54, "invalid"),
        ("v8", 0x350F5F88EAB3, "internal"),
        ("ruby", 0x4, "invalid"),
        ("ruby", 0x34, "internal"),
        ("beam", 0x58, "invalid"),
        ("beam", 0x7B, "invalid"),
        ("beam", 0x1B, "internal"),
    ],
)
def test_words_at_the_edge_of_validity(name, word, kind):
    assert get_layout(name).decode(word)[0] == kind


def test_ruby_gives_the_word_of_2_to_the_minus_255_to_zero():
    ruby = get_layout("ruby")
    assert ruby.unbox_double(ruby.box_double(-(2.0**-255))) == -(2.0**-255)
    for on_the_heap in (2.0**-255, -0.0, 2.0**257, 5e-324):
        with pytest.raises(OutOfRangeError):
            ruby.box_double(on_the_heap)
