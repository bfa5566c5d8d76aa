import threading
from concurrent.futures import Executor, Future
from pathlib import Path

import pytest

from nanviz.session.script import run_transcript
from nanviz.tui.app import NanvizApp
from nanviz.tui.host import Host
from tests.driving import act, burst, click, entered, paste, running, screen_text, settle, text_of
from tests.helpers import ENGINES


async def test_flipping_by_keyboard_and_mouse():
    async with running() as (pilot, panes, state):
        await act(pilot, "1.5\n", "<tab>", "<tab>", "<space>")
        assert state.bench.selected.meaning.value == -1.5
        assert "a copy of 1.5" in text_of(panes.bits)
        assert "float -1.5 · 0xbff8000000000000" in text_of(panes.bits)
        await pilot.click(panes.bits, offset=(14, 2))  # Bit 52.
        await settle(pilot)
        assert state.bench.selected.meaning.value == -0.75
        await act(pilot, "<u>", "<u>", "<n>")
        assert state.bench.selected.meaning.value == 1.5 + 2**-52
        assert state.bench.session.rows[0].word == 0x3FF8000000000000


async def test_shift_moves_the_cursor_by_a_byte_in_the_arrows_direction():
    async with running() as (pilot, _, state):
        await act(pilot, "1.5\n", "<tab>", "<tab>", "<end>", "<shift+left>", "<shift+left>")
        await act(pilot, "<shift+right>", "<space>")
        assert state.bench.flipped == 1 << 8


async def test_clicking_a_token_marks_its_block_and_a_block_its_token():
    async with running() as (pilot, panes, state):
        await act(pilot, "a 1 b\n")
        await pilot.click(panes.view, offset=(5, 2))
        await settle(pilot)
        assert "▸ 0x55555555a000" in text_of(panes.heap)
        await pilot.click(panes.heap, offset=(5, 2))
        await settle(pilot)
        assert state.bench.selected.text == "b"


async def test_typing_in_another_pane_goes_to_the_prompt():
    async with running() as (pilot, panes, _):
        await act(pilot, "1\n", "<tab>", "(+ 1 2")
        assert (panes.prompt.value, panes.prompt.has_focus) == ("(+ 1 2", True)


async def test_details_come_on_a_key_or_with_room():
    async with running() as (pilot, panes, _):
        await act(pilot, "-8\n")
        assert "Unboxing" not in text_of(panes.bits)
        await act(pilot, "<f6>")
        assert text_of(panes.bits).count("result") == 2
        await act(pilot, "<f6>")
        await pilot.resize_terminal(120, 40)
        await settle(pilot)
        assert text_of(panes.bits).count("result") == 2
        assert f"{0xFFFFFFF8:048b}" in text_of(panes.view).replace(" ", "")


async def test_the_bits_and_the_heap_follow_the_trace():
    async with running() as (pilot, panes, _):
        await act(pilot, "(+ 2147483647 1)\n", "<f3>", *["<right>"] * 6)
        assert "the 64-bit result" in text_of(panes.bits)
        assert "bignum" not in text_of(panes.heap)
        await act(pilot, "<right>", "<right>")
        assert "▸ 0x55555555a030 arith. bignum" in text_of(panes.heap)
        await act(pilot, "<left>", "<f3>")
        assert "Tokens" in text_of(panes.view)
        assert panes.prompt.has_focus


async def test_one_key_and_enter_show_what_erjang_costs():
    async with running() as (pilot, panes, _):
        await act(pilot, "(sum 1 1000)\n", "<f2>", "<enter>")
        assert "1,000 allocations, 16,000 bytes (in classic: none)" in text_of(panes.repl)


async def test_a_line_being_typed_survives_a_change_of_engine():
    async with running() as (pilot, panes, _):
        await act(pilot, "42", "<f2>", "<down>", "<enter>")
        assert "0xfffe00000000002a" in text_of(panes.view)


