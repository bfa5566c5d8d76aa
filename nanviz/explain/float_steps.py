"""The steps of a float operation, each with its piece of the blackboard."""

import math
from collections.abc import Iterator

from nanviz.codec.floats import format_of
from nanviz.codec.rounding import exact_result
from nanviz.explain.blackboard import work
from nanviz.explain.step import Register, Step
from nanviz.vm.events import ComputedDouble
from nanviz.vm.operators import NEGATE

_BOARDS = {
    "align": ("the operands", "Each is a significand times a power of two."),
    "compute": ("the exact result", "Nothing is lost yet. Any bits after the gap will not fit."),
    "normalise": ("the exact result", "The same number, with one digit before the point."),
    "round": (
        "the rounded result",
        "Guard and round are the next two bits; sticky is any 1 after.",
    ),
}


def tell_floats(event: ComputedDouble) -> Iterator[Step]:
    op, left, right, result, mode = event
    raw = raw_float(result)
    if op is NEGATE:
        yield Step("compute", f"-({right}) = {result}: only the sign changes", raw)
        return
    for phase, text, rows in work(format_of(result), op.symbol, left, right, result, mode):
        if not rows:
            yield Step(phase, text, None if phase == "loss" else raw)
            continue
        name, why = _BOARDS[phase]
        register = raw._replace(name=name, why=why, board=rows)
        if phase == "round" and math.isfinite(result):
            register = register._replace(rounded=(exact_result(op.symbol, left, right), result))
        yield Step(phase, text, register)


def raw_float(value: float) -> Register:
    format = format_of(value)
    bits = format.bits(value)
    why = f"Not yet boxed: {format.describe(bits)}."
    return Register(f"the raw {format.noun}", bits, format.spans, why)
