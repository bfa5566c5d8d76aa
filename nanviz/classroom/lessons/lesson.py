"""A lesson is a Markdown file: `---` parts its steps, and `nanviz` blocks hold what to type."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token

from nanviz import limits
from nanviz.classroom import COURSE
from nanviz.classroom.lessons import blocks
from nanviz.classroom.lessons.source import Markdown, SourceLine, read_source
from nanviz.classroom.prose import Paragraph, read_paragraphs
from nanviz.errors import NanvizError
from nanviz.files import exists, read_text
from nanviz.progress import Progress
from nanviz.session.script import is_transcript
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT
from nanviz.wording import clip

_COURSE_FOLDER = Path(__file__).parent / "course"
_FORMAT_LINE = re.compile(r":\s*format\s+([0-9]{1,9})", re.IGNORECASE)
# A label opens a paragraph. With a capital, it may also open a later line of one.
_LABEL = re.compile(r"(?:^(?i:answer|hint)|(?<=\s)(?:Answer|Hint))\s?:")
_ADD_A_FORMAT_LINE = (
    f'add "format: {NEWEST_FORMAT}" between two --- lines at the top of the file, '
    f'or ":format {NEWEST_FORMAT}" to its first nanviz block'
)


@dataclass
class Page:
    """What one key press shows. A step has one, and one more for each question in it."""

    step: int
    start: int
    """The number of its first line in the file."""
    paragraphs: list[Paragraph] = field(default_factory=list)
    lines: list[SourceLine] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """For the presenter alone."""
    asks: bool = False
    answers: list[str] = field(default_factory=list)
    """Those that are right, if the question is one to be marked."""
    hint: str = ""

    @property
    def is_empty(self) -> bool:
        return not self.paragraphs and not self.lines


class Lesson(NamedTuple):
    source: str
    """The name or the path that it was asked for by."""
    title: str
    format: int
    pages: list[Page]
    mistakes: list[SourceLine]
    warnings: list[SourceLine]
    """What `--check` mentions, though the lesson plays."""
    format_advice: list[SourceLine]
    """What to add, at each line that seems to be written for a later format."""

    @property
    def steps(self) -> int:
        return self.pages[-1].step

    @property
    def folder(self) -> Path:
        """Where the engine files that it names are."""
        return _COURSE_FOLDER if self.source in COURSE else Path(self.source).parent

    def locate(self, problem: SourceLine) -> str:
        """A problem after its file and line, as a compiler would give it."""
        return f"{self.source}:{problem.number}: {problem.text}"

    def refuse(self, problems: list[SourceLine]) -> None:
        """Raise the first mistake or problem, after the missing format line if that comes first."""
        if first := min(self.mistakes + problems, default=None):
            causes = [line for line in self.format_advice[:1] if line.number <= first.number]
            raise NanvizError(". Then ".join(map(self.locate, [*causes, first])))

    def question_before(self, position: int) -> Page | None:
        """The page whose question this one answers."""
        page, before = self.pages[position], self.pages[position - 1]
        return before if position and before.asks and before.step == page.step else None


def load_lesson(
    name: str, progress: Progress | None = None, *, allow_pipes: bool = False
) -> Lesson:
    """A lesson of the course, or else a file."""
    if name.lower() in COURSE:
        return parse_lesson(read_text(_COURSE_FOLDER / f"{name.lower()}.md"), name.lower())
    if name.replace("-", "").isalnum() and not exists(Path(name)):
        raise NanvizError(f"there is no lesson or file named {clip(name)}; try {', '.join(COURSE)}")
    text = read_text(Path(name), allow_pipes=allow_pipes)
    if is_transcript(text):
        raise NanvizError(f"{name} is a saved transcript, not a lesson; use nanviz open")
    return parse_lesson(text, name, progress)


def parse_lesson(text: str, name: str, progress: Progress | None = None) -> Lesson:
    progress = progress or Progress()
    source = read_source(text, name, progress)
    marked_format = _marked_format(source, name)
    reader = _Reader(marked_format or FIRST_FORMAT)
    for block in _top_level_blocks(source.tokens):
        progress.report(0.0)
        reader.read(block)
    pages = reader.finish()
    if not pages:
        raise NanvizError(f"{name}:1: this lesson has no steps")
    for page in pages:
        if sum(len(paragraph.rows) or 1 for paragraph in page.paragraphs) > limits.PAGE_PARAGRAPHS:
            raise NanvizError(
                f"{name}:{page.start}: this step has over {limits.PAGE_PARAGRAPHS:,} paragraphs; "
                "part it with ---"
            )

    starts = [page.start for page in pages]
    for note in source.notes:
        pages[bisect_right(starts, note.number, lo=1) - 1].notes.append(note.text)

    mistakes, warnings = reader.mistakes, reader.warnings
    # Beside blocks that run, an indented one may be an example. Alone, it is surely a slip.
    indented = [line for token in source.tokens for line in blocks.indented_blocks(token)]
    (warnings if any(page.lines for page in pages) else mistakes).extend(indented)

    too_new = reader.projected_answers
    for line in (line for page in pages for line in page.lines):
        for form in blocks.later_forms(line, reader.format)[:1]:
            too_new.append(SourceLine(line.number, f"{clip(form)} is only boxed"))
    cure = f"change that to format {NEWEST_FORMAT}" if marked_format else _ADD_A_FORMAT_LINE
    advice = [
        SourceLine(at, f"{what} in format {reader.format}; {cure}") for at, what in sorted(too_new)
    ]

    title = reader.title or source.settings.get("title", SourceLine(0, "")).text or Path(name).stem
    return Lesson(name, title, reader.format, pages, mistakes, sorted(warnings), advice)


def _marked_format(source: Markdown, name: str) -> int | None:
    """Other tools' `format: html` is no marker of ours."""
    setting = source.settings.get("format")
    lines = [SourceLine(setting.number, f":format {setting.text}")] if setting else []
    lines += [line for token in source.tokens for line in blocks.lines_to_enter(token)]
    for line in lines:
        if found := _FORMAT_LINE.fullmatch(line.text):
            if not FIRST_FORMAT <= int(found[1]) <= NEWEST_FORMAT:
                cause = f"this nanviz reads formats up to {NEWEST_FORMAT}, not {found[1]}"
                raise NanvizError(f"{name}:{line.number}: {cause}")
            return int(found[1])
    return None


