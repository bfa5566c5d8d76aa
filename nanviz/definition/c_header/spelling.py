"""Names, numbers and comments as C spells them. Nothing in a user's file can become code."""

import re
import textwrap
from collections.abc import Sequence

from nanviz.codec.word import WORD_BITS, WORD_MASK, hex_word
from nanviz.wording import visible

LINE_LENGTH = 100
INDENT = "    "


class Spelling:
    def __init__(self, prefix: str, width: int) -> None:
        self.prefix = prefix
        self.width = width
        self.value_type = self.function_name("value")
        self._taken: set[str] = set()

    def function_name(self, name: str) -> str:
        return f"{self.prefix}_{name}"

    def macro_name(self, name: str) -> str:
        return self.function_name(name).upper()

    def reserve(self, name: str, forms: Sequence[str] = ("{}",)) -> str:
        """A stem for identifiers, as like `name` as it can be with none of its forms in use."""
        base = stem = re.sub("[^a-z0-9]+", "_", name.lower()).strip("_") or "unnamed"
        number = 1
        while any(form.format(stem) in self._taken for form in forms):
            number += 1
            stem = f"{base}_{number}"
        self._taken.update(form.format(stem) for form in forms)
        return stem

    def word(self, word: int) -> str:
        if self.width > WORD_BITS:
            halves = f"{hex_word(word >> WORD_BITS)}, {hex_word(word & WORD_MASK)}"
            return f"{self.macro_name('word')}({halves})"
        return f"UINT{type_width(self.width)}_C({hex_word(word, self.width)})"

    def function(self, result: str, name: str, parameter: str, *body: str) -> str:
        """On one line if it is one statement, and fits."""
        head = f"static inline {declare(result, self.function_name(name))}({parameter})"
        short = f"{head} {{ {body[0]} }}"
        if len(body) == 1 and len(short) <= LINE_LENGTH:
            return short
        return "\n".join([f"{head} {{", *(_statement(line) for line in body), "}"])


def type_width(width: int) -> int:
    """The width of the smallest C integer that holds this many bits."""
    return max(8, 1 << (width - 1).bit_length())


def declare(type_: str, name: str) -> str:
    return type_ + name if type_.endswith("*") else f"{type_} {name}"


def defines(macros: dict[str, str]) -> list[str]:
    room = max(map(len, macros), default=0)
    return [f"#define {name:<{room}} {value}" for name, value in macros.items()]


def comment(*lines: str) -> str:
    """One line gets a comment of one line, and several get a block."""
    safe = [_inert(line) for line in lines]
    if len(safe) == 1:
        return f"/* {safe[0]} */"
    return "\n".join(["/*", *(f" * {line}".rstrip(" \\") for line in safe), " */"])


def _inert(text: str) -> str:
    """Part whatever would end a comment, start one, or be a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", visible(text))


def _statement(line: str) -> str:
    """A long one is broken before an operator that joins its parts, or after its `if`."""
    joined = re.sub(r" (?!&& |\|\|? |[?:^] |[-+] UINT|return )", "\0", line)
    wrapped = textwrap.fill(
        joined,
        LINE_LENGTH,
        initial_indent=INDENT,
        subsequent_indent=INDENT * 2,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return wrapped.replace("\0", " ")
