"""The same questions as the quiz, as Markdown to print."""

from nanviz.classroom.exercises.questions import Question
from nanviz.classroom.exercises.quiz import question_figure
from nanviz.classroom.handouts.formats import fenced
from nanviz.render.diagram import diagram

_BLANK = "Answer: " + "\\_" * 24


def worksheet(questions: list[Question], seed: int, answers: bool) -> str:
    parts = [
        f"# nanviz worksheet {seed}{': answers' if answers else ''}",
        "Bit 63 is on the left. Count allocations made by arithmetic, not by reading literals.",
    ]
    for number, question in enumerate(questions, start=1):
        parts.append(f"**{number}.** {question.prompt}")
        if figure := question_figure(question):
            parts.append(fenced(diagram(question.row.fields) if answers else figure))
        parts.append(f"Answer: **{question.answer}**. {question.why}" if answers else _BLANK)
    return "\n\n".join(parts) + "\n"
