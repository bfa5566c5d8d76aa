"""Finds the words in what people copy from gdb, lldb and WinDbg, one line at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nanviz import limits
from nanviz.errors import Failure, InputError, LimitError
from nanviz.pasted.dumps import DUMP_LINE, Dump
from nanviz.pasted.spellings import Notation, Reading, read_word, shared_notation
from nanviz.syntax.literals import read_double
from nanviz.wording import clip, split_lines


class Refusal(NamedTuple):
    text: str
    failure: Failure


_PROMPT = re.compile(
    r"(?:\((?:gdb|lldb|rr|pdb)\)|(?:gdb-peda\$|pwndbg>|gef➤)|\d+:\s?\w+>|l?kd>)(.*)"
)
_FORMAT = re.compile(r"\w+\s*/\s*\d*([a-z]+)")
_NOTATIONS: dict[str, Notation] = {"t": "binary", "d": "decimal", "u": "decimal", "f": "double"}
# Commands whose output is news of the program, not values.
_NOT_VALUES = re.compile(
    r"(?:r|run|start|c|cont\w*|n|next|s|step|ni|si|fin|finish|b|br|t?break\w*|bt|backtrace|where"
    r"|l|list|up|down|f|frame(?! v)|until|watch|ptype|whatis|disas\w*|file|target create"
    r"|process \w+|thread \w+|q|quit)(?:\s|$)"
)

_HISTORY = re.compile(r"(?:\((?P<type>[^=]*)\) |Value returned is )?\$\w+ ?=\s*(?P<value>.*)")
_NAMED = re.compile(
    r"(?:\d+: (?:/\w+ )?)?(?:\((?P<type>[^=]*)\) )?[\w.\[\]<>*$:&-]+ = ?(?P<value>.*)"
)
_TYPED = re.compile(r"\((?P<type>[a-zA-Z_][^=()]*)\) (?P<value>.+)")
_GDB_REGISTER = re.compile(r"(?![0-9a-f]{8})[a-z][a-z0-9_]*\s+(0x[0-9a-f]+)(?:\s+\S.*)?", re.I)
_WINDBG_REGISTER = re.compile(r"\b\w+=([0-9a-f`]{16,17})\b", re.I)

_MARKED_LENGTH = 300
_OTHER_MARKS = re.compile(
    r"""
      -?nan\(0x\w+\)$ | [0-9a-f]{8}`[0-9a-f]{8}
    | \w+\ {2,}0x[0-9a-f]+\ {2,}\S | \w+(?:\ =\ 0x|=)[0-9a-f]{16}       # registers
    | \w+\ =\ (?:0x[0-9a-f]{9}|-?[0-9]{16}|-?nan\()                        # info locals
    | \((?:u?int|unsigned|long|double|size_t|\w+\ \*)[\w *]*\)\ [-\w]      # lldb's types
    """,
    re.VERBOSE,
)
_SIXTEEN_DIGITS = re.compile(r"(0x)?(?:[0-9a-f]_?){16}(?:u?ll?)?", re.I)

_DECORATION = re.compile(
    r"""
      (?<!\\)"(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.){1,4}'         # the string or character at a value
    | <(?!repeats|optimized|error|unavailable)[^<>]*>   # a symbol, or a base class
    | (?<![\w)])\([A-Za-z_](?:[^()=]|\([^()=]*\))*\)(?=\s*[\w({\[-])    # a cast
    | (?<=[0-9a-f])\ {2}\S+`.*                          # lldb's symbol after a register
    """,
    re.VERBOSE,
)
_ELEMENT = re.compile(r"(?:[^,{}()]|(?<=nan)\(\w*\))+")
_REPEATS = re.compile(r"(.*) <repeats (\d{1,12}) times>")
_HEX_GROUPS = re.compile(r"(?:0x)?(?:[0-9a-f]{4}(?: [0-9a-f]{4}){3}|[0-9a-f]{8} [0-9a-f]{8})", re.I)
_BINARY_GROUPS = re.compile(r"0b[01]+(?: [01]+)+|(?:[01] ?){64}", re.I)
_LOOSE_BYTES = re.compile(r"(?:(?:0x)?[0-9a-f]{2}[ ,:-]+){7,}(?:0x)?[0-9a-f]{2}", re.I)
_DIGIT_GROUPS = re.compile(r"-?\d{1,3}(?:[ .]\d{3}){2,}|-?\d{1,3} \d{3}|-?\d+,\d+")


def looks_pasted(text: str) -> bool:
    """Whether text bears a debugger's marks, or is nothing but whole words in hex."""
    marks = (_PROMPT, _HISTORY, DUMP_LINE, _OTHER_MARKS)
    starts = (line.strip()[:_MARKED_LENGTH] for line in split_lines(text))
    if any(mark.match(start) for start in starts for mark in marks):
        return True
    pieces = text.replace(",", " ").split()
    return bool(pieces) and all(map(_is_hex_word, pieces))


def regrouped(arguments: Sequence[str]) -> Sequence[str]:
    """A shell splits `7ff9 0000 0000 002a` into four. Plain decimals stay apart."""
    line = " ".join(arguments)
    decimals = all(re.fullmatch("[1-9][0-9]*", argument) for argument in arguments)
    return [line] if _HEX_GROUPS.fullmatch(line) and not decimals else arguments


