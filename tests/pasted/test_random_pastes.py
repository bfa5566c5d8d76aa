"""Damaged debugger output, run together, all the way from the paste to the page."""

import json
import os
import random
from contextlib import suppress

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.session.script import run_line, run_transcript
from nanviz.session.workbench import Workbench
from tests.helpers import vectors
from tests.pasted.test_pasted import DEBUGGERS
from tests.pasted.test_recorded import RECORDED, mutated

TEXTS = [text for text, _ in RECORDED + DEBUGGERS] + [json.loads(row[1]) for row in vectors("logs")]
ENGINES = ("classic", "ruby", "beam", "jsc", "chrome", "lua", "binary32", "e2m2")
COMMANDS = (("decode",), ("decode", "--brief"), ("decode", "--json"), ("annotate", "--json"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_USE_RUNS", 2))))
def test_a_paste_is_answered_and_its_words_can_be_saved(nanviz, seed):
    dice = random.Random(seed)
    for _ in range(50):
        text = "\n".join(mutated(part, TEXTS, dice) for part in dice.sample(TEXTS, 2))
        engine = dice.choice(ENGINES)
        data = text.encode("utf-8", "surrogatepass")
        run = nanviz(*dice.choice(COMMANDS), "--engine", engine, stdin=data)
        assert run.status == 0 or (run.status == 1 and run.out + run.err), text

        bench, again = Workbench(find_engine(engine)), Workbench()
        with suppress(NanvizError):
            run_line(bench, f":decode {text}")
        run_transcript(again, bench.session.transcript(), "replay", None)
        assert [r.word for r in again.session.rows] == [r.word for r in bench.session.rows], text
