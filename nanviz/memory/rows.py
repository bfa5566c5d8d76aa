"""A word as the user meets it: with a label, an engine, and the memory that it points into."""

from typing import Literal, NamedTuple

from nanviz.codec import Layout
from nanviz.codec.word import WORD_BITS, Field
from nanviz.definition.engine import Engine
from nanviz.memory.values import Meaning, Memory, decode

FIRST_PAGE = range(0x1000)
USER_ADDRESSES = range(2**47)

Source = Literal["token", "name", "result", "pasted", "other"]


class Row(NamedTuple):
    """One line of the Tokens pane. It keeps no value: that is found by following the word."""

    text: str
    word: int
    engine: Engine
    memory: Memory | None
    """None for a word from another process, whose pointers say nothing about our heap."""
    source: Source = "token"
    read_as: str = ""
    label: str = ""
    """For a pasted word, its member name, index, register or address."""
    made_from: str | tuple[str, float, float] = ""
    """For a result that is a float, the literal or the last operation that was rounded to it."""

    @property
    def meaning(self) -> Meaning:
        return decode(self.word, self.engine, self.memory)

    @property
    def layout(self) -> Layout:
        is_own = self.memory is not None and self.memory.is_own
        return self.engine.layout_for(self.word) if is_own else self.engine.layout

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.layout.fields(self.word)

    @property
    def hex(self) -> str:
        return self.layout.hex(self.word)

    @property
    def why(self) -> str:
        return self.layout.explain(self.word)

    @property
    def term(self) -> str:
        """The engine's own word for this sort of value, such as "fixnum"."""
        meaning = self.meaning
        if meaning.block:
            return meaning.block.shape.name
        case = self.layout.case(self.word)
        return case.name if case.kind == meaning.kind else meaning.kind

    @property
    def why_unlikely(self) -> str:
        """Why no engine would have put an object at this word's address, if there is a reason."""
        meaning = self.meaning
        if (
            (address := meaning.address) is None
            or meaning.block
            or self.word in self.engine.stand_ins
        ):
            return ""
        case = self.layout.case(self.word)
        if case.anywhere or case.lacks_base:
            return ""
        if address in FIRST_PAGE:
            return "nothing lives in the first page of memory"
        if address not in USER_ADDRESSES:
            return "an x86-64 process has no address above 2^47"
        strings = self.engine.shapes.get("string")
        if meaning.kind == "string" and strings and strings.body == 0:
            return ""  # Plain C characters can start anywhere.
        word_bytes = min(self.engine.width, WORD_BITS) // 8
        return f"heap objects are {word_bytes}-aligned" if address % word_bytes else ""

    def with_word(self, word: int) -> "Row":
        """Another word of the same engine and memory, with no label."""
        return Row("", word, self.engine, self.memory, "pasted" if self.memory is None else "other")


def pasted_row(text: str, word: int, engine: Engine, read_as: str = "") -> Row:
    return Row(text, word, engine, None, "pasted", read_as)
