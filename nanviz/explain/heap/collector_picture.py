"""One step of a collection: the roots, what waits, and the heap as boxes or as words.

Copying has two spaces. A compactor has one, so there what has moved is drawn over what was.
"""

from nanviz.explain.canvas import Canvas, Line
from nanviz.explain.heap.labels import length, roots_line, short_address
from nanviz.explain.heap.parts import Part, Spot, window
from nanviz.explain.heap.replay import Replay, StepFrame
from nanviz.explain.heap.scene import State
from nanviz.explain.heap.tape import BOX_ROWS, Tape, legend
from nanviz.explain.heap.words import with_breaks, word_lines
from nanviz.memory.heap import Gap

_LABEL_WIDTH = 6
_MOST_WAITING = 6
_CELLS = (9, 7, 5)
_MANY_BOXES = 100


def _status_line(frame: StepFrame, width: int) -> Line:
    right: Line = []
    if frame.stage in ("root", "mark", "scan") and not frame.is_over:
        waiting = frame.waiting
        letters = " ".join(map(frame.replay.letter, waiting[:_MOST_WAITING]))
        more = f" +{len(waiting) - _MOST_WAITING:,}" if waiting[_MOST_WAITING:] else ""
        right = [
            ("waiting ", "muted"),
            (letters + more, "accent strong") if waiting else ("none", "muted"),
        ]
    if (free := frame.pointers.get("free")) is not None:
        has_caught_up = frame.replay.is_copying and frame.pointers["scan"] == free
        name = "scan = free" if has_caught_up else "free"
        right += [(f"  {name} ", "sign strong"), (short_address(free), "text")]
    left = roots_line(frame, width - length(right) - 4)
    return [(" ", ""), *left, (" " * (width - length(left + right) - 2), ""), *right]


# As boxes


class Tapes:
    """A collection's boxes at one size. To lay them out takes a walk, so it is done once."""

    def __init__(self, replay: Replay, width: int, rows: int) -> None:
        """A small heap gets the widest cells that leave all of it in view."""
        scene, self.width, self.rows = replay.scene, width, rows
        longest = len(scene.letter(scene.blocks[-1].address)) if scene.blocks else 1
        self.margin = _LABEL_WIDTH if replay.is_copying else 1
        for cell in _CELLS if len(replay.old) < _MANY_BOXES else _CELLS[-1:]:
            self.old = Tape(replay.old, width - self.margin - 1, max(cell, longest + 2))
            self.new = Tape(replay.copies, self.old.width, self.old.cell)
            new_rows = self.new.rows(len(replay.copies)) if replay.is_copying else 0
            if (self.old.rows(len(replay.old)) + new_rows) * BOX_ROWS < rows:
                break


def as_boxes(frame: StepFrame, tapes: Tapes) -> list[Line]:
    """At every step it has as many rows."""
    states: dict[State, str] = {"unreached": "not reached", "waiting": "waiting", "done": "done"}
    states |= {"forwarded": "copied"} if frame.replay.is_copying else {"garbage": "garbage"}
    lines = [_status_line(frame, tapes.width), *_boxes(frame, tapes, tapes.rows - 1)]
    return [*lines, legend(states | {"freed": "free"})][: tapes.rows]