def _top_level_blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each paragraph, list, quote, table or fence."""
    start = 0
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting <= 0:
            yield tokens[start : index + 1]
            start = index + 1


class _Reader:
    """Deals a lesson's blocks into pages."""

    def __init__(self, format: int) -> None:
        self.format = format
        self.title = ""
        self.mistakes: list[SourceLine] = []
        self.warnings: list[SourceLine] = []
        self.projected_answers: list[SourceLine] = []
        """Those that a later format would keep back, and mark."""
        self._pages: list[Page] = []
        self._page = Page(step=1, start=1)
        self._questions: list[tuple[int, Page]] = []
        """Each page that asks a question to be marked, and the line of the question."""

    def read(self, block: list[Token]) -> None:
        opening, number = block[0], blocks.first_line(block[0])
        if opening.type == "hr" and opening.markup.startswith("-"):
            self._turn_page(number, new_step=True)
            return
        for token in block:
            self._page.lines += blocks.lines_to_enter(token)
            self.warnings += [*blocks.cannot_be_shown(token), *blocks.not_kept_back(token)]
            if token.type == "fence":
                self.mistakes += blocks.fence_mistakes(token)
        paragraphs = read_paragraphs([token for token in block if not blocks.is_ours(token)])
        if opening.tag == "h1" and not self.title:
            self.title = paragraphs[0].text.plain
        elif paragraphs:
            self._narrate(paragraphs, number, last_line=opening.map[1] if opening.map else number)

    def finish(self) -> list[Page]:
        self._turn_page(0, new_step=True)
        for number, page in self._questions:
            if not page.answers:
                self.mistakes.append(
                    SourceLine(number, "this question needs an Answer: line after it")
                )
        return self._pages

    def _narrate(self, paragraphs: list[Paragraph], number: int, last_line: int) -> None:
        label = paragraphs[0].text.plain.lower().partition(":")[0].strip()
        is_marked = label == "question" and self.format > FIRST_FORMAT
        has_answer = any(_LABEL.search(paragraph.text.plain) for paragraph in paragraphs)
        if has_answer and label == "predict":
            advice = "this answer is projected; to have it marked, write Question: for Predict:"
            self.warnings.append(SourceLine(number, advice))
        elif has_answer and label in ("question", "answer") and self.format == FIRST_FORMAT:
            self.projected_answers.append(SourceLine(number, "this answer is projected"))
        if label == "predict" or is_marked:
            page = self._page
            page.asks = True
            if is_marked:
                self._questions.append((number, page))
                paragraphs = _take_answers(page, paragraphs)
            page.paragraphs += [_as_question(paragraph) for paragraph in paragraphs]
            self._turn_page(last_line + 1, new_step=False)
        elif label in ("answer", "hint") and (asked := self._just_asked()):
            self._page.paragraphs += _take_answers(asked, paragraphs)
        else:
            self._page.paragraphs += paragraphs

    def _just_asked(self) -> Page | None:
        asked = self._questions[-1][1] if self._questions else None
        follows = asked and asked is self._pages[-1] and asked.step == self._page.step
        return asked if follows and self._page.is_empty else None

    def _turn_page(self, start: int, new_step: bool) -> None:
        if not self._page.is_empty:
            self._pages.append(self._page)
        step = self._pages[-1].step if self._pages else 0
        self._page = Page(step + 1 if new_step else step, start)


def _as_question(paragraph: Paragraph) -> Paragraph:
    return paragraph if paragraph.rows else paragraph._replace(kind="question")


def _take_answers(page: Page, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Give the page its `Answer:` and `Hint:` lines, and return what is left to be shown."""
    shown = []
    for paragraph in paragraphs:
        text = paragraph.text
        before, *labelled = text.divide([found.start() for found in _LABEL.finditer(text.plain)])
        before.rstrip()
        if before or paragraph.rows:
            shown.append(paragraph._replace(text=before))
        for piece in labelled:
            label, _, words = piece.plain.partition(":")
            if label.lower().startswith("hint"):
                page.hint = words.strip()
            elif words.strip():
                page.answers.append(words.strip().removesuffix("."))
    return shown
