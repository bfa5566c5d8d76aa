"""Parses a value that gdb or lldb has printed into a tree of members."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nanviz import limits
from nanviz.errors import LimitError
from nanviz.pasted.findings import ProseError

STRING, CHARACTER, MISSING, DECODED = '""', "''", "?", "()"

_QUOTED = re.compile(r"""(?<![\w\\])[LuU]?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,10}')""")
_REPEATS = re.compile(r" ?<repeats\s*(\d{1,12})\s*times>")
_UNKNOWN = re.compile(
    r"(?<![0-9a-f] )<(?:optimized out|unavailable|error|synthetic|not saved)[^<>]*>"
)
_FLAGS = re.compile(r"\((?:\w+ \| )*(?:unknown: 0x\w+|\w+ \| \w+)\)")
_INNERMOST_ANGLES = re.compile(r"<[^<>]*>")
# Brackets that hold the raw word: after XIL, and in gdb's form of a Rust struct, vm::Value (42).
_WRAPPED_WORD = re.compile(r"\b(?:XIL|\w++(?:::\w++){1,9} )\((0x[0-9a-f]+|-?\d+)\)")
# A pretty-printer's work, such as make_fixnum(42) or 0x55 (42). lldb's own brackets hold names.
_CALL = re.compile(r"(?<=\w)\(|(?<=\w )\([-\d]")
_CLUTTER = re.compile(
    r"""
      std::\w+\ (?:of\ length|with)\ \d+[\w ,]*\ =\ | size=\d+\ (?=\{)     # a container's summary
    | @0x[0-9a-f]+:                                    # where a reference points
    | (?<=0x[0-9a-f]{16})\ \ .* | \([\w.+-]+`[^=\n]*\)  # lldb's symbol after an address
    | \.\.\. | \bstatic\ | (?<=\w)=\w+@entry(?==)
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""
      \((?P<type>[A-Za-z_](?:[^()=\n]|\((?:[^()=\n]|\([^()=\n]*\))*+\))*+)\)(?=\ +[^\s,)}×])
    | (?P<open>[{(]) | (?P<close>[})]) | ×(?P<times>\d{1,12})
    | (?P<name>[^\s,={}()]*+)\ ?=
    | (?P<text>(?:nan\(\w*\)|[^\s,={}()×])(?:nan\(\w*\)|[^\n,={}()×])*+)(?P<stray>=)?
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass
class Printed:
    """A scalar has text. An array, a struct or a union has members."""

    name: str = ""
    type_name: str = ""
    text: str = ""
    members: list["Printed"] = field(default_factory=list)
    times: int = 1

    @property
    def is_array(self) -> bool:
        return bool(self.members) and all(member.name[:1] in ("", "[") for member in self.members)

    def scalars(self) -> Iterator["Printed"]:
        if self.text:
            yield self
        for member in self.members:
            yield from member.scalars()


def brackets_left_open(line: str) -> int:
    bare = _QUOTED.sub("", line)
    return sum(map(bare.count, "{(")) - sum(map(bare.count, "})"))


def parse(text: str) -> list[Printed]:
    """Brackets that are never closed are forgiven, since a paste is often cut short."""
    top = Printed()
    parents, pending = [top], Printed()
    for token in _TOKEN.finditer(text := _without_decoration(text)):
        siblings = parents[-1].members
        if token["stray"]:
            raise ProseError("this is not a value as a debugger prints one")
        if token["type"]:
            pending.type_name = token["type"]
        elif token["name"] is not None:
            pending.name = token["name"].lstrip(":")
        elif token["times"]:
            if siblings:
                siblings[-1].times = int(token["times"])
        elif token["close"]:
            parents, pending = parents[:-1] or [top], Printed()
        elif token["open"] and siblings and _CALL.match(text, token.start()):
            siblings[-1].text = DECODED
            parents.append(Printed())  # Its arguments are dropped.
        else:
            pending.text = (token["text"] or "").strip()
            siblings.append(pending)
            if token["open"]:
                parents.append(pending)
            pending = Printed()
        if len(parents) > limits.NESTING:
            raise LimitError(f"a printed value may be nested {limits.NESTING} deep")
    return top.members


def _without_decoration(text: str) -> str:
    """Strings, symbols and base classes can hold any punctuation, so they go first."""
    text = _QUOTED.sub(lambda found: STRING if found[0].endswith('"') else CHARACTER, text)
    text = _UNKNOWN.sub(MISSING, _REPEATS.sub(r"×\1", text))
    text = _FLAGS.sub("flags", re.sub(r"operator ?(?:->|[<>]+=?)", "operator", text))
    for _ in range(limits.NESTING):
        text, removed = _INNERMOST_ANGLES.subn("", text)
        if not removed:
            break
    return _WRAPPED_WORD.sub(r"\1", _CLUTTER.sub("", text))
