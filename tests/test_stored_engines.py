"""A transcript of format 2 keeps its words and costs, in engine files as commit 0d9545f had them.

Each `.words` file was written by that commit, with a line for each line of the transcript.
"""

import pytest

from nanviz.session.script import run_transcript
from nanviz.session.workbench import Workbench
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored" / "format-2"
ENGINES = sorted((STORED / "engines").glob("*.toml"))
BUILT_IN = [path for path in ENGINES if path.stem != "scheme"]
# Long strings and bignums take their true sizes and tags in these, and so move what follows.
FIRST_CORRECTED_LINE = {"ruby": '"0123456789', "lua": '"0123456789', "guile": "(* 46116"}


def played(engine):
    bench = Workbench()
    run_transcript(bench, (STORED / "transcript.txt").read_text("utf-8"), "transcript", engine)
    for entry in bench.session.entries:
        words = " ".join(f"{bench.session.rows[at].word:x}" for at in entry.rows)
        result = entry.result and f"{entry.result.term} {entry.result.meaning.brief}"
        outcome = entry.failure.code if entry.failure else result or ""
        yield entry.line, "\t".join([words, *map(str, entry.cost), outcome])


def recorded(path):
    return path.with_suffix(".words").read_text("utf-8").splitlines()


@pytest.mark.parametrize("path", ENGINES, ids=lambda path: path.stem)
@pytest.mark.sample(10)
def test_a_users_own_copy_is_exactly_as_it_was(path):
    assert [found for _, found in played(str(path))] == recorded(path)


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.stem)
@pytest.mark.sample(10)
def test_a_built_in_is_as_it_was_but_for_its_corrections(path):
    is_corrected = False
    for (line, found), before in zip(played(path.stem), recorded(path), strict=True):
        is_corrected |= line.startswith(FIRST_CORRECTED_LINE.get(path.stem, "\n"))
        if is_corrected:
            assert found.split("\t")[1::2] == before.split("\t")[1::2]
        else:
            assert found == before
