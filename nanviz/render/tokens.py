"""The table of words: one line each, with its type, its fields and its hex."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.codec.word import WORD_BITS, Field, hex_word
from nanviz.explain.diagram import field_role, short_label
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning
from nanviz.render.lines import fit, gutter

ALL_BITS_WIDTH = 116
"""From this width up, every bit of every word is shown."""
COMPACT_FIELDS_WIDTH = 36
_BINARY_FIELDS_WIDTH = WORD_BITS + 5
_LONGEST_BINARY_FIELD = 15
_WIDEST_LABEL = 40
_DOUBLE_WORD_FIELDS_WIDTH = 50
_GAPS = 6


def token_table(
    rows: Sequence[Row], width: int, selected: int | None = None, first_draft: int | None = None
) -> list[Text]:
    """A header, then a line for each row. Rows from `first_draft` on are not yet entered."""
    words = [(row, row.fields, row.meaning) for row in rows]
    fields_width, word_width = _plan(rows[0].engine.width, width)
    type_width = max([6, *(len(meaning.kind) for _, _, meaning in words)])
    label_width = min(_WIDEST_LABEL, width - fields_width - type_width - word_width - _GAPS)
    every = [fields for _, fields, _ in words]
    named = _fields_to_name(every, selected)
    names = tuple(field.name for field in named)

    header = Text.assemble((f"  {'token':<{label_width}} {'type':<{type_width}} ", "muted"))
    for field, digits in zip(named, _digits(named, fields_width), strict=True):
        label = short_label(field, len(digits), field is named[-1])
        header.append(label + " ", field_role(field.name))
    binary = _fits_in_binary(named, fields_width)
    if binary and not _is_plain_double(named) and any(map(_is_plain_double, every)):
        header.rstrip()
        header.append("  or ", "muted").append("fraction", "fraction")
    header.truncate(label_width + type_width + fields_width + 4, pad=True)
    lines = [header.append(" word" if word_width else "", "muted")]
    for index, (row, fields, meaning) in enumerate(words):
        is_draft = first_draft is not None and index >= first_draft
        role = "accent" if row.source == "result" else "emphasis" if is_draft else ""
        line = Text.assemble(
            gutter(index == selected),
            (fit(_label(row, meaning, label_width), label_width), role),
            (f" {meaning.kind:<{type_width}} ", "error" if meaning.kind == "invalid" else "muted"),
            *field_cells(fields, fields_width, names),
            f" {row.hex}" if word_width else "",
        )
        lines.append(line)
    return lines


def _plan(word_bits: int, width: int) -> tuple[int, int]:
    """The widths of the fields and of the hex. On a narrow screen, 128 bits get no hex."""
    hex_width = len(hex_word(0, word_bits))
    if word_bits > WORD_BITS:
        return _DOUBLE_WORD_FIELDS_WIDTH, hex_width if width >= ALL_BITS_WIDTH else 0
    if word_bits == WORD_BITS and width >= ALL_BITS_WIDTH:
        return _BINARY_FIELDS_WIDTH, hex_width
    return COMPACT_FIELDS_WIDTH, hex_width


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
    binary = _fits_in_binary(fields, width)
    cells = [
        (digits + " ", field_role(field.name))
        for field, digits in zip(fields, _digits(fields, width), strict=True)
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


def _fits_in_binary(fields: tuple[Field, ...], width: int) -> bool:
    return sum(field.width + 1 for field in fields) - 1 <= width


@lru_cache(maxsize=1024)
def _digits(fields: tuple[Field, ...], width: int) -> list[str]:
    """Every bit if there is room. Otherwise long fields go into hex, and then short ones too."""
    if _fits_in_binary(fields, width):
        return [f"{field.value:0{field.width}b}" for field in fields]
    texts = [_compact(field) for field in fields]
    if len(" ".join(texts)) > width:
        texts = [
            f"{field.value:x}" if field.width > 4 and field.name != "exponent" else text
            for field, text in zip(fields, texts, strict=True)
        ]
    return texts if len(" ".join(texts)) <= width else [f"{field.value:x}" for field in fields]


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
