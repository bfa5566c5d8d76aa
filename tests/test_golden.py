"""Each file in `golden/` is a shell session with one engine, and must come out the same again.

After a deliberate change, run with UPDATE_GOLDEN=1 and read the difference.
"""

import os
import re
import shlex
from pathlib import Path

import pytest

from tests.helpers import ROOT

GOLDEN = sorted((ROOT / "tests" / "golden").glob("*.txt"))
HEAP_SAMPLE = "hello 1e300 18446744073709551616n\n"


def output_of(nanviz, command):
    if command == "cat heap.md":
        return Path("heap.md").read_text("utf-8")
    _, out, err = nanviz(*shlex.split(command)[1:])
    return out + err


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_an_engine_says_what_it_said_before(nanviz, path):
    Path("heap.txt").write_text(HEAP_SAMPLE)
    expected = path.read_text("utf-8")
    commands = re.findall(r"^\$ (.*)", expected, re.MULTILINE)
    found = "".join(f"$ {command}\n{output_of(nanviz, command)}" for command in commands)
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(found, "utf-8")
    assert commands
    assert found == expected
