"""What users stored with a released nanviz opens whole. The files were made by commit 1f24c58."""

import re
import shutil

import pytest

from nanviz.session import preferences
from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from tests.helpers import ROOT

FORMAT_1 = ROOT / "tests" / "stored" / "format-1"


def stored(name):
    return (FORMAT_1 / name).read_text("utf-8")


def questions_and_answers(key):
    return re.findall(r"^\*\*\d+\.\*\* .*|^Answer: \*\*.*?\*\*", key, re.MULTILINE)


def test_a_transcript_gives_the_same_words():
    bench = Workbench()
    run_transcript(bench, stored("transcript.txt"), "transcript.txt", None)
    assert [f"{row.word:#018x}" for row in bench.session.rows] == stored("transcript.words").split()


def test_a_lessons_claims_still_hold(nanviz):
    status, out, _ = nanviz("lesson", "--check", str(FORMAT_1 / "lesson.md"))
    assert status == 0
    assert "2 steps, 8 lines, 4 claims: no problems" in out


def test_settings_and_history_come_back():
    for path in (preferences.settings_path(), preferences.history_path()):
        path.parent.mkdir()
        shutil.copy(FORMAT_1 / path.name, path)
    assert preferences.load_theme() == "light"
    assert preferences.load_history() == stored("history.txt").splitlines()


@pytest.mark.parametrize(("name", "flags"), [("key.md", []), ("key-ruby.md", ["--engine", "ruby"])])
def test_a_printed_sheet_keeps_its_key(nanviz, name, flags):
    key = nanviz("worksheet", "--seed", "7", "--count", "30", "--answers", *flags).out
    assert len(questions_and_answers(key)) == 60
    assert questions_and_answers(key) == questions_and_answers(stored(name))


def test_the_key_gives_the_range_of_an_int32(nanviz):
    key = nanviz("worksheet", "--seed", "7", "--answers").out
    assert f"runs from {-(2**31)} to {2**31 - 1}," in key
