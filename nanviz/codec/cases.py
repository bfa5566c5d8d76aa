"""A layout is a list of cases. A word belongs to the first case whose test it passes."""

from typing import NamedTuple

from nanviz.codec.payloads import Constant, Payload, Working, masking
from nanviz.codec.word import WORD_MASK, Kind, Span, hex_word


class TypeTest(NamedTuple):
    """Every type test is one AND and one comparison: `word & mask == match`, or `!=`."""

    mask: int
    match: int
    equal: bool

    def working(self, word: int) -> Working:
        relation = "==" if self.equal else "!="
        caption = f"word & {hex_word(self.mask)} {relation} {hex_word(self.match)}"
        return masking(caption, word, self.mask)


def when(mask: int, match: int) -> TypeTest:
    return TypeTest(mask, match, equal=True)


def unless(mask: int, match: int) -> TypeTest:
    return TypeTest(mask, match, equal=False)


def exactly(word: int) -> TypeTest:
    return when(WORD_MASK, word)


OTHERWISE = when(0, 0)


class Case(NamedTuple):
    """One sort of word: how to tell it, how to split it, and why it means what it does.

    `why` is a sentence for the user. It may mention `{value}` (what the payload unpacks to),
    `{double}` (that value described as IEEE 754 bits), and any field, such as `{tag}`.
    """

    kind: Kind
    test: TypeTest
    fields: tuple[Span, ...]
    why: str
    payload: Payload = Constant()
