"""The `[block.TYPE]` tables of an engine's file: the room that a value takes on the heap."""

import math
from typing import Literal, NamedTuple, get_args

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS, Kind

BLOCK_KINDS: tuple[Kind, ...] = ("string", "int", "bignum", "float", "pair", "vector")
CONTAINER_KINDS: tuple[Kind, ...] = ("pair", "vector")

Doubles = Literal["never", "floats", "numbers"]

_KEYS = ("name", "case", "header", "align", "least", "inline", "slots", "boundary", "approximate")
_OWN_KEYS: dict[Kind, tuple[str, ...]] = {
    "string": ("character", "terminated"),
    "int": ("bits", "digit", "cached"),
    "bignum": ("digit", "signed"),
    "vector": ("doubles",),
}
_LARGEST_SLOT = 2**20
_LARGEST_CACHED = 2**15


class Shape(NamedTuple):
    """One engine's block for one kind of value. Its header and padding are counted, not filled."""

    kind: Kind
    name: str
    case: Case
    """The case of the words that point at such a block."""
    header: int
    align: int
    least: int
    inline: int | None
    """More bytes of data than this go in an array of their own, beside the smallest block."""
    digit_bits: int
    """The width of an int, or of one digit of a bignum."""
    approximate: bool
    slots: tuple[int, ...] = ()
    """The only sizes that there are. Data too long for the largest goes beside the smallest."""
    character_bytes: int | None = None
    """None for UTF-8."""
    terminated: bool = True
    """Whether a string ends with a NUL."""
    has_digits: bool = False
    """Whether it is an integer of any size."""
    signed_digits: bool = False
    """Whether those are in two's complement, with no sign of their own in the header."""
    cached: range = range(0)
    """The ints that are made once, at start-up."""
    word_bytes: int = 8
    """The room for one word in a pair or a vector."""
    boundary: int = 8
    """Among pairs and vectors, a block starts at the next multiple of this."""
    doubles: Doubles = "never"
    """Whether a vector of only floats, or of numbers that include a float, holds raw doubles."""

    def size(self, data_bytes: int) -> int:
        if self._is_too_long(data_bytes):
            return self.data_offset(data_bytes) + data_bytes
        if self.slots:
            return next(slot for slot in self.slots if slot >= self.header + data_bytes)
        return max(self.least, round_up(self.header + data_bytes, self.align))

    def data_offset(self, data_bytes: int) -> int:
        """An array that is beside its block is put straight after it."""
        if self._is_too_long(data_bytes):
            return self.slots[0] if self.slots else max(self.least, self.header)
        return self.header

    def _is_too_long(self, data_bytes: int) -> bool:
        if self.slots:
            return self.header + data_bytes > max(self.slots)
        return self.inline is not None and data_bytes > self.inline


def round_up(size: int, multiple: int) -> int:
    return size + (-size % multiple)


def tag_alignment(case: Case) -> int:
    """A tag in the low bits needs those bits of every address to be zero."""
    assert isinstance(case.payload, Address)
    return case.payload.alignment


def read_shapes(
    blocks: Table, layout: Layout, added: Layout | None, needs_bignums: bool
) -> dict[Kind, Shape]:
    """A shape for each table, and a plain one for each other kind that a case can point at."""
    blocks.allow(*BLOCK_KINDS)
    shapes: dict[Kind, Shape] = {}
    for kind in BLOCK_KINDS:
        table = blocks.table(kind)
        table.allow(*_KEYS, *_OWN_KEYS.get(kind, ()))
        wanted = kind in blocks or (kind == "bignum" and needs_bignums)
        if kind == "bignum" and "int" in shapes and shapes["int"].has_digits:
            if kind in blocks or not needs_bignums:
                raise blocks.table("int").mistake(
                    'digit needs overflow = "bignum", and no [block.bignum]'
                )
            shapes[kind] = shapes["int"]
        elif case := (added and added.pointer_case(kind)) or _pointer_to(
            kind, table, layout, wanted
        ):
            shapes[kind] = _read_shape(kind, table, case, layout.width)
        elif wanted:
            cause = f"no case can point at this; add one of type {kind} or pointer, with an address"
            raise table.mistake(cause)
    return shapes


def _pointer_to(kind: Kind, table: Table, layout: Layout, wanted: bool) -> Case | None:
    if name := table.text("case"):
        named = [case for case in layout.cases if case.name == name and case.points]
        if not named or named[0].kind in ("invalid", "internal"):
            raise table.mistake(f"no case with an address is named {name}")
        return named[0]
    if own := layout.pointer_case(kind):
        return own
    plain = layout.pointer_case("pointer")
    # A pointer with a name, such as "closure", is for that alone unless the file says otherwise.
    is_for_anything = plain is not None and plain.name == "pointer"
    return plain if wanted or (is_for_anything and kind in ("string", "vector")) else None


def _read_shape(kind: Kind, table: Table, case: Case, width: int) -> Shape:
    word_bytes = min(width, WORD_BITS) // 8
    has_digits = kind == "bignum" or "digit" in table
    for key, rivals in (("slots", ("align", "least", "inline")), ("bits", ("digit",))):
        if key in table and any(rival in table for rival in rivals):
            raise table.mistake(f"{key} cannot go with {' or '.join(rivals)}")
    align = table.number("align", word_bytes, least=1)
    boundary = table.number("boundary", word_bytes, least=1)
    return Shape(
        kind=kind,
        name=table.name("name", case.name if case.kind == kind else kind),
        case=case,
        header=table.number("header", word_bytes if kind in ("bignum", "vector") else 0),
        align=align,
        least=table.number("least", 0),
        inline=table.number("inline", 0) if "inline" in table else None,
        digit_bits=table.number("digit" if has_digits else "bits", WORD_BITS, 8, WORD_BITS),
        approximate=table.flag("approximate"),
        slots=tuple(table.numbers("slots", 1, _LARGEST_SLOT)),
        character_bytes=table.number("character", 1, 1, 4) if "character" in table else None,
        terminated=table.flag("terminated", True),
        has_digits=has_digits,
        signed_digits=table.flag("signed"),
        cached=_read_cached(table),
        word_bytes=width // 8,
        boundary=math.lcm(align, boundary, tag_alignment(case)),
        doubles=table.choice("doubles", get_args(Doubles), "never"),
    )


def _read_cached(table: Table) -> range:
    if "cached" not in table:
        return range(0)
    ends = table.numbers("cached", -_LARGEST_CACHED, _LARGEST_CACHED)
    if len(ends) != 2:
        raise table.mistake("cached must be the least int and the greatest, as in [-5, 256]")
    return range(ends[0], ends[1] + 1)
