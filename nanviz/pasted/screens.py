"""What a terminal does to a long printed value: it wraps it, pages it, and lets it be cut short."""

import re

from nanviz.pasted.spellings import WordType

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_PAGER = re.compile(r"^ *-+Type <(?:RET|return)> [\w ,<>]+-+[cq]?")
_LAST_NUMBER = re.compile(r"(?<=[{(,= ])-?\d[\w.+-]*$")
_NAMED = re.compile(r"[^,=]*=")
_NARROWEST_TERMINAL = 40


def as_printed(raw: str) -> str:
    """A copied line without colours, odd spaces or gdb's offer of another page."""
    if not (raw.isascii() and raw.replace("\t", " ").isprintable()):
        raw = re.sub(r"[^\S\t]|\ufeff", " ", _COLOUR.sub("", raw))
    return (_PAGER.sub("", raw) if "Type <" in raw else raw).rstrip()


def indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def joint(before: str, after: str, margin: int) -> str:
    """What was between two lines of one value, whose first line is indented by `margin`.

    A debugger breaks a value between members, and indents the rest by two or more. A terminal
    breaks it anywhere, even inside a number, and indents nothing.
    """
    inset, rest = indent(after) - margin, after.lstrip()
    is_a_member = _NAMED.match(rest) and "," not in before
    if inset > 1 or len(before) < _NARROWEST_TERMINAL or is_a_member:
        return "\n"
    lost_a_space = before[-1].isalnum() and rest.startswith(("0x", '"', "'"))
    return " " if inset == 1 or lost_a_space else ""


def cut_number(text: str, expected: WordType) -> str:
    """In a value whose brackets never close, the last number, if it may have lost digits."""
    last_line = text.rpartition("\n")[2]
    found = _LAST_NUMBER.search(last_line[-100:])
    # lldb gives a member a line of its own, with nothing after it.
    if found is None or not re.search("[{(,]", last_line):
        return ""
    in_hex = found[0].startswith("0x")
    longest = expected.digits + len("0x") if in_hex else len(str(1 << expected.width))
    return found[0] if len(found[0]) < longest else ""
