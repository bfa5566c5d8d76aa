"""All 64 bits in under 80 columns: a ruler, the bits, and a label under each field."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from nanviz.codec.payloads import Working
from nanviz.codec.word import WORD_BITS, Field, hex_word
from nanviz.render.lines import wrap
from nanviz.render.palette import field_role

MARGIN = 2
_LONGEST_UNBROKEN_FIELD = 16


class Marks(NamedTuple):
    changed: int = 0
    """A mask of the bits to mark."""
    cursor: int | None = None
    field: str = ""


NO_MARKS = Marks()


def bit_columns(fields: Sequence[Field]) -> dict[int, int]:
    """The column of each bit, with a gap after each field and between the bytes of a long one."""
    columns, column = {}, MARGIN
    for field in fields:
        for bit in range(field.high, field.low - 1, -1):
            columns[bit] = column
            ends_byte = bit % 8 == 0 and field.width > _LONGEST_UNBROKEN_FIELD
            column += 2 if bit == field.low or ends_byte else 1
    return columns


def diagram(fields: Sequence[Field], marks: Marks = NO_MARKS, blank: str = "") -> list[Text]:
    """With `blank`, that character stands in for every bit."""
    columns = bit_columns(fields)
    return [
        _ruler(fields, columns, marks.cursor),
        _bits(fields, columns, marks, blank),
        _labels(fields, columns, marks.field),
    ]


def working_lines(working: Working, title: str, fields: Sequence[Field], width: int) -> list[Text]:
    """A calculation in binary, with each row cut at the word's own field boundaries."""
    lines = [Text(), *wrap(Text.assemble((f"{title}: ", "strong"), working.caption), width)]
    for label, value in working.rows:
        digits = f"{value:064b}"
        line = Text.assemble((f"  {label:<7}", "muted"))
        for field in fields:
            piece = digits[WORD_BITS - 1 - field.high : WORD_BITS - field.low]
            line.append(piece + " ", field_role(field.name) if label == "word" else "")
        if label != "word":
            line.highlight_regex("0+", "muted")
        if width >= line.cell_len + 20:
            line.append(" " + hex_word(value), "muted")
        lines.append(line)
    return lines


def _ruler(fields: Sequence[Field], columns: dict[int, int], cursor: int | None) -> Text:
    cells = [" "] * (columns[0] + 4)

    def place(label: str, start: int) -> None:
        if not "".join(cells[start - 1 : start + len(label) + 1]).strip():
            cells[start : start + len(label)] = label

    def number(bit: int, ends_run: bool) -> None:
        place(str(bit), columns[bit] - (len(str(bit)) - 1) * ends_run)

    if cursor is not None:
        place(f"▾{cursor}", columns[cursor])
    number(WORD_BITS - 1, ends_run=fields[0].width == 1)
    number(0, ends_run=True)
    for field in fields:
        number(field.high, ends_run=field.width == 1)
    for bit in range(WORD_BITS - 2, 0, -1):
        if columns[bit] - columns[bit + 1] == 2:
            number(bit, ends_run=False)
    for field in fields:
        number(field.low, ends_run=True)
    line = Text.assemble(("".join(cells).rstrip(), "muted"))
    if cursor is not None:
        line.stylize("accent", columns[cursor], columns[cursor] + 1 + len(str(cursor)))
    return line


def _bits(fields: Sequence[Field], columns: dict[int, int], marks: Marks, blank: str) -> Text:
    cells = [" "] * (columns[0] + 1)
    for field in fields:
        for bit in range(field.low, field.high + 1):
            cells[columns[bit]] = blank or "01"[field.value >> bit - field.low & 1]
    line = Text("".join(cells))
    for field in fields:
        span = columns[field.high], columns[field.low] + 1
        line.stylize(field_role(field.name), *span)
        if field.name == marks.field:
            line.stylize("pointed", *span)
    for bit, column in columns.items() if marks.changed else ():
        if marks.changed >> bit & 1:
            line.stylize("marked", column, column + 1)
    if marks.cursor is not None:
        line.stylize("pointed", columns[marks.cursor], columns[marks.cursor] + 1)
    return line


def _labels(fields: Sequence[Field], columns: dict[int, int], highlight: str) -> Text:
    line = Text(" " * MARGIN)
    for field in fields:
        room = columns[field.low] - columns[field.high] + 1
        start = len(line)
        line.append(_label(field, room), field_role(field.name))
        if field.name == highlight:
            line.stylize("marked", start, len(line))
        line.append(" ")
    return line


def _label(field: Field, room: int) -> str:
    if room >= len(field.name) + 2:
        name = f" {field.name} " if room >= len(field.name) + 6 else field.name
        return f"└{name.center(room - 2, '─')}┘"
    return short_label(field, room)


def short_label(field: Field, room: int) -> str:
    """The field's name, or its initial. The last field may run on, as nothing follows it."""
    return (field.name if room >= len(field.name) or field.low == 0 else field.name[0]).ljust(room)
