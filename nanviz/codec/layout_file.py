"""From the `[constants]` and `[[case]]` tables of an engine's file to its layout."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import get_args

from nanviz.codec import advice, ieee754
from nanviz.codec.bit_fields import (
    BitField,
    pattern_of,
    read_bit_fields,
    refuse_doubtful_digits,
    spans_of,
)
from nanviz.codec.built_in import built_in_name, built_in_text, not_modelled
from nanviz.codec.cases import EVERY_WORD, Case, Extra, Pattern
from nanviz.codec.errors import CodecError, OutOfRangeError
from nanviz.codec.floats import (
    DOUBLE,
    LARGEST_BIAS,
    STANDARD_FORMATS,
    FloatFormat,
    Specials,
    shaped_format,
)
from nanviz.codec.layout import Layout
from nanviz.codec.payload_file import ADDRESS_KEYS, read_address, read_float, read_immediate
from nanviz.codec.payloads import Address, Constant, Payload, Unsigned
from nanviz.codec.reasons import default_reason
from nanviz.codec.tables import LONGEST_NAME, Table, parse_table
from nanviz.codec.word import WORD_BITS, Kind, Span, mask

WIDTHS = (32, 64, 128)
MOST_CASES = 128

CONSTANT_KINDS: dict[str, Kind] = {
    "true": "bool",
    "false": "bool",
    "nil": "null",
    "null": "null",
    "undefined": "undefined",
}

_CASE_KEYS = ("type", "name", "why", "bits", "fields", "value", "literal", "members")
_FORMAT_KEYS = ("format", "specials", "bias")
_CONSTANT_NAME = re.compile(rf"(?!(?:nan|inf|infinity)$)[a-z_#][\w#!?-]{{0,{LONGEST_NAME - 1}}}")
# TOML puts a key in whichever table was opened last, so these end up among the constants.
_NOT_CONSTANTS = ("format", "width", "version", "summary", "overflow", "type", "bits")


def get_layout(name: str) -> Layout:
    """The layout of a built-in engine, by any name that `nanviz engines` lists."""
    known = built_in_name(name)
    if known is None:
        raise CodecError(not_modelled(name) or f"there is no layout named {name!r}")
    return _built_in_layout(known)


@cache
def _built_in_layout(name: str) -> Layout:
    return read_layout(name, parse_table(built_in_text(name)))


def read_layout(name: str, file: Table, base: int | None = None) -> Layout:
    """`base` is what relative addresses count from, if that is known."""
    width = file.number("width", WORD_BITS, 1, max(WIDTHS))
    tables = file.tables("case")
    is_one_float = len(tables) == 1 and "bits" not in tables[0] and "constants" not in file
    if width not in WIDTHS and not is_one_float:
        raise file.mistake(f"width must be 32, 64 or 128, not {width}")
    usual_fields = _read_spans(file, width)
    refuse_doubtful_digits(file)
    if not tables:
        raise file.mistake("there is no [[case]]; an engine needs at least one")
    if len(tables) + len(file.table("constants").entries) > MOST_CASES:
        raise file.mistake(f"an engine may have at most {MOST_CASES} cases and constants")
    cases = [_read_case(table, width, usual_fields, base) for table in tables]
    cases = [case._replace(number=number) for number, case in enumerate(cases, 1)]
    constants = list(_read_constants(file.table("constants"), width, usual_fields, cases))
    for table, case in zip(tables, cases, strict=True):
        _check_members(table, case, constants + cases)
    if cases[-1].test != EVERY_WORD:
        fields = usual_fields or cases[0].fields
        why = f"none of the cases of {name} matches it."
        cases.append(Case("invalid", EVERY_WORD, Constant(), fields, why, "invalid"))
    layout = Layout(name, constants + cases, width, _read_nan(file.table("numbers"), cases))
    if width not in WIDTHS and not layout.is_float_format:
        raise file.mistake(f"width must be 32, 64 or 128, not {width}, unless it is a float's")
    return layout


def _read_nan(numbers: Table, cases: Sequence[Case]) -> int:
    """If its bits are the word of a case that is kept for a NaN, then it is that NaN."""
    bits = numbers.word("nan", WORD_BITS, ieee754.QUIET_NAN)
    if not ieee754.is_nan(bits):
        raise numbers.mistake("nan must be the bits of a NaN")
    for case in cases:
        if case.kind == "float" and isinstance(case.payload, Constant) and case.test.match == bits:
            value = case.format.value(case.payload.value)
            return ieee754.double_to_bits(value) if math.isnan(value) else bits
    return bits


def _check_members(table: Table, host: Case, cases: Sequence[Case]) -> None:
    words = {case.constant: case.test.match for case in cases if case.constant}
    for name in host.members:
        if name not in words:
            known = advice.nearest(name, words) if words else "give it a word under [constants]"
            raise table.mistake(f"members: there is no constant {name[:40]}; {known}")
        if not host.test.passes(words[name]):
            raise table.mistake(f"members: {name} is {words[name]:#x}, which lacks this case's tag")


def _read_constants(
    table: Table, width: int, usual_fields: tuple[Span, ...], cases: Sequence[Case]
) -> Iterator[Case]:
    for name in table.entries:
        if name in _NOT_CONSTANTS:
            raise table.mistake(advice.misplaced(name))
        _check_constant_name(table, name)
        word, kind = table.word(name, width), CONSTANT_KINDS.get(name, "constant")
        fields = usual_fields or _constant_fields(word, width, cases)
        payload = _constant_payload(kind, name, word)
        spelling = table.spelling(name) if kind == "constant" else name
        test, why = Pattern(mask(width - 1, 0), word), f"The word {word:#x} is {spelling}."
        yield Case(kind, test, payload, fields, why, name, name, spelling)


def _constant_fields(word: int, width: int, cases: Sequence[Case]) -> tuple[Span, ...]:
    """A constant has no fields of its own. A small one is a tag; others are cut as cases are."""
    if word <= 0xFF:
        return ("unused", width - 1, 8), ("tag", 7, 0)
    name, _, low = cases[0].fields[0]
    if name == "tag" and low > 0:
        return ("tag", width - 1, low), ("payload", low - 1, 0)
    return (("tag", width - 1, 0),)


def _read_case(table: Table, width: int, usual_fields: tuple[Span, ...], base: int | None) -> Case:
    table.allow(*_CASE_KEYS, *ADDRESS_KEYS, "steps", *_FORMAT_KEYS)
    kind: Kind = table.choice("type", get_args(Kind))
    table.place += f" ({kind})"
    bits: Sequence[BitField] = ()
    if "bits" in table:
        text = table.text("bits")
        with table.reading("bits"):
            bits = read_bit_fields(text, width)
    elif kind not in ("float", "invalid"):
        raise table.mistake('bits is missing; write the fields, as in bits = "payload tag=01"')
    test = pattern_of(bits)
    holders = {field.name: field for field in bits if field.fixed is None}
    if "tag" in holders and test == EVERY_WORD and kind not in ("float", "internal", "invalid"):
        raise table.mistake("bits: the tag has no value; write its bits, as in tag=001")
    spelling = _read_constant_name(table, kind, holders)
    constant = spelling.lower()
    format = _read_format(table, kind, holders, width)
    if constant:
        payload: Payload = _constant_payload(kind, constant, test.match)
    elif "address" in holders:
        payload = read_address(table, kind, holders["address"], base)
    elif kind == "float":
        payload = read_float(table, format, holders.get("payload"))
    else:
        payload = read_immediate(table, kind, bits)
    if kind == "float" and not bits and format.width == width:
        usual_fields = format.spans
    spans = spans_of(bits) or (("bits", width - 1, 0),)
    if not format.is_double and not table.texts("steps"):
        spans = _with_float_fields(spans, format)
    fields = _read_spans(table, width) or usual_fields or spans
    case = Case(
        kind,
        test,
        payload,
        fields,
        why=table.text("why"),
        name=table.name("name", constant or kind),
        constant=constant,
        spelling=spelling,
        literal=table.flag("literal", True),
        anywhere=table.flag("anywhere"),
        resident=not holders and any(field.name == "address" for field in bits),
        format=format,
        members=tuple(name.strip().lower() for name in table.texts("members")),
        extras=_extra_fields(kind, payload, bits),
    )
    return case if case.why else case._replace(why=default_reason(case, bits))


def _extra_fields(kind: Kind, payload: Payload, bits: Sequence[BitField]) -> tuple[Extra, ...]:
    """The free fields that are no part of the value. To a program, an object's payload is none."""
    if kind == "invalid":
        return ()
    is_opaque = kind in ("object", "internal") and not isinstance(payload, Address)
    in_value = 0 if is_opaque else payload.mask
    return tuple(
        Extra(name, Unsigned(high, low), STANDARD_FORMATS[high - low + 1] if is_float else None)
        for name, high, low, fixed, is_float in bits
        if fixed is None and name != "unused" and not mask(high, low) & in_value
    )


