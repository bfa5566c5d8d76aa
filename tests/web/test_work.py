"""What Python makes of a link's work, or of dropped files. This part needs no browser."""

import tempfile
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nanviz.definition.catalogue import find_engine
from nanviz.errors import NanvizError
from nanviz.tui.state import AppState
from nanviz.web.inside.work import Folder, describe, open_files, restore_lesson, restore_session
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


@given(damaged(SESSION), files, names, st.integers(1, 4), st.booleans())
def test_any_work_gives_a_message_at_worst_and_stays_in_its_folder(
    session, files, lesson, step, is_dropped
):
    with tempfile.TemporaryDirectory() as root:
        (course := Path(root, "course")).mkdir()
        with chdir(course):
            state, folder = AppState(find_engine()), Folder({})
            with suppress(NanvizError):
                if is_dropped:
                    open_files(state, folder, files | {"mine.txt": session})
                else:
                    restore_session(state, folder, {"session": session, "files": files}, "link")
            with suppress(NanvizError):
                restore_lesson(state, folder, lesson, step, step)
            kept = describe(state, folder, find_engine())["files"]
        assert set(Path(root).rglob("*")) == {course, *(course / name for name in kept)}


@pytest.mark.parametrize("name", ["../a.md", "a/b.toml", "textual.py", "a\n.md", ""])
def test_only_lessons_and_engine_files_with_plain_names_are_kept(name):
    with pytest.raises(NanvizError, match="is not the name of a lesson or an engine file"):
        Folder({}).add(name, "")
