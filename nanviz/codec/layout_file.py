"""From the `[constants]` and `[[case]]` tables of an engine's file to its layout."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import get_args

from nanviz.codec import advice, ieee754
from nanviz.codec.bit_fields import BitField, pattern_of, read_bit_fields, spans_of
from nanviz.codec.built_in import built_in_name, built_in_text, not_modelled
from nanviz.codec.cases import EVERY_WORD, Case, Pattern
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
from nanviz.codec.payloads import Address, Constant, Double, Payload, Signed, Transform, Unsigned
from nanviz.codec.reasons import default_reason, with_article
from nanviz.codec.tables import LONGEST_NAME, Table, parse_table, read_number
from nanviz.codec.word import WORD_BITS, Kind, Span, mask

WIDTHS = (32, 64, 128)
MOST_CASES = 128
MOST_STEPS = 8

CONSTANT_KINDS: dict[str, Kind] = {
    "true": "bool",
    "false": "bool",
    "nil": "null",
    "null": "null",
    "undefined": "undefined",
}

_CASE_KEYS = ("type", "name", "why", "bits", "fields", "value", "literal")
_ADDRESS_KEYS = ("shift", "offset", "relative", "anywhere")
_MOST_SHIFT_RIGHT = 16
_FORMAT_KEYS = ("format", "specials", "bias")
_CONSTANT_NAME = re.compile(rf"(?!(?:nan|inf|infinity)$)[a-z_#][\w#!?-]{{0,{LONGEST_NAME - 1}}}")
# TOML puts a key in whichever table was opened last, so these end up among the constants.
_NOT_CONSTANTS = ("format", "width", "version", "summary", "overflow", "type", "bits")
_NAMES_FOR_ADDRESS = ("addr", "ptr", "pointer")
_STEP = re.compile(r"(add|subtract|xor|rotate left|rotate right) (.+)")
_ALWAYS_ON_THE_HEAP = ("string", "pair", "vector")
_NEVER_ON_THE_HEAP = ("int", "bool", "char", "null", "undefined", "constant", "atom", "invalid")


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
    if not tables:
        raise file.mistake("there is no [[case]]; an engine needs at least one")
    if len(tables) + len(file.table("constants").entries) > MOST_CASES:
        raise file.mistake(f"an engine may have at most {MOST_CASES} cases and constants")
    cases = [_read_case(table, width, usual_fields, base) for table in tables]
    cases = [case._replace(number=number) for number, case in enumerate(cases, 1)]
    constants = list(_read_constants(file.table("constants"), width, usual_fields, cases))
    if cases[-1].test != EVERY_WORD:
        fields = usual_fields or cases[0].fields
        why = f"none of the cases of {name} matches it."
        cases.append(Case("invalid", EVERY_WORD, Constant(), fields, why, "invalid"))
    canonical_nan = file.table("numbers").word("nan", WORD_BITS, ieee754.QUIET_NAN)
    if not ieee754.is_nan(canonical_nan):
        raise file.table("numbers").mistake("nan must be the bits of a NaN")
    layout = Layout(name, constants + cases, width, canonical_nan)
    if width not in WIDTHS and not layout.is_float_format:
        raise file.mistake(f"width must be 32, 64 or 128, not {width}, unless it is a float's")
    return layout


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
        why = f"The word {word:#x} is {name}."
        yield Case(kind, Pattern(mask(width - 1, 0), word), payload, fields, why, name, name)


def _constant_fields(word: int, width: int, cases: Sequence[Case]) -> tuple[Span, ...]:
    """A constant has no fields of its own. A small one is a tag; others are cut as cases are."""
    if word <= 0xFF:
        return ("unused", width - 1, 8), ("tag", 7, 0)
    name, _, low = cases[0].fields[0]
    if name == "tag" and low > 0:
        return ("tag", width - 1, low), ("payload", low - 1, 0)
    return (("tag", width - 1, 0),)


def _read_case(table: Table, width: int, usual_fields: tuple[Span, ...], base: int | None) -> Case:
    table.allow(*_CASE_KEYS, *_ADDRESS_KEYS, "steps", *_FORMAT_KEYS)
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
    constant = _read_constant_name(table, kind, holders)
    format = _read_format(table, kind, holders, width)
    if constant:
        payload: Payload = _constant_payload(kind, constant, test.match)
    elif kind == "float" and "address" not in holders:
        payload = _read_float(table, format, holders.get("payload"))
    else:
        payload = _read_payload(table, kind, holders, base)
    spans = spans_of(bits) or (("bits", width - 1, 0),)
    if kind == "float" and not bits and format.width == width:
        usual_fields = format.spans
    elif not format.is_double:
        spans = _with_float_fields(spans, format)
    fields = _read_spans(table, width) or usual_fields or spans
    name, literal = table.name("name", constant or kind), table.flag("literal", True)
    case = Case(kind, test, payload, fields, table.text("why"), name, constant, literal)
    resident = not holders and any(field.name == "address" for field in bits)
    case = case._replace(anywhere=table.flag("anywhere"), resident=resident, format=format)
    return case if case.why else case._replace(why=default_reason(case, bits))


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
    """What the case's one value is called. A case with many values gives nothing."""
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
    return name or kind


