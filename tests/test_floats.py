"""Float formats as their users meet them: on the command line, in a session and in a file."""

import json
import math
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from nanviz.codec import CodecError, get_layout
from nanviz.codec.floats import MODES, ZOOMS
from nanviz.definition.catalogue import find_engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.explain.steps import steps_of
from nanviz.explain.word import why
from nanviz.progress import Progress
from nanviz.render.number_line import number_line
from nanviz.render.trace import trace_page
from nanviz.render.transcript import reply_lines
from nanviz.render.word import place_lines
from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from nanviz.vm.line_runner import LineRunner
from tests.helpers import ENGINES, as_text, bench_after, evaluate, explained, result


def records(run):
    return [json.loads(line) for line in run.out.splitlines()]


def words(bench):
    return [row.word for row in bench.session.rows]


def steps(line, engine, mode="even"):
    return steps_of(LineRunner(find_engine(engine), mode).run(line, Progress()).trace)


# Formats are engines


@pytest.mark.parametrize(
    ("engine", "token", "word", "value", "shortest"),
    [
        ("float32", "0.1", "0x3dcccccd", "0.10000000149011612", "0.1"),
        ("single", "16777217", "0x4b800000", "16777216.0", "16777216.0"),
        ("half", "65519", "0x7bff", "65504.0", "65500.0"),
        ("bfloat16", "-0", "0x8000", "-0.0", "-0.0"),
        ("double", "1", "0x3ff0000000000000", "1.0", "1.0"),
        ("e2m2", "-3.5", "0x1b", "-3.5", "-3.5"),
        ("ue3m4", "15.5", "0x6f", "15.5", "15.5"),
        ("E4M3FN", "inf", "0x7f", "nan", "nan"),
        ("e2m1fn", "-1e999999999", "0xf", "-6.0", "-6.0"),
        ("binary32", "-nan(0x1)", "0xff800001", "nan", "nan"),
    ],
)
def test_boxing_in_a_format(nanviz, engine, token, word, value, shortest):
    (record,) = records(nanviz("box", "--json", "--engine", engine, token))
    assert [record[key] for key in ("type", "word", "value", "shortest")] == [
        *("float", word, value, shortest)
    ]


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["box", "--engine", "ue3m4", "-1"], "no sign bit"),
        (["box", "--engine", "e2m1fn", "nan"], "has no NaN"),
        (["eval", "--engine", "e2m1fn", "(/ 0 0)"], "has no NaN"),
        (["box", "--engine", "half", "nan(0x400)"], "0x1 to 0x3ff"),
        (["box", "nan(0x0)"], "0x1 to 0xfffffffffffff"),
        (["box", "--engine", "e12m3", "1"], "2 to 11 exponent bits"),
        (["box", "--round", "sideways", "1"], "invalid choice"),
        (["--round", "up", "engines"], "does not take --round"),
        (["decode", "--engine", "e2m2", "0xff"], "5"),
        (["decode", "--to", "half", "0x1"], "between two float formats"),
        (["decode", "--engine", "all", "--to", "half", "0x1"], "between two float formats"),
        (["decode", "--engine", "half", "--to", "ruby", "0x1"], "between two float formats"),
        (["decode", "--engine", "half", "--to", "e2m1fn", "0x7e00"], "has no NaN"),
        (["decode", "--round", "up", "0x1"], "without --to"),
        *(
            (["box", "--engine", name, "1"], f"{name} is not modelled")
            for name in ("binary128", "x87", "decimal64", "posit16", "float8_e8m0fnu")
        ),
        (["values"], "try --engine e2m2"),
        (["values", "--engine", "binary32"], "up to 16 bits"),
    ],
)
def test_refusals(nanviz, argv, cause):
    run = nanviz(*argv)
    assert run.status != 0 and cause in run.err


def test_a_format_decodes_what_gdb_prints_for_a_float(nanviz):
    run = nanviz("decode", "--json", "--engine", "binary32", "$1 = -nan(0x400000)", "$2 = -7.5")
    assert [record["word"] for record in records(run)] == ["0xffc00000", "0xc0f00000"]


