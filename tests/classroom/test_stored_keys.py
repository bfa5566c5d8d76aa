"""A sheet that was handed out keeps its key. The keys in format-2 were made by commit 0d9545f."""

import re
import shlex

import pytest

from tests.helpers import ROOT

KEYS = sorted((ROOT / "tests" / "stored" / "format-2").glob("key-*.md"))
_QUESTION_LISTING_OR_ANSWER = re.compile(r"^\*\*\d+\.\*\* .*|^  0x.*|^Answer: \*\*.*?\*\*", re.M)


@pytest.mark.parametrize("path", KEYS, ids=lambda path: path.stem)
@pytest.mark.sample(6)
def test_the_command_at_a_keys_foot_gives_its_questions_and_answers(nanviz, path):
    stored = path.read_text("utf-8")
    command = re.search("`nanviz (worksheet .*)`", stored)[1]
    made = nanviz(*shlex.split(command)).out
    assert stored.count("Answer: **") == 24
    assert _QUESTION_LISTING_OR_ANSWER.findall(made) == _QUESTION_LISTING_OR_ANSWER.findall(stored)
