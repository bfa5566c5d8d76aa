"""The kinds of file that a site can hold, and that a visitor can drop on it."""

import mimetypes
import re
from typing import TYPE_CHECKING, Literal

from nanviz.definition.catalogue import SUFFIX, is_path
from nanviz.errors import NanvizError
from nanviz.session.decoding import is_heap_dump
from nanviz.session.script import is_lesson, is_transcript

if TYPE_CHECKING:
    from nanviz.classroom.lessons.lesson import Lesson

Kind = Literal["engine", "lesson", "transcript", "dump"]

_MARKDOWN = (".md", ".markdown")
_ENGINE_TABLE = re.compile(r"^[ \t]*\[\[case\]\]", re.MULTILINE)
_OPENINGS = {
    "an SVG picture": r"(<[?!][^>]*>\s*)*<svg\b",
    "a web page": r"<(!doctype|html)\b",
    "a PDF": r"%PDF-",
    "rich text": r"\{\\rtf",
}


def kind_of(name: str, text: str) -> Kind:
    """Any text at all could be entered as lines, so what seems to be something else is refused."""
    if is_path(name):
        return "engine"
    if is_transcript(text):
        return "transcript"
    if is_lesson(text) or name.lower().endswith(_MARKDOWN):
        return "lesson"
    if _ENGINE_TABLE.search(text):
        return "engine"
    if is_heap_dump(text, is_a_file=True):
        return "dump"
    if seems := _other_kind(name, text):
        raise NanvizError(f"{name} seems to be {seems}, not a lesson, an engine or a transcript")
    return "transcript"


def _other_kind(name: str, text: str) -> str | None:
    for kind, opening in _OPENINGS.items():
        if re.match(opening, text.lstrip(), re.IGNORECASE):
            return kind
    media_type, _ = mimetypes.MimeTypes().guess_type(name)
    return None if media_type in (None, "text/plain") else f"of type {media_type}"


def engine_file_name(name: str) -> str:
    """Without the .txt that an editor may have added."""
    name = re.sub(r"(?i)\.txt$", "", name)
    return name if is_path(name) else name + SUFFIX


def lesson_file_name(name: str) -> str:
    """In the page a lesson's name ends in .md, which tells it from a built-in one."""
    return name if name.lower().endswith(_MARKDOWN) else f"{name}.md"


def names_engine(lesson: "Lesson", file_name: str) -> bool:
    """Whether one of a lesson's commands uses this engine file."""
    mention = re.compile(rf"^\s*:.*[\s,/=\"'“]{re.escape(file_name)}(?![\w.])")
    lines = (line.text for page in lesson.pages for line in page.lines)
    return is_path(file_name) and any(map(mention.search, lines))
