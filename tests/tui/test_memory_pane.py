"""The keys and clicks of `:memory`."""

import pytest

from tests.driving import act, running, screen_text, settle, text_of

LIST = '(list 1 2.5 "x")\n'


async def test_enter_follows_backspace_returns_and_the_bits_keep_up():
    async with running() as (pilot, panes, state):
        await act(pilot, LIST, ":memory\n", "<enter>")
        assert "Bits of 1 " in text_of(panes.bits)
        await act(pilot, "<right>", "<enter>")
        assert "0x4004000000000000" in text_of(panes.bits)
        await act(pilot, "<backspace>", "<backspace>")
        assert state.bench.selected.meaning.brief == '(1 2.5 "x")'
        await act(pilot, "<escape>")
        assert " Heap " in screen_text(pilot) and " Memory " not in screen_text(pilot)


async def test_a_click_selects_a_slot_whose_bits_can_be_flipped():
    async with running() as (pilot, panes, state):
        await act(pilot, LIST, ":memory\n")
        lines = text_of(panes.view).splitlines()
        y = next(y for y, line in enumerate(lines) if "│ 2.5 │" in line)
        await pilot.click(panes.view, offset=(lines[y].index("2.5"), y))
        await settle(pilot)
        await act(pilot, "<tab>", "<space>")
        assert state.bench.selected.meaning.value == -2.5


async def test_the_keys_reach_the_far_end_of_a_long_vector():
    async with running() as (pilot, panes, _):
        await act(pilot, ":engine v8\n", "(iota 100000 0.5)\n", ":memory\n", "<end>", "<pageup>")
        assert "slot 99,899 of" in text_of(panes.view) and "99899.5" in text_of(panes.view)


@pytest.mark.parametrize("engine", ["ghuloum", "erjang", "lua"])
async def test_the_picture_the_bits_and_the_reply_all_fit_at_80_by_24(engine):
    async with running() as (pilot, panes, _):
        await act(pilot, f":engine {engine}\n", ":memory\n", '(list 1 "x")\n')
        assert '"x" │' in text_of(panes.view)
        assert (panes.view.max_scroll_y, panes.bits.max_scroll_y) == (0, 0)
        assert "allocations" in text_of(panes.repl)
