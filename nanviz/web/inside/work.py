"""A visitor's work as plain data, which the page keeps for a reload or puts in a link."""

from pathlib import Path
from typing import TypedDict

from nanviz.classroom import COURSE
from nanviz.definition.catalogue import is_path, load_engine
from nanviz.definition.engine import Engine
from nanviz.definition.loader import parse_engine
from nanviz.errors import NanvizError
from nanviz.files import write_text
from nanviz.session.script import run_transcript
from nanviz.session.session import Session
from nanviz.tui.state import AppState
from nanviz.web.documents import Kind, kind_of, lesson_file_name, names_engine
from nanviz.wording import clip


class Work(TypedDict):
    session: str
    """A transcript, or "" for an empty session under the site's own engine."""
    files: dict[str, str]
    """The lessons and engine files that the visitor has added to the site's."""
    lesson: str
    step: int
    part: int
    """The page within that step, from 1. Each question in a step starts another."""


class Folder:
    """The page's only files, in the current directory: the site's, and the visitor's over them."""

    def __init__(self, site_files: dict[str, str]) -> None:
        self.added: dict[str, str] = {}
        self._site_files = site_files
        for name, text in site_files.items():
            write_text(Path(name), text, overwrite=True)

    def __contains__(self, name: str) -> bool:
        return name in self.added or name in self._site_files

    def add(self, name: str, text: str) -> None:
        is_plain = name.isprintable() and Path(name).name == name
        if not is_plain or not (is_path(name) or lesson_file_name(name) == name):
            raise NanvizError(f"{clip(name)} is not the name of a lesson or an engine file")
        # A file that cannot be read must not replace one that can, or spoil a menu.
        if is_path(name):
            parse_engine(name, text, name)
        else:
            from nanviz.classroom.lessons.lesson import parse_lesson  # Slow to import.

            parse_lesson(text, name)
        write_text(Path(name), text, overwrite=True)
        self.added[name] = text
        if self._site_files.get(name) == text:
            del self.added[name]  # So that the teacher's next version is not hidden by this one.


def describe(state: AppState, folder: Folder, first_engine: Engine) -> Work:
    session = state.own_bench.session
    is_untouched = not session.entries and session.engine == first_engine
    transcript = "" if is_untouched else session.transcript()
    work = Work(session=transcript, files=dict(folder.added), lesson="", step=1, part=1)
    if player := state.player:
        pages_so_far = player.lesson.pages[: player.position + 1]
        work["lesson"], work["step"] = player.lesson.source, player.page.step
        work["part"] = sum(page.step == player.page.step for page in pages_so_far)
    return work


def to_share(work: Work, state: AppState) -> Work:
    """Only the files that the lesson needs. The transcript carries its own engine."""
    lesson = state.player.lesson if state.player else None
    shared = work.copy()
    shared["files"] = {
        name: text
        for name, text in work["files"].items()
        if lesson and (name == lesson.source or names_engine(lesson, name))
    }
    return shared


def restore_session(state: AppState, folder: Folder, work: Work, source: str) -> None:
    """The work may be a stranger's, so its lines are run as a file's are, and not as typed."""
    for name, text in work["files"].items():
        folder.add(name, text)
    run_transcript(state.own_bench, work["session"], source, None)


def restore_lesson(state: AppState, folder: Folder, name: str, step: int, part: int) -> None:
    """If the lesson has since lost that page, go to the last one before it."""
    from nanviz.classroom.lessons.lesson import load_lesson  # Slow to import.

    source = name if name.lower() in COURSE else lesson_file_name(name)
    if source.lower() not in COURSE and source not in folder:
        raise NanvizError(f"this site has no lesson named {clip(name)}; F5 lists those it has")
    lesson = load_lesson(source, state.bench.progress)
    before = sum(page.step < step for page in lesson.pages)
    within = sum(page.step == step for page in lesson.pages)
    state.start_lesson(lesson, max(0, before + min(part, within) - 1))


def open_files(state: AppState, folder: Folder, files: dict[str, str]) -> None:
    """Keep the engines and lessons. Open the transcript and the lesson, or else the engine."""
    last: dict[Kind, str] = {}
    for name, text in files.items():
        kind = kind_of(name, text)
        if kind != "transcript":
            folder.add(lesson_file_name(name) if kind == "lesson" else name, text)
        elif kind in last:
            raise NanvizError(f"{last[kind]} and {name} are both transcripts; open one at a time")
        last[kind] = name
    if transcript := last.get("transcript"):
        state.player = None
        state.own_bench.replace_session(Session(state.own_bench.session.engine))
        run_transcript(state.own_bench, files[transcript], transcript, None)
    if lesson := last.get("lesson"):
        restore_lesson(state, folder, lesson_file_name(lesson), 1, 1)
    if list(last) == ["engine"]:
        state.bench.switch_engine(load_engine(last["engine"]))
        state.bench.notice = f"Opened {last['engine']}."
