"""Blocks as boxes of slots, with an arrow from each pointer to its block.

A list runs to the right, and whatever else a slot points at hangs below it. Only what fits is
looked at, so the time to draw does not depend on the size of the heap.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from nanviz.explain.canvas import Canvas
from nanviz.explain.heap.headers import HeaderCell, header_cells
from nanviz.explain.heap.labels import NARROWEST_VALUE, label_of, role_of, short_address
from nanviz.memory.blocks import Block
from nanviz.memory.cache import Walk, lines_of
from nanviz.memory.values import Meaning, item_of
from nanviz.render.heap import size_label
from nanviz.render.lines import crop
from nanviz.session.memory_view import MemoryView, Place

BOX_ROWS = 4
"""A caption, and the three rows of the box."""
_WIDEST_VALUE = 22
_HEADER_ALONE, _HEADER_OF_A_LIST, _HEADER_IN_A_CROWD = 36, 16, 10
"""The most columns for a header's fields."""
_NARROWEST_BLOCK = 16
_LONGEST_NAME = 8
_SLOTS_LOOKED_AHEAD = 8
_ARROW = 3
_SMALL_CELL = 4
"""The room for ● or …, with its wall."""

Path = tuple[Place, ...]


class Target(NamedTuple):
    """Where a slot was drawn, so that it can be clicked."""

    columns: range
    row: int
    path: Path


class _Cell(NamedTuple):
    text: str
    role: str
    points: Meaning | None = None
    """What its arrow leads to, if it has one."""


class _Box:
    """One block's box, which is drawn from left to right, a wall or a cell at a time."""

    def __init__(self, canvas: Canvas, x: int, y: int, right: int, role: str) -> None:
        self.x, self.y, self.right, self.role, self._canvas = x, y, right, role, canvas
        self.free_below = x
        """From this column on, nothing hangs under it yet."""

    def dimmed(self, role: str) -> str:
        return "faint" if self.role == "faint" else role

    def wall(self, marks: str) -> None:
        for row, mark in enumerate(marks, start=1):
            self._canvas.put(self.x, self.y + row, mark, self.role)
        self.x += 1

    def cell(self, text: str, role: str, width: int = 0, index: str = "", foot: str = "") -> None:
        """The index goes in the edge above, and the foot of an arrow in the edge below."""
        put, x, y = self._canvas.put, self.x, self.y
        width, edge = max(width, cell_len(text), len(index)), "┄" if self.role == "faint" else "─"
        put(x, y + 1, edge * width, self.role)
        put(x, y + 1, index, self.dimmed("muted"))
        put(x, y + 2, text, role)
        put(x, y + 3, f"{edge}{foot}".ljust(width, edge), self.role)
        self.x += width

    def header(self, fields: list[HeaderCell]) -> None:
        for at, (name, value, _) in enumerate(fields, start=1):
            self.cell(value.center(len(name)), self.dimmed("unused"), index=name)
            self.wall("┬│┴" if at < len(fields) else "╥║╨")

    def dots(self, wall: str) -> None:
        self.cell(" … ", "muted")
        self.wall(wall)


