"""Someone else's heap, beside the user's session."""

from pathlib import Path

import pytest

from nanviz.definition.catalogue import load_engine
from nanviz.errors import NanvizError
from nanviz.render.collector import collector_lines
from nanviz.render.memory_map import memory_page, words_page
from nanviz.session.decoding import is_heap_dump
from nanviz.session.script import run_line
from nanviz.web.documents import kind_of
from tests.helpers import EVERY_ENGINE, as_text, bench_after, course, flame_dump

FLAME = course("forest_flame")
# The second vector has a mark left set, and the first points past the end.
BROKEN = flame_dump([0, 2, 0x1021, 0x1041, 1, 1, 84], roots="0x1001")
SOUND = flame_dump([0, 0, 0, 1, 84], roots="0x1011")


def shown(text, *lines):
    return bench_after("(define mine (list 1 2))", f":dump {text}", *lines, engine=FLAME)


def test_it_opens_at_its_first_problem_and_goes_round_them():
    bench = shown(BROKEN)
    assert bench.view.name == "memory" and bench.view.boxes.summary.startswith(
        "a dump · 2 problems"
    )
    assert bench.view.scene.problems == {0x1018: "outside", 0x1020: "stale"}
    seen = []
    for _ in range(3):
        seen.append(bench.view.spot.address)
        run_line(bench, ":select problem")
    assert seen == [0x1018, 0x1020, 0x1018] and "left set" in bench.view.note


def test_it_lies_beside_the_session():
    bench = shown(BROKEN, ":memory")
    saved = bench_after("(define mine (list 1 2))", engine=FLAME).session.transcript()
    assert not bench.heap.is_own and bench.session.transcript() == saved
    for line, is_own in (("(ref mine 0)", True), (":memory", True), (":dump", False)):
        run_line(bench, line)
        assert bench.heap.is_own == is_own
    run_line(bench, ":reset")
    with pytest.raises(NanvizError, match="paste a heap's dump"):
        run_line(bench, ":dump")


def test_a_pointer_can_be_followed_in_either_form():
    assert shown(BROKEN, ":select 0x1010", ":follow").view.spot.address == 0x1020
    boxes = shown(BROKEN, ":words off", ":select r1", ":slot 1").view
    assert boxes.subject.word == 0x1041 and "past the end" in boxes.note


@pytest.mark.parametrize(
    ("address", "bits", "verdict"),
    [("0x1018", "6", "1 problem: stale"), ("0x1020", "0", "1 problem: outside")],
)
def test_a_flipped_word_is_checked_in_its_place(address, bits, verdict):
    bench = shown(BROKEN, f":select {address}", f":flip {bits}")
    assert bench.view.note_on_copy(bench.edits[-1]).endswith(f"would have {verdict}.")
    assert len(bench.view.dump.problems) == 2


def test_its_words_are_compared_as_bits_and_its_blocks_selected_in_place():
    assert shown(BROKEN, ":block 0x1020").view.spot.address == 0x1020
    answers = shown(BROKEN, ":compare").view.comparison.answers
    assert {answer.row.word for answer in answers if answer.row} == {0x1041}


def test_a_collector_steps_through_it():
    bench = shown(SOUND, ":trace")
    assert bench.view.collection.roots_after == {"r1": 0x1001}
    run_line(bench, ":trace copying")
    run_line(bench, ":trace scan")
    assert (bench.view.collection.kind, bench.view.steps[bench.view.cursor].phase) == (
        "copying",
        "scan",
    )
    run_line(bench, ":memory")
    assert bench.view.dump.text == SOUND.strip()
    with pytest.raises(NanvizError, match="needs roots"):
        shown(SOUND.partition("\n")[2], ":trace")


@pytest.mark.parametrize("line", [":words on", ":words off", ":trace"])
def test_it_survives_every_engine(line):
    bench = shown(BROKEN, line)
    for engine in (*EVERY_ENGINE.values(), load_engine(FLAME)):
        bench.switch_engine(engine)
        assert not bench.heap.is_own
    run_line(bench, ":memory")
    assert len(bench.view.scene.problems) == 2


def test_a_dump_that_cannot_be_read_leaves_the_last_one():
    bench = shown(SOUND)
    with pytest.raises(NanvizError, match="line 7: there is a gap"):
        run_line(bench, f":dump {SOUND}0x2000: 0x2")
    assert bench.dump == SOUND.strip()


def test_a_debuggers_lines_alone_are_a_dump_only_in_a_file():
    plain = "(gdb) x/2gx heap\n" + SOUND.partition("\n")[2]
    assert is_heap_dump(SOUND) and not is_heap_dump(plain)
    assert kind_of("heap.txt", plain) == kind_of("heap.txt", SOUND) == "dump"
    assert kind_of("lines.txt", "0x10 0x20\n(+ 1 2)") == "transcript"


def test_a_lesson_carries_one_and_keeps_its_problems_back(nanviz):
    carried = "".join(f":| {line}\n" for line in BROKEN.splitlines())
    hunt = f"```nanviz\n:format 3\n:hide problems\n{carried}:dump\n:select 0x1030\n=> 42\n```"
    reveal = "```nanviz\n:show problems\n:select 0x1018\n=> outside\n```"
    Path("hunt.md").write_text(f"# Hunt\n\n{hunt}\n\n> Predict: which word?\n\n{reveal}\n")
    assert "2 claims: no problems" in nanviz("lesson", "--check", "--engine", FLAME, "hunt.md").out
    for name, flags in (("key.md", []), ("sheet.md", ["--student"])):
        assert nanviz("export", "--engine", FLAME, "hunt.md", "-o", name, *flags).status == 0
        text = Path(name).read_text("utf-8")
        assert "0x0000000000001041" in text and ("✗ outside" in text) == (not flags)
    hidden = shown(BROKEN, ":hide problems", ":dump")
    assert not (hidden.view.scene.problems or hidden.view.cursor or "problem" in hidden.notice)


def test_a_collection_of_a_broken_dump_says_that_it_is_one():
    assert shown(BROKEN, ":trace").view.line == "the dump, which has 2 problems"
    assert shown(BROKEN, ":hide problems", ":trace").view.line == "the dump"


def test_words_that_could_be_a_heap_say_how_to_open_them_as_one():
    words = SOUND.partition("\n")[2]
    assert "type :dump" in bench_after(f":decode {words}", engine=FLAME).notice
    assert ":dump" not in bench_after(":decode 0x1011", engine=FLAME).notice


@pytest.mark.parametrize("hides", [False, True])
def test_no_word_stands_out_while_the_problems_are_hidden(hides):
    bench = shown(BROKEN, *[":hide problems"] * hides)
    lines = words_page(bench.view, 80)
    run_line(bench, ":words off")
    lines += memory_page(bench.view, bench.view.roots, 80)
    styles = " ".join(str(span.style) for line in lines for span in line.spans)
    assert ("error" in styles, "✗" in as_text(lines)) == (not hides, not hides)


@pytest.mark.parametrize(("width", "label"), [(80, "0x1 set "), (130, "0001 not clear ")])
def test_a_stale_marks_label_stays_in_its_own_space(width, label):
    view = shown(BROKEN, ":trace copying", ":trace scan").view
    assert label in as_text(collector_lines(view, width, 15, in_words=True))
