"""The heap word by word: address, field, word and meaning, with arrows in the margin."""

from collections.abc import Callable, Sequence

from nanviz.codec.word import WORD_BITS
from nanviz.explain.canvas import Canvas, Line, Run, cut
from nanviz.explain.heap.arrows import draw_arrows
from nanviz.explain.heap.labels import part_label, part_target, roots_line, short_address
from nanviz.explain.heap.parts import Spot
from nanviz.explain.heap.scene import ROLES, Frame, Look, Scene
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Gap

_FULL_WIDTH = 76
"""With less, addresses and words are shortened, and there are no arrows."""
_WIDE, _HALF_OF_WIDE = 104, 52
_ROWS_DRAWN_TOGETHER = 200
_LONGEST_WORD = 16
_BRACKETS = {"waiting": "╔║╚", "done": "┏┃┗", "garbage": "╭┆╰"}


def heading_lines(scene: Scene, width: int) -> list[Line]:
    """The roots, and the columns' titles."""
    table = _Table(Frame(scene), width)
    for title, x in table.columns.items():
        table.canvas.put(x, 0, title, "muted")
    return [[(" ", ""), *roots_line(Frame(scene), width - 1)], *table.canvas.lines()]


def word_lines(
    frame: Frame, spots: Sequence[Spot | None], width: int, cursor: int | None = None
) -> list[Line]:
    """A line for each spot. None stands for lines that are left out."""
    table = _Table(frame, width)
    for y, spot in enumerate(spots):
        if spot and frame.hand == (spot.piece, spot.part.offset):
            cursor = y
        table.draw(y, spot, y == cursor)
    if table.is_full and not frame.pointers:  # Scan and free need the same margin.
        tip = table.columns["address"] - 1
        draw_arrows(table.canvas, tip, range(len(spots)), _arrows(frame, spots), cursor)
    return table.canvas.lines()


def listing(scene: Scene, width: int, shown: Sequence[int] | None = None) -> list[Line]:
    """The roots and every word, or only some lines, as a page or a debugger shows them."""
    frame, strip = Frame(scene), scene.strip
    spots = with_breaks(range(len(strip)) if shown is None else shown, strip.__getitem__)
    lines = heading_lines(scene, width)
    for first in range(0, len(spots), _ROWS_DRAWN_TOGETHER):
        lines += word_lines(frame, spots[first : first + _ROWS_DRAWN_TOGETHER], width)
    return lines


def with_breaks(lines: Sequence[int], spot_at: Callable[[int], Spot]) -> list[Spot | None]:
    spots: list[Spot | None] = []
    for at, line in enumerate(lines):
        if at > 0 and line > lines[at - 1] + 1:
            spots.append(None)
        spots.append(spot_at(line))
    return spots


def _arrows(frame: Frame, spots: Sequence[Spot | None]) -> dict[int, int]:
    """The row that each pointer leads to. One that is out of view is just past the edge."""
    inside = {y: spot for y, spot in enumerate(spots) if spot and isinstance(spot.piece, Block)}
    rows, leads_to = {spot.address: y for y, spot in inside.items()}, {}
    for y, spot in inside.items():
        if target := part_target(frame, spot):
            beyond = -1 if target.address < spot.address else len(spots)
            leads_to[y] = rows.get(target.address, beyond)
    return leads_to


