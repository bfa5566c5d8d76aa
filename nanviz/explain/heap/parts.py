"""A heap cut into lines, as a course's figure has it: a line for each field and each item.

Lines are counted, and never listed, so one in a vector of 100,000 is found at once.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from nanviz.definition.objects.members import Member
from nanviz.definition.objects.shapes import Plan
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Gap

Piece = Block | Gap


class Part(NamedTuple):
    """The bytes of one line, counted from the start of their piece."""

    offset: int
    size: int
    member: Member | None = None
    """None for padding, and outside any object."""
    item: int | None = None
    """Its index, if the field is an array."""

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)

    @property
    def name(self) -> str:
        if self.member is None:
            return ""
        return self.member.name if self.item is None else f"{self.member.name}[{self.item}]"


class Spot(NamedTuple):
    piece: Piece
    part: Part
    line: int
    lines: int
    """Of this piece alone."""

    @property
    def address(self) -> int:
        return self.piece.start + self.part.offset


class _Stretch(NamedTuple):
    offsets: range
    member: Member | None


class Strip:
    def __init__(self, pieces: Sequence[Piece], gap_word: int | None = None) -> None:
        """A gap takes one line, unless its words are known. Then `gap_word` is their size."""
        self.pieces, self._gap_word = pieces, gap_word
        self.starts = [0, *accumulate(map(self._count, pieces))]
        """The first line of each piece, and then the number of lines."""

    def __len__(self) -> int:
        return self.starts[-1]

    def __getitem__(self, line: int) -> Spot:
        index = bisect_right(self.starts, line) - 1
        piece, first = self.pieces[index], self.starts[index]
        at = line - first
        for offsets, member in self._stretches(piece):
            if at < len(offsets):
                size = min(offsets.step, offsets.stop - offsets[at])
                is_array = member and member.length is not None and not member.is_unmodelled
                is_item = member and is_array and member.size == offsets.step
                part = Part(offsets[at], size, member, at if is_item else None)
                return Spot(piece, part, line - first, self.starts[index + 1] - first)
            at -= len(offsets)
        return Spot(piece, Part(0, 0), 0, 1)  # An object with no bytes.

    def line_of(self, index: int, offset: int) -> int:
        """The line that holds this byte of this piece, or else the piece's last."""
        line = self.starts[index]
        for offsets, _ in self._stretches(self.pieces[index]):
            if offset < offsets.stop:
                return line + max(0, offset - offsets.start) // offsets.step
            line += len(offsets)
        return self.starts[index + 1] - 1

    def _count(self, piece: Piece) -> int:
        return sum([len(stretch.offsets) for stretch in self._stretches(piece)]) or 1

    def _stretches(self, piece: Piece) -> Sequence[_Stretch]:
        if isinstance(piece, Gap):
            step = None if piece.is_zeros else self._gap_word
            return [_Stretch(range(0, piece.size, step or piece.size or 1), None)]
        return _stretches_of(piece.plan)


def part_at(block: Block, offset: int) -> Part:
    strip = Strip([block])
    return strip[strip.line_of(0, offset)].part


def window(wanted: Sequence[int], length: int, room: int) -> list[int]:
    """Which lines to show. It moves by half a page, and parts in two to keep two lines in view."""
    if length <= room or room < 1:
        return list(range(min(length, room)))
    first, last = min(wanted, default=0), max(wanted, default=0)
    if last - first >= room > 1:
        halves = window([first], length, room // 2), window([last], length, room - room // 2)
        return sorted({*halves[0], *halves[1]})
    if last - first >= room:
        return list(wanted[:room])
    half = max(1, room // 2)
    top = max(0, first - room // 4) // half * half
    top = min(max(top, last - room + 1), length - room)
    return list(range(top, top + room))


@lru_cache(maxsize=1024)
def _stretches_of(plan: Plan) -> Sequence[_Stretch]:
    """An object's fields in address order, with any padding between them and after them."""
    shape, word, fields = plan.shape, plan.shape.pointer_size, []
    for index, member in enumerate(shape.members):
        if member.apart:
            at, pointer = plan.offsets[index], Member(member.name, "address", word)
            fields.append(_Stretch(range(at, at + word, word), pointer))
        start, size = plan.places[index], shape.bytes_in(member, plan.items[index])
        is_bytes = member.size == 1 and member.length is not None
        step = size if member.is_unmodelled else word if is_bytes else member.size
        if size and 0 <= start <= plan.size - size:
            fields.append(_Stretch(range(start, start + size, step), member))
    stretches, end = [], 0
    for field in [*sorted(fields, key=lambda field: field.offsets.start), None]:
        start = field.offsets.start if field else plan.size
        if start > end:
            stretches.append(_Stretch(range(end, start, start - end), None))
        if field:
            stretches.append(field)
            end = max(end, field.offsets.stop)
    return stretches
