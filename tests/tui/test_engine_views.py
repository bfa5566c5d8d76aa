from pathlib import Path

from tests.course_schemes import engine_text
from tests.driving import act, running, text_of


async def test_the_maps_marker_follows_typing_flips_and_the_engine():
    async with running() as (pilot, panes, _):
        await act(pilot, ":map\n")
        assert "▼" not in text_of(panes.view)
        await act(pilot, "1.5")
        assert text_of(panes.view).count("▼ 1.5") == 1
        await act(pilot, "\n", ":flip 62 48 0\n")
        assert text_of(panes.view).count("▼ 1 ") == 2
        await act(pilot, ":engine ocaml\n", "7\n", ":up\n")
        assert "Map of ocaml" in text_of(panes.view)
        assert "▸ 1.5" in text_of(panes.view)


async def test_a_check_shows_each_witness_and_follows_the_engine():
    Path("mine.toml").write_text(engine_text("int: payload tag=0", true=6, false=8))
    async with running() as (pilot, panes, state):
        await act(pilot, ":engine mine.toml\n", ":check\n", ":down\n")
        assert "2 faults" in text_of(panes.view)
        assert state.bench.selected.word == 8
        assert "Give false a word that no value has" in " ".join(text_of(panes.bits).split())
        await act(pilot, ":engine ocaml\n")
        assert "sound" in text_of(panes.view)
