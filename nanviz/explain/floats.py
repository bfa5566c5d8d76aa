"""A double in full: its formula, its exact value, and what rounding did to the typed number."""

import math
import re
from decimal import Decimal

from nanviz.codec import ieee754
from nanviz.syntax.literals import read_whole
from nanviz.wording import clip


def double_facts(bits: int, typed: str) -> list[tuple[str, str]]:
    """Titled sentences. Only numbers have a formula: an infinity or a NaN has none."""
    value = ieee754.bits_to_double(bits)
    sign = bits >> 63
    exponent, fraction = (bits & ieee754.EXPONENT_MASK) >> 52, bits & ieee754.FRACTION_MASK
    match ieee754.classify(bits):
        case "normal":
            formula = f"(-1)^{sign} × (1 + {fraction} / 2^52) × 2^({exponent} - 1023)"
            facts = [("Formula", formula), *_exact(value)]
        case "subnormal":
            formula = f"(-1)^{sign} × (0 + {fraction} / 2^52) × 2^-1022, with no leading 1"
            facts = [("Formula", formula), *_exact(value)]
        case "zero":
            facts = [("Zero", "0.0 and -0.0 are equal but not the same: 1 / -0.0 is -inf.")]
        case "infinity":
            facts = [("Infinity", "no formula applies. It is what lies past 1.797…e308.")]
        case name:
            facts = [(name.capitalize().replace("nan", "NaN"), _nan_facts(bits))]
    if rounding := _rounding(typed.lower(), value):
        facts.insert(2, ("Rounding", rounding))
    return facts


def range_note(typed: str, value: float) -> str:
    """Says so if a typed number was too large or too small for any double."""
    digits = re.split("p" if "x" in typed else "e", typed)[0]
    if not re.match(r"[+-]?[0-9.]", typed) or not digits.strip("+-0.xn"):
        return ""
    if math.isinf(value):
        return f"{clip(typed)} is past the largest double, so it became {value}."
    return "" if value else f"{clip(typed)} is too small for a double, so it became zero."


def _exact(value: float) -> list[tuple[str, str]]:
    exact = Decimal(value)
    digits = f"{exact:f}" if abs(exact.adjusted()) < 25 else f"{exact:e}"
    below, above = math.nextafter(value, -math.inf), math.nextafter(value, math.inf)
    return [("Exactly", digits), ("Between", f"{below} and {above}")]


def _nan_facts(bits: int) -> str:
    spare = f"Bits 50-0 hold {bits & ieee754.QUIET_BIT - 1:#x}, and mean nothing to the processor."
    if bits & ieee754.QUIET_BIT:
        return f"arithmetic passes it on, and it equals nothing, not even itself. {spare}"
    return f"arithmetic on it raises the invalid flag and sets bit 51. {spare}"


def _rounding(typed: str, value: float) -> str:
    if not (typed and value and math.isfinite(value)):
        return range_note(typed, value)
    whole = read_whole(typed)
    if whole is None and "x" in typed:
        return ""
    error = Decimal(value) - Decimal(typed if whole is None else whole)
    if not error:
        return f"none; {clip(typed)} is a double exactly."
    side = "above" if error > 0 else "below"
    return f"the nearest double is {abs(error):.3g} {side} the {clip(typed)} that was typed."
