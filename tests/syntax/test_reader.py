import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.syntax.literals import read_double
from nanviz.syntax.tokens import token_spans, tokenise
from tests.helpers import bench_after, evaluate, result, vectors


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ('"two words" x', ['"two words"', "x"]),
        ('"a (b)"', ['"a (b)"']),
        ("“two words”", ['"two words"']),
        ('"say “hi”"', ['"say “hi”"']),
        ('"open end', ['"open', "end"]),
        ("‘a", ["'", "a"]),
        ("(− 1)", ["(", "-", "1", ")"]),
        ("1e−3", ["1e-3"]),
        ('"−"', ['"−"']),
        ("\ufeff1\u20092\u30003\r\n", ["1", "2", "3"]),
    ],
)
def test_tokens(line, tokens):
    assert tokenise(line) == tokens


@given(st.text(st.characters(max_codepoint=127)))
def test_the_quick_split_finds_the_same_tokens_as_the_pattern(line):
    assert tokenise(line) == [line[start:end] for start, end in token_spans(line)]


@given(st.floats(allow_nan=False))
def test_a_double_survives_both_of_its_spellings(value):
    for spelling in (repr(value), value.hex(), value.hex().upper()):
        assert read_double(spelling).hex() == value.hex()


@given(st.text() | st.text("0123456789xXeEpPn.+-_'\"() “”−"))
def test_any_text_is_read_or_refused(line):
    session = bench_after(f"1 {line}").session
    assert len(session.rows) == len(tokenise(f"1 {line}"))
    assert all(row.meaning.text is not None for row in session.rows)


@pytest.mark.parametrize(
    ("engine", "token", "expected"),
    [
        ("classic", "2147483648n", ("bignum", "2147483648")),
        ("classic", "-5N", ("int", "-5")),
        ("classic", "0xffffffffn", ("bignum", "4294967295")),
        ("classic", "1.5n", ("string", "1.5n")),
        ("classic", "true", ("string", "true")),
        ("erjang", "1.0", ("float", "1.0")),
        ("erjang", "1e3", ("float", "1000.0")),
        ("erjang", "-0", ("int", "0")),
        ("erjang", "9007199254740993", ("bignum", "9007199254740993")),
        ("erjang", "inf", ("error", "badarith")),
        ("ocaml", "4611686018427387904", ("error", "syntax")),
        ("ocaml", "nil", ("string", "nil")),
        ("jsc", "9007199254740993n", ("error", "syntax")),
        ("jsc", "TRUE", ("bool", "true")),
        ("jsc", '"true"', ("string", "true")),
        ("luajit", "undefined", ("string", "undefined")),
        ("v8", "undefined", ("undefined", "undefined")),
        ("beam", "false", ("bool", "false")),
    ],
)
def test_literals(engine, token, expected):
    assert result(token, engine) == expected


LITERAL_ROWS = [
    (engine, source, int(word, 16))
    for engine, source, word, kind, value in vectors("words")
    if (read_double(source) is not None or source in ("true", "false", "nil", "null"))
    and not value.startswith("0x")
    # The C program makes this int 0, and loses the sign.
    and (engine, source) != ("classic", "-0.0")
]


@pytest.mark.parametrize(("engine", "source", "word"), LITERAL_ROWS)
def test_a_literal_gives_the_word_that_the_real_engine_made(engine, source, word):
    assert evaluate(source, engine).result.word == word
