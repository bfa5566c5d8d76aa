"""Every engine's answer, one to a line."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.explain.canvas import Line
from nanviz.explain.diagram import field_role
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.cache_lines import cache_strips
from nanviz.render.columns import Column, room_after, table
from nanviz.render.float_tables import format_columns
from nanviz.render.lines import bar, crop, fit, gutter, plain, wrap
from nanviz.render.tokens import ALL_BITS_WIDTH, COMPACT_FIELDS_WIDTH, field_cells
from nanviz.session.comparison import Answer

_ENGINE_WIDTH = 12
_LEAST_TYPE_WIDTH = 6
_LONGEST_BAR = 30
_USUAL_VALUE_WIDTH = 24
_LEGEND_WIDTH = 13
_ABBREVIATIONS = {"tag": "tag", "payload": "pay", "fraction": "frac", "address": "addr"}
_TYPE_ROLES = {"int": "good", "bignum": "accent", "float": "exponent"}
_WIDEST_TOTAL = 10
_LONGEST_WALK_BAR = 24


def compare_table(
    answers: Sequence[Answer], width: int, selected: int | None = None, whole: bool = False
) -> list[Text]:
    """A header, then the answers. With `whole`, what is long goes on, instead of being cut."""
    are_formats = all(answer.engine.layout.is_float_format for answer in answers)
    engines = _engines(answers, least=0 if are_formats else _ENGINE_WIDTH)
    room = room_after([engines], width)
    carried_on: list[list[Text]] = [[] for _ in answers]
    if any(answer.collection for answer in answers):
        if len({answer.engine.name for answer in answers}) == 1:
            return table(_collector_columns(answers, width - 3), selected)
        columns = _collector_columns(answers, room)
    elif are_formats:
        columns, carried_on = format_columns(answers, width, room, whole)
    elif any(answer.walk for answer in answers):
        columns = _walk_columns(answers, room)
    else:
        columns = _word_columns(answers, width, room)
    header, *drawn = table([engines, *columns], selected)
    lines = [header]
    for index, answer in enumerate(answers):
        if _sound_row(answer):
            lines += [drawn[index], *carried_on[index]]
        else:
            name = fit(answer.engine.name, engines.width)
            lines += _no_value(Text.assemble(gutter(index == selected), name), answer, width, whole)
    return lines


def bit_table(answers: Sequence[Answer], width: int, selected: int | None = None) -> list[Text]:
    """Each answer's low 64 bits, one above the other, so that the eye can run down a column."""
    columns, gap = [_engines(answers, title="")], 1 if width >= ALL_BITS_WIDTH else 0
    for top in range(WORD_BITS - 1, 0, -8):
        title = str(top) if top > 7 else "7      0"
        columns.append(Column(title, (_byte(each.row, top) for each in answers), least=8, gap=gap))
    return table(columns, selected)


def lines_table(answers: Sequence[Answer], width: int, selected: int | None) -> list[Text]:
    """A legend, then the cache lines that each engine read. At least one must have read some."""
    engines = _engines(answers, title="")
    legend, strips = cache_strips([each.walk for each in answers], room_after([engines], width))
    return table([engines, Column(legend, strips)], selected)


def _engines(
    answers: Sequence[Answer], title: str = "engine", least: int = _ENGINE_WIDTH
) -> Column:
    return Column(title, (each.engine.name for each in answers), least=least, most=_ENGINE_WIDTH)


def _sound_row(answer: Answer) -> Row | None:
    return answer.row if answer.row and answer.row.meaning.kind != "invalid" else None


def _no_value(lead: Text, answer: Answer, width: int, whole: bool) -> list[Text]:
    """An error, or an invalid word, and the reason for it."""
    if answer.failure:
        code, reason = answer.failure.code, answer.failure.message
    else:
        code, reason = "invalid", answer.engine.layout.reason(answer.row.word) if answer.row else ""
    lead.append(f" {code:<{_LEAST_TYPE_WIDTH}} ", "error")
    if not whole:
        reason = crop(reason, width - lead.cell_len - 1)
    first, *rest = wrap(plain(reason, "muted"), width, first="", rest=" " * lead.cell_len)
    return [lead + first, *rest]


def _byte(row: Row | None, top: int) -> Line:
    if row is None or top >= row.engine.width + 7:
        return []
    cells = []
    for bit in range(top, top - 8, -1):
        name = next(field.name for field in row.fields if field.low <= bit)
        if (row.word >> bit) & 1:
            cells.append(("1", f"{field_role(name)} strong"))
        else:
            cells.append(
                ("0" if bit < row.engine.width else " ", "tag" if name == "tag" else "faint")
            )
    return cells


def _walk_columns(answers: Sequence[Answer], room: int) -> list[Column]:
    """What it cost to build a vector and walk it."""
    totals = (each.row.meaning.abbreviated(_WIDEST_TOTAL) if each.row else "" for each in answers)
    columns = [Column("value", totals, most=_WIDEST_TOTAL, gap=2)]
    costs = [answer.cost or Cost() for answer in answers]
    measures = (
        ("bytes", "exponent", [cost.bytes for cost in costs]),
        ("allocations", "accent", [cost.allocations for cost in costs]),
        ("64-byte lines", "payload", [answer.cache_lines or 0 for answer in answers]),
    )
    return columns + _bar_columns(measures, room - columns[0].width)


