"""A word's diagram, and calculations in binary, as Rich text."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.codec.word import Field, Span, hex_word, mask, split
from nanviz.explain.diagram import NO_MARKS, Marks, diagram_runs, field_role, halves
from nanviz.explain.step import BoardRow
from nanviz.explain.workings import Working
from nanviz.render.lines import from_runs, plain, wrap

_ROOM_FOR_HEX = 20
_LABEL_WIDTH = 5


def diagram(fields: Sequence[Field], marks: Marks = NO_MARKS, blank: str = "") -> list[Text]:
    """With `blank`, that character stands in for every bit."""
    return [from_runs(line) for line in diagram_runs(fields, marks, blank)]


def column_sum(rows: Sequence[tuple[str, int]], spans: tuple[Span, ...], marked: int) -> list[Text]:
    """Labelled numbers under one ruler, bit under bit. The last is the result."""
    lines: list[Text] = []
    for index, (label, number) in enumerate(rows):
        is_result = index == len(rows) - 1
        drawn = diagram(split(number, spans), Marks(marked if is_result else 0))
        # Of a 128-bit word, the upper half has the tag that is being tested.
        ruler, bits = drawn[:2]
        if label == "carry":
            bits = plain(bits.plain.replace("0", " "), "muted")
        bits.highlight_regex("0+(?=.* )", "faint")
        if not lines:
            lines.append(Text(" " * _LABEL_WIDTH) + ruler)
        lead = plain(f" {label:>{_LABEL_WIDTH}}", "accent" if is_result else "muted")
        lines.append(lead + bits[1:])
    return lines


def board_lines(rows: Sequence[BoardRow], width: int, indent: int = 2) -> list[Text]:
    """Significands with their points in line. For a long one, the indent and the notes give way."""
    lead = max(len(row.lead) for row in rows) + 1
    kept = max(len(row.kept) for row in rows)
    extra = max(len(row.extra) for row in rows)
    powers = [f" × 2^{row.power}" for row in rows]
    lines = [
        Text.assemble(
            (f"{row.lead:<{lead}}", "muted"),
            (row.kept.rjust(kept), "fraction"),
            (f" {row.extra:<{extra}}" if extra else "", "sign"),
            (power.ljust(max(map(len, powers))), "exponent"),
        )
        for row, power in zip(rows, powers, strict=True)
    ]
    indent = max(1, min(indent, width - len(lines[0]) - 1))
    for line in lines:
        line.pad_left(indent)
    if all(len(line) + len(row.note) + 3 <= width for line, row in zip(lines, rows, strict=True)):
        for line, row in zip(lines, rows, strict=True):
            line.append(f"  {row.note}", "muted")
    for line in lines:
        line.rstrip()
    return lines


def working_lines(working: Working, title: str, fields: Sequence[Field], width: int) -> list[Text]:
    """A calculation in binary. Of a 128-bit word, only the half that it is about is shown."""
    lines = [Text(), *wrap(Text.assemble((f"{title}: ", "strong"), working.caption), width)]
    _, operand = working.rows[1]
    parts = [half for half in halves(fields) if operand & mask(half[0].high, half[-1].low)]
    for half in parts or halves(fields)[-1:]:
        lines += [_row(label, value, half, width) for label, value in working.rows]
    return lines


def _row(label: str, value: int, fields: Sequence[Field], width: int) -> Text:
    """One number of a calculation, cut at the word's own field boundaries."""
    line = Text.assemble((f"  {label:<7}", "muted"))
    for field in fields:
        digits = f"{(value & mask(field.high, field.low)) >> field.low:0{field.width}b}"
        line.append(digits + " ", field_role(field.name) if label == "word" else "")
    if label != "word":
        line.highlight_regex("0+", "muted")
    if width >= line.cell_len + _ROOM_FOR_HEX:
        top, bottom = fields[0].high, fields[-1].low
        line.append(
            " " + hex_word((value & mask(top, bottom)) >> bottom, top - bottom + 1), "muted"
        )
    line.truncate(width)
    return line
