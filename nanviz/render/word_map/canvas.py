"""A line that things are put on by column, and the marks that all three pictures share."""

from rich.cells import cell_len
from rich.text import Text

from nanviz.explain.word_map.census import Holding
from nanviz.render.lines import from_cells
from nanviz.wording import visible

USED, UNUSED = "█", "░"
# Full blocks would run together, where bars lie one above another.
STACKED = "■·"

_ROLES = {"float": "exponent", "int": "good", "invalid": "unused", "internal": "text"}
_ROLES |= dict.fromkeys(("bool", "null", "undefined", "constant"), "sign")
_ROLES |= dict.fromkeys(("char", "symbol", "atom"), "payload")


def role_of(holding: Holding | None) -> str:
    """Whatever is left points at the heap."""
    return _ROLES.get(holding.kind if holding else "invalid", "tag")


def meter(share: float, cells: int, marks: str = USED + UNUSED) -> str:
    """Used and unused cells. Any use at all shows."""
    used = max(round(share * cells), 1 if share else 0)
    return marks[0] * used + marks[1] * (cells - used)


class Canvas:
    def __init__(self, width: int) -> None:
        self.width = width
        self._cells = [(" ", "")] * width
        self._labelled = [False] * width

    def paint(self, column: int, text: str, role: str) -> None:
        for character in text:
            # A wide character leaves its second cell empty, and a combining one is dropped.
            for piece in [character, ""][: cell_len(character)]:
                if 0 <= column < self.width:
                    self._cells[column] = (piece, role)
                column += 1

    def label(self, column: int, text: str, role: str) -> bool:
        """Paint text as near the column as the edges allow, unless it would touch another label."""
        text = visible(text)
        length = cell_len(text)
        start = max(0, min(column, self.width - length))
        if length > self.width or any(self._labelled[max(0, start - 1) : start + length + 1]):
            return False
        self.paint(start, text, role)
        self._labelled[start : start + length] = [True] * length
        return True

    @property
    def is_blank(self) -> bool:
        return not any(self._labelled)

    def line(self) -> Text:
        """With a margin of one cell."""
        return from_cells([(" ", ""), *self._cells])
