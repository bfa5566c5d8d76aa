"""A float among its neighbours, drawn to scale, with the exact value that was rounded to it."""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from rich.text import Text

from nanviz.codec.decimals import approximate, spell
from nanviz.codec.floats import FloatFormat, Zoom, format_of
from nanviz.codec.rounding import floor_log2, round_exact
from nanviz.explain.canvas import Canvas
from nanviz.render.lines import crop, from_canvas

MARGIN = 1
_ABOVE, _TOPS, _LINE, _FEET, _BELOW, _CLASSES = range(6)
"""The rows of a large line. A small one has only the first, the third and the fifth."""
_GAP = 2
_WIDEST = 160
_FAR_OUT = ("zero", "all")
_FEW_NEIGHBOURS = 8
_POWERS_ABOVE = 1
_LONGEST_LABEL = 11
_WHOLE_DIGITS = 7


class _Look(NamedTuple):
    name: str
    role: str
    small: str
    """A column's mark, by how many floats fall in it: none, one, two or three, and more."""
    large: tuple[str, str, str]
    """Its three marks, from the top, for none, one and more."""


_NORMAL = _Look("normal", "text", "─┼╫╫█", (" ━ ", "┃╋┃", "▓▓▓"))
_SUBNORMAL = _Look("subnormal", "payload", "╌┼╫╫█", (" ╍ ", "╻╋╹", "╻▒╹"))


def number_line(
    value: float, width: int, zoom: Zoom, exact: Fraction | None = None, large: bool = False
) -> list[Text]:
    """What was rounded, the line, and the values. Only a number has a place.

    A large line is for the back of a hall. It names the subnormals and the normals too.
    """
    format = format_of(value)
    bits = format.bits(value)
    if not format.is_finite(bits):
        return []
    rank = format.rank(bits)
    scale = _Scale(format, *_window(format, rank, zoom), width)
    here = scale.value(rank)
    canvas = Canvas(min(width, _WIDEST) - 2)

    _draw_ticks(canvas, scale, large)
    _name_classes(canvas, scale)
    label = f" {value} " if large else repr(value)
    _centred(canvas, scale.column(here), _BELOW, label, "accent marked" if large else "accent")
    if exact is not None and exact != here and zoom == "near":
        _mark_rounding(canvas, scale, here, exact)
    for row, mark in enumerate("███" if large else " ● ", start=_TOPS):
        canvas.put(scale.column(here), row, mark, "accent")

    caption = crop(_caption(scale, rank, zoom), canvas.width - 2 * MARGIN)
    for start in (MARGIN, canvas.width - MARGIN - 1 - len(caption)):
        if canvas.label(start, _ABOVE, caption, "muted", _GAP):
            break
    for other in map(scale.value, scale.ranks_to_label(rank)):
        name = _name(other, zoom in _FAR_OUT)
        _centred(canvas, scale.column(other), _BELOW, name, "strong" if large else "muted")
    lines = from_canvas(canvas, margin=" ")
    return lines if large else [lines[row] for row in (_ABOVE, _LINE, _BELOW)]


def _window(format: FloatFormat, rank: int, zoom: Zoom) -> tuple[int, int]:
    """The ranks of the first and the last float on the line."""
    lowest, highest = format.finite_ranks
    if zoom == "near":
        first, last = rank - 1, rank + 1
    elif zoom == "wider":
        first, last = rank - _FEW_NEIGHBOURS, rank + _FEW_NEIGHBOURS
    elif zoom == "zero":
        exponent = abs(rank) >> format.fraction_bits
        end = (exponent + 1 + _POWERS_ABOVE) << format.fraction_bits
        first, last = (-end, 0) if rank < 0 else (0, end)
    else:
        first, last = lowest, highest
    return max(first, lowest), min(last, highest)


class _Scale:
    """Where on the line each number falls."""

    def __init__(self, format: FloatFormat, first: int, last: int, width: int) -> None:
        self.format, self.first, self.last = format, first, last
        self.low, self.high = self.value(first), self.value(last)
        # An even number of steps puts the middle of the range on a cell.
        self.steps = (min(width, _WIDEST) - 2 * MARGIN - 3) // 4 * 4
        self.step = (self.high - self.low) / self.steps
        self.columns = range(MARGIN, MARGIN + self.steps + 1)
        least_normal, zero = self.value(1 << format.fraction_bits), self.column(Fraction(0))
        start, stop = self.column(-least_normal) + 1, self.column(least_normal)
        self.subnormal_columns = range(min(start, zero), max(stop, zero + 1))

    def value(self, rank: int) -> Fraction:
        return Fraction(self.format.value(self.format.at_rank(rank)))

    def column(self, number: Fraction) -> int:
        return MARGIN + math.floor((number - self.low) / self.step + Fraction(1, 2))

    def counts(self) -> dict[int, int]:
        """How many floats fall in each column. Ranks count them, however many there are."""
        if self._is_sparse:
            found = Counter(map(self.column, map(self.value, range(self.first, self.last + 1))))
            return {column: found[column] for column in self.columns}
        edges = (self.low + self.step * Fraction(2 * cell + 1, 2) for cell in range(self.steps))
        starts = [self.format.rank(round_exact(self.format, edge, "up").bits) for edge in edges]
        pairs = zip([self.first, *starts], [*starts, self.last + 1], strict=True)
        return {MARGIN + cell: end - start for cell, (start, end) in enumerate(pairs)}

    def ranks_to_label(self, selected: int) -> list[int]:
        """The ends, zero, the largest powers of two, and then the floats near the selected one."""
        bits = self.format.fraction_bits
        top = max(abs(self.first), abs(self.last)) >> bits
        powers = [sign * ((top - down) << bits) for down in range(min(top, 5)) for sign in (1, -1)]
        near = range(selected - _FEW_NEIGHBOURS, selected + _FEW_NEIGHBOURS + 1)
        ranks = [self.first, self.last, 0, *powers, *(near if self._is_sparse else ())]
        return [rank for rank in ranks if self.first <= rank <= self.last and rank != selected]

    @property
    def _is_sparse(self) -> bool:
        return self.last - self.first <= self.steps // 2


