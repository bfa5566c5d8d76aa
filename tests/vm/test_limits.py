import pytest

from nanviz import limits
from nanviz.errors import LimitError
from nanviz.progress import CancelledError
from nanviz.session.script import run_line
from tests.helpers import bench_after, result

PAST_A_LIMIT = {
    "steps": "(sum 1 1000000000000)",
    "steps in all": "(+ (sum 1 100) (sum 1 149950))",
    "bits of a power": "(pow 2 131072)",
    "bits of a product": "(* (pow 2 100000) (pow 2 100000))",
    "bits of a sum": "(+ (pow 2 131071) (pow 2 131071))",
    "bits of a literal": "9" * 39457 + "n",
    "digits of a literal": "9" * 90000 + "n",
    "steps on bignums": "(+ (define x (pow 3 40000))" + " (rem (* x x) x)" * 200 + ")",
    "heap": "(fact 100000)",
    "nesting": "(- " * 201 + "1" + ")" * 201,
    "token": "x" * 100_001,
    "line": "1 " * 500_001 + "1",
}


@pytest.mark.parametrize("line", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_past_a_limit_the_heap_is_as_it_was_and_the_next_line_runs(line):
    bench = bench_after("before", line, "after")
    session = bench.session
    assert session.entries[1].failure.code == "limit"
    assert [session.heap[index].address for index in (0, 1)] == [0x55555555A000, 0x55555555A010]
    assert (len(session.heap), session.heap.size) == (2, 13)


def test_just_inside_the_limits():
    assert result("(- " * 200 + "1" + ")" * 200) == ("int", "1")
    assert result("(guard " * 200 + "1" + ")" * 200) == ("int", "1")
    assert result("(< (pow 2 131071) 0)") == ("bool", "false")
    assert result("0" * 90000 + "7n") == ("int", "7")
    assert result("(sum 1 100000)", "erjang") == ("bignum", "5000050000")


def test_a_full_heap_asks_for_a_reset(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_BLOCKS", 150)
    session = bench_after("(sum 1 100)", "(sum 1 100)", engine="erjang").session
    assert ":reset" in session.entries[1].failure.message
    assert len(session.heap) == 105


def test_a_full_session_asks_for_a_reset(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_WORDS", 3)
    with pytest.raises(LimitError, match=":reset"):
        bench_after("1 2 3", "4")


def test_a_line_that_would_overfill_a_session_is_refused_whole(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_WORDS", 6)
    session = bench_after("a", "b c d e f g", "(define x 1)", "2 3 4 5 6").session
    codes = [entry.failure and entry.failure.code for entry in session.entries]
    assert codes == [None, "limit", "limit", None]
    assert (len(session.rows), len(session.heap), session.runner.names) == (6, 1, {})
    with pytest.raises(LimitError, match=":reset"):
        bench_after("1 2 3 4 5", ":decode 0x1 0x2")


@pytest.mark.parametrize("line", ["(sum 1 100000)", ":engine erjang", ":compare 1"])
def test_cancelled_work_changes_nothing(line):
    bench = bench_after("kept")
    session = bench.session
    bench.progress.cancelled = True
    with pytest.raises(CancelledError):
        run_line(bench, line)
    assert bench.session is session
    assert (len(session.entries), len(session.heap), bench.view.name) == (1, 1, "tokens")