def _read_spans(table: Table, width: int) -> tuple[Span, ...]:
    if "fields" not in table:
        return ()
    text = table.text("fields")
    with table.reading("fields"):
        fields = read_bit_fields(text, width)
    if pattern_of(fields) != EVERY_WORD:
        raise table.mistake("fields only says how a word is drawn; fixed values belong in bits")
    return spans_of(fields)


def _read_constant_name(table: Table, kind: Kind, holders: dict[str, BitField]) -> str:
    """What the case's one value is called, as the file spells it; or nothing, if it has many."""
    if kind not in ("bool", "null", "undefined", "constant") or (
        kind == "bool" and "payload" in holders
    ):
        if "value" in table and kind != "float":
            raise table.mistake("value is for a case that has just one, such as nil")
        return ""
    given = table.entries.get("value")
    name = str(given).lower() if isinstance(given, bool) else table.name("value", "").lower()
    if kind == "bool" and name not in ("true", "false"):
        raise table.mistake("a bool needs a field named payload, or value = true or false")
    if kind == "constant" and not name:
        name = table.name("name", "").lower()
    if kind == "constant" and not name:
        raise table.mistake('a constant needs a value to be typed by, as in value = "eof"')
    if CONSTANT_KINDS.get(name, kind) != kind:
        raise table.mistake(f'{name} needs type = "{CONSTANT_KINDS[name]}"')
    _check_constant_name(table, name or kind)
    if kind == "constant":
        return table.name("value", table.name("name", name))
    return name or kind