def _draw_ticks(canvas: Canvas, scale: _Scale, large: bool) -> None:
    for column, floats in scale.counts().items():
        look = _SUBNORMAL if column in scale.subnormal_columns else _NORMAL
        choices = look.large if large else [f" {mark} " for mark in look.small]
        for row, mark in enumerate(choices[min(floats, len(choices) - 1)], start=_TOPS):
            canvas.put(column, row, mark, look.role if large or floats else "rule")


def _name_classes(canvas: Canvas, scale: _Scale) -> None:
    """The subnormals are named however little room they have, so they come last."""
    every, inner = scale.columns, scale.subnormal_columns
    for look, start, stop in (
        (_NORMAL, every.start, min(inner.start, every.stop)),
        (_NORMAL, max(inner.stop, every.start), every.stop),
        (_SUBNORMAL, max(inner.start, every.start), min(inner.stop, every.stop)),
    ):
        title, inside, role = f" {look.name} ", stop - start - 2, f"{look.role} strong"
        if len(title) <= inside:
            canvas.put(start, _CLASSES, f"└{title:─^{inside}}┘", role)
        elif look is _SUBNORMAL and start < stop:
            middle = (start + stop) // 2
            if middle + len(title) < canvas.width:
                canvas.put(middle, _CLASSES, f"▲{title}", role)
            else:
                canvas.put(middle - len(title), _CLASSES, f"{title}▲", role)


def _centred(canvas: Canvas, column: int, row: int, label: str, role: str) -> None:
    canvas.label(column - len(label) // 2, row, label, role, _GAP)


def _mark_rounding(canvas: Canvas, scale: _Scale, here: Fraction, exact: Fraction) -> None:
    """The exact value, and the midpoint of the gap that it fell in."""
    if not scale.low <= exact <= scale.high:
        label = "exact, off the end ▸" if exact > here else "◂ exact, off the end"
        _centred(canvas, scale.column(here), _ABOVE, label, "good")
        return
    middle = (here + (scale.high if exact > here else scale.low)) / 2
    column, centre = scale.column(exact), scale.column(middle)
    for row in (_TOPS, _LINE, _FEET):
        canvas.put(centre, row, "┊", "text")
    if exact == middle:
        canvas.label(column, _ABOVE, "▾ exact, a tie", "good")
        return
    # However near to the midpoint it is, show which side it is on. The labels face apart.
    if column == centre:
        column += 1 if exact > middle else -1
    canvas.put(column, _TOPS, "▼", "good")
    to_right = exact > middle
    for at, glyph, name, role, rightward in (
        (column, "▾", "exact", "good", to_right),
        (centre, "╷", "midpoint", "muted", not to_right),
    ):
        label = f"{glyph} {name}" if rightward else f"{name} {glyph}"
        start = at if rightward else at - len(label) + 1
        if start < 0 or start + len(label) > canvas.width:
            label, start = glyph, at
        canvas.label(start, _ABOVE, label, role, gap=0)


def _caption(scale: _Scale, rank: int, zoom: Zoom) -> str:
    """The gap on each side, or how many floats are in view."""
    if zoom in _FAR_OUT:
        every = "all " if (scale.first, scale.last) == scale.format.finite_ranks else ""
        return f"{every}{scale.last - scale.first + 1:,} numbers"
    sides = [side for side in (rank - 1, rank + 1) if scale.first <= side <= scale.last]
    gaps = [abs(scale.value(side) - scale.value(rank)) for side in sides]
    if len(set(gaps)) > 1:
        return f"gaps 2^{floor_log2(gaps[0])} and 2^{floor_log2(gaps[1])}"
    rough = approximate(gaps[0], _WHOLE_DIGITS if 1 <= gaps[0] < 10**_WHOLE_DIGITS else 3)
    return f"gap 2^{floor_log2(gaps[0])} {'=' if rough == gaps[0] else '≈'} {spell(rough)}"


def _name(number: Fraction, rough: bool) -> str:
    text = repr(float(number))
    return f"≈{spell(approximate(number, 3))}" if rough and len(text) > _LONGEST_LABEL else text
