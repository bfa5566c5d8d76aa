"""The commands and the printer, as far as they are the same in gdb and in lldb.

This is all that is loaded until a command is used, so the rest is imported late.
"""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from nanviz.errors import NanvizError
from nanviz.wording import count

if TYPE_CHECKING:
    from nanviz.definition.engine import Engine
    from nanviz.memory.rows import Row

COMMANDS = {
    "nanviz": "Draw a word, say why, and follow its pointer.\nUsage: nanviz EXPR",
    "nanviz-engine": "Choose the engine, by its name or its file.\nUsage: nanviz-engine ENGINE",
    "nanviz-type": "Print values of a C type decoded, everywhere.\nUsage: nanviz-type TYPE",
}

_MOST_BYTES = 1 << 20
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")
_IN_ASCII = str.maketrans({"└": "+", "┘": "+", "─": "-", "×": "x", "…": "...", "≈": "~"})

Sort = Literal["integer", "negative", "array", "other"]


class Datum(NamedTuple):
    """A value of the debugged program, free of the debugger that it came from."""

    memory: bytes
    """Its bytes, or the first of them if it is very large."""
    sort: Sort
    size: int
    item_size: int
    dimensions: tuple[int, ...] = ()
    """The lengths of an array's dimensions, outermost first."""


class Debugger(Protocol):
    def read(self, address: int, size: int) -> bytes | None: ...

    def evaluate(self, expression: str, most_bytes: int) -> Datum:
        """Without calling any function of the program."""

    def size_of(self, type_name: str) -> int | None: ...

    def watch_type(self, type_name: str) -> None: ...

    def shows_colour(self) -> bool: ...

    def encoding(self) -> str: ...


class Plugin:
    def __init__(self, debugger: Debugger) -> None:
        self.types: set[str] = set()
        self._debugger = debugger
        self._engine: Engine | None = None

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            from nanviz.definition.catalogue import find_engine

            self._engine = find_engine()
        return self._engine

    def run(self, command: str, argument: str) -> str:
        """What to print. A mistake of the user's is a `NanvizError`."""
        run = {"nanviz-engine": self._choose_engine, "nanviz-type": self._add_type}
        try:
            return self._printable(run.get(command, self._explain)(argument.strip()))
        except NanvizError as error:
            raise NanvizError(self._printable(f"nanviz: {error}")) from None

    def summary(self, datum: Datum) -> str:
        """For the printer, which is asked only about the chosen types."""
        from nanviz.debugger.summaries import summary

        return self._printable(summary(self._rows("", [self._word(datum)])[0]))

    def _choose_engine(self, name: str) -> str:
        from nanviz.definition.catalogue import find_engine
        from nanviz.definition.check import warning

        if name:
            self._engine = find_engine(os.path.expanduser(name.strip("\"'")))  # noqa: PTH111
        lines = [f"The engine is {self.engine.name}, with words of {self.engine.width} bits."]
        if fault := warning(self.engine):
            lines.append(f"{fault}.")
        if self.engine.c.type:
            try:
                lines.append(self._add_type(self.engine.c.type))
            except NanvizError as error:  # The engine has been chosen all the same.
                lines.append(f"But {error}.")
        return "\n".join(lines)

    def _add_type(self, name: str) -> str:
        name = " ".join(re.sub(r"^(?:struct|union|class) ", "", name.strip("\"'")).split())
        if not name or name.endswith(("*", "&", "]")):
            raise NanvizError("give the name of your VM's value type, as in nanviz-type Value")
        size = self._debugger.size_of(name)
        # With no engine yet, the size may be right for the one that is chosen next.
        if self._engine and size not in (None, self._word_size):
            raise self._wrong_size(f"{name} has", size)
        self.types.add(name)
        self._debugger.watch_type(name)
        if size is None:
            return f"There is no type {name} yet. It will print decoded once there is."
        return f"Each {name} now prints decoded."

    def _explain(self, expression: str) -> str:
        from nanviz.debugger import pages

        if not expression:
            raise NanvizError("give a variable, a register or any expression, as in nanviz $rax")
        datum = self._evaluate(expression)
        if datum.size == 0:
            raise NanvizError("its type has no size; ask for one item, or give the array a length")
        size = self._word_size
        is_vector_register = expression.startswith("$") and datum.size in (16, 32, 64)
        is_slots = datum.sort == "array" and (datum.item_size == size or datum.size != size)
        if is_slots or (is_vector_register and datum.size > size):
            rows = self._slots(datum, is_vector_register)
            dimensions = datum.dimensions if datum.item_size == size else ()
            lines = list(pages.slot_lines(rows, datum.size // size, dimensions))
        else:
            lines = pages.word_page(self._rows(expression, [self._word(datum)])[0])
        return pages.as_text(lines, self._debugger.shows_colour() and "NO_COLOR" not in os.environ)

    def _evaluate(self, expression: str) -> Datum:
        if _ASSIGNMENT.search(expression):
            raise NanvizError("that would change the program, and nanviz only reads")
        # A debugger cannot read a literal of more than 64 bits.
        if re.fullmatch("0x[0-9a-fA-F]{17,32}", expression):
            return Datum(int(expression, 16).to_bytes(16, "little"), "integer", 16, 16)
        return self._debugger.evaluate(expression, _MOST_BYTES)

    def _word(self, datum: Datum) -> int:
        """An integer of any size stands for its value. Anything else must be a word's size."""
        width = self.engine.width
        number = int.from_bytes(datum.memory, "little", signed=datum.sort == "negative")
        is_integer = datum.sort in ("integer", "negative")
        is_half = width == 128 and datum.size < 16
        if datum.size != self._word_size and (is_half or not is_integer):
            raise self._wrong_size("it has", datum.size)
        if not -(1 << (width - 1)) <= number < (1 << width):
            raise NanvizError(f"{number:#x} does not fit in {width} bits")
        return number % (1 << width)

    def _slots(self, datum: Datum, is_register: bool) -> list[Row]:
        """Bytes are joined into words, as are halves of 128 bits. Ints and floats are not."""
        size = self._word_size
        is_raw = is_register or datum.item_size in (1, 8)
        can_join = is_raw and datum.item_size < size and datum.size % size == 0
        if datum.sort == "array" and datum.item_size != size and not can_join:
            raise self._wrong_size("its items have", datum.item_size)
        pieces = (datum.memory[at : at + size] for at in range(0, len(datum.memory), size))
        return self._rows("", [self._word(Datum(piece, "other", size, size)) for piece in pieces])

    def _rows(self, text: str, words: list[int]) -> list[Row]:
        from nanviz.memory.foreign import ForeignMemory
        from nanviz.memory.rows import Row

        process = ForeignMemory(self.engine, self._debugger.read)
        return [Row(text, word, self.engine, process, "pasted") for word in words]

    @property
    def _word_size(self) -> int:
        return next(size for size in (1, 2, 4, 8, 16) if 8 * size >= self.engine.width)

    def _wrong_size(self, subject: str, size: int) -> NanvizError:
        word = f"a word of {self.engine.name} has {self._word_size}"
        return NanvizError(f"{subject} {count(size, 'byte')}, and {word}")

    def _printable(self, text: str) -> str:
        encoding = self._debugger.encoding()
        if encoding.lower().replace("-", "") == "utf8":
            return text
        return text.translate(_IN_ASCII).encode("ascii", "backslashreplace").decode()
