"""Every word in one bar, and under it the slivers that hold the boxes, enlarged."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.text import Text

from nanviz.explain.word_map.census import amount
from nanviz.explain.word_map.line import Enlargement, Slot, Stretch, WordLine
from nanviz.render.lines import crop
from nanviz.render.word_map.canvas import UNUSED, USED, Canvas, meter, role_of

# The sorts of float lie side by side, so each needs a look of its own where there is no colour.
SHADES = {"subnormal": "▓", "NaN": "▒"}
SIGNS = {"zero": "0", "infinity": "∞"}

_LABEL_ROWS = 2
_MOST_NAMED_CONSTANTS = 2
_LONGEST_EXACT_SCALE = 2**20


class Marker(NamedTuple):
    word: int
    name: str


class _Scale:
    """Runs of words that follow one another, and the cells that each is drawn in."""

    def __init__(self, runs: Sequence[range], cells: Sequence[range]) -> None:
        self.runs, self.cells = runs, cells

    def column(self, word: int) -> int | None:
        for run, cells in zip(self.runs, self.cells, strict=True):
            if word in run:
                return cells[(word - run.start) * len(cells) // _size(run)]
        return None


def line_picture(line: WordLine, marker: Marker | None, width: int) -> list[Text]:
    """`width` is that of the bar."""
    runs = [stretch.words for stretch in line.stretches]
    scale = _Scale(runs, _share_cells([_size(run) for run in runs], width))
    rows = [_landmarks(line, scale, marker, width), _bar(line, scale, width)]
    if line.enlargements:
        rows += _enlargements(line.enlargements, scale, marker, width)
    return [row.line() for row in rows]


def _size(words: range) -> int:
    return words.stop - words.start  # `len` stops at 2^63.


def _share_cells(sizes: list[int], width: int) -> list[range]:
    """In proportion, but at least one cell each. The longest runs give up the difference."""
    total = sum(sizes)
    counts = [max(1, size * width // total) for size in sizes]
    while surplus := sum(counts) - width:
        wants = [size * width / total - count for size, count in zip(sizes, counts, strict=True)]
        able = [index for index, count in enumerate(counts) if count > 1 or surplus < 0]
        chosen = (min if surplus > 0 else max)(able, key=wants.__getitem__)
        counts[chosen] += -1 if surplus > 0 else 1
    return [range(start, stop) for start, stop in pairwise(accumulate(counts, initial=0))]


def _mark(canvas: Canvas, column: int, name: str) -> None:
    """The name goes to the right of the arrow, or to its left if the edge is near."""
    name = crop(name, canvas.width // 3)
    if column + Text(name).cell_len + 2 <= canvas.width:
        canvas.label(column, f"▼ {name}", "accent strong")
    else:
        canvas.label(column - Text(name).cell_len - 1, f"{name} ▼", "accent strong")


def _landmarks(line: WordLine, scale: _Scale, marker: Marker | None, width: int) -> Canvas:
    canvas = Canvas(width)
    if marker and (column := scale.column(marker.word)) is not None:
        _mark(canvas, column, marker.name)
    for name, word in line.landmarks.items():
        if (column := scale.column(word)) is not None:
            ends_there = name.endswith("inf")
            canvas.label(column + 1 - len(name) if ends_there else column, name, "muted")
    return canvas


def _bar(line: WordLine, scale: _Scale, width: int) -> Canvas:
    canvas = Canvas(width)
    for stretch, cells in zip(line.stretches, scale.cells, strict=True):
        if stretch.holding:
            _block(canvas, cells, stretch)
        elif any(zoom.words.start in stretch.words for zoom in line.enlargements):
            canvas.paint(cells.start, "┃" * len(cells), "tag")
        else:
            canvas.paint(cells.start, "│" * len(cells), "muted")
    return canvas


def _block(canvas: Canvas, cells: range, stretch: Stretch) -> None:
    role, label = role_of(stretch.holding), f" {stretch.name} "
    canvas.paint(cells.start, SHADES.get(stretch.name, USED) * len(cells), role)
    if len(label) + 2 > len(cells):
        label = SIGNS.get(stretch.name, "")
    canvas.paint(cells.start + (len(cells) - len(label)) // 2, label, f"{role} marked")


def _enlargements(
    zooms: list[Enlargement], scale: _Scale, marker: Marker | None, width: int
) -> list[Canvas]:
    bracket, pointer, strip = (Canvas(width) for _ in range(3))
    numbers, *labels = (Canvas(width + 1) for _ in range(1 + _LABEL_ROWS))
    middle = width // 2
    places = [range(width)] if len(zooms) == 1 else [range(middle), range(middle + 1, width)]
    for zoom, place in zip(zooms, places, strict=True):
        _bracket(bracket, place, scale.column(zoom.words.start) or 0, _caption(zoom, scale))
        pointer.paint(place.start, f"│{' ' * (len(place) - 2)}│", "tag")
        cells = _cells_of_slots(place, len(zoom.slots))
        for slot, own in zip(zoom.slots, cells, strict=True):
            owner = slot.holdings[0] if slot.holdings else None
            strip.paint(own.start, _filling(slot, len(own)), role_of(owner))
            numbers.label(own.start, _leading_digits(slot, scale), "muted")
        _name_slots(labels, zoom.slots, cells)
        slots = _Scale([slot.words for slot in zoom.slots], cells)
        if marker and (column := slots.column(marker.word)) is not None:
            _mark(pointer, column, marker.name)
    return [bracket, pointer, strip, numbers, *(row for row in labels if not row.is_blank)]


def _cells_of_slots(place: range, slots: int) -> list[range]:
    """Equal shares, with a gap after each but the last. Any that must be narrower come last."""
    share, wider = divmod(len(place) + 1, slots)
    shares = [share + 1] * wider + [share] * (slots - wider)
    edges = accumulate(shares, initial=place.start)
    return [range(start, stop - 1) for start, stop in pairwise(edges)]


def _caption(zoom: Enlargement, scale: _Scale) -> str:
    times = scale.runs[-1].stop // _size(zoom.words)
    factor = f"{times:,}" if times < _LONGEST_EXACT_SCALE else amount(times)
    return f"{zoom.subject}, enlarged {factor}×"


def _bracket(canvas: Canvas, place: range, stem: int, caption: str) -> None:
    left, right = place[0], place[-1]
    canvas.paint(left, f"╭{'─' * (len(place) - 2)}╮", "tag")
    stem = max(left, min(stem, right))
    canvas.paint(stem, {left: "├", right: "┤"}.get(stem, "┴"), "tag")
    start, stop = (left, stem) if stem - left >= right - stem - 2 else (stem, right)
    caption = f" {crop(caption, stop - start - 4)} "
    canvas.paint(start + 1 + (stop - start - len(caption)) // 2, caption, "text")


def _filling(slot: Slot, cells: int) -> str:
    if not slot.holdings:
        return UNUSED * cells
    return meter(sum(holding.size for holding in slot.holdings) / _size(slot.words), cells)


def _leading_digits(slot: Slot, scale: _Scale) -> str:
    """As many hex digits as tell this slot from the next."""
    digits = f"{slot.words.start:0{(scale.runs[-1].stop.bit_length() + 2) // 4}x}"
    return digits[: len(digits) - (_size(slot.words).bit_length() - 1) // 4]


def _name_slots(rows: list[Canvas], slots: list[Slot], cells: list[range]) -> None:
    """A name goes on the first row that has room. A run of slots with one owner is named once."""
    names = [_slot_name(slot) for slot in slots]
    starts = [n for n, name in enumerate(names) if name and names[n - 1 : n] != [name]]
    for place, index in enumerate(starts):
        column, role = cells[index].start, role_of(slots[index].holdings[0])
        after_next = starts[place + _LABEL_ROWS : place + _LABEL_ROWS + 1]
        limit = cells[after_next[0]].start - 1 if after_next else cells[-1].stop
        name = crop(names[index], max(limit - column, len(cells[index]) + 3))
        any(row.label(column, name, role) for row in rows)


def _slot_name(slot: Slot) -> str:
    constants = [holding for holding in slot.holdings if holding.is_constant]
    names = [holding.name for holding in slot.holdings if not holding.is_constant]
    if len(constants) > _MOST_NAMED_CONSTANTS:
        return ", ".join([*names, "constants"])
    return ", ".join([*names, *("NaN" if c.kind == "float" else c.name for c in constants)])
