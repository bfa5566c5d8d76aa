import os
from pathlib import Path

import pytest

from nanviz.classroom.exercises.quiz import Quiz
from nanviz.classroom.exercises.sheet import make_sheet
from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.classroom.lessons.player import open_at
from nanviz.definition.catalogue import find_engine
from nanviz.progress import Progress
from nanviz.syntax.formats import NEWEST_FORMAT
from tests.driving import act, burst, entered, paste, running, screen_text, text_of


async def test_the_presenter_can_stray_resume_go_back_and_leave():
    async with running() as (pilot, panes, state):
        await act(pilot, "mine\n", "<f5>", "<enter>", "<pagedown>")
        second = text_of(panes.view)
        await act(pilot, ":engine ruby\n", "99\n")
        assert "0x00000000000000c7" in text_of(panes.view)
        await act(pilot, "\n", "<pageup>")
        assert text_of(panes.view) == second
        await act(pilot, ":leave\n")
        assert state.bench.selected.text == "mine"


async def test_a_prediction_holds_back_its_answer():
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson overflow\n", ":step 2\n")
        assert "PgDn reveal" in screen_text(pilot)
        assert "2147483648" not in text_of(panes.view)
        await act(pilot, "<pagedown>")
        assert "= 2147483648" in text_of(panes.view)


async def test_a_prediction_hides_the_rest_of_the_trace():
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson overflow\n", ":step 7\n", "<pageup>", "<pageup>")
        assert "7 compute" in text_of(panes.view)
        assert "check" not in text_of(panes.view)


async def test_long_narration_is_paged_by_the_same_key():
    Path("long.md").write_text("".join(f"- point {n}\n" for n in range(12)) + "\n---\nThe end.")
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson long.md\n", "<pagedown>")
        assert "point 11" in text_of(panes.narration)
        await act(pilot, "<pagedown>")
        assert "The end." in text_of(panes.narration)


async def test_a_lesson_cannot_write_files():
    Path("bad.md").write_text("```nanviz\n:save stolen.txt\n```\n")
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson bad.md\n")
        assert "bad.md:2: :save is not a command" in text_of(panes.repl)
        assert not Path("stolen.txt").exists()


async def test_a_quiz_from_start_to_score():
    quiz = Quiz(make_sheet(7, 2, None))
    async with running(quiz=quiz) as (pilot, _, _):
        await act(pilot, "eh\n")
        assert "Not counted" in screen_text(pilot)
        await act(pilot, "0x7ff90000000000a7\n")
        assert "reads as the int 167" in screen_text(pilot)
        assert "00a6" not in screen_text(pilot)
        await act(pilot, "0x7ff90000000000a2\n")
        assert "differs in 1 bit of the payload" in screen_text(pilot)
        await act(pilot, "\n", "5.5\n", "\n")
        assert "Score: 1 of 2 right." in screen_text(pilot)


async def test_the_quiz_lists_the_tags_that_a_question_needs_and_scrolls_to_the_last():
    quiz = Quiz(make_sheet(1, 1, find_engine("lua"), ("box",)))
    async with running(quiz=quiz) as (pilot, _, _):
        assert "integer  0000" in screen_text(pilot)
        assert "thread   0000" not in screen_text(pilot)
        await act(pilot, "<pagedown>", "<pagedown>")
        assert "thread   0000" in screen_text(pilot)


async def test_f1_works_in_the_quiz_and_two_enters_at_its_end_close_it_once():
    async with running(quiz=Quiz(make_sheet(7, 1, None))) as (pilot, _, state):
        await act(pilot, "<f1>")
        assert "━ Help ━" in screen_text(pilot)
        await act(pilot, "<escape>", "?\n", "\n")
        assert "Score: 0 of 1" in screen_text(pilot)
        await burst(pilot, "\r\r42\r")
        assert entered(state) == ["42"]


