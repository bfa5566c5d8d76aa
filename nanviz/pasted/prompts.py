"""What a pasted command says about the output that follows it."""

import re
from typing import NamedTuple

from nanviz.pasted.spellings import Notation

PROMPT = re.compile(
    r"""
      (?:\((?:gdb|lldb|rr|pdb)\)|gdb-peda\$|pwndbg>|gef➤)(?P<debugger>.*)
    | (?:\d+:\s?\w+|l?kd)>(?P<windbg>.*)
    | (?:\S*[$#%]\ )(?:.*\|\ ?)?(?P<shell>(?:xxd|hexdump|hd|od)\b.*)
    """,
    re.VERBOSE,
)
# Commands whose output is news of the program, not values.
_NEWS = re.compile(
    r"(?:r|run|start|c|cont\w*|n|next|s|step|ni|si|fin|finish|b|br|t?break\w*|bt|backtrace|where"
    r"|l|list|up|down|f|frame(?! v)|until|watch|ptype|whatis|disas\w*|file|target create"
    r"|info frame|process \w+|thread \w+|q|quit)(?:\s|$)"
)
_WINDBG_NEWS = re.compile(r"(?:g|gu|p|t|k\w?|u|uf|b[plcu]|lm|q)(?:\s|$)")
_GDB_LETTERS = re.compile(r"\w+(?: -.* --)?\s*/\s*-?\d*([a-z]+)")
_DISPLAY = re.compile(r"\d+: (/\w+) ")
_PRINTF = re.compile(r'printf +"[^%]*%[#\d.]*l*([xXudofg])[^%]*"')
_AS_A_DOUBLE = re.compile(r"(?:p|print) +(?:\(double\)|\*\(double ?\*\)) ?&?[\w$.\[\]]+")
_LLDB_FORMAT = re.compile(r"\s(?:-f ?|--format[ =])(\w+)")
_LLDB_SIZE = re.compile(r"\s(?:-s ?|--size[ =])(1|2|4|8|16)\b")
_PRINTED_NAME = re.compile(r"(?:p|print)(?: ?/\w+)? +([\w$]+(?:(?:\.|->)\w+|\[\w+\])*)")

_SIZES = {"b": 1, "h": 2, "w": 4, "g": 8}
_NOTATIONS: dict[str, Notation] = {
    **dict.fromkeys(("t", "binary"), "binary"),
    **dict.fromkeys(("d", "u", "decimal", "unsigned"), "decimal"),
    **dict.fromkeys(("o", "octal"), "octal"),
    **dict.fromkeys(("f", "float", "float32", "float64"), "double"),
}
_CONVERSIONS: dict[str, Notation] = {"x": "hex", "X": "hex", "g": "double"}


class ToolCommand(NamedTuple):
    text: str = ""
    prints_news: bool = False
    letters: str = ""
    """Those of a gdb format, such as "gx"."""
    notation: Notation = "printed"
    unit_size: int | None = None
    subject: str = ""
    """The variable that is printed, such as vm.stack."""

    @property
    def prints_bare_numbers(self) -> bool:
        return self.text.startswith("output") or bool(_PRINTF.match(self.text))

    @property
    def value_type(self) -> str:
        """The C type of a cast, or of the items in a view such as $xmm0.v2_double."""
        if _AS_A_DOUBLE.fullmatch(self.text):
            return "double"
        view = re.search(r"\.v\d+_(?:(float|double)|(int\d+))$", self.subject)
        return "" if view is None else view[1] or f"{view[2]}_t"


def read_command(line: str) -> ToolCommand | None:
    prompt = PROMPT.match(line)
    if prompt is None:
        return None
    if prompt["shell"]:
        return ToolCommand(prompt["shell"])
    if prompt["windbg"] is not None:
        text = prompt["windbg"].strip()
        return ToolCommand(text, prints_news=bool(_WINDBG_NEWS.match(text)))
    return _debugger_command(prompt["debugger"].strip())


def displayed(line: str) -> ToolCommand | None:
    """gdb's `display` repeats its format before each value."""
    found = _DISPLAY.match(line)
    return _debugger_command(f"display{found[1]}") if found else None


def _debugger_command(text: str) -> ToolCommand:
    if conversion := _group(_PRINTF.match(text)):
        return ToolCommand(text, notation=(_NOTATIONS | _CONVERSIONS)[conversion])
    letters = _group(_GDB_LETTERS.match(text))
    formats = [*letters, _group(_LLDB_FORMAT.search(text))]
    sizes = [_SIZES[letter] for letter in letters if letter in _SIZES]
    sizes += map(int, _LLDB_SIZE.findall(text))
    return ToolCommand(
        text,
        prints_news=bool(_NEWS.match(text)),
        letters=letters,
        notation=next((_NOTATIONS[name] for name in formats if name in _NOTATIONS), "printed"),
        unit_size=sizes[0] if sizes else None,
        subject=_group(_PRINTED_NAME.fullmatch(text)),
    )


def _group(found: re.Match[str] | None) -> str:
    return found[1] if found else ""
