"""Marks one cell. A spreadsheet rewrites what looks like a number or a date, and says nothing.

typed              saved          so
00000101           101            it is still the same word, and is marked
5.5                5,5            it is still the same number, and is marked
3/4                4-Mar          it could have been 4/3 or 3-4, and is unclear
1011000101100011   1.011E+15      its last digits are gone, and it is unclear
"""

import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from nanviz.classroom.answers import UnclearAnswerError, read_value, tidy
from nanviz.classroom.exercises.marking import AnyQuestion, Judgement, mark_answer
from nanviz.classroom.homework.spreadsheet import LOST_DIGITS

_NO_ANSWER = ("", "-", "?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"""
    (?: [0-9]{{1,4}} (?P<mark>[-/.]) [0-9]{{1,2}} (?P=mark) [0-9]{{1,4}}
      | (?: [0-9]{{1,2}} [-/.\ ]+ {_MONTH} | {_MONTH} [-/\ ] [0-9]{{1,4}} ) (?:[-/,\ ]+[0-9]+)?
    )
    (?: [\ t] [0-9]+:.* )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_BINARY_POINT = re.compile(
    r"(?P<whole>-?[01]+)\.(?P<places>[01]+)(?: ?[*×x] ?2\^\(?(?P<power>-?[0-9]{1,4})\)?)?"
)
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[?!]|#N/A|#{3,}|Err:[0-9]+")
# A date that has lost its format is a count of days from 1900. These are the years 2000 to 2099.
_DAY_NUMBERS = range(36_526, 73_051)
_DIGITS_KEPT = 15
_FEWEST_DIGITS_SHOWN = 3


def mark_cell(question: AnyQuestion, cell: str) -> Judgement:
    """Raises `UnclearAnswerError`, as the marker does, and also for what may have been spoilt."""
    if cell in _NO_ANSWER:
        return Judgement(False)
    for spelling in _spellings(cell):
        judgement = None
        with suppress(UnclearAnswerError):
            judgement = mark_answer(question, spelling)
        if judgement and judgement.right:
            return judgement
    for key in question.keys:
        if damage := _damage(spelling, read_value(tidy(key))):
            raise UnclearAnswerError(damage)
    return judgement or mark_answer(question, spelling)  # Which says why it is unclear.


def _spellings(cell: str) -> list[str]:
    """The cell, and then what it was before a spreadsheet dressed it as a number."""
    spellings = [cell]
    if re.fullmatch(r"-?[0-9]{1,3}(?:,[0-9]{3})+(?:\.0+)?|-?[0-9]+\.0+", cell):
        spellings.append(cell.partition(".")[0].replace(",", ""))
    if re.fullmatch(r"-?[0-9]+,[0-9]+", cell):
        spellings.insert(1 if len(spellings) > 1 else len(spellings), cell.replace(",", "."))
    return spellings


def _damage(cell: str, right: Fraction | str | None) -> str:
    """Why a cell that is not right may have been when it was typed."""
    if _DATE.fullmatch(cell):
        return "a spreadsheet made a date of it"
    if _FORMULA_ERROR.fullmatch(cell):
        return "a spreadsheet took it for a formula"
    if LOST_DIGITS.fullmatch(cell):
        return "a spreadsheet dropped its last digits"
    if re.fullmatch(r"\([0-9.]+\)", cell) and right and right == read_value(f"-{cell[1:-1]}"):
        return "a spreadsheet may write a negative in brackets"
    if right == "-0" and cell == "0":
        return "a spreadsheet drops the sign of a zero"
    if right and right == _in_binary(tidy(cell)):
        return "it is the answer if its digits are binary"
    if not isinstance(right, Fraction) or not re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", cell):
        return ""
    if right.denominator > 1 and cell.isdecimal() and int(cell) in _DAY_NUMBERS:
        return "a spreadsheet may have made a date of it"
    return "it may be the answer, rounded" if _is_rounded(cell, right) else ""


def _in_binary(text: str) -> Fraction | None:
    if not (found := _BINARY_POINT.fullmatch(text)):
        return None
    digits, power = found["whole"] + found["places"], int(found["power"] or 0)
    return int(digits, 2) * Fraction(2) ** (power - len(found["places"]))


def _is_rounded(cell: str, right: Fraction) -> bool:
    """A spreadsheet shows few decimals, and turns each digit after the fifteenth to 0."""
    digits = cell.lstrip("-0.").replace(".", "")
    if len(digits) > _DIGITS_KEPT and not digits[_DIGITS_KEPT:].strip("0"):
        # Those digits may be a word's, in binary or in hex.
        spelled = [f"{int(right):{base}}" for base in "bxd"]
        near = Fraction(10) ** (len(digits) - _DIGITS_KEPT)
        if any(text.isdecimal() and abs(int(text) - Fraction(cell)) < near for text in spelled):
            return True
    is_short = "." in cell or len(digits) >= _DIGITS_KEPT
    if not is_short or len(digits) < _FEWEST_DIGITS_SHOWN:
        return False
    last_place = Fraction(10) ** int(Decimal(cell).as_tuple().exponent)
    return abs(Fraction(cell) - right) <= last_place / 2
