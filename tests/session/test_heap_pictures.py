"""The heap word by word, and a collector's trace, with no screen."""

import json
import random
import re
from itertools import chain
from pathlib import Path

import pytest

from nanviz import limits
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.errors import NanvizError
from nanviz.explain.heap.parts import window
from nanviz.explain.heap.replay import StepFrame
from nanviz.explain.word import word_sentences
from nanviz.render.collector import collector_lines, phase_pages
from nanviz.render.memory_map import words_page
from nanviz.render.transcript import reply_lines
from nanviz.session.script import run_line, run_transcript
from nanviz.session.workbench import Workbench
from nanviz.vm.collectors.collection import COLLECTORS, arena_for
from tests.helpers import EVERY_ENGINE, SMALL_HEAP, as_text, bench_after, course
from tests.vm.test_collectors import COURSES, random_line

FLAME = course("forest_flame")
ENGINES = [*EVERY_ENGINE, *map(course, COURSES), "binary32"]


def flame(*lines):
    return bench_after(*SMALL_HEAP, *lines, engine=FLAME)


def random_bench(engine, seed):
    rng, bench = random.Random(f"{Path(engine).stem} {seed}"), bench_after(engine=engine)
    for _ in range(14):
        run_line(bench, random_line(rng, bench.session.runner))
    return bench


def drawn(bench, in_words=False, rows=15):
    return as_text(collector_lines(bench.view, 80, rows, in_words))


def sentence(row):
    return "".join(text for text, _ in word_sentences(row))


def test_a_courses_vector_is_shown_word_by_word():
    bench = bench_after("(define v (vector false true 17))", ":words", engine=FLAME)
    assert [line.split() for line in as_text(words_page(bench.view, 80)).splitlines()[3:]] == [
        ["0x400000000000", "┌A", "vector", "gc", "0x0000000000000000"],
        ["0x400000000008", "│", "v", "length", "0x0000000000000003", "3"],
        ["0x400000000010", "│", "items[0]", "0x0000000000000003", "false"],
        ["0x400000000018", "│", "items[1]", "0x0000000000000007", "true"],
        ["0x400000000020", "└", "items[2]", "0x0000000000000022", "17"],
    ]


def test_nothing_is_dimmed_until_there_is_a_name():
    bench = bench_after("(vector 1)", ":words", engine=FLAME)
    assert "┌A vector" in as_text(words_page(bench.view, 80))
    run_line(bench, "(define n 0)")
    assert "┆ garbage" in as_text(words_page(bench.view, 80))


def test_a_header_shows_its_bit_fields_and_an_unknown_one_shows_none():
    header = bench_after("(cons 1 2)", ":words", engine="ocaml").subject
    assert header.bits == 2 << 10
    assert header.spans == (("size", 63, 10), ("colour", 9, 8), ("tag", 7, 0))
    bench = bench_after("(vector true)", ":words", engine="v8")
    assert bench.subject is None and "not modelled" in as_text(words_page(bench.view, 80))


def test_pointers_are_followed_in_words_and_the_forms_keep_the_place():
    bench = flame(":memory b", ":slot 2", ":words")
    assert bench.selected.text == "C.items[2]"
    for line, name in [(":follow", "A.gc"), (":select e", "E.gc"), (":slot +1", "E.length")]:
        run_line(bench, line)
        assert bench.subject.name == name
    with pytest.raises(NanvizError, match="no pointer"):
        run_line(bench, ":follow")
    for line in (":return", ":engine ocaml", ":words"):
        run_line(bench, line)
    assert bench.view.path[-1].slot == 2


