"""The table of words: one line each, with its type, its fields and its hex."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.codec.word import WORD_BITS, Field, hex_word
from nanviz.memory.rows import Meaning, Row
from nanviz.render.diagram import short_label
from nanviz.render.lines import fit, gutter
from nanviz.render.palette import field_role

ALL_BITS_WIDTH = 116
"""From this width up, every bit of every word is shown."""
COMPACT_FIELDS_WIDTH = 36
_BINARY_FIELDS_WIDTH = WORD_BITS + 5
_LONGEST_BINARY_FIELD = 15
_WIDEST_LABEL = 40


def token_table(
    rows: Sequence[Row], width: int, selected: int | None = None, first_draft: int | None = None
) -> list[Text]:
    """A header, then a line for each row. Rows from `first_draft` on are not yet entered."""
    words = [(row, row.fields, row.meaning) for row in rows]
    binary = width >= ALL_BITS_WIDTH
    fields_width = _BINARY_FIELDS_WIDTH if binary else COMPACT_FIELDS_WIDTH
    type_width = max([6, *(len(meaning.kind) for _, _, meaning in words)])
    label_width = min(_WIDEST_LABEL, width - fields_width - type_width - 24)
    every = [fields for _, fields, _ in words]
    named = _fields_to_name(every, selected)
    names = tuple(field.name for field in named)

    header = Text.assemble((f"  {'token':<{label_width}} {'type':<{type_width}} ", "muted"))
    for field, digits in zip(named, _digits(named, binary), strict=True):
        header.append(short_label(field, len(digits)) + " ", field_role(field.name))
    if binary and not _is_plain_double(named) and any(map(_is_plain_double, every)):
        header.rstrip()
        header.append("  or ", "muted").append("fraction", "fraction")
    header.truncate(label_width + type_width + fields_width + 5, pad=True)
    lines = [header.append("word", "muted")]
    for index, (row, fields, meaning) in enumerate(words):
        is_draft = first_draft is not None and index >= first_draft
        role = "accent" if row.source == "result" else "emphasis" if is_draft else ""
        line = Text.assemble(
            gutter(index == selected),
            (fit(_label(row, meaning, label_width), label_width), role),
            (f" {meaning.kind:<{type_width}} ", "error" if meaning.kind == "invalid" else "muted"),
            *field_cells(fields, fields_width, names),
            " " + hex_word(row.word),
        )
        lines.append(line)
    return lines


def _fields_to_name(every: list[tuple[Field, ...]], selected: int | None) -> tuple[Field, ...]:
    """Words differ in their fields. A plain double needs the header least, so it gives way."""
    chosen = every[selected] if selected is not None and 0 <= selected < len(every) else every[-1]
    others = [fields for fields in every if not _is_plain_double(fields)]
    return others[-1] if others and _is_plain_double(chosen) else chosen


def _is_plain_double(fields: tuple[Field, ...]) -> bool:
    return tuple(field[:3] for field in fields) == DOUBLE_FIELDS


def field_cells(
    fields: tuple[Field, ...], width: int, header: tuple[str, ...] | None = None
) -> list[tuple[str, str]]:
    """Fields in exactly `width` cells. If the header is for other fields, the widest is named."""
    binary = width >= WORD_BITS
    cells = [
        (digits + " ", field_role(field.name))
        for field, digits in zip(fields, _digits(fields, binary), strict=True)
    ]
    cells[-1] = (cells[-1][0].rstrip(), cells[-1][1])
    spare = width - sum(len(text) for text, _ in cells)
    if header is not None and header != tuple(field.name for field in fields):
        widest = max(fields, key=lambda field: field.width)
        if binary and _is_plain_double(fields):
            # Keeps the low bits in the same columns as those of the other rows.
            cells.insert(-1, (" " * (len(header) - len(fields)), ""))
        elif not binary and spare > len(widest.name):
            cells.insert(fields.index(widest), (widest.name + " ", "muted"))
    return [*cells, (" " * (width - sum(len(text) for text, _ in cells)), "")]


@lru_cache(maxsize=1024)
def _digits(fields: tuple[Field, ...], binary: bool) -> list[str]:
    """Short fields in binary, and long ones in hex unless there is room for every bit."""
    if binary:
        return [f"{field.value:0{field.width}b}" for field in fields]
    texts = [_compact(field) for field in fields]
    if len(" ".join(texts)) > COMPACT_FIELDS_WIDTH:
        return [
            f"{f.value:x}" if f.width > 4 and f.name != "exponent" else t
            for f, t in zip(fields, texts, strict=True)
        ]
    return texts


def _compact(field: Field) -> str:
    if field.width <= _LONGEST_BINARY_FIELD:
        return f"{field.value:0{field.width}b}"
    # An address is not shifted down, so that its digits match those in the Heap pane.
    value, width = field.value, field.width
    if field.name == "address":
        value, width = value << field.low, field.high + 1
    digits = f"{value:0{-(-width // 4)}x}"
    if len(digits) % 4:
        return digits
    return " ".join(digits[at : at + 4] for at in range(0, len(digits), 4))


def _label(row: Row, meaning: Meaning, width: int) -> str:
    if row.source == "result":
        return f"= {meaning.abbreviated(width - 2)}"
    return (meaning.abbreviated(width) or "?") if row.source == "pasted" else row.text
