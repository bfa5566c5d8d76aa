"""The same questions as the quiz, as Markdown to print or as JSON for a course's own system."""

import re

from nanviz.classroom.exercises.question import Question
from nanviz.classroom.exercises.quiz import answer_figure, question_figure
from nanviz.classroom.exercises.reference import rules, tag_table
from nanviz.classroom.exercises.sheet import Sheet
from nanviz.classroom.handouts.formats import fenced
from nanviz.explain.records import Record
from nanviz.render.lines import plain
from nanviz.wording import visible

_BLANK = "\\_" * 32


def worksheet(sheet: Sheet, key_command: str, answers: bool) -> str:
    questions = sheet.questions
    engines = {question.row.engine.name: question.row.engine for question in questions}
    # A seed alone makes only the first edition's key, so no other title offers one.
    title = (
        f"worksheet for {_escape(', '.join(engines))}" if sheet.kinds else f"worksheet {sheet.seed}"
    )
    parts = [f"# nanviz {title}{': answers' if answers else ''}"]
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
    parts.append(f"The key is made by `{visible(key_command)}`")
    return "\n\n".join(parts) + "\n"


def question_records(sheet: Sheet) -> list[Record]:
    return [
        {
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


def _instructions(sheet: Sheet) -> str:
    advice = "Write words in hex or in binary."
    if any(question.kind == "allocations" for question in sheet.questions):
        advice += " In an expression, count no blocks for reading its literals."
    return advice


def _answer(question: Question) -> list[str]:
    key = f"Answer: **{_escape(question.answer)}**. {_escape(question.why)}"
    return [key, f"By hand: {_escape(question.working)}"] if question.working else [key]


def _with_code(prompt: str) -> str:
    pieces = prompt.split("`")
    return "`".join(visible(text) if at % 2 else _escape(text) for at, text in enumerate(pieces))


def _escape(text: str) -> str:
    """An engine's file brings its own names and sentences, which must stay text."""
    return re.sub(r"[\\`*_\[\]<&]", r"\\\g<0>", visible(text))
