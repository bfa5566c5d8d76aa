"""The heap as a row of boxes in address order, which wraps as text does.

A box keeps its place and its width from step to step, so that the eye sees only what changes.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from nanviz.explain.canvas import Canvas, Line, Run, cells_of, cut
from nanviz.explain.heap.labels import label_of, part_label, role_of, short_address
from nanviz.explain.heap.parts import Piece, part_at
from nanviz.explain.heap.replay import NEW_PLACE, StepFrame
from nanviz.explain.heap.scene import ROLES, Look, State
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Gap
from nanviz.memory.values import Meaning
from nanviz.vm.collectors.arena import Cell

BOX_ROWS = 3
_LEAST_CELLS = 2
_GAP_WIDTH = 3
# Corners clockwise from the top left, then the edge and the wall. They differ with no colour too.
_BORDERS = {"waiting": "╔╗╝╚═║", "done": "┏┓┛┗━┃", "garbage": "╭╮╯╰┄┆", "freed": "····· "}
_BORDERS["forwarded"] = "╭╮╯╰─│"
_PLAIN_BORDER = "┌┐┘└─│"


def legend(states: Mapping[State, str]) -> Line:
    runs = []
    for state, name in states.items():
        left, right, _, _, edge, _ = tuple(_BORDERS.get(state, _PLAIN_BORDER))
        runs += [(f" {left}{edge}{right} ", ROLES[state]), (f"{name}  ", "muted")]
    return runs


class Tape:
    def __init__(self, pieces: Sequence[Piece], width: int, cell: int) -> None:
        """`cell` is the room for one slot."""
        self.pieces, self.width, self.cell = pieces, width, cell
        self.most_cells = max(_LEAST_CELLS + 1, width // 2 // (cell + 1))
        self.places: list[int] = []
        """Where each box starts, counted as if the rows were one long one."""
        at = 0
        for piece in pieces:
            size = self.width_of(piece)
            at += -at % width if at % width + size > width else 0
            self.places.append(at)
            at += size

    def width_of(self, piece: Piece) -> int:
        if isinstance(piece, Gap):
            return _GAP_WIDTH
        return max(_LEAST_CELLS, min(piece.length, self.most_cells)) * (self.cell + 1) + 1

    def end_of(self, count: int) -> int:
        """The place after the first so many boxes."""
        return self.places[count - 1] + self.width_of(self.pieces[count - 1]) if count else 0

    @property
    def rows(self) -> int:
        return self.row_of(-1) + 1 if self.pieces else 1

    def row_of(self, index: int) -> int:
        return self.places[index] // self.width

    def in_row(self, row: int) -> range:
        return range(*(bisect_left(self.places, at * self.width) for at in (row, row + 1)))

    def draw(self, canvas: Canvas, x: int, y: int, frame: StepFrame, index: int) -> None:
        piece, x = self.pieces[index], x + self.places[index] % self.width
        if not isinstance(piece, Cell):
            canvas.put(x + 1, y + 1, "⋯", "faint")
            return
        look, inside = frame.look(piece), self.width_of(piece) - 2
        role = ROLES[look.state]
        border = tuple(_BORDERS.get(look.state, _PLAIN_BORDER))
        left_top, right_top, right_foot, left_foot, edge, wall = border
        canvas.put(x, y, left_top + edge * inside + right_top, role)
        canvas.put(x, y + 1, wall + " " * inside + wall, role)
        canvas.put(x, y + 2, left_foot + edge * inside + right_foot, role)
        is_walked = frame.replay.is_copy(piece) == frame.replay.is_copying
        if is_walked and frame.pointers.get("scan") == piece.start:
            canvas.put(x + 1, y + 2, "▲scan", "sign strong")
        else:
            foot = f"{short_address(piece.address)} {piece.shape.name}"
            foot = foot if len(foot) <= inside and look.state != "freed" else foot.split()[0]
            canvas.put(x + 1, y + 2, foot, "faint" if role == "faint" else "muted")
        if look.state == "freed":
            canvas.put(x + 1, y + 1, look.epitaph[:inside].center(inside), "faint")
            return
        self._draw_title(canvas, x + 1, y, frame, piece, look)
        cells = self._cells(frame, piece, look, inside)
        room = (inside + 1) // len(cells) - 1
        for at, (text, roles) in enumerate(cells):
            column = x + 1 + at * (room + 1)
            canvas.put(column - 1, y + 1, "│" if at else "", "muted")
            canvas.put(column, y + 1, _centred(text, room), "faint" if role == "faint" else roles)

    def _draw_title(
        self, canvas: Canvas, x: int, y: int, frame: StepFrame, cell: Cell, look: Look
    ) -> None:
        role, news = ROLES[look.state], " marked" if frame.is_news(cell) else ""
        is_watched = any(cell is watched for watched, _ in frame.watched)
        x = canvas.put(x, y, f"{'▸' if is_watched else ' '}{look.letter} ", f"{role} strong")
        if look.new_address is not None and look.state != "forwarded":
            canvas.put(x, y, f"⇒{short_address(look.new_address)}", f"exponent strong{news}")
        elif look.is_marked:
            canvas.put(x, y, "✓ ", f"{role} strong{news}")

    def _cells(self, frame: StepFrame, cell: Cell, look: Look, inside: int) -> list[Run]:
        block = look.block
        if look.state == "forwarded":
            news = " marked" if frame.is_news(cell) else ""
            return [(f"⇒ {look.letter}{NEW_PLACE}", f"exponent strong{news}")]
        if not block.length:
            meaning = Meaning(block.shape.kind, block.value if block.shape.is_scalar else "empty")
            mark = " marked" if frame.has_changed(cell, slice(0, 0)) else ""
            return [(label_of(meaning, inside), role_of(meaning) + mark)]
        slots = self._slots_in_view(frame, cell)
        cells = [_slot(frame, cell, look, block.plan.slots[at], self.cell) for at in slots]
        if len(slots) < block.length:
            more = [(f"{slots[0]}…" if len(str(slots[0])) < self.cell else "…", "muted")]
            rest = f"+{block.length - slots.stop}"
            return (
                more + cells
                if slots[0]
                else [*cells, (rest if len(rest) <= self.cell else "…", "muted")]
            )
        return cells

    def _slots_in_view(self, frame: StepFrame, cell: Cell) -> range:
        """All of them, or else the page of them that has the word in hand."""
        if cell.length <= self.most_cells:
            return range(cell.length)
        page, offsets = self.most_cells - 1, cell.plan.slots
        is_in_hand = frame.hand and frame.hand[0] is cell and frame.hand[1] in offsets
        slot = offsets.index(frame.hand[1]) if frame.hand and is_in_hand else 0
        first = min(slot - slot % page, cell.length - page)
        return range(first, first + page)


def _slot(frame: StepFrame, cell: Block, look: Look, offset: int, room: int) -> Run:
    part = part_at(cell, offset)
    text, roles = part_label(frame, cell, look, part, room)
    if frame.has_changed(cell, part.span):
        return text, f"{roles} marked"
    return (text, "accent marked") if frame.hand == (cell, offset) else (text, roles)


def _centred(text: str, room: int) -> str:
    text = cut(text, room)
    spare = room - len(cells_of(text))
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
