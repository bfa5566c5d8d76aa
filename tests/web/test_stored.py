"""Saved work and a share link, as commit 0d9545f made them, open with the same words."""

import base64
import json
import zlib
from urllib.parse import parse_qs

import pytest

from nanviz.definition.catalogue import find_engine
from nanviz.tui.state import AppState
from nanviz.web.inside.folder import Folder
from nanviz.web.inside.places import go_to
from nanviz.web.inside.work import Work
from tests.helpers import ROOT

STORED = ROOT / "tests" / "stored" / "format-2"
BROWSER = json.loads((STORED / "browser.json").read_text("utf-8"))
LINK = (STORED / "link.txt").read_text().strip()
WORDS = (STORED / "browser.words").read_text().split()


def saved_work():
    return json.loads(BROWSER["localStorage"]["nanviz:/old/:work"])


def linked_work():
    fields = {name: value for name, (value,) in parse_qs(LINK[1:]).items()}
    content = json.loads(zlib.decompress(base64.urlsafe_b64decode(fields["data"] + "==")))
    return content | {"lesson": fields["lesson"], "step": int(fields["step"]), "part": 1}


@pytest.mark.parametrize("work", [saved_work(), linked_work()], ids=["saved", "link"])
def test_it_opens_whole(work):
    state, folder = AppState(find_engine()), Folder({})
    kept = Work(state.own_bench, folder, "stored", print)
    kept.hear({f"file/{name}": text for name, text in work["files"].items()})
    kept.hear({"lines/0": work["session"]})
    kept.load()
    go_to(work | {"isOwn": True}, folder, state)
    session = state.own_bench.session
    assert [row.hex for row in session.rows] == WORDS
    assert (session.engine.name, session.mode, state.player.page.step) == ("ruby", "up", 2)
    results = {entry.line: entry.result for entry in session.entries}
    assert [results[line] for line in ("(set! v 0 1)", "(make pair 1 2)", "(gc)")] == [None] * 3
