"""Registers as WinDbg, Visual Studio and crash logs list them: several to a line, always in hex."""

import re

from nanviz.pasted.findings import Finding, Skipped
from nanviz.pasted.spellings import WordType, read_word
from nanviz.pasted.units import cut_into_words, lanes

REGISTER = r"(?:[re]?(?:[a-d]x|[sd]i|[sb]p|ip)|[rxw]\d\d?|[xyz]mm\d\d?|pc|lr|fp)"
_STATUS = r"(?:[c-gs]s|[re]?fl(?:ags)?|iopl|cpsr|mxcsr)"
_PAIR = re.compile(r"(\w+) ?[=:] *((?:0x)?[0-9a-f][0-9a-f`-]*)(?: +|$)", re.IGNORECASE)
_FIRST = re.compile(rf"(?:{REGISTER} ?[=:] *(?:0x)?[0-9a-f]{{8}}|{_STATUS}=)", re.IGNORECASE)
_WINDBG_FLAGS = re.compile(r"iopl=\d(?: +[a-z]{2})+")
# gdb and lldb write a variable called x1 in this way too, and in decimal.
_VARIABLE = re.compile(r"[a-z]\w* = (?!0x)")
_VECTOR_DIGITS = (32, 64, 128)


def is_register_list(line: str) -> bool:
    if _WINDBG_FLAGS.fullmatch(line):
        return True
    return bool(_FIRST.match(line)) and not _VARIABLE.match(line) and not _PAIR.sub("", line)


def read_registers(line: str, expected: WordType) -> list[Finding]:
    found: list[Finding] = []
    for name, text in _PAIR.findall(line):
        digits = re.sub("^0x|[`-]", "", text)
        if re.fullmatch(_STATUS, name, re.IGNORECASE):
            found.append(Skipped(text, name))
        elif len(digits) in _VECTOR_DIGITS:
            memory = bytes.fromhex(digits)[::-1]
            found += lanes(name, cut_into_words(memory, len(memory), expected, "a register"))
        else:
            found.append(read_word(text, "hex", expected).taken_from("a register", name))
    return found
