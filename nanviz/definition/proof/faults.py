"""What the proof and the probe find, and the phrases that they say it in."""

from typing import Literal, NamedTuple

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.floats import FloatFormat
from nanviz.codec.payloads import Text, Unsigned
from nanviz.codec.reasons import with_article
from nanviz.definition.c_names import Role


class Fault(NamedTuple):
    problem: Literal["collision", "dead", "double", "heap", "nan", "undefined", "crash"] | Role
    word: int
    """The witness: a word that one case makes and another reads, or that a macro gets wrong."""
    what: str
    advice: str
    gave: int | None = None
    """The word that a macro made in its place."""

    @property
    def message(self) -> str:
        return f"{self.what} {self.advice}".rstrip()


def misreading(value: str, rival: Case, word: int, layout: Layout) -> str:
    return f"The word for {value} reads as {describe(rival, word)} ({layout.hex(word)})."


def title(case: Case) -> str:
    return f"case {case.number} ({case.name})" if case.number else case.spelling


def describe(case: Case, word: int) -> str:
    """What a word is to this case, whether or not the case gets to read it."""
    payload = case.payload.unpack(word)
    if case.kind == "invalid":
        return "invalid"
    if case.constant:
        return case.spelling
    if case.points:
        return f"{with_article(case.name)} at {payload:#x}"
    if isinstance(case.payload, Text):
        return f"the {case.name} {case.payload.quoted(word)}"
    if case.kind == "bool":
        return "true" if payload else "false"
    if case.kind == "float":
        return describe_float(payload, case.format)
    if case.kind == "char":
        return f"the {case.name} U+{payload:04X}"
    if isinstance(case.payload, Unsigned):
        return f"the {case.name} {payload}"
    return with_article(case.name)


def describe_float(bits: int, format: FloatFormat) -> str:
    if (bits & ~format.sign_bit) == format.nan:
        return f"the NaN that {'x86' if bits & format.sign_bit else 'ARM'} makes for 0/0"
    return f"the float {format.value(bits)}"