class BoxDiagram:
    def __init__(
        self, view: MemoryView, width: int, rows: int, trail: Sequence[Place], page: int | None
    ) -> None:
        """`trail` is the way to the cursor. Its vectors start at a multiple of `page` slots."""
        self._view, self._rows, self._trail, self._page = view, rows, tuple(trail), page
        self.drawn: set[int] = set()
        """The addresses of the blocks that are on show already, here or in another picture."""
        self.canvas = Canvas(width)
        self.lit: Walk | None = None
        self.targets: list[Target] = []
        self.shows_cursor = not trail

    def draw(self, block: Block, x: int, y: int, right: int, path: Path = ()) -> int:
        """A block, the rest of its list, and all below them. Returns the column after them."""
        is_first = True
        while True:
            self.drawn.add(block.address)
            after = self._view.next_pair(block)
            if after and self._reference(after, (*path, Place(block, 1))):
                after = None
            box_end, end = self._box(block, x, y, right, path, links=after is not None)
            end = max(end, self._caption(block, x, y, right, is_first, after is None))
            if after is None:
                return end
            path, x = (*path, Place(block, 1)), max(box_end + _ARROW, end + 1)
            other = self._reference(after, path)
            if other or x + self._least_width(after) > right:
                stub = crop(f"─▶{other.lstrip('→') or '…'}", max(_ARROW, right + 1 - box_end))
                return max(end, self.canvas.put(box_end, y + 2, stub, "text" if other else "muted"))
            self.canvas.put(box_end, y + 2, "─" * (x - box_end - 1) + "▶", "muted")
            block, is_first = after, False

    def _room_for_header(self, block: Block, room: int, path: Path, links: bool) -> int:
        """The pairs of a list are alike, so only the first has its fields named."""
        if path and self._view.next_pair(path[-1].block) is block and path[-1].slot == 1:
            return 0
        if path or (block.length > 2 and self._more_hangs(block, -1, links)):
            most = _HEADER_IN_A_CROWD
        else:
            most = _HEADER_OF_A_LIST if links else _HEADER_ALONE
        return min(most, room - self._least_width(block))

    def _reference(self, block: Block, path: Path) -> str:
        """What stands for a block that is drawn elsewhere: ↺ if that is on the way here."""
        name = self._view.name_of(block)
        if self._leads_to_cursor(path) or not (name or block.address in self.drawn):
            return ""
        label = crop(name, _LONGEST_NAME) or self._view.scene.letter(block.address)
        sign = "↺" if any(place.block is block for place in path) else "→"
        return sign + label if label else ""

    def _least_width(self, block: Block) -> int:
        """Its header, its first value, and a sign of whatever follows."""
        first = min(cell_len(self._cell(block, 0, _WIDEST_VALUE).text), NARROWEST_VALUE)
        header = len("…║") if header_cells(block, 0) else 0
        rest = _SMALL_CELL + _ARROW if block.length > 1 else 0
        return header + _SMALL_CELL + first + rest

    def _caption(self, block: Block, x: int, y: int, right: int, first: bool, last: bool) -> int:
        """The block's name and size, and more if it stands alone in the top row."""
        put, is_root = self.canvas.put, first and y == 0
        caption = f"{block.shape.name} {size_label(block)}"
        if is_root and last:
            contents = f" · {block.value}" if block.length > 2 or block.raw else ""
            caption += f"{contents} · {block.address:#x}"
        x = put(x + 2, y, "▼ ", "muted") if first and not is_root else x + 1
        is_garbage = self._view.scene.is_dimmed(block)
        if letter := self._view.scene.letter(block.address):
            x = put(x, y, letter, "faint" if is_garbage else "strong") + 1
        if not is_root and (name := self._view.name_of(block)):
            x = put(x, y, crop(name, _LONGEST_NAME) + ": ", "accent")
        caption += " · garbage" * (is_garbage and is_root and last)
        return put(x, y, crop(caption, right - x), "faint" if is_garbage else "muted")

    def _box(
        self, block: Block, x: int, y: int, right: int, path: Path, links: bool
    ) -> tuple[int, int]:
        """Returns the column after the box, and the column after all that hangs from it too."""
        role = "faint" if self._view.scene.is_dimmed(block) else "muted"
        if self.lit is not None and self.lit.lines.meets(lines_of(block)):
            role = "good"
        box = _Box(self.canvas, x, y, right, role)
        box.wall("┌│└")
        box.header(header_cells(block, self._room_for_header(block, right - x, path, links)))
        if first := self._first_slot(block, path):
            box.dots("┬│┴")
        for slot in range(first, max(1, block.length)):
            must_show = slot == first or block.length == 2
            if not self._slot(box, (*path, Place(block, slot)), links, must_show):
                box.dots("┐│┘")
                break
        return box.x, max(box.x, box.free_below)

    def _slot(self, box: _Box, path: Path, links: bool, must_show: bool) -> bool:
        """Draw the slot at the end of a path, and what hangs from it. False if it does not fit."""
        (block, slot), start = path[-1], box.x
        is_last = slot >= block.length - 1
        room = box.right - start - 1 - (0 if is_last else _SMALL_CELL + _ARROW * links)
        cell = self._cell(block, slot, max(1, room - 2) if must_show else _WIDEST_VALUE)
        leads_on = links and is_last  # The list's own arrow leaves through the wall.
        target = None if leads_on else cell.points
        if target and target.block and (other := self._reference(target.block, path)):
            cell, target = _Cell(crop(other, max(2, room - 2)), "text strong"), None
        index = f"{slot:,}" if block.length > 2 else ""
        needed = max(cell_len(cell.text) + 2, len(index), _NARROWEST_BLOCK if target else 0)
        if needed > room and not must_show:
            return False

        foot, width = "", 0
        if target:
            limit = box.right if links or is_last else self._share(start, start + room, path)
            foot = "┼" if self._hang(box, target, limit, path) else "▼"
            if foot == "┼" and self._more_hangs(block, slot, links):
                width = min(box.free_below - start + 1, room)
        role = box.dimmed(cell.role)
        if path == self._trail:
            role, self.shows_cursor = f"{role} marked", True
        box.cell(f" {cell.text}{'─' if leads_on else ' '}", role, width, index, foot)
        self.targets.append(Target(range(start, box.x), box.y + 2, path))
        box.wall("┐┼┘" if leads_on else "┐│┘" if is_last else "┬│┴")
        return True

    def _share(self, x: int, right: int, path: Path) -> int:
        """What hangs from a slot leaves room for those that follow, unless it has the cursor."""
        if self._leads_to_cursor(path):
            return right
        return min(right, x + max(2 * _NARROWEST_BLOCK, (right - x) // 2))

    def _more_hangs(self, block: Block, slot: int, links: bool) -> bool:
        later = range(slot + 1, min(block.length, slot + _SLOTS_LOOKED_AHEAD))
        return not links and any(self._cell(block, at, _WIDEST_VALUE).points for at in later)

    def _hang(self, box: _Box, target: Meaning, right: int, path: Path) -> bool:
        """Draw what a slot points at under it, if there is room."""
        block, x, y = target.block, box.x - 1, box.y + BOX_ROWS
        if x < box.free_below or y >= self._rows or right - x < _NARROWEST_BLOCK - 2:
            return False
        if block is None:
            box.free_below = self.canvas.put(x + 2, y, crop("✗ dangles", right - x - 2), "error")
        elif y + BOX_ROWS <= self._rows and x + self._least_width(block) <= right:
            box.free_below = self.draw(block, x, y, right, path)
        else:
            return False
        return True

    def _leads_to_cursor(self, path: Path) -> bool:
        return len(path) < len(self._trail) and path == self._trail[: len(path)]

    def _first_slot(self, block: Block, path: Path) -> int:
        if self._page is None or block.length <= 2 or not self._leads_to_cursor(path):
            return 0
        slot = self._trail[len(path)].slot
        return slot - slot % self._page

    def _cell(self, block: Block, slot: int, room: int) -> _Cell:
        heap, room = self._view.heap, min(room, _WIDEST_VALUE)
        if block.length:
            meaning = item_of(block, slot, heap.engine, heap)
        elif not block.shape.is_scalar:
            return _Cell(crop("empty", room), "muted")
        else:
            meaning = Meaning(block.shape.kind, block.value)
        if meaning.dangling and self._view.scene.hides_faults:
            return _Cell(crop(f"→{short_address(meaning.address or 0)}", room), "text")
        if meaning.block or meaning.dangling:
            return _Cell("●", role_of(meaning), meaning)
        return _Cell(label_of(meaning, room), role_of(meaning))