class _Table:
    def __init__(self, frame: Frame, width: int) -> None:
        scene = frame.scene
        self.frame, self.canvas, self.is_full = frame, Canvas(width), width >= _FULL_WIDTH
        letter = scene.longest_letter
        x, self.widths = 5, {"address": 4, "object": 3 + letter, "field": 6}
        self.widths["word"] = 18 if width >= _HALF_OF_WIDE else 9
        if self.is_full:
            spare = min(6, max(0, width - 80) // 6)
            address = max(len("address"), len(f"{max(scene.heap.tops):#x}"))
            word = 18 if scene.engine.width <= WORD_BITS else 34 if width >= _WIDE else 19
            x, self.widths = 7, {"address": address, "object": 9 + letter + spare}
            self.widths |= {"field": 8 + spare, "word": word}
        self.columns: dict[str, int] = {}
        """Where each starts."""
        for title, size in self.widths.items():
            self.columns[title], x = x, x + size + 1
        self.columns["meaning"], self.widths["meaning"] = x, width - x - 1

    def draw(self, y: int, spot: Spot | None, is_selected: bool) -> None:
        if spot is None:
            self._put("address", y, "⋮", "muted")
            return
        self.canvas.put(0, y, "▸" if is_selected else "", "accent")
        for name, address in self.frame.pointers.items():
            if address == spot.address:
                self.canvas.put(
                    self.columns["address"] - len(name) - 1, y, f"{name}▶", "sign strong"
                )
        look = self.frame.look(spot.piece) if isinstance(spot.piece, Block) else None
        is_dim = look is None or look.state in ("garbage", "freed")
        where = f"{spot.address:#x}" if self.is_full else f"{spot.address % 0x10000:04x}"
        self._put("address", y, where, "faint" if is_dim else "muted")
        if look is None:
            self._draw_gap(y, spot)
        elif look.state == "freed":
            self._put("object", y, f" {look.epitaph}" if spot.line == 0 else " ·", "faint")
        else:
            self._draw_object(y, spot, look)
            self._draw_part(y, spot, look, is_dim)
        if problem := self.frame.scene.problems.get(spot.address):
            room = self.widths["meaning"] + 1
            self._put("meaning", y, " " * room, "")
            self._put("meaning", y, cut(f"✗ {problem}", room), "error strong")

    def _put(self, column: str, y: int, text: str, roles: str) -> None:
        self.canvas.put(self.columns[column], y, text, roles)

    def _draw_gap(self, y: int, spot: Spot) -> None:
        heap, size = self.frame.scene.heap, spot.part.size
        if isinstance(spot.piece, Gap) and spot.piece.is_zeros:
            words = 8 * size // heap.engine.width
            self._put("object", y, f" ⋯ {words:,} words of zero", "faint")
        elif memory := heap.dumped_at(spot.address, size):
            self._put("object", y, " none" if self.is_full else "", "faint")
            self._put("word", y, self._hex(memory), "faint")
        elif size:
            what = "a hole" if spot.address in heap.regions.packed else "tokens, or free"
            self._put("object", y, f" ⋯ {size:,} B: {what}", "faint")

    def _draw_object(self, y: int, spot: Spot, look: Look) -> None:
        """A bracket round it, with its letter and kind, and under those its margin or its names."""
        role, room = ROLES[look.state], self.widths["object"] - 1
        place = 0 if spot.line == 0 else 2 if spot.line == spot.lines - 1 else 1
        bracket = "[" if spot.lines == 1 else _BRACKETS.get(look.state, "┌│└")[place]
        x = self.canvas.put(self.columns["object"], y, bracket, role)
        if spot.line == 0 or y == 0:
            kind = "✓" * look.is_marked + f" {look.block.shape.name}" * self.is_full
            end = self.canvas.put(x, y, look.letter, f"{role} strong")
            self.canvas.put(end, y, cut(kind, x + room - end), role)
        elif spot.line == 1 and self.is_full:
            note, roles = _note(look)
            self.canvas.put(x + 1, y, cut(note, room - 1), roles)

    def _draw_part(self, y: int, spot: Spot, look: Look, is_dim: bool) -> None:
        frame, block, part = self.frame, spot.piece, spot.part
        assert isinstance(block, Block)
        # An index matters more than the name of its array.
        is_too_long = len(part.name) > self.widths["field"] and part.item is not None
        name = f"[{part.item}]" if is_too_long else cut(part.name, self.widths["field"])
        self._put("field", y, name, "faint" if is_dim else "")
        span, is_known = part.span, part.member is not None and not part.member.is_unmodelled
        if look.forwarding == part.offset:
            span, is_known = slice(part.offset, part.offset + block.shape.pointer_size), True
        if (is_known or not frame.scene.heap.is_own) and span.stop - span.start <= _LONGEST_WORD:
            mark = " marked" if frame.has_changed(block, span) else ""
            word = self._hex(bytes(look.block.memory[span]))
            self._put("word", y, word, ("faint" if is_dim else "text") + mark)
        elif part.member is not None:
            self._put("word", y, "??", "faint")
        text, roles = part_label(frame, block, look, part, self.widths["meaning"])
        self._put("meaning", y, text, "faint" if is_dim else roles)

    def _hex(self, memory: bytes) -> str:
        """The fullest spelling that fits. The last has only the two ends."""
        number, room = int.from_bytes(memory, "little"), self.widths["word"]
        upper, lower = divmod(number, 2**WORD_BITS)
        bare = f"{upper:x}:{lower:x}" if len(memory) > 8 else f"{number:x}"
        spellings = (f"0x{memory[::-1].hex()}", f"0x{bare}", bare, f"{bare[:4]}…{bare[5 - room :]}")
        return next(text for text in spellings if len(text) <= room).rjust(room)


def _note(look: Look) -> Run:
    if look.new_address is not None and look.forwarding is None:
        return f"⇒{short_address(look.new_address)}", "exponent strong"
    return ("garbage", "faint") if look.state == "garbage" else (look.names, "accent")
