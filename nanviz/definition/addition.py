"""The `[addition]` table of an engine's file: how it tests two ints, adds them, and checks."""

from typing import Literal, NamedTuple, get_args

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Signed
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS
from nanviz.definition.numbers import Overflow

Test = Literal["each", "and", "or", "right", "none", "dispatch"]
Formula = Literal[
    "payloads", "a + b", "a + (b - tag)", "(a - tag) + b", "a + b - tag", "a + (b & ~tag)"
]
Check = Literal["flag", "range", "none"]


class Addition(NamedTuple):
    test: Test
    """How the operands' types are found."""
    right_first: bool
    strings_first: bool
    formula: Formula
    """What is added: the payloads, or the words with their tags still on."""
    check: Check
    """How an overflow is noticed."""
    int_case: Case | None
    """The case of an int that is held in the word."""


def read_addition(table: Table, layout: Layout, overflow: Overflow) -> Addition:
    """What the file leaves out is what a simple VM with this layout would do."""
    table.allow("test", "right_first", "strings_first", "sum", "check")
    case = next(iter(layout.cases_of("int")), None)
    test: Test = table.choice("test", get_args(Test), "each")
    if test == "and" and not (case and case.test.match == case.test.mask):
        raise table.mistake('test = "and" needs an int whose tag is all ones')
    if test == "or" and not (case and case.test.match == 0):
        raise table.mistake('test = "or" needs an int whose tag is all zeros')

    formulas = _formulas(case, layout.width)
    formula = table.choice("sum", get_args(Formula), formulas[0])
    if formula not in formulas:
        raise table.mistake(f"{formula} would not give this layout's int; try {formulas[0]}")

    usual_check: Check = "range" if formula == "payloads" else "flag"
    check = table.choice("check", get_args(Check), "none" if overflow == "wrap" else usual_check)
    if check == "none" and overflow != "wrap":
        raise table.mistake('check = "none" needs overflow = "wrap"')
    if check == "range" and formula != "payloads":
        raise table.mistake('check = "range" needs sum = "payloads"')
    order = table.flag("right_first"), table.flag("strings_first")
    return Addition(test, *order, formula, check, case)


def _formulas(case: Case | None, width: int) -> list[Formula]:
    """Those that work, the simplest first. Words can be added only if the tag is below the int."""
    if case is None or not isinstance(case.payload, Signed) or width > WORD_BITS:
        return ["payloads"]
    if case.payload.low + case.payload.width != width or case.test.mask != 2**case.payload.low - 1:
        return ["payloads"]
    others: list[Formula] = [*get_args(Formula)[2:], "payloads"]
    return others if case.test.match else ["a + b", *others]
