"""A sheet that was handed out keeps its key. The keys in format-2 were made by commit 0d9545f."""

import json
import re
import shlex
from hashlib import sha256

import pytest

from tests.helpers import ROOT

FORMAT_2 = ROOT / "tests" / "stored" / "format-2"
KEYS = sorted(FORMAT_2.glob("key-*.md"))
DIGESTS = (FORMAT_2 / "key-digests.tsv").read_text("utf-8").splitlines()
_QUESTION_LISTING_OR_ANSWER = re.compile(r"^\*\*\d+\.\*\* .*|^  0x.*|^Answer: \*\*.*?\*\*", re.M)


@pytest.mark.parametrize("path", KEYS, ids=lambda path: path.stem)
@pytest.mark.sample(6)
def test_the_command_at_a_keys_foot_gives_its_questions_and_answers(nanviz, path):
    stored = path.read_text("utf-8")
    command = re.search("`nanviz (worksheet .*)`", stored)[1]
    made = nanviz(*shlex.split(command)).out
    assert stored.count("Answer: **") == 24
    assert _QUESTION_LISTING_OR_ANSWER.findall(made) == _QUESTION_LISTING_OR_ANSWER.findall(stored)


@pytest.mark.parametrize("line", DIGESTS, ids=lambda line: line.split("\t")[0])
@pytest.mark.sample(3)
def test_every_built_in_engine_keeps_its_questions_and_answers(nanviz, line):
    options, digest = line.split("\t")
    records = map(json.loads, nanviz("worksheet", *options.split(), "--json").out.splitlines())
    text = "\n".join(f"{record['question']}\n{record['answer']}" for record in records)
    assert sha256(text.encode()).hexdigest()[:16] == digest


def test_only_a_sheet_that_could_have_been_handed_out_has_the_uncorrected_heap(nanviz):
    sheet = ("worksheet", "--engine", "ocaml", "--seed", "1", "--kinds")
    assert "starting 8 bytes after its address" in nanviz(*sheet, "heap").out
    assert "starting at its address" in nanviz(*sheet, "heap,edges").out
