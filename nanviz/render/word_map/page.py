"""An engine's map: the picture that suits it, with a marker at the selected word."""

import math
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.canvas import Line
from nanviz.explain.census.chart import Chart
from nanviz.explain.census.holdings import Holding, amount, percentage
from nanviz.memory.rows import Row
from nanviz.render.columns import Column, room_after, table, table_runs
from nanviz.render.lines import crop, from_runs, gutter, heading, plain, wrap
from nanviz.render.word_map.line import SHADES, SIGNS, Marker, line_picture
from nanviz.render.word_map.marks import STACKED, UNUSED, USED, meter, role_of
from nanviz.render.word_map.tree import tree_picture

_ALL_ON_THE_HEAP = "No number fits in a word, so even 1 needs a pointer and a block."
_LONGEST_NAME = 14
_LONGEST_VALUE = 24
_SHORT_LEGEND = 3
_WIDEST_PICTURE = 160


class Map(NamedTuple):
    lines: list[Text]
    header_rows: int = 0
    cursor: int | None = None
    """If the picture is a list, the selected word's line, counted from below the header."""


def map_page(chart: Chart, row: Row | None, width: int) -> list[Text]:
    title = f"Map of {chart.layout.name}"
    return [heading(title, chart.summary, width), *map_picture(chart, row, width).lines]


def map_picture(chart: Chart, row: Row | None, width: int) -> Map:
    width = min(width, _WIDEST_PICTURE)
    marker = Marker(row.word, _value_of(row)) if row else None
    moral = ""
    if row and chart.with_additions and row.layout is row.engine.added:
        chart = chart.with_additions
        moral = f"* is nanviz's addition, in words that {row.engine.name} itself never makes."
    if chart.line:
        lines = line_picture(chart.line, marker, width - 2)
        lines += [*_legend(chart, width), *wrap(plain(moral or chart.line.moral, "muted"), width)]
        return Map(lines)
    picture = _tree(chart, marker, width) if chart.tree else _list(chart, marker, width)
    if ({holding.kind for holding in chart.holdings} & {"int", "float", "pointer"}) == {"pointer"}:
        moral = moral or _ALL_ON_THE_HEAP
    if moral:
        picture.lines.extend(wrap(plain(moral, "muted"), width, "  ", "  "))
    if marker:
        header = picture.lines[0]
        name = crop(f"▸ {marker.name}", width - len(header) - 3)
        header.append(" " * (width - len(header) - cell_len(name) - 2)).append(name, "accent")
    return picture


def _value_of(row: Row) -> str:
    meaning = row.meaning
    value = "" if meaning.value is None else meaning.abbreviated(_LONGEST_VALUE)
    return crop(value or row.term, _LONGEST_VALUE)


def _legend(chart: Chart, width: int) -> list[Text]:
    """Each holding's size, largest first. A long legend gives one figure each in place of two."""
    found = sorted(chart.holdings, key=lambda holding: -holding.size)
    shares = [percentage(holding.size, chart.layout.width) for holding in found]
    amounts = [amount(holding.size) for holding in found]
    lines = _columns(found, amounts, shares, width)
    if len(lines) <= _SHORT_LEGEND:
        return lines if len(lines) == _SHORT_LEGEND else [Text(), *lines]
    either = [share if "≈" in n and share else n for n, share in zip(amounts, shares, strict=True)]
    return _columns(found, either, [""] * len(found), width)


def _columns(found: list[Holding], figures: list[str], notes: list[str], width: int) -> list[Text]:
    """In as few rows as fit."""
    entries = list(zip(found, figures, notes, strict=True))
    for rows in range(1, len(entries) + 1):
        columns = [_column(entries[top : top + rows]) for top in range(0, len(entries), rows)]
        lines = [
            Text(" ") + Text("   ").join(filter(None, cells)) for cells in zip_longest(*columns)
        ]
        if lines[0].cell_len < width:
            break
    return lines


def _column(entries: list[tuple[Holding, str, str]]) -> list[Text]:
    found, figures, notes = zip(*entries, strict=True)
    names = ([(f"{_swatch(holding)} ", role_of(holding)), *_name(holding)] for holding in found)
    columns = [Column("", names), Column("", figures, right=True)]
    longest = max(map(len, notes))
    columns += [Column("", (note.ljust(longest) for note in notes), "muted")] if longest else []
    _, *rows = table_runs(columns)
    return list(map(from_runs, rows))


def _swatch(holding: Holding) -> str:
    if holding.kind == "invalid":
        return UNUSED
    return "■" if holding.cases else (SHADES | SIGNS).get(holding.name, USED)


def _tree(chart: Chart, marker: Marker | None, width: int) -> Map:
    leaves = chart.tree
    on_path = (n for n, leaf in enumerate(leaves) if marker and leaf.test.passes(marker.word))
    chosen = next(on_path, None)
    lines = tree_picture(leaves, chart.layout.width, chosen, width)
    others = 2**chart.layout.width - sum(
        2 ** (chart.layout.width - leaf.test.mask.bit_count()) for leaf in leaves
    )
    if others:
        chosen = len(leaves) if marker and chosen is None else chosen
        note = f"any other tag: unused, {percentage(others, chart.layout.width)} of all words"
        lines.append(Text.assemble(gutter(chosen == len(leaves)), (note, "muted")))
    return Map(lines, 1, chosen)


def _list(chart: Chart, marker: Marker | None, width: int) -> Map:
    """Where shares would all be too small to see, bars count bits in place of words."""
    found, bits = chart.holdings, chart.layout.width
    chosen = next((n for n, h in enumerate(found) if marker and marker.word in h.words), None)
    columns = [
        Column("tag", (_tag_of(chart, holding) for holding in found)),
        Column("", map(_name, found)),
        Column("words", (amount(holding.size) for holding in found), least=6, right=True, gap=2),
    ]
    room = room_after(columns, width) - 1
    cells = next(bits >> halvings for halvings in range(8) if bits >> halvings <= room)
    bars = (
        [(meter(math.log2(holding.size) / bits, cells, STACKED), role_of(holding))]
        if holding.kind != "invalid"
        else []
        for holding in found
    )
    lines = table([*columns, Column(f"bits that tell them apart, of {bits}", bars)], chosen)
    return Map(lines, 1, chosen)


def _name(holding: Holding) -> Line:
    return [(crop(holding.name, _LONGEST_NAME), role_of(holding))]


def _tag_of(chart: Chart, holding: Holding) -> str:
    fields = chart.layout.fields(holding.words.first) if holding.cases else ()
    tags = [field for field in fields if field.name == "tag" and field.width <= 32]
    return f"{tags[0].value:#04x}" if tags else ""
