"""Floats in columns: every value of one format, and one value in many formats."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.text import Text

from nanviz.codec.floats import FloatFormat
from nanviz.explain.canvas import Line
from nanviz.explain.floats import error_text, true_value
from nanviz.explain.value_table import ValueRow, value_rows
from nanviz.memory.rows import Row
from nanviz.render.lines import crop, fit, from_runs, gutter, plain, wrap
from nanviz.session.comparison import Answer

_TITLES = ("class", "exponent", "significand", "fraction", "decimal")
_CLASS_ROLES = {"normal": "", "subnormal": "payload", "zero": "muted"}
_LONGEST_NAME = 12
_LEAST_FRACTION = 12


def values_table(format: FloatFormat) -> Iterator[Line]:
    rows = list(value_rows(format))
    cells = [_cells(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(_TITLES, *cells, strict=True)]

    def aligned(texts: Sequence[str]) -> list[str]:
        name, *numbers, decimal = texts
        middle = (text.rjust(size) for text, size in zip(numbers, widths[1:], strict=False))
        return [f"  {text}" for text in (name.ljust(widths[0]), *middle, decimal)]

    titles = "bits".ljust(len(" ".join(rows[0].bits))) + "".join(aligned(_TITLES))
    yield [(f"  {titles}", "muted")]
    for row, texts in zip(rows, cells, strict=True):
        fields = zip(row.bits, format.spans, strict=True)
        bits = [(f" {digits}", name) for digits, (name, _, _) in fields]
        roles = (_CLASS_ROLES.get(row.class_, "accent"), "exponent", "fraction", "", "strong")
        yield [(" ", ""), *bits, *zip(aligned(texts), roles, strict=True)]


def _cells(row: ValueRow) -> tuple[str, ...]:
    return tuple("" if cell is None else str(cell) for cell in row[1:])


def formats_table(
    answers: Sequence[Answer], width: int, selected: int | None, whole: bool
) -> list[Text]:
    """A header, then each format's bits, lined up at the binary point, its value and its error.

    With `whole`, a long fraction or reason goes on over more lines. Otherwise it is cut.
    """
    formats = [answer.engine.layout.float_format for answer in answers]
    values = [answer.row.meaning.brief if answer.row else "" for answer in answers]
    exact = true_value(answers[0].line)
    errors = [_error(answer.row, exact) for answer in answers]
    name_width = min(_LONGEST_NAME, max(len("engine"), *(len(a.engine.name) for a in answers)))
    exponent_width = max(len("exponent"), *(format.exponent_bits for format in formats))
    value_width = max(len("stored"), *map(len, values))
    error_title = "error" if any(errors) else ""
    point = len(f"  {'':{name_width}} s {'':{exponent_width}} ")
    room = width - point - value_width - max(len(error_title), *map(len, errors)) - 3
    longest = max(len("fraction"), *(format.fraction_bits for format in formats))
    room = min(longest, max(_LEAST_FRACTION, room))

    titles = f"  {'engine':{name_width}} s {'exponent':>{exponent_width}} {'fraction':{room}} "
    lines = [plain(f"{titles}{'stored':{value_width}} {error_title}", "muted")]
    for index, answer in enumerate(answers):
        line = from_runs([gutter(index == selected), (fit(answer.engine.name, name_width), "")])
        lines.append(line.append(" "))
        if answer.row is None:
            reason = answer.failure.message if answer.failure else ""
            reason = reason if whole else crop(reason, width - len(line) - 1)
            first, *rest = wrap(plain(reason, "error"), width, first="", rest=" " * len(line))
            line.append_text(first)
            lines += rest
            continue
        format = formats[index]
        sign, exponent, fraction = format.split(answer.row.word)
        digits = f"{fraction:0{format.fraction_bits}b}"
        line.append(str(sign) if format.signed else " ", "sign")
        line.append(f"{exponent:0{format.exponent_bits}b}".rjust(exponent_width + 1), "exponent")
        line.append(f" {fit(digits[:room] if whole else digits, room)} ", "fraction")
        line.append(f"{values[index]:{value_width}} ")
        line.append(errors[index], "good" if errors[index] == "exact" else "accent")
        for start in range(room, len(digits), room) if whole else ():
            lines.append(plain(" " * point + digits[start : start + room], "fraction"))
    return lines


def _error(row: Row | None, exact: Fraction | None) -> str:
    value = row.meaning.value if row else None
    return error_text(value, exact) if isinstance(value, float) else ""
