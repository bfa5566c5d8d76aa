"""The heap word by word: address, field, word and meaning, with arrows in the margin."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nanviz.codec.word import WORD_BITS
from nanviz.explain.canvas import Canvas, Line, Run, cut
from nanviz.explain.heap.labels import is_slot, part_label, roots_line
from nanviz.explain.heap.parts import Spot
from nanviz.explain.heap.scene import ROLES, Frame, Look, Scene
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Gap

FULL_WIDTH = 76
"""With less, addresses and words are shortened, and there are no arrows."""

_LANES = 4
_MARGIN = 6
_ROWS_DRAWN_TOGETHER = 200
_BRACKETS = {"waiting": "╔║╚", "done": "┏┃┗", "garbage": "╭┆╰", "freed": "   "}
# By the ways that lines leave a cell: up, down, left and right.
_JOINTS = {"ud": "│", "u": "│", "d": "│", "lr": "─", "ur": "╰", "dr": "╭", "udr": "├"}
_JOINTS |= {"ulr": "┴", "dlr": "┬", "udlr": "┼", "r": "↺"}


class _Columns(NamedTuple):
    """Where each starts."""

    address: int
    object: int
    field: int
    word: int
    meaning: int
    end: int

    @property
    def is_full(self) -> bool:
        return self.end >= FULL_WIDTH


def heading_lines(scene: Scene, width: int) -> list[Line]:
    """The roots, and the columns' titles."""
    columns, canvas = _columns(scene, width), Canvas(width)
    for name in ("address", "object", "field", "word", "meaning"):
        canvas.put(getattr(columns, name), 0, name, "muted")
    return [[(" ", ""), *roots_line(Frame(scene), width - 1)], *canvas.lines()]


def word_lines(
    frame: Frame, spots: Sequence[Spot | None], width: int, cursor: int | None = None
) -> list[Line]:
    """A line for each spot. None stands for lines that are left out."""
    columns, canvas = _columns(frame.scene, width), Canvas(width)
    targets: dict[int, Block] = {}
    for y, spot in enumerate(spots):
        if spot is None:
            canvas.put(columns.address, y, "⋮", "muted")
            continue
        is_in_hand = y == cursor or frame.hand == (spot.piece, spot.part.offset)
        canvas.put(0, y, "▸" if is_in_hand else "", "accent")
        if isinstance(spot.piece, Gap):
            _draw_gap(canvas, columns, y, frame, spot)
        elif target := _draw_part(canvas, columns, y, frame, spot, spot.piece):
            targets[y] = target
        if problem := frame.scene.problems.get(spot.address):
            canvas.put(columns.meaning, y, " " * width, "")
            canvas.put(
                columns.meaning, y, cut(f"✗ {problem}", width - columns.meaning), "error strong"
            )
    if columns.is_full and not frame.pointers:
        hand = (
            y
            for y, spot in enumerate(spots)
            if spot and frame.hand == (spot.piece, spot.part.offset)
        )
        _draw_arrows(canvas, spots, targets, next(hand, cursor))
    _draw_pointers(canvas, spots, frame, columns)
    return canvas.lines()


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
        spots += [None] * (at > 0 and line > lines[at - 1] + 1) + [spot_at(line)]
    return spots


