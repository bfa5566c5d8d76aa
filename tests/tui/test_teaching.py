from pathlib import Path

import pytest

from nanviz.classroom import COURSE
from nanviz.classroom.exercises.quiz import make_quiz
from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.spec.catalogue import ENGINES
from tests.driving import act, running


@pytest.mark.parametrize("name", COURSE)
async def test_every_page_shows_its_narration_and_its_bits_at_80_by_24(name):
    lesson = load_lesson(name)
    async with running(start=lambda desk: desk.start_lesson(lesson)) as (pilot, panes, desk):
        for page in lesson.pages:
            assert (desk.player.page, desk.error) == (page, "")
            narration = " ".join(panes.narration.text.split())
            assert all(paragraph.text.plain in narration for paragraph in page.paragraphs)
            assert len(panes.bits.lines[2].plain.replace(" ", "").rstrip("│┃")) == 64
            if desk.bench.view == "compare":
                assert all(engine in panes.words.text for engine in ENGINES)
            else:
                assert "┃" not in panes.bits.text, "the Bits pane would need scrolling"
            await act(pilot, "<pagedown>")
        assert desk.player.lesson.source == (*COURSE, COURSE[-1])[COURSE.index(name) + 1]


async def test_the_presenter_can_stray_resume_go_back_and_leave():
    async with running() as (pilot, panes, desk):
        await act(pilot, "mine\n", "<f5>", "<enter>", "<pagedown>")
        second = panes.words.text
        await act(pilot, ":engine ruby\n", "99\n")
        assert "0x00000000000000c7" in panes.words.text
        await act(pilot, "\n", "<pageup>")
        assert panes.words.text == second
        await act(pilot, ":leave\n")
        assert desk.bench.selected.text == "mine"


async def test_a_prediction_holds_back_its_answer():
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson overflow\n", ":step 2\n")
        assert "PgDn reveal" in panes.footer.text
        assert "2147483648" not in panes.words.text
        await act(pilot, "<pagedown>")
        assert "= 2147483648" in panes.words.text


async def test_a_prediction_hides_the_rest_of_the_trace():
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson overflow\n", ":step 7\n", "<pageup>", "<pageup>")
        assert "7 compute" in panes.words.text
        assert "check" not in panes.words.text


async def test_long_narration_is_paged_by_the_same_key():
    Path("long.md").write_text("".join(f"- point {n}\n" for n in range(12)) + "\n---\nThe end.")
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson long.md\n", "<pagedown>")
        assert "point 11" in panes.narration.text
        await act(pilot, "<pagedown>")
        assert "The end." in panes.narration.text


async def test_a_lesson_cannot_write_files():
    Path("bad.md").write_text("```nanviz\n:save stolen.txt\n```\n")
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson bad.md\n")
        assert "bad.md:2: :save is not a command" in panes.repl.text
        assert not Path("stolen.txt").exists()


async def test_a_quiz_from_start_to_score():
    quiz = make_quiz(7, 2, None)
    async with running(quiz=quiz) as (pilot, _, _):
        pane = pilot.app.screen.pane
        await act(pilot, "eh\n")
        assert "Not counted" in pane.text
        await act(pilot, "0x7ff90000000000a7\n")
        assert "differs in 1 bit of the payload" in pane.text
        await act(pilot, "\n", "5.5\n", "\n")
        assert "Score: 1 of 2 right." in pane.text
