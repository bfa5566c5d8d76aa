"""The same questions as the quiz, as Markdown to print or as JSON for a course's own system."""

import re
import shlex

from nanviz.classroom.exercises.question import ABOUT_ONE_VALUE, Question, exactly
from nanviz.classroom.exercises.quiz import answer_figure, question_figure
from nanviz.classroom.exercises.reference import rules, tag_table
from nanviz.classroom.exercises.sheet import QuestionSheet
from nanviz.classroom.exercises.working import float_in, significand_of
from nanviz.classroom.handouts.formats import fenced
from nanviz.explain.records import Record
from nanviz.render.lines import plain
from nanviz.wording import visible

_BLANK = "\\_" * 32
_CELL = "\\_" * 7
_COLUMNS = ("Question", "Bits", "Exponent", "Significand", "Value")
_WIDEST_IN_BINARY = 16


def worksheet(sheet: QuestionSheet, answers: bool) -> str:
    questions = sheet.questions
    engines = {question.row.engine.name: question.row.engine for question in questions}
    # A seed alone makes only the first edition's key, so no other title offers one.
    title = f"for {_escape(', '.join(engines))}" if sheet.kinds else str(sheet.seed)
    parts = [f"# nanviz worksheet {title}{': answers' if answers else ''}"]
    if sheet.student:
        parts.append(f"ID: {_escape(sheet.student)}")
    if not answers:
        parts.append(f"Name: {_BLANK}")
        parts.append(_instructions(sheet))
        for name, engine in engines.items():
            order = ". Take the first line that fits" if len(engine.layout.cases) > 1 else ""
            parts.append(f"The words of {_escape(name)}, from bit {engine.width - 1} down{order}:")
            parts.append(fenced([plain(line) for line in tag_table(engine)]))
            parts += map(_escape, rules(engine).values())

    labelled = all(question.form != "field" for question in questions)
    for number, question in enumerate(questions, start=1):
        parts.append(f"**{number}.** {_with_code(question.prompt)}")
        figure = answer_figure(question) if answers else question_figure(question, labelled)
        parts += [fenced(figure)] if figure else []
        parts += _answer(question) if answers else [f"Answer: {_BLANK}"]
    parts += _float_table(questions, answers) if labelled else []
    if not sheet.student:
        command = shlex.join(["nanviz", "worksheet", *sheet.options, "--answers"])
        parts.append(f"The key is made by `{visible(command)}`")
    return "\n\n".join(parts) + "\n"


def question_records(sheet: QuestionSheet) -> list[Record]:
    return [
        {
            **({"student": sheet.student} if sheet.student else {}),
            "number": number,
            "seed": sheet.seed,
            "kind": question.kind,
            "engine": question.row.engine.name,
            "question": "\n".join([question.prompt, *question.listing]),
            "answer": question.answer,
            "why": f"{question.why} {question.working}".strip(),
        }
        for number, question in enumerate(sheet.questions, start=1)
    ]


def _instructions(sheet: QuestionSheet) -> str:
    advice = "Write words in hex or in binary, and values in decimal or as fractions."
    if any(question.kind == "allocations" for question in sheet.questions):
        advice += " In an expression, count no blocks for reading its literals."
    return advice


def _float_table(questions: list[Question], answers: bool) -> list[str]:
    """In a float format, a row for each question about one float, with a cell for each step."""
    rows = [
        [str(number), *(_float_cells(question) if answers else _cells_to_fill(question))]
        for number, question in enumerate(questions, start=1)
        if question.kind in ABOUT_ONE_VALUE and question.row.engine.layout.is_float_format
    ]
    lines = [f"| {' | '.join(row)} |" for row in (_COLUMNS, ["---"] * len(_COLUMNS), *rows)]
    caption = "The exponent is the power of two, and the significand is in binary."
    opening = "The working." if answers else "Show your working: fill in the table."
    return [f"{opening} {caption}", "\n".join(lines)] if rows else []


def _float_cells(question: Question) -> list[str]:
    row = question.row
    format, value = row.engine.layout.float_format, exactly(float_in(row))
    fields = " ".join(f"{field.value:0{field.width}b}" for field in row.fields)
    bits = f"`{fields if format.width <= _WIDEST_IN_BINARY else row.hex}`"
    if not format.is_finite(row.word):
        return [bits, "none", "none", value]
    return [bits, str(format.scientific(row.word)[1]), significand_of(format, row.word), value]


def _cells_to_fill(question: Question) -> list[str]:
    if not question.subject:
        return [_float_cells(question)[0], _CELL, _CELL, _CELL]
    value = _with_code(question.subject)
    return [_CELL * 2, _CELL, _CELL, value if question.form == "word" else f"{value}: {_CELL}"]


def _answer(question: Question) -> list[str]:
    key = f"Answer: **{_escape(question.answer)}**. {_escape(question.why)}"
    return [key, f"By hand: {_escape(question.working)}"] if question.working else [key]


def _with_code(prompt: str) -> str:
    pieces = prompt.split("`")
    return "`".join(visible(text) if at % 2 else _escape(text) for at, text in enumerate(pieces))


def _escape(text: str) -> str:
    """An engine's file brings its own names and sentences, which must stay text."""
    return re.sub(r"[\\`*_\[\]<&]", r"\\\g<0>", visible(text))
