"""The picture in `:memory`: each value, and the blocks that can be reached from it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.heap.labels import label_of, role_of
from nanviz.explain.heap.parts import part_at, window
from nanviz.explain.heap.words import listing
from nanviz.memory.blocks import Block
from nanviz.memory.cache import Walk
from nanviz.render.box_diagram import BOX_ROWS, BoxDiagram, Path
from nanviz.render.cache_lines import FULL_ROWS, cache_picture, cache_strip
from nanviz.render.lines import crop, from_canvas, from_runs, gutter, heading, plain
from nanviz.session.memory_roots import Root
from nanviz.session.memory_view import MemoryView, Place
from nanviz.session.words_view import WordsView
from nanviz.wording import count, visible

EMPTY = "  Nothing is here. Try (define l (list 1 2 3)) or (total (iota 100 0))."
NO_OBJECTS = "  Nothing of the dump can be drawn."
_LONGEST_NAME_BESIDE = 6
_NARROWEST_PAIR = 12
_PAGES = (None, 16, 8, 4, 2, 1)
"""From a vector's first slot, to the one at the cursor: where to start drawing it."""
_ROWS_ON_PAPER = 24
_WORDS_ON_PAPER = 48
_ROWS_FOR_ANOTHER_ROOT = 3 * BOX_ROWS + 1


class Hotspot(NamedTuple):
    """Cells of the picture, and the root and the path that a click on them selects."""

    rows: range
    columns: range
    root: Root
    above: Path = ()
    """The part of the path that is off the picture. It can be long, so hotspots share it."""
    path: Path = ()


class Picture(NamedTuple):
    lines: list[Text]
    hotspots: list[Hotspot]
    """Where two overlap, the later is the more exact."""

    def add(self, below: "Picture") -> None:
        top = len(self.lines)
        self.lines.extend(below.lines)
        for spot in below.hotspots:
            rows = range(top + spot.rows.start, top + spot.rows.stop)
            self.hotspots.append(spot._replace(rows=rows))


def memory_picture(view: MemoryView, width: int, rows: int) -> Picture:
    """The selected root, and then as many of those before and after it as fit whole."""
    if not view.roots:
        return Picture([plain(EMPTY if view.heap.is_own else NO_OBJECTS, "muted")], [])
    drawn: set[int] = set()
    selected = view.roots[view.cursor]
    figures = {view.cursor: _root_picture(view, selected, view.path, width, rows, drawn)}
    spare = rows - len(figures[view.cursor].lines)
    for others in (range(view.cursor - 1, -1, -1), range(view.cursor + 1, view.length)):
        for index in others:
            root, with_it = view.roots[index], set(drawn)
            figure = _root_picture(view, root, None, width, _ROWS_FOR_ANOTHER_ROOT, with_it)
            if len(figure.lines) > spare:
                break
            figures[index], drawn = figure, with_it
            spare -= len(figure.lines)
    picture = Picture([], [])
    for index in sorted(figures):
        picture.add(figures[index])
    return picture


def memory_page(
    view: MemoryView, roots: Sequence[Root], width: int, has_status: bool = True
) -> list[Text]:
    """These roots on paper, under a heading. Only a slot is marked as selected."""
    status = memory_status(view) if view.path else view.summary
    lines = [heading("Memory", status if has_status else "", width)]
    drawn: set[int] = set()
    for root in roots:
        path = view.path if view.path and root is view.roots[view.cursor] else None
        lines += _root_picture(view, root, path, width, _ROWS_ON_PAPER, drawn).lines
    return lines


def words_page(view: WordsView, width: int) -> list[Text]:
    """The words on paper, or those around the cursor if they are many."""
    shown = window([view.cursor], view.length, _WORDS_ON_PAPER)
    lines = [heading("Memory", view.boxes.summary, width)]
    lines += map(from_runs, listing(view.scene, width, shown))
    if left_out := view.length - len(shown):
        lines.append(plain(f"  … and {count(left_out, 'more line')}", "muted"))
    return lines


def memory_status(view: MemoryView) -> str:
    """Where the cursor is."""
    if not view.path:
        place = f"value {view.cursor + 1} of {view.length}" if view.roots else ""
        return " · ".join(filter(None, (view.summary, place)))
    block, slot = view.path[-1]
    place = f"the {block.shape.name} at {block.address:#x}"
    if not block.length:
        return place
    part = part_at(block, block.plan.slots[slot])
    return f"{part.name if part.item is None else f'slot {slot:,}'} of {place}"


