"""Every word in one bar, and under it the slivers that hold the boxes, enlarged."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.canvas import Canvas
from nanviz.explain.census.holdings import amount
from nanviz.explain.census.line import Allotment, Enlargement, Stretch, WordLine
from nanviz.render.lines import crop, from_canvas
from nanviz.render.word_map.marks import UNUSED, USED, meter, role_of

# The sorts of float lie side by side, so each needs a look of its own where there is no colour.
SHADES = {"subnormal": "▓", "NaN": "▒"}
SIGNS = {"zero": "0", "infinity": "∞"}

_LANDMARKS, _BAR, _BRACKET, _POINTER, _STRIP, _NUMBERS, _NAMES = range(7)
"""The rows, from the top."""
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
    canvas = Canvas(width + 1)  # The last slot's label may run one cell past the bar.
    _landmarks(canvas, line, scale, marker)
    _bar(canvas, line, scale)
    if line.enlargements:
        _enlargements(canvas, line.enlargements, scale, marker)
    return from_canvas(canvas, margin=" ")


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


def _mark(canvas: Canvas, row: int, scale: _Scale, marker: Marker | None) -> None:
    """The name goes to the right of the arrow, or to its left if the edge is near."""
    if marker is None or (column := scale.column(marker.word)) is None:
        return
    name = crop(marker.name, (canvas.width - 1) // 3)
    if column + cell_len(name) + 2 < canvas.width:
        canvas.label(column, row, f"▼ {name}", "accent strong")
    else:
        canvas.label(column - cell_len(name) - 1, row, f"{name} ▼", "accent strong")


def _landmarks(canvas: Canvas, line: WordLine, scale: _Scale, marker: Marker | None) -> None:
    _mark(canvas, _LANDMARKS, scale, marker)
    for name, word in line.landmarks.items():
        if (column := scale.column(word)) is not None:
            start = column + 1 - len(name) if name.endswith("inf") else column
            canvas.label(start, _LANDMARKS, name, "muted")


def _bar(canvas: Canvas, line: WordLine, scale: _Scale) -> None:
    for stretch, cells in zip(line.stretches, scale.cells, strict=True):
        if stretch.holding:
            _block(canvas, cells, stretch)
        elif any(zoom.words.start in stretch.words for zoom in line.enlargements):
            canvas.put(cells.start, _BAR, "┃" * len(cells), "tag")
        else:
            canvas.put(cells.start, _BAR, "│" * len(cells), "muted")


def _block(canvas: Canvas, cells: range, stretch: Stretch) -> None:
    role, label = role_of(stretch.holding), f" {stretch.name} "
    canvas.put(cells.start, _BAR, SHADES.get(stretch.name, USED) * len(cells), role)
    if len(label) + 2 > len(cells):
        label = SIGNS.get(stretch.name, "")
    canvas.put(cells.start + (len(cells) - len(label)) // 2, _BAR, label, f"{role} marked")


def _enlargements(
    canvas: Canvas, zooms: list[Enlargement], scale: _Scale, marker: Marker | None
) -> None:
    width = canvas.width - 1
    middle = width // 2
    places = [range(width)] if len(zooms) == 1 else [range(middle), range(middle + 1, width)]
    for zoom, place in zip(zooms, places, strict=True):
        _bracket(canvas, place, scale.column(zoom.words.start) or 0, _caption(zoom, scale))
        canvas.put(place.start, _POINTER, f"│{' ' * (len(place) - 2)}│", "tag")
        cells = _cells_of_slots(place, len(zoom.slots))
        for slot, own in zip(zoom.slots, cells, strict=True):
            owner = slot.holdings[0] if slot.holdings else None
            canvas.put(own.start, _STRIP, _filling(slot, len(own)), role_of(owner))
            canvas.label(own.start, _NUMBERS, _leading_digits(slot, scale), "muted")
        _name_slots(canvas, zoom.slots, cells)
        _mark(canvas, _POINTER, _Scale([slot.words for slot in zoom.slots], cells), marker)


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
    canvas.put(left, _BRACKET, f"╭{'─' * (len(place) - 2)}╮", "tag")
    stem = max(left, min(stem, right))
    canvas.put(stem, _BRACKET, {left: "├", right: "┤"}.get(stem, "┴"), "tag")
    start, stop = (left, stem) if stem - left >= right - stem - 2 else (stem, right)
    caption = f" {crop(caption, stop - start - 4)} "
    canvas.put(start + 1 + (stop - start - len(caption)) // 2, _BRACKET, caption, "text")


def _filling(slot: Allotment, cells: int) -> str:
    if not slot.holdings:
        return UNUSED * cells
    return meter(sum(holding.size for holding in slot.holdings) / _size(slot.words), cells)


def _leading_digits(slot: Allotment, scale: _Scale) -> str:
    """As many hex digits as tell this slot from the next."""
    digits = f"{slot.words.start:0{(scale.runs[-1].stop.bit_length() + 2) // 4}x}"
    return digits[: len(digits) - (_size(slot.words).bit_length() - 1) // 4]


def _name_slots(canvas: Canvas, slots: list[Allotment], cells: list[range]) -> None:
    """A name goes on the first row that has room. A run of slots with one owner is named once."""
    names = [_slot_name(slot) for slot in slots]
    starts = [n for n, name in enumerate(names) if name and names[n - 1 : n] != [name]]
    for place, index in enumerate(starts):
        column, role = cells[index].start, role_of(slots[index].holdings[0])
        after_next = starts[place + _LABEL_ROWS : place + _LABEL_ROWS + 1]
        limit = cells[after_next[0]].start - 1 if after_next else cells[-1].stop
        name = crop(names[index], max(limit - column, len(cells[index]) + 3))
        for row in range(_NAMES, _NAMES + _LABEL_ROWS):
            if canvas.label(column, row, name, role):
                break


def _slot_name(slot: Allotment) -> str:
    constants = [holding for holding in slot.holdings if holding.is_constant]
    names = [holding.name for holding in slot.holdings if not holding.is_constant]
    if len(constants) > _MOST_NAMED_CONSTANTS:
        return ", ".join([*names, "constants"])
    return ", ".join([*names, *("NaN" if c.kind == "float" else c.name for c in constants)])
