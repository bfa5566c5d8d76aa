"""A seeded stream of keys, clicks, pastes and resizes. RANDOM_USE_RUNS asks for more of them."""

import os
import random

import pytest

from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from nanviz.tui.commands import COMPLETIONS
from tests.driving import act, paste, running, settle

ACTIONS = 60
KEYS = "f1 f2 f3 f4 f5 f6 tab shift+tab up down left right home end pageup pagedown escape escape"
KEYS += " enter space n p u backspace shift+up ctrl+t ctrl+y ctrl+z ( ) 1 : ?"
LINES = [
    *(line for line in COMPLETIONS if line != ":quit"),
    *["(+ 2147483647 1)", "(fact 30)", "(/ 1 0)", "(+ 1 x", "(define x 1.5)", "(guard (- y))"] * 4,
    *["hello 日本語 [/]", "-0.0 nan 5e-324", "99999999999999999999", "(pow 2 999999)", '""'] * 3,
    *[":flip 63 48", ":decode 0xffffffff3f800000", ":step 3", ":trace check", ":compare (sum 1 50)"]
    * 2,
]
PASTES = [
    "1\r2\r(+ 1",
    "$1 = {0x2a, nan(0x1)}",
    "\x1b[2J\x00\u202e",
    "",
    "\n",
    "x " * 6000,
    "(gdb) ",
]
SIZES = [(80, 24), (80, 24), (80, 20), (120, 30), (200, 60), (115, 34), (40, 10), (2, 2)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 2))))
async def test_random_use_never_breaks_the_app(seed):
    rng = random.Random(seed)
    async with running() as (pilot, panes, desk):
        for _ in range(ACTIONS):
            pick, (width, height) = rng.random(), pilot.app.size
            if pick < 0.45:
                await act(pilot, f"<{rng.choice(KEYS.split())}>")
            elif pick < 0.75:
                await act(pilot, "<ctrl+u>", rng.choice(LINES) + "\n")
            elif pick < 0.87:
                await pilot.click(offset=(rng.randrange(width), rng.randrange(max(1, height - 1))))
            elif pick < 0.94:
                await paste(pilot, rng.choice(PASTES))
            else:
                await pilot.resize_terminal(*rng.choice(SIZES))
            await settle(pilot)
            assert pilot.app.return_code is None
            for name in ("narration", "words", "bits", "heap", "repl", "footer"):
                region, lines = panes.regions[name], panes.widgets[name].lines
                assert all(line.plain.isprintable() for line in lines)
                assert not region or all(len(x.plain.rstrip()) <= region.width for x in lines), name
        again = Workbench()
        run_transcript(again, desk.bench.session.transcript(), "replay", None)
        assert [r.word for r in again.session.rows] == [r.word for r in desk.bench.session.rows]
