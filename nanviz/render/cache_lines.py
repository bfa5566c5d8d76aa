"""The cache lines that a walk read, as a strip of memory with those lines lit."""

from rich.text import Text

from nanviz.memory.cache import LINE_BYTES, Walk
from nanviz.render.lines import wrap
from nanviz.wording import count

_SLOTS, _BOXES = ("■", "payload"), ("●", "tag")
_UNREAD, _GAP = ("·", "rule"), ("┊", "muted")
_LONGEST_GAP = 16
_MARGIN = "  "


def cache_picture(walk: Walk, width: int, most_rows: int, marked: int | None = None) -> list[Text]:
    """A cell for each line, in order of address, and then a legend. `marked` is an address."""
    if not walk.lines:
        return []
    per_row = width - 2 * len(_MARGIN)
    stretches = _stretches(walk)
    scale = max(1, -(-sum(map(len, stretches)) // (per_row * most_rows)))
    while scale < len(walk.lines) and _cell_count(stretches, scale) > per_row * most_rows:
        scale += 1 + scale // 8
    cells: list[tuple[str, str]] = []
    for stretch in stretches[: per_row * most_rows]:
        cells += [_GAP] if cells else []
        for first in range(stretch.start, stretch.stop, scale):
            lines = range(first, min(first + scale, stretch.stop))
            is_marked = marked is not None and marked // LINE_BYTES in lines
            cells.append(("◆", "accent") if is_marked else _cell(walk, lines))
    rows = [cells[at : at + per_row] for at in range(0, len(cells), per_row)][:most_rows]
    legend = _legend(walk, scale, has_gaps=_UNREAD in cells)
    return [*(Text.assemble(_MARGIN, *row) for row in rows), *wrap(legend, width, _MARGIN, _MARGIN)]


def _stretches(walk: Walk) -> list[range]:
    """The parts of memory to draw. A short gap between runs is drawn, and a long one left out."""
    stretches: list[range] = []
    for run in walk.lines.runs:
        is_near = stretches and run.start - stretches[-1].stop <= _LONGEST_GAP
        stretches.append(range(stretches.pop().start if is_near else run.start, run.stop))
    return stretches


def _cell_count(stretches: list[range], scale: int) -> int:
    return sum(len(stretch[::scale]) + 1 for stretch in stretches) - 1


def _cell(walk: Walk, lines: range) -> tuple[str, str]:
    if walk.slot_lines.meets(lines):
        return _SLOTS
    return _BOXES if walk.lines.meets(lines) else _UNREAD


def _legend(walk: Walk, scale: int, has_gaps: bool) -> Text:
    slots, boxes = len(walk.slot_lines), len(walk.lines) - len(walk.slot_lines)
    legend = Text.assemble(_SLOTS, (f" {count(slots, 'line')} of slots  ", "muted"))
    if boxes:
        legend += Text.assemble(_BOXES, (f" {boxes:,} more for boxes  ", "muted"))
    if has_gaps:
        legend += Text.assemble(_UNREAD, (" not read  ", "muted"))
    unit = f"{scale:,} lines" if scale > 1 else f"{LINE_BYTES} bytes"
    return legend.append(f"({unit} to a mark)", "muted")
