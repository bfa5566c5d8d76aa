"""Puts a trace's events into words, a step at a time."""

from collections.abc import Iterator

from nanviz.codec.word import WORD_BITS, WORD_MASK, Kind, wrap
from nanviz.explain.builtin_steps import tell_builtin
from nanviz.explain.step import Register, Step
from nanviz.explain.tag_steps import tell_tags
from nanviz.explain.workings import type_test
from nanviz.memory.heap import Cost
from nanviz.memory.values import Meaning, decode
from nanviz.vm import events
from nanviz.vm.builtin_events import BuiltinEvent
from nanviz.vm.operands import NUMBER_KINDS
from nanviz.vm.operators import NEGATE, Operator
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number, clip, count

_METHOD_SUFFIXES = {"int": "small", "bignum": "big", "float": "float"}
_OVERFLOWS = {
    "bignum": "promote to a bignum",
    "float": "use a double",
    "wrap": "it wraps",
    "error": "an error",
}


def steps_of(trace: Trace) -> list[Step]:
    steps: list[Step] = []
    for step in _with_skips(trace):
        if step.subject is None and steps:
            step = step._replace(subject=steps[-1].subject)
        steps.append(step)
    return steps


def _with_skips(trace: Trace) -> Iterator[Step]:
    """The steps of each operation that was kept, and the count and cost of those between."""
    number, blocks = 0, trace.blocks_before
    for operation in trace.kept:
        told = [step for event in operation.events for step in _tell(trace, event)]
        if skipped := operation.number - number - 1:
            allocated = [step for step in told if step.phase == "allocate"]
            first, blocks = blocks, operation.blocks_after - len(allocated)
            cost = Cost(blocks - first, sum(trace.heap[at].size for at in range(first, blocks)))
            text = f"{count(skipped, 'more operation')}: {cost}"
            yield Step("skip", text, None, number + 1, blocks)
        number = operation.number
        for step in told:
            if step.phase == "allocate":
                blocks += 1
            yield step._replace(operation=number, blocks=blocks)


def _tell(trace: Trace, event: events.Event) -> Iterator[Step]:
    layout = trace.engine.layout
    if isinstance(event, BuiltinEvent):
        yield tell_builtin(trace, event)
    if isinstance(event, events.TagEvent):
        yield from tell_tags(trace, event)
    match event:
        case events.Unboxed(side, word):
            meaning, layout = _meaning(trace, word), trace.engine.layout_for(word)
            yield Step("test", f"{type_test(layout, word, side)}: {layout.case(word).kind}", word)
            place = "the word" if meaning.address is None else f"the block at {meaning.address:#x}"
            yield Step("unbox", f"{place} holds {_show(trace, meaning)}", word)
        case events.TookRegister(side, number):
            shown = _show(trace, number).removeprefix("the ")
            yield Step("unbox", f"{side}: the loop's own {shown}, never boxed")
        case events.Dispatched():
            yield from _dispatch(trace, event)
        case events.ComputedSmall():
            yield from _small_result(trace, event)
        case events.ComputedBig(op, left, right, result):
            rules = trace.engine.numbers
            yield Step("compute", f"{_sum(op, left, right)} = {brief_number(result)}, exactly")
            verdict = "fits {} bits again: demote" if result in rules.ints else "needs over {} bits"
            yield Step("check", "the result " + verdict.format(rules.int_bits))
        case events.ComputedDouble() | events.KeptNegativeZero():
            yield from _float_steps(event)
        case events.Narrowed(double):
            yield Step("check", f"{double} is whole and small, so it becomes an int")
        case events.Compared(symbol, first, second, answer):
            claim = f"{_meaning(trace, first).brief} {symbol} {_meaning(trace, second).brief}"
            yield Step("compute", f"{claim} is {str(answer).lower()}, compared exactly")
        case events.Boxed(word):
            yield from _boxing(trace, word)
        case events.Guarded(failure, word):
            yield Step("guard", f"{failure.code}, so null instead: {failure.message}", word)
        case events.Defined(name, word):
            yield Step("define", f"{clip(name)} now names the word {layout.hex(word)}", word)
        case events.Finished(word, cost):
            meaning = _meaning(trace, word)
            yield Step("result", f"{meaning.kind} {meaning.brief}: {cost}", word)
        case events.Failed(failure):
            yield Step("error", str(failure))


