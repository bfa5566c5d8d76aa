import pytest

from nanviz.errors import NanvizError
from nanviz.session.script import run_line, run_transcript
from tests.helpers import bench_after


def words(bench):
    return [row.word for row in bench.session.rows]


def test_a_preview_shows_the_words_to_come_and_commits_nothing():
    bench = bench_after("first")
    bench.preview("(+ 8 x")
    previewed = [row.word for row in bench.tokens.draft]
    assert (len(bench.session.heap), bench.tokens.draft_blocks) == (1, 3)
    assert bench.selected.meaning.value == "x"
    bench.enter("(+ 8 x")
    assert words(bench)[1:] == previewed


def test_flips_work_on_a_copy_and_undo_one_at_a_time():
    bench = bench_after("1", ":flip 1", ":flip 50 48 1")
    assert (bench.selected.meaning.value, bench.flipped) == ("true", 0b101 << 48)
    run_line(bench, ":undo")
    assert bench.selected.meaning.value == 3
    assert words(bench) == [0x7FF9000000000001]


@pytest.mark.parametrize("bit", [0, 20, 48])
def test_a_pointer_flipped_off_its_block_dangles(bit):
    meaning = bench_after("hello", f":flip {bit}").selected.meaning
    assert (meaning.dangling, meaning.value) == (True, None)


@pytest.mark.parametrize("engine", ["classic", "jsc", "ruby"])
def test_neighbouring_doubles(engine):
    assert bench_after("1.5", ":next", engine=engine).selected.meaning.value == 1.5 + 2**-52
    assert bench_after("-1.5", ":previous", engine=engine).selected.meaning.value == -1.5 - 2**-52


def test_tokens_and_blocks_select_each_other():
    bench = bench_after("a 1 b", ":select a")
    assert bench.selected_block == 0
    run_line(bench, ":block 0x55555555a010")
    assert bench.selected.text == "b"


def test_a_partial_result_can_be_selected_though_no_token_points_at_it():
    bench = bench_after("(+ 2147483647 1 1)", ":block 0x55555555a030")
    assert (bench.selected.meaning.value, bench.selected_block) == (2147483648, 3)


def test_an_error_selects_its_operand():
    assert bench_after("(+ 1 two 3)").selected.text == "two"


def test_a_foreign_pointer_is_never_looked_up():
    meaning = bench_after("hello", ":decode 0x7ffa55555555a000").selected.meaning
    assert meaning[:5] == ("string", None, 0x55555555A000, None, False)


@pytest.mark.parametrize(("address", "likely"), [(2**47 - 8, True), (2**47, False)])
def test_no_process_has_an_address_from_2_to_the_47(address, likely):
    row = bench_after(f":decode {0x7FFA << 48 | address:#x}").selected
    assert (not row.why_unlikely) == likely


def test_switching_engine_replays_and_remembers_the_old_cost():
    bench = bench_after("(define n 1000)", "(sum 1 n)", ":engine erjang")
    entry = bench.session.entries[-1]
    assert (entry.cost, bench.session.earlier_cost(entry)) == ((1000, 16000), ("classic", (0, 0)))


def test_a_line_that_one_engine_refuses_survives_the_round_trip():
    bench = bench_after("inf 1e30n 99999999999999999999", "(/ 1 0)")
    before = words(bench)
    for engine in ("ocaml", "beam", "classic"):
        run_line(bench, f":engine {engine}")
    assert words(bench) == before


def test_compare_knows_the_names_defined_before_the_line():
    bench = bench_after("(define x 1)", "(define x (+ x 1))", ":compare")
    assert {answer.row.meaning.value for answer in bench.view.comparison.answers} == {2}


def test_compare_on_a_raw_word_puts_valid_readings_first():
    answers = bench_after(":decode 0xfffe00000000002a", ":compare").view.comparison.answers
    invalid = [answer.row.meaning.kind == "invalid" for answer in answers]
    assert invalid == sorted(invalid)
    assert len(answers) == 11


def test_the_trace_is_of_the_selected_expression():
    bench = bench_after("(+ 1 2)", "(* 3 4)", ":select 1", ":trace compute")
    assert bench.view.steps[bench.view.cursor].text == "1 + 2 = 3 in 64 bits"


def test_a_line_with_a_syntax_error_does_not_borrow_an_older_trace():
    with pytest.raises(NanvizError, match="no trace"):
        bench_after("(+ 1 2)", "(+ 1 (* 2 3)", ":trace")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (":flip 64", "0 to 63"),
        (":flip", "write :flip BIT"),
        (":reset now", "write :reset"),
        (":engine python", "no engine named python"),
        (":next", "does not hold a double"),
        (":undo", "no flip"),
        (":trace", "nothing to trace"),
        (":field fraction", "no fraction field"),
        (":select 2", "no token 2"),
        (":decode 7ff92a", "not sixteen digits"),
        (":save stolen.txt", "not a command that a file"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(line, message):
    bench = bench_after("1")
    with pytest.raises(NanvizError, match=message):
        run_line(bench, line)
    assert bench.selected.word == words(bench)[0] == 0x7FF9000000000001


def test_a_transcript_runs_on_past_a_bad_line_and_names_it():
    bench = bench_after()
    with pytest.raises(NanvizError, match=r"talk\.txt:2: "):
        run_transcript(bench, "1\n:nope\n2\n", "talk.txt", None)
    assert len(words(bench)) == 2


def test_a_named_engine_wins_over_the_transcripts_own():
    bench = bench_after()
    run_transcript(bench, ":engine jsc\n1\n", "talk.txt", "ruby")
    assert words(bench) == [3]