def _columns(scene: Scene, width: int) -> _Columns:
    letter = len(scene.letter(scene.blocks[-1].address)) if scene.blocks else 1
    if width < FULL_WIDTH:
        return _Columns(_MARGIN - 1, 10, 14 + letter, 21 + letter, 31 + letter, width)
    spare = min(6, max(0, width - 80) // 6)
    start = _MARGIN + 1
    object_ = start + max(len("address"), len(f"{max(scene.heap.tops):#x}")) + 1
    field = object_ + 10 + letter + spare
    word = field + 9 + spare
    room = 19 if scene.engine.width <= WORD_BITS else 35 if spare > 3 else 20
    return _Columns(start, object_, field, word, word + room, width)


def _draw_gap(canvas: Canvas, columns: _Columns, y: int, frame: Frame, spot: Spot) -> None:
    heap = frame.scene.heap
    canvas.put(columns.address, y, _address(spot.address, columns), "faint")
    at = spot.address - heap.floors[True]
    if not heap.is_own and spot.part.size and (memory := heap.dumped[at : at + spot.part.size]):
        word = int.from_bytes(memory, "little")
        canvas.put(columns.object, y, " none" if columns.is_full else "", "faint")
        canvas.put(columns.word, y, _hex(word, len(memory), columns), "faint")
    elif spot.part.size:
        what = "a hole" if spot.address in heap.regions.packed else "tokens, or free"
        canvas.put(columns.object, y, f" ⋯ {spot.part.size:,} B: {what}", "faint")


def _draw_part(
    canvas: Canvas, columns: _Columns, y: int, frame: Frame, spot: Spot, block: Block
) -> Block | None:
    """Returns what its word points at."""
    look, part, put = frame.look(block), spot.part, canvas.put
    is_dim = look.state in ("garbage", "freed")
    put(columns.address, y, _address(spot.address, columns), "faint" if is_dim else "muted")
    if look.state == "freed":
        put(columns.object, y, f" {look.epitaph}" if spot.line == 0 else " ·", "faint")
        return None
    _draw_bracket(canvas, columns, y, frame, spot, look)
    put(
        columns.field,
        y,
        _field_name(spot, columns.word - columns.field - 1),
        "faint" if is_dim else "",
    )
    number, member = look.block.number_at(part.offset, min(part.size, 16)), part.member
    is_overwritten = look.forwarding == part.offset
    is_known = not frame.scene.heap.is_own or (member is not None and not member.is_unmodelled)
    text, label_role = part_label(frame, block, look, part, columns.end - columns.meaning - 1)
    if is_overwritten or (is_known and part.size <= 16):
        size = block.shape.pointer_size if is_overwritten else part.size
        word = _hex(number % 256**size, size, columns)
        mark = " marked" if frame.has_changed(block, part.span) else ""
        put(columns.word, y, word, ("faint" if is_dim else "text") + mark)
    elif member is not None:
        put(columns.word, y, "??", "faint")
    put(columns.meaning, y, text, "faint" if is_dim else label_role)
    if is_overwritten or member is None or not (is_slot(block, member) or member.holds == "link"):
        return None
    return None if block.raw else frame.target(block, part.offset, number, member.holds == "link")


def _draw_bracket(
    canvas: Canvas, columns: _Columns, y: int, frame: Frame, spot: Spot, look: Look
) -> None:
    """The letter and the kind go on an object's first line, and its margin or names on the next."""
    top, side, foot = tuple(_BRACKETS.get(look.state, "┌│└"))
    role, room = ROLES[look.state], columns.field - columns.object - 2
    bracket = (
        "["
        if spot.lines == 1
        else top
        if spot.line == 0
        else foot
        if spot.line == spot.lines - 1
        else side
    )
    x = canvas.put(columns.object, y, bracket, role)
    if spot.line == 0 or y == 0:
        end = canvas.put(x, y, look.letter, f"{role} strong")
        kind = f" {look.block.shape.name}" if columns.is_full else ""
        canvas.put(end, y, cut("✓" * look.is_marked + kind, x + room - end), role)
    elif spot.line == 1:
        note: Run = look.names, "accent"
        if look.new_address is not None and look.forwarding is None:
            note = f"⇒…{look.new_address % 0x10000:04x}", "exponent strong"
        elif look.state == "garbage":
            note = "garbage", "faint"
        canvas.put(x + 1, y, cut(note[0], room - 1) if columns.is_full else "", note[1])


def _field_name(spot: Spot, room: int) -> str:
    """An index matters more than the name of its array."""
    name, index = spot.part.name, f"[{spot.part.item}]"
    return index if len(name) > room and spot.part.item is not None else cut(name, room)


def _address(address: int, columns: _Columns) -> str:
    return f"{address:#x}" if columns.is_full else f"{address % 0x10000:04x}"


def _hex(number: int, size: int, columns: _Columns) -> str:
    """Whole if it fits. Or else without leading zeros, and then with only its two ends."""
    room = columns.meaning - columns.word - 1
    text = f"0x{number:0{2 * size}x}" if 2 * size + 2 <= room else f"{number:#x}"
    if size > 8 and len(text) > room:
        text = f"{number >> WORD_BITS:x}:{number % 2**WORD_BITS:x}"
    if len(text) > room:
        text = text.removeprefix("0x")
        text = text if len(text) <= room else f"{text[:4]}…{text[5 - room :]}"
    return text.rjust(room)


def _draw_pointers(
    canvas: Canvas, spots: Sequence[Spot | None], frame: Frame, columns: _Columns
) -> None:
    for y, spot in enumerate(spots):
        names = [name for name, at in frame.pointers.items() if spot and spot.address == at]
        if names:
            canvas.put(columns.address - 5, y, f"{names[-1]}▶", "sign strong")


def _draw_arrows(
    canvas: Canvas, spots: Sequence[Spot | None], targets: dict[int, Block], chosen: int | None
) -> None:
    """Arrows to one object share a lane. The shortest go nearest, and some may find none."""
    rows = {
        spot.address: y for y, spot in enumerate(spots) if spot and isinstance(spot.piece, Block)
    }
    sources: dict[int, list[int]] = defaultdict(list)
    for y, target in targets.items():
        spot = spots[y]
        is_above = spot is not None and target.address < spot.address
        sources[rows.get(target.address, -1 if is_above else len(spots))].append(y)

    def span(end: int) -> range:
        return range(min(end, *sources[end]), max(end, *sources[end]) + 1)

    ways: dict[tuple[int, int], set[str]] = defaultdict(set)
    lit: set[tuple[int, int]] = set()
    taken: list[set[int]] = [set() for _ in range(_LANES)]
    for end in sorted(sources, key=lambda end: (chosen not in sources[end], len(span(end)))):
        lane = next((at for at in range(_LANES) if taken[at].isdisjoint(span(end))), None)
        if lane is None:
            continue
        taken[lane].update(span(end))
        x, path = _MARGIN - 1 - lane, {}
        for y in span(end):
            path[x, y] = "u" * (y > span(end)[0]) + "d" * (y < span(end)[-1])
        for y in {end, *sources[end]}:
            path[x, y] += "r"
            path |= {(column, y): "lr" for column in range(x + 1, _MARGIN + 1)}
        for place, directions in path.items():
            ways[place].update(directions)
        lit.update(path if chosen in sources[end] else ())
    for (x, y), found in ways.items():
        is_head = x == _MARGIN and y in sources and y in range(len(spots))
        joint = "▶" if is_head else _JOINTS["".join(way for way in "udlr" if way in found)]
        if y in range(len(spots)):
            canvas.put(x, y, joint, "accent" if (x, y) in lit else "muted")
