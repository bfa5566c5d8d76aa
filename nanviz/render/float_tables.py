"""Floats in columns: every value of one format, and one value in many formats."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.text import Text

from nanviz.codec.floats import FloatFormat
from nanviz.explain.canvas import Line
from nanviz.explain.floats import error_text, true_value
from nanviz.explain.value_table import value_rows
from nanviz.memory.rows import Row
from nanviz.render.columns import Column, table_runs
from nanviz.render.lines import plain
from nanviz.session.comparison import Answer

_CLASS_ROLES = {"normal": "", "subnormal": "payload", "zero": "muted"}
_LEAST_FRACTION = 12


def values_table(format: FloatFormat) -> Iterator[Line]:
    rows = list(value_rows(format))
    roles = [name for name, _, _ in format.spans]
    bits = (list(zip((f" {run}" for run in row.bits), roles, strict=True)) for row in rows)
    classes = ([(row.class_, _CLASS_ROLES.get(row.class_, "accent"))] for row in rows)
    exponents = ("" if row.exponent is None else str(row.exponent) for row in rows)
    columns = [
        Column(" bits", bits, gap=2),
        Column("class", classes, gap=2),
        Column("exponent", exponents, "exponent", right=True, gap=2),
        Column(
            "significand", (row.significand or "" for row in rows), "fraction", right=True, gap=2
        ),
        Column("fraction", (row.fraction or "" for row in rows), right=True, gap=2),
        Column("decimal", (row.decimal for row in rows), "strong"),
    ]
    return ([(" ", ""), *runs] for runs in table_runs(columns))


def format_columns(
    answers: Sequence[Answer], width: int, room: int, whole: bool
) -> tuple[list[Column], list[list[Text]]]:
    """Each format's bits, lined up at the binary point, its value and its error.

    A long fraction is cut or, with `whole`, goes on in further lines, which are given too.
    """
    signs, exponents, fractions = zip(*(_digits(answer.row) for answer in answers), strict=True)
    exact = true_value(answers[0].line)
    errors = [_error(answer.row, exact) for answer in answers]
    before = [Column("s", signs, "sign"), Column("exponent", exponents, "exponent", right=True)]
    after = [
        Column("stored", (answer.row.meaning.brief if answer.row else "" for answer in answers)),
        Column(
            "error" if any(errors) else "",
            ([(error, "good" if error == "exact" else "accent")] for error in errors),
        ),
    ]
    room -= sum(column.width + 1 for column in before)
    indent = " " * (width - room - 1)
    size = max(_LEAST_FRACTION, room - sum(column.width + 1 for column in after))
    firsts = (digits[:size] if whole else digits for digits in fractions)
    rests = [
        [
            plain(indent + digits[at : at + size], "fraction")
            for at in range(size, len(digits), size)
        ]
        if whole
        else []
        for digits in fractions
    ]
    return [*before, Column("fraction", firsts, "fraction", most=size), *after], rests


def _digits(row: Row | None) -> tuple[str, str, str]:
    """Of the sign, the exponent and the fraction."""
    if row is None:
        return "", "", ""
    format = row.layout.float_format
    sign, exponent, fraction = format.split(row.word)
    return (
        str(sign) if format.signed else "",
        f"{exponent:0{format.exponent_bits}b}",
        f"{fraction:0{format.fraction_bits}b}",
    )


def _error(row: Row | None, exact: Fraction | None) -> str:
    value = row.meaning.value if row else None
    return error_text(value, exact) if isinstance(value, float) else ""
