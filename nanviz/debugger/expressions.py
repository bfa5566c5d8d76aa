"""From what the user types after a command to the words that it stands for."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from nanviz import limits
from nanviz.debugger.program import WIDEST_WORD_BYTES, CType, Datum, Debugger
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.memory.blocks import numbers_in
from nanviz.wording import count

_MOST_BYTES = 1 << 20

_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--")
_OPERAND = re.compile(r"(?:[\w$.\[\]]|->)+")
_SPACED_OPERATOR = re.compile(r"\s*(\.\.|->|[@|^/%])\s*|\s+([-+*&]|<<|>>)\s+")


class Array(NamedTuple):
    words: Sequence[int]
    """All of them, or the first if there are very many."""
    length: int
    dimensions: Sequence[int] = ()


class Word(NamedTuple):
    expression: str
    word: int
    advice: str = ""


class ExpressionReader:
    def __init__(
        self, debugger: Debugger, engine: Engine, is_value: Callable[[CType], bool]
    ) -> None:
        self._debugger, self._engine, self._is_value = debugger, engine, is_value
        self.word_size = next(size for size in (1, 2, 4, 8, 16) if 8 * size >= engine.width)

    def words(self, expression: str) -> Array | Word:
        if ".." in expression:
            return self._slots_between(expression)
        datum, size = self._evaluate(expression), self.word_size
        c_type, (item, dimensions) = datum.type, datum.type.unrolled()
        if c_type.size == 0:
            raise NanvizError("its type has no size; ask for one item, or for FROM..TO")
        is_vector_register = expression.startswith("$") and c_type.size in (16, 32, 64)
        is_slots = c_type.sort == "array" and (item.size == size or c_type.size != size)
        if is_slots or (is_vector_register and c_type.size > size):
            # Bytes are joined into words, as are halves of 128 bits. Ints and floats are not.
            is_raw = is_vector_register or item.size in (1, 8)
            can_join = is_raw and item.size < size and c_type.size % size == 0
            if c_type.sort == "array" and item.size != size and not can_join:
                raise self.wrong_size("its items have", item.size)
            words = self._fitted(numbers_in(datum.memory, size))
            return Array(words, c_type.size // size, dimensions if item.size == size else ())
        if c_type.sort == "pointer" and c_type.item and not self._is_value(c_type):
            return self._pointer(expression, datum, c_type.item)
        return Word(expression, self.word(datum))

    def word(self, datum: Datum) -> int:
        """An integer of any size stands for its value. Anything else must be a word's size."""
        is_half = self._engine.width == 128 and datum.type.size < 16
        if datum.type.size != self.word_size and (is_half or not datum.type.is_number):
            raise self.wrong_size("it has", datum.type.size)
        return self._fitted([datum.number])[0]

    def heap(self, text: str) -> tuple[int, bytes, list[int] | None]:
        """The start, the bytes and the roots, from `FROM..TO ROOT...`."""
        ends, *roots = split_arguments(text) or [""]
        start, size, _ = self._span(ends)
        if size > limits.DUMP_WORDS * self.word_size:
            raise NanvizError(f"a heap may have {limits.DUMP_WORDS:,} words; give a part of it")
        words: list[int] = []
        for root in map(self.words, roots):
            if isinstance(root, Array) and root.length > len(root.words):
                raise NanvizError(f"one range of roots may have {len(root.words):,} slots")
            words += root.words if isinstance(root, Array) else [root.word]
        return start, self._read(start, size), words if roots else None

    def wrong_size(self, subject: str, size: int) -> NanvizError:
        word = f"a word of {self._engine.name} has {self.word_size}"
        return NanvizError(f"{subject} {count(size, 'byte')}, and {word}")

    def _evaluate(self, expression: str, most_bytes: int = _MOST_BYTES) -> Datum:
        if _ASSIGNMENT.search(expression):
            raise NanvizError("that would change the program, and nanviz only reads")
        # A debugger cannot read a literal of more than 64 bits.
        if re.fullmatch("0x[0-9a-fA-F]{17,32}", expression):
            return Datum(int(expression, 16).to_bytes(16, "little"), CType("unsigned", 16))
        return self._debugger.evaluate(expression, most_bytes)

    def _slots_between(self, text: str) -> Array:
        start, size, item = self._span(text)
        if item and item.sort == "struct" and item.size > self.word_size:
            raise self.wrong_size("its items have", item.size)
        if size % self.word_size:
            raise self.wrong_size("between them are", size)
        words = numbers_in(self._read(start, min(size, _MOST_BYTES)), self.word_size)
        return Array(self._fitted(words), size // self.word_size)

    def _span(self, text: str) -> tuple[int, int, CType | None]:
        """Where `FROM..TO` starts, how many bytes it has, and what `FROM` points at."""
        ends = [end.strip() for end in text.split("..")]
        if len(ends) != 2 or not all(ends):
            raise NanvizError("give two pointers, as in start..end or sp-4..sp")
        (start, item), (stop, _) = map(self.place, ends)
        if stop < start:
            raise NanvizError(f"{start:#x} is above {stop:#x}; give the lower address first")
        return start, stop - start, item

    def _read(self, start: int, size: int) -> bytes:
        read = self._debugger.read
        if (memory := read(start, size) if size else b"") is None:
            first = bisect_left(range(size), True, key=lambda at: read(start, at + 1) is None)
            raise NanvizError(f"the memory at {start + first:#x} is unreadable")
        return memory

    def place(self, expression: str) -> tuple[int, CType | None]:
        """An address, and the type of what is there. An array stands for its start, as in C."""
        datum = self._evaluate(expression, WIDEST_WORD_BYTES)
        if datum.type.sort == "array" and datum.address is not None:
            return datum.address, datum.type.unrolled()[0]
        if not datum.type.is_number or datum.number < 0:
            raise NanvizError(f"{expression} is no address; give a pointer, or put & before it")
        return datum.number, datum.type.item

    def _pointer(self, expression: str, datum: Datum, item: CType) -> Word:
        """A pointer to a value stands for that value. So does one that can hardly be a value."""
        layout, address = self._engine.layout, datum.number
        operand = expression if _OPERAND.fullmatch(expression) else f"({expression})"
        fits = item.size == self.word_size
        could_be_value = address <= layout.all_ones and layout.is_address(address)
        is_a_slot = fits and item.sort not in ("pointer", "array", "other") and not could_be_value
        if not (self._is_value(item) or is_a_slot):
            advice = f"That is the pointer itself. For what it points at: nanviz *{operand}"
            return Word(expression, self.word(datum), advice if fits else "")
        if not fits:
            raise self.wrong_size("what it points at has", item.size)
        word = self.word(Datum(self._read(address, item.size), item))
        advice = f"{expression} is {address:#x}. For more slots: nanviz {operand}..{operand}+4"
        return Word(f"*{operand}", word, advice)

    def _fitted(self, numbers: Sequence[int]) -> list[int]:
        width = self._engine.width
        for number in (min(numbers, default=0), max(numbers, default=0)):
            if not -(1 << (width - 1)) <= number < (1 << width):
                raise NanvizError(f"{number:#x} does not fit in {width} bits")
        return [number % (1 << width) for number in numbers]


def split_arguments(text: str) -> list[str]:
    """At spaces and commas, but not inside brackets, nor around an operator or after a cast."""
    arguments, depth = [""], 0
    for character in _SPACED_OPERATOR.sub(r"\1\2", text):
        depth += (character in "([{") - (character in ")]}")
        if depth or not (character == "," or character.isspace()):
            arguments[-1] += character
        elif not re.search(r"\*\s*\)$", arguments[-1]):
            arguments.append("")
    return list(filter(None, arguments))
