"""The cache lines that a walk read, as a strip of memory with those lines lit."""

from collections.abc import Sequence

from rich.text import Text

from nanviz.explain.canvas import Line
from nanviz.memory.cache import LINE_BYTES, Walk
from nanviz.render.lines import wrap
from nanviz.wording import count

FULL_ROWS = 9
"""Enough, at 80 columns, for a mark to each line of a thousand boxed doubles."""

_SLOTS, _BOXES, _CURSOR = ("■", "payload"), ("●", "tag"), ("◆", "accent")
_UNREAD, _GAP = ("·", "muted"), ("┊", "muted")
_LONGEST_GAP = 16
_MARGIN = "  "
_ROOM_FOR_A_SCALE = 8


def cache_strip(walk: Walk, width: int) -> list[Text]:
    """One row, with no legend."""
    marks, scale = _marks(walk, width - len(_MARGIN) - _ROOM_FOR_A_SCALE)
    times = f" ×{scale:,}" if scale > 1 else ""
    return [Text.assemble(_MARGIN, *marks, (times, "muted"))] if marks else []


def cache_picture(walk: Walk, width: int, rows: int, cursor: int | None = None) -> list[Text]:
    """So many rows of marks at most, and then a legend. `cursor` is an address."""
    per_row = width - 2 * len(_MARGIN)
    marks, scale = _marks(walk, per_row * rows, cursor)
    lines = [
        Text.assemble(_MARGIN, *marks[at : at + per_row]) for at in range(0, len(marks), per_row)
    ]
    return lines + wrap(_legend(walk, marks, scale), width, _MARGIN, _MARGIN) if marks else []


def cache_strips(walks: Sequence[Walk | None], width: int) -> tuple[Line, list[Line]]:
    """A legend, and a row for each walk, all at one scale."""
    scale = max(_marks(walk, width)[1] for walk in walks if walk)
    rows = [_marks(walk, width, scale=scale)[0] if walk else [] for walk in walks]
    keys = _SLOTS, (" slots  ", "muted"), _BOXES, (" boxes  ", "muted")
    return [*keys, _scale_note(scale)], rows


def _marks(walk: Walk, most: int, cursor: int | None = None, scale: int = 1) -> tuple[Line, int]:
    """A mark for each line in order of address, or for each ten or hundred, and which it is."""
    while _length(stretches := _stretches(walk, scale), scale) > max(3, most):
        scale *= 10
    marks: Line = []
    for stretch in stretches:
        marks += [_GAP] if marks else []
        for first in stretch[::scale]:
            lines = range(first, first + scale)
            if cursor is not None and cursor // LINE_BYTES in lines:
                marks.append(_CURSOR)
            elif walk.slot_lines.meets(lines):
                marks.append(_SLOTS)
            else:
                marks.append(_BOXES if walk.lines.meets(lines) else _UNREAD)
    return marks, scale


def _stretches(walk: Walk, scale: int) -> list[range]:
    """The parts of memory to draw. A short gap between runs is drawn, and a long one left out."""
    stretches: list[range] = []
    for run in walk.lines.runs:
        is_near = stretches and run.start - stretches[-1].stop <= _LONGEST_GAP * scale
        stretches.append(range(stretches.pop().start if is_near else run.start, run.stop))
    return stretches


def _length(stretches: list[range], scale: int) -> int:
    return sum(len(stretch[::scale]) + 1 for stretch in stretches) - 1


def _legend(walk: Walk, marks: Line, scale: int) -> Text:
    slots, boxes = len(walk.slot_lines), len(walk.lines) - len(walk.slot_lines)
    legend = Text.assemble(_SLOTS, (f" {count(slots, 'line')} of slots  ", "muted"))
    if boxes:
        legend += Text.assemble(_BOXES, (f" {boxes:,} of boxes  ", "muted"))
    if _UNREAD in marks:
        legend += Text.assemble(_UNREAD, (" not read  ", "muted"))
    return legend.append(*_scale_note(scale))


def _scale_note(scale: int) -> tuple[str, str]:
    unit = f"{scale:,} lines" if scale > 1 else f"{LINE_BYTES} bytes"
    return f"(a mark is {unit})", "muted"
