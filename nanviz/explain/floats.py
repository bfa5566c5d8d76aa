"""A float in full: its formula, its exact value, and what rounding did on the way to it."""

import math
import re
from decimal import Decimal
from fractions import Fraction

from nanviz.codec.decimals import approximate, exact_literal, is_stand_in, shortest, spell
from nanviz.codec.floats import FloatFormat, format_of
from nanviz.codec.reasons import with_article
from nanviz.codec.rounding import OPERATIONS, exact_result, round_exact
from nanviz.errors import InputError
from nanviz.memory.rows import Row, pasted_row
from nanviz.syntax.literals import read_fraction, read_marked, read_nan_fraction
from nanviz.syntax.parser import Form, Node, parse
from nanviz.syntax.tokens import tokenise
from nanviz.wording import clip

_LONGEST_IN_FULL = 25
_MOST_EXACT_TOKENS = 60
# An error this small beside its number comes from digits that `exact_literal` does not keep.
_SMALLEST_TOLD = Fraction(1, 10**1000)


def float_facts(value: float, typed: str) -> list[tuple[str, str]]:
    """Titled sentences. Only numbers have a formula: an infinity or a NaN has none."""
    format = format_of(value)
    bits = format.bits(value)
    match format.classify(bits):
        case "normal" | "subnormal":
            facts = [("Formula", _formula(format, bits)), *_place(format, bits)]
        case "zero" if format.signed and format.infinity:
            facts = [("Zero", "0.0 and -0.0 are equal but not the same: 1 / -0.0 is -inf.")]
        case "zero":
            facts = [("Zero", f"the next number up is {format.value(1)}.")]
        case "infinity":
            largest = format.value(format.largest)
            facts = [("Infinity", f"no formula applies. It is what lies past {largest}.")]
        case name:
            facts = [(name.capitalize().replace("nan", "NaN"), _nan_facts(format, bits))]
    if rounding := _rounding(typed.lower(), value):
        facts.insert(2, ("Rounding", rounding))
    return facts


def range_note(typed: str, value: float) -> str:
    """Says so if a typed number was too large or too small for its format."""
    format, exact = format_of(value), typed_value(typed)
    if re.fullmatch("[+-]?inf(inity)?", typed) and format.infinity is None:
        return f"{format.name} has no infinity, so {typed} became {value}."
    if not exact:
        return ""
    if not math.isfinite(value) or round_exact(format, exact).overflowed:
        return f"{clip(typed)} is past the largest {format.noun}, so it became {value}."
    return (
        ""
        if value
        else f"{clip(typed)} is too small for {with_article(format.noun)}, so it became zero."
    )


def conversion_note(before: float, after: float) -> str:
    """What became of a float on its way to another format."""
    if math.isnan(before):
        return "A NaN stays a NaN."
    if before < 0 and not format_of(after).signed and after != 0:
        return f"{format_of(after).name} has no sign bit, so {before} became {after}."
    if before == after:
        return "The value is the same: nothing was rounded."
    way = "up" if after > before else "down"
    return range_note(repr(before), after) or f"{before} was rounded {way}, to {after}."


def cleaning_note(row: Row, value: float) -> str:
    """Says so if a NaN was typed with a payload that the engine would not keep."""
    format, layout, fraction = format_of(value), row.engine.layout, read_nan_fraction(row.text)
    if fraction is None:
        return ""
    typed = format.nan_with(row.text[0] == "-", fraction)
    if typed == format.bits(value):
        return ""
    case = layout.case(row.word)
    forged = case.payload.pack(case.test.match, typed) if case.kind == "float" else None
    if forged is None or layout.is_double(forged):
        return f"Cleaned: {row.engine.name} keeps no NaN's payload."
    rival = pasted_row("", forged, row.engine)
    return f"Cleaned: as typed it is {rival.hex}, which reads as {rival.meaning.phrase}."


# What was rounded


def typed_value(token: str) -> Fraction | None:
    """The exact value of any finite literal, with whatever suffix it has."""
    if parts := read_fraction(token):
        return Fraction(*parts) if parts[1] else None
    marked = read_marked(token)
    return exact_literal(marked[0] if marked else token.removesuffix("n").removesuffix("N"))


