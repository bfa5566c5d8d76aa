"""Marks an answer, however it is spelled. One that cannot be read is asked for again."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nanviz.classroom.exercises.questions import Question
from nanviz.classroom.lessons.claims import same_number
from nanviz.errors import NanvizError
from nanviz.memory.rows import Row, pasted_row
from nanviz.pasted.spellings import read_word
from nanviz.syntax.literals import read_double
from nanviz.vm.boxer import Boxer
from nanviz.wording import plain_minus

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_OTHER_FIELD_NAMES = {"mantissa": "fraction", "significand": "fraction", "type": "tag"}
_YES = ("y", "yes", "true", "overflow", "overflows", "it overflows")
_NO = ("n", "no", "false", "fits", "it fits", "no overflow")


class Verdict(NamedTuple):
    right: bool
    given: Row | None = None
    """The word that a wrong answer amounts to, to set beside the right one."""


def mark_answer(question: Question, answer: str) -> Verdict:
    spelling = " ".join(plain_minus(answer.lower()).split()).strip("`").rstrip(".!")
    return _MARKERS[question.topic](question, spelling)


def _box(question: Question, answer: str) -> Verdict:
    reading = read_word(answer)
    if reading.read_as == "a double" or answer.startswith("-"):
        raise NanvizError("give the 64 bits, in hex or binary")
    given = pasted_row("", reading.word, question.row.engine)
    return Verdict(reading.word == question.row.word, given)


def _decode(question: Question, answer: str) -> Verdict:
    number = re.sub(r"\b(the|an?|int(eger|32)?|float|double)\b|[\s:=()]|^,|,$", "", answer)
    if not number or read_double(number) is None:
        raise NanvizError("give a number, such as -8 or 1.5")
    if same_number(number, question.row.meaning.value):
        return Verdict(True)
    boxer = Boxer(question.row.engine)
    given = boxer.row(boxer.read(number))
    return Verdict(False, given if given.meaning.address is None else None)


def _field(question: Question, answer: str) -> Verdict:
    words = [word for word in answer.split() if word not in ("the", "bit", "bits", "field", "nan")]
    if not words or not words[0].isalpha():
        raise NanvizError("give the name of a field, such as sign")
    name = _OTHER_FIELD_NAMES.get(words[0], words[0])
    return Verdict(question.answer.startswith(name) and (len(name) >= 3 or len(name) == 1))


def _overflow(question: Question, answer: str) -> Verdict:
    said = answer.partition(",")[0]
    if said not in _YES + _NO:
        raise NanvizError("answer yes or no")
    return Verdict((said in _YES) == (question.answer == "yes"))


def _allocations(question: Question, answer: str) -> Verdict:
    said = re.sub(r" (alloc\w*|blocks?)$", "", answer).replace(",", "")
    said = "zero" if said in ("no", "none") else said
    if said in _NUMBER_WORDS:
        said = str(_NUMBER_WORDS.index(said))
    if not re.fullmatch("[0-9]{1,12}", said):
        raise NanvizError("give a count, such as 0 or 3")
    return Verdict(int(said) == int(question.answer))


_MARKERS: dict[str, Callable[[Question, str], Verdict]] = {
    "box": _box,
    "decode": _decode,
    "field": _field,
    "overflow": _overflow,
    "allocations": _allocations,
}
