"""The `[collector]` table of an engine's file: which one `(gc)` runs, and its forwarding word."""

from typing import Literal, NamedTuple, get_args

from nanviz.codec import Layout
from nanviz.codec.bit_fields import pattern_of, read_bit_fields, spans_of
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Address
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS

CollectorKind = Literal["mark-sweep", "mark-compact", "copying"]
COLLECTOR_KINDS: tuple[CollectorKind, ...] = get_args(CollectorKind)


class CollectorRules(NamedTuple):
    kind: CollectorKind
    forward: Case | None
    """How a forwarding word is spelled. With none, it is the pointer to the new place."""


def read_collector(table: Table, layout: Layout) -> CollectorRules:
    """A file that has an internal case named forwarding has said what the word is already."""
    table.allow("kind", "forward")
    kind = table.choice("kind", COLLECTOR_KINDS, "mark-compact")
    if "forward" not in table:
        internal = (case for case in layout.cases if case.kind == "internal" and case.points)
        return CollectorRules(
            kind, next((c for c in internal if "forward" in c.name.lower()), None)
        )
    text = table.text("forward")
    with table.reading("forward"):
        fields = read_bit_fields(text, min(layout.width, WORD_BITS))
    address = next((field for field in fields if field.name == "address"), None)
    if address is None or address.fixed is not None:
        raise table.mistake('forward needs a free field named address, as in "address tag=011"')
    payload = Address(address.high, address.low)
    why = "The collector left this word behind, to say where the object has gone."
    case = Case("internal", pattern_of(fields), payload, spans_of(fields), why, "forwarding word")
    return CollectorRules(kind, case)