@pytest.mark.parametrize(
    ("source", "word", "target", "mode", "wanted", "told"),
    [
        ("fp32", "0x3dcccccd", "fp16", "even", "0x2e66", "rounded down"),
        ("fp32", "0x3dcccccd", "fp16", "up", "0x2e67", "rounded up"),
        ("fp32", "0x3f808000", "bf16", "even", "0x3f80", "a tie"),
        ("fp32", "0x447a0000", "float8_e4m3fn", "even", "0x7f", "past the largest"),
        ("fp32", "0x80000000", "e4m3fnuz", "even", "0x00", "nothing was rounded"),
        ("fp32", "0x00000001", "e4m3", "even", "0x00", "too small"),
        ("fp32", "0x7f800001", "fp16", "even", "0x7e00", "stays a NaN"),
        ("e4m3fnuz", "0x80", "e4m3fn", "even", "0xff", "stays a NaN"),
        ("e4m3", "0x01", "double", "even", "0x3f60000000000000", "nothing was rounded"),
    ],
)
def test_decode_rounds_a_word_to_another_format(nanviz, source, word, target, mode, wanted, told):
    argv = ("decode", "--engine", source, "--to", target, "--round", mode, word)
    (record,) = records(nanviz(*argv, "--json"))
    (plain,) = records(nanviz("decode", "--json", "--engine", target, wanted))
    assert record == plain | {"text": word}
    assert nanviz(*argv, "--brief").out.startswith(f"{wanted}  float")
    assert told in nanviz(*argv).out


@pytest.mark.parametrize(
    ("engine", "line", "advice"),
    [
        ("e4m3", "(/ -9 256)", "256 is past the largest e4m3, so it became inf"),
        ("e4m3", "(/ -9 256)", "write -9/256"),
        ("e4m3", "(* 200 0.0001)", "0.0001 is too small"),
        ("classic", "(/ 1 1e999)", "1e999 is past the largest double"),
        ("binary32", "(+ 0x3EE00000 0x3D800000)", "(word 0x3EE00000)"),
        ("binary32", "(+ (word 0x3EE00000) 0x3D800000)", "(word 0x3D800000)"),
        ("binary32", "(+ (word 0x3EE00000) 0x10)", ""),
        ("e4m3", "(/ -9 128)", ""),
    ],
)
def test_an_operand_that_is_not_what_it_seems_is_pointed_out(nanviz, engine, line, advice):
    session = bench_after(line, engine=engine).session
    reply = reply_lines(session, session.entries[0], 200)
    assert len(reply) == (2 if advice else 1) and advice in as_text(reply)
    assert advice in " ".join(nanviz("eval", "--engine", engine, line).out.split())


@pytest.mark.parametrize(
    ("engine", "line", "mode", "word"),
    [
        ("e4m3", "3/4", "even", 0b0_0110_100),
        ("e4m3", "−9/256", "even", 0b1_0010_001),
        ("e4m3", "-0/4", "even", 0b1_0000_000),
        ("e4m3", "1/3", "even", 0b0_0101_011),
        ("e4m3", "1/3", "zero", 0b0_0101_010),
        ("e4m3", "(+ 1/2 1/4)", "even", 0b0_0110_100),
        # Just over a tie. By way of a double it would be the tie, and go down.
        ("e4m3", f"{17 * 10**30 + 1}/{16 * 10**30}", "even", 0b0_0111_001),
        ("binary64", "1/10", "even", 0x3FB999999999999A),
    ],
)
def test_a_fraction_is_exact_and_rounded_once(engine, line, mode, word):
    outcome = LineRunner(find_engine(engine), mode).run(line, Progress(), must_evaluate=True)
    assert outcome.result.word == word


def test_a_fraction_is_a_number_only_in_a_float_format_and_in_format_3(nanviz):
    assert result("3/4", "classic")[0] == "string"
    stored = LineRunner(find_engine("e4m3")).run("3/4", Progress(), format_=2)
    assert "fractions need format 3" in stored.failure.message
    assert "denominator is 0" in evaluate("1/0", "e4m3").failure.message
    assert "no sign bit" in evaluate("-1/2", "ue4m3").failure.message
    assert nanviz("repl", "--engine", "e4m3", stdin="3/4").out == "type: float, value: 0.750000\n"


