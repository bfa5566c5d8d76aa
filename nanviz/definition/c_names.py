"""The `[c]` table of an engine's file: what the VM's own C code calls its type and its macros."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from nanviz.codec import Layout, advice
from nanviz.codec.cases import Case
from nanviz.codec.payloads import Constant, Unsigned
from nanviz.codec.tables import Table

Role = Literal["is", "box", "unbox", "word"]

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_TYPE = re.compile(r"(?:struct |union )?[A-Za-z_]\w*", re.ASCII)


class Macros(NamedTuple):
    """Those of one constant, case name or type."""

    title: str
    cases: tuple[Case, ...]
    names: Mapping[Role, str]
    word: int | None = None
    """The one word that they are about, if they are a constant's."""

    @property
    def holders(self) -> list[Case]:
        """The cases that `box` and `unbox` are about. One C function can take but one sort."""
        kind = self.cases[0].kind
        cases = [case for case in self.cases if case.kind == kind]
        if kind == "float" and (floats := [case for case in cases if not case.points]):
            widest = max(floats, key=lambda case: (case.payload.mask != 0, case.format.width))
            return [case for case in floats if case.format.shape == widest.format.shape]
        numbers = [case for case in cases if kind == "bool" or isinstance(case.payload, Unsigned)]
        return [case for case in cases if case.points] or numbers


class CNames(NamedTuple):
    type: str = ""
    macros: tuple[Macros, ...] = ()


def read_c_names(table: Table, layout: Layout, constants: Mapping[str, int]) -> CNames:
    """Only identifiers get through, so nothing in a file can become code."""
    type_ = table.text("type")
    if "type" in table and not _TYPE.fullmatch(type_):
        raise table.mistake('type must be the name of a C type, as in type = "Value"')
    titles = [title for title in table.entries if title != "type"]
    return CNames(type_, tuple(_read_macros(table, title, layout, constants) for title in titles))


def _read_macros(c: Table, title: str, layout: Layout, constants: Mapping[str, int]) -> Macros:
    word = constants.get(title)
    cases = _cases_called(title, c, layout, constants) if word is None else (layout.case(word),)
    if not isinstance(c.entries[title], dict):
        raise c.mistake(f'give each macro its role, as in {title} = {{ is = "IS_THIS" }}')
    table, roles = c.table(title), get_args(Role)
    table.allow(*roles)
    names: dict[Role, str] = {role: table.text(role) for role in roles if role in table}
    for role, name in names.items():
        if not _IDENTIFIER.fullmatch(name):
            raise table.mistake(f"{role} must be the name of a macro or a function, and no more")
    is_one_word = all(isinstance(case.payload, Constant) for case in cases)
    if word is None and is_one_word and len(cases) == 1 and "word" in names:
        word = cases[0].test.match
    if word is None and "word" in names:
        raise table.mistake(f"word is for a constant; {title} has many values, so give its box")
    macros = Macros(title, cases, names, word)
    if "box" in names or "unbox" in names:
        if word is not None:
            raise table.mistake(f"{title} has one value, so give its word, not box or unbox")
        if not macros.holders:
            raise table.mistake(f"{title} holds no number and no address, so give only its is")
    return macros


def _cases_called(
    title: str, c: Table, layout: Layout, constants: Mapping[str, int]
) -> tuple[Case, ...]:
    cases = [case for case in layout.cases if case.kind != "invalid"]
    named = [case for case in cases if case.name.lower() == title]
    # A float that has a word of its own, as a NaN may, is boxed by the same macro as the rest.
    if any(case.kind == "float" and case.payload.mask and not case.points for case in named):
        named += [case for case in cases if case.kind == "float" and not case.payload.mask]
    if found := named or [case for case in cases if case.kind == title]:
        return tuple(case for case in cases if case in found)
    known = [*constants, *(case.name.lower() for case in cases), *(case.kind for case in cases)]
    hint = advice.nearest(title, dict.fromkeys(known))
    raise c.mistake(f"no constant, case or type is called {title[:40]}; {hint}")
