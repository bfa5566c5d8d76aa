"""From the `[constants]` and `[[case]]` tables of an engine's file to its layout."""

import re
from collections.abc import Iterator, Sequence
from typing import get_args

from nanviz.codec import ieee754
from nanviz.codec.bit_fields import BitField, pattern_of, read_bit_fields, spans_of
from nanviz.codec.cases import EVERY_WORD, Case, Pattern
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Constant, Double, Payload, Signed, Transform, Unsigned
from nanviz.codec.reasons import default_reason, with_article
from nanviz.codec.tables import LONGEST_NAME, Table, read_number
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
_CONSTANT_NAME = re.compile(rf"(?!(?:nan|inf|infinity)$)[a-z_#][\w#!?-]{{0,{LONGEST_NAME - 1}}}")
_STEP = re.compile(r"(add|subtract|xor|rotate left|rotate right) (.+)")
_ALWAYS_ON_THE_HEAP = ("string", "pair", "vector")
_NEVER_ON_THE_HEAP = ("int", "bool", "char", "null", "undefined", "constant", "atom", "invalid")


def read_layout(name: str, file: Table) -> Layout:
    width = file.number("width", WORD_BITS, 1, max(WIDTHS))
    if width not in WIDTHS:
        raise file.mistake(f"width must be 32, 64 or 128, not {width}")
    usual_fields = _read_spans(file, width)
    tables = file.tables("case")
    if not tables:
        raise file.mistake("there is no [[case]]; an engine needs at least one")
    if len(tables) + len(file.table("constants").entries) > MOST_CASES:
        raise file.mistake(f"an engine may have at most {MOST_CASES} cases and constants")
    cases = [_read_case(table, width, usual_fields) for table in tables]
    cases = [case._replace(number=number) for number, case in enumerate(cases, 1)]
    constants = list(_read_constants(file.table("constants"), width, usual_fields, cases))
    if cases[-1].test != EVERY_WORD:
        fields = usual_fields or cases[0].fields
        why = f"none of the cases of {name} matches it."
        cases.append(Case("invalid", EVERY_WORD, Constant(), fields, why, "invalid"))
    canonical_nan = file.table("numbers").word("nan", WORD_BITS, ieee754.QUIET_NAN)
    if not ieee754.is_nan(canonical_nan):
        raise file.table("numbers").mistake("nan must be the bits of a NaN")
    return Layout(name, constants + cases, width, canonical_nan)


def _read_constants(
    table: Table, width: int, usual_fields: tuple[Span, ...], cases: Sequence[Case]
) -> Iterator[Case]:
    for name in table.entries:
        if name in ("format", "width"):
            raise table.mistake(f"{name} belongs at the top of the file, above every [table]")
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


def _read_case(table: Table, width: int, usual_fields: tuple[Span, ...]) -> Case:
    table.allow(*_CASE_KEYS, "steps", "shift", "offset", "anywhere")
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
    constant = _read_constant_name(table, kind, holders)
    if constant:
        payload: Payload = _constant_payload(kind, constant, test.match)
    else:
        payload = _read_payload(table, kind, holders, width)
    if isinstance(payload, Double) and not bits:
        usual_fields = ieee754.DOUBLE_FIELDS
    fields = (
        _read_spans(table, width) or usual_fields or spans_of(bits) or (("bits", width - 1, 0),)
    )
    name, literal = table.name("name", constant or kind), table.flag("literal", True)
    case = Case(kind, test, payload, fields, table.text("why"), name, constant, literal)
    resident = not holders and any(field.name == "address" for field in bits)
    case = case._replace(anywhere=table.flag("anywhere"), resident=resident)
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
    _check_constant_name(table, name or kind)
    return name or kind


def _check_constant_name(table: Table, name: str) -> None:
    if not _CONSTANT_NAME.fullmatch(name):
        raise table.mistake(f"{name[:40]} cannot name a constant; use one plain word")


def _constant_payload(kind: Kind, name: str, word: int) -> Constant:
    """Constants share one type, so the payload that tells them apart is the word itself."""
    return Constant(word if kind == "constant" else int(name == "true"))


def _read_payload(table: Table, kind: Kind, holders: dict[str, BitField], width: int) -> Payload:
    address, payload = holders.get("address"), holders.get("payload")
    if "steps" in table and (kind != "float" or address):
        raise table.mistake("steps is for a float that is held in the word")
    if address and kind in _NEVER_ON_THE_HEAP:
        raise table.mistake(f"{with_article(kind)} is held in a field named payload, not address")
    if address:
        shift = table.number("shift", 0, 0, address.high)
        return Address(address.high, address.low, shift, table.number("offset", 0, -4096, 4096))
    for key in ("shift", "offset", "anywhere"):
        if key in table:
            raise table.mistake(f"{key} is for a case with a field named address")
    if kind in _ALWAYS_ON_THE_HEAP or (kind == "pointer" and payload):
        raise table.mistake(
            f"{with_article(kind)} is on the heap, so it needs a field named address; "
            "if the address is stored shifted left, add shift = N"
        )
    if kind == "float":
        return _read_double(table, payload, width)
    if payload is None and kind in ("int", "char", "bignum", "symbol", "atom"):
        raise table.mistake(f"{with_article(kind)} needs a free field named payload")
    if payload is None:
        return Constant()
    holder = Signed if kind in ("int", "bignum", "invalid") else Unsigned
    return holder(payload.high, payload.low)


def _read_double(table: Table, payload: BitField | None, width: int) -> Payload:
    if "value" in table:
        value = table.entries["value"]
        if not isinstance(value, float):
            raise table.mistake("a float's value must be written as one, such as 0.0 or inf")
        return Constant(ieee754.double_to_bits(value))
    room = payload.width if payload else width
    if room != WORD_BITS:
        raise table.mistake(f"a double needs 64 bits, and this has {room}")
    if len(texts := table.texts("steps")) > MOST_STEPS:
        raise table.mistake(f"a float may have at most {MOST_STEPS} steps")
    return Double(payload.low if payload else 0, tuple(_read_step(table, text) for text in texts))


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