def test_a_whole_gap_is_given_in_full(nanviz):
    assert "gap 2^10 = 1024.0" in nanviz("box", "--engine", "binary32", "1e10").out


def test_a_format_encodes_and_does_not_box(nanviz):
    argv = ("eval", "--trace", "--engine", "e4m3", "(sum 1 2)", "(bits 1)")
    bench = bench_after("1 2", "1", "(+ 1 2)", ":trace encode", ":trace box", engine="e4m3")
    replies = [reply_lines(bench.session, entry, 80) for entry in bench.session.entries]
    for text in (nanviz(*argv).out, *map(as_text, replies[:2])):
        assert "encode" in text and "box" not in text
    assert "box" in [step["phase"] for step in records(nanviz(*argv, "--json"))[0]["steps"]]


@pytest.mark.parametrize(
    ("engine", "token", "product"),
    [
        ("e3m2", "0.125", "0.10 × 2^-2 = 0.125"),
        ("e4m3", "-0.005859375", "-0.011 × 2^-6"),
        ("double", "5e-324", "0.00…01 × 2^-1022"),
    ],
)
def test_a_subnormal_is_written_as_in_a_textbook(engine, token, product):
    assert product in why(bench_after(token, engine=engine).selected)


def test_the_public_api_has_the_formats():
    layout = get_layout("e4m3")
    assert (layout.width, layout.box_double(0.1), layout.unbox_double(0x77)) == (8, 0x1D, 240)
    with pytest.raises(CodecError):
        get_layout("e4m99")


def test_a_shapes_text_is_an_engine_file(nanviz):
    Path("mine.toml").write_text(nanviz("engines", "--show", "ue4m3").out)
    assert records(nanviz("box", "--json", "--engine", "mine.toml", "1"))[0]["word"] == "0x38"


@pytest.mark.parametrize(
    ("argv", "times"),
    [
        (["box", "1", "240"], 0),
        (["eval", "(+ 1 2)"], 0),
        (["box", "1", "300", "448"], 1),
        (["decode", "0x7e"], 1),
        (["eval", "(/ -9 256)"], 1),
        (["values"], 1),
    ],
)
def test_e4m3fn_is_mentioned_where_e4m3_differs_from_it(nanviz, argv, times):
    assert nanviz(*argv, "--engine", "e4m3").out.count("e4m3fn") == times


def test_the_app_mentions_e4m3fn_once():
    assert "e4m3fn" in bench_after("1", ":engine e4m3").notice
    bench = bench_after("1", ":engine e4m3", ":engine half")
    bench.notice = ""
    assert "e4m3fn" not in bench_after_more(bench, ":engine e4m3").notice


def test_values_lists_the_textbooks_table(nanviz):
    lines = nanviz("values", "--engine", "e2m2").out.splitlines()
    assert lines[2 + 0b00011].split() == ["0", "00", "11", "subnormal", "0", "3/4", "3/4", "0.75"]
    assert lines[2 + 0b11001].split() == ["1", "10", "01", "normal", "1", "5/4", "-5/2", "-2.5"]
    listed = records(nanviz("values", "--json", "--engine", "e2m1fn"))
    assert [float(record["value"]) for record in listed[:8]] == [0, 0.5, 1, 1.5, 2, 3, 4, 6]
    assert [record["word"] for record in listed] == [f"{word:#x}" for word in range(16)]


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("0.1", r"binary32 0 +01111011 10011001100110011001101 +0.10000000149011612 \+1.5e-9"),
        ("(+ 0.1 0.2)", r"binary64 .* 0.30000000000000004 +\+4.4e-17"),
        ("1e5", r"binary16 .* inf +overflow"),
        ("1e-999999999", r"binary64 .* 0.0 +underflow"),
        ("1.5", r"e2m1fn +0 +01 1 +1.5 +exact"),
    ],
)
def test_compare_lines_up_bits_value_and_error(nanviz, line, row):
    out = nanviz("compare", "--engines", "floats", line).out
    assert re.search(row, out) and max(map(len, out.splitlines())) <= 80


