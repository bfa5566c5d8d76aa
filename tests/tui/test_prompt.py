import pytest

from nanviz.session import preferences
from nanviz.tui.app import NanvizApp
from tests.driving import act, burst, entered, paste, running, screen_text, settle, text_of
from tests.helpers import course, flame_dump


async def test_words_appear_as_they_are_typed_and_reach_the_heap_on_enter():
    async with running() as (pilot, panes, state):
        assert "Curious?" in text_of(panes.view)
        await act(pilot, "(+ 8 -8")
        assert "0x7ff90000fffffff8" in text_of(panes.view)
        assert len(state.bench.session.heap) == 0
        await act(pilot, " .1234)\n")
        assert len(state.bench.session.rows) == 7
        assert "3 blocks · 6 bytes" in text_of(panes.heap)
        assert "= 0.1234  float, no allocation" in text_of(panes.repl)
        assert panes.prompt.value == ""


async def test_lines_typed_in_a_rush_stay_apart():
    async with running() as (pilot, _, _):
        await act(pilot, "1\n22\n333\n")
        assert entered(pilot.app.state) == ["1", "22", "333"]


async def test_history_keeps_the_unfinished_line_and_outlives_the_app():
    async with running() as (pilot, panes, _):
        await act(pilot, "1\n", "2\n", "half", "<up>", "<up>")
        assert panes.prompt.value == "1"
        await act(pilot, "<down>", "<down>")
        assert panes.prompt.value == "half"
    async with running() as (pilot, panes, _):
        await act(pilot, "<up>")
        assert panes.prompt.value == "2"


async def test_tab_completes_commands_and_their_arguments():
    async with running() as (pilot, panes, state):
        await act(pilot, ":eng", "<tab>", " ru", "<tab>")
        assert panes.prompt.value == ":engine ruby"
        assert "replay everything" in screen_text(pilot)
        await act(pilot, "\n", ":enigne\n")
        assert state.bench.session.engine.name == "ruby"
        assert "did you mean :engine?" in text_of(panes.repl)


async def test_tab_completes_the_name_of_a_form():
    async with running() as (pilot, panes, _):
        await act(pilot, "(to", "<tab>", "(io", "<tab>")
        assert panes.prompt.value == "(total (iota "
        await act(pilot, "<tab>")
        assert pilot.app.focused is panes.view


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n"])
async def test_a_paste_enters_every_line(ending):
    async with running() as (pilot, _, _):
        await act(pilot, "0 ")
        await paste(pilot, ending.join(["1", "", ":engine jsc", "(+ 2 3)"]))
        assert entered(pilot.app.state) == ["0 1", "(+ 2 3)"]


async def test_a_pasted_single_line_waits_at_the_prompt():
    async with running() as (pilot, panes, _):
        await act(pilot, "<tab>")
        await paste(pilot, "(+ 1 0x2a)\n")
        assert (panes.prompt.value, entered(pilot.app.state)) == ("(+ 1 0x2a)", [])


async def test_a_whole_word_is_raw_bits_when_pasted_and_a_number_when_typed():
    async with running() as (pilot, _, state):
        await paste(pilot, "0x7ff900000000002a\n")
        await act(pilot, "0x7ff900000000002a\n")
        assert [row.meaning.value for row in state.bench.session.rows] == [
            42,
            float(0x7FF900000000002A),
        ]


async def test_a_pasted_heap_is_checked():
    async with running() as (pilot, panes, state):
        await paste(pilot, flame_dump([0, 1, 0x2001], roots="0x1001").replace("\n", "\r"))
        await act(pilot, f":engine {course('forest_flame')}\n")
        assert "✗ outside" in text_of(panes.view) and "past the end" in text_of(panes.bits)
        await act(pilot, ":flip 13 12\n")
        assert "would have no problem" in text_of(panes.bits) and entered(state) == []


async def test_debugger_output_is_decoded():
    async with running() as (pilot, panes, state):
        await paste(
            pilot, "(gdb) x/2gx sp\r0x7ffe10:\t0x7ff900000000002a\t0x3ff8000000000000\r(gdb) "
        )
        assert [row.meaning.value for row in state.bench.session.rows] == [42, 1.5]
        assert "read as hex, from a memory dump" in text_of(panes.repl)


@pytest.mark.parametrize("text", ["[/]", "[@click=app.quit]x", "\x1b]0;title\x07", "日本語\u202e"])
async def test_users_text_is_only_text(text):
    async with running() as (pilot, panes, state):
        await paste(pilot, text)
        assert "\x1b" not in panes.prompt.render_line(0).text
        await act(pilot, "\n")
        await pilot.click(panes.view, offset=(3, 2))
        await paste(pilot, f":{text}")
        await act(pilot, "\n")
        assert state.bench.selected.meaning.value == text
        assert text[:3].replace("\x1b", "\\x1b") in text_of(panes.view)
        assert pilot.app.is_running
        assert not {"\x1b", "\u202e"} & set(pilot.app.export_screenshot())


@pytest.mark.parametrize(
    "way",
    [["<ctrl+q>"], ["1", "<ctrl+c>"], ["<ctrl+d>"], [":QUIT", "<enter>"], ["<f1>", "<ctrl+c>"]],
)
async def test_ways_to_quit(way):
    async with running() as (pilot, _, _):
        await act(pilot, *way)
        assert pilot.app.return_code == 0


async def test_ctrl_d_on_a_line_deletes_instead():
    async with running() as (pilot, panes, _):
        await act(pilot, "12", "<left>", "<ctrl+d>")
        assert (panes.prompt.value, pilot.app.return_code) == ("1", None)


async def test_the_theme_is_remembered():
    async with running() as (pilot, _, _):
        await act(pilot, ":theme light\n")
        assert "#ffffff" in pilot.app.export_screenshot()
    assert NanvizApp().theme == preferences.load_theme() == "light"


@pytest.mark.parametrize("between", ["\n", "\r\n", "\ufeff", "\xa0", "\u2028", "\u3000"])
@pytest.mark.sample(2)
async def test_whatever_parts_two_numbers_keeps_them_apart(between):
    async with running() as (pilot, _, state):
        await burst(pilot, f"2{between}3{between}4\r")
        assert [row.meaning.value for row in state.bench.session.rows] == [2, 3, 4]


async def test_a_change_of_theme_repaints_the_help():
    def colours():
        strips = pilot.app.screen._compositor.render_strips()
        return {
            segment.style.color for strip in strips for segment in strip if segment.text.strip()
        }

    async with running(theme="light") as (pilot, _, _):
        await act(pilot, "<f1>")
        light = colours()
    async with running(theme="dark") as (pilot, _, _):
        await act(pilot, "<f1>")
        pilot.app.main.submit(":theme light")
        await settle(pilot)
        assert colours() == light
