"""A lesson of format 2 keeps the words and costs that commit 0d9545f gave it."""

from nanviz.classroom.lessons.lesson import load_lesson
from nanviz.classroom.lessons.player import open_at, play
from nanviz.definition.catalogue import find_engine
from nanviz.progress import Progress
from nanviz.session.workbench import Workbench
from tests.helpers import ROOT

FORMAT_2 = ROOT / "tests" / "stored" / "format-2"


def test_its_claims_still_hold(nanviz):
    status, out, _ = nanviz("lesson", "--check", str(FORMAT_2 / "lesson.md"))
    assert status == 0
    assert "5 steps, 31 lines, 13 claims: no problems" in out


def test_the_class_is_shown_no_advice_about_the_forms_that_it_only_boxes():
    lesson = load_lesson(str(FORMAT_2 / "lesson.md"))
    assert lesson.format_advice
    assert open_at(lesson, find_engine(), 0, Progress()).bench.notice == ""


def test_each_page_has_the_same_words_and_costs():
    bench, records = Workbench(), []
    for page, _ in play(load_lesson(str(FORMAT_2 / "lesson.md")), bench):
        session = bench.session
        for entry in session.entries:
            words = " ".join(session.rows[index].hex for index in entry.rows)
            cost = entry.cost.allocations, entry.cost.bytes
            fields = page.step, session.engine.name, entry.line, words, *cost
            records.append("\t".join(map(str, fields)))
    assert records == (FORMAT_2 / "lesson.words").read_text("utf-8").splitlines()
