import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.explain.diagram import bit_places
from nanviz.memory.rows import pasted_row
from nanviz.render.comparison import bit_table, compare_table
from nanviz.render.diagram import diagram
from nanviz.render.heap import heap_table
from nanviz.render.tokens import token_table
from nanviz.render.transcript import entry_lines
from nanviz.render.word import detail_lines, word_card, word_lines
from tests.helpers import ENGINES, as_text, bench_after, explained
from tests.strategies import words


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=settings().max_examples // 3)
@given(word=words)
def test_any_word_is_drawn_whole_in_80_columns(engine, word):
    row = pasted_row("x", word, ENGINES[engine])
    ruler, bits, _ = diagram(row.fields)
    assert bits.plain.replace(" ", "") == f"{word:064b}"
    columns = {bit: column for bit, (column, _) in bit_places(row.fields).items()}
    for number in re.finditer(r"\d+", ruler.plain):
        assert number.start() <= columns[int(number[0])] < number.end()
    assert re.fullmatch(r" *63 .* 0", ruler.plain)
    lines = word_card(row, 80) + detail_lines(row, 80) + token_table([row], 80)
    assert max(line.cell_len for line in lines) <= 80
    assert f"{word:064b}" in token_table([row], 120)[1].plain.replace(" ", "")


@pytest.mark.parametrize("width", [80, 120])
@given(
    text=st.text(min_size=1)
    | st.sampled_from(["[/]", "\x1b]0;x\x07", "日本語" * 20, "e\u0301", "👨‍👩‍👧", "\u202eabc"])
)
def test_users_text_is_inert_and_aligned(width, text):
    session = bench_after(f"a {text}").session
    table = token_table(session.rows, width)
    blocks = [session.heap[index] for index in range(len(session.heap))]
    lines = table + heap_table(blocks, width) + entry_lines(session, session.entries[0], width)
    lines += word_card(session.rows[-1], width)
    assert all(line.cell_len <= width for line in lines)
    assert all(
        line.plain.replace("\u200c", "").replace("\u200d", "").isprintable() for line in lines
    )
    assert len({line.cell_len for line in table[1:]}) == 1


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize(
    "line", ["(+ 2147483647 1)", "(sum 1 1000)", "(fact 500)", "(/ 1 0)", "undefined", "hello"]
)
def test_a_comparison_fits(line, width):
    table = compare_table(bench_after(f":compare {line}").view.comparison.answers, width)
    assert len(table) == 12
    assert max(line.cell_len for line in table) <= width


def test_a_number_too_long_for_its_column_is_rounded_not_cut():
    assert "= ≈1.551121e25" in as_text(token_table([bench_after("(fact 25)").selected], 80))


def test_a_long_fraction_keeps_its_last_digits():
    assert "= 0.3000…00004" in as_text(token_table([bench_after("(+ 0.1 0.2)").selected], 80))


def test_a_comparison_shows_the_digit_that_differs():
    answers = bench_after(":compare (+ 9007199254740992 1)").view.comparison.answers
    table = as_text(compare_table(answers, 80))
    assert re.search(r"jsc +float +9007199254740992\.0 .*ruby +int +9007199254740993 ", table, re.S)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("1 + 2", "put the operator first: (+ ...)"),
        ("(4 / 2)", "put the operator first: (/ a b)"),
        ("fact 5", "use parentheses: (fact n)"),
        ("(fatc 5)", "fatc is not an operator; try fact"),
        ("$> (+ 1 2)", "leave out the $>"),
        ("Exit", "type :quit"),
        ("help", "press F1"),
        ("(div 4294967296 2)", "4294967296n"),
    ],
)
def test_a_line_that_was_meant_otherwise_gets_advice(line, advice):
    session = bench_after(line).session
    assert advice in as_text(entry_lines(session, session.entries[-1], 120))


@pytest.mark.parametrize(
    ("token", "expected"),
    [
        ("0.1", "0.1000000000000000055511151231257827021181583404541015625"),
        ("0.1", "5.55e-18 above"),
        ("0.5", "0.5 is a double exactly"),
        ("9007199254740993", "is 1 below"),
        ("1e999", "past the largest double"),
        ("-1e-999999999999999999999", "too small"),
        ("1e-400", "too small for a double"),
        ("1.0000000000000000001", "rounds to a whole double"),
        ("-0.0", "negative zero"),
        ("nan", "equals nothing"),
        ("-8", "(word & 0xffff000000000000) == 0x7ff9000000000000"),
        ("1,5", "A comma makes it a string"),
        ("0x7ff900000000002a", "not as raw bits"),
        ("7ff900000000002a", "use :decode"),
        ("–8", "a dash, not a minus"),
        ("1e", "unfinished"),
        ("1e3", "boxed as an int"),
        (":decode 0xffffffff3f800000", "RISC-V float register, this is the boxed float32 1"),
    ],
)
def test_explanations(token, expected):
    assert expected in explained(token)


@pytest.mark.parametrize("engine", ["jsc", "ruby"])
def test_a_transformed_double_shows_the_double_behind_it(engine):
    text = as_text(word_lines(bench_after("1.5", engine=engine).selected, 80))
    assert "the double 0x3ff8000000000000" in text
    assert f"{0x3FF8000000000000:064b}" in text.replace(" ", "")


def test_a_comparison_shows_what_a_literal_cost_and_its_json_does_not(nanviz):
    table = nanviz("compare", "0.5").out
    assert re.search(r"v8 +float .* 1 +16\n", table)
    assert re.search(r"ruby +float .* 0 +0\n", table)
    assert nanviz("compare", "--json", "0.5").out.count('"allocations": 0') == 11


def test_a_word_with_no_value_is_called_by_its_name(nanviz):
    table = nanviz("decode", "--engine", "all", "0xfffe00000000002a").out
    assert re.search("luajit +pointer +light userdata", table)


def test_a_wide_token_has_its_bits_in_bytes_with_the_ones_standing_out():
    line = token_table([bench_after("5").selected], 120)[1]
    assert f"001 {'00000000 ' * 5}00000101 " in line.plain
    strong = [line.plain[span.start : span.end] for span in line.spans if span.style == "strong"]
    assert "".join(strong).split() == ["11"]


@pytest.mark.parametrize("width", [80, 120])
def test_the_bits_of_a_comparison_line_up(width):
    answers = bench_after(":compare 42").view.comparison.answers
    _, *lines = bit_table(answers, width)
    assert [line.plain[15:].replace(" ", "") for line in lines] == [
        f"{answer.row.word:064b}" for answer in answers
    ]
    assert max(line.cell_len for line in lines) <= width


@pytest.mark.parametrize("width", [80, 120])
def test_a_walk_is_compared_in_bars_of_bytes_allocations_and_lines(width):
    line = ":compare --engines classic,lua,erjang,ghuloum (total (iota 1000 0.5))"
    answers = bench_after(line).view.comparison.answers
    header, *lines = compare_table(answers, width)
    assert header.plain.split()[2:] == ["bytes", "allocations", "64-byte", "lines"]
    assert max(line.cell_len for line in lines) <= width
    for answer, line in zip(answers[:3], lines, strict=False):
        counts = answer.cost.bytes, answer.cost.allocations, answer.cache_lines
        assert re.findall(r"[\d,.]+", line.plain)[1:] == [f"{number:,}" for number in counts]
    assert lines[0].plain.count("▄") < lines[1].plain.count("▄") < lines[2].plain.count("▄")
    assert "syntax" in lines[3].plain
