"""A run of questions, the score so far, and how each question and verdict looks."""

import shlex
from itertools import cycle

from rich.text import Text

from nanviz.classroom.exercises.marking import Judgement, difference, mark_answer
from nanviz.classroom.exercises.question import ABOUT_ONE_VALUE, Question
from nanviz.classroom.exercises.reference import rules, tag_table
from nanviz.classroom.exercises.sheet import QuestionSheet
from nanviz.classroom.prose import CODE_ROLE
from nanviz.codec.word import split
from nanviz.explain.diagram import Marks
from nanviz.render.diagram import diagram
from nanviz.render.lines import heading, plain, wrap

GIVE_UP = "?"
_ABOUT_ONE_WORD = (*ABOUT_ONE_VALUE, "field", "adding", "convert")
_WIDE_GROUP = 16


class Quiz:
    """A wrong answer earns a hint and one more try."""

    def __init__(self, sheet: QuestionSheet) -> None:
        self.questions = sheet.questions
        self.options = shlex.join(sheet.options)
        self.verdicts: list[Judgement] = []
        self.second_tries: set[int] = set()
        """The positions of the questions that needed a hint."""
        self.first_try: Judgement | None = None
        """The wrong answer to the current question, while the second try is awaited."""
        self.position = 0

    @property
    def finished(self) -> bool:
        return self.position == len(self.questions)

    @property
    def question(self) -> Question:
        return self.questions[self.position]

    @property
    def verdict(self) -> Judgement | None:
        """That on the current question, once it is settled."""
        return self.verdicts[self.position] if self.position < len(self.verdicts) else None

    @property
    def score(self) -> str:
        right = {position for position, verdict in enumerate(self.verdicts) if verdict.right}
        score = f"{len(right)} of {len(self.verdicts)} right"
        helped = right & self.second_tries
        return f"{score}, {len(helped)} at the second try" if helped else score

    def answer(self, text: str) -> None:
        if text == GIVE_UP:
            verdict = self.first_try or Judgement(False)
        else:
            verdict = mark_answer(self.question, text)
        if verdict.right or self.first_try or text == GIVE_UP:
            self.verdicts.append(verdict)
            self.first_try = None
        else:
            self.first_try = verdict
            self.second_tries.add(self.position)

    def advance(self) -> None:
        self.position += 1


def question_lines(question: Question, width: int) -> list[Text]:
    pieces = zip(question.prompt.split("`"), cycle(("", CODE_ROLE)))
    return wrap(Text().join(plain(text, role) for text, role in pieces), width)


def question_figure(question: Question, labelled: bool = True) -> list[Text]:
    """A blank row of bits to fill in, or the bits or the memory that the question is about."""
    if question.listing:
        return [plain(f"  {line}") for line in question.listing]
    if question.kind not in _ABOUT_ONE_WORD:
        return []
    fields = question.row.fields
    if question.form == "field" or not labelled:
        # The fields' names and colours would be the answer, to this question or to another.
        fields = tuple(field._replace(name="") for field in fields)
    blank = "_" if question.form == "word" or question.subject else ""
    lines = diagram(fields, Marks(question.marked), blank)
    return [line for line in lines if line.plain.strip(" └─┘")]


def reference_lines(question: Question, width: int) -> list[Text]:
    """A worksheet's head. Under a figure there is room for the rules of one type only."""
    engine, meaning = question.row.engine, question.row.meaning
    lines = [heading(f"The words of {engine.name}", "", width - 1)]
    lines += [plain(f" {line}", "muted") for line in tag_table(engine, _WIDE_GROUP)]
    own_topic = "float" if meaning.kind == "float" else "int"
    if meaning.address is not None:
        own_topic = "heap"
    for topic, text in rules(engine).items():
        if topic == own_topic or question.kind not in _ABOUT_ONE_WORD:
            lines += wrap(plain(text, "muted"), width)
    return lines


def answer_figure(question: Question) -> list[Text]:
    if question.kind not in _ABOUT_ONE_WORD:
        return question_figure(question)
    return diagram(question.row.fields, Marks(question.marked))


def hint_lines(first_try: Judgement, width: int) -> list[Text]:
    return wrap(plain("Not yet. ", "error") + plain(f"{first_try.hint} Try once more."), width)


def verdict_lines(question: Question, verdict: Judgement, width: int) -> list[Text]:
    opening = plain("Right: ", "good") if verdict.right else plain("The answer is ", "error")
    lines = wrap(opening + plain(f"{question.answer}.", "strong"), width)
    lines += answer_figure(question)
    lines += wrap(plain(question.why), width)
    if question.working:
        lines += wrap(plain("By hand: ", "strong") + plain(question.working), width)
    row, given = question.row, verdict.given
    if given and not verdict.right:
        where = f"Yours is {given.hex}, which differs in {difference(row, given)}:"
        fields = split(given.word, tuple(field[:3] for field in row.fields))
        lines += [Text(), *wrap(plain(where), width)]
        lines += diagram(fields, Marks(given.word ^ row.word))[1:]
        lines += wrap(plain(given.why, "muted"), width)
    return lines
