"""The short cut through a long sum changes nothing that can be seen."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.codec.floats import MODES
from nanviz.definition.catalogue import find_engine
from nanviz.explain.steps import steps_of
from nanviz.progress import Progress
from nanviz.vm import evaluator
from nanviz.vm.line_runner import LineRunner
from tests.helpers import EVERY_ENGINE, result


def all_that_shows(line, engine, mode):
    outcome = LineRunner(find_engine(engine), mode).run(line, Progress())
    trace = outcome.trace
    blocks = [(block.address, block.bytes) for block in trace.heap] if trace else []
    steps = [(step.phase, step.text, step.blocks) for step in steps_of(trace)] if trace else []
    return outcome.result and outcome.result.word, outcome.cost, outcome.failure, blocks, steps


def check_against_the_long_way(line, engine, mode="even"):
    with patch.object(evaluator, "skip_routine_turns", lambda _, word, terms, __: (word, terms)):
        the_long_way = all_that_shows(line, engine, mode)
    assert all_that_shows(line, engine, mode) == the_long_way


@pytest.mark.parametrize("engine", EVERY_ENGINE)
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data(), count=st.integers(0, 40), point=st.sampled_from(["", "", ".0"]))
def test_it_gives_what_the_long_way_gives(engine, data, count, point):
    edge = 2 ** max(1, EVERY_ENGINE[engine].numbers.int_bits - 1)
    low = data.draw(st.sampled_from([1, -20, edge // 12, -edge // 12, edge - 20, 2**53 - 20]))
    check_against_the_long_way(f"(sum {low}{point} {low + count})", engine)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("engine", "low", "high"),
    [
        *((engine, 1, 40) for engine in ("e4m3", "e4m3fn", "ue4m2")),
        ("e2m1fn", 1, 6),
        ("e4m3", -6, 14),
        ("bfloat16", -200, 300),
        ("binary32", 2**24 - 64, 2**24 + 64),
    ],
)
def test_and_in_a_float_format_in_every_mode(engine, low, high, mode):
    check_against_the_long_way(f"(sum {low} {high})", engine, mode)


def test_a_long_sum_in_binary32_is_what_numpy_gets():
    numpy = pytest.importorskip("numpy")
    total = numpy.arange(1, 149_001, dtype=numpy.float32).cumsum()[-1]
    assert result("(sum 1 149000)", "binary32") == ("float", str(float(total)))
