"""What Python makes of stored work, a link or dropped files. This part needs no browser."""

import ast
import random
import re
import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench
from nanviz.tui.state import AppState
from nanviz.web.documents import kind_of
from nanviz.web.inside.folder import Folder
from nanviz.web.inside.host import ADVICE
from nanviz.web.inside.places import go_to
from nanviz.web.inside.work import Work
from tests.helpers import ROOT
from tests.web.course import TOY, WEEK_ONE

SESSION = ":format 2\n:engine ruby\n(define x 21)\n(list x 0.5)\n"
_PIECES = ["\n", "\0", '"', "[", "```", "---", ":engine ../toy.toml\n", ":save x\n", "9" * 30]

names = st.sampled_from(["toy.toml", "week1.md", "boxing"]) | st.builds(
    "{}{}".format,
    st.sampled_from(["", ".", "../", "a/", "a\\", '"', " ", "\0", "é" * 200]),
    st.sampled_from(["a.md", "A.TOML", "a.py", ".md", ".toml", "a.toml ", "."]),
)


@st.composite
def damaged(draw, text):
    start = draw(st.integers(0, len(text)))
    end = start + draw(st.integers(0, 8))
    return text[:start] + draw(st.sampled_from(_PIECES) | st.text(max_size=2)) + text[end:]


files = st.builds(
    lambda toy, week, others: {"toy.toml": toy, "week1.md": week} | others,
    st.just(TOY) | damaged(TOY),
    st.just(WEEK_ONE) | damaged(WEEK_ONE),
    st.dictionaries(names, st.sampled_from([TOY, WEEK_ONE, SESSION]), max_size=1),
)


@given(damaged(SESSION), files, names, st.integers(1, 4))
def test_any_work_gives_a_message_at_worst_and_stays_in_its_folder(session, files, lesson, step):
    with tempfile.TemporaryDirectory() as root:
        (course := Path(root, "course")).mkdir()
        with chdir(course):
            state, folder, stored = AppState(find_engine()), Folder({}), []
            work = Work(state.own_bench, folder, "link", stored.append)
            work.hear({"lines/0": session} | {f"file/{name}": text for name, text in files.items()})
            with suppress(NanvizError):
                work.load()
            with suppress(NanvizError):
                go_to({"lesson": lesson, "step": step, "part": step, "isOwn": True}, folder, state)
            work.keep()
        assert stored == []
        assert set(Path(root).rglob("*")) == {
            course,
            *(course / n for n in ("site", *folder.added)),
        }


@pytest.mark.parametrize("name", ["../a.md", "a/b.toml", "textual.py", "a\n.md", ""])
def test_only_lessons_and_engine_files_with_plain_names_are_kept(name):
    with pytest.raises(NanvizError, match="is not the name of a lesson or an engine file"):
        Folder({}).add(name, "")


class LateTab:
    """One that hears of the others' changes only when it is told to look."""

    def __init__(self, storage, folder):
        self.storage, self.known = storage, dict(storage)
        self.work = Work(Workbench(), folder, "work", self.store)
        self.work.hear(self.known)
        self.work.load()

    def store(self, changes):
        for records in (self.storage, self.known):
            for key, text in changes.items():
                records.pop(key, None) if text is None else records.update({key: text})

    def look(self):
        keys = self.known.keys() | self.storage.keys()
        self.work.hear(
            {k: self.storage.get(k) for k in keys if self.known.get(k) != self.storage.get(k)}
        )
        self.known = dict(self.storage)
        self.work.catch_up()

    @property
    def lines(self):
        return sorted((entry.line, entry.mode) for entry in self.work.bench.session.entries)