async def test_a_comparison_shows_all_eleven_engines_at_80_by_24():
    async with running() as (pilot, panes, _):
        await act(pilot, "(+ 2147483647 1)\n", "<f4>", "<end>")
        assert all(f" {name} " in text_of(panes.view) for name in ENGINES)
        assert "in beam" in text_of(panes.bits)


async def test_slow_work_shows_progress_and_esc_cancels_it_and_what_waits_for_it():
    async with running() as (pilot, _, state):
        await act(pilot, "kept\n")
        gate = threading.Event()

        def slow(state):
            gate.wait(30)
            state.bench.enter("(sum 1 100000)")

        pilot.app.main.perform(slow)
        await pilot.pause()
        assert "Working" in screen_text(pilot)
        await pilot.press("6", "enter", "escape", "7", "enter")
        gate.set()
        await settle(pilot)
        assert [entry.line for entry in state.bench.session.entries] == ["kept", "7"]
        assert len(state.bench.session.heap) == 1


async def test_a_resize_loses_nothing_and_a_small_terminal_says_so():
    async with running() as (pilot, _, _):
        await act(pilot, "hello 42\n", ":flip 0\n", "<shift+tab>", "<escape>", "half")
        before = pilot.app.export_screenshot()
        await pilot.resize_terminal(50, 12)
        await settle(pilot)
        assert "too small: 50×12" in screen_text(pilot)
        for size in ((160, 50), (80, 24)):
            await pilot.resize_terminal(*size)
            await settle(pilot)
        assert pilot.app.export_screenshot() == before


async def test_a_long_list_draws_only_what_is_on_screen():
    async with running() as (pilot, panes, _):
        await paste(pilot, "\n".join(f"x{n} {n}" for n in range(5000)))
        assert len(panes.view.lines) + len(panes.heap.lines) < 24
        await act(pilot, "<tab>", "<home>", "<pagedown>")
        assert "▸ 3 " in text_of(panes.view)


async def test_copy_and_reset():
    async with running() as (pilot, panes, _):
        await act(pilot, "x -8\n", "<ctrl+y>")
        assert pilot.app.clipboard == "0x7ff90000fffffff8"
        await act(pilot, ":reset\n")
        assert "0 blocks" in text_of(panes.heap)


async def test_a_saved_session_opens_with_the_same_words_and_addresses():
    async with running() as (pilot, panes, state):
        lines = (":engine v8", '"a b" 1.5', "(define x (fact 20))", "(+ x", ":decode 0x2a")
        await act(pilot, *(f"{line}\n" for line in lines), ":save my talk.txt\n")
        saved, words = Path("my talk.txt").read_text(), [r.word for r in state.bench.session.rows]
        await act(pilot, "more\n", ":save my talk.txt\n")
        assert "use :save! to replace it" in text_of(panes.repl)
        assert Path("my talk.txt").read_text() == saved
    async with running(start=lambda state: run_transcript(state.bench, saved, "", None)) as (
        _,
        _,
        state,
    ):
        assert [row.word for row in state.bench.session.rows] == words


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
    async with running(theme=look) as (pilot, panes, _):
        await act(pilot, "x\n", ":flip 3\n", "half")
        widgets = (panes.view, panes.bits, panes.heap, panes.repl, panes.prompt)
        strips = [strip for w in widgets for strip in w.render_lines(w.size.region)]
        styles = [segment.style for strip in strips for segment in strip if segment.style]
        assert all(c is None or c.is_default for s in styles for c in (s.color, s.bgcolor))
        assert any(style.reverse for style in styles)


async def test_help_and_the_palette_find_every_command():
    async with running() as (pilot, panes, _):
        usages = [f":{command.usage}" for command in pilot.app.main.commands]
        await pilot.resize_terminal(80, 150)
        await act(pilot, "<ctrl+p>")
        assert all(f"{usage.split()[0]} " in screen_text(pilot) for usage in usages)
        await act(pilot, "raw words\n")
        assert panes.prompt.value == ":decode "
        await act(pilot, "<f1>")
        assert all(usage in screen_text(pilot) for usage in usages)


