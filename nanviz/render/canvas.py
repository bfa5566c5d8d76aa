"""Text placed by column and row, for a picture that is not drawn from left to right."""

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.diagram import Line
from nanviz.render.lines import from_runs


class Canvas:
    def __init__(self) -> None:
        self._rows: dict[int, list[tuple[int, str, str]]] = {}

    def put(self, x: int, y: int, text: str, roles: str) -> int:
        """Returns the column after the text. Nothing may be put over anything else."""
        self._rows.setdefault(y, []).append((x, text, roles))
        return x + cell_len(text)

    def lines(self, width: int) -> list[Text]:
        lines = []
        for y in range(max(self._rows, default=-1) + 1):
            runs: Line = []
            column = 0
            for x, text, roles in sorted(self._rows.get(y, ())):
                runs += [(" " * (x - column), ""), (text, roles)]
                column = x + cell_len(text)
            lines.append(line := from_runs(runs))
            line.truncate(width)
        return lines
