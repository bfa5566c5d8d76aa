"""Which cases share one `is`, `box` and `unbox`, and what those are called."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Constant

# Their type says little, so the engine's own term is offered too.
_KNOWN_BY_NAME = ("pointer", "object", "internal", "constant")


class Family(NamedTuple):
    title: str
    cases: tuple[Case, ...]
    is_a_type: bool = True
    """Whether the title is a type, and not a name from the file."""

    @property
    def has_values(self) -> bool:
        """Whether there is anything to unbox, of one sort."""
        holders = {type(case.payload) for case in self.cases}
        if self.cases[0].kind in ("bool", "float"):
            return True
        return len(holders) == 1 and holders != {Constant}


def families(layout: Layout) -> Iterator[Family]:
    """A family for each type, and one for each name that tells its cases apart."""
    types: dict[str, list[Case]] = {}
    for case in layout.cases:
        if case.kind != "invalid":
            types.setdefault(_title(case, layout), []).append(case)
    for title, cases in types.items():
        yield Family(title, tuple(cases))
        yield from _named_families(cases)


def rivals(layout: Layout, case: Case, family: Family) -> list[Case]:
    """The earlier cases that a word must fail to be of the family. Its members need not."""
    members = [other for other in layout.cases if other.constant in case.members]
    return layout.rivals(case, [*family.cases, *members])


def _title(case: Case, layout: Layout) -> str:
    if case.kind != "float":
        return case.kind
    if case.points:
        return "heap_double"
    return "double" if case.format.shape == layout.float_format.shape else case.format.name


def _named_families(cases: Sequence[Case]) -> Iterator[Family]:
    kind, groups = cases[0].kind, dict[str, list[Case]]()
    is_mixed = len({case.points for case in cases}) > 1
    for case in cases:
        name = case.name
        if is_mixed and name == kind == "string":
            name = "heap_string" if case.points else "short_string"
        groups.setdefault(name, []).append(case)
    if kind in _KNOWN_BY_NAME or (len(groups) > 1 and kind not in ("bool", "float", "null")):
        for name, group in groups.items():
            if name != kind or is_mixed:
                yield Family(name, tuple(group), is_a_type=False)
