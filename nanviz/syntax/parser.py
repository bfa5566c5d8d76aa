"""From tokens to a tree of forms. A leaf is the index of a token."""

from typing import NamedTuple

from nanviz import limits
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.errors import InputError, LimitError, OperandError
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT, OBJECT_FORMAT
from nanviz.syntax.literals import read_double, read_whole
from nanviz.syntax.tokens import is_quoted
from nanviz.wording import clip, count

# How each operator is written. Those that end in "..." take any number of further operands.
# One in brackets may be left out.
ARITHMETIC = {
    "+": "...",
    "-": "a ...",
    "*": "...",
    **dict.fromkeys(("/", "div", "rem", "<", ">", "<=", ">=", "="), "a b"),
    "define": "name expr",
    "guard": "expr",
    "sum": "from to",
    "fact": "n",
    "fib": "n",
    "pow": "a n",
}
CONTAINERS = {
    "cons": "a b",
    "car": "pair",
    "cdr": "pair",
    "list": "...",
    "vector": "...",
    "iota": "count start",
    "ref": "v i",
    "total": "v",
}
BITS = {
    "bits": "x",
    "word": "n",
    **dict.fromkeys(("&", "|", "^"), "a b"),
    **dict.fromkeys(("<<", ">>"), "a n"),
}
OBJECTS = {"make": "name ...", "set!": "object i value", "gc": "[kind]"}
_IN_FORMAT_2 = ARITHMETIC | CONTAINERS | BITS
USAGE = _IN_FORMAT_2 | OBJECTS


class Form(NamedTuple):
    operator: str
    operands: "list[Form | int]"
    span: tuple[int, int]
    """The indexes of its two parentheses."""


Node = Form | int


def span_of(node: Node) -> tuple[int, int]:
    return node.span if isinstance(node, Form) else (node, node)


def badarg(message: str, culprit: Node) -> OperandError:
    return OperandError("badarg", message, blame=span_of(culprit))


def operators(format_: int) -> dict[str, str]:
    if format_ >= OBJECT_FORMAT:
        return USAGE
    return ARITHMETIC if format_ == FIRST_FORMAT else _IN_FORMAT_2


def is_expression(tokens: list[str], format_: int = NEWEST_FORMAT) -> bool:
    return len(tokens) > 1 and tokens[0] == "(" and tokens[1].lower() in operators(format_)


def enclosing_operators(tokens: list[str], format_: int = NEWEST_FORMAT) -> list[str]:
    """For each token, the operator that it is an operand of, or "". The line may be unfinished."""
    open_forms, found = [""], []
    for at, token in enumerate(tokens):
        is_operator = at > 0 and tokens[at - 1] == "("
        if is_operator:
            open_forms.append(token.lower() if token.lower() in operators(format_) else "")
        is_a_name = at > 1 and tokens[at - 2] == "(" and tokens[at - 1].lower() == "make"
        if token == ")" and len(open_forms) > 1:
            open_forms.pop()
        found.append("" if is_operator or is_a_name or token in ("(", ")") else open_forms[-1])
    return found


def not_an_operator(token: str, format_: int = NEWEST_FORMAT) -> str:
    from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

    known = list(operators(format_))
    near = get_close_matches(token[:20].lower(), known, n=1, cutoff=0.7)
    return f"{clip(token, 20)} is not an operator; try {' '.join(near or known)}"


def parse(tokens: list[str], format_: int = NEWEST_FORMAT) -> Node:
    """The one value or expression that the tokens make."""
    if not tokens:
        raise InputError("there is nothing here; try 42 or (+ 1 2)")
    if tokens[0] == ")":
        raise InputError("this ) closes nothing", (0, 0))
    node = _parse_form(tokens, 0, format_, depth=1) if tokens[0] == "(" else 0
    end = span_of(node)[1] + 1
    if end == len(tokens):
        return node
    if tokens[end] == ")":
        raise InputError("this ) closes nothing; remove it", (end, end))
    message = "give one value or one expression at a time, such as (+ 1 2)"
    raise InputError(message, (end, len(tokens) - 1))


def least_steps(node: Node) -> int:
    """How many operations it takes just to fold the operands that were written."""
    if not isinstance(node, Form):
        return 0
    folds = max(0, len(node.operands) - 1) if USAGE[node.operator].endswith("...") else 0
    return folds + sum(least_steps(inner) for inner in node.operands if isinstance(inner, Form))


def is_punctuation(token: str) -> bool:
    """Whether a token is there for the syntax, and is no value of the user's."""
    return token in ("(", ")", "'") or token.lower() in _IN_FORMAT_2


def _parse_form(tokens: list[str], start: int, format_: int, depth: int) -> Form:
    if depth > limits.NESTING:
        raise LimitError(f"expressions may nest at most {limits.NESTING} deep", (start, start))
    at = start + 1
    if at < len(tokens) and tokens[at].lower() not in operators(format_):
        raise InputError(not_an_operator(tokens[at], format_), (at, at))
    operands: list[Node] = []
    while (at := at + 1) < len(tokens):
        if tokens[at] == ")":
            form = Form(tokens[start + 1].lower(), operands, (start, at))
            _check_operands(form, tokens)
            if form.operator == "gc" and depth > (2 if tokens[1].lower() == "define" else 1):
                message = "write (gc) on a line of its own: half-made values here would be no roots"
                raise InputError(message, form.span)
            return form
        operands.append(_parse_form(tokens, at, format_, depth + 1) if tokens[at] == "(" else at)
        at = span_of(operands[-1])[1]
    raise InputError(f"this ( is never closed; add {clip(')' * depth)}", (start, start))


def _check_operands(form: Form, tokens: list[str]) -> None:
    usage = USAGE[form.operator]
    most, given = len(usage.removesuffix("...").split()), len(form.operands)
    if given < most - usage.count("[") or (given > most and not usage.endswith("...")):
        message = f"write ({form.operator} {usage}); this has {count(given, 'operand')}"
        raise InputError(message, form.span)
    if form.operator == "define":
        name = form.operands[0]
        if isinstance(name, Form) or not _is_name(tokens[name]):
            message = "a name must be a plain word, not a number, operator or constant"
            raise InputError(message, span_of(name))


def _is_name(token: str) -> bool:
    """Later operators reserve nothing, since a stored line may have `(define vector 7)`."""
    reserved = token.lower() in ARITHMETIC or token.lower() in CONSTANT_KINDS or token == "'"
    is_number = read_double(token) is not None or read_whole(token) is not None
    return not (reserved or is_number or is_quoted(token) or token.startswith(":"))
