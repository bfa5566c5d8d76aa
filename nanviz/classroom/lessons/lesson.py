"""A lesson is a Markdown file: `---` parts its steps, and `nanviz` blocks hold what to type."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from nanviz import limits
from nanviz.classroom import COURSE
from nanviz.classroom.prose import Paragraph, read_paragraphs
from nanviz.errors import NanvizError
from nanviz.files import exists, read_text
from nanviz.session.script import is_transcript
from nanviz.wording import clip

_FENCE_NAME = "nanviz"
_OUR_FENCE = re.compile(rf"\s*(?:```+|~~~+)\s*{_FENCE_NAME}\s*", re.IGNORECASE)
_MARKS = ("\n", "- ", "+ ", "1. ", "1) ", "*", "_", "`", "[", "|", ">", "&", "\\")
_QUESTION_MARKER = "predict"
_CLAIM = re.compile(r"(?:=>|⇒)(.*)", re.DOTALL)
_NEAR_CLAIM = re.compile(r"[;#]*\s*(?:=+>?|-+>|→|⇒)\s")
# With underlined headings off, a `---` straight after a paragraph still parts two steps.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("lheading").enable("table")


class Line(NamedTuple):
    number: int
    text: str

    @property
    def claim(self) -> str | None:
        found = _CLAIM.fullmatch(self.text)
        return found[1].strip() if found else None


class Page(NamedTuple):
    """What one key press shows. A step has one, and one more for each prediction in it."""

    step: int
    paragraphs: list[Paragraph]
    lines: list[Line]
    asks: bool = False


class Lesson(NamedTuple):
    source: str
    """The name or the path that it was asked for by."""
    title: str
    pages: list[Page]
    mistakes: list[Line]
    warnings: list[Line]
    """What `--check` mentions, though the lesson plays."""

    @property
    def steps(self) -> int:
        return self.pages[-1].step

    def locate(self, problem: Line) -> str:
        """A problem after its file and line, as a compiler would give it."""
        return f"{self.source}:{problem.number}: {problem.text}"


def load_lesson(name: str, *, allow_pipes: bool = False) -> Lesson:
    """A lesson of the course, or else a file."""
    if name.lower() in COURSE:
        resource = files("nanviz.classroom.lessons") / "course" / f"{name.lower()}.md"
        return parse_lesson(resource.read_text("utf-8"), name.lower())
    if name.replace("-", "").isalnum() and not exists(Path(name)):
        raise NanvizError(f"there is no lesson or file named {clip(name)}; try {', '.join(COURSE)}")
    text = read_text(Path(name), allow_pipes=allow_pipes)
    if is_transcript(text):
        raise NanvizError(f"{name} is a saved transcript, not a lesson; use nanviz open")
    return parse_lesson(text, name)


def parse_lesson(text: str, source: str) -> Lesson:
    tokens = _read_markdown(text, source)
    title, pages, mistakes = "", list[Page](), list[Line]()
    page = Page(1, [], [])
    for block in _blocks(tokens):
        if block[0].type == "hr" and block[0].markup.startswith("-"):
            if page.paragraphs or page.lines:
                pages.append(page)
            page = Page(pages[-1].step + 1 if pages else 1, [], [])
            continue
        for fence in (token for token in block if token.type == "fence"):
            mistakes += _fence_mistakes(fence)
            page.lines.extend(_lines(fence) if _is_ours(fence) else ())
        paragraphs = read_paragraphs([token for token in block if not _is_ours(token)])
        if block[0].tag == "h1" and not title:
            title = paragraphs[0].text.plain
        elif paragraphs and _is_question(paragraphs[0]):
            page.paragraphs.extend(p._replace(kind="question") for p in paragraphs)
            pages.append(page._replace(asks=True))
            page = Page(page.step, [], [])
        else:
            page.paragraphs.extend(paragraphs)
    if page.paragraphs or page.lines:
        pages.append(page)
    if not pages:
        raise NanvizError(f"{source}:1: this lesson has no steps")
    warnings = list(_indented_blocks(tokens))
    if warnings and not any(page.lines for page in pages):
        mistakes, warnings = mistakes + warnings, []
    return Lesson(source, title or Path(source).stem, pages, mistakes, warnings)


def _read_markdown(text: str, source: str) -> list[Token]:
    # Time and memory go with the number of marks. Plain text, however long, is cheap.
    if sum(map(text.count, _MARKS)) > limits.LESSON_MARKS:
        raise NanvizError(
            f"{source} is too long for a lesson: "
            f"it has over {limits.LESSON_MARKS:,} lines and Markdown marks"
        )
    tokens = _MARKDOWN.parse(text)
    if tokens and all(token.type == "code_block" for token in tokens):
        raise NanvizError(
            f"{source}:1: every line is indented by four spaces or a tab, which Markdown "
            "reads as one block of code; remove the indent"
        )
    return tokens


def _indented_blocks(tokens: list[Token]) -> Iterator[Line]:
    """Our blocks that an indent has turned into narration, so that they would never be run."""
    for token in tokens:
        if token.type in ("code_block", "inline") and token.map:
            for number, text in enumerate(token.content.split("\n"), start=token.map[0] + 1):
                if _OUR_FENCE.fullmatch(text):
                    yield Line(
                        number, "this block is indented, so it is not run; remove the indent"
                    )


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each top-level paragraph, list, quote or fence."""
    start = 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start : index + 1]
            start = index + 1


def _is_question(paragraph: Paragraph) -> bool:
    return paragraph.text.plain.lower().startswith(f"{_QUESTION_MARKER}:")


def _language(token: Token) -> str:
    return token.info.strip().lower().partition(" ")[0]


def _is_ours(token: Token) -> bool:
    return token.type == "fence" and _language(token) == _FENCE_NAME


def _lines(fence: Token) -> Iterator[Line]:
    first = fence.map[0] + 2 if fence.map else 1
    for number, text in enumerate(fence.content.split("\n"), start=first):
        if text.strip():
            yield Line(number, text.strip())


def _fence_mistakes(fence: Token) -> Iterator[Line]:
    """Slips that would otherwise leave claims unchecked without a word."""
    start, end = fence.map or (0, 0)
    content = fence.content.removesuffix("\n").split("\n") if fence.content else []
    if end - start < len(content) + 2:
        yield Line(start + 1, f"this block is never closed; end it with {fence.markup}")
    if not _is_ours(fence) and get_close_matches(_language(fence)[:20], [_FENCE_NAME], cutoff=0.8):
        yield Line(start + 1, f"this block is marked {_language(fence)}, not {_FENCE_NAME}")
    for line in _lines(fence) if _is_ours(fence) else ():
        if line.claim is None and _NEAR_CLAIM.match(line.text):
            yield Line(line.number, "this looks like a claim; start it with =>")
