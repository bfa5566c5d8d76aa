"""One field of an object, as its table writes it: "length: u32" or "items: *word[length]"."""

import re
from typing import Literal, NamedTuple

from nanviz.codec import advice
from nanviz.codec.bit_fields import BitField, pattern_of, read_bit_fields
from nanviz.codec.cases import Pattern
from nanviz.codec.errors import EngineFileError
from nanviz.codec.tables import read_number
from nanviz.codec.word import WORD_BITS

Holds = Literal["word", "link", "address", "unsigned", "signed", "f64", "char", "bits"]

UNCOUNTED = ""
"""The count of `char[]`, which ends at a NUL, and of any other array that does not store one."""
LONGEST_FIXED_ARRAY = 4096

_NAME = "[a-z_][a-z0-9_]{0,23}"
_MEMBER = re.compile(
    rf"(?P<name>{_NAME}) ?: ?(?P<apart>\*)? ?(?:\{{(?P<bits>.*)\}}|(?P<kind>[a-z0-9_]+))"
    r" ?(?:\[ ?(?P<count>[a-z0-9_]*) ?\])? ?(?:= ?(?P<fixed>.+))?"
)


class Member(NamedTuple):
    name: str
    holds: Holds
    size: int
    """In bytes. Of an array, that of one item."""
    length: int | str | None = None
    """How many items an array has, or the name of the field that says. None if it is no array."""
    apart: bool = False
    """Whether the object holds only a pointer to the array."""
    test: Pattern | None = None
    """The bits that are fixed."""
    bit_fields: tuple[BitField, ...] = ()
    copies: str = ""
    """The field whose count it repeats or, if it is an address, that it points at."""
    offset: int | None = None
    """Where it lies, if that is not straight after the field before."""

    @property
    def is_counted(self) -> bool:
        """Whether its length differs from one object to the next."""
        return isinstance(self.length, str)

    @property
    def is_unmodelled(self) -> bool:
        """Whether it is only room for bytes that nobody has described, as `u8[16]` is."""
        is_bytes = self.holds == "unsigned" and self.size == 1 and isinstance(self.length, int)
        return is_bytes and self.name != "data" and not self.apart

    @property
    def is_padding(self) -> bool:
        return re.fullmatch(r"_*(pad|padding|unused)_?\d*", self.name) is not None


def unmodelled(name: str, size: int) -> Member:
    return Member(name, "unsigned", 1, size)


def pointer_size(width: int) -> int:
    return min(width, WORD_BITS) // 8


def read_member(text: str, width: int) -> Member:
    found = _MEMBER.fullmatch(" ".join(text.lower().split()))
    if found is None:
        raise EngineFileError(
            f'{text[:40]} is not a field; write one as "length: u64" or "items: word[length]"'
        )
    name = found["name"]
    if found["bits"] is not None:
        if found["apart"] or found["count"] is not None or found["fixed"]:
            raise EngineFileError(f"{name}: bit fields make one number, so nothing goes round them")
        return _read_bit_fields(name, found["bits"], width)
    holds, size = _read_kind(found["kind"], width)
    member = Member(name, holds, size, _read_count(found["count"]), bool(found["apart"]))
    if member.apart and member.length is None:
        raise EngineFileError(f"{name}: * needs a count, as in *char[length]; or use link")
    return _with_value(member, found["fixed"]) if found["fixed"] else member


def _read_kind(text: str, width: int) -> tuple[Holds, int]:
    kinds: dict[str, tuple[Holds, int]] = {
        "word": ("word", width // 8),
        "link": ("link", pointer_size(width)),
        "address": ("address", pointer_size(width)),
        "f64": ("f64", 8),
        "char": ("char", 1),
    }
    for size in (1, 2, 4, 8):
        kinds |= {f"u{8 * size}": ("unsigned", size), f"i{8 * size}": ("signed", size)}
    if text not in kinds:
        raise EngineFileError(f"there is no kind {text[:40]}; {advice.nearest(text, list(kinds))}")
    return kinds[text]


def _read_count(text: str | None) -> int | str | None:
    if text is None or not text[:1].isdecimal():
        return text
    if (count := read_number(text, WORD_BITS)) > LONGEST_FIXED_ARRAY:
        raise EngineFileError(f"a fixed count may be at most {LONGEST_FIXED_ARRAY:,}")
    return count


def _read_bit_fields(name: str, text: str, width: int) -> Member:
    """They fill a pointer's width, unless all give their own and those add up to a C integer's."""
    mistakes = []
    for size in (pointer_size(width), 8, 4, 2, 1):
        try:
            fields = read_bit_fields(text, 8 * size)
        except EngineFileError as error:
            mistakes.append(error)
            continue
        test = pattern_of(fields)
        return Member(name, "bits", size, test=test if test.mask else None, bit_fields=fields)
    raise EngineFileError(f"{name}: {mistakes[0]}")


def _with_value(member: Member, text: str) -> Member:
    if member.length is not None or member.holds not in ("unsigned", "signed", "address"):
        raise EngineFileError(f"{member.name}: only an integer or an address can be fixed")
    if re.fullmatch(_NAME, text):
        return member._replace(copies=text)
    bits = 8 * member.size
    return member._replace(test=Pattern(2**bits - 1, read_number(text, bits)))
