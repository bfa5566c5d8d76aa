"""What a lesson's file may hold besides steps: front matter, notes, tables and questions."""

from pathlib import Path

import pytest

from nanviz.classroom.lessons.lesson import parse_lesson
from nanviz.classroom.prose import prose_lines
from tests.helpers import as_text


def projected(text, width=80):
    pages = parse_lesson(text, "mine.md").pages
    return [as_text(prose_lines(page.paragraphs, width)).strip() for page in pages]


def test_front_matter_is_not_a_step():
    text = '---\ntitle: "Tags"\ntags:\n  - a\nformat: html\n---\nOne.\n\n```nanviz\n1\n```\n'
    lesson = parse_lesson(text, "mine.md")
    assert (lesson.title, lesson.format, projected(text)) == ("Tags", 1, ["One."])
    assert lesson.pages[0].lines == [(10, "1")]


@pytest.mark.parametrize(
    "matter",
    [
        "---\nTitle: Tags\nCourse: CS 101\nformat: 2\n---",
        '---\n"title": Tags\nlast modified: today\nabout: >\n  Long.\nformat: 2\n---',
        '+++\ntitle = "Tags"\nformat = 2\ntags = [\n  "a",\n]\n+++',
    ],
)
def test_front_matter_as_other_tools_write_it(matter):
    lesson = parse_lesson(text := f"{matter}\nOne.", "mine.md")
    assert (lesson.title, lesson.format, projected(text)) == ("Tags", 2, ["One."])


def test_a_list_within_a_list_is_indented():
    assert projected("1. one\n   - a\n2. two") == ["1. one\n    - a\n 2. two"]


@pytest.mark.parametrize(
    "first", ["x = 1", "Note: one.", "Predict: one?", "- one", "one: two\nand three"]
)
def test_a_first_step_after_a_rule_is_not_front_matter(first):
    assert len(projected(f"---\n{first}\n---\nTwo.")) == 2


@pytest.mark.parametrize(
    "note",
    [
        " <!-- secret -->",
        "\n<!-- secret -->",
        " <!-- so\n\nsecret -->",
        "\n\n    <!-- secret -->",
        "\n\n<!--\n---\n```nanviz\nsecret\n```\n-->",
    ],
)
def test_a_note_is_never_projected(note):
    text = f"One.{note}\n\n---\n<!-- later -->\nTwo."
    first, second = parse_lesson(text, "mine.md").pages
    assert projected(text) == ["One.", "Two."]
    assert ("secret" in first.notes[0], first.lines, second.notes) == (True, [], ["later"])


@pytest.mark.parametrize("text", ["`<!-- a -->`", "```html\n<!-- a -->\n```"])
def test_a_comment_in_code_is_an_example(text):
    assert projected(text) == ["<!-- a -->"]


def test_a_table_is_drawn_and_wraps_to_fit():
    table = "| Tag | Means |\n|--:|---|\n| 1 | a small int |\n"
    assert projected(table) == ["Tag  Means      \n ───  ───────────\n   1  a small int"]
    assert projected(table, 14)[0].endswith("   1  a small\n      int")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("![a box](box.png)", "an image cannot be shown"),
        ("<img src=box.png>", "HTML such as <img>"),
        ("2<sup>53</sup>", "HTML such as <sup>"),
        ("$$2^{53}$$", "a formula"),
        ("Predict: what?", "nothing waits here"),
        ("\nPrediction: what?", "nothing waits here"),
        ("\n> Predict: why?\n> Answer: so", "this answer is projected"),
        ("<!-- oops", "this note is never closed"),
        ("\n```mermaid\na\n```", "a mermaid block"),
        ("\n> Question: why?\n> Answer: so", "this answer is projected"),
    ],
)
def test_check_reports_what_cannot_be_shown(nanviz, text, warning):
    Path("mine.md").write_text(f"One.\n{text}\n")
    status, _, err = nanviz("lesson", "--check", "mine.md")
    assert status == 0
    assert err.startswith(f"mine.md:{2 + text.startswith(chr(10))}: warning: {warning}")


def test_check_reports_a_note_that_would_be_entered():
    (warning,) = parse_lesson("```nanviz\n42 <!-- slowly -->\n```", "mine.md").warnings
    assert (warning.number, "move it out of the block" in warning.text) == (2, True)


@pytest.mark.parametrize("gap", ["\n", "\n> ", "\n>\n> ", "\n\n"])
def test_a_question_keeps_its_answers_and_hint_back(gap):
    lines = ["> Question: which?", "Answer: `a`", "**Answer:** b", "Hint: look left."]
    text = f"---\nformat: 2\n---\n{gap.join(lines)}\n\nAfter."
    page = parse_lesson(text, "mine.md").pages[0]
    assert (page.answers, page.hint) == (["a", "b"], "look left.")
    assert projected(text) == ["Question: which?", "After."]


def test_a_question_with_no_answer_is_a_mistake():
    lesson = parse_lesson("---\nformat: 2\n---\nQuestion: which?", "mine.md")
    assert lesson.mistakes == [(4, "this question needs an Answer: line after it")]
