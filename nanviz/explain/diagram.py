"""Every bit of a word in under 80 columns: a ruler, the bits, and a label under each field.

A word of 128 bits is drawn as two halves, one above the other, and one of up to 16 is spread out,
with every bit numbered.
"""

from collections.abc import Sequence
from typing import NamedTuple

from nanviz.codec.word import WORD_BITS, Field, mask
from nanviz.explain.canvas import Canvas, Line, joined

MARGIN = 2
LINES_TO_A_HALF = 3

_WIDEST = 80
_MOST_BITS_SPREAD = 16
_SPREAD = 3
_LONGEST_UNBROKEN_FIELD = 16
_FIELD_ROLES = {"box": "tag", "upper": "tag", "offset": "exponent", "segment": "quiet"}
_FIELD_ROLES |= {name: name for name in ("sign", "exponent", "quiet", "tag", "fraction", "unused")}


class Marks(NamedTuple):
    changed: int = 0
    """A mask of the bits to mark."""
    cursor: int | None = None
    field: str = ""


NO_MARKS = Marks()


def field_role(name: str) -> str:
    """A field with a name of its own, such as "address", is drawn as a payload."""
    return _FIELD_ROLES.get(name, "payload")


def diagram_runs(fields: Sequence[Field], marks: Marks = NO_MARKS, blank: str = "") -> list[Line]:
    """With `blank`, that character stands in for every bit."""
    lines = []
    for half in halves(fields):
        columns = _columns(half)
        lines.append(_ruler(half, columns, marks.cursor))
        lines.append(_bits(half, columns, marks, blank))
        lines.append(_labels(half, columns, marks.field))
    return lines


def halves(fields: Sequence[Field]) -> list[Sequence[Field]]:
    """The fields in rows of at most 64 bits. One that lies across the middle is cut in two."""
    top = fields[0].high
    if top < WORD_BITS:
        return [fields]
    return [_between(fields, top, WORD_BITS), _between(fields, WORD_BITS - 1, 0)]


def bit_places(fields: Sequence[Field]) -> dict[int, tuple[int, int]]:
    """The column and the line of each bit in the diagram."""
    return {
        bit: (column, index * LINES_TO_A_HALF + 1)
        for index, half in enumerate(halves(fields))
        for bit, column in _columns(half).items()
    }


def short_label(field: Field, room: int, is_last: bool) -> str:
    """The field's name, or its initial. The last field may run on, as nothing follows it."""
    return (field.name if room >= len(field.name) or is_last else field.name[0]).ljust(room)


def _between(fields: Sequence[Field], top: int, bottom: int) -> list[Field]:
    pieces = []
    for field in fields:
        high, low = min(field.high, top), max(field.low, bottom)
        if high >= low:
            value = ((field.value << field.low) & mask(high, low)) >> low
            pieces.append(Field(field.name, high, low, value))
    return pieces


def _columns(fields: Sequence[Field], part_bytes: bool = True) -> dict[int, int]:
    """The column of each bit, with a gap after each field and between the bytes of a long one."""
    columns: dict[int, int] = {}
    column = MARGIN
    if _is_spread(fields):
        for field in fields:
            room = _spread_room(field)
            last = column + (room - 1 + _SPREAD * (field.width - 1)) // 2
            columns |= {field.low + at: last - _SPREAD * at for at in range(field.width)}
            column += room + 1
        return columns
    for field in fields:
        for bit in range(field.high, field.low - 1, -1):
            columns[bit] = column
            ends_byte = part_bytes and bit % 8 == 0 and field.width > _LONGEST_UNBROKEN_FIELD
            column += 2 if bit == field.low or ends_byte else 1
    return _columns(fields, part_bytes=False) if part_bytes and column > _WIDEST else columns


def _is_spread(fields: Sequence[Field]) -> bool:
    return fields[0].high < _MOST_BITS_SPREAD


def _spread_room(field: Field) -> int:
    """Enough for its bits, and for its whole name between two corners."""
    return max(_SPREAD * field.width, len(field.name) + 2)


def _ruler(fields: Sequence[Field], columns: dict[int, int], cursor: int | None) -> Line:
    """Number as many bits as there is room for, the most useful first."""
    top, bottom = fields[0].high, fields[-1].low
    canvas = Canvas(columns[bottom] + 5)
    canvas.put(0, 0, " " * columns[bottom], "muted")

    def number(bit: int, ends_run: bool) -> None:
        start = columns[bit] - (len(str(bit)) - 1 if ends_run else 0)
        canvas.label(start, 0, str(bit), "muted")

    if cursor in columns:
        canvas.label(columns[cursor], 0, f"▾{cursor}", "accent")
    number(top, ends_run=fields[0].width == 1 or _is_spread(fields))
    number(bottom, ends_run=True)
    for field in fields:
        number(field.high, ends_run=field.width == 1 or _is_spread(fields))
    for bit in range(top - 1, bottom, -1):
        if columns[bit] - columns[bit + 1] > 1:
            number(bit, ends_run=_is_spread(fields))
    for field in fields:
        number(field.low, ends_run=True)
    return canvas.lines()[0]


def _bits(fields: Sequence[Field], columns: dict[int, int], marks: Marks, blank: str) -> Line:
    cells = [(" " * columns[fields[0].high], "")]
    for field in fields:
        role = field_role(field.name) + (" pointed" if field.name == marks.field else "")
        for bit, digit in zip(
            range(field.high, field.low - 1, -1), f"{field.value:0{field.width}b}", strict=True
        ):
            marked = " marked" if (marks.changed >> bit) & 1 else ""
            pointed = " pointed" if bit == marks.cursor else ""
            cells.append((blank or digit, role + marked + pointed))
            if gap := columns.get(bit - 1, columns[bit] + 1) - columns[bit] - 1:
                cells.append((" " * gap, "" if bit == field.low else role))
    return joined(cells)


def _labels(fields: Sequence[Field], columns: dict[int, int], highlight: str) -> Line:
    line = [(" " * MARGIN, "")]
    for field in fields:
        room = columns[field.low] - columns[field.high] + 1
        room = _spread_room(field) if _is_spread(fields) else room
        label = _label(field, room, field is fields[-1])[: _WIDEST - columns[field.high]]
        marked = " marked" if field.name == highlight else ""
        line += [(label, field_role(field.name) + marked), (" ", "")]
    return line[:-1]


def _label(field: Field, room: int, is_last: bool) -> str:
    if room >= len(field.name) + 2:
        name = f" {field.name} " if room >= len(field.name) + 6 else field.name
        return f"└{name.center(room - 2, '─')}┘"
    return short_label(field, room, is_last)
