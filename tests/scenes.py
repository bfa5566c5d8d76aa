"""Short stories of key presses. The snapshots and `screenshots/` are both made from them."""

from typing import NamedTuple

from nanviz.classroom.exercises.quiz import Quiz
from nanviz.classroom.exercises.sheet import make_sheet
from nanviz.tui.app import NanvizApp
from tests.driving import act, paste, screen_text, settle
from tests.helpers import SMALL_HEAP, course, flame_dump

SMALL, WIDE = (80, 24), (120, 36)
FIRST_LINE = "(+ 8 -8 .1234)\n"
OVERFLOW = "(+ 2147483647 1)\n"
FLAME = tuple(f"{line}\n" for line in (f":engine {course('forest_flame')}", *SMALL_HEAP))
PHASE = "<right_square_bracket>"


class Scene(NamedTuple):
    shows: str
    """Checked before a picture is taken, so that a story gone wrong cannot be accepted."""
    actions: tuple[str, ...]
    size: tuple[int, int] = SMALL
    theme: str = "dark"
    quiz_seed: int | None = None
    pasted: str = ""
    """After the actions."""

    def app(self):
        quiz = None if self.quiz_seed is None else Quiz(make_sheet(self.quiz_seed, 5, None))
        return NanvizApp(theme=self.theme, quiz=quiz)

    async def play(self, pilot):
        await settle(pilot)
        await act(pilot, *self.actions)
        if self.pasted:
            await paste(pilot, self.pasted)
        assert self.shows in screen_text(pilot)


SCENES = {
    "welcome": Scene("Writing a VM?", ()),
    "tokens": Scene("Bits of -8", (FIRST_LINE, ":select -8\n")),
    "tokens-light": Scene("Bits of +", (FIRST_LINE, ":select +\n"), theme="light"),
    "wide": Scene("7 blocks · 28 bytes", (FIRST_LINE, OVERFLOW), WIDE),
    "wide-light": Scene("Bits of 0.1", ("5e-324 -inf 1,5 日本語 [/] 0.1\n",), WIDE, "light"),
    "flip": Scene(
        "Dangling", ("hello\n", ":flip 20\n", "<tab>", "<tab>", "<shift+right>"), theme="mono"
    ),
    "overflow": Scene("step 8 of 11", (OVERFLOW, "<f3>", *["<right>"] * 7)),
    "tagged-add": Scene("a + (b - 1)", (":engine ruby\n", "(+ 20 22)\n", "<f3>", "<right>")),
    "rounding": Scene(
        "guard, round, sticky", (":engine e3m4\n", "(+ 1.25 0.1)\n", ":trace round\n")
    ),
    "subnormal": Scene(" subnormal ─", (":engine e3m2\n", "0.125\n", ":zoom zero\n")),
    "erjang": Scene("1,000 allocations", ("(sum 1 1000)\n", "<f2>", "<enter>")),
    "error": Scene("badarg", ("(+ 1 (* 2 two))\n",)),
    "compare": Scene("Compare (+ 2147483647 1)", (OVERFLOW, "<f4>")),
    "compare-bars": Scene("▄", (":compare (sum 1 1000)\n",), theme="light"),
    "decode": Scene(
        "3 words, read as hex",
        (":engine jsc\n", ":decode $1 = {0x3ffa000000000000, 0xfffe00000000002a, 0x7}\n"),
    ),
    "lesson": Scene("step 6 of 10", (":lesson overflow\n", ":step 6\n")),
    "quiz": Scene("Yours is 0x7ff8000000000015", ("0x15\n", "0x7ff8000000000015\n"), quiz_seed=1),
    "map": Scene("quiet NaNs, enlarged", (":map\n", "42\n")),
    "map-tree": Scene("Map of chez", (":engine chez\n", ":map\n", "#\\a\n"), theme="light"),
    "memory": Scene(
        "string 2 B", ('(list 1 2.5 "x")\n', ":memory\n", "<enter>", "<right>", "<right>")
    ),
    "memory-wide": Scene(
        "read 52 cache lines",
        (
            ":engine erjang\n",
            '(define xs (list 1 2.5 "x"))\n',
            "(total (iota 100 0.5))\n",
            ":memory\n",
        ),
        WIDE,
        "light",
    ),
    "words": Scene("Bits of B.length", (*FLAME, ":words\n", *["<down>"] * 5)),
    "header": Scene("size 2", (":engine ocaml\n", '(define l (list 1 2.5 "x"))\n', ":words\n")),
    "garbage": Scene("the old c", (*FLAME, ":memory c\n")),
    "dump": Scene(
        "✗ outside",
        FLAME[:1],
        pasted=flame_dump([0, 2, 0x1021, 0x2041, 1, 1, 84, *[0] * 99], roots="0x1001"),
    ),
    "collector": Scene("copy it", (*FLAME, "(gc copying)\n", "<f3>", *["<right>"] * 11)),
    "collector-words": Scene(
        "say so in its gc word", (*FLAME, "(gc)\n", "<f3>", "w", PHASE, PHASE, *["<right>"] * 3)
    ),
    "collector-wide": Scene(
        "to-space", (*FLAME, "(gc copying)\n", "<f3>", "w", *["<right>"] * 12), (160, 36), "light"
    ),
    "collectors": Scene("holes left", (*FLAME, "(gc)\n", "<f4>")),
    "locality": Scene(
        "a mark is 10 lines",
        (":compare --engines classic,lua,erjang,cpython (total (iota 1000 0.5))\n",),
    ),
    "menu": Scene("Replay under which engine?", ("<f2>",)),
    "help": Scene("Keys", ("<f1>",)),
}
