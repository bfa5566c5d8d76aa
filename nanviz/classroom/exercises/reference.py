"""What a student needs to answer with no computer: the tags, the bias and the ranges."""

import re

from nanviz.classroom.exercises.question import run
from nanviz.classroom.exercises.working import spell_steps
from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.floats import FloatFormat
from nanviz.codec.payloads import Address, Constant, Double, Unsigned
from nanviz.definition.engine import Engine
from nanviz.definition.sketch import bit_letter
from nanviz.memory.rows import Row, pasted_row
from nanviz.wording import count

_NAME_WIDTH = 8
_BITS_TO_A_LINE = 64
_OVERFLOW = {
    "error": "is an error",
    "wrap": "wraps round",
    "bignum": "becomes a bignum",
    "float": "becomes a float",
}


def tag_table(engine: Engine, group: int = 8) -> list[str]:
    """A line of bits for each sort of value. It names no field, since a question may ask that."""
    layout, lines, to_a_line = engine.layout, [], _BITS_TO_A_LINE // group
    for case in _cases_to_list(engine):
        name = case.name
        if isinstance(case.payload, Constant) and case.kind in ("bool", "float", "constant"):
            name = pasted_row("", case.test.match, engine).meaning.brief
        groups = _in_groups(_pattern(case, layout), group)
        if len(name) > _NAME_WIDTH:
            lines.append(name)
            name = ""
        for start in range(0, len(groups), to_a_line):
            bits = " ".join(groups[start : start + to_a_line])
            lines.append(f"{'' if start else name:<{_NAME_WIDTH}} {bits}")
    return lines


def is_in_table(row: Row) -> bool:
    """Whether the table prints this very word, as it does a constant's."""
    return isinstance(row.engine.layout.case(row.word).payload, Constant)


def rules(engine: Engine) -> dict[str, str]:
    """A paragraph each on ints, floats and the heap, for those that the engine has."""
    cases = _cases_to_list(engine)
    has_values = any(isinstance(case.payload, Unsigned) and case.kind != "float" for case in cases)
    legend = ["The bits marked v hold the value."] if has_values else []
    if any(case.kind == "bool" and isinstance(case.payload, Unsigned) for case in cases):
        legend.append("In a bool, 1 is true.")
    topics = {
        "int": legend + _int_rules(engine),
        "float": _float_rules(engine, cases),
        "heap": _heap_rules(engine, cases),
    }
    return {topic: " ".join(dict.fromkeys(said)) for topic, said in topics.items() if said}


def _cases_to_list(engine: Engine) -> list[Case]:
    """Those that a program can meet. Where plain floats have several cases, one says it all."""
    layout = engine.layout
    cases = [case for case in layout.cases if case in layout.cases_of(case.kind)]
    cases += [shape.case for shape in engine.shapes.values() if shape.case not in cases]
    cases = list(dict.fromkeys(cases))
    plain_floats = [case for case in cases if _is_plain_float(case)]
    floats = [case for case in cases if case.kind == "float" and not case.points]
    last = floats[-1] if plain_floats and floats[-1] is plain_floats[-1] else None
    unwanted = [case for case in floats[:-1] if last and case.format is last.format]
    # That one would fit any word, so the pairs and vectors that nanviz adds must come before it.
    return sorted((case for case in cases if case not in unwanted), key=lambda case: case is last)


def _is_plain_float(case: Case) -> bool:
    if isinstance(case.payload, Double):
        return not case.payload.steps
    return case.kind == "float" and isinstance(case.payload, Unsigned)


def _in_groups(bits: str, size: int) -> list[str]:
    """They are counted from the right."""
    return [bits[max(0, end - size) : end] for end in range(len(bits), 0, -size)][::-1]


def _pattern(case: Case, layout: Layout) -> str:
    """The case's sketch, with v for its value. A float's own fields are drawn only if they stay."""
    letters = [bit_letter(case, bit) for bit in range(layout.width)]
    payload = case.payload
    if _is_plain_float(case) and isinstance(payload, Double | Unsigned):
        for name, high, low in case.format.spans:
            letters[payload.low + low : payload.low + high + 1] = name[0] * (high + 1 - low)
    pattern = "".join(reversed(letters)).replace("-", "0")
    is_moved_float = case.kind == "float" and not _is_plain_float(case)
    return re.sub("[psef]", "d", pattern) if is_moved_float else pattern.replace("p", "v")


def _int_rules(engine: Engine) -> list[str]:
    numbers, top = engine.numbers, engine.numbers.int_bits - 1
    if not numbers.int_bits:
        return []
    return [
        f"An int has {numbers.int_bits} bits, in two's complement; 2^{top} is {2**top}.",
        f"A result that is too wide {_OVERFLOW[numbers.overflow]}.",
        *([_literal_rule(engine)] if numbers.has_floats else []),
    ]


def _literal_rule(engine: Engine) -> str:
    if engine.numbers.literals == "whole":
        return "A literal is an int if it is whole and fits, and otherwise a float."
    too_wide = run(engine, str(engine.numbers.ints.stop)).result
    if too_wide and too_wide.meaning.kind == "float":
        return "A literal with a point is a float, and so is one too wide for an int."
    return "A literal with a point is a float."


def _float_rules(engine: Engine, cases: list[Case]) -> list[str]:
    if not engine.has_floats:
        return []
    format = engine.layout.float_format
    sign_bit, sign = ("a bit s, ", "(-1)^s × ") if format.signed else ("", "")
    sentences = [
        f"A float has {sign_bit}{format.exponent_bits} bits e",
        f"and {count(format.fraction_bits, 'bit')} f.",
        f"The bias is {format.bias}, so its value is {sign}1.f × 2^(e - {format.bias}),",
        f"or {sign}0.f × 2^{format.least_power} when e is 0.",
        _specials_rule(format),
    ]
    for case in cases:
        if isinstance(case.payload, Double) and case.payload.steps:
            sentences.append(f"For the bits marked d, take those and {spell_steps(case.payload)}.")
    return sentences


def _specials_rule(format: FloatFormat) -> str:
    if format.infinity is not None:
        return "When e is all ones, it is an infinity if f is 0, and otherwise a NaN."
    if format.nan is None:
        return "There is no infinity and no NaN."
    if format.nan == format.sign_bit:
        return "There is no infinity, and a NaN takes the place of negative zero."
    return "There is no infinity, and it is a NaN only when e and f are all ones."


def _heap_rules(engine: Engine, cases: list[Case]) -> list[str]:
    sentences = []
    for case in cases:
        if isinstance(address := case.payload, Address):
            less = f", less {address.offset}" if address.offset else ""
            place = f"shifted left by {address.shift}" if address.shift else "each in its own place"
            sentences.append(f"The bits marked a are those of the address{less}, {place}.")
    in_a_word = {case.kind for case in cases if not case.points}
    if on_heap := [kind for kind in engine.shapes if kind not in in_a_word]:
        sentences.append(f"These types need a block on the heap: {', '.join(on_heap)}.")
    for kind in engine.shapes:
        if kind in in_a_word:
            sentences.append(f"Any {kind} that has no room in a word needs a block.")
    if "vector" in engine.shapes and "pair" not in engine.shapes:
        sentences.append("A pair is a vector of two slots.")
    if (ints := engine.shapes.get("int")) and (cached := ints.contents.cached):
        sentences.append(f"The ints from {cached[0]} to {cached[-1]} are there already.")
    return sentences