def _collector_columns(answers: Sequence[Answer], room: int) -> list[Column]:
    """All three free the same objects, and differ in the work and in what they leave."""
    done = [answer.collection for answer in answers]
    kinds = Column("collector", (each.kind if each else "" for each in done), gap=2)
    measures = (
        ("words read", "payload", [each.words_read if each else 0 for each in done]),
        ("written", "accent", [each.words_written if each else 0 for each in done]),
        ("bytes moved", "exponent", [each.bytes_moved if each else 0 for each in done]),
        ("holes left", "sign", [each.holes if each else 0 for each in done]),
    )
    return [kinds, *_bar_columns(measures, room - kinds.width - 2)]


def _bar_columns(measures: Sequence[tuple[str, str, list[int]]], room: int) -> list[Column]:
    """A measure is a title, a role and its counts. Each has a scale of its own."""
    figures = sum(len(f"{max(counts):,}") + 3 for _, _, counts in measures)
    length, columns = max(1, min(_LONGEST_WALK_BAR, (room - figures) // len(measures))), []
    for title, role, counts in measures:
        most = max(1, *counts)
        digits = len(f"{most:,}")
        cells = ([(f"{n:>{digits},} ", ""), (bar(n / most, length), role)] for n in counts)
        columns.append(Column(title, cells, gap=2))
    return columns


def _word_columns(answers: Sequence[Answer], width: int, room: int) -> list[Column]:
    """Digits come before bars, and both before the legend."""
    rows = list(map(_sound_row, answers))
    kinds = [row.meaning.kind if row else "" for row in rows]
    types = Column("type", ([(k, _TYPE_ROLES.get(k, ""))] for k in kinds), least=_LEAST_TYPE_WIDTH)
    words = Column("word", (_coloured_hex(row) if row else "" for row in rows))
    costs = list(map(_cost, answers))
    figures = []
    if any(answer.cost is not None for answer in answers):
        roles = ["accent" if cost.allocations else "muted" for cost in costs]
        for title, counts in zip(("allocs", "bytes"), zip(*costs, strict=True), strict=True):
            cells = ([(f"{n:,}", role)] for n, role in zip(counts, roles, strict=True))
            figures.append(Column(title, cells, right=True))

    most = max(cost.allocations for cost in costs)
    room -= sum(column.width + 1 for column in (types, words, *figures)) + (0 if figures else 1)
    longest = max(len(_value(row, width)) if row else 0 for row in rows)
    if width >= ALL_BITS_WIDTH:
        fields = COMPACT_FIELDS_WIDTH
    else:
        fields = 0 if most > 1 or longest > room - _LEGEND_WIDTH else _LEGEND_WIDTH
    room -= fields + (1 if most > 1 else 0)
    # A value that could not be shown whole even with no bars takes only half of the room.
    bars = (
        min(_LONGEST_BAR, room // 2, room - longest if longest <= room else room) if most > 1 else 0
    )
    size = min(room - bars, max(longest, _USUAL_VALUE_WIDTH))

    values = Column("value", (_value_cell(row, size) if row else "" for row in rows), least=size)
    drawn = (
        [*_fields(row, fields), (bar(cost.allocations / most, bars) if bars else "", "accent")]
        for row, cost in zip(rows, costs, strict=True)
    )
    return [types, values, words, Column("fields" if fields else "", drawn), *figures]


def _cost(answer: Answer) -> Cost:
    """What the arithmetic allocated or, for a literal that needs a block, that block."""
    block = answer.row.meaning.block if answer.row else None
    if block and block.origin == "reader" and answer.cost == Cost():
        return Cost(1, block.size)
    return answer.cost or Cost()


def _value(row: Row, width: int) -> str:
    """The value, or where the word points, or else the engine's name for such a word."""
    if row.why_unlikely:
        return "an unlikely address"
    meaning = row.meaning
    if meaning.value is None and meaning.address is None:
        return f"{row.term} {meaning.details}".rstrip()
    return meaning.abbreviated(width)


def _value_cell(row: Row, width: int) -> Line:
    is_only_a_name = row.meaning.value is None and not row.meaning.address
    return [
        (crop(_value(row, width), width), "muted" if is_only_a_name or row.why_unlikely else "")
    ]


def _coloured_hex(row: Row) -> Line:
    """Each digit takes the colour of a tag that it overlaps, or else of its main field."""
    fields = row.fields

    def role(low: int) -> str:
        inside = [field for field in fields if field.low <= low + 3 and field.high >= low]
        return field_role(max(inside, key=lambda f: (f.name == "tag", f.width)).name)

    lead, digits = "0x", row.hex.removeprefix("0x")
    if row.engine.width > WORD_BITS:  # The upper half is a small tag, so two digits will do.
        lead, digits = "…", f"{(row.word >> WORD_BITS) & 0xFF:02x}{row.word & WORD_MASK:016x}"
    cells = [(digit, role(4 * (len(digits) - 1 - at))) for at, digit in enumerate(digits)]
    return [(lead, "muted"), *cells]


def _fields(row: Row | None, width: int) -> Line:
    """Their digits, or with less room only their names."""
    if row is None or width == 0:
        return []
    if width > _LEGEND_WIDTH:
        return field_cells(row.fields, width)
    names = [_ABBREVIATIONS.get(field.name, field.name[0]) for field in row.fields]
    if len(" ".join(names)) > width:
        names = [name[0] for name in names]
    roles = (field_role(field.name) for field in row.fields)
    spaced = [f" {name}" if index else name for index, name in enumerate(names)]
    return [*zip(spaced, roles, strict=True), (" " * (width - len(" ".join(names))), "")]