@pytest.mark.parametrize("engine", ENGINES, ids=lambda name: Path(name).stem)
@pytest.mark.sample(8)
def test_the_lines_cover_every_byte_once_and_each_word_is_the_one_at_its_address(engine):
    bench = random_bench(engine, 0)
    run_line(bench, ":words")
    view, memory = bench.view, {}
    for block in view.scene.blocks:
        memory |= dict(enumerate(block.bytes, block.start))
    spots = [view.scene.strip[line] for line in range(view.length)]
    covered = [
        s.address + at for s in spots if s.piece in view.scene.blocks for at in range(s.part.size)
    ]
    assert covered == list(memory)
    for cursor in range(view.length):
        bench.select(cursor)
        assert view.subject or view.note
    page = as_text(words_page(view, 200))
    for address, digits in re.findall(r"(0x[0-9a-f]+) [┌│└╭┆╰\[].*? 0x([0-9a-f]+)\b", page):
        stored = bytes(memory[int(address, 16) + at] for at in range(len(digits) // 2))
        assert stored[::-1].hex() == digits


@pytest.mark.parametrize(
    ("kind", "phases"),
    [
        ("mark-sweep", "root mark sweep result"),
        ("mark-compact", "root mark forward update move result"),
        ("copying", "root copy scan result"),
    ],
)
def test_the_phases_of_each_trace(nanviz, kind, phases):
    done = nanviz("eval", "--engine", FLAME, "--trace", "--json", *SMALL_HEAP, f"(gc {kind})")
    record = json.loads(done.out.splitlines()[-1])
    assert list(dict.fromkeys(step["phase"] for step in record["steps"])) == phases.split()
    assert (record["value"], record["live_bytes"], record["freed_bytes"]) == ("2", 96, 64)
    pages = phase_pages(flame(f"(gc {kind})", ":trace").view, 80, in_words=False)
    assert len(pages) == len(phases.replace("copy ", "").split()) + 1


@pytest.mark.parametrize("kind", COLLECTOR_KINDS)
@pytest.mark.parametrize("engine", [FLAME, course("garter"), course("iniquity")])
def test_every_step_has_the_bytes_that_the_collector_had_then(engine, kind):
    bench = random_bench(engine, 1)
    for line in (f"(gc {kind})", ":trace"):
        run_line(bench, line)
    done, replay = bench.view.collection, bench.view.replay
    arena, time = arena_for(kind, done.before, done.roots, None), 0
    for event in COLLECTORS[kind](arena):
        if type(event).__name__ == "Freed" and event.cell.address not in replay.scene.numbers:
            continue
        for real, noted in zip(
            [*arena.cells, *arena.after], [*replay.cells, *replay.copies], strict=False
        ):
            assert replay.journal.as_it_stood(noted, time).bytes == real.bytes
        time += 1
    assert time == replay.end > 10


@pytest.mark.parametrize("engine", ENGINES, ids=lambda name: Path(name).stem)
@pytest.mark.sample(4)
def test_every_step_fits_and_holds_still(engine):
    bench = random_bench(engine, 2)
    for kind, (width, rows) in zip(
        COLLECTOR_KINDS * 2, [(80, 15), (80, 7), (80, 12), (160, 40), (80, 4), (80, 9)], strict=True
    ):
        for line in ("(vector 1 2)", f"(gc {kind})", ":trace"):
            run_line(bench, line)
        heights = set()
        for step in range(bench.view.length):
            bench.select(step)
            for in_words in (False, True):
                lines = collector_lines(bench.view, width, rows, in_words)
                assert len(lines) <= rows and all(line.cell_len <= width for line in lines)
            heights.add(len(collector_lines(bench.view, width, rows, False)))
        assert len(heights) == 1


def test_one_look_at_a_copy_shows_the_roots_the_queue_and_both_spaces():
    bench = flame("(gc copying)", ":trace 12")
    for shown in ("a→A′  b→C′  c=0", "waiting C′", "⇒ A′", "▲scan", "▲free", "from", "to "):
        assert shown in drawn(bench)
    assert bench.subject.marked == 1 and bench.subject.why.endswith("vector: follow it.")
    run_line(bench, ":trace 11")
    assert bench.subject.why == "(word & 0x1) == 0x0, so the type is int: leave it."


def test_the_word_that_a_step_changed_is_marked():
    def marked(bench):
        lines = collector_lines(bench.view, 80, 30, in_words=True)
        return [
            line.plain[s.start : s.end].strip()
            for line in lines
            for s in line.spans
            if s.style == "marked"
        ]

    assert marked(flame("(gc)", ":trace 2")) == ["0x0000000000000001"]
    assert marked(flame("(gc)", ":trace forward", ":down", ":down")) == ["0x0000400000000021"]
    assert marked(flame("(gc)", ":trace 4")) == []


def test_a_long_stage_is_cut_short_and_ends_as_it_really_did(monkeypatch):
    whole = flame("(gc)", ":trace")
    monkeypatch.setattr(limits, "COLLECTOR_STEPS", 2)
    short = flame("(gc)", ":trace")
    assert short.view.length == 5 * 3 + 1
    in_words = (phase_pages(each.view, 80, in_words=True) for each in (whole, short))
    assert len({tuple(re.findall("0x[0-9a-f]{16}", as_text(chain(*p)))) for p in in_words}) == 1
    assert short.view.steps[2].text == "2 more steps of root"
    for one, other in zip(*(phase_pages(b.view, 80, False) for b in (whole, short)), strict=True):
        assert re.findall("→[A-Z]′?|✓|⇒", as_text(one)) == re.findall(
            "→[A-Z]′?|✓|⇒", as_text(other)
        )


def test_old_rows_and_old_traces_keep_their_heap():
    bench = flame("(gc copying)", ":trace 12")
    picture, rows = drawn(bench), bench.session.rows
    results = [entry.rows[-1] for entry in bench.session.entries]
    for line in ("(set! a 0 99)", "(gc)"):
        run_line(bench, line)
    bench.select_token(results[0])
    assert (bench.selected.meaning.brief, len(bench.heap), bench.selected_block) == ("#(1 2)", 5, 0)
    assert sentence(rows[results[0]]).endswith("has since moved it to 0x400000001000.")
    assert sentence(rows[results[1]]).endswith("has since freed it.")
    bench.select_token(results[-1])
    run_line(bench, ":trace 12")
    assert drawn(bench) == picture


def test_a_word_that_was_kept_by_hand_says_why_it_dangles():
    bench = flame("(define n (bits b))", "(gc copying)", "(word n)")
    assert "moved that object to 0x400000001020" in sentence(bench.selected)


def test_transcripts_and_switches_replay_collections():
    bench = flame("(gc copying)", "(set! b 1 (vector 3))", "(gc mark-sweep)", "(gc)", "(ref b 1)")
    words, again = [row.word for row in bench.session.rows], Workbench()
    run_transcript(again, bench.session.transcript(), "saved", None)
    assert [row.word for row in again.session.rows] == words
    run_line(again, ":engine ocaml")
    assert again.selected.meaning.brief == "#(3)"


def test_compare_sets_the_collectors_side_by_side_on_the_heap_as_it_was():
    answers = flame("(gc)", "(vector 1)", ":up", ":up", ":compare").view.comparison.answers
    assert [(a.collection.kind, a.collection.bytes_moved, a.collection.holes) for a in answers] == [
        ("mark-sweep", 0, 2),
        ("mark-compact", 64, 0),
        ("copying", 96, 0),
    ]


def test_a_comparison_sees_what_was_stored():
    bench = flame("(set! a 0 41)", ":compare --engines ocaml (+ 1 (ref a 0))")
    assert bench.selected.meaning.value == 42


def test_old_heaps_count_against_the_next_collection_and_no_other_line(monkeypatch):
    monkeypatch.setattr(limits, "COLLECTED_BLOCKS", 5 + 2 * 3)
    entries = flame("(gc)", "(gc)", "(gc)", "(ref a 0)").session.entries
    assert [entry.failure and entry.failure.code for entry in entries[-3:]] == [None, "limit", None]


@pytest.mark.parametrize("command", [":trace", ":compare"])
def test_a_heap_can_be_too_large_to_trace(monkeypatch, nanviz, command):
    monkeypatch.setattr(limits, "TRACED_BLOCKS", 4)
    with pytest.raises(NanvizError, match="at most 4 blocks"):
        flame("(gc)", command)
    done = nanviz("eval", "--engine", FLAME, "--trace", *SMALL_HEAP, "(gc)", "(+ 20 22)")
    assert "at most 4 blocks" in done.out and "= 42" in done.out


def test_an_object_is_done_only_when_its_last_slot_is():
    states = []
    for step in (
        10,
        13,
        14,
    ):  # It is taken, its last slot's object is copied, and that slot is set.
        view = flame("(gc copying)", ":trace").view
        states.append(StepFrame(view.replay, step - 1).look(view.replay.copies[0]).state)
    assert states == ["waiting", "waiting", "done"]


def test_a_pointer_to_characters_is_no_text():
    page = as_text(words_page(bench_after('(vector "hello")', ":words", engine="clox").view, 80))
    assert re.search(r"data +0x0000400000000028 an address", page)


def test_a_name_for_a_stale_word_dangles():
    bench = flame("(define n (bits b))", "(gc copying)", "(define z (word n))", "z")
    assert "dangles" in as_text(reply_lines(bench.session, bench.session.entries[-1], 80))


def test_a_window_holds_what_is_wanted():
    rng = random.Random(0)
    for _ in range(2000):
        length, room = rng.randint(1, 40), rng.randint(2, 12)
        wanted = [rng.randrange(length) for _ in range(rng.randint(0, 2))]
        shown = window(wanted, length, room)
        assert set(wanted) <= set(shown) <= set(range(length)) and len(shown) <= room


def test_each_space_is_headed_by_the_regions_that_are_on_show():
    # OCaml's first header lies one word below the region of its pointers.
    bench = bench_after("(define v (list 1 2))", "(gc copying)", ":trace", engine="ocaml")
    assert re.search("from-space 0x3ffffffffff8 +to-space 0x400000000ff8", drawn(bench, True))
    bench = bench_after('(define s "abc")', "(define v (list s))", "(gc copying)", ":trace")
    bench.select(bench.view.length - 1)
    assert "to-space 0x55555555b000 0x400000001000" in drawn(bench, True)


def test_an_old_row_lists_the_heap_as_it_was_before_a_store():
    bench = bench_after("(define y (vector 1))", "(set! y 0 9)", engine=FLAME)
    slots = []
    for row in (bench.session.entries[0].rows[-1], len(bench.session.rows) - 1):
        bench.select(row)
        heap, time = bench.moment
        slots.append(heap.as_it_was(heap[0], time).slot(0))
    assert slots == [1 << 1, 9 << 1]
    run_line(bench, ":block 0x400000000000")
    assert "#(9)" in sentence(bench.subject) and bench.moment == bench.session.heap.now