def _dispatch(trace: Trace, event: events.Dispatched) -> Iterator[Step]:
    call = f"{_class_name(trace, event.left.kind)}.{event.method}"
    if event.left.kind not in NUMBER_KINDS or event.left.value is None:
        yield Step("dispatch", f"{call}: the base class refuses")
    elif event.right is None:
        yield Step("dispatch", f"{call}: one operand needs only one call")
    else:
        raw = event.left.brief
        yield Step("dispatch", f"{call} hands its raw {raw} to the right operand")
        method = f"r_{event.method}_{_METHOD_SUFFIXES[event.left.kind]}"
        is_number = event.right.kind in NUMBER_KINDS and event.right.value is not None
        outcome = "both types known" if is_number else "the base class refuses"
        yield Step("redispatch", f"{_class_name(trace, event.right.kind)}.{method}: {outcome}")


def _small_result(trace: Trace, event: events.ComputedSmall) -> Iterator[Step]:
    op, left, right, wide, narrowed = event
    rules = trace.engine.numbers
    bits = rules.int_bits
    width = WORD_BITS if bits < WORD_BITS else 2 * WORD_BITS
    ones = 2**width - 1
    spans = (("upper", width - 1, bits), ("lower", bits - 1, 0))
    fits_register = wrap(wide, width) == wide
    why = f"No tag yet. It fits {bits} bits only if the upper part is all copies of bit {bits - 1}."
    name = f"the {width}-bit result" if fits_register else "the low half of the 128-bit result"
    text = f"{_sum(op, left, right)} = {wide} in {width if fits_register else 2 * width} bits"
    yield Step("compute", text, Register(name, wide & ones, spans, why))

    if narrowed == wide:
        verdict, why = "the same, so it fits", "No bit changed, so the result is a small int."
    else:
        block = trace.engine.shapes.get("int")
        remedy = "add a digit" if block and block.has_digits else _OVERFLOWS[rules.overflow]
        verdict = f"{narrowed}: {remedy}"
        why = f"The marked bits changed: {wide} came back as {narrowed}."
    changed = (narrowed ^ wide) & ones
    register = Register("the result, narrowed and widened", narrowed & ones, spans, why, changed)
    yield Step("check", f"to {bits} bits and back gives {verdict}", register)


def _boxing(trace: Trace, word: int) -> Iterator[Step]:
    meaning = _meaning(trace, word)
    block = meaning.block
    if block and block.origin == "start-up":
        yield Step("reuse", f"{meaning.brief} was made at start-up, at {block.address:#x}", word)
    elif block:
        text = f"{count(block.size, 'byte')} at {block.address:#x} for a new {block.shape.name}"
        why = "A bare address, as the allocator gave it. Boxing comes next."
        spans = (("address", min(trace.engine.width, WORD_BITS) - 1, 0),)
        yield Step("allocate", text, Register("the address", block.address & WORD_MASK, spans, why))
    packed = "its address" if block else f"the {meaning.kind} {meaning.brief}"
    yield Step("box", f"{packed} goes in the word {trace.engine.layout.hex(word)}", word)


def _meaning(trace: Trace, word: int) -> Meaning:
    return decode(word, trace.engine, trace.heap)


def _class_name(trace: Trace, kind: Kind) -> str:
    if kind not in NUMBER_KINDS:
        return "Value"
    return trace.engine.numbers.classes[NUMBER_KINDS.index(kind)]


def _show(trace: Trace, meaning: Meaning) -> str:
    if meaning.kind in NUMBER_KINDS and trace.engine.addition.test == "dispatch":
        return f"{_class_name(trace, meaning.kind)} {meaning.brief}"
    return meaning.phrase


def _sum(op: Operator, left: float, right: float) -> str:
    if op is NEGATE:
        return f"-({brief_number(right)})"
    return f"{brief_number(left)} {op.symbol} {brief_number(right)}"


def _float_steps(event: events.ComputedDouble | events.KeptNegativeZero) -> Iterator[Step]:
    from nanviz.explain import float_steps  # It imports `fractions`, which is slow.

    if isinstance(event, events.ComputedDouble):
        yield from float_steps.tell_floats(event)
    else:
        text = "this zero has a sign, which no int can hold: use -0.0"
        yield Step("check", text, float_steps.raw_float(-0.0))
