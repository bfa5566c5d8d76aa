"""A lesson's narration as styled text. Nothing in it stays live: no HTML, link or image."""

import re
from itertools import zip_longest
from typing import Literal, NamedTuple

from markdown_it.token import Token
from rich.text import Text

from nanviz.render.lines import plain, wrap

_INLINE_ROLES = {"strong": "strong", "em": "emphasis"}
_PARAGRAPH_ROLES = {"heading": "strong", "question": "accent", "note": "muted"}
_GAP = "  "
_INDENT = "   "
CODE_ROLE = "payload"

Alignment = Literal["left", "center", "right"]
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}


class Paragraph(NamedTuple):
    kind: Literal["text", "heading", "item", "verbatim", "question", "note", "table", "blank"]
    """A blank is a ruled line to write on."""
    text: Text
    bullet: str = ""
    """With the indent of a list within a list."""
    rows: tuple[list[Text], ...] = ()
    """A table's cells. The first row is its head."""
    alignments: tuple[Alignment, ...] = ()


def read_paragraphs(tokens: list[Token]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    bullet, before, depth = "", "", 0
    rows: list[list[Text]] = []
    alignments: list[Alignment] = []
    for token in tokens:
        if token.type in ("fence", "code_block"):
            lines = token.content.rstrip().expandtabs().split("\n")
            paragraphs += [Paragraph("verbatim", plain(line)) for line in lines]
        elif token.type == "list_item_open":
            bullet = _INDENT * depth + (f"{token.info}." if token.info else "-")
            depth += 1
        elif token.type == "list_item_close":
            depth -= 1
        elif token.type == "tr_open":
            rows.append([])
        elif token.type == "th_open":
            alignments.append(_ALIGNMENTS.get(token.attrs.get("style"), "left"))
        elif before in ("th_open", "td_open"):
            rows[-1].append(_inline(token))
        elif token.type == "table_close":
            paragraphs.append(Paragraph("table", Text(), "", tuple(rows), tuple(alignments)))
            rows, alignments = [], []
        elif before == "heading_open":
            paragraphs.append(Paragraph("heading", _inline(token)))
        elif token.type == "inline":
            paragraphs.append(Paragraph("item" if bullet else "text", _inline(token), bullet))
            bullet = ""
        before = token.type
    return paragraphs


def prose_lines(paragraphs: list[Paragraph], width: int) -> list[Text]:
    lines = []
    for paragraph in paragraphs:
        if paragraph.kind == "table":
            lines += _table_lines(paragraph, width)
        elif paragraph.kind == "blank":
            lines += [Text(), plain(" " + "_" * (width - 2), "rule")]
        else:
            styled = paragraph.text.copy()
            styled.stylize_before(_PARAGRAPH_ROLES.get(paragraph.kind, "none"))
            lead = f" {paragraph.bullet} " if paragraph.bullet else " "
            lines += wrap(styled, width, first=lead, rest=" " * len(lead))
    return lines


def _table_lines(table: Paragraph, width: int) -> list[Text]:
    """Columns under a ruled head. If they are too wide, the widest wrap their cells."""
    columns = list(zip(*table.rows, strict=True))
    widths = [max(1, *(cell.cell_len for cell in column)) for column in columns]
    room = width - 2 - len(_GAP) * (len(widths) - 1)
    widest = max(widths)
    if sum(widths) > room:
        fitting = (n for n in range(width, 0, -1) if sum(min(w, n) for w in widths) <= room)
        widest = next(fitting, 1)
    widths = [min(column, widest) for column in widths]

    head, *body = (_row_lines(row, widths, table.alignments) for row in table.rows)
    for line in head:
        line.stylize_before("strong")
    rule = plain(" " + _GAP.join("─" * column for column in widths), "rule")
    return [*head, rule, *(line for row in body for line in row)]


def _row_lines(row: list[Text], widths: list[int], alignments: tuple[Alignment, ...]) -> list[Text]:
    # `wrap` keeps one cell free at the right.
    cells = [wrap(cell, width + 1, "", "") for cell, width in zip(row, widths, strict=True)]
    lines = []
    for pieces in zip_longest(*cells):
        padded = [piece or Text() for piece in pieces]
        for piece, width, alignment in zip(padded, widths, alignments, strict=True):
            piece.rstrip()
            piece.align(alignment, width)
        lines.append(Text(" ") + Text(_GAP).join(padded))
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
            text.append_text(plain(re.sub("[\t\xa0\u2002-\u200a\u202f]", " ", child.content), role))
    return text
