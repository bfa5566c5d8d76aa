import struct

import pytest

from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.questions import Question, make_questions
from nanviz.classroom.exercises.quiz import verdict_lines
from nanviz.errors import NanvizError
from tests.helpers import ENGINES, as_text, evaluate

MINUS_EIGHT = evaluate("-8").result


def question(topic, answer):
    return Question(topic, "", answer, "", MINUS_EIGHT)


@pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
def test_each_key_is_marked_right(engine):
    assert all(mark_answer(q, q.answer).right for q in make_questions(3, 60, engine))


def test_answers_agree_with_struct_and_exact_arithmetic():
    questions = make_questions(5, 200)
    assert len({q.topic for q in questions[:5]}) == 5
    for topic, prompt, answer, *_ in questions:
        code = prompt.split("`")[1]
        if topic == "box" and "." in code:
            assert answer == "0x" + struct.pack(">d", float(code)).hex()
        elif topic == "box":
            assert answer == "0x7ff90000" + struct.pack(">i", int(code)).hex()
        elif topic == "overflow":
            symbol, left, right = code.strip("()").split()
            exact = eval(f"({left}) {symbol} ({right})")
            assert answer == ("no" if -(2**31) <= exact < 2**31 else "yes")
    assert {q.answer for q in questions if q.topic == "overflow"} == {"yes", "no"}


@pytest.mark.parametrize(
    ("topic", "answer", "spellings"),
    [
        ("box", "", ["7FF90000FFFFFFF8", "0x7ff9_0000_ffff_fff8", "7ff9 0000 ffff fff8"]),
        ("box", "", [f"0 11111111111 1 001 {0xFFFFFFF8:048b}", str(0x7FF90000FFFFFFF8)]),
        ("decode", "-8", ["-8", "−8", "–8", "int -8", "the int -8.", "-8.0", "-0x8"]),
        ("field", "fraction", ["Fraction", "the mantissa", "frac", "fraction bits"]),
        ("field", "quiet", ["q", "the quiet bit", "quiet NaN bit"]),
        ("overflow", "yes", ["y", "Yes!", "true", "yes, to a bignum"]),
        ("allocations", "0", ["0", "none", "no allocations", "Zero"]),
        ("allocations", "1000", ["1,000", "1000 allocations"]),
    ],
)
def test_any_reasonable_spelling(topic, answer, spellings):
    assert all(mark_answer(question(topic, answer), text).right for text in spellings)


@pytest.mark.parametrize(
    ("topic", "answer", "given"),
    [
        ("decode", "-8", "8"),
        ("field", "tag", "payload"),
        ("overflow", "no", "y"),
        ("allocations", "2", "one"),
    ],
)
def test_wrong_answers(topic, answer, given):
    assert not mark_answer(question(topic, answer), given).right


@pytest.mark.parametrize(
    ("topic", "given"), [("box", "1.5"), ("decode", "eh"), ("overflow", "maybe")]
)
def test_an_unreadable_answer_is_not_marked(topic, given):
    with pytest.raises(NanvizError):
        mark_answer(question(topic, ""), given)


def test_a_wrong_word_shows_where_it_differs():
    asked = question("box", "0x7ff90000fffffff8")
    text = as_text(verdict_lines(asked, mark_answer(asked, "0xfffa0000fffffff9"), 200))
    assert "differs in the sign bit, 2 bits of the tag and 1 bit of the payload" in text


def test_a_seed_always_gives_the_same_sheet(nanviz):
    """Sheets already printed must keep their keys, so these lines must never change."""
    sheet = nanviz("worksheet", "--seed", "7", "--count", "5").out
    key = nanviz("worksheet", "--seed", "7", "--count", "5", "--answers").out
    questions = [line for line in sheet.splitlines() if line.startswith("**")]
    assert questions == [
        "**1.** Box `166` in classic. What is the word?",
        "**2.** Decode the classic word `0x4016000000000000`. What is its value?",
        "**3.** Name the field at bits 62-52 of the classic word `0x3ff8000000000000`.",
        "**4.** Will `(* 1048576 2045)` overflow a small int in classic?",
        "**5.** How many allocations does the arithmetic of `(+ 23.5 (/ 63 94))` make in classic?",
    ]
    assert all(line in key for line in questions)
    assert "_ ___________ " in sheet
    assert "Answer: **" not in sheet
    assert key.count("Answer: **") == 5


def test_the_quiz_keeps_score_without_a_terminal(nanviz):
    first, second, _ = make_questions(7, 3)
    run = nanviz(
        "quiz", "--seed", "7", "--count", "3", stdin=f"{first.answer}\n{second.answer}\n?\n"
    )
    assert "Score: 2 of 3 right." in run.out
