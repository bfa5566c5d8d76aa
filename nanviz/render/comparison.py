"""Every engine's answer, one to a line."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.explain.canvas import Line, Run
from nanviz.explain.diagram import field_role
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.answers import ENGINE_WIDTH, engine_cell, no_value_lines
from nanviz.render.field_cells import field_cells
from nanviz.render.float_tables import formats_table
from nanviz.render.lines import bar, fit, from_runs, plain
from nanviz.render.locality import locality_table
from nanviz.render.tokens import ALL_BITS_WIDTH, COMPACT_FIELDS_WIDTH
from nanviz.session.comparison import Answer

_LONGEST_BAR = 30
_USUAL_VALUE_WIDTH = 24
_LEGEND_WIDTH = 13
_ABBREVIATIONS = {"tag": "tag", "payload": "pay", "fraction": "frac", "address": "addr"}
_TYPE_ROLES = {"int": "good", "bignum": "accent", "float": "exponent", "invalid": "error"}


class _Columns(NamedTuple):
    """Widths in cells. A column that is left out has none."""

    type: int
    value: int
    word: int
    fields: int
    bar: int
    allocations: int
    bytes: int


def compare_table(
    answers: Sequence[Answer], width: int, selected: int | None = None, whole: bool = False
) -> list[Text]:
    """A header, then the answers. With `whole`, a long reason is wrapped instead of cut."""
    if all(answer.engine.layout.is_float_format for answer in answers):
        return formats_table(answers, width, selected, whole)
    if any(answer.walk for answer in answers):
        return locality_table(answers, width, selected, whole)
    most = max((_cost(answer).allocations for answer in answers), default=0)
    columns = _plan(answers, width, most)
    legend = "fields" if columns.fields else ""
    titles = (
        f"  {'engine':<{ENGINE_WIDTH}} {'type':<{columns.type}} {'value':<{columns.value}} "
        f"{'word':<{columns.word}} {legend:<{columns.fields + columns.bar}}"
    )
    if columns.allocations:
        titles += f" {'allocs':>{columns.allocations}} {'bytes':>{columns.bytes}}"
    lines = [Text.assemble((titles, "muted"))]
    for index, answer in enumerate(answers):
        line = engine_cell(answer, index == selected)
        if answer.row and answer.row.meaning.kind != "invalid":
            cells = _word_cells(answer.row, columns) + _cost_cells(_cost(answer), most, columns)
            lines.append(line + from_runs(cells))
        else:
            lines += no_value_lines(line, answer, columns.type, width, whole)
    return lines


def bit_table(answers: Sequence[Answer], width: int, selected: int | None = None) -> list[Text]:
    """Each answer's low 64 bits, one above the other, so that the eye can run down a column."""
    gap = " " if width >= ALL_BITS_WIDTH else ""
    tops = range(WORD_BITS - 1, 0, -8)
    ruler = gap.join(f"{top:<8}" for top in tops)[:-1] + "0"
    lines = [plain(" " * (ENGINE_WIDTH + 3) + ruler, "muted")]
    for index, answer in enumerate(answers):
        cells = []
        for bit in reversed(range(WORD_BITS)) if answer.row else ():
            cells += [_bit_cell(answer.row, bit), ("" if bit % 8 else gap, "")]
        lines.append(engine_cell(answer, index == selected) + from_runs(cells))
    return lines


def _bit_cell(row: Row | None, bit: int) -> Run:
    if row is None or bit >= row.engine.width:
        return " ", ""
    field = next(field for field in row.fields if field.low <= bit)
    if (row.word >> bit) & 1:
        return "1", f"{field_role(field.name)} strong"
    return "0", "tag" if field.name == "tag" else "faint"


def _cost(answer: Answer) -> Cost:
    """What the arithmetic allocated or, for a literal that needs a block, that block."""
    block = answer.row.meaning.block if answer.row else None
    if block and block.origin == "reader" and answer.cost == Cost():
        return Cost(1, block.size)
    return answer.cost or Cost()


