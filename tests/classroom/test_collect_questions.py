"""The kind `collect`: each key can be had from the printed sheet alone, as a student would."""

import re

import pytest

from nanviz.classroom.exercises.marking import mark_answer
from nanviz.classroom.exercises.sheet import make_sheet
from nanviz.definition.catalogue import find_engine
from tests.classroom.test_exercises import check_sheet
from tests.helpers import EVERY_ENGINE, course

COURSES = ("forest_flame", "garter", "iniquity", "eoc")
WITH_OBJECTS = [name for name in EVERY_ENGINE if find_engine(name).has_containers]


def by_hand(question):
    engine, text = question.row.engine, "\n".join(question.listing)

    def targets(words):
        layouts = [(engine.layout_for(word), word) for word in (int(w, 16) for w in words)]
        found = [layout.unbox_address(word) for layout, word in layouts if layout.is_address(word)]
        return [address for address in found if address in objects]

    listed = re.findall(r"^(0x\w+) +(\d+) bytes((?:\s+0x\w+\b(?! +\d+ bytes))+)", text, re.M)
    objects = {int(address, 16): (int(size), words.split()) for address, size, words in listed}
    assert len(objects) == 6
    live = targets(re.findall(r"= (0x\w+)", text))
    for address in live:  # It grows as it is walked, which is Cheney's order.
        live += [to for to in dict.fromkeys(targets(objects[address][1])) if to not in live]
    if "mark-sweep" in question.prompt:
        return str(len(objects) - len(live))
    _, free, wanted = (int(address, 16) for address in re.findall("0x[0-9a-f]+", question.prompt))
    order = live if "Cheney" in question.prompt else sorted(live)
    return hex(free + sum(objects[address][0] for address in order[: order.index(wanted)]))


@pytest.mark.parametrize("name", [*COURSES, *WITH_OBJECTS])
@pytest.mark.sample(6)
def test_each_collector_is_asked_about_and_its_key_follows_from_the_listing(name):
    engine = find_engine(course(name) if name in COURSES else name)
    questions = make_sheet(1, 9, engine, ["collect"]).questions
    check_sheet(questions)
    assert len(questions) == 9
    assert len({question.sort for question in questions}) == 3
    assert [question.answer for question in questions] == list(map(by_hand, questions))


def test_a_usual_mistake_gets_its_own_hint():
    questions = make_sheet(1, 3, find_engine(course("forest_flame")), ["collect"]).questions
    moved = next(question for question in questions if question.sort == "copying")
    old = re.findall("0x[0-9a-f]+", moved.prompt)[-1]
    assert mark_answer(moved, moved.answer[2:].upper()).right
    assert "where it was" in mark_answer(moved, old).hint
    assert "Take off its tag" in mark_answer(moved, hex(int(moved.answer, 16) + 1)).hint


def test_it_is_not_among_all_the_kinds_and_needs_a_heap(nanviz):
    assert "roots" not in nanviz("worksheet", "--seed", "1", "--kinds", "all", "--count", "20").out
    run = nanviz("worksheet", "--engine", "e4m3", "--kinds", "collect")
    assert (run.status, "e4m3 has no questions of the kind collect" in run.err) == (1, True)
