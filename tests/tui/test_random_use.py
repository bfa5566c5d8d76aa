"""A seeded stream of keys, clicks, pastes and resizes. RANDOM_USE_RUNS asks for more of them.

The lines come from the table of commands, so a new command or view is tried without being named.
Chance alone would seldom get far into one, so each run also goes through some scenes.
"""

import os
import random
from pathlib import Path

import pytest
from textual import events
from textual.geometry import Size

from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import Pane
from tests.course_schemes import SCHEMES
from tests.driving import burst, click, running

BURSTS_IN_A_SCENE = 4
SCENES_IN_A_RUN = 5
F_KEYS = ["\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~", "\x1b[17~"]
MOVES = [f"\x1b[{key}" for key in ("A", "B", "C", "D", "H", "F", "Z", "5~", "6~", "1;2A", "1;2D")]
ESCAPE, CLEAR_LINE = "\x1b[27u", "\x15"
KEYS = [*F_KEYS, *MOVES, *[ESCAPE] * 4, *"\t\t\r\r\n npuzw[]\x7f\x10\x14\x19\x1a()1:?"]
VALUES = [
    *["(+ 2147483647 1)", "(fact 30)", "(/ 1 0)", "(+ 1 x", "(define x 1.5)", "(guard (- y))"],
    *["hello 日本語 [/]", "-0.0 nan 5e-324", "99999999999999999999", "(pow 2 999999)", '""'],
    *["(+ 0.1 0.2)", '(list 1 2.5 "x")', "(total (iota 50 0.5))", "(word 4096)"],
    *["(gc)", "(gc copying)", "(gc mark-sweep)", "(set! v 0 v)", "(define v (cons 1 2))"],
]
ARGUMENTS = [
    *VALUES,
    *["3", "+1", "63 48", "127", "0xffffffff3f800000", "check", "tag", "v", "mine.toml"],
    *["--engines all 0.5", "--engines floats 0.1"],
]
PASTES = ["1\r2\r(+ 1", "$1 = {0x2a, nan(0x1)}", "\x00\u202e", "", "\n", "x " * 6000, "(gdb) "]
SIZES = [(80, 24), (80, 24), (80, 20), (120, 30), (200, 60), (115, 34), (40, 10), (2, 2)]

ENGINES = ["classic", "ruby", "erjang", "guile", "ghuloum", "chrome", "lua", "php", "mine.toml"]
FORMATS = ["binary64", "binary32", "bfloat16", "e4m3fn", "e2m1fn", "ue2m1", "e11m1"]
HEAP = ['(define v (vector (list 1 2.5 "x") (iota 300 0) (cons 1 2)))', "(total (ref v 1))"]
SCENES = [
    (ENGINES, [*HEAP, ":memory v", ":follow"]),
    (ENGINES + FORMATS, ["-8 nil", ":map"]),
    (ENGINES + FORMATS, ["1", ":check"]),
    (FORMATS, [":round up", "0.1", ":zoom all", "\t\t"]),
    (ENGINES, [":lesson asks.md"]),
    (FORMATS, [":round zero", "(- 0.3 0.1)", ":trace"]),
    (ENGINES + FORMATS, [":quiz"]),
    (ENGINES, ["\x10me"]),
    (ENGINES, ["(* 500000000 9)", ":trace compute"]),
    (ENGINES, [":compare --engines all (total (iota 20 0.5))"]),
    (ENGINES, [":lesson tags", ":step 3"]),
    (ENGINES, [":lesson floats", ":step 9"]),
    (ENGINES, [":lesson locality", ":step 4"]),
    (ENGINES, [":decode $1 = {0x2a <repeats 40 times>, 0xfff8}", ":details", "\t\t"]),
    (ENGINES, [*HEAP, ":memory", "\t"]),
    (ENGINES, [*HEAP, "(set! v 2 v)", ":words"]),
    (ENGINES, [*HEAP, "(gc)", ":trace update"]),
    (ENGINES, [*HEAP, "(gc copying)", ":trace scan", ":words"]),
    (ENGINES, [*HEAP, "(gc mark-sweep)", ":compare", ":select v", "\t\t\t"]),
]
QUESTION = """
```nanviz
:hide heap punctuation
(list 1 2)
:memory
```

> Question: what is the word for 21?
> Answer: 42
> Hint: Double it.

| a | b |
|---|---|
| 1 | 2 |

---
"""


def random_click(rng, app):
    return click(rng.randrange(app.size.width), rng.randrange(app.size.height)) * rng.randint(1, 2)


def random_move(rng, app):
    if rng.random() < 0.3:
        return random_click(rng, app)
    return rng.choice([*MOVES, *"\r\r\t\x7f npzw[]", "42\r", "?\r"])


def random_input(rng, app):
    pick = rng.random()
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
        return random_click(rng, app)
    return f"\x1b[200~{rng.choice(PASTES)}\x1b[201~"


async def enter_scene(rng, pilot, engines, lines):
    """Leave whatever is open, and save a new version of the user's engine on the way."""
    Path("mine.toml").write_text(rng.choice([*SCHEMES.values(), "[[case"]), "utf-8")
    while pilot.app.screen is not pilot.app.main:
        await burst(pilot, ESCAPE)
    await burst(pilot, ESCAPE)
    for line in [":leave", f":engine {rng.choice(engines)}", *lines]:
        await burst(pilot, f"{CLEAR_LINE}{line}\r" if line[0].isprintable() else line)


def check_the_panes(panes):
    for pane in (pane for pane in panes.query(Pane) if pane.display):
        assert all(line.plain.isprintable() for line in pane.lines)
        assert all(len(line.plain.rstrip()) <= pane.styles.width.value for line in pane.lines)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 3))))
@pytest.mark.sample(1)
async def test_random_use_never_breaks_the_app(seed):
    rng = random.Random(seed)
    Path("asks.md").write_text("---\nformat: 2\n---\n" + QUESTION * 4, "utf-8")
    async with running() as (pilot, panes, state):
        app = pilot.app
        app.host.has_shell = False
        for scene in range(seed * SCENES_IN_A_RUN, (seed + 1) * SCENES_IN_A_RUN):
            await enter_scene(rng, pilot, *SCENES[scene % len(SCENES)])
            for turn in range(BURSTS_IN_A_SCENE):
                check_the_panes(panes)
                if rng.random() < 0.3:
                    size = Size(*rng.choice(SIZES))
                    app.post_message(events.Resize(size, size))
                # At first, only what is unlikely to close the view.
                make = random_input if turn >= BURSTS_IN_A_SCENE // 2 else random_move
                await burst(pilot, "".join(make(rng, app) for _ in range(rng.randint(1, 8))))
                assert app.return_code is None
        check_the_panes(panes)
        again = Workbench()
        run_transcript(again, state.bench.session.transcript(), "replay", None)
        assert [r.word for r in again.session.rows] == [r.word for r in state.bench.session.rows]
