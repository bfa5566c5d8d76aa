"""A full heap takes a third of a gigabyte, so one that has been left must not stay alive."""

import gc
import weakref

import pytest

from nanviz import limits
from tests.driving import act, running


@pytest.mark.parametrize("view", [":tokens", ":memory", ":trace", ":compare", ":map"])
@pytest.mark.sample(2)
async def test_a_session_too_large_to_park_is_freed_by_a_switch(monkeypatch, view):
    monkeypatch.setattr(limits, "SESSION_BYTES", 100_000)
    monkeypatch.setattr(limits, "SESSION_WORDS", 500)
    async with running() as (pilot, _, state):
        await act(pilot, ":engine erjang\n", "(total (iota 600 0.5))\n", f"{view}\n", "<escape>")
        heap = weakref.ref(state.bench.session.heap)
        await act(pilot, ":engine cpython\n")
        assert state.bench.session.engine.name == "cpython"
        gc.collect()
        assert heap() is None
