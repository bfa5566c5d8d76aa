"""The one marker, for lessons, the quiz and homework.

A wrong answer gets a hint about its own mistake, which keeps the right one back.
"""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from nanviz.classroom import answers
from nanviz.classroom.exercises.question import AnswerForm, Question, immediate
from nanviz.classroom.exercises.written import WrittenQuestion
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.word import Field, split
from nanviz.memory.rows import Row, pasted_row
from nanviz.wording import count

_TYPES = {
    **dict.fromkeys(("int", "integer", "int32"), "int"),
    **dict.fromkeys(("float", "double"), "float"),
    "boolean": "bool",
}
_NOT_THE_VALUE = re.compile(
    r"\b(?:the|an?|small|value|number|address)\b(?=.)|\b(?:in )?decimal\b|[:=]|,(?= |$)"
)
_BEFORE_TEXT = re.compile(
    rf"^{answers.LEAD_IN}(?:the )?(?:(?:character|char|letter|string) )?(?:#\\)?", re.IGNORECASE
)
_HOLDS_AN_ADDRESS = {"payload", "address", "pointer"}

AnyQuestion = Question | WrittenQuestion


class Judgement(NamedTuple):
    right: bool
    hint: str = ""
    given: Row | None = None
    """The word that a wrong answer amounts to, to set beside the right one."""


def mark_answer(question: AnyQuestion, answer: str) -> Judgement:
    """Raises `UnclearAnswerError` for an answer that is neither right nor wrong."""
    if answers.asks_for_help(answer):
        raise answers.UnclearAnswerError("that asks for help")
    if isinstance(question, WrittenQuestion):
        return Judgement(question.accepts(answer), question.hint)
    return _MARKERS[question.form](question, answer)


def difference(right: Row, given: Row) -> str:
    """Where a word differs from the right one, field by field."""
    wrong = split(given.word ^ right.word, tuple(field[:3] for field in right.fields))
    *others, last = [_wrong_bits(field) for field in wrong if field.value]
    return f"{', '.join(others)} and {last}" if others else last


def _wrong_bits(wrong: Field) -> str:
    if wrong.width == 1:
        return f"the {wrong.name} bit"
    bits = count(wrong.value.bit_count(), "bit")
    return (
        f"{bits} that should be unused" if wrong.name == "unused" else f"{bits} of the {wrong.name}"
    )


def _word(question: Question, answer: str) -> Judgement:
    row, answer = question.row, answers.tidy(answer)
    words = answers.read_bits(answer, row.engine.width)
    given = pasted_row("", words[0], row.engine)
    if row.word in words or (_is_nan(row) and _is_nan(given)):
        return Judgement(True)
    kind = given.meaning.kind
    reading = "is invalid" if kind == "invalid" else f"reads as {given.meaning.phrase}"
    hint = f"Your word {reading}. It is wrong in {difference(row, given)}."
    return Judgement(False, question.slips.get(given.word) or _miscount(row, answer) or hint, given)


def _is_nan(row: Row) -> bool:
    value = row.meaning.value
    return isinstance(value, float) and math.isnan(value)


def _miscount(row: Row, answer: str) -> str:
    """A dropped digit moves every field, so the bits that differ would say nothing."""
    typed = len(re.sub(r"^0[xb]|[^0-9a-f]", "", answer))
    for whole, digit in ((row.engine.width, "bit"), (len(row.hex.removeprefix("0x")), "hex digit")):
        if 0 < whole - typed <= whole // 8:
            return f"That has {count(typed, digit)}, and a word has {whole}."
    return ""


def _text(question: Question, answer: str) -> Judgement:
    """A character or a string. Case counts here, so the answer is not tidied."""
    text = _BEFORE_TEXT.sub("", answer.strip()).removesuffix(".").strip("\"'`“”‘’")
    right = str(question.row.meaning.value)
    advice = (
        "A capital has a code of its own." if text.lower() == right.lower() else question.advice
    )
    return Judgement(text == right, question.slips.get(text, advice))


def _value(question: Question, answer: str) -> Judgement:
    """A number, an address or a constant. If its type is named too, that must be right."""
    row, kind = question.row, question.row.meaning.kind
    constants, types = row.engine.constants, _TYPES | {row.term: kind, kind: kind}
    words = _NOT_THE_VALUE.sub(" ", answers.tidy(answer)).split()
    is_type = {word: word.strip("()") in types and word not in constants for word in words}
    wrong_types = {types[word.strip("()")] for word in words if is_type[word]} - {kind}
    said = " ".join(word for word in words if not is_type[word])

    expected = answers.read_value(question.answer)
    if question.answer.startswith("0x"):
        said = _with_its_base(said, expected)
    number = answers.read_value(said)
    if kind == "float" and number == row.word != expected and said.startswith(("0x", "0b")):
        raise answers.UnclearAnswerError("that is the word; give its value")
    if number is None and said not in constants and said not in CONSTANT_KINDS:
        raise answers.UnclearAnswerError("give one value, such as -8, 1.5 or 11/2")

    if (constants.get(said) == row.word) if expected is None else (number == expected):
        if wrong_types:
            return Judgement(False, f"The value is right, but its type is not {min(wrong_types)}.")
        return Judgement(True)
    given = immediate(row.engine, said) if question.kind == "decode" else None
    if given is None or given.word == row.word:  # A near miss may round to the right word.
        return Judgement(False, question.slips.get(number, question.advice))
    hint = f"The word for {said} is {given.hex}, which differs in {difference(row, given)}."
    return Judgement(False, question.slips.get(number, hint), given)


def _with_its_base(said: str, address: Fraction | str | None) -> str:
    """An address with no prefix is in hex, unless it is right in decimal or in binary."""
    digits = answers.bare_digits(said)
    if re.fullmatch("(?:0b)?[01]+", digits) and int(digits, 2) == address:
        return f"{int(digits, 2):#b}"
    return f"0x{digits}" if re.fullmatch("[0-9a-f]+", digits) and said != str(address) else said


def _field(question: Question, answer: str) -> Judgement:
    row = question.row
    fields = [question.answer, *(field.name for field in row.fields)]
    kind = row.meaning.kind
    facts = {kind, *row.term.lower().split(), *(word for word in _TYPES if _TYPES[word] == kind)}
    facts |= {"small", str(question.marked.bit_count())}
    if row.meaning.address is not None and question.answer in _HOLDS_AN_ADDRESS:
        same = (_HOLDS_AN_ADDRESS - set(fields)) | {question.answer}
    else:
        same = {question.answer}
    name = answers.read_field_name(answers.tidy(answer), [*fields, *sorted(same)], facts)
    hint = f"This word has no {name}. {question.advice}"
    return Judgement(name in same, question.slips.get(name, hint))


def _yes_or_no(question: Question, answer: str) -> Judgement:
    said_yes = answers.read_yes_or_no(answers.tidy(answer))
    return Judgement(said_yes == (question.answer == "yes"), question.advice)


def _count(question: Question, answer: str) -> Judgement:
    said, right = answers.read_count(answers.tidy(answer)), int(question.answer)
    hint = f"Too {'many' if said > right else 'few'}. {question.advice}"
    return Judgement(said == right, question.slips.get(said, hint))


_MARKERS: dict[AnswerForm, Callable[[Question, str], Judgement]] = {
    "word": _word,
    "value": _value,
    "text": _text,
    "field": _field,
    "yes or no": _yes_or_no,
    "count": _count,
}