def _boxes(frame: StepFrame, tapes: Tapes, rows: int) -> list[Line]:
    replay, canvas = frame.replay, Canvas(tapes.width)
    old, new, room = tapes.old, tapes.new, max(1, rows // BOX_ROWS)
    old_rows, new_rows = old.rows(len(old.pieces)), new.rows(len(new.pieces))
    wanted: tuple[list[int], list[int]] = [], []
    for cell, _ in frame.watched:
        tape = new if replay.is_copy(cell) else old
        wanted[tape is new].append(tape.places[replay.index_of(cell)] // tape.width)
    if not replay.is_copying:
        _draw_rows(
            canvas, 0, frame, tapes, window(wanted[0] + wanted[1], old_rows, room), (old, new)
        )
        return canvas.lines()
    new_room = min(new_rows, max(1, room - old_rows, room // 2))
    old_shown = window(wanted[0], old_rows, room - new_room) if room > 1 or not wanted[1] else []
    new_shown = window(wanted[1] or [new.rows(frame.copied) - 1], new_rows, new_room)
    if room == 1:
        old_shown, new_shown = (
            ([], new_shown) if wanted[1] else (window(wanted[0], old_rows, 1), [])
        )
    top = len(old_shown) * BOX_ROWS
    for y, name, shown, tape in ((0, "from", old_shown, old), (top, "to", new_shown, new)):
        if shown:
            canvas.put(1, y, name, "text strong")
            canvas.put(1, y + 1, "space", "muted")
            _draw_rows(canvas, y, frame, tapes, shown, (tape,))
    return canvas.lines()


def _draw_rows(
    canvas: Canvas,
    top: int,
    frame: StepFrame,
    tapes: Tapes,
    shown: list[int],
    layers: tuple[Tape, ...],
) -> None:
    end = tapes.new.end_of(frame.copied)
    for at, row in enumerate(shown):
        y = top + at * BOX_ROWS
        canvas.put(0, y + 2, "", "")  # An empty row keeps its height.
        for tape in layers:
            for index in tape.in_row(row):
                is_buried = len(layers) > 1 and tape.places[index] < end
                if index < frame.copied if tape is tapes.new else not is_buried:
                    tape.draw(canvas, tapes.margin, y, frame, index)
        free_row, x = divmod(max(0, end - 1), tapes.new.width)
        if layers == (tapes.new,) and "free" in frame.pointers and row == free_row:
            is_caught_up = frame.pointers["scan"] == frame.pointers["free"]
            label = "▲scan, free" if is_caught_up else "▲free"
            canvas.label(tapes.margin + x + bool(end), y + 2, label, "sign strong")
        if row + 1 not in shown and layers[0].in_row(row + 1):
            canvas.put(canvas.width - 1, y + 1, "⋮", "muted")
        if row and row - 1 not in shown:
            canvas.put(0, y + 2, "⋮", "muted")


# As words


def as_words(frame: StepFrame, width: int, rows: int) -> list[Line]:
    return [_status_line(frame, width), *_words(frame, width, max(2, rows - 1))][:rows]


def _words(frame: StepFrame, width: int, rows: int) -> list[Line]:
    replay = frame.replay
    old, new = replay.strips
    filled = new.starts[frame.copied]
    wanted: tuple[list[int], list[int]] = [], []
    for cell, offset in frame.watched:
        strip = new if replay.is_copy(cell) else old
        wanted[strip is new].append(strip.line_of(replay.index_of(cell), offset))
    if not replay.is_copying:
        shown = _lines_for(wanted[0] + wanted[1], len(old), rows)
        return word_lines(
            frame, with_breaks(shown, lambda at: (new if at < filled else old)[at]), width
        )

    def in_to_space(line: int) -> Spot:
        free = frame.pointers.get("free", replay.journal.arena.after.packed_top)
        return new[line] if line < filled else Spot(Gap(free, 0), Part(0, 0), 0, 1)

    half, canvas = width // 2, Canvas(width)
    from_space = with_breaks(_lines_for(wanted[0], len(old), rows - 1), old.__getitem__)
    to_space = with_breaks(_lines_for(wanted[1] or [filled], filled + 1, rows - 1), in_to_space)
    canvas.put(0, min(rows - 1, max(len(old), len(new) + 1)), "", "")
    for x, name, spots in ((0, "from-space", from_space), (half, "to-space", to_space)):
        start = next((f"{spot.address:#x}" for spot in spots if spot), "")
        canvas.put(canvas.put(x + 1, 0, name, "text strong") + 1, 0, start, "muted")
        for y, line in enumerate(word_lines(frame, spots, half), start=1):
            column = x
            for text, roles in line:
                column = canvas.put(column, y, text, roles)
    return canvas.lines()


def _lines_for(wanted: list[int], lines: int, rows: int) -> list[int]:
    """If they are not all together, one row is left for the break between them."""
    shown = window(wanted, lines, rows)
    is_whole = not shown or shown[-1] - shown[0] < len(shown)
    return shown if is_whole else window(wanted, lines, rows - 1)
