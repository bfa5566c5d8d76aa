"""A seeded stream of keys, clicks, pastes and resizes. RANDOM_USE_RUNS asks for more of them.

The lines come from the table of commands, so a new command or view is tried without being named.
"""

import os
import random

import pytest
from textual import events
from textual.geometry import Size

from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import Pane
from tests.driving import burst, click, running

BURSTS = 20
F_KEYS = ["\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~"]
MOVES = [f"\x1b[{key}" for key in ("A", "B", "C", "D", "H", "F", "Z", "5~", "6~", "1;2A", "1;2D")]
ESCAPE, CLEAR_LINE = "\x1b[27u", "\x15"
KEYS = [*F_KEYS, *MOVES, *[ESCAPE] * 4, *"\t\t\r\r\n npu\x7f\x10\x14\x19\x1a()1:?"]
VALUES = [
    *["(+ 2147483647 1)", "(fact 30)", "(/ 1 0)", "(+ 1 x", "(define x 1.5)", "(guard (- y))"],
    *["hello 日本語 [/]", "-0.0 nan 5e-324", "99999999999999999999", "(pow 2 999999)", '""'],
    *["(+ 0.1 0.2)", '(list 1 2.5 "x")', "(total (iota 50 0.5))", "(word 4096)"],
]
ARGUMENTS = [*VALUES, "3", "63 48", "0xffffffff3f800000", "check", "tag", "--engines all 0.5"]
PASTES = ["1\r2\r(+ 1", "$1 = {0x2a, nan(0x1)}", "\x00\u202e", "", "\n", "x " * 6000, "(gdb) "]
SIZES = [(80, 24), (80, 24), (80, 20), (120, 30), (200, 60), (115, 34), (40, 10), (2, 2)]


def random_input(rng, app):
    pick, (width, height) = rng.random(), app.size
    if pick < 0.45:
        return rng.choice(KEYS)
    if pick < 0.6:
        return f"{CLEAR_LINE}{rng.choice(VALUES)}\r"
    if pick < 0.8:
        command = rng.choice(app.main.commands)
        argument = rng.choice(command.choices or ARGUMENTS)
        is_bare = " " not in command.usage or (rng.random() < 0.5 and not command.needs_argument)
        return f"{CLEAR_LINE}:{command.name} {'' if is_bare else argument}\r"
    if pick < 0.95:
        return click(rng.randrange(width), rng.randrange(height)) * rng.randint(1, 2)
    return f"\x1b[200~{rng.choice(PASTES)}\x1b[201~"


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 2))))
async def test_random_use_never_breaks_the_app(seed):
    rng = random.Random(seed)
    async with running() as (pilot, panes, state):
        app = pilot.app
        app.host.can_quit = False
        for _ in range(BURSTS):
            if rng.random() < 0.15:
                size = Size(*rng.choice(SIZES))
                app.post_message(events.Resize(size, size))
            await burst(pilot, "".join(random_input(rng, app) for _ in range(rng.randint(1, 6))))
            assert app.return_code is None
            for pane in (pane for pane in panes.query(Pane) if pane.display):
                assert all(line.plain.isprintable() for line in pane.lines)
                assert all(len(x.plain.rstrip()) <= pane.styles.width.value for x in pane.lines)
        again = Workbench()
        run_transcript(again, state.bench.session.transcript(), "replay", None)
        assert [r.word for r in again.session.rows] == [r.word for r in state.bench.session.rows]
