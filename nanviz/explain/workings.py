"""The masks that test and unbox a word, laid out as on a blackboard."""

from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.cases import EVERY_WORD, Pattern
from nanviz.codec.floats import FloatFormat
from nanviz.codec.payloads import Address, Double, Text, Transform, Unsigned
from nanviz.codec.word import hex_word


class Working(NamedTuple):
    """A calculation: a caption, then labelled rows of bits."""

    caption: str
    rows: tuple[tuple[str, int], ...]


def type_test(layout: Layout, word: int, variable: str = "word") -> str:
    """A test in C that this word passes, and that no word of another type does."""
    clauses = [
        _comparison(layout, pattern, "==" if passes else "!=", variable)
        for pattern, passes in _conditions(layout, word)
    ]
    return " && ".join(clauses) or "no test is needed"


def testing_working(layout: Layout, word: int) -> Working | None:
    conditions = _conditions(layout, word)
    case = layout.case(word)
    if not conditions or (case.kind == "invalid" and case.test == EVERY_WORD):
        return None
    first, _ = conditions[0]
    return _masking(type_test(layout, word), word, first.mask)


def unboxing_working(layout: Layout, word: int) -> Working | None:
    """How the payload comes out of the word, if there is anything to show."""
    case = layout.case(word)
    payload, value = case.payload, case.payload.unpack(word)
    if isinstance(payload, Unsigned):
        shift = f", shifted right by {payload.low}," if payload.low else ""
        return _masking(f"word & {layout.hex(payload.mask)}{shift} is {value}", word, payload.mask)
    if isinstance(payload, Address):
        way = "right" if payload.shift > 0 else "left"
        shift = f", shifted {way} by {abs(payload.shift)}," if payload.shift else ""
        offset = f" {payload.offset:+}" if payload.offset else ""
        offset += f" + {payload.base:#x}" if payload.base else ""
        masked = f"word & {layout.hex(payload.mask)}"
        caption = f"{f'({masked})' if offset else masked}{shift}{offset} is {value:#x}"
        return _masking(caption, word, payload.mask)
    if isinstance(payload, Text):
        caption = f"word & {layout.hex(payload.bytes.mask)} has its bytes, from right to left"
        return _masking(caption, word, payload.bytes.mask)
    if isinstance(payload, Double):
        return _undoing(payload, case.format, word) if payload.steps else None
    if case.kind == "float":
        caption = f"this one word is set aside for {layout.unbox_double(word)}"
        return Working(caption, (("word", word), ("double", value)))
    return None


def _conditions(layout: Layout, word: int) -> list[tuple[Pattern, bool]]:
    """Each pattern that decides the word's type, and whether the word passes it."""
    case = layout.case(word)
    own = [] if case.test == EVERY_WORD else [(case.test, True)]
    of_its_type = [other for other in layout.cases if other.kind == case.kind]
    return own + [(rival.test, False) for rival in layout.rivals(case, of_its_type)]


def _comparison(layout: Layout, pattern: Pattern, relation: str, variable: str) -> str:
    if pattern.mask == layout.all_ones:
        return f"{variable} {relation} {pattern.match:#x}"
    return f"({variable} & {layout.hex(pattern.mask)}) {relation} {layout.hex(pattern.match)}"


def _masking(caption: str, word: int, mask: int) -> Working:
    return Working(caption, (("word", word), ("mask", mask), ("result", word & mask)))


def _undoing(payload: Double, format: FloatFormat, word: int) -> Working:
    """A narrow float's bits are drawn under the payload that they came from."""
    bits = payload.unpack(word)
    found = f"the {format.noun} {hex_word(bits, format.width)}"
    result = ("double", bits) if format.is_double else ("float", bits << payload.low)
    match payload.undoing:
        case [Transform("add", amount)] if format.is_double:
            caption = f"word {'-' if amount < 0 else '+'} {_power(amount)} is {found}"
            return Working(caption, (("word", word), (_power(amount)[:6], abs(amount)), result))
    steps = ", ".join(map(_step_in_words, payload.undoing))
    return Working(f"{steps}: {found}", (("word", word), result))


def _step_in_words(step: Transform) -> str:
    match step.verb:
        case "add":
            return f"{'minus' if step.amount < 0 else 'plus'} {_power(step.amount)}"
        case "rotate":
            return f"rotate {'right' if step.amount < 0 else 'left'} {abs(step.amount)}"
        case "xor":
            return f"xor {_power(step.amount)}"


def _power(amount: int) -> str:
    """The size of a number, as a power of two if it is a large one."""
    size = abs(amount)
    if size < 256:
        return str(size)
    return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else f"{size:#x}"