def _check_constant_name(table: Table, name: str) -> None:
    if not _CONSTANT_NAME.fullmatch(name):
        raise table.mistake(f"{name[:40]} cannot name a constant; use one plain word")


def _constant_payload(kind: Kind, name: str, word: int) -> Constant:
    """Constants share one type, so the payload that tells them apart is the word itself."""
    return Constant(word if kind == "constant" else int(name == "true"))


def _read_format(table: Table, kind: Kind, holders: dict[str, BitField], width: int) -> FloatFormat:
    """The format that the case names, or else the standard one that fills its room."""
    if kind != "float" or "address" in holders:
        for key in (*_FORMAT_KEYS, "steps"):
            if key in table:
                raise table.mistake(f"{key} is for a float that is held in the word")
        return DOUBLE
    room = holders["payload"].width if "payload" in holders else width
    if "format" in table or "specials" in table:
        format = _find_format(table)
    elif "value" in table:
        format = DOUBLE
    elif room in STANDARD_FORMATS:
        format = STANDARD_FORMATS[room]
    else:
        advice = 'give it 64, 32 or 16, or a format, as in format = "e4m3"'
        raise table.mistake(f"a float has {room} bits here; {advice}")
    if format.width != room and "value" not in table:
        raise table.mistake(f"{format.name} needs {format.width} bits, and this has {room}")
    try:
        format = format.with_bias(table.number("bias", format.bias, 0, LARGEST_BIAS))
    except OutOfRangeError as error:
        raise table.mistake(str(error)) from None
    return DOUBLE if format.is_double else format.named(table.name("name", format.name))


def _find_format(table: Table) -> FloatFormat:
    name = table.name("format", "").lower()
    specials: Specials = table.choice("specials", get_args(Specials), "ieee")
    try:
        format = shaped_format(name, specials)
    except OutOfRangeError as error:
        raise table.mistake(str(error)) from None
    if format is None and "specials" in table:
        raise table.mistake('specials needs a shape beside it, as in format = "e4m3"')
    if format is None and built_in_name(name) and get_layout(name).is_float_format:
        format = get_layout(name).float_format
    if format is None:
        raise table.mistake(f"format cannot be {name}; name a float format, or a shape like e4m3")
    return format


def _with_float_fields(spans: tuple[Span, ...], format: FloatFormat) -> tuple[Span, ...]:
    """Draw a narrow float's sign, exponent and fraction in the place of its payload."""
    drawn: list[Span] = []
    for name, high, low in spans:
        if name == "payload" and high - low + 1 == format.width:
            drawn += [(part, top + low, bottom + low) for part, top, bottom in format.spans]
        else:
            drawn.append((name, high, low))
    return tuple(drawn)
