"""Every page of the course, as a class sees it on screens of four sizes."""

import pytest

from nanviz.classroom import COURSE
from nanviz.classroom.lessons.lesson import load_lesson, parse_lesson
from nanviz.definition.catalogue import find_engine
from nanviz.memory.rows import Row
from nanviz.tui.app import NanvizApp
from tests.driving import text_of

SIZES = [(80, 24), (85, 24), (120, 40), (200, 55)]

# What would answer each of these questions, by the lesson and some words of the question.
GIVEAWAYS = {
    ("doubles", "the next double"): "9007199254740994",
    ("floats", "after 16"): "18",
    ("nan-space", "adding 1 to this word"): "inf",
    ("nan-space", "Are they equal"): "equals nothing",
    ("overflow", "which int32 is left"): "-2147483648",
    ("tags", "What should it print"): "faulty",
    ("tags", "is still free"): "101",
    ("engines", "the word for 42"): "0055",
    ("collectors", "are they garbage"): "· garbage",
    ("collectors", "to what address"): "⇒",
    ("collectors", "What does that word lead to"): "freed",
}
# What the narration points at, by the lesson and some words of that narration.
POINTED_AT = {
    ("doubles", "1010 is the"): ["1010 00000000", "0x3ffa"],
    ("floats", "between this one and the next"): ["█", " 0.3 ", "0.30000000000000004"],
    ("engines", "Bignums stay exact"): ["51090942171709440001", "5.109094217170944e+19"],
    ("locality", "15 times as long"): ["read 5 cache lines", "not read"],
    ("locality", "Three. The vector"): ["║ 0.5 │", "║ 1.5 │"],
    ("locality", "Put in one string"): ["raw doubles", "HeapNumber", '"x" │'],
    ("collectors", "E's last word"): ["▶0x1030", "0x0000000000001030"],
    ("collectors", "This is what tags are for"): ["is the int 2072", "leave it"],
    ("collectors", "starts at the roots"): ["y points at E", "follow it"],
    ("collectors", "stopped the second visit"): ["marked already", "waiting none"],
    ("collectors", "only works out each new address"): ["E will go to 0x1030"],
    ("collectors", "keeps its tag"): ["y now leads to E′", "the tag has not"],
    ("collectors", "has just brought A across"): ["B′.items[0] now leads to A′", "▲scan", "▲free"],
    ("collectors", "is still shared"): ["E′.items[0] now leads to A′"],
    ("pointers", "Find the payload"): ["68 65 6c 6c 6f"],
}
NEVER_SHOWN = ("null null", "0 blocks", "cleared before boxing")


def pages_on_screen(app, lesson):
    """Panes lay themselves out as they are drawn, so there is no frame to wait for."""
    panes = app.main.workspace
    for position, page in enumerate(lesson.pages):
        app.state.start_lesson(lesson, position)
        app.main.redraw()
        below = [pane for pane in (panes.view, panes.bits, panes.heap, panes.repl) if pane.display]
        yield page, " ".join(text_of(panes.narration).split()), "\n".join(map(text_of, below))


def check_that_it_fits(app):
    panes, bench = app.main.workspace, app.state.bench
    subject = bench.subject
    if "bits" not in bench.hidden and not getattr(subject, "board", ()):
        width = subject.engine.width if isinstance(subject, Row) else 64
        assert len(panes.bits.lines[2].plain.replace(" ", "")) == width
    if bench.view.name == "compare":
        answers = bench.view.comparison.answers
        assert all(answer.engine.name in text_of(panes.view) for answer in answers)
        assert not panes.repl.display, "the REPL is left over from an earlier page"
    if bench.view.name in ("map", "memory"):
        assert panes.view.max_scroll_y == 0, "the picture would need scrolling"
    if panes.bits.display:
        assert panes.bits.max_scroll_y == 0, "the Bits pane would need scrolling"
    for pane in (panes.narration, panes.view, panes.bits):
        assert all(len(line.plain.rstrip()) <= app.size.width for line in pane.lines)


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.sample(1)
async def test_every_page_is_whole_and_true_and_keeps_its_secret(size):
    # The course plays in its own engines, whichever the app was started with.
    app, met = NanvizApp(find_engine("ruby")), set()
    async with app.run_test(size=size):
        for name in COURSE:
            for page, narration, rest in pages_on_screen(app, load_lesson(name)):
                where = f"{name} {page.step}"
                assert all(part.text.plain in narration for part in page.paragraphs), where
                check_that_it_fits(app)
                assert not any(text in rest for text in NEVER_SHOWN), where
                for key in (*GIVEAWAYS, *POINTED_AT):
                    if key[0] == name and key[1] in narration:
                        met.add(key)
                        assert key not in GIVEAWAYS or GIVEAWAYS[key] not in rest, where
                        assert all(text in rest for text in POINTED_AT.get(key, ())), where
    assert met == {*GIVEAWAYS, *POINTED_AT}


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        ("9007199254740992", "9007199254740994"),
        (":engine e4m3\n16", "18"),
        ("(* 6 7)\n:trace", "42"),
    ],
)
async def test_what_a_teacher_did_not_ask_for_waits_for_the_next_page(lines, answer):
    lesson = parse_lesson(f"```nanviz\n{lines}\n```\n> Predict: and next?\n\nSo.", "mine.md")
    app = NanvizApp()
    async with app.run_test(size=SIZES[-1]):
        assert [answer in rest for _, _, rest in pages_on_screen(app, lesson)] == [False, True]
