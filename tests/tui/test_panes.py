import threading
from pathlib import Path

import pytest

from nanviz.session.script import run_transcript
from nanviz.spec.catalogue import ENGINES
from nanviz.tui.commands import EVERY_COMMAND, KEYS
from nanviz.tui.screens.help import help_lines
from tests.driving import act, paste, running, settle
from tests.helpers import as_text


async def test_flipping_by_keyboard_and_mouse():
    async with running() as (pilot, panes, desk):
        await act(pilot, "1.5\n", "<tab>", "<tab>", "<space>")
        assert desk.bench.selected.meaning.value == -1.5
        assert "a copy of 1.5" in panes.bits.text
        assert "float -1.5 · 0xbff8000000000000" in panes.bits.text
        await pilot.click(panes.bits, offset=(14, 2))  # Bit 52.
        await settle(pilot)
        assert desk.bench.selected.meaning.value == -0.75
        await act(pilot, "<u>", "<u>", "<n>")
        assert desk.bench.selected.meaning.value == 1.5 + 2**-52
        assert desk.bench.session.rows[0].word == 0x3FF8000000000000


async def test_shift_moves_the_cursor_by_a_byte_in_the_arrows_direction():
    async with running() as (pilot, _, desk):
        await act(pilot, "1.5\n", "<tab>", "<tab>", "<end>", "<shift+left>", "<shift+left>")
        await act(pilot, "<shift+right>", "<space>")
        assert desk.bench.flipped == 1 << 8


async def test_clicking_a_token_marks_its_block_and_a_block_its_token():
    async with running() as (pilot, panes, desk):
        await act(pilot, "a 1 b\n")
        await pilot.click(panes.words, offset=(5, 2))
        await settle(pilot)
        assert "▸ 0x55555555a000" in panes.heap.text
        await pilot.click(panes.heap, offset=(5, 2))
        await settle(pilot)
        assert desk.bench.selected.text == "b"


async def test_typing_in_another_pane_goes_to_the_prompt():
    async with running() as (pilot, panes, _):
        await act(pilot, "1\n", "<tab>", "(+ 1 2")
        assert (panes.prompt.value, panes.prompt.has_focus) == ("(+ 1 2", True)


async def test_details_come_on_a_key_or_with_room():
    async with running() as (pilot, panes, _):
        await act(pilot, "-8\n")
        assert "Unboxing" not in panes.bits.text
        await act(pilot, "<f6>")
        assert panes.bits.text.count("result") == 2
        await act(pilot, "<f6>")
        await pilot.resize_terminal(120, 40)
        await settle(pilot)
        assert panes.bits.text.count("result") == 2
        assert f"{0xFFFFFFF8:048b}" in panes.words.text


async def test_the_bits_and_the_heap_follow_the_trace():
    async with running() as (pilot, panes, _):
        await act(pilot, "(+ 2147483647 1)\n", "<f3>", *["<right>"] * 6)
        assert "the 64-bit result" in panes.bits.text
        assert "bignum" not in panes.heap.text
        await act(pilot, "<right>", "<right>")
        assert "▸ 0x55555555a030 arith. bignum" in panes.heap.text
        await act(pilot, "<left>", "<f3>")
        assert "Tokens" in panes.words.text
        assert panes.prompt.has_focus


async def test_one_key_and_enter_show_what_erjang_costs():
    async with running() as (pilot, panes, _):
        await act(pilot, "(sum 1 1000)\n", "<f2>", "<enter>")
        assert "1,000 allocations, 16,000 bytes (in classic: none)" in panes.repl.text


async def test_a_line_being_typed_survives_a_change_of_engine():
    async with running() as (pilot, panes, _):
        await act(pilot, "42", "<f2>", "<down>", "<enter>")
        assert "0xfffe00000000002a" in panes.words.text


async def test_a_comparison_shows_all_eleven_engines_at_80_by_24():
    async with running() as (pilot, panes, _):
        await act(pilot, "(+ 2147483647 1)\n", "<f4>", "<end>")
        assert all(f" {name} " in panes.words.text for name in ENGINES)
        assert "in beam" in panes.bits.text