async def test_saving_during_a_lesson_saves_the_users_own_lines():
    async with running() as (pilot, panes, _):
        await act(pilot, "mine\n", ":lesson doubles\n", ":save f.txt\n")
        assert Path("f.txt").read_text().splitlines()[-2:] == [":engine classic", "mine"]
        assert "1 line of your own session" in text_of(panes.repl)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("command", ["lesson", "save", "save!", "screenshot", "screenshot!"])
@pytest.mark.sample(2)
async def test_a_name_that_is_too_long_or_a_pipe_gets_a_message(command):
    os.mkfifo("pipe.svg")
    async with running() as (pilot, _, state):
        for name in ("pipe.svg", "x" * 256, "x" * 256 + ".svg"):
            await paste(pilot, f":{command} {name}")
            await act(pilot, "\n")
            assert state.error
        await act(pilot, "1\n")
        assert entered(state) == ["1"]


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
@pytest.mark.parametrize("parts", ["heap", "repl", "Tokens, bits", "tokens bits heap repl"])
@pytest.mark.sample(3)
async def test_hidden_panes_give_up_their_rows_but_an_error_still_shows(size, parts):
    titles = {"tokens": " Tokens ", "bits": " Bits ", "heap": " Heap ", "repl": " REPL "}
    async with running() as (pilot, _, _):
        await pilot.resize_terminal(*size)
        await act(pilot, f"x\n:hide {parts}\n")
        screen = screen_text(pilot)
        for name, title in titles.items():
            if name != "repl" or "tokens" not in parts:  # Something must fill the screen.
                assert (f"─{title}" in screen or f"━{title}" in screen) != (name in parts.lower())
        assert screen.splitlines()[-2].startswith(" $>")
        await act(pilot, ":hide walls\n")
        assert "there is no walls" in screen_text(pilot)
        await act(pilot, ":show\n")
        assert all(title in screen_text(pilot) for title in titles.values())


async def test_a_lesson_can_hide_punctuation():
    Path("plain.md").write_text("Sums.\n```nanviz\n:hide punctuation\n(+ 8 (* 2 3))\n+ (a)\n```")
    async with running() as (pilot, panes, state):
        await act(pilot, ":lesson plain.md\n", "<shift+up>", "<shift+up>", "<shift+up>")
        labels = [line.plain[2:8].strip() for line in panes.view.lines[2:]]
        assert (labels, state.bench.selected.text) == (["8", "2", "3", "= 14", "+", "a"], "3")
        await pilot.click(panes.view, offset=(3, 2))
        assert state.bench.selected.text == "8"


@pytest.mark.parametrize(
    ("second", "reply"), [("Sign-bit.", "Right: sign"), ("payload", "The answer is sign")]
)
async def test_a_lessons_own_question_is_marked(second, reply):
    question = "> Question: which field is bit 63?\n> Answer: sign\n> Hint: Think of -1.5."
    Path("ask.md").write_text(f"---\nformat: 2\n---\n{question}\n\nSo it is.")
    async with running() as (pilot, _, state):
        await act(pilot, ":lesson ask.md\n")
        assert "type your answer" in screen_text(pilot)
        assert "Think" not in screen_text(pilot)
        await act(pilot, "tag\n")
        assert "Not yet. Think of -1.5. Try once more." in screen_text(pilot)
        await act(pilot, f"{second}\n")
        assert reply in screen_text(pilot)
        await act(pilot, "42\n")
        assert entered(state) == ["42"]


async def test_esc_cancels_the_reading_of_a_huge_lesson():
    Path("huge.md").write_text("- item\n" * 140_000)
    async with running() as (pilot, _, state):
        await burst(pilot, ":lesson huge.md\r\x1b[27u")
        assert (state.error, state.player) == ("Cancelled.", None)


ASK = "---\nformat: 2\n---\n> Question: what is 16?\n> Answer: 1011 000\n> Hint: Bias 7.\n"


