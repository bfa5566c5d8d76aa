from pathlib import Path

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.session.script import run_line, run_paste
from nanviz.session.workbench import Workbench
from nanviz.tui.engine_watch import POLL_SECONDS
from tests.driving import act, running, screen_text, settle, text_of

SCHEME = 'width = {width}\n[[case]]\ntype = "int"\nbits = "payload tag={tag}"\n'
UNION = 'width = 128\n[[case]]\ntype = "int"\nbits = "tag:64=3 payload:64"\n'


def write(text):
    Path("mine.toml").write_text(text)


async def save(pilot, text, shows):
    write(text)
    for _ in range(100):
        await pilot.pause(POLL_SECONDS)
        await settle(pilot)
        if shows in " ".join(screen_text(pilot).split()):
            return
    pytest.fail(f"never saw {shows}")


async def test_saving_the_file_replays_the_session_and_a_mistake_changes_nothing():
    write(SCHEME.format(width=64, tag="0"))
    async with running() as (pilot, _, state):
        await act(pilot, "21\n", ":engine mine.toml\n")
        assert state.bench.selected.word == 42
        await save(pilot, SCHEME.format(width=64, tag="01"), "Reloaded mine.toml")
        assert state.bench.selected.word == 85
        await save(pilot, SCHEME.format(width=64, tag="21"), "good version is still running")
        assert state.error.startswith("mine.toml: ")
        await save(pilot, "[[case]]\ntipe = 1", "tipe")
        assert state.error.endswith("did you mean type? The last good version is still running.")
        assert state.bench.selected.word == 85
        await save(pilot, SCHEME.format(width=64, tag="01"), "Reloaded mine.toml")
        await act(pilot, "<f4>")
        await save(pilot, SCHEME.format(width=32, tag="11"), " 0x00000057 ")
        assert state.bench.view.name == "compare"


async def test_a_file_that_fails_at_first_is_loaded_once_it_is_mended():
    write(SCHEME.format(width=64, tag="21"))
    async with running() as (pilot, _, state):
        await act(pilot, ":engine mine.toml\n", "21\n")
        await save(pilot, SCHEME.format(width=65, tag="0"), "classic is still running")
        await save(pilot, SCHEME.format(width=64, tag="0"), "Reloaded mine.toml")
        assert state.bench.selected.word == 42


async def test_a_file_that_failed_is_forgotten_once_another_engine_is_chosen():
    async with running() as (pilot, _, state):
        await act(pilot, ":engine mine.toml\n", ":engine classic\n")
        write(SCHEME.format(width=64, tag="0"))
        await pilot.pause(4 * POLL_SECONDS)
        assert state.bench.session.engine.name == "classic"


async def test_the_menu_groups_and_filters_and_leads_back_to_your_file():
    write(SCHEME.format(width=64, tag="0"))
    async with running() as (pilot, _, state):
        await act(pilot, ":engine mine.toml\n", "<f2>", "low tags")
        assert " ocaml " in screen_text(pilot)
        assert " jsc " not in screen_text(pilot)
        await act(pilot, "<ctrl+u>", "zzz\n")
        assert "Nothing matches" in screen_text(pilot)
        await act(pilot, "<ctrl+u>", "clox\n")
        assert state.bench.session.engine.name == "clox"
        await act(pilot, "<f2>", "mine\n")
        assert state.bench.session.engine.path == "mine.toml"


@pytest.mark.parametrize(
    ("text", "width", "line"),
    [(SCHEME.format(width=32, tag="0"), 32, 2), (UNION, 128, 5)],
    ids=["32", "128"],
)
async def test_the_cursor_and_clicks_reach_every_bit_of_any_width(text, width, line):
    write(text)
    async with running() as (pilot, panes, state):
        await act(pilot, ":engine mine.toml\n", "1\n", "<tab>", "<tab>", "<left>", "<space>")
        assert state.bench.flipped == 1 << (width - 1)
        lowest = len(panes.bits.lines[line].plain.rstrip()) - 1
        await pilot.click(panes.bits, offset=(lowest, line))
        assert state.bench.flipped == (1 << (width - 1)) | 1
        assert "a copy of 1" in text_of(panes.bits)


@pytest.mark.parametrize("option", ["--engines ruby,mine.toml", "--engines=Ruby, mine.toml"])
def test_compare_takes_a_choice_of_engines(option):
    write(SCHEME.format(width=64, tag="00"))
    bench = Workbench()
    run_line(bench, f":compare {option} (+ 1 2)")
    answers = bench.view.comparison.answers
    assert [(answer.engine.name, answer.row.word) for answer in answers] == [
        ("ruby", 7),
        ("mine", 12),
    ]
    with pytest.raises(NanvizError, match=r"cannot open mine\.toml"):
        run_paste(bench, [f":compare {option} 1"])
    with pytest.raises(NanvizError, match="write :compare --engines"):
        run_line(bench, ":compare --engines")


async def test_a_faulty_engine_runs_and_says_so_until_it_is_mended():
    sound = SCHEME.format(width=64, tag="0")
    write(sound + '[[case]]\ntype = "pair"\nbits = "address tag=010"\n')
    async with running(engine=find_engine("mine.toml")) as (pilot, panes, _):
        assert "mine is faulty: " in text_of(panes.repl)
        await act(pilot, "1\n")
        assert "mine · faulty" in text_of(panes.view)
        await act(pilot, ":engine v8\n", ":engine mine.toml\n")
        assert "mine is faulty: " in text_of(panes.repl)
        await save(pilot, sound, "Reloaded")
        assert "faulty" not in screen_text(pilot)


@pytest.mark.parametrize("name", ["toy", "ruby"])
async def test_an_engine_that_came_in_a_transcript_stays_in_the_menu(name):
    text = 'summary = "a carried scheme"\n' + SCHEME.format(width=32, tag="101")
    carried = "".join(f":| {line}\n" for line in text.splitlines())
    transcript = f":format 2\n{carried}:engine {name}\n5\n"

    def start(state):
        state.open_transcript(Path("saved.txt"), transcript)

    async with running(start=start) as (pilot, _, state):
        await act(pilot, ":engine ruby\n")
        assert state.bench.selected.word == 11
        await act(pilot, "<f2>", "carried\n")
        assert state.bench.selected.word == 0b101_101
        await act(pilot, "<f2>", "carried")
        assert "✓ a carried scheme" in screen_text(pilot)


async def test_edit_makes_one_copy_of_a_built_in_engine_and_follows_it():
    async with running() as (pilot, _, state):
        await act(pilot, ":engine ruby\n21\n:edit\n")
        assert "Change my-ruby.toml in any editor" in screen_text(pilot)
        assert Path("my-ruby.toml").read_text("utf-8") == find_engine("ruby").text
        Path("my-ruby.toml").write_text(SCHEME.format(width=32, tag="101"))
        await act(pilot, ":engine ruby\n:edit\n")
        assert state.bench.selected.word == 0b10101_101
