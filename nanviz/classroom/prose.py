"""A lesson's narration as styled text. Nothing in it stays live: no HTML, link or image."""

import re
from typing import Literal, NamedTuple

from markdown_it.token import Token
from rich.text import Text

from nanviz.render.lines import plain, wrap

_INLINE_ROLES = {"strong": "strong", "em": "emphasis"}
CODE_ROLE = "payload"


class Paragraph(NamedTuple):
    kind: Literal["text", "heading", "item", "verbatim", "question"]
    text: Text
    bullet: str = ""


def read_paragraphs(tokens: list[Token]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    bullet = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        inside = before.type if before else ""
        if token.type in ("fence", "code_block"):
            lines = token.content.rstrip().expandtabs().split("\n")
            paragraphs += [Paragraph("verbatim", plain(line)) for line in lines]
        elif token.type == "list_item_open":
            bullet = f"{token.info}." if token.info else "-"
        elif token.type == "tr_open":
            paragraphs.append(Paragraph("item", Text(), "-"))
        elif inside in ("th_open", "td_open"):
            row = paragraphs[-1].text
            row.append_text(Text(" · " if row else "") + _inline(token))
        elif inside == "heading_open":
            paragraphs.append(Paragraph("heading", _inline(token)))
        elif token.type == "inline":
            paragraphs.append(Paragraph("item" if bullet else "text", _inline(token), bullet))
            bullet = ""
    return paragraphs


def prose_lines(paragraphs: list[Paragraph], width: int) -> list[Text]:
    lines = []
    for kind, text, bullet in paragraphs:
        styled = text.copy()
        styled.stylize_before({"heading": "strong", "question": "accent"}.get(kind, "none"))
        lead = f" {bullet} " if bullet else " "
        lines += wrap(styled, width, first=lead, rest=" " * len(lead))
    return lines


def _inline(token: Token) -> Text:
    text = Text()
    last_words = ""
    opened: list[tuple[int, Token]] = []
    for child in token.children or ():
        if child.nesting > 0:
            opened.append((len(text), child))
        elif child.nesting < 0:
            start, opener = opened.pop()
            target = str(opener.attrs.get("href", ""))
            if child.tag in _INLINE_ROLES:
                text.stylize(_INLINE_ROLES[child.tag], start)
            elif opener.markup != "autolink" and target != last_words:
                text.append_text(plain(f" ({target})"))
        elif child.type.endswith("break"):
            text.append(" ")
        else:
            last_words = child.content
            role = CODE_ROLE if child.type == "code_inline" else ""
            text.append_text(plain(re.sub("[\t\xa0]", " ", child.content), role))
    return text
