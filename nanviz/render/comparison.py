"""Every engine's answer, one to a line."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.errors import Failure
from nanviz.explain.diagram import field_role
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.lines import bar, crop, fit, gutter, plain, wrap
from nanviz.render.tokens import ALL_BITS_WIDTH, COMPACT_FIELDS_WIDTH, field_cells
from nanviz.session.comparison import Answer

_ENGINE_WIDTH = 12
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
    most = max((answer.cost.allocations for answer in answers if answer.cost), default=0)
    columns = _plan(answers, width, most)
    legend = "fields" if columns.fields else ""
    titles = (
        f"  {'engine':<{_ENGINE_WIDTH}} {'type':<{columns.type}} {'value':<{columns.value}} "
        f"{'word':<{columns.word}} {legend:<{columns.fields + columns.bar}}"
    )
    if columns.allocations:
        titles += f" {'allocs':>{columns.allocations}} {'bytes':>{columns.bytes}}"
    lines = [Text.assemble((titles, "muted"))]
    for index, (engine, row, cost, failure) in enumerate(answers):
        line = Text.assemble(gutter(index == selected), fit(engine.name, _ENGINE_WIDTH) + " ")
        lines.append(line)
        if row and row.meaning.kind != "invalid":
            line.append_tokens(_word_cells(row, columns) + _cost_cells(cost, most, columns))
            continue
        code, reason = _why_no_value(row, failure)
        line.append(f"{code:<{columns.type}} ", "error")
        if not whole:
            reason = crop(reason, width - len(line) - 1)
        first, *rest = wrap(plain(reason, "muted"), width, first="", rest=" " * len(line))
        line.append_text(first)
        lines += rest
    return lines


def _plan(answers: Sequence[Answer], width: int, most_allocations: int) -> _Columns:
    """Choose column widths. Drop the legend if bars or long values need its room."""
    costs = [answer.cost for answer in answers if answer.cost is not None]
    type_width = max([6, *(len(answer.row.meaning.kind) for answer in answers if answer.row)])
    allocations = max((max(6, len(f"{cost.allocations:,}")) for cost in costs), default=0)
    size = max((max(5, len(f"{cost.bytes:,}")) for cost in costs), default=0)
    word = max([4, *(len(_short_hex(answer.row)) for answer in answers if answer.row)])
    has_bars = most_allocations > 1
    taken = _ENGINE_WIDTH + type_width + word + allocations + size
    room = width - taken - (8 if costs else 7) - has_bars
    longest = max((len(answer.row.meaning.brief) for answer in answers if answer.row), default=0)
    has_legend = not has_bars and longest <= room - _LEGEND_WIDTH
    fields = COMPACT_FIELDS_WIDTH if width >= ALL_BITS_WIDTH else _LEGEND_WIDTH * has_legend
    room -= fields
    bars = min(30, room // 2) * has_bars
    return _Columns(type_width, min(room - bars, 44), word, fields, bars, allocations, size)


def _word_cells(row: Row, columns: _Columns) -> list[tuple[str, str]]:
    meaning = row.meaning
    value = "an unlikely address" if row.why_unlikely else meaning.abbreviated(columns.value)
    cells = [
        (f"{meaning.kind:<{columns.type}} ", _TYPE_ROLES.get(meaning.kind, "")),
        (fit(value, columns.value) + " ", "muted" if row.why_unlikely else ""),
        *_coloured_hex(row, columns.word),
        (" ", ""),
    ]
    if columns.fields == _LEGEND_WIDTH:
        return cells + _legend(row)
    return cells + field_cells(row.fields, columns.fields) if columns.fields else cells


def _cost_cells(cost: Cost | None, most: int, columns: _Columns) -> list[tuple[str, str]]:
    if cost is None:
        return []
    drawn = bar(cost.allocations / most, columns.bar) if columns.bar else ""
    figures = f" {cost.allocations:>{columns.allocations},} {cost.bytes:>{columns.bytes},}"
    return [(drawn + figures, "accent" if cost.allocations else "muted")]


def _why_no_value(row: Row | None, failure: Failure | None) -> tuple[str, str]:
    if failure:
        return failure.code, failure.message
    return "invalid", row.engine.layout.reason(row.word) if row else ""


def _short_hex(row: Row) -> str:
    """The upper half of a 128-bit word is a small tag, so only its last two digits are kept."""
    if row.engine.width <= WORD_BITS:
        return row.hex
    return f"…{(row.word >> WORD_BITS) & 0xFF:02x}{row.word & WORD_MASK:016x}"


def _coloured_hex(row: Row, width: int) -> list[tuple[str, str]]:
    """Each digit takes the colour of a tag that it overlaps, or else of its main field."""
    fields = row.fields

    def role(low: int) -> str:
        inside = [field for field in fields if field.low <= low + 3 and field.high >= low]
        return field_role(max(inside, key=lambda f: (f.name == "tag", f.width)).name)

    text = _short_hex(row)
    digits = text.removeprefix("0x").removeprefix("…")
    cells = [(digit, role(4 * (len(digits) - 1 - at))) for at, digit in enumerate(digits)]
    return [(text.removesuffix(digits), "muted"), *cells, (" " * (width - len(text)), "")]


def _legend(row: Row) -> list[tuple[str, str]]:
    cells = [(_ABBREVIATIONS.get(f.name, f.name[0]) + " ", field_role(f.name)) for f in row.fields]
    if sum(len(text) for text, _ in cells) > _LEGEND_WIDTH + 1:
        cells = [(text[0] + " ", role) for text, role in cells]
    cells[-1] = (cells[-1][0].rstrip(), cells[-1][1])
    return [*cells, (" " * (_LEGEND_WIDTH - sum(len(text) for text, _ in cells)), "")]
