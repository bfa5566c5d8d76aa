"""A word of advice for a token or a line that is not what its author probably meant."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from nanviz.codec.floats import format_of
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.explain.floats import cleaning_note, range_note
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.syntax.literals import read_double, read_whole
from nanviz.syntax.parser import ARITHMETIC, BITS, enclosing_operators, not_an_operator, operators
from nanviz.syntax.tokens import is_quoted, tokenise
from nanviz.wording import clip

_NOT_QUITE_NUMBERS = (
    (r"[+-]?[0-9]+(,[0-9]+)+(\.[0-9]+)?", "A comma makes it a string: write 1.5 or 1500."),
    (r"[+-]?(0x)?[0-9][0-9a-f]*([_'][0-9a-f.]+)+", "Separators make it a string: write 1000."),
    (r"[+-]?([0-9.]+e[+-]?|0x\.?|0x[0-9a-f.]+p[+-]?)", "An unfinished number is a string."),
    (r"[+-]?[0-9.]+/[0-9.]+", "Only float formats have fractions: write (/ 1 2)."),
    (r"[0-9.]+[-+*][0-9.]+", "Operators come first and stand apart: write (+ 1 2)."),
    (r"[+-]?0[bo][0-9]+", "The reader knows only decimal and hex. For raw bits, use :decode."),
    (r"[+-]?[0-9.]+(f|u?l{1,2}|u)", "A C suffix makes it a string: leave it off."),
    (r"[\u2010-\u2015][0-9.]+", "That is a dash, not a minus sign, so this is a string."),
    (r"[+-]?∞", "Write infinity as inf."),
    (r"[+-]?[\d.]*[^\D0-9][\d.]*", "Only the ASCII digits 0 to 9 make numbers."),
    (r"[0-9a-f]{16}|[0-9a-f]{8}`[0-9a-f]{8}", "To read this as a raw word, use :decode."),
)
_LONGEST_NEAR_MISS = 80
_LONGEST_LINE_ADVISED = 400
_LONG_WORD_LENGTH = len("0x") + 16


def hint(row: Row, meaning: Meaning) -> str:
    token = row.text.lower()
    if row.source != "token" or is_quoted(token) or len(token) > _LONGEST_NEAR_MISS:
        return ""
    if meaning.kind != "string":
        cleaned = isinstance(meaning.value, float) and cleaning_note(row, meaning.value)
        return cleaned or _number_hint(token, meaning, len(row.hex))
    if token[0] == '"':
        return "The quote never closes, so it is part of the string."
    if token in CONSTANT_KINDS:
        return f"In {row.engine.name}, {token} is a string like any other token."
    return next((why for form, why in _NOT_QUITE_NUMBERS if re.fullmatch(form, token)), "")


def line_hint(tokens: list[str], format_: int = NEWEST_FORMAT) -> str:
    """For a line that was boxed and not evaluated, judged by its first three tokens."""
    # Words such as "list" turn up in plain text, so they are taken for operators only after a (.
    usage = {
        name: operands
        for name, operands in operators(format_).items()
        if name in ARITHMETIC or not name.isalpha()
    }
    match [token.lower() for token in tokens]:
        case ["help" | "?"]:
            return "for help, press F1"
        case ["quit" | "exit"]:
            return "to leave, type :quit"
        case ["$>", _, *_]:
            return "leave out the $>"
        case ["(", _, operator] | [_, operator, _] if operator in usage:
            return f"to evaluate, put the operator first: ({operator} {usage[operator]})"
        case ["(", _, *_]:
            return not_an_operator(tokens[1], format_)
        case [operator, _, *_] if operator in usage:
            return f"to evaluate, use parentheses: ({operator} {usage[operator]})"
    return ""


def operand_hint(line: str, tokens: Sequence[Row]) -> str:
    """For an expression in which a literal was not what it seemed, before any arithmetic."""
    if len(line) > _LONGEST_LINE_ADVISED:
        return ""
    floats = [row for row in tokens if row.source == "token" and row.meaning.kind == "float"]
    return next(_operand_hints(tokenise(line), floats), "") if floats else ""


def _operand_hints(texts: list[str], floats: list[Row]) -> Iterator[str]:
    places = zip(texts, enclosing_operators(texts), strict=True)
    operands = {text for text, operator in places if operator and operator not in BITS}
    for row in floats:
        value, is_format = row.meaning.value, row.engine.layout.is_float_format
        if row.text not in operands or not isinstance(value, float):
            continue
        if is_format and re.fullmatch(f"0x[0-9a-f]{{{len(row.hex) - 2}}}", row.text.lower()):
            yield f"Hex is read as a number, not as raw bits. For those, write (word {row.text})."
        elif note := range_note(row.text.lower(), value):
            quotient = re.fullmatch(r"\( / ([+-]?[0-9]+) ([0-9]+) \)", " ".join(texts))
            fraction = clip("/".join(quotient.groups())) if quotient and is_format else ""
            advice = f" For the exact fraction, write {fraction}." if fraction else ""
            yield f"Before any arithmetic, {note}{advice}"


def _number_hint(token: str, meaning: Meaning, word_length: int) -> str:
    if re.fullmatch("0x[0-9a-f]+", token) and len(token) in (word_length, _LONG_WORD_LENGTH):
        return "Hex is read as a number, not as raw bits. For those, use :decode."
    if re.fullmatch("[+-]?0[0-9]+", token):
        return "A leading zero does not mean octal."
    whole, double = read_whole(token), read_double(token)
    if isinstance(value := meaning.value, float):
        rounded = f"No {format_of(value).noun} is exactly this integer, so it was rounded."
        return range_note(token, value) or (rounded if whole not in (None, value) else "")
    if whole is not None or double is None:
        return ""
    if out_of_range := range_note(token, double):
        return out_of_range
    if meaning.kind == "int":
        reads = (
            "reads as" if "x" in token or not double or Decimal(token) == double else "rounds to"
        )
        return f"It {reads} a whole double, so it is boxed as an int."
    return ""
