"""A run of questions, the score so far, and how each question and verdict looks."""

import random
from itertools import cycle

from rich.text import Text

from nanviz.classroom.exercises.marking import Verdict, mark_answer
from nanviz.classroom.exercises.questions import Question, make_questions
from nanviz.classroom.prose import CODE_ROLE
from nanviz.codec.word import Field, hex_word, split
from nanviz.explain.diagram import Marks
from nanviz.render.diagram import diagram
from nanviz.render.lines import plain, wrap
from nanviz.spec.engine import Engine
from nanviz.wording import count


class Quiz:
    def __init__(self, questions: list[Question], seed: int) -> None:
        self.questions = questions
        self.seed = seed
        self.verdicts: list[Verdict] = []
        self.position = 0

    @property
    def finished(self) -> bool:
        return self.position == len(self.questions)

    @property
    def verdict(self) -> Verdict | None:
        """That on the current question, once it has been answered."""
        return self.verdicts[self.position] if self.position < len(self.verdicts) else None

    @property
    def score(self) -> str:
        return f"{sum(verdict.right for verdict in self.verdicts)} of {len(self.verdicts)} right"

    @property
    def question(self) -> Question:
        return self.questions[self.position]

    def answer(self, text: str) -> None:
        """A lone "?" gives up."""
        self.verdicts.append(Verdict(False) if text == "?" else mark_answer(self.question, text))

    def advance(self) -> None:
        self.position += 1


def make_quiz(seed: int | None, total: int, engine: Engine | None) -> Quiz:
    """A seed that is picked here is short, so that it can be noted and used again."""
    seed = random.randrange(10_000) if seed is None else seed
    return Quiz(make_questions(seed, total, engine), seed)


def question_figure(question: Question) -> list[Text]:
    """A blank row of bits to fill in, or the bits that the question is about."""
    fields = question.row.fields
    match question.topic:
        case "box":
            return diagram(fields, blank="_")
        case "decode":
            return diagram(fields)
        case "field":
            # One colour and no labels, or the figure would give the answer away.
            unnamed = [field._replace(name="") for field in fields]
            return diagram(unnamed, Marks(question.marked))[:2]
    return []


def question_lines(question: Question, width: int) -> list[Text]:
    prompt = Text.assemble(*zip(question.prompt.split("`"), cycle(("", CODE_ROLE))))
    return wrap(prompt, width)


def verdict_lines(question: Question, verdict: Verdict, width: int) -> list[Text]:
    row, given = question.row, None if verdict.right else verdict.given
    opening = plain("Right: ", "good") if verdict.right else plain("The answer is ", "error")
    lines = wrap(opening + plain(f"{question.answer}.", "strong"), width)
    if question.topic in ("box", "decode", "field"):
        lines += diagram(row.fields, Marks(question.marked))
    lines += wrap(plain(question.why), width)
    if given and given.word != row.word:
        wrong, spans = given.word ^ row.word, tuple(field[:3] for field in row.fields)
        lines += [Text(), *wrap(plain(_difference(given.word, split(wrong, spans))), width)]
        lines += diagram(split(given.word, spans), Marks(wrong))[1:]
        lines += wrap(plain(given.why, "muted"), width)
    return lines


def _difference(given: int, wrong: tuple[Field, ...]) -> str:
    *others, last = [_place(field) for field in wrong if field.value]
    places = f"{', '.join(others)} and {last}" if others else last
    return f"Yours is {hex_word(given)}, which differs in {places}:"


def _place(wrong: Field) -> str:
    if wrong.width == 1:
        return f"the {wrong.name} bit"
    return f"{count(wrong.value.bit_count(), 'bit')} of the {wrong.name}"
