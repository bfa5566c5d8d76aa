"""Writes the `[[object]]` table for a C struct."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from nanviz.codec.bit_fields import MOST_FIELDS
from nanviz.debugger.program import CMember, CType
from nanviz.debugger.structs import IsValue, field_name, leaves
from nanviz.definition.engine import Engine
from nanviz.definition.objects.members import pointer_size

_INTEGER_SIZES = (1, 2, 4, 8)
_COUNT = re.compile(r"(len(gth)?|count|size|^n)\d*$|^n(um)?_")


class _Field(NamedTuple):
    name: str
    kind: str
    guess: str = ""


class TableWriter:
    """What C does not say, such as which integer counts an array, is guessed and marked so."""

    def __init__(self, name: str, struct: CType, engine: Engine, is_value: IsValue) -> None:
        self._c_name, self._struct, self._engine, self._is_value = name, struct, engine, is_value
        self._name = re.sub(r"^obj_(?=.)|_(t|s|obj|object)$", "", field_name(name.split(":")[-1]))
        self._starts = Counter(m.bit for m in leaves(struct, is_value) if m.type.size)
        self._members: list[CMember] = []
        for member in sorted(leaves(struct, is_value, one_of_a_union=True), key=lambda m: m.bit):
            self._members.append(member._replace(name=self._unused(member.name)))

    def table(self) -> str:
        fields = list(self._fields())
        texts = [field for field in fields if re.search(r"char\[\D", field.kind)]
        slots = {field.name for field in fields if re.search("word|link", field.kind)}
        kind = "pair" if slots == {"car", "cdr"} else "object"
        if len(texts) == 1 and not slots:
            kind, names = "string", {"data": "data2", texts[0].name: "data"}
            fields = [field._replace(name=names.get(field.name, field.name)) for field in fields]
        lines = ["[[object]]", *[f'type = "{kind}"'] * (kind != "object"), f'name = "{self._name}"']
        cases = [case for case in self._engine.layout.cases if case.points]
        if not any(case.kind in ("pointer", kind) or case.name == self._name for case in cases):
            near = get_close_matches(self._name, [case.name for case in cases], n=1, cutoff=0)
            lines += [f'case = "{name}"  # a guess' for name in near]
        lines += [f'c_type = "{self._c_name}"', "fields = ["]
        for name, holds, guess in fields:
            lines.append(f'  "{name}: {holds}",' + (f"  # {guess}" if guess else ""))
        return "\n".join([*lines, "]"])

    def _fields(self) -> Iterator[_Field]:
        at = 0
        for member in self._members:
            if member.offset < at:
                continue  # A bit field, which went with its neighbours.
            if member.offset > at:
                yield _Field(f"pad{at}", f"u8[{member.offset - at}]")
            if member.width:
                kind, at = self._bit_fields(member)
                yield _Field(f"bits{member.offset}", kind)
                continue
            kind, guess = self._kind(member)
            in_a_union = "a guess: one member of a union" * (self._starts[member.bit] > 1)
            yield _Field(member.name, kind, guess or in_a_union)
            if self._is_open(member):
                return
            at = member.offset + member.type.size
        if self._struct.size > at:
            yield _Field(f"pad{at}", f"u8[{self._struct.size - at}]")

    def _kind(self, member: CMember) -> tuple[str, str]:
        c_type, (item, lengths) = member.type, member.type.unrolled()
        kind, target = self._scalar(item), c_type.item
        if self._is_open(member):
            return self._counted(member, kind or "u8")
        if not kind:
            return f"u8[{c_type.size}]", ""
        if lengths:
            return f"{kind}[{c_type.size // item.size}]", ""
        if kind == "link" and member.offset < next(iter(self._struct.members())).type.size:
            return "address", ""  # In a header it chains all the objects, alive or not.
        if kind == "address" and target and self._scalar(target) in ("word", "link", "char"):
            is_text = self._scalar(target) == "char"
            if is_text or self._counts():
                return self._counted(member, f"*{self._scalar(target)}")
        if kind == "address" and target and target.sort == "struct":
            return kind, "make it link, if it leads to an object"
        for enumerator, number in sorted(c_type.enumerators().items(), key=lambda e: len(e[0])):
            if enumerator.lower().replace("_", "").endswith(self._name.replace("_", "")):
                return f"{kind}={number}", f"a guess: {enumerator}"
        return kind, "add =N if this tells objects apart" if c_type.enumerators() else ""

    def _scalar(self, c_type: CType) -> str:
        """The kind of field for one item, if there is one."""
        if self._is_value(c_type):
            return "word"
        if c_type.sort == "pointer" and c_type.size == pointer_size(self._engine.width):
            return "link" if c_type.item and self._is_object(c_type.item) else "address"
        if c_type.is_number and c_type.size in _INTEGER_SIZES:
            letter = "i" if c_type.sort == "signed" else "u"
            return "char" if "char" in c_type.names else f"{letter}{8 * c_type.size}"
        return "f64" if (c_type.sort, c_type.size) == ("float", 8) else ""

    def _is_object(self, c_type: CType) -> bool:
        """Whether it is this struct or its header, or starts with the same."""

        def lineage(struct: CType | None) -> set[str]:
            if struct is None or struct.sort != "struct":
                return set()
            return {*struct.names, *lineage(next((m.type for m in struct.members()), None))}

        return not self._is_value(c_type) and bool(lineage(c_type) & lineage(self._struct))

    def _is_open(self, member: CMember) -> bool:
        """Whether it is a last array that runs on past the struct, as `[]`, `[0]` and `[1]` do."""
        return member is self._members[-1] and member.type.unrolled()[1][:1] in ([0], [1])

    def _counts(self) -> list[CMember]:
        integers = [m for m in self._members if re.fullmatch(r"[iu]\d+", self._scalar(m.type))]
        return [member for member in integers if _COUNT.search(member.name)]

    def _counted(self, array: CMember, kind: str) -> tuple[str, str]:
        """The nearest integer that is named like a count, or else any that could be one."""
        before = [m for m in self._members if m.bit < array.bit and m.type.is_number]
        others = [] if "char" in kind else [m for m in before if m.type.sort != "pointer"]
        if not (counts := self._counts() or others):
            return f"{kind}[]", "" if "char" in kind else "give its count"
        nearest = min(counts, key=lambda member: abs(member.bit - array.bit))
        return f"{kind}[{nearest.name}]", f"a guess: {nearest.name} counts it"

    def _bit_fields(self, first: CMember) -> tuple[str, int]:
        """Those that share an integer, from the top down, and the offset of what follows them."""
        start, unit_end = first.offset, (first.offset // first.type.size + 1) * first.type.size
        end = max(_end_bit(m) for m in self._members if m.width and start <= m.offset < unit_end)
        size = next((size for size in _INTEGER_SIZES if end <= 8 * (start + size)), 8)
        fields, top = [], 8 * (start + size)
        for member in reversed([m for m in self._members if start <= m.offset < start + size]):
            fields += [f"unused:{top - _end_bit(member)}"] * (top > _end_bit(member))
            fields.append(f"{member.name[:16]}:{_end_bit(member) - member.bit}")
            top = member.bit
        fields += [f"unused:{top - 8 * start}"] * (top > 8 * start)
        text = f"{{{' '.join(fields)}}}" if len(fields) <= MOST_FIELDS else f"u8[{size}]"
        return text, start + size

    def _unused(self, name: str) -> str:
        taken = {member.name for member in self._members}
        return next(
            new for new in (name, *(f"{name}{n}" for n in range(2, 100))) if new not in taken
        )


def _end_bit(member: CMember) -> int:
    return member.bit + (member.width or 8 * member.type.size)
