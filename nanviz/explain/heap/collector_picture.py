"""One step of a collection: the roots, what waits, and the heap as boxes or as words.

Copying has two spaces. A compactor has one, so there what has moved is drawn over what was.
"""

from bisect import bisect_left
from collections.abc import Sequence

from nanviz.explain.canvas import Canvas, Line
from nanviz.explain.heap.labels import length, roots_line, short_address
from nanviz.explain.heap.parts import Part, Spot, window
from nanviz.explain.heap.replay import Replay, StepFrame
from nanviz.explain.heap.scene import State
from nanviz.explain.heap.tape import BOX_ROWS, Tape, legend
from nanviz.explain.heap.words import with_breaks, word_lines
from nanviz.memory.heap import Gap, Heap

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
        self._width, self._rows, self._room = width, rows, max(1, (rows - 1) // BOX_ROWS)
        self._margin = _LABEL_WIDTH if replay.is_copying else 1
        least = replay.scene.longest_letter + len("→′")
        for cell in _CELLS if len(replay.old) < _MANY_BOXES else _CELLS[-1:]:
            self._old = Tape(replay.old, width - self._margin - 1, max(cell, least))
            self._new = Tape(replay.copies, self._old.width, self._old.cell)
            if self._old.rows + (self._new.rows if replay.is_copying else 0) <= self._room:
                break

    def picture(self, frame: StepFrame) -> list[Line]:
        """At every step it has as many rows."""
        canvas, (in_old, in_new) = Canvas(self._width), self._wanted_rows(frame)
        states: dict[State, str] = {
            "unreached": "not reached",
            "waiting": "waiting",
            "done": "done",
        }
        if frame.replay.is_copying:
            self._draw_two_spaces(canvas, frame, in_old, in_new)
            states["forwarded"] = "copied"
        else:
            self._draw_one_space(canvas, frame, window(in_old + in_new, self._old.rows, self._room))
            states |= {"garbage": "garbage", "freed": "free"}
        return [_status_line(frame, self._width), *canvas.lines(), legend(states)][: self._rows]

    def _wanted_rows(self, frame: StepFrame) -> tuple[list[int], list[int]]:
        replay, in_old, in_new = frame.replay, [], []
        for cell, _ in frame.watched:
            if replay.is_copy(cell):
                in_new.append(self._new.row_of(replay.index_of(cell)))
            else:
                in_old.append(self._old.row_of(replay.index_of(cell)))
        return in_old, in_new

    def _draw_one_space(self, canvas: Canvas, frame: StepFrame, shown: list[int]) -> None:
        buried = bisect_left(self._old.places, self._new.end_of(frame.copied))
        self._draw_rows(canvas, 0, frame, self._old, shown, range(buried, len(self._old.pieces)))
        self._draw_rows(canvas, 0, frame, self._new, shown, range(frame.copied))

    def _draw_two_spaces(
        self, canvas: Canvas, frame: StepFrame, in_old: list[int], in_new: list[int]
    ) -> None:
        """To-space has half of the room, or more if from-space needs less."""
        old, new = self._old, self._new
        new_room = min(new.rows, max(self._room - old.rows, self._room // 2))
        if self._room == 1:
            new_room = 1 if in_new else 0
        end = new.end_of(frame.copied)
        free_row, free_x = divmod(max(0, end - 1), new.width)
        from_rows = window(in_old, old.rows, self._room - new_room)
        to_rows, top = window(in_new or [free_row], new.rows, new_room), len(from_rows) * BOX_ROWS
        self._draw_rows(canvas, 0, frame, old, from_rows, range(len(old.pieces)))
        self._draw_rows(canvas, top, frame, new, to_rows, range(frame.copied))
        for y, name, rows in ((0, "from", from_rows), (top, "to", to_rows)):
            if rows:
                canvas.put(1, y, name, "text strong")
                canvas.put(1, y + 1, "space", "muted")
        if frame.pointers and free_row in to_rows:
            label = "▲scan, free" if frame.pointers["scan"] == frame.pointers["free"] else "▲free"
            y = top + to_rows.index(free_row) * BOX_ROWS + 2
            canvas.label(self._margin + (free_x + 1 if end else 0), y, label, "sign strong")

    def _draw_rows(
        self, canvas: Canvas, top: int, frame: StepFrame, tape: Tape, rows: list[int], there: range
    ) -> None:
        """Of the tape's boxes, only some may be there yet, or still."""
        for at, row in enumerate(rows):
            y = top + at * BOX_ROWS
            for index in tape.in_row(row):
                if index in there:
                    tape.draw(canvas, self._margin, y, frame, index)
            is_more_before = row > 0 and row - 1 not in rows
            is_more_after = row + 1 < tape.rows and row + 1 not in rows
            canvas.put(0, y + 2, "⋮" if is_more_before else "", "muted")
            canvas.put(self._width - 1, y + 1, "⋮" if is_more_after else "", "muted")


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
    canvas = Canvas(width)
    if not replay.is_copying:
        shown = _lines_for(wanted[0] + wanted[1], len(old), rows)
        spots = with_breaks(shown, lambda line: new[line] if line < filled else old[line])
        _paste(canvas, 0, 0, word_lines(frame, spots, width - 1))
        _show_more(canvas, width - 1, range(len(spots)), shown, len(old))
        return canvas.lines()

    def in_to_space(line: int) -> Spot:
        free = frame.pointers.get("free", replay.journal.arena.after.packed_top)
        return new[line] if line < filled else Spot(Gap(free, 0), Part(0, 0), 0, 1)

    half, before, after = width // 2, replay.collection.before, replay.collection.after
    canvas.put(0, min(rows - 1, max(len(old), len(new) + 1)), "", "")  # It keeps its height.
    for x, name, heap, focus, lines, spot_at in (
        (0, "from-space", before, wanted[0], len(old), old.__getitem__),
        (half, "to-space", after, wanted[1] or [filled], filled + 1, in_to_space),
    ):
        shown = _lines_for(focus, lines, rows - 1)
        spots = with_breaks(shown, spot_at)
        end = canvas.put(x + 1, 0, name, "text strong")
        canvas.put(end + 1, 0, _floors_under(spots, heap, half - (end - x) - 2), "muted")
        _paste(canvas, x, 1, word_lines(frame, spots, half))
        _show_more(canvas, x + half - 1, range(1, len(spots) + 1), shown, lines)
    return canvas.lines()


def _floors_under(spots: Sequence[Spot | None], heap: Heap, room: int) -> str:
    """Where each region on show starts, since a line has room for only the end of its address."""
    floors = (
        max((floor for floor in heap.floors if floor <= spot.address), default=spot.address)
        for spot in spots
        if spot
    )
    names = [f"{floor:#x}" for floor in dict.fromkeys(floors)] or [f"{heap.floors[True]:#x}"]
    return " ".join(names) if len(" ".join(names)) <= room else names[0]


def _paste(canvas: Canvas, left: int, top: int, lines: list[Line]) -> None:
    for y, line in enumerate(lines, start=top):
        x = left
        for text, roles in line:
            x = canvas.put(x, y, text, roles)


def _show_more(canvas: Canvas, x: int, rows: range, shown: list[int], lines: int) -> None:
    if shown and shown[0] > 0:
        canvas.put(x, rows[0], "↑", "muted")
    if shown and shown[-1] < lines - 1:
        canvas.put(x, rows[-1], "↓", "muted")


def _lines_for(wanted: list[int], lines: int, rows: int) -> list[int]:
    """If they are not all together, one row is left for the break between them."""
    shown = window(wanted, lines, rows)
    is_whole = not shown or shown[-1] - shown[0] < len(shown)
    return shown if is_whole else window(wanted, lines, rows - 1)
