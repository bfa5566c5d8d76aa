"""An engine's cases as a table of bit patterns: what `check` draws, and how a C header opens."""

from itertools import groupby

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address, Double, Unsigned
from nanviz.explain.diagram import Line, field_role

KEY = "0 and 1 are tested; p payload, a address, s e f a float's fields, - not read"

_FLOAT_FIELDS = ("sign", "exponent", "fraction")


def case_rows(layout: Layout) -> list[tuple[Line, Case]]:
    """A row of bits for each case that is ever made, in the order that they are tried."""
    return [(_row(case, layout.width), case) for case in layout.cases if case.kind != "invalid"]


def bit_ruler(width: int) -> str:
    """Numbers over the first bit of every second byte, and over the last bit."""
    starts = range(width - 1, 0, -16 if width > 32 else -8)
    ruler = "".join(str(bit).ljust(-starts.step) for bit in starts)
    return ruler[: width - 1] + "0"


def _row(case: Case, width: int) -> Line:
    cells = [_cell(case, bit) for bit in reversed(range(width))]
    groups = groupby(cells, key=lambda cell: cell[1])
    return [("".join(letter for letter, _ in group), role) for role, group in groups]


def _cell(case: Case, bit: int) -> tuple[str, str]:
    if (case.test.mask >> bit) & 1:
        return str((case.test.match >> bit) & 1), "tag"
    payload = case.payload
    if not (isinstance(payload, Address | Double | Unsigned) and (payload.mask >> bit) & 1):
        return "-", "unused"
    if isinstance(payload, Double):
        # Steps may leave a float's fields whole, or blur them. The file draws them if they are.
        names = [name for name, _, _ in case.fields]
        name = next(name for name, high, low in case.fields if low <= bit <= high)
        if name in _FLOAT_FIELDS and "exponent" in names:
            return name[0], field_role(name)
    return "a" if case.points else "p", "payload"
