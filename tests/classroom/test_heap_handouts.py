"""A handout shows the heap as the screen did, and a lesson's pages replay its collections."""

import re
import shutil
from pathlib import Path

import pytest

from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.classroom.lessons.player import open_at, play
from nanviz.definition.catalogue import find_engine
from nanviz.progress import Progress
from nanviz.session.workbench import Workbench
from tests.helpers import course

SETUP = "(vector 9)\n(define v (vector 1 (vector 2)))"
PHASES = {
    "mark-sweep": ["root", "mark", "sweep"],
    "mark-compact": ["root", "mark", "forward", "update", "move"],
    "copying": ["root", "scan"],
}


@pytest.fixture
def export(nanviz):
    def run(name, text, *flags):
        shutil.copy(course("forest_flame"), "toy.toml")
        Path(name).write_text(text)
        flags = ("--engine", "toy.toml", "--force", *flags)
        assert nanviz("export", name, "-o", "out.md", *flags).status == 0
        return Path("out.md").read_text("utf-8")

    return run


def lesson(*steps):
    blocks = (f"```nanviz\n:format 3\n{lines}\n```" for lines in steps)
    return "\n\n---\n\n".join(blocks)


@pytest.mark.parametrize("kind", PHASES)
def test_a_collection_is_drawn_after_each_phase(export, kind):
    lines = f"{SETUP}\n(gc {kind})"
    for text in (
        export("talk.txt", f":format 3\n{lines}"),
        export("talk.md", lesson(lines)),
        export("talk.md", lesson(f"{lines}\n:trace")),
    ):
        assert re.findall(r"After the phase (\w+)", text) == PHASES[kind]


def test_a_named_step_is_drawn_alone_with_the_word_in_hand(export):
    text = export("talk.md", lesson(f"{SETUP}\n(gc mark-sweep)\n:trace 2"))
    assert "v points at C" in text
    assert "(word & 0x1) == 0x1" in text
    assert "After the phase" not in text


def test_no_phase_answers_a_question(export):
    text = export("talk.md", lesson(f"{SETUP}\n(gc)\n:trace") + "\n\nPredict: what is freed?")
    assert "After the phase" not in text
    assert "was freed" not in text


def test_both_forms_of_memory_are_drawn(export):
    boxes, words = export("talk.md", lesson(f"{SETUP}\n:memory", ":words")).split("## Step 2")
    assert ("v ──▶" in boxes, "items[1]" in boxes) == (True, False)
    assert ("v ──▶" in words, "items[1]" in words) == (False, True)
    assert "items[1]" in export("talk.txt", f":format 3\n{SETUP}")


def test_each_line_of_a_transcript_has_the_heap_that_it_left(export):
    text = export("talk.txt", ":format 3\n(define v (vector 11))\n(set! v 0 22)\n(gc copying)")
    made, changed, _ = text.split("$> ")[1:]
    assert ("║ 11 │" in made, "22" in made, "║ 22 │" in changed) == (True, False, True)
    assert "moved" not in made + changed


def test_the_heap_pane_is_drawn_when_a_step_shows_it(export):
    steps = f":hide heap\n{SETUP}", ":show heap", "5", "(set! v 0 7)", ":map"
    pages = export("talk.md", lesson(*steps)).split("## Step")[1:]
    assert ["─ Heap ─" in page for page in pages] == [False, True, False, True, False]


def test_the_heap_of_a_trace_keeps_back_what_a_later_step_allocates(export):
    text = lesson(":engine classic\n(+ 2147483647 1)\n:trace") + "\n\nPredict: what is made?"
    assert "bignum" not in export("talk.md", text).partition("─ Heap ─")[2]


def test_a_page_is_the_same_from_either_side():
    def state(bench):
        heap = [(block.address, block.bytes) for block in bench.session.heap]
        return heap, dict(bench.session.runner.names), type(bench.view), bench.view.cursor

    collectors, bench = load_lesson("collectors"), Workbench()
    forward = [state(bench) for _ in play(collectors, bench)]
    for position in reversed(range(len(forward))):
        player = open_at(collectors, find_engine("ruby"), position, Progress())
        assert state(player.bench) == forward[position]
        player.bench.enter("(gc copying)")  # A detour leaves nothing behind.


def test_the_heap_under_a_whole_trace_has_what_the_trace_allocated(export):
    text = export("talk.md", lesson(":engine classic\n(+ 2147483647 1)\n:trace"))
    assert "4 blocks" in text and "0x55555555a030 arith. bignum" in text


def test_a_picture_counts_no_garbage_that_a_later_line_makes(export):
    text = export("talk.txt", ":format 3\n(define y (vector 1 2))\n(set! y 0 9)\n(vector 7)")
    assert "garbage: 1" not in text.partition("(vector 7)")[0] and "garbage: 1" in text
