"""Tables. Each is given a column at a time, and the columns find their own widths."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.canvas import Line
from nanviz.render.lines import crop, from_runs, gutter


class Column:
    """As wide as its title and its cells, within the bounds given. A cell is text, or runs."""

    def __init__(
        self,
        title: str | Line,
        cells: Iterable[str | Line],
        role: str = "",
        least: int = 0,
        most: int | None = None,
        right: bool = False,
        gap: int = 1,
    ) -> None:
        """Plain text takes the `role`, and is cut to fit. `gap` is the space after the column."""
        self.cells = [_runs(title, "muted", most), *(_runs(cell, role, most) for cell in cells)]
        self.sizes = [cell_len("".join([text for text, _ in cell])) for cell in self.cells]
        self.width = max(least, *self.sizes)
        self.right, self.gap = right, gap


def table_runs(columns: list[Column]) -> Iterator[Line]:
    """The titles, and then each row."""
    for row in range(len(columns[0].cells)):
        runs: Line = []
        owed = 0
        for column in columns:
            spare = column.width - column.sizes[row]
            before, after = (spare, 0) if column.right else (0, spare)
            runs += [(" " * (owed + before), ""), *column.cells[row]]
            owed = after + column.gap
        yield runs


def table(columns: list[Column], selected: int | None) -> list[Text]:
    """With a gutter, which points at the selected row."""
    rows = enumerate(table_runs(columns), start=-1)
    return [from_runs([gutter(index == selected and index >= 0), *runs]) for index, runs in rows]


def room_after(columns: list[Column], width: int) -> int:
    """What these columns and the gutter leave, with a margin at the right."""
    return width - 3 - sum(column.width + column.gap for column in columns)


def _runs(cell: str | Line, role: str, most: int | None) -> Line:
    if isinstance(cell, str):
        return [(cell if most is None else crop(cell, most), role)]
    return cell
