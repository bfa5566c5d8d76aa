"""A class's scores, and what its teacher should know about them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from io import StringIO
from typing import NamedTuple

from nanviz.classroom.answers import UnclearAnswerError
from nanviz.classroom.exercises.marking import AnyQuestion, Judgement
from nanviz.classroom.exercises.question import Question
from nanviz.classroom.exercises.written import WrittenQuestion
from nanviz.classroom.homework.cells import mark_cell
from nanviz.classroom.homework.spreadsheet import Submission
from nanviz.explain.records import Record
from nanviz.wording import clip, count, inert

_MOST_MISSED = 5
_TOO_MANY_TO_BE_CHANCE = 3
_STARTS_A_FORMULA = ("=", "+", "-", "@")
_CSV_MARKS = {True: "1", False: "0", None: "?"}


class MarkedAnswer(NamedTuple):
    question: AnyQuestion
    text: str
    judgement: Judgement | None
    doubt: str = ""
    """Why there is no judgement."""

    @property
    def right(self) -> bool | None:
        return self.judgement.right if self.judgement else None


class Script(NamedTuple):
    """One student's answers, marked."""

    student: str
    answers: list[MarkedAnswer]

    @property
    def marks(self) -> list[bool | None]:
        return [answer.right for answer in self.answers]

    @property
    def score(self) -> int:
        return self.marks.count(True)

    @property
    def record(self) -> Record:
        marks = self.marks
        return {"student": self.student, "score": self.score, "out_of": len(marks), "marks": marks}


def mark_script(row: Submission, questions: Sequence[AnyQuestion]) -> Script:
    answers = []
    for question, text in zip(questions, row.answers, strict=True):
        try:
            answers.append(MarkedAnswer(question, text, mark_cell(question, text)))
        except UnclearAnswerError as doubt:
            answers.append(MarkedAnswer(question, text, None, str(doubt)))
    return Script(row.student, answers)


def as_csv(scripts: Sequence[Script], questions: int) -> str:
    """An ID is the only text here that a student wrote, and it must not run as a formula."""
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["student", "score", "out_of", *(f"q{at + 1}" for at in range(questions))])
    for script in scripts:
        # Where a semicolon parts the cells, what follows one would start a cell too.
        cells = inert(script.student).replace("\t", " ").split(";")
        safe = ";".join(f"'{c}" if c.lstrip().startswith(_STARTS_A_FORMULA) else c for c in cells)
        writer.writerow([safe, script.score, questions, *map(_CSV_MARKS.get, script.marks)])
    return text.getvalue()


def report(scripts: Sequence[Script], personal: bool) -> Iterator[str]:
    scores = [script.score for script in scripts]
    mean = f"{sum(scores) / len(scores):.1f} out of {len(scripts[0].answers)}"
    yield f"Marked {count(len(scripts), 'student')}. The mean is {mean}."
    for title, lines in (
        ("Missed most:", _missed_most(scripts, personal)),
        ("Unclear, so not counted. Judge these yourself:", _unclear(scripts)),
        ("Perhaps marked against the wrong sheet:", _wrong_sheet(scripts, personal)),
    ):
        if lines:
            yield from ("", title, *(f"  {line}" for line in lines))


def _missed_most(scripts: Sequence[Script], personal: bool) -> list[str]:
    missed: dict[int, list[MarkedAnswer]] = defaultdict(list)
    for script in scripts:
        for number, answer in enumerate(script.answers, start=1):
            if answer.right is False:
                missed[number].append(answer)
    lines = []
    for number in sorted(missed, key=lambda number: (-len(missed[number]), number))[:_MOST_MISSED]:
        question = missed[number][0].question
        about = clip(question.prompt) if isinstance(question, WrittenQuestion) else question.kind
        lines.append(f"Question {number} ({about}): {len(missed[number])} of {len(scripts)}")
        lines += _usual_mistake(missed[number], personal)
    return lines


def _usual_mistake(missed: list[MarkedAnswer], personal: bool) -> list[str]:
    """On one sheet, a mistake is one answer. On sheets that differ, it is one slip."""
    alike: dict[Hashable, list[MarkedAnswer]] = defaultdict(list)
    for answer in missed:
        assert answer.judgement is not None
        given, hint = answer.judgement.given, answer.judgement.hint
        alike[hint if personal else given.word if given else answer.text.lower()].append(answer)
    usual = max(alike.values(), key=len)
    if len(usual) == 1 and len(missed) > 1:
        return []
    text = Counter(answer.text for answer in usual).most_common(1)[0][0]
    hint = usual[0].judgement.hint if usual[0].judgement else ""
    mistake = f"wrote {'such as ' if personal and len(usual) > 1 else ''}{clip(text)}. {hint}"
    return [f"  {len(usual)} {mistake.strip() if text else 'left it blank.'}"]


def _unclear(scripts: Sequence[Script]) -> list[str]:
    return [
        f"{clip(student)}, question {number}: {clip(answer.text, 80)} ({answer.doubt}). "
        f"The key has {' or '.join(answer.question.keys)}."
        for student, answers in scripts
        for number, answer in enumerate(answers, start=1)
        if answer.doubt
    ]


def _wrong_sheet(scripts: Sequence[Script], personal: bool) -> list[str]:
    """A wrong seed or a mistyped ID leaves nothing right but what can be guessed."""
    lost = []
    for student, answers in scripts:
        marks = [
            answer.right
            for answer in answers
            if answer.text and isinstance(answer.question, Question)
            if answer.question.form in ("word", "value")
        ]
        if len(marks) >= _TOO_MANY_TO_BE_CHANCE and not any(marks):
            lost.append(clip(student))
    if 2 * len(lost) > len(scripts):
        return ["Most got no word or value right. Give the sheet's options, and any --personal."]
    return [f"{student} got no word or value right. Check the ID." for student in lost if personal]