def test_next_and_previous_visit_every_value_in_order():
    bench, seen = bench_after("-inf", engine="e2m1"), []
    for _ in range(12):
        seen.append(repr(bench_after_more(bench, ":next").selected.meaning.value))
    assert " ".join(seen) == "-3.0 -2.0 -1.5 -1.0 -0.5 -0.0 0.5 1.0 1.5 2.0 3.0 inf"
    for engine, token, command in (("e4m3fn", "448", ":next"), ("ue3m4", "0", ":previous")):
        with pytest.raises(NanvizError, match=f"there is no {engine}"):
            bench_after(token, command, engine=engine)


def bench_after_more(bench, text):
    run_transcript(bench, text, "test", None)
    return bench


# Rounding modes


@pytest.mark.parametrize("engine", ["binary64", *ENGINES])
def test_the_mode_reaches_literals_and_arithmetic_in_every_engine(nanviz, engine):
    run = nanviz("eval", "--json", "--engine", engine, "--round", "down", "0.1", "(/ 1.0 10.0)")
    assert [record["value"] for record in records(run)] == [repr(math.nextafter(0.1, 0))] * 2


def test_an_int_that_becomes_a_float_is_rounded_in_the_mode(nanviz):
    run = nanviz("eval", "--json", "--round", "up", "(* 9007199254740993n 1.5)")
    assert float(records(run)[0]["value"]) == 9007199254740994 * 3 // 2 + 1


def test_line_mode_rounds_too(nanviz):
    assert nanviz("--engine", "e4m3", "--round", "zero", stdin="0.1").out.endswith(" 0.093750\n")


def test_each_line_keeps_its_mode_through_a_replay_and_a_transcript():
    lines = ("17", ":round up", "17", ":round zero", "19", ":round away")
    bench = bench_after(*lines, ":engine binary32", ":engine e4m3fn", engine="e4m3")
    assert [row.meaning.value for row in bench.session.rows] == [16, 18, 18]
    again = bench_after_more(Workbench(), bench.session.transcript())
    assert (words(again), again.session.mode) == (words(bench), "away")


def test_a_pasted_word_survives_being_saved_under_a_narrower_format():
    saved = bench_after(":decode 0x00ff00ff", ":engine e2m2", engine="binary32").session
    again = bench_after_more(Workbench(), saved.transcript() + ":engine binary32")
    assert words(again) == [0x00FF00FF]


# Narrow floats in an engine's file


def engine_with(case, top=""):
    return parse_engine("mine", f'{top}\n[[case]]\ntype = "float"\n{case}', "mine.toml")


@pytest.mark.parametrize(
    ("top", "case", "word"),
    [
        ("", 'bits = "payload:32 tag:32=1"', 0x3FC00000_00000001),
        ("", 'bits = "tag:48=1 payload:16"', 0x1_3E00),
        ("", 'bits = "tag:48=1 payload:16"\nformat = "bfloat16"', 0x1_3FC0),
        ("width = 32", "", 0x3FC00000),
        ("width = 32", 'bits = "payload tag=10"\nformat = "e8m21"', 0x3FC00002),
        ("width = 6", 'format = "e3m2"\nspecials = "none"', 0b0_011_10),
    ],
)
def test_a_case_may_hold_a_narrow_float(top, case, word):
    layout = engine_with(case, top).layout
    assert (layout.box_double(1.5), layout.unbox_double(word)) == (word, 1.5)
    assert "exponent" in [field.name for field in layout.fields(word)]


@pytest.mark.parametrize(
    ("top", "case", "cause"),
    [
        ("", 'bits = "payload tag=1"', "a float has 63 bits here"),
        ("", 'format = "e4m3"', "e4m3 needs 8 bits, and this has 64"),
        ("", 'format = "ruby"', "format cannot be ruby"),
        ("", 'specials = "none"', "specials needs a shape"),
        ("width = 8", 'bits = "payload:7 tag=1"\nformat = "e3m3"', "width must be 32, 64 or 128"),
    ],
)
def test_mistakes_in_a_float_case(top, case, cause):
    with pytest.raises(NanvizError, match=cause):
        engine_with(case, top)


