"""Puts each note of a trace into words. Every function takes the machine, then the facts."""

from collections.abc import Iterator

from nanviz.codec.ieee754 import DOUBLE_FIELDS, describe, double_to_bits
from nanviz.codec.word import WORD_BITS, WORD_MASK, hex_word, wrap
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.vm.boxer import Boxer
from nanviz.vm.double_dispatch import Big, Float, Number, Small, Value
from nanviz.vm.operators import NEGATE, Operator
from nanviz.vm.trace import Register, Step
from nanviz.wording import brief_number, clip, count

Steps = Iterator[Step]

_BARE_ADDRESS = (("address", 63, 0),)
_OVERFLOWS = {"bignum": "promote to a bignum", "double": "use a double", "wrap": "it wraps"}


def unboxing(machine: Boxer, side: str, word: int, value: Value) -> Steps:
    case = machine.layout.case(word)
    meaning = Row("", word, machine).meaning
    test = case.test.working(word).caption.replace("word", side)
    yield Step("test", f"{test}: {case.kind}", word)
    place = "the word" if meaning.address is None else f"the block at {meaning.address:#x}"
    yield Step("unbox", f"{place} holds {_show(machine, value)}", word)


def counter(machine: Boxer, side: str, value: Value) -> Steps:
    yield Step("unbox", f"{side}: the loop's own {_show(machine, value)}, never boxed")


def dispatch(machine: Boxer, method: str, left: Value, right: Value | None) -> Steps:
    call = f"{_class_name(machine, left)}.{method}"
    if not isinstance(left, Number):
        yield Step("dispatch", f"{call}: the base class refuses")
    elif right is None:
        yield Step("dispatch", f"{call}: one operand needs only one call")
    else:
        raw, sort = brief_number(left.raw), type(left).__name__.lower()
        yield Step("dispatch", f"{call} hands its raw {raw} to the right operand")
        outcome = "both types known" if isinstance(right, Number) else "the base class refuses"
        yield Step("redispatch", f"{_class_name(machine, right)}.r_{method}_{sort}: {outcome}")


def wide_result(
    machine: Boxer, op: Operator, left: int, right: int, wide: int, narrowed: int
) -> Steps:
    bits = machine.engine.int_bits
    spans = (("upper", 63, bits), ("lower", bits - 1, 0))
    fits_register = wrap(wide, WORD_BITS) == wide
    why = f"No tag yet. It fits {bits} bits only if the upper part is all copies of bit {bits - 1}."
    name = "the 64-bit result" if fits_register else "the low half of the 128-bit result"
    text = f"{_sum(op, left, right)} = {wide} in {64 if fits_register else 128} bits"
    yield Step("compute", text, Register(name, wide & WORD_MASK, spans, why))

    if narrowed == wide:
        verdict, why = "the same, so it fits", "No bit changed, so the result is a small int."
    else:
        verdict = f"{narrowed}: {_OVERFLOWS[machine.engine.overflow]}"
        why = f"The marked bits changed: {wide} came back as {narrowed}."
    changed = (narrowed ^ wide) & WORD_MASK
    register = Register(
        "the result, narrowed and widened", narrowed & WORD_MASK, spans, why, changed
    )
    yield Step("check", f"to {bits} bits and back gives {verdict}", register)


def negative_zero(machine: Boxer) -> Steps:
    text = "this zero has a sign, which no int can hold: use -0.0"
    yield Step("check", text, _double_register(-0.0))


def big_result(machine: Boxer, op: Operator, left: int, right: int, result: Number) -> Steps:
    yield Step("compute", f"{_sum(op, left, right)} = {brief_number(result.raw)}, exactly")
    verdict = "fits {} bits again: demote" if isinstance(result, Small) else "needs over {} bits"
    yield Step("check", "the result " + verdict.format(machine.engine.int_bits))


def double_result(machine: Boxer, op: Operator, left: float, right: float, result: float) -> Steps:
    yield Step(
        "compute", f"{_sum(op, left, right)} = {result} as doubles", _double_register(result)
    )


def whole_double(machine: Boxer, result: float) -> Steps:
    yield Step("check", f"{result} is whole and small, so it becomes an int")


def comparison(machine: Boxer, symbol: str, left: Number, right: Number, answer: bool) -> Steps:
    claim = f"{brief_number(left.raw)} {symbol} {brief_number(right.raw)}"
    yield Step("compute", f"{claim} is {'true' if answer else 'false'}, compared exactly")


def boxing(machine: Boxer, word: int) -> Steps:
    meaning = Row("", word, machine).meaning
    if block := meaning.block:
        size = count(block.size, "byte")
        text = f"{size} at {block.address:#x} for a new {block.shape.name}"
        why = "A bare address, as the allocator gave it. Boxing comes next."
        yield Step("allocate", text, Register("the address", block.address, _BARE_ADDRESS, why))
    packed = "its address" if block else f"the {meaning.kind} {meaning.brief}"
    yield Step("box", f"{packed} goes in the word {hex_word(word)}", word)


def guarded(machine: Boxer, failure: Failure, word: int) -> Steps:
    yield Step("guard", f"{failure.code}, so null instead: {failure.message}", word)


def definition(machine: Boxer, name: str, word: int) -> Steps:
    yield Step("define", f"{clip(name)} now names the word {hex_word(word)}", word)


def result(machine: Boxer, word: int, cost: Cost) -> Steps:
    meaning = Row("", word, machine).meaning
    yield Step("result", f"{meaning.kind} {meaning.brief}: {cost}", word)


def error(machine: Boxer, failure: Failure) -> Steps:
    yield Step("error", str(failure))


def _class_name(machine: Boxer, value: Value) -> str:
    names: dict[type, str] = dict(zip((Small, Big, Float), machine.engine.class_names, strict=True))
    return names.get(type(value), "Value")


def _show(machine: Boxer, value: Value) -> str:
    if isinstance(value, Number):
        return f"{_class_name(machine, value)} {brief_number(value.raw)}"
    return str(value.raw)


def _sum(op: Operator, left: float, right: float) -> str:
    if op is NEGATE:
        return f"-({brief_number(right)})"
    return f"{brief_number(left)} {op.symbol} {brief_number(right)}"


def _double_register(value: float) -> Register:
    bits = double_to_bits(value)
    return Register("the raw double", bits, DOUBLE_FIELDS, f"Not yet boxed: {describe(bits)}.")