def _root_picture(
    view: MemoryView, root: Root, path: list[Place] | None, width: int, rows: int, drawn: set[int]
) -> Picture:
    """`path` is None unless the root is selected. What it draws is added to `drawn`."""
    block, lines = view.block_of(root.start), []
    if block and path is None and block.address in drawn and not root.walk:
        letter = view.scene.letter(block.address)
        line = _title(root, path, width).append(f" ──▶ {letter}", "strong")
        return Picture([line], [Hotspot(range(1), range(width), root)])
    if block is None or rows < BOX_ROWS or (not _fits_beside(root) and rows > BOX_ROWS):
        lines.append(_title(root, path, width))
    if root.walk:
        lines += _lines_read(root.walk, path, width, rows - len(lines))
    picture = Picture(lines[:rows], [Hotspot(range(len(lines)), range(width), root)])
    if block and (room := rows - len(lines)) >= BOX_ROWS:
        picture.add(_blocks(view, root, path, block, width, room, drawn))
    return picture


def _lines_read(walk: Walk, path: list[Place] | None, width: int, rows: int) -> list[Text]:
    """The lit lines come first, at one scale for every engine, until a pointer is followed."""
    cursor = path[-1].block.slot_address(path[-1].slot) if path else None
    if path:
        rows -= 2 * BOX_ROWS if len(walk.lines) > len(walk.slot_lines) else BOX_ROWS
    if rows > 1:
        return cache_picture(walk, width, min(FULL_ROWS, rows - 1), cursor)
    return cache_strip(walk, width) if rows == 1 else []


def _fits_beside(root: Root) -> bool:
    return root.walk is None and cell_len(root.label) <= _LONGEST_NAME_BESIDE


def _title(root: Root, path: list[Place] | None, width: int) -> Text:
    """The root's label, and its value if no box will show that."""
    meaning = root.row.meaning
    line = Text.assemble(gutter(path is not None), plain(crop(root.label, width // 2), "strong"))
    if path == []:
        line.stylize("marked", 2)
    if root.walk:
        note, role = f"read {count(len(root.walk.lines), 'cache line')}", "good"
    elif meaning.block:
        return line
    elif meaning.dangling:
        note, role = "dangles", "error"
    elif meaning.address is not None:
        note, role = "made once at start-up", "muted"
    else:
        note, role = "" if meaning.kind == "invalid" else "in the word itself", "muted"
    if (value := label_of(meaning, width // 3)) != root.label:
        line.append(" = ", "muted").append(value, role_of(meaning))
    line.append(f"  {note}", role).truncate(width, overflow="ellipsis")
    return line


def _blocks(
    view: MemoryView,
    root: Root,
    path: list[Place] | None,
    block: Block,
    width: int,
    rows: int,
    drawn: set[int],
) -> Picture:
    is_selected, path = path is not None, path or []
    for skipped, page in _places_to_start(path, width, rows):
        diagram = BoxDiagram(view, width, rows, path[skipped:], page)
        diagram.lit, diagram.drawn = root.walk, set(drawn)
        x = _tail(diagram, root, is_selected, is_selected and not path)
        x = diagram.canvas.put(x, 2, "┄┄▶" if skipped else "──▶", "muted")
        diagram.draw(path[skipped].block if path else block, x, 0, width - 1)
        if diagram.shows_cursor:
            break
    drawn |= diagram.drawn
    lines = from_canvas(diagram.canvas)
    spots = [Hotspot(range(len(lines)), range(width), root)]
    above = tuple(path[:skipped])
    for columns, row, steps in diagram.targets:
        spots.append(Hotspot(range(row - 1, row + 2), columns, root, above, steps))
    return Picture(lines, spots)


def _places_to_start(path: list[Place], width: int, rows: int) -> Iterator[tuple[int, int | None]]:
    """The root, if the cursor can be seen from there, and else ever further along the path."""
    most_in_view = width // _NARROWEST_PAIR + rows // BOX_ROWS
    for skipped in range(max(0, len(path) - most_in_view), max(1, len(path))):
        has_pages = any(place.block.length > 2 for place in path[skipped:])
        for page in _PAGES if has_pages else (None,):
            yield skipped, page


def _tail(diagram: BoxDiagram, root: Root, is_selected: bool, has_cursor: bool) -> int:
    """Where the root's arrow comes from: a name beside it, or a title above."""
    put = diagram.canvas.put
    if _fits_beside(root):
        x = put(0, 2, *gutter(is_selected))
        return put(x, 2, visible(root.label), "strong marked" if has_cursor else "strong") + 1
    if root.walk:
        return 2
    put(2, 0, "│", "muted")
    put(2, 1, "│", "muted")
    return put(2, 2, "└", "muted")