def _plan(answers: Sequence[Answer], width: int, most_allocations: int) -> _Columns:
    """Choose column widths. Digits come before bars, and both before the legend."""
    rows = [answer.row for answer in answers if answer.row]
    costs = [_cost(answer) for answer in answers if answer.cost is not None]
    type_width = max([6, *(len(row.meaning.kind) for row in rows)])
    allocations = max((max(6, len(f"{cost.allocations:,}")) for cost in costs), default=0)
    size = max((max(5, len(f"{cost.bytes:,}")) for cost in costs), default=0)
    word = max([4, *(len(_short_hex(row)) for row in rows)])
    has_bars = most_allocations > 1
    gaps = (9 if has_bars else 8) if costs else 7
    room = width - (ENGINE_WIDTH + type_width + word + allocations + size + gaps)
    longest = max((len(_value(row, width)) for row in rows), default=0)
    if width >= ALL_BITS_WIDTH:
        fields = COMPACT_FIELDS_WIDTH
    else:
        fields = 0 if has_bars or longest > room - _LEGEND_WIDTH else _LEGEND_WIDTH
    room -= fields
    # A value that could not be shown whole even with no bars takes only half of the room.
    spare = room - longest if longest <= room else room
    bars = min(_LONGEST_BAR, room // 2, spare) if has_bars else 0
    value = min(room - bars, max(longest, _USUAL_VALUE_WIDTH))
    return _Columns(type_width, value, word, fields, bars, allocations, size)


def _value(row: Row, width: int) -> str:
    """The value, or where the word points, or else the engine's name for such a word."""
    if row.why_unlikely:
        return "an unlikely address"
    return row.meaning.abbreviated(width) or row.term


def _word_cells(row: Row, columns: _Columns) -> Line:
    kind = row.meaning.kind
    role = "muted" if row.meaning.value is None and not row.meaning.address else ""
    cells = [
        (f"{kind:<{columns.type}} ", _TYPE_ROLES.get(kind, "")),
        (
            fit(_value(row, columns.value), columns.value) + " ",
            "muted" if row.why_unlikely else role,
        ),
        *_coloured_hex(row, columns.word),
        (" ", ""),
    ]
    if columns.fields == _LEGEND_WIDTH:
        return cells + _legend(row)
    return cells + field_cells(row.fields, columns.fields) if columns.fields else cells


def _cost_cells(cost: Cost, most: int, columns: _Columns) -> Line:
    if not columns.allocations:
        return []
    drawn = bar(cost.allocations / most, columns.bar) if columns.bar else ""
    figures = f" {cost.allocations:>{columns.allocations},} {cost.bytes:>{columns.bytes},}"
    return [(drawn + figures, "accent" if cost.allocations else "muted")]


def _short_hex(row: Row) -> str:
    """The upper half of a 128-bit word is a small tag, so only its last two digits are kept."""
    if row.engine.width <= WORD_BITS:
        return row.hex
    return f"…{(row.word >> WORD_BITS) & 0xFF:02x}{row.word & WORD_MASK:016x}"


def _coloured_hex(row: Row, width: int) -> Line:
    """Each digit takes the colour of a tag that it overlaps, or else of its main field."""
    fields = row.fields

    def role(low: int) -> str:
        inside = [field for field in fields if field.low <= low + 3 and field.high >= low]
        return field_role(max(inside, key=lambda f: (f.name == "tag", f.width)).name)

    text = _short_hex(row)
    digits = text.removeprefix("0x").removeprefix("…")
    cells = [(digit, role(4 * (len(digits) - 1 - at))) for at, digit in enumerate(digits)]
    return [(text.removesuffix(digits), "muted"), *cells, (" " * (width - len(text)), "")]


def _legend(row: Row) -> Line:
    cells = [(_ABBREVIATIONS.get(f.name, f.name[0]) + " ", field_role(f.name)) for f in row.fields]
    if sum(len(text) for text, _ in cells) > _LEGEND_WIDTH + 1:
        cells = [(text[0] + " ", role) for text, role in cells]
    cells[-1] = (cells[-1][0].rstrip(), cells[-1][1])
    return [*cells, (" " * (_LEGEND_WIDTH - sum(len(text) for text, _ in cells)), "")]
