"""For text pasted into the app: tells a tool's output from typing, and finds all of its words."""

import re
from collections.abc import Iterable, Iterator

from nanviz.pasted import hexdumps, registers
from nanviz.pasted.debuggers import HISTORY, read_pasted
from nanviz.pasted.dumps import DUMP_LINE, course_line
from nanviz.pasted.findings import Finding, Refusal, Skipped
from nanviz.pasted.logs import Scanner, name_before
from nanviz.pasted.prompts import PROMPT
from nanviz.pasted.spellings import Reading, WordType
from nanviz.syntax.literals import read_double
from nanviz.wording import split_lines

_WHOLE_IN_HEX = re.compile(r"(0x)?(?:(?:[0-9a-f]_?){16}){1,2}(?:u?ll?)?", re.IGNORECASE)
_MARKED_LENGTH = 300
_OTHER_MARKS = re.compile(
    r"""
      -?nan\(0x\w+\)$ | [0-9a-f]{8}`[0-9a-f]{8} | \#\d+\ .*\(          # a frame of a backtrace
    | \w+\ {2,}(?:0x[0-9a-f]+\ {2,}\S|\{) | \w+\ =\ \{0x                 # registers
    | \S+\ =\ (?:0x[0-9a-f]{9}|-?[0-9]{16}|-?nan\()                      # info locals
    | \((?:const\ )?(?:u?int|unsigned|long|double|size_t|\w+\ \*)[\w *&]*\)\ [-\w]    # lldb's types
    """,
    re.VERBOSE,
)


def looks_pasted(text: str) -> bool:
    """Whether text bears a tool's marks, or is nothing but whole words in hex."""
    lines = [line for raw in split_lines(text) if (line := raw.strip()[:_MARKED_LENGTH])]
    scanners = [Scanner(WordType(width)) for width in (32, 64, 128)]
    if any(_is_marked(line) or _is_logged(line, scanners) for line in lines):
        return True
    pieces = text.replace(",", " ").split()
    return bool(pieces) and all(map(_is_hex_word, pieces))


def read_anything(lines: Iterable[str], expected: WordType) -> Iterator[Finding]:
    """As `read_pasted`, but a line that is no value gives up the words that `annotate` marks."""
    scanner = Scanner(expected)
    for found in read_pasted(lines, expected):
        is_line = isinstance(found, Skipped) and not found.member
        if is_line or (isinstance(found, Refusal) and found.is_prose):
            words = list(_logged_words(found.text, scanner))
            yield from words
            if not words:
                yield Skipped(found.text)
        else:
            yield found


def _logged_words(line: str, scanner: Scanner) -> Iterator[Reading]:
    text = line.encode(errors="replace")
    for start, end, word in scanner.words_in(text):
        label = name_before(text, start)
        yield Reading(text[start:end].decode(), word, "a word in a log", label)


def _is_marked(line: str) -> bool:
    if any(mark.match(line) for mark in (PROMPT, HISTORY, DUMP_LINE, _OTHER_MARKS)):
        return True
    return bool(
        course_line(line) or registers.is_register_list(line) or hexdumps.starts_hexdump(line)
    )


def _is_logged(line: str, scanners: Iterable[Scanner]) -> bool:
    """A word among other text, on a line that is not an expression, a command or a string."""
    if line[0] in '(:"' or all(map(_is_number, line.replace(",", " ").split())):
        return False
    words = (word for scanner in scanners for word in _logged_words(line, scanner))
    # A decimal or a short hex number is an ordinary token, unless something gives it a name.
    return any(word.label or (len(word.text) >= 16 and not word.text.isdigit()) for word in words)


def _is_number(text: str) -> bool:
    return read_double(text) is not None


def _is_hex_word(text: str) -> bool:
    """Digits that also make a decimal, such as 2^53, are left to be a token."""
    found = _WHOLE_IN_HEX.fullmatch(text)
    return found is not None and (found[1] is not None or not _is_number(text))