async def test_the_palette_keeps_a_burst_in_order():
    async with running() as (pilot, _, state):
        await burst(pilot, "\x10zzz\x1b[6~\x15\x1b[5~map\r42\r")
        assert (state.bench.view.name, state.bench.selected.text) == ("map", "42")


async def test_a_scrollbar_can_be_dragged():
    async with running() as (pilot, panes, _):
        await paste(pilot, "\n".join(map(str, range(500))))
        await pilot.mouse_down(offset=(79, panes.view.region.bottom - 1))
        await pilot.pause()
        await pilot.hover(offset=(79, 0))
        await pilot.wait_for_scheduled_animations()
        await settle(pilot)
        assert panes.view.lines[2].plain.split()[0] == "0"


async def test_the_repl_scrolls_back_to_its_first_line():
    async with running() as (pilot, panes, _):
        await act(pilot, "first\n(+ 1 x\n2\n3\n", *["<pageup>"] * 4)
        assert "$> first" in text_of(panes.repl)
        await act(pilot, "last\n")
        assert "$> last" in text_of(panes.repl)


F2 = "\x1bOQ"


async def test_keys_that_arrive_together_are_taken_in_order():
    async with running() as (pilot, _, state):
        await burst(pilot, f"{F2}\r42\r{F2}rub\r7\t\t \x1bOP\r")
        assert (entered(state), state.bench.session.engine.name) == (["42"], "ruby")
        assert (state.bench.selected.word, pilot.app.screen) == ((1 << 63) | 15, pilot.app.main)


async def test_two_clicks_on_a_menu_choose_once():
    async with running() as (pilot, _, state):
        await act(pilot, "<f2>")
        row = [" ruby " in line for line in screen_text(pilot).splitlines()].index(True)
        await burst(pilot, click(5, row) * 2 + "42\r")
        assert (entered(state), state.bench.session.engine.name) == (["42"], "ruby")


async def test_a_cancelled_open_says_how_much_was_loaded_and_guards_the_file():
    path, text = Path("long.txt"), ":engine erjang\n1\n" + "(sum 1 100000)\n" * 50
    path.write_text(text)
    app = NanvizApp(start=lambda state: state.open_transcript(path, text))
    async with app.run_test() as pilot:
        await act(pilot, "<escape>")
        loaded = len(entered(app.state))
        assert f"only {loaded} of 51 lines of long.txt" in screen_text(pilot)
        await act(pilot, ":save! ./long.txt\n")
        assert "saving would cut it" in app.state.error
        assert path.read_text() == text
        await act(pilot, ":save! long.txt\n")
        assert path.read_text() == app.state.bench.session.transcript()


async def test_a_host_without_threads_files_or_a_way_to_quit():
    class Inline(Executor):
        def submit(self, function, *arguments):
            future = Future()
            future.set_result(function(*arguments))
            return future

    class Page(Host):
        has_shell, taken_keys = False, ("f5",)
        make_executor = Inline

        def save(self, path, text, **_):
            downloads[path.name] = text
            return "Downloading {what}."

        def changed(self, state):
            kept[:] = entered(state)

    downloads, kept = {}, []
    async with running(host=Page()) as (pilot, _, _):
        await act(pilot, "42\n", "<ctrl+q>", "<ctrl+c>", "<ctrl+d>", ":quit\n", ":save a.txt\n")
        assert (pilot.app.return_code, kept, Path("a.txt").exists()) == (None, ["42"], False)
        assert downloads["a.txt"].endswith("\n42\n")
        footer = screen_text(pilot).splitlines()[-1]
        assert ("F4" in footer, "F5" in footer, "quit" in footer) == (True, False, False)


async def test_panes_hold_still_as_the_cursor_goes_from_one_type_to_another():
    async with running() as (pilot, _, _):
        await pilot.resize_terminal(120, 40)
        await act(pilot, "1 abc -1234.5678 true\n")
        rows = set()
        for _ in range(4):
            lines = screen_text(pilot).splitlines()
            rows.add(tuple(y for y, line in enumerate(lines) if line.startswith(("─ ", "━ "))))
            await act(pilot, "<shift+up>")
        assert [len(headings) for headings in rows] == [3]
