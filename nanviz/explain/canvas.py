"""Text placed by column and row, for a picture that is not drawn from left to right.

It needs no Rich, so a debugger can draw on it too. `render.lines.from_canvas` colours it.
"""

import unicodedata
from collections import defaultdict
from itertools import groupby

from nanviz.wording import visible

Run = tuple[str, str]
"""Text, and its roles with spaces between them."""
Line = list[Run]

_BLANK = (" ", "")
_JOINER, _AS_EMOJI = "\u200d", "\ufe0f"
_SKIN_TONES = "🏻🏼🏽🏾🏿"
_CATEGORIES_WITH_NO_WIDTH = ("Mn", "Mc", "Me", "Cf")


class Canvas:
    """As tall as what is put on it. Whatever falls outside its width is dropped."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._rows: dict[int, dict[int, Run]] = defaultdict(dict)
        self._labelled: dict[int, set[int]] = defaultdict(set)

    def put(self, x: int, y: int, text: str, roles: str) -> int:
        """Write over whatever is there. Returns the column after the text."""
        row, cells = self._rows[y], cells_of(text)
        for column, cell in enumerate(cells, start=x):
            row[column] = (cell, roles)
        return x + len(cells)

    def label(self, x: int, y: int, text: str, roles: str, gap: int = 1) -> bool:
        """Put text as near to `x` as the edges allow, unless another label is within `gap`."""
        length = len(cells_of(text))
        start = max(0, min(x, self.width - length))
        is_clear = self._labelled[y].isdisjoint(range(start - gap, start + length + gap))
        if not is_clear or length > self.width:
            return False
        self._labelled[y].update(range(start, self.put(start, y, text, roles)))
        return True

    def lines(self) -> list[Line]:
        return [self._line(self._rows[y]) for y in range(max(self._rows, default=-1) + 1)]

    def _line(self, row: dict[int, Run]) -> Line:
        end = min(max(row, default=-1) + 1, self.width)
        if row.get(end, _BLANK)[0] == "":
            end -= 1  # The edge would cut a wide character in half.
        return joined([row.get(column, _BLANK) for column in range(end)])


def cells_of(text: str) -> list[str]:
    """What each cell of a terminal holds. A wide character leaves its second cell empty."""
    text = visible(text)
    if text.isascii():
        return list(text)
    glyphs: list[str] = []
    for character in text:
        if glyphs and (glyphs[-1].endswith(_JOINER) or _joins_the_one_before(character)):
            glyphs[-1] += character
        else:
            glyphs.append(character)
    return [cell for glyph in glyphs for cell in ([glyph, ""] if _is_wide(glyph) else [glyph])]


def cut(text: str, width: int) -> str:
    """No more than so many cells, with … if that is not all."""
    cells = cells_of(text[: 4 * max(0, width) + 1])
    if len(cells) <= width:
        return "".join(cells)
    keep = max(0, width - 1)
    return "".join(cells[: keep - (cells[keep] == "")]) + "…"


def joined(cells: Line) -> Line:
    """Neighbours with the same roles become one run."""
    groups = groupby(cells, key=lambda cell: cell[1])
    return [("".join(text for text, _ in group), roles) for roles, group in groups]


def _joins_the_one_before(character: str) -> bool:
    return unicodedata.category(character) in _CATEGORIES_WITH_NO_WIDTH or character in _SKIN_TONES


def _is_wide(glyph: str) -> bool:
    return unicodedata.east_asian_width(glyph[0]) in ("W", "F") or _AS_EMOJI in glyph