@pytest.mark.parametrize("after", ["", "\nSo it is.", "\n---\nNext."])
async def test_page_down_shows_a_questions_answer(after):
    Path("ask.md").write_text(ASK + after)
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson ask.md\n")
        assert "PgDn reveal" in screen_text(pilot)
        await act(pilot, "<pagedown>")
        assert "The answer is 1011 000." in text_of(panes.narration)
        assert "PgDn forward" in screen_text(pilot)


async def test_a_detour_or_a_hint_costs_no_try_and_a_pasted_word_is_an_answer():
    async with running() as (pilot, panes, state):
        await act(pilot, ":lesson tags\n:step 2\n?\n")
        assert "Hint: Shifting left" in text_of(panes.narration)
        await act(pilot, "hint\n(+ 1 2)\n:map\n:tokens\n41\n")
        assert entered(state)[-1] == "(+ 1 2)"
        assert "Try once more" in text_of(panes.narration)
        await paste(pilot, "0x000000000000002a")
        await act(pilot, "\n")
        assert "Right: 42" in text_of(panes.narration)


async def test_the_quiz_has_the_students_engine_and_can_be_resumed():
    async with running(engine=find_engine("ruby")) as (pilot, _, state):
        await act(pilot, ":lesson tags\n:quiz\n")
        quiz = state.quiz
        assert quiz.question.row.engine.name == "ruby"
        await act(pilot, "?\n\nhint\n")
        assert "Hint: " in screen_text(pilot)
        await act(pilot, "(+ 1 2)\n:map\n", "<escape>", ":quiz\n")
        assert "Question 2 of 10" in screen_text(pilot)
        assert (state.quiz, quiz.first_try, len(quiz.verdicts)) == (quiz, None, 1)
        await act(pilot, "<escape>", ":quiz new\n")
        assert "Question 1 of 10" in screen_text(pilot)


async def test_a_clickers_keys_turn_pages_or_do_no_harm():
    async with running() as (pilot, panes, state):
        await act(pilot, "earlier\n:lesson overflow\n:step 3\n", "<right>", "<down>")
        trace, place = text_of(panes.view), state.player.position
        assert state.player.page.step == 5
        await act(pilot, "<escape>", "<f5>", "<escape>", "<f5>", "<enter>")
        await act(pilot, "<f5>", "b", "<pagedown>", "b.")
        assert (text_of(panes.view), state.player.position) == (trace, place)
        await act(pilot, "<left>", "<up>")
        assert (state.player.position, panes.prompt.value) == (place - 2, "")
        await act(pilot, "big\n", "<up>")
        assert (entered(state)[-1], panes.prompt.value) == ("big", "big")
        await act(pilot, "<ctrl+u>", ".", ":step 2\n")
        assert state.player.page.step == 2


@pytest.mark.parametrize(
    "body",
    [
        "One.\n\n---\n```nanviz\n(list 1 2)\n```",
        "```nanviz\n(list 1 2)\n=> pair\n```",
        "> Question: which?\n\nAnswer: this",
    ],
)
async def test_a_lesson_that_lacks_its_format_line_is_told_at_once(body):
    Path("first.md").write_text(body)
    async with running() as (pilot, panes, _):
        await act(pilot, ":lesson first.md\n")
        assert f'add "format: {NEWEST_FORMAT}"' in " ".join(text_of(panes.repl).split())


@pytest.mark.parametrize(
    ("step", "answer"), [(2, "0b101010"), (7, "3 low bits"), (8, "…101"), (8, "0x5")]
)
def test_an_unclear_answer_costs_no_try_and_any_spelling_is_right(step, answer):
    lesson = load_lesson("tags")
    position = [page.step for page in lesson.pages].index(step)
    player = open_at(lesson, find_engine(), position, Progress()).answered("no idea")
    assert (player.reply.plain.startswith("Not counted"), player.has_missed) == (True, False)
    assert player.answered(answer).reply.plain.startswith("Right")
