"""The `nanviz` blocks in a lesson, and the slips that would leave part of a lesson unseen."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from markdown_it.token import Token

from nanviz.classroom.lessons.source import SourceLine
from nanviz.errors import InputError
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.syntax.parser import operators
from nanviz.syntax.tokens import tokenise

_FENCE_NAME = "nanviz"
_OUR_FENCE = re.compile(rf"\s*(?:```+|~~~+)\s*{_FENCE_NAME}\s*", re.IGNORECASE)
_CLAIM = re.compile(r"(?:=>|⇒)(.*)", re.DOTALL)
_NEAR_CLAIM = re.compile(r"[;#]*\s*(?:=+>?|-+>|→|⇒)\s")
_HTML_TAG = re.compile(
    r"<(img|svg|picture|video|audio|iframe|object|embed|script|table|details|div|br)\b|</(\w+)>",
    re.IGNORECASE,
)
_NEAR_PREDICT = re.compile(r"^Prediction:|\n[*_]*Predict(?:ion)?[*_]*:")
_DIAGRAM_LANGUAGES = ("mermaid", "math", "dot", "plantuml")


def claim_in(line: SourceLine) -> str | None:
    found = _CLAIM.fullmatch(line.text)
    return found[1].strip() if found else None


def is_ours(token: Token) -> bool:
    return token.type == "fence" and _language(token) == _FENCE_NAME


def first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def lines_to_enter(token: Token) -> list[SourceLine]:
    if not is_ours(token):
        return []
    lines = enumerate(token.content.split("\n"), start=first_line(token) + 1)
    return [SourceLine(number, text.strip()) for number, text in lines if text.strip()]


def fence_mistakes(fence: Token) -> Iterator[SourceLine]:
    """Slips that would otherwise leave claims unchecked without a word."""
    start, end = fence.map or (0, 0)
    content = fence.content.removesuffix("\n").split("\n") if fence.content else []
    if end - start < len(content) + 2:
        yield SourceLine(start + 1, f"this block is never closed; end it with {fence.markup}")
    if not is_ours(fence) and get_close_matches(_language(fence)[:20], [_FENCE_NAME], cutoff=0.8):
        yield SourceLine(start + 1, f"this block is marked {_language(fence)}, not {_FENCE_NAME}")
    for line in lines_to_enter(fence):
        if claim_in(line) is None and _NEAR_CLAIM.match(line.text):
            yield SourceLine(line.number, "this looks like a claim; start it with =>")


def indented_blocks(token: Token) -> Iterator[SourceLine]:
    """Our blocks that an indent has turned into narration."""
    if token.type in ("code_block", "inline"):
        for number, text in enumerate(token.content.split("\n"), start=first_line(token)):
            if _OUR_FENCE.fullmatch(text):
                yield SourceLine(
                    number, "this block is indented, so it is not run; remove the indent"
                )


def cannot_be_shown(token: Token) -> Iterator[SourceLine]:
    """What a terminal cannot draw as its author meant it."""
    number = first_line(token)
    if token.type == "fence" and _language(token) in _DIAGRAM_LANGUAGES:
        yield SourceLine(number, f"a {_language(token)} block cannot be drawn; it is shown as text")
    for child in token.children or ():
        if child.type.endswith("break"):
            number += 1
        elif child.type == "image":
            yield SourceLine(number, "an image cannot be shown; its description stands in for it")
        elif child.type == "text" and "<!--" in child.content:
            yield SourceLine(
                number, "this note is never closed, so it is projected; end it with -->"
            )
        elif child.type == "text" and (tag := _HTML_TAG.search(child.content)):
            name = tag[1] or tag[2]
            yield SourceLine(number, f"HTML such as <{name}> cannot be drawn; it is shown as text")
        elif child.type == "text" and "$$" in child.content:
            yield SourceLine(number, "a formula cannot be typeset; it is shown as text")


def not_kept_back(token: Token) -> Iterator[SourceLine]:
    """What its author seems to have meant to hide, though it is projected."""
    for line in lines_to_enter(token):
        if "<!--" in line.text:
            yield SourceLine(
                line.number, "a note in a nanviz block is entered; move it out of the block"
            )
    if token.type == "inline" and (found := _NEAR_PREDICT.search(token.content)):
        number = first_line(token) + token.content.count("\n", 0, found.end())
        yield SourceLine(
            number, "nothing waits here; to ask the class, open a paragraph with Predict:"
        )


def later_forms(line: SourceLine, format_: int) -> list[str]:
    """What in a line is only boxed in this format, and would mean something in the newest."""
    text = re.sub(r"^:\s*compare\b", "", line.text, flags=re.IGNORECASE)
    if text.startswith(":") or claim_in(line) is not None:
        return []
    try:
        old, new = tokenise(text, format_), tokenise(text, NEWEST_FORMAT)
    except InputError:
        return []  # Playing the line will report it.
    later = operators(NEWEST_FORMAT).keys() - operators(format_)
    opened = [after for token, after in pairwise(old) if token == "(" and after.lower() in later]
    return [f"({name} ...)" for name in opened] + sorted(set(new) - set(old))


def _language(token: Token) -> str:
    return token.info.strip().lower().partition(" ")[0]