@pytest.mark.parametrize(
    ("line", "value", "allocations"),
    [  # As SBCL 2.2.9 gives them.
        ("(+ 0.1 0.2)", 0.30000001192092896, 0),
        ("(+ 0.1d0 0.2d0)", 0.30000000000000004, 1),
        ("(+ 0.1 0.2d0)", 0.30000000149011613, 1),
        ("(+ 16777217 0.0f0)", 16777216.0, 0),
        ("(- 0.1)", -0.10000000149011612, 0),
    ],
)
def test_a_narrow_float_meets_a_double_in_the_wider(line, value, allocations):
    outcome = evaluate(line, "sbcl")
    assert (outcome.result.meaning.value, outcome.cost.allocations) == (value, allocations)


def test_the_lisp_suffix_is_a_string_where_there_is_one_format():
    assert result("0.1d0") == ("string", "0.1d0")


# The blackboard


def test_an_addition_is_worked_as_on_paper():
    page = as_text(trace_page(steps("(+ 1.875 0.34375)", "e4m3"), 80))
    for wanted in (
        *("right 2 places", "+  0.010 11 × 2^0", "= 10.001 11 × 2^0", "=  1.000 111 × 2^1"),
        "guard 1, round 1, sticky 1: over half a gap, so up",
    ):
        assert wanted in page


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("symbol", "+-*/")
def test_doubles_get_the_four_phases_in_every_engine(engine, symbol):
    wanted = ["align", "compute", "normalise", "round"]
    told = steps(f"({symbol} 0.1 0.7)", engine)
    assert [step.phase for step in told if step.phase in wanted] == wanted
    assert max(map(len, trace_page(told, 80))) <= 80


@pytest.mark.parametrize(
    ("line", "engine", "mode", "losses"),
    [
        ("(+ 16 0.5)", "e4m3", "even", ["absorption"]),
        ("(+ 16 0.5)", "e4m3", "up", []),
        ("(- 1.125 1)", "e4m3", "even", ["cancellation"]),
        ("(- 1 1)", "e4m3", "down", ["cancellation"]),
        ("(* 240 2)", "e4m3", "zero", ["overflow"]),
        ("(+ 6 6)", "e2m1fn", "even", ["overflow"]),
        ("(* 1e-200 1e-200)", "classic", "even", ["underflow"]),
        ("(/ 0.015625 2)", "e4m3", "even", []),
        ("(- 1 2)", "ue3m4", "even", ["below zero"]),
    ],
)
def test_what_was_lost_is_named(line, engine, mode, losses):
    told = steps(line, engine, mode)
    assert [step.text.partition(":")[0] for step in told if step.phase == "loss"] == losses


@pytest.mark.parametrize("engine", ["e2m1", "e2m1fn", "ue2m1"])
@pytest.mark.sample(1)
def test_every_board_of_a_tiny_format_adds_up(engine):
    """Read back as binary, the rows must say what really happened."""

    def number(row):
        whole, _, places = (row.kept + row.extra.rstrip("…")).partition(".")
        return Fraction(int(whole + places, 2), 2 ** len(places)) * Fraction(2) ** row.power

    layout = get_layout(engine)
    values = [layout.unbox_double(word) for word in range(2**layout.width)]
    for left in values:
        for right, symbol, mode in zip(values * 5, "+-*/+" * 16, [*MODES] * 16, strict=False):
            for step in steps(f"({symbol} {left} {right})", engine, mode):
                board = getattr(step.subject, "board", ())
                if step.phase == "compute" and board:
                    a, b, answer = map(number, board)
                    exact = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[symbol]
                    assert (a, b) == (left, right) and abs(answer - exact) < 1e-6
                if step.phase == "round" and len(board) == 2:
                    assert number(board[1]) == step.subject.rounded[1]


