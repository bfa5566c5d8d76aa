"""The three kinds of file that a site can hold, and that a visitor can drop on it."""

import re
from typing import TYPE_CHECKING, Literal

from nanviz.definition.catalogue import is_path
from nanviz.session.script import is_lesson, is_transcript

if TYPE_CHECKING:
    from nanviz.classroom.lessons.lesson import Lesson

Kind = Literal["engine", "lesson", "transcript"]

_MARKDOWN = (".md", ".markdown")


def kind_of(name: str, text: str) -> Kind:
    if is_path(name):
        return "engine"
    if is_lesson(text) or (name.lower().endswith(_MARKDOWN) and not is_transcript(text)):
        return "lesson"
    return "transcript"


def lesson_file_name(name: str) -> str:
    """In the page a lesson's name ends in .md, which tells it from a built-in one."""
    return name if name.lower().endswith(_MARKDOWN) else f"{name}.md"


def names_engine(lesson: "Lesson", file_name: str) -> bool:
    """Whether one of a lesson's commands uses this engine file."""
    mention = re.compile(rf"^\s*:.*[\s,/=\"'“]{re.escape(file_name)}(?![\w.])")
    lines = (line.text for page in lesson.pages for line in page.lines)
    return is_path(file_name) and any(map(mention.search, lines))
