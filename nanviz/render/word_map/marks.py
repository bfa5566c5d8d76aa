"""The marks that all three pictures share."""

from nanviz.explain.census.holdings import Holding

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
