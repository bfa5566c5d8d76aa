"""The short cut through a long sum changes nothing that can be seen."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nanviz.explain.steps import steps_of
from nanviz.vm import evaluator
from tests.helpers import EVERY_ENGINE, evaluate


def all_that_shows(line, engine):
    outcome = evaluate(line, engine)
    trace = outcome.trace
    blocks = [(block.address, block.bytes) for block in trace.heap] if trace else []
    steps = [(step.phase, step.text, step.blocks) for step in steps_of(trace)] if trace else []
    return outcome.result and outcome.result.word, outcome.cost, outcome.failure, blocks, steps


@pytest.mark.parametrize("engine", EVERY_ENGINE)
@settings(max_examples=settings().max_examples // 10)
@given(data=st.data(), count=st.integers(0, 40), point=st.sampled_from(["", "", ".0"]))
def test_it_gives_what_the_long_way_gives(engine, data, count, point):
    edge = 2 ** max(1, EVERY_ENGINE[engine].numbers.int_bits - 1)
    low = data.draw(st.sampled_from([1, -20, edge // 12, -edge // 12, edge - 20, 2**53 - 20]))
    line = f"(sum {low}{point} {low + count})"
    with patch.object(evaluator, "skip_routine_turns", lambda _, word, terms, __: (word, terms)):
        the_long_way = all_that_shows(line, engine)
    assert all_that_shows(line, engine) == the_long_way
