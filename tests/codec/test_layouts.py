"""What must hold in every layout, and the words recorded from real engines."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.codec import OutOfRangeError, get_layout
from nanviz.codec.payloads import Address, Unsigned
from nanviz.explain.workings import type_test, unboxing_working
from tests.helpers import EVERY_ENGINE, vectors
from tests.strategies import words

TAGGED = [name for name, engine in EVERY_ENGINE.items() if not engine.layout.is_float_format]
every_layout = pytest.mark.parametrize("layout", [*map(get_layout, TAGGED)], ids=TAGGED)
few = settings(max_examples=max(1, settings().max_examples // 3))


def near_a_case(layout, bits, choice):
    """A word of the layout's width. Half pass some case's test, as a wide tag's seldom would."""
    word = (bits * (2**64 + 1)) & layout.all_ones
    test = layout.cases[(choice // 2) % len(layout.cases)].test
    return (word & ~test.mask) | test.match if choice % 2 else word


def words_of(layout):
    return st.builds(near_a_case, st.just(layout), words, st.integers(0, 99))


@pytest.mark.sample(10)
@every_layout
@few
@given(data=st.data())
def test_fields_cover_every_bit_once(layout, data):
    word = data.draw(words_of(layout))
    fields = layout.fields(word)
    bits = [bit for field in fields for bit in range(field.high, field.low - 1, -1)]
    assert bits == list(range(layout.width - 1, -1, -1))
    assert sum(field.value << field.low for field in fields) == word


@pytest.mark.sample(10)
@every_layout
@few
@given(data=st.data())
def test_any_word_decodes_and_says_why(layout, data):
    word = data.draw(words_of(layout))
    kind, payload = layout.decode(word)
    why = layout.explain(word)
    assert kind == layout.case(word).kind
    assert why.startswith("Invalid") == (kind == "invalid")
    assert why.endswith(".")
    if kind not in ("invalid", "internal") and not (kind == "float" and layout.is_address(word)):
        assert layout.decode(layout.box(kind, payload)) == (kind, payload)


@pytest.mark.parametrize("name", [name for name in TAGGED if name != "sbcl"])
@few
@given(bits=words)
def test_a_boxed_double_is_still_a_double(name, bits):
    layout = get_layout(name)
    try:
        word = layout.box("float", bits)
    except OutOfRangeError:
        assert "float" in EVERY_ENGINE[name].shapes or name == "ghuloum"
        return
    is_nan = bits & 2**63 - 1 > 0x7FF0000000000000
    assert layout.unbox("float", word) in ((bits, layout.canonical_nan) if is_nan else (bits,))


@pytest.mark.parametrize("name", [name for name in TAGGED if name not in ("erjang", "cpython")])
@few
@given(data=st.data())
def test_ints_round_trip_over_exactly_the_engines_range(name, data):
    bits = 63 if name == "mruby" else EVERY_ENGINE[name].numbers.int_bits  # Its 64th is boxed.
    layout, half = get_layout(name), 2**bits // 2
    for outside in (half, -half - 1):
        with pytest.raises(OutOfRangeError):
            layout.box_int(outside)
    for value in (-half, half - 1, data.draw(st.integers(-half, half - 1))) if half else ():
        assert layout.unbox_int(layout.box_int(value)) == value


@every_layout
@few
@given(slot=st.integers(2**14, 2**43 - 1))
def test_addresses_round_trip(layout, slot):
    is_narrow = layout.width == 32 or layout.name == "quickjs32"
    address = (2**20 + slot % 2**27 if is_narrow else slot) * 16
    assert layout.unbox_address(layout.box_address(address)) == address


def passes(test, word):
    """Runs a test as C would. With its parentheses, Python's precedence is the same."""
    return eval(test.replace("&&", "and"), {"word": word})


@pytest.mark.sample(10)
@every_layout
@few
@given(data=st.data())
def test_the_type_test_shown_is_true_only_of_that_type(layout, data):
    word, other = data.draw(words_of(layout)), data.draw(words_of(layout))
    test = type_test(layout, word)
    assert not re.search(r"& 0x\w+ [!=]=", test)
    assert passes(test, word)
    for candidate in (other, *(case.test.match for case in layout.cases)):
        if passes(test, candidate):
            assert layout.decode(candidate)[0] == layout.decode(word)[0]


@pytest.mark.sample(10)
@every_layout
@few
@given(data=st.data())
def test_the_unboxing_shown_gives_the_payload(layout, data):
    word = data.draw(words_of(layout))
    if working := unboxing_working(layout, word):
        shown, payload, holder = (
            working.rows[-1][1],
            layout.decode(word)[1],
            layout.case(word).payload,
        )
        if isinstance(holder, Unsigned):
            shown, payload = shown >> holder.low, payload % 2**holder.width
        if isinstance(holder, Address):
            shown += holder.offset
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
