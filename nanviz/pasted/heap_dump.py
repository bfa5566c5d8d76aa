"""A dump of a whole heap: its words, which must cover one range of addresses, and its roots."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nanviz import limits
from nanviz.errors import InputError, LimitError
from nanviz.pasted.dumps import (
    DUMP_LINE,
    HEADING,
    ROOTS_LINE,
    address_of,
    course_line,
    course_word,
    read_roots,
    split_units,
)
from nanviz.pasted.prompts import ToolCommand, read_command
from nanviz.pasted.screens import as_printed
from nanviz.pasted.spellings import WordType
from nanviz.pasted.units import unfinished_word, unit_bytes
from nanviz.wording import clip, count, split_lines

# One word after its address, as `printf` gives them: with or without 0x, padded or not.
_ADDRESS = r"\[?(?:0x)?(?P<address>[0-9a-f]{1,16})(?::|\] =)[ \t]+"
_SURELY_HEX = r"0x[0-9a-f]{1,16}|0[0-9a-f]{7}|[0-9a-f]{16}|0|0{18}|\(nil\)"
_LONE_WORD = re.compile(rf"{_ADDRESS}(?P<word>{_SURELY_HEX})", re.IGNORECASE)
# With %lx, 10 could be decimal. One word with a letter in it shows that all of them are hex.
_ANY_LONE_WORD = re.compile(rf"{_ADDRESS}(?P<word>{_SURELY_HEX}|[0-9a-f]{{1,15}})", re.IGNORECASE)
_BARE_HEX = re.compile(rf"^ *{_ADDRESS}(?=\d*[a-f])[0-9a-f]{{3,15}}\s*?$", re.IGNORECASE | re.M)
# Several to a line, with %#lx or %p. Alone, 0x10 0x2a could be bytes.
_UNPADDED = r"(?:0x[1-9a-f][0-9a-f]{0,15}|0x0|0|\(nil\))"
_ROW = re.compile(rf"{_ADDRESS}(?P<words>{_UNPADDED}(?:[ \t]+{_UNPADDED})*)", re.IGNORECASE)
_STACK_HEADING = re.compile(r"(?!.*heap).*(?:stack|roots)|rsp:", re.IGNORECASE)
# The printer knows these slots of a frame, and says that they hold no value.
_NOT_A_VALUE = re.compile(r"==>\s+(?:old [re]bp|saved |heap$)", re.IGNORECASE)
_NAMES_ITS_PARTS = re.compile(r"^\W*(?:roots\s*:|(?:stack|heap)\s*:\s*$)", re.IGNORECASE | re.M)
_BASE_LINE = re.compile(r"base\s*:\s*(?P<address>0x[0-9a-f]{1,16}|0)", re.IGNORECASE)
_TELLING_LINES = 50
_NARROWEST_WORD = 32


class HeapDump(NamedTuple):
    start: int
    """The address of the first word. It is 0 if there are no words."""
    words: list[int]
    roots: list[int] | None
    """In the order that they were printed. None if the dump says nothing of its roots."""
    base: int | None = None
    """What relative addresses count from, if a line says."""

    def memory(self, width: int) -> bytes:
        return b"".join([word.to_bytes(width // 8, "little") for word in self.words])


# The address, the number and the bytes of one line. A named tuple would take far longer to make.
_Span = tuple[int, int, bytes]


def read_heap_dump(text: str, width: int) -> HeapDump:
    """Raises an `InputError` that names the line, unless every line is understood."""
    if width < _NARROWEST_WORD:
        raise InputError(f"a word of {width} bits has no room for an address")
    is_bare = _BARE_HEX.search(text.replace("\r", "\n"))
    lines = split_lines(text)
    has_rows = _has_rows_of_words(lines[:_TELLING_LINES], min(width // 8, 8))
    reader = _Reader(WordType(width), _ANY_LONE_WORD if is_bare else _LONE_WORD, has_rows)
    for number, raw in enumerate(lines, 1):
        if line := as_printed(raw).lstrip():
            try:
                reader.read(line, number)
            except InputError as error:
                error.args = (f"line {number:,}: {error}",)
                raise
    return reader.finish()


def _has_rows_of_words(lines: Sequence[str], size: int) -> bool:
    """Whether the step from one address to the next shows that short numbers are whole words."""
    for row, next_row in pairwise(_ROW.fullmatch(as_printed(line).lstrip()) for line in lines):
        if row and next_row and len(words := row["words"].split()) > 1 and "0x" in row["words"]:
            step = abs(int(next_row["address"], 16) - int(row["address"], 16))
            if step == size * len(words) and min(map(len, words)) < len("0x") + 2 * size:
                return True
    return False


def looks_like_heap_dump(text: str, is_a_file: bool = False) -> bool:
    """Whether it names its roots or has a course's lines.

    A debugger's `x` alone is only words if it is pasted, but to save it is to mean more by it.
    """
    head = text[: _TELLING_LINES * 100]
    lines = [as_printed(raw).lstrip() for raw in split_lines(head)]
    if any(map(course_line, lines)):
        return True
    has_memory = any(DUMP_LINE.match(line) or _LONE_WORD.fullmatch(line) for line in lines)
    if is_a_file and has_memory:
        first = next(line for line in lines if line and not read_command(line))
        if DUMP_LINE.match(first) or _LONE_WORD.fullmatch(first):
            return True
    has_roots_first = any(map(ROOTS_LINE.match, lines)) and "0x" in head
    return has_roots_first or bool(has_memory and _NAMES_ITS_PARTS.search(text.replace("\r", "\n")))


class _Reader:
    def __init__(self, expected: WordType, lone_word: re.Pattern[str], has_rows: bool) -> None:
        self._has_rows = has_rows
        self._expected, self._size, self._lone_form = expected, expected.size, lone_word
        self._unit_size = min(expected.size, 8)
        """A word of 128 bits is printed in halves."""
        self._command = ToolCommand()
        self._heap: list[_Span] = []
        self._stack: list[_Span] | None = None
        """The lines since a heading that names the stack, until the next heading."""
        self._stacks: list[list[_Span]] = []
        self._roots: list[int] | None = None
        self._base: int | None = None
        self._has_heading = False
        self._padded_size = 0
        """The bytes in each unit of the last line, if it was a debugger's."""
        self._bytes_read = 0

    def read(self, line: str, number: int) -> None:
        if len(line) > limits.LINE_CHARACTERS:
            raise LimitError(f"a line may have at most {limits.LINE_CHARACTERS:,} characters")
        if shown := self._memory_on(line):
            address, memory = shown
            if self._stack is None:
                self._count(len(memory))
                self._heap.append((address, number, memory))
            else:
                self._stack.append((address, number, memory))
                self._add_roots([] if _NOT_A_VALUE.search(line) else self._words(memory))
        elif roots := ROOTS_LINE.match(line):
            self._add_roots([root.word for root in read_roots(roots["words"], self._expected)])
        elif base := _BASE_LINE.fullmatch(line):
            if self._base not in (None, int(base["address"], 16)):
                raise InputError("an earlier line gave another base")
            self._base = int(base["address"], 16)
        elif command := read_command(line):
            self._command = command if command.text else self._command
        elif HEADING.fullmatch(line):
            self._start_part(line)
        elif self._stack is not None and re.match(r"\d|\(nil", line) and ":" not in line:
            self._add_roots([root.word for root in read_roots(line, self._expected)])
        else:
            raise InputError(f"{clip(line, 60)} is not an address and its words, or a heading")

    def finish(self) -> HeapDump:
        for stack in self._stacks:
            _joined(stack, "if the heap starts here, write HEAP: above it")
        if not (self._heap or self._has_heading or self._roots is not None):
            raise InputError("there is no dump here; each line has an address, then its words")
        start, memory = _joined(self._heap, self._advice())
        return HeapDump(start, self._words(memory), self._roots, self._base)

    def _memory_on(self, line: str) -> tuple[int, bytes] | None:
        if self._has_rows and not self._command.text and (found := _ROW.fullmatch(line)):
            return int(found["address"], 16), b"".join(map(self._unit, found["words"].split()))
        if (found := self._lone_form.fullmatch(line)) and self._command.notation == "printed":
            # A debugger pads its units, and the last line of its dump may have only one.
            digits, size = len(found["word"].removeprefix("0x")), self._command.unit_size
            if digits == 16 or not (size or self._padded_size):
                return int(found["address"], 16), self._unit(
                    found["word"], 8 if digits == 16 else 0
                )
            if digits != 2 * (size or self._padded_size) and "a" not in self._command.letters:
                raise InputError(f"{found['word']} has lost digits; was the line cut short?")
        elif found := course_line(line):
            return int(found["address"], 16), self._unit(found["word"])
        if found := DUMP_LINE.match(line):
            units, size, notation = split_units(found, self._command, self._expected)
            is_padded = len(units[0]) == len(units[-1]) == len("0x") + 2 * size
            self._padded_size = size if is_padded else 0
            return address_of(found), unit_bytes(units, size, notation)
        return None

    def _unit(self, text: str, size: int = 0) -> bytes:
        size = size or self._unit_size
        return course_word(text, 8 * size).to_bytes(size, "little")

    def _add_roots(self, words: list[int]) -> None:
        self._count(max(1, len(words)) * self._size)
        if self._roots is None:
            self._roots = []
        self._roots += words

    def _start_part(self, heading: str) -> None:
        """A rule of dashes, or a remark, leaves the part as it was."""
        self._command, self._padded_size = ToolCommand(), 0
        if _STACK_HEADING.match(heading):
            self._stack = []
            self._stacks.append(self._stack)
            self._add_roots([])
        elif re.search("heap|space", heading, re.IGNORECASE):
            self._stack, self._has_heading = None, True

    def _count(self, size: int) -> None:
        self._bytes_read += size
        if self._bytes_read > limits.DUMP_WORDS * self._size:
            raise LimitError(f"a heap's dump may hold {limits.DUMP_WORDS:,} words")

    def _words(self, memory: bytes) -> list[int]:
        size = self._size
        if left_over := len(memory) % size:
            raise unfinished_word(left_over, self._expected)
        starts = range(0, len(memory), size)
        return [int.from_bytes(memory[start : start + size], "little") for start in starts]

    def _advice(self) -> str:
        """The likeliest cause, should the heap's lines not follow on."""
        if len(self._heap) > 2:
            (first, _, memory), (second, *_), (third, *_) = self._heap[:3]
            step = abs(second - first)
            if step == abs(third - second) != len(memory) and step in (4, 8):
                return f"this dump's words have {8 * step} bits; choose an engine of that width"
        return "a dump is one heap, with any stack under a line that says STACK:"


def _joined(spans: Sequence[_Span], advice: str) -> tuple[int, bytes]:
    """The lowest address, and all the bytes from there. The lines may come in any order."""
    ordered = sorted(spans)
    for (before, its_line, memory), (address, line, _) in pairwise(ordered):
        if address != (end := before + len(memory)):
            first, last = sorted((its_line, line))
            fault = (
                f"the address {address:#x} is on line {first:,} too"
                if address < end
                else f"there is a gap of {count(address - end, 'byte')} at {end:#x}, "
                f"between this and line {first:,}"
            )
            raise InputError(f"line {last:,}: {fault}; {advice}")
    return ordered[0][0] if ordered else 0, b"".join([memory for _, _, memory in ordered])
