"""The table of words: one line each, with its type, its fields and its hex."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from nanviz.codec.ieee754 import DOUBLE_FIELDS
from nanviz.codec.word import WORD_BITS, Field, hex_word
from nanviz.explain.canvas import Line
from nanviz.explain.diagram import field_role, short_label
from nanviz.memory.rows import Row
from nanviz.memory.values import Meaning
from nanviz.render.lines import fit, from_runs, gutter

ALL_BITS_WIDTH = 116
"""From this width up, every bit of every word is shown."""
COMPACT_FIELDS_WIDTH = 36
_BINARY_FIELDS_WIDTH = WORD_BITS + 11
_WIDEST_LABEL = 40
_WIDEST_VALUE = 14
_DOUBLE_WORD_FIELDS_WIDTH = 50
_GAPS = 6
_LONGEST_SHORT_FIELD = 16


def token_table(
    rows: Sequence[Row], width: int, selected: int | None = None, first_draft: int | None = None
) -> list[Text]:
    """A header, then a line for each row. Rows from `first_draft` on are not yet entered."""
    words = [(row, row.fields, row.meaning) for row in rows]
    fields_width, word_width = _plan(rows[0].engine.width, width)
    # In a narrow format every word is a float, and it says more to show what it was rounded to.
    by_value = rows[0].engine.layout.is_float_format and rows[0].engine.width <= WORD_BITS // 2
    types = [m.abbreviated(_WIDEST_VALUE) if by_value else m.kind for _, _, m in words]
    type_title, type_width = "value" if by_value else "type", max(6, *map(len, types))
    widest_label = _WIDEST_LABEL // 2 if by_value else _WIDEST_LABEL
    label_width = min(widest_label, width - fields_width - type_width - word_width - _GAPS)
    every = [fields for _, fields, _ in words]
    named = _fields_to_name(every, selected)

    header = Text.assemble((f"  {'token':<{label_width}} {type_title:<{type_width}} ", "muted"))
    fields_end = len(header) + fields_width
    for field, digits in zip(named, field_digits(named, fields_width), strict=True):
        may_run_on = field is named[-1] and len(header) + len(field.name) <= fields_end
        label = short_label(field, len(digits), may_run_on)
        is_hex = len(digits.replace(" ", "")) != field.width
        if is_hex and len(labelled := f"{field.name}, hex") <= len(digits):
            label = labelled.ljust(len(digits))
        header.append(label + " ", field_role(field.name))
    binary = fits_in_binary(named, fields_width)
    if binary and not _is_plain_double(named) and any(map(_is_plain_double, every)):
        header.rstrip()
        header.append("  or ", "muted").append("fraction", "fraction")
    header.truncate(fields_end, pad=True)
    lines = [header.append(" word" if word_width else "", "muted")]
    for index, (row, fields, meaning) in enumerate(words):
        is_draft = first_draft is not None and index >= first_draft
        role = "accent" if row.source == "result" else "emphasis" if is_draft else ""
        line = Text.assemble(
            gutter(index == selected),
            (fit(_label(row, meaning, label_width), label_width), role),
            (f" {types[index]:<{type_width}} ", "error" if meaning.kind == "invalid" else "muted"),
        )
        line += from_runs(field_cells(fields, fields_width, _note(fields, named, fields_width)))
        lines.append(line.append(f" {row.hex}" if word_width else ""))
    return lines


def _plan(word_bits: int, width: int) -> tuple[int, int]:
    """The widths of the fields and of the hex. On a narrow screen, 128 bits get no hex."""
    hex_width = len(hex_word(0, word_bits))
    if word_bits > WORD_BITS:
        return _DOUBLE_WORD_FIELDS_WIDTH, hex_width if width >= ALL_BITS_WIDTH else 0
    if word_bits == WORD_BITS and width >= ALL_BITS_WIDTH:
        return _BINARY_FIELDS_WIDTH, hex_width
    return min(COMPACT_FIELDS_WIDTH, word_bits + len(" s fraction")), max(hex_width, len("word"))


def _fields_to_name(every: list[tuple[Field, ...]], selected: int | None) -> tuple[Field, ...]:
    """Words differ in their fields. A plain double needs the header least, so it gives way."""
    chosen = every[selected] if selected is not None and 0 <= selected < len(every) else every[-1]
    others = [fields for fields in every if not _is_plain_double(fields)]
    return others[-1] if others and _is_plain_double(chosen) else chosen


def _is_plain_double(fields: tuple[Field, ...]) -> bool:
    return tuple(field[:3] for field in fields) == DOUBLE_FIELDS


def _note(fields: tuple[Field, ...], named: tuple[Field, ...], width: int) -> str:
    """What goes before the widest field of a word that the header does not describe."""
    if [field.name for field in fields] == [field.name for field in named]:
        return ""
    if not fits_in_binary(fields, width):
        return max(fields, key=lambda field: field.width).name + " "
    # Spaces, to keep the low bits in the same columns as those of the other rows.
    ours, theirs = (len(" ".join(field_digits(each, width))) for each in (fields, named))
    return " " * (theirs - ours) if _is_plain_double(fields) else ""


def _label(row: Row, meaning: Meaning, width: int) -> str:
    if row.source == "result":
        return f"= {meaning.abbreviated(width - 2)}"
    if row.source != "pasted":
        return row.text
    value = meaning.abbreviated(width) or "?"
    named = f"{row.label} {value}".strip()
    return named if len(named) <= width else value


# A word's fields on one line: every bit if there is room, and otherwise partly in hex


def fits_in_binary(fields: tuple[Field, ...], width: int) -> bool:
    return sum(field.width + 1 for field in fields) - 1 <= width


@lru_cache(maxsize=1024)
def field_digits(fields: tuple[Field, ...], width: int) -> list[str]:
    """The digits of each field, in the fullest of these forms that fits in `width` cells."""
    for spell in (_in_bytes, _in_binary, _long_ones_in_hex, _mostly_in_hex):
        texts = [spell(field) for field in fields]
        if len(" ".join(texts)) <= width:
            return texts
    return [f"{field.value:x}" for field in fields]


@lru_cache(maxsize=1024)
def field_cells(fields: tuple[Field, ...], width: int, note: str = "") -> Line:
    """The fields in exactly `width` cells. The note goes before the widest, if there is room."""
    texts = field_digits(fields, width)
    spare = width - len(" ".join(texts))
    widest = max(fields, key=lambda field: field.width)
    cells = []
    for field, digits in zip(fields, texts, strict=True):
        if field is widest and 0 < len(note) <= spare:
            cells.append((note, "muted"))
            spare -= len(note)
        role = field_role(field.name)
        is_a_wall = field.width > _LONGEST_SHORT_FIELD and fits_in_binary(fields, width)
        cells += ones_standing_out(digits, role) if is_a_wall else [(digits, role)]
        cells.append((" ", ""))
    return [*cells[:-1], (" " * max(0, spare), "")]


def ones_standing_out(digits: str, role: str) -> Line:
    runs = re.findall("1[1 ]*|[0 ]+", digits)
    return [(run, f"{role} strong" if run[0] == "1" else "faint") for run in runs]


def _in_binary(field: Field) -> str:
    return f"{field.value:0{field.width}b}"


def _in_bytes(field: Field) -> str:
    """A long field has a gap wherever one byte of the word ends."""
    digits = _in_binary(field)
    if field.width <= _LONGEST_SHORT_FIELD:
        return digits
    first = field.high % 8 + 1
    return " ".join([digits[:first], *re.findall(".{1,8}", digits[first:])])


def _long_ones_in_hex(field: Field) -> str:
    if field.width < _LONGEST_SHORT_FIELD:
        return _in_binary(field)
    # An address is not shifted down, so that its digits match those in the Heap pane.
    value, width = field.value, field.width
    if field.name == "address":
        value, width = value << field.low, field.high + 1
    digits = f"{value:0{(width + 3) // 4}x}"
    return digits if len(digits) % 4 else " ".join(re.findall("....", digits))


def _mostly_in_hex(field: Field) -> str:
    keeps_its_bits = field.width <= 4 or field.name == "exponent"
    return _in_binary(field) if keeps_its_bits else f"{field.value:x}"