@pytest.mark.parametrize("seed", range(20))
def test_however_late_tabs_hear_of_each_other_only_a_reset_loses_lines(seed):
    choose, storage, folder, wanted = random.Random(seed), {}, Folder({}), set()
    tabs = [LateTab(storage, folder) for _ in range(3)]
    for number in range(60):
        tab = choose.choice(tabs)
        others = [":engine ruby", ":engine lua", ":round up", ":round even", ":reset", "reload"]
        line = choose.choice([*others, *["look", f"{number}.1"] * 5])
        if line == "look":
            tab.look()
        elif line == "reload":
            tab.work.keep()
            tabs[tabs.index(tab)] = LateTab(storage, folder)
        else:
            if line == ":reset":
                wanted -= set(tab.lines)
            elif line[0] != ":":
                wanted.add((line, tab.work.bench.session.mode))
            run_line(tab.work.bench, line)
            tab.work.keep()
    for tab in [*tabs, LateTab(storage, folder)]:
        tab.look()
        assert tab.lines == sorted(wanted)


def test_a_reset_forgets_lines_and_keeps_the_engines_and_the_rounding():
    carried = "".join(f":| {line}\n" for line in TOY.splitlines()) + ":engine toy\n"
    storage, folder = {"lines/0": f"{carried}:engine ruby\n:round up\n1\n"}, Folder({})
    tab = LateTab(storage, folder)
    run_line(tab.work.bench, ":reset")
    tab.work.keep()
    bench = LateTab(storage, folder).work.bench
    session = bench.session
    assert (session.entries, session.engine.name, session.mode) == ([], "ruby", "up")
    assert bench.carried["toy"].text == TOY


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("MINE.TOML", "", "engine"),
        ("mine.toml.txt", TOY, "engine"),
        ("week1.txt", WEEK_ONE, "lesson"),
        ("notes.md", "# Notes", "lesson"),
        ("saved.md", SESSION, "transcript"),
        ("by-hand", "1 2 3", "transcript"),
        ("a.txt", '<?xml version="1.0"?>\n<!-- x -->\n<svg>', "an SVG picture"),
        ("index", "\n<!DOCTYPE html>", "a web page"),
        ("marks.csv", "id,1\n7,42", "of type text/csv"),
    ],
)
def test_a_file_is_known_by_its_name_or_its_text(name, text, kind):
    if " " not in kind:
        assert kind_of(name, text) == kind
    else:
        with pytest.raises(NanvizError, match=f"seems to be {kind}"):
            kind_of(name, text)


def test_the_page_has_its_own_words_for_each_error_that_names_a_shell_command():
    shell = re.compile(r"nanviz (annotate|check|decode|engines|export|header|heap|lesson|open)\b")
    reached = ["definition/catalogue.py", "classroom/lessons/*.py", "session/*commands.py"]
    reached += ["pasted/*.py", "memory/*.py", "vm/**/*.py", "tui/**/*.py"]
    for path in (path for pattern in reached for path in ROOT.glob(f"nanviz/{pattern}")):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and node not in docstrings:
                text = str(node.value)
                assert not shell.search(text) or any(each in text for each in ADVICE), path


def test_another_tabs_line_leaves_this_ones_view_open():
    work = Work(bench := Workbench(), Folder({}), "work", lambda _: None)
    for line in ("(+ 1 2)", ":trace"):
        run_line(bench, line)
    work.hear({"lines/9": "5"})
    work.catch_up()
    assert (bench.view.name, bench.session.entries[-1].line) == ("trace", "5")


def test_a_work_starts_in_the_visitors_copy_of_the_sites_engine():
    folder, own = Folder({"toy.toml": TOY}), TOY.replace("tag=0", "tag=000")
    work = Work(bench := Workbench(find_engine("toy.toml")), folder, "work", lambda _: None)
    work.hear({"file/toy.toml": own, "lines/0": "21"})
    work.load()
    assert bench.session.rows[0].word == 21 << 3


@pytest.mark.parametrize(("lesson", "step"), [("collectors", 5), ("tags", 10), ("boxing", 1)])
def test_a_pages_own_view_stays_its_own_under_an_edited_engine(lesson, step):
    state = AppState(find_engine())
    go_to({"lesson": lesson, "step": step, "part": 1, "isOwn": False}, Folder({}), state)
    engine = state.bench.session.engine
    state.replace_engine(engine._replace(text=f"{engine.text}\n# Edited."))
    assert not state.has_opened_view
    run_line(state.bench, ":check")
    assert state.has_opened_view