def exact_behind(row: Row) -> Fraction | None:
    """The number that was rounded to make this word: a literal, or the last step of a sum."""
    if row.source == "token":
        return typed_value(row.text)
    if isinstance(row.made_from, str):
        return typed_value(row.made_from)
    symbol, left, right = row.made_from
    has_answer = math.isfinite(left) and math.isfinite(right) and (symbol != "/" or right != 0)
    return exact_result(symbol, left, right) if has_answer else None


def true_value(line: str) -> Fraction | None:
    """What a literal, or a short expression of + - * /, comes to with no rounding at all."""

    def value(node: Node) -> Fraction | None:
        if not isinstance(node, Form):
            exact = typed_value(tokens[node])
            return None if exact is None or (is_stand_in(exact) and tokens[1:]) else exact
        operands = [exact for operand in node.operands if (exact := value(operand)) is not None]
        if node.operator not in OPERATIONS or not 0 < len(operands) == len(node.operands):
            return None
        total = -operands[0] if node.operator == "-" and len(operands) == 1 else operands[0]
        for operand in operands[1:]:
            total = OPERATIONS[node.operator](total, operand)
        return total

    try:
        tokens = tokenise(line)
        return value(parse(tokens)) if len(tokens) <= _MOST_EXACT_TOKENS else None
    except (InputError, ZeroDivisionError):
        return None


def error_text(value: float, exact: Fraction | None) -> str:
    """How far a float is above or below the true number, or the name of what went wrong."""
    if exact is None:
        return ""
    if not math.isfinite(value):
        overflowed = math.isinf(value) or round_exact(format_of(value), exact).overflowed
        return "overflow" if overflowed else ""
    if is_stand_in(exact):
        return "overflow" if abs(exact) > 1 else "underflow"
    if value == exact:
        return "exact"
    error = Fraction(value) - exact
    size = "tiny" if abs(error / (exact or 1)) < _SMALLEST_TOLD else _rough(abs(error), digits=2)
    return ("+" if error > 0 else "-") + size


def _rough(size: Fraction, digits: int) -> str:
    rough = approximate(size, digits)
    return spell(rough) if -3 <= rough.adjusted() < 4 else f"{rough:.{digits - 1}e}"


def _formula(format: FloatFormat, bits: int) -> str:
    sign, exponent, fraction = format.split(bits)
    start = f"(-1)^{sign} × " if format.signed else ""
    part = f"{fraction} / 2^{format.fraction_bits}"
    if exponent == 0:
        return f"{start}(0 + {part}) × 2^{format.least_power}, with no leading 1"
    return f"{start}(1 + {part}) × 2^({exponent} - {format.bias})"


def _place(format: FloatFormat, bits: int) -> list[tuple[str, str]]:
    value = format.value(bits)
    exact = Decimal(value)
    digits = f"{exact:f}" if abs(exact.adjusted()) < _LONGEST_IN_FULL else f"{exact:e}"
    below, above = (format.neighbour(bits, step) for step in (-1, 1))
    ends = ("nothing" if each is None else str(format.value(each)) for each in (below, above))
    facts = [("Exactly", digits), ("Between", " and ".join(ends))]
    if (short := shortest(value)) != repr(value):
        facts.append(("Shortest", f"{short} is enough to read back as this {format.noun}."))
    return facts


def _nan_facts(format: FloatFormat, bits: int) -> str:
    spare = ""
    if format.infinity and format.fraction_bits > 1:
        top, held = format.fraction_bits - 2, bits & (format.quiet_bit - 1)
        spare = f" Bits {top}-0 hold {held:#x}, and mean nothing to the processor."
    if format.classify(bits) == "quiet NaN":
        return f"arithmetic passes it on, and it equals nothing, not even itself.{spare}"
    quiet = format.fraction_bits - 1
    return f"arithmetic on it raises the invalid flag and sets bit {quiet}.{spare}"


def _rounding(typed: str, value: float) -> str:
    exact = typed_value(typed)
    if (out_of_range := range_note(typed, value)) or not exact:
        return out_of_range
    error, noun = Fraction(value) - exact, format_of(value).noun
    if not error:
        return f"none; {clip(typed)} is {with_article(noun)} exactly."
    size = "a trace" if abs(error / exact) < _SMALLEST_TOLD else f"{approximate(abs(error), 3):g}"
    side = "above" if error > 0 else "below"
    return f"this {noun} is {size} {side} the {clip(typed)} that was typed."