def test_doubles_that_round_to_nearest_never_import_fractions():
    code = (
        "import sys; from nanviz.cli.main import main; main(['box', '--json', '1', '0.1']); "
        "main(['eval', '--json', '(sum 1 (* 2.5 4))']); assert 'fractions' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


# The number line


def test_the_line_shows_the_neighbours_the_midpoint_and_the_exact_value():
    above, line, below = (
        text.plain for text in place_lines(bench_after("0.1", engine="e4m3").selected, 80, None)
    )
    low, high, here = line.index("┼"), line.rindex("┼"), line.index("●")
    assert below.split() == ["0.09375", "0.1015625", "0.109375"] and "gap 2^-7" in above
    assert (here, line.index("┊")) == ((low + high) / 2, (low + here) / 2)
    assert above.index("▾") == round(low + (here - low) * 0.8)


def test_zoomed_out_a_tiny_format_shows_every_value():
    _, line, _ = number_line(get_layout("e2m2").unbox_double(4), 80, "all")
    assert sum(map(line.plain.count, "┼●")) == 23


@pytest.mark.parametrize("engine", ["e2m1", "ue2m1", "e4m3fn", "e11m1", "binary32", "binary64"])
def test_the_line_fits_at_the_edges_of_a_format(engine):
    format = get_layout(engine).float_format
    for rank in (*format.finite_ranks, 0, 1, 1 << format.fraction_bits):
        value = format.value(format.at_rank(rank))
        for zoom in ZOOMS:
            for exact in (None, Fraction(value) * Fraction(1001, 1000), Fraction(1, 2**5000)):
                lines = number_line(value, 80, zoom, exact)
                assert max(map(len, lines)) <= 80 and "●" in lines[1].plain
                assert repr(value) in lines[2].plain
                large = number_line(value, 80, zoom, exact, large=True)
                assert max(map(len, large)) <= 80 and "█" in large[2].plain
                assert "normal" in large[5].plain


def test_the_large_line_tells_subnormals_from_normals():
    lines = number_line(get_layout("e3m2").unbox_double(6), 80, "zero", large=True)
    _, tops, _, _, _, classes = (line.plain for line in lines)
    least_normal = tops.index("┃")
    assert (tops.count("╻"), tops.count("┃")) == (4, 8)  # Of 0 to 1.0, but for the chosen 0.375.
    assert "subnormal" in classes[:least_normal] and classes[least_normal] == "└"
    assert " normal " in classes[least_normal:]
    whole = number_line(get_layout("binary32").unbox_double(0x7F000000), 80, "all", large=True)
    assert whole[5].plain.index("▲ subnormal") == 2 + 72 // 2


def test_zoom_steps_out_and_comes_round():
    bench = bench_after("1", engine="e4m3")
    levels = [bench_after_more(bench, ":zoom").zoom for _ in range(4)]
    assert levels == ["wider", "zero", "all", "near"]
    assert place_lines(bench_after("0.1").selected, 80, None) == []


# Hints


def note_on(word, engine="classic"):
    return why(bench_after(f":decode {word}", engine=engine).selected)


def test_a_double_with_an_empty_top_half_says_what_float32_it_is():
    assert "as a float32 it would be -7.5" in note_on("0xC0F00000")
    assert "float32" not in note_on("0x0") + note_on("0xC0F00000", "ruby")


@pytest.mark.parametrize("engine", ["classic", "luajit", "ocaml"])
def test_the_riscv_note_appears_only_where_it_is_plausible(engine):
    assert "boxed float32 -7.5" in note_on("0xffffffffc0f00000", engine)
    for number in (-1, -8, -1000, -8_388_608, -100_000_000, -(2**31)):
        assert "RISC-V" not in note_on(hex(number % 2**64), engine)


def test_a_nan_with_a_payload_is_one_token_and_may_be_cleaned():
    assert words(bench_after("-nan(0xe000000000007)")) == [0xFFFE000000000007]
    assert words(bench_after("nan(0x9000000000007)")) == [0x7FF8000000000000]
    assert "0x7ff9000000000007, which reads as the int 7" in explained("nan(0x9000000000007)")
    assert evaluate("(+ nan(0x1) 1)").result.word == 0x7FF8000000000001


def test_it_is_still_four_tokens_in_line_mode_and_in_format_1(nanviz):
    assert len(nanviz(stdin="nan(0x1)").out.splitlines()) == 4
    assert len(words(bench_after_more(Workbench(), "nan(0x1)"))) == 4


def test_the_number_line_keeps_the_sign_of_zero(nanviz):
    assert nanviz("box", "--engine", "e3m2", "-0.0").out.split()[-3:] == [
        "-0.0625",
        "-0.0",
        "0.0625",
    ]