async def test_slow_work_shows_progress_and_can_be_cancelled():
    async with running() as (pilot, panes, desk):
        await act(pilot, "kept\n")
        gate = threading.Event()

        def slow(desk):
            gate.wait(30)
            desk.bench.enter("(sum 1 100000)")

        pilot.app.main.perform(slow)
        assert "Working" in panes.footer.text
        await pilot.press("escape", "7", "enter")
        gate.set()
        await settle(pilot)
        assert [entry.line for entry in desk.bench.session.entries] == ["kept", "7"]
        assert len(desk.bench.session.heap) == 1


async def test_a_resize_loses_nothing_and_a_small_terminal_says_so():
    async with running() as (pilot, panes, _):
        await act(pilot, "hello 42\n", ":flip 0\n", "<shift+tab>", "<escape>", "half")
        before = pilot.app.export_screenshot()
        await pilot.resize_terminal(50, 12)
        await settle(pilot)
        assert "too small: 50×12" in panes.too_small.text
        for size in ((160, 50), (80, 24)):
            await pilot.resize_terminal(*size)
            await settle(pilot)
        assert pilot.app.export_screenshot() == before


async def test_a_long_list_draws_only_what_is_on_screen():
    async with running() as (pilot, panes, _):
        await paste(pilot, "\n".join(f"x{n} {n}" for n in range(5000)))
        assert len(panes.words.lines) + len(panes.heap.lines) < 24
        await act(pilot, "<tab>", "<home>", "<pagedown>")
        assert "▸ 3 " in panes.words.text


async def test_copy_and_reset():
    async with running() as (pilot, panes, _):
        await act(pilot, "x -8\n", "<ctrl+y>")
        assert pilot.app.clipboard == "0x7ff90000fffffff8"
        await act(pilot, ":reset\n")
        assert "0 blocks" in panes.heap.text


async def test_a_saved_session_opens_with_the_same_words_and_addresses():
    async with running() as (pilot, panes, desk):
        lines = (":engine v8", '"a b" 1.5', "(define x (fact 20))", "(+ x", ":decode 0x2a")
        await act(pilot, *(f"{line}\n" for line in lines), ":save my talk.txt\n")
        saved, words = Path("my talk.txt").read_text(), [r.word for r in desk.bench.session.rows]
        await act(pilot, "more\n", ":save my talk.txt\n")
        assert "use :save! to replace it" in panes.repl.text
        assert Path("my talk.txt").read_text() == saved
    async with running(start=lambda desk: run_transcript(desk.bench, saved, "", None)) as (
        _,
        _,
        desk,
    ):
        assert [row.word for row in desk.bench.session.rows] == words


async def test_screenshots_get_new_names_and_need_no_network():
    async with running() as (pilot, _, _):
        await act(pilot, "-8\n", ":screenshot\n", ":screenshot\n")
        svg = Path("nanviz-2.svg").read_text("utf-8")
        assert "0x7ff90000fffffff8" in svg
        assert "https:" not in svg
        assert ":screenshot" not in svg


@pytest.mark.parametrize("look", ["dark", "light"])
async def test_no_color_gives_no_colour_at_all(monkeypatch, look):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(look=look) as (pilot, panes, _):
        await act(pilot, "x\n", ":flip 3\n", "half")
        widgets = (panes.words, panes.bits, panes.heap, panes.repl, panes.prompt, panes.footer)
        strips = [strip for w in widgets for strip in w.render_lines(w.size.region)]
        styles = [segment.style for strip in strips for segment in strip if segment.style]
        assert all(c is None or c.is_default for s in styles for c in (s.color, s.bgcolor))
        assert any(style.reverse for style in styles)


def test_help_lists_every_command_and_every_key_has_one():
    text = as_text(help_lines(80))
    assert all(f":{command.usage}" in text for command in EVERY_COMMAND)
    assert {key.command[1:] for key in KEYS} <= {command.name for command in EVERY_COMMAND}
