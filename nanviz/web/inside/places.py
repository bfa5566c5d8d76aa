"""A place in a lesson, as a link or a tab remembers it, and what a link to the screen holds."""

from pathlib import Path
from typing import TypedDict

from nanviz.classroom import COURSE
from nanviz.errors import NanvizError
from nanviz.tui.state import AppState
from nanviz.web.documents import names_engine
from nanviz.web.inside.folder import Folder
from nanviz.wording import clip, count


class Bookmark(TypedDict):
    lesson: str
    """Its name, or "" outside any lesson."""
    step: int
    part: int
    """The page within that step, from 1. Each question in a step starts another."""
    isOwn: bool
    """Whether it is the visitor's file, though the site may have one of that name."""


def place_of(state: AppState, folder: Folder) -> Bookmark:
    if not (player := state.player):
        return Bookmark(lesson="", step=1, part=1, isOwn=False)
    source, step = player.lesson.source, player.page.step
    part = sum(page.step == step for page in player.lesson.pages[: player.position + 1])
    return Bookmark(lesson=Path(source).name, step=step, part=part, isOwn=source in folder.added)


def go_to(place: Bookmark, folder: Folder, state: AppState) -> None:
    """If the lesson has no such page, go to the last one before it, and say so."""
    name, step, part = place["lesson"], place["step"], place["part"]
    if not name:
        state.player = None
        return
    from nanviz.classroom.lessons.lesson import load_lesson  # Slow to import.

    source = name if name.lower() in COURSE else folder.find_lesson(name, place["isOwn"])
    if source is None:
        raise NanvizError(f"this site has no lesson named {clip(name)}; F5 lists those it has")
    lesson = load_lesson(source, state.bench.progress)
    before = sum(page.step < step for page in lesson.pages)
    within = sum(page.step == step for page in lesson.pages)
    state.start_lesson(lesson, before + min(part, within) - 1)
    if not within:
        raise NanvizError(f"there is no step {step}; this lesson has {count(lesson.steps, 'step')}")
    if part > within:
        raise NanvizError(f"there is no part {part}; step {step} has {count(within, 'part')}")


def to_share(state: AppState, folder: Folder, is_quiz: bool) -> dict[str, object]:
    """What the link holds, and two sentences that say so and say what is left out."""
    bench, player, place = state.bench, state.player, place_of(state, folder)
    left_out = ["the quiz"] if is_quiz else []
    if bench.edits:
        left_out.append("the bits that you flipped")
    if bench.dump and not player:
        left_out.append("the dump")
    if state.has_opened_view:
        left_out.append(f"the :{bench.view.name} view")
    if player:
        lesson, session = player.lesson, ""
        files = {
            name: text
            for name, text in folder.added.items()
            if place["isOwn"] and (name == lesson.source or names_engine(lesson, name))
        }
        holds = f"step {place['step']} of the lesson “{lesson.title}”"
        left_out += ["whatever you typed or chose in the lesson", "your own lines"]
    else:
        session, files = bench.session.transcript(), {}
        left_out += ["the lines that were not loaded"] if state.partly_loaded else []
        holds = f"your {count(len(bench.session.entries), 'line')}, in {bench.session.engine.name}"
    note = f"It holds {holds}." + (f" It leaves out {', and '.join(left_out)}." if left_out else "")
    return {"work": {"session": session, "files": files, **place}, "note": note}