def _check_constant_name(table: Table, name: str) -> None:
    if not _CONSTANT_NAME.fullmatch(name):
        raise table.mistake(f"{name[:40]} cannot name a constant; use one plain word")


def _constant_payload(kind: Kind, name: str, word: int) -> Constant:
    """Constants share one type, so the payload that tells them apart is the word itself."""
    return Constant(word if kind == "constant" else int(name == "true"))


def _read_payload(
    table: Table, kind: Kind, holders: dict[str, BitField], base: int | None
) -> Payload:
    address, payload = holders.get("address"), holders.get("payload")
    if address and kind in _NEVER_ON_THE_HEAP:
        raise table.mistake(f"{with_article(kind)} is held in a field named payload, not address")
    if address:
        # In the upper half of a tagged union, an address cannot stand where it is.
        usual_shift = WORD_BITS if address.low >= WORD_BITS else 0
        shift = table.number("shift", usual_shift, -_MOST_SHIFT_RIGHT, address.high)
        offset = table.number("offset", 0, -4096, 4096)
        return Address(address.high, address.low, shift, offset, table.flag("relative"), base)
    for key in _ADDRESS_KEYS:
        if key in table:
            raise table.mistake(f"{key} is for a case with a field named address")
    is_misnamed = any(name in holders for name in _NAMES_FOR_ADDRESS)
    if kind in _ALWAYS_ON_THE_HEAP or is_misnamed or (kind == "pointer" and payload):
        raise table.mistake(
            f"{with_article(kind)} is on the heap, so it needs a field named address; "
            "if the address is stored shifted left, add shift = N"
        )
    if payload is None and kind in ("int", "char", "bignum", "symbol", "atom"):
        raise table.mistake(f"{with_article(kind)} needs a free field named payload")
    if payload is None:
        return Constant()
    holder = Signed if kind in ("int", "bignum", "invalid") else Unsigned
    return holder(payload.high, payload.low)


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


def _read_float(table: Table, format: FloatFormat, payload: BitField | None) -> Payload:
    if "shift" in table or "offset" in table:
        raise table.mistake("shift and offset are for a case with a field named address")
    if "value" in table:
        value = table.entries["value"]
        if not isinstance(value, float):
            raise table.mistake("a float's value must be written as one, such as 0.0 or inf")
        try:
            return Constant(format.bits(value))
        except OutOfRangeError as error:
            raise table.mistake(str(error)) from None
    low = payload.low if payload else 0
    if not format.is_double:
        if "steps" in table:
            raise table.mistake(f"steps is for a double, not {with_article(format.name)}")
        return Unsigned(low + format.width - 1, low)
    if len(texts := table.texts("steps")) > MOST_STEPS:
        raise table.mistake(f"a float may have at most {MOST_STEPS} steps")
    return Double(low, tuple(_read_step(table, text) for text in texts))


def _read_step(table: Table, text: str) -> Transform:
    found = _STEP.fullmatch(" ".join(text.lower().split()))
    if found is None:
        raise table.mistake(
            "a step is add, subtract, xor, rotate left or rotate right, and a number"
        )
    with table.reading("steps"):
        amount = read_number(found[2], WORD_BITS)
    match found[1]:
        case "add":
            return Transform("add", amount)
        case "subtract":
            return Transform("add", -amount)
        case "xor":
            return Transform("xor", amount)
        case "rotate left":
            return Transform("rotate", amount % WORD_BITS)
    return Transform("rotate", -(amount % WORD_BITS))
