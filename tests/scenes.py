"""Short stories of key presses. The snapshots and `screenshots/` are both made from them."""

from functools import partial
from typing import NamedTuple

from nanviz.classroom.quiz import make_quiz
from nanviz.tui.app import NanvizApp
from tests.driving import act

SMALL, WIDE = (80, 24), (120, 36)
FIRST_LINE = "(+ 8 -8 .1234)\n"
OVERFLOW = "(+ 2147483647 1)\n"


class Scene(NamedTuple):
    actions: tuple[str, ...]
    size: tuple[int, int] = SMALL
    look: str = "dark"
    quiz_seed: int | None = None

    def app(self):
        quiz = None if self.quiz_seed is None else make_quiz(self.quiz_seed, 5, None)
        return NanvizApp(look=self.look, quiz=quiz)

    @property
    def play(self):
        return partial(_play, self.actions)


async def _play(actions, pilot):
    await act(pilot, *actions)


SCENES = {
    "welcome": Scene(()),
    "tokens": Scene((FIRST_LINE, ":select -8\n")),
    "tokens-light": Scene((FIRST_LINE, ":select +\n"), look="light"),
    "wide": Scene((FIRST_LINE, OVERFLOW), WIDE),
    "wide-light": Scene(("5e-324 -inf 1,5 日本語 [/] 0.1\n",), WIDE, "light"),
    "flip": Scene(("hello\n", ":flip 20\n", "<tab>", "<tab>", "<shift+right>"), look="mono"),
    "overflow": Scene((OVERFLOW, "<f3>", *["<right>"] * 7)),
    "erjang": Scene(("(sum 1 1000)\n", "<f2>", "<enter>")),
    "error": Scene(("(+ 1 (* 2 two))\n",)),
    "compare": Scene((OVERFLOW, "<f4>")),
    "compare-bars": Scene((":compare (sum 1 1000)\n",), look="light"),
    "decode": Scene(
        (":engine jsc\n", ":decode $1 = {0x3ffa000000000000, 0xfffe00000000002a, 0x7}\n")
    ),
    "lesson": Scene((":lesson overflow\n", ":step 6\n")),
    "quiz": Scene(("0x7ff8000000000015\n",), quiz_seed=1),
    "help": Scene(("<f1>",)),
}