def read_pasted(lines: Iterable[str]) -> Iterator[Reading | Refusal]:
    """Every word in the lines, in order, and a refusal for each line that cannot be read."""
    paste = _Paste()
    for raw in lines:
        line = re.sub(r"[^\S\t]|\ufeff", " ", raw).strip()
        if not line:
            continue
        if not paste.dump.continues(line):
            yield from paste.flush()
        try:
            readings = paste.read(line)
        except InputError as error:
            yield Refusal(line, error.failure)
        else:
            yield from [readings[0]._replace(text=line)] if len(readings) == 1 else readings
    yield from paste.flush()


class _Paste:
    """What one line of a paste needs to know about those before it."""

    def __init__(self) -> None:
        self.dump = Dump()
        self.command = ""
        self.letters = ""
        self.depth = 0

    def flush(self) -> Iterator[Refusal]:
        if leftover := self.dump.take_leftover():
            yield Refusal(*leftover)

    def read(self, line: str) -> list[Reading]:
        if len(line) > (longest := limits.PASTED_LINE_CHARACTERS):
            raise LimitError(f"a line to decode may have at most {longest:,} characters")
        if prompt := _PROMPT.match(line):
            self.command, self.depth = prompt[1].strip(), 0
            format_ = _FORMAT.match(self.command)
            self.letters = format_[1] if format_ else ""
            return []
        if printed := _HISTORY.match(line):
            self.depth = 0
            return self._printed(printed["value"], printed["type"])
        if _NOT_VALUES.match(self.command) or line == "General Purpose Registers:":
            return []
        if self.depth:
            return self._printed(line, None)
        if DUMP_LINE.match(line):
            return self.dump.read(line, self.letters, self._notation("printed"))
        if printed := _NAMED.fullmatch(line) or _TYPED.fullmatch(line):
            return self._printed(printed["value"], printed["type"])
        if register := _GDB_REGISTER.fullmatch(line):
            return [read_word(register[1]).taken_from("a register")]
        if registers := _WINDBG_REGISTER.findall(line):
            return [read_word(digits, "hex").taken_from("a register") for digits in registers]
        return _read_bare(line)

    def _notation(self, otherwise: Notation) -> Notation:
        return next((_NOTATIONS[c] for c in self.letters if c in _NOTATIONS), otherwise)

    def _printed(self, value: str, type_name: str | None) -> list[Reading]:
        """The scalars in a printed value, which may be an array or a struct over many lines."""
        value = _DECORATION.sub("", value)
        opened = sum(map(value.count, "{(")) - sum(map(value.count, "})"))
        self.depth = max(0, self.depth + opened)
        if type_name == "float":
            raise InputError("a float has 32 bits; print the whole word with p/x")
        is_double = type_name == "double" and "0x" not in value and "0b" not in value
        notation = self._notation("double" if is_double else "printed")
        elements = [element.strip() for element in _ELEMENT.findall(value)]
        if "=" not in value:
            notation = shared_notation(elements, notation)
        readings: list[Reading] = []
        for element in elements:
            text, times = element.rpartition("=")[2].strip().removesuffix("..."), 1
            if repeated := _REPEATS.fullmatch(text):
                text, times = repeated[1], int(repeated[2])
            if len(readings) + times > limits.PASTED_WORDS:
                raise LimitError(f"one printed line may hold {limits.PASTED_WORDS:,} words")
            if text:
                readings += [read_word(text, notation).taken_from("a printed value")] * times
        if not readings and not opened and not self.depth:
            raise InputError("this line has no number in it")
        return readings


def _is_hex_word(text: str) -> bool:
    """Sixteen digits that also make a decimal, such as 2^53, are left to be a token."""
    found = _SIXTEEN_DIGITS.fullmatch(text)
    return found is not None and (found[1] is not None or read_double(text) is None)


def _read_bare(line: str) -> list[Reading]:
    """Numbers with no debugger around them."""
    line = " ".join(line.split()).rstrip(",;")
    if _HEX_GROUPS.fullmatch(line) or _BINARY_GROUPS.fullmatch(line):
        return [read_word(line)]
    if _LOOSE_BYTES.fullmatch(line):
        pairs = re.findall("[0-9a-f]{2}", line.lower().replace("0x", ""))[:8]
        raise InputError(
            f"bytes with no address could be in either order; write 0x{''.join(pairs)}, "
            f"or 0x{''.join(reversed(pairs))} if they are from memory"
        )
    if _DIGIT_GROUPS.fullmatch(line):
        raise InputError(f"{clip(line)} could be one number or several; remove the separator")
    pieces = re.split(r",? |,(?=0x)", line.strip("{}[] "))
    if len(pieces) > 1 and any(
        re.fullmatch("[0-9a-f]{4}|[0-9a-f]{8}", p, re.I) for p in pieces[1:]
    ):
        raise InputError(f"{clip(line)} could be one word in groups, but is not sixteen digits")
    return [read_word(piece) for piece in pieces]
