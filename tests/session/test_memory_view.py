"""The `:memory` view and its picture, with no screen."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from nanviz.errors import NanvizError
from nanviz.render import box_diagram
from nanviz.render.memory_map import memory_picture, memory_status
from nanviz.session.script import run_line
from tests.helpers import EVERY_ENGINE, ROOT, as_text, bench_after, course

LIST = '(list 1 2.5 "x")'
FILES = sorted(str(path) for path in (ROOT / "tests" / "engines").glob("*.toml"))


def picture(bench, width=80, rows=12):
    return as_text(memory_picture(bench.view, width, rows).lines)


def marked(lines):
    spans = ((line, span) for line in lines for span in line.spans if span.style == "marked")
    return [line.plain[span.start : span.end].strip(" ─") for line, span in spans]


def test_a_list_is_drawn_as_on_the_board():
    assert picture(bench_after(LIST, ":memory")).splitlines() == [
        '▸ (list 1 2.5 "x")',
        "  │    D pair 16 B  C pair 16 B   B pair 16 B",
        "  │   ┌───┬───┐    ┌─────┬───┐   ┌───┬──────┐",
        "  └──▶│ 1 │ ●─┼───▶│ 2.5 │ ●─┼──▶│ ● │ null │",
        "      └───┴───┘    └─────┴───┘   └─┼─┴──────┘",
        "                                   ▼ A string 2 B",
        "                                 ┌─────┐",
        '                                 │ "x" │',
        "                                 └─────┘",
    ]


@pytest.mark.parametrize(
    ("engine", "line", "shown"),
    [
        ("ocaml", "(cons 1 2)", "┌size┬colour┬tag╥───┬───┐\n  └──▶│ 2  │  0   │ 0 ║ 1 │ 2 │"),
        ("ocaml", "(iota 3 0.5)", "32 B · 3 raw doubles"),
        ("v8", '(vector 0.5 "x")', "▼ A HeapNumber 16 B"),
        ("v8", "(vector true)", "┌not modelled╥──────┐\n  └──▶│header 48 B ║ true │"),
        ("erjang", "(iota 3 0.5)", "║ 2.5 │"),
        ("ghuloum", "(cons 1 2)", "pair 8 B"),
        ("lua", "(vector 1 2.5 true)", "║ 1 │ 2.5 │ true │"),
        ("classic", "(list (word 0x7ffa000000005000))", "✗ dangles"),
        ("classic", "(vector)", "║ empty │"),
        ("classic", "42", "42  in the word itself"),
        ("binary32", "1.5", "1.5  in the word itself"),
    ],
)
def test_each_engine_has_its_own_blocks(engine, line, shown):
    assert shown in picture(bench_after(line, ":memory", engine=engine))


def test_a_shared_block_is_drawn_once_and_a_name_is_kept_up_to_date():
    bench = bench_after("(define a (cons 1 2))", "(list a a)", ":memory")
    assert picture(bench).count("│ 1 │ 2 │") == 1 and picture(bench).count("│ →a │") == 2
    run_line(bench, "(define a 7)")
    assert [root.label for root in bench.view.roots] == ["(list a a)", "a"]
    assert picture(bench).count("│ 1 │ 2 │") == 1 and "│ →A │" in picture(bench)
    assert "↺" not in picture(bench)


def test_only_a_cycle_has_the_sign_of_one():
    ring = bench_after("(define r (list 1 2))", "(set! (cdr r) 1 r)", ":memory r")
    assert "│ ↺r │" in picture(ring) and picture(ring).count("┌") == 2
    assert "║ ↺v │" in picture(bench_after("(define v (vector 1))", "(set! v 0 v)", ":memory"))


def test_garbage_is_still_drawn_and_counted_until_it_is_collected():
    lines = ["(define v (vector (vector 1)))", "(set! v 0 0)", "(define v 3)", ":memory"]
    bench = bench_after(*lines, engine=course("forest_flame"))
    assert picture(bench, rows=20).count("· garbage") == 2 and "the old v" in picture(bench, 80, 20)
    assert memory_status(bench.view).startswith("garbage: 2 objects, 48 B")
    run_line(bench, "(gc)")
    assert "┌" not in picture(bench)


def test_names_and_results_follow_their_objects():
    bench = bench_after("(list 9)", "(define v (vector (list 1)))", "(ref v 0)", ":memory")
    run_line(bench, "(gc copying)")
    assert [(root.label, root.row.meaning.brief) for root in bench.view.roots[:2]] == [
        ("v", "#((1))"),
        ("(ref v 0)", "(1)"),
    ]


@pytest.mark.parametrize("view", [":tokens", ":memory", ":words"])
@pytest.mark.parametrize(("engine", "start"), [("classic", 0), ("ocaml", -8)])
def test_a_block_that_no_row_points_at_can_be_selected(view, engine, start):
    address = 0x400000000000 + start
    bench = bench_after("(list 1 2 3)", view, f":block {address:#x}", engine=engine)
    assert (bench.selected.meaning.brief, bench.heap[bench.selected_block].start) == (
        "(3)",
        address,
    )


def test_following_returning_and_stepping_select_the_words_in_the_slots():
    bench = bench_after(LIST, ":memory")
    for command, value in [
        (":follow", "1"),
        (":slot +2", "2.5"),
        (":slot +1", '("x")'),
        (":follow", '"x"'),
        (":return", '("x")'),
        (":slot +99", "null"),
        (":slot -99", "1"),
        (":return", '(1 2.5 "x")'),
    ]:
        run_line(bench, command)
        assert bench.selected.meaning.brief == value, command


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ((":follow",), "no pointer to follow"),
        (("42", ":follow"), "no pointer to follow"),
        (("(word 0x7ffa000000005000)", ":follow"), "dangles"),
        ((LIST, ":return"), "no pointer has been followed"),
        (("(iota 3 0)", ":slot 3"), "no slot 3; this has 3 slots"),
        (("(iota 3 0)", ":slot two"), "write :slot and a number"),
        ((":memory v",), "no name or token v"),
    ],
)
def test_what_cannot_be_done_says_why(lines, message):
    with pytest.raises(NanvizError, match=message):
        bench_after(*lines)


def test_a_raw_double_has_bits_but_no_word():
    bench = bench_after("(iota 3 0.5)", ":slot 1", engine="v8")
    assert (bench.subject.name, bench.subject.bits) == ("slot 1", 0x3FF8000000000000)


def test_it_stays_open_for_new_lines_selections_and_engines():
    bench = bench_after(":memory", "(define v (iota 3 0.5))", "(+ 20 22)", "(+ 1")
    assert bench.selected.meaning.value == 42
    run_line(bench, ":select 20")
    assert (bench.view.name, bench.selected.meaning.value) == ("memory", 20)
    for line in (":memory v", ":slot 2", ":engine erjang"):
        run_line(bench, line)
    assert memory_status(bench.view).startswith("slot 2 of the ETuple")
    assert bench.selected.meaning.value == 2.5


@pytest.mark.parametrize(("engine", "slots", "boxes"), [("classic", 126, 0), ("erjang", 126, 375)])
def test_each_line_that_total_reads_has_a_mark(engine, slots, boxes):
    lines = picture(bench_after("(total (iota 1000 0.5))", ":memory", engine=engine)).splitlines()
    marks = "".join(line for line in lines if set(line) <= set(" ■●"))
    assert (marks.count("■"), marks.count("●")) == (slots, boxes)
    assert f"read {slots + boxes} cache lines" in lines[0]


def test_only_the_slots_on_show_are_read(monkeypatch):
    bench = bench_after("(iota 100000 0.5)", ":slot 99,999", engine="v8")
    read, item_of = [], box_diagram.item_of
    monkeypatch.setattr(box_diagram, "item_of", lambda *a: read.append(a) or item_of(*a))
    assert marked(memory_picture(bench.view, 80, 12).lines) == ["99999.5"]
    assert len(read) < 100


def any_value(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(
            ["1", "-7", "true", "a", "a", "1e300", '"日本語の、とても長い文字列です"']
        )
    items = (any_value(chance, depth - 1) for _ in range(chance.choice([0, 1, 2, 3, 9])))
    return f"({chance.choice(['list', 'vector'])} {' '.join(items)})"


@pytest.mark.parametrize("engine", [*EVERY_ENGINE, *FILES], ids=lambda name: Path(name).stem)
@pytest.mark.sample(10)
def test_any_picture_fits_with_its_cursor_on_it_and_no_box_is_cut(engine):
    chance = random.Random(Path(engine).stem)
    bench = bench_after("1", "(define a (cons 1 2))", ":memory", engine=engine)
    moves = [":follow", ":follow", ":return", ":slot +1", ":slot +5", ":slot -1", ":up"]
    for turn in range(40):
        with suppress(NanvizError):
            run_line(bench, chance.choice(moves) if turn % 8 else any_value(chance, 3))
        width, rows = chance.choice([(80, 9), (80, 12), (140, 30)])
        lines = memory_picture(bench.view, width, rows).lines
        assert len(lines) <= rows and all(line.cell_len <= width for line in lines)
        assert len(marked(lines)) == 1
        assert as_text(lines).count("┌") == as_text(lines).count("┐")


@pytest.mark.parametrize("suffix", ["md", "html", "svg"])
@pytest.mark.parametrize("source", [f":format 2\n:engine classic\n{LIST}\n", "pointers"])
def test_handouts_have_the_picture(nanviz, source, suffix):
    if source != "pointers":
        Path("saved.txt").write_text(source)
        source = "saved.txt"
    assert nanviz("export", source, "-o", f"out.{suffix}").status == 0
    text = re.sub("<[^>]*>", "", Path(f"out.{suffix}").read_text("utf-8"))
    assert "┌─────┬───┐" in text
