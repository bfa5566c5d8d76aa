"""Puts a trace's events into words, a step at a time."""

from collections.abc import Iterator
from typing import assert_never

from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.payloads import Double, Signed
from nanviz.codec.word import WORD_BITS, WORD_MASK, Kind, Span, wrap
from nanviz.definition.engine import Engine
from nanviz.explain.step import Phase, Register, Step
from nanviz.explain.word import staleness
from nanviz.explain.workings import type_test
from nanviz.memory.cache import LINE_BYTES
from nanviz.memory.heap import Cost
from nanviz.memory.values import Meaning, decode
from nanviz.vm import events
from nanviz.vm.operands import NUMBER_KINDS
from nanviz.vm.operators import NEGATE, Operator
from nanviz.vm.trace import Trace
from nanviz.wording import brief_number, clip, count

_LABELS_IN_A_FORMAT = {Phase.BOX: "encode", Phase.UNBOX: "decode"}
_METHOD_SUFFIXES = {"int": "small", "bignum": "big", "float": "float"}
_OVERFLOWS = {
    "bignum": "promote to a bignum",
    "float": "use a double",
    "wrap": "it wraps",
    "error": "an error",
}
_SLOW_PATHS = {
    "bignum": "so add again as bignums",
    "float": "so add again as doubles",
    "error": "so the sum has no word",
    "wrap": "and the sum wraps",
}


def steps_of(trace: Trace) -> list[Step]:
    steps: list[Step] = []
    labels = _LABELS_IN_A_FORMAT if trace.engine.layout.is_float_format else {}
    for step in _with_skips(trace):
        if step.subject is None and steps:
            step = step._replace(subject=steps[-1].subject)
        steps.append(step._replace(label=labels.get(step.phase, "")))
    return steps


def _with_skips(trace: Trace) -> Iterator[Step]:
    """The steps of each operation that was kept, and the count and cost of those between."""
    number, blocks = 0, trace.blocks_before
    for operation in trace.kept:
        told = [step for event in operation.events for step in _tell(trace, event)]
        if skipped := operation.number - number - 1:
            allocated = [step for step in told if step.phase is Phase.ALLOCATE]
            first, blocks = blocks, operation.blocks_after - len(allocated)
            cost = Cost(blocks - first, sum(trace.heap[at].size for at in range(first, blocks)))
            text = f"{count(skipped, 'more operation')}: {cost}"
            yield Step(Phase.SKIP, text, None, number + 1, blocks, memory=operation.memory)
        number = operation.number
        for step in told:
            if step.phase is Phase.ALLOCATE:
                blocks += 1
            yield step._replace(operation=number, blocks=blocks, memory=operation.memory)


def _tell(trace: Trace, event: events.Event) -> Iterator[Step]:
    layout = trace.engine.layout
    match event:
        case _ if isinstance(event, events.BuiltinEvent):
            yield _builtin(trace, event)
        case _ if isinstance(event, events.TagEvent):
            yield from _tag_dispatch(trace, event)
        case _ if isinstance(event, events.FloatEvent):
            from nanviz.explain.blackboard import float_steps  # It imports `fractions`: slow.

            yield from float_steps(event)
        case events.Unboxed(side, word):
            meaning, layout = _meaning(trace, word), trace.engine.layout_for(word)
            yield Step(
                Phase.TEST, f"{type_test(layout, word, side)}: {layout.case(word).kind}", word
            )
            place = "the word" if meaning.address is None else f"the block at {meaning.address:#x}"
            yield Step(Phase.UNBOX, f"{place} holds {_show(trace, meaning)}", word)
        case events.TookRegister(side, number):
            shown = _show(trace, number).removeprefix("the ")
            stored = "encoded" if layout.is_float_format else "boxed"
            yield Step(Phase.UNBOX, f"{side}: the loop's own {shown}, never {stored}")
        case events.Dispatched():
            yield from _dispatch(trace, event)
        case events.ComputedSmall():
            yield from _small_result(trace, event)
        case events.ComputedBig(op, left, right, result):
            rules = trace.engine.numbers
            yield Step(Phase.COMPUTE, f"{_sum(op, left, right)} = {brief_number(result)}, exactly")
            verdict = "fits {} bits again: demote" if result in rules.ints else "needs over {} bits"
            yield Step(Phase.CHECK, "the result " + verdict.format(rules.int_bits))
        case events.Narrowed(double):
            yield Step(Phase.CHECK, f"{double} is whole and small, so it becomes an int")
        case events.Compared(symbol, first, second, answer):
            claim = f"{_meaning(trace, first).brief} {symbol} {_meaning(trace, second).brief}"
            yield Step(Phase.COMPUTE, f"{claim} is {str(answer).lower()}, compared exactly")
        case events.Boxed(word):
            yield from _boxing(trace, word)
        case events.Guarded(failure, word):
            yield Step(Phase.GUARD, f"{failure.code}, so null instead: {failure.message}", word)
        case events.Defined(name, word):
            yield Step(Phase.DEFINE, f"{clip(name)} now names the word {layout.hex(word)}", word)
        case events.Finished(word, cost):
            meaning = _meaning(trace, word)
            yield Step(Phase.RESULT, f"{meaning.kind} {meaning.brief}: {cost}", word)
        case events.Failed(failure):
            yield Step(Phase.ERROR, str(failure))
        case _:
            assert_never(event)


def _boxing(trace: Trace, word: int) -> Iterator[Step]:
    meaning = _meaning(trace, word)
    block = meaning.block
    if block and block.origin == "start-up":
        yield Step(
            Phase.REUSE, f"{meaning.brief} was made at start-up, at {block.address:#x}", word
        )
    elif block:
        text = f"{count(block.size, 'byte')} at {block.address:#x} for a new {block.shape.name}"
        why = "A bare address, as the allocator gave it. Boxing comes next."
        spans = (("address", min(trace.engine.width, WORD_BITS) - 1, 0),)
        yield Step(
            Phase.ALLOCATE, text, Register("the address", block.address & WORD_MASK, spans, why)
        )
    packed = "its address" if block else f"the {meaning.kind} {meaning.brief}"
    yield Step(Phase.BOX, f"{packed} goes in the word {trace.engine.layout.hex(word)}", word)


def _meaning(trace: Trace, word: int) -> Meaning:
    return decode(word, trace.engine, trace.kept[-1].memory)


# Double dispatch


def _dispatch(trace: Trace, event: events.Dispatched) -> Iterator[Step]:
    call = f"{_class_name(trace, event.left.kind)}.{event.method}"
    if event.left.kind not in NUMBER_KINDS or event.left.value is None:
        yield Step(Phase.DISPATCH, f"{call}: the base class refuses")
    elif event.right is None:
        yield Step(Phase.DISPATCH, f"{call}: one operand needs only one call")
    else:
        raw = event.left.brief
        yield Step(Phase.DISPATCH, f"{call} hands its raw {raw} to the right operand")
        method = f"r_{event.method}_{_METHOD_SUFFIXES[event.left.kind]}"
        is_number = event.right.kind in NUMBER_KINDS and event.right.value is not None
        outcome = "both types known" if is_number else "the base class refuses"
        yield Step(Phase.REDISPATCH, f"{_class_name(trace, event.right.kind)}.{method}: {outcome}")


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
    yield Step(Phase.COMPUTE, text, Register(name, wide & ones, spans, why))

    if narrowed == wide:
        verdict, why = "the same, so it fits", "No bit changed, so the result is a small int."
    else:
        block = trace.engine.shapes.get("int")
        remedy = "add a digit" if block and block.has_digits else _OVERFLOWS[rules.overflow]
        verdict = f"{narrowed}: {remedy}"
        why = f"The marked bits changed: {wide} came back as {narrowed}."
    changed = (narrowed ^ wide) & ones
    register = Register("the result, narrowed and widened", narrowed & ones, spans, why, changed)
    yield Step(Phase.CHECK, f"to {bits} bits and back gives {verdict}", register)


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


# Tag dispatch: the tests of the tags, and the sum worked bit under bit


def _tag_dispatch(trace: Trace, event: events.TagEvent) -> Iterator[Step]:
    engine, layout = trace.engine, trace.engine.layout
    match event:
        case events.Tested(side, word, by_class=True):
            kind = _meaning(trace, word).kind
            yield Step(
                Phase.TEST, f"{side} needs none: the method is that of its class, {kind}", word
            )
        case events.Tested(side, word):
            if len({case.kind for case in layout.cases}) > 1:
                verdict: str = layout.case(word).kind
                yield Step(Phase.TEST, f"{type_test(layout, word, side)}: {verdict}", word)
        case events.TestedForString(side, word, is_string):
            verdict = "is a string" if is_string else "is no string, so try numbers"
            yield Step(
                Phase.TEST, f"+ also joins strings, and asks that first: {side} {verdict}", word
            )
        case events.TestedBoth():
            yield _both(engine, event)
        case events.Unpacked(side, word):
            if not _is_bare_double(engine, word):
                meaning = _meaning(trace, word)
                place = side if meaning.address is None else f"{side} points at a block that"
                yield Step(Phase.UNBOX, f"{place} holds {meaning.phrase}", word)
        case events.Added():
            yield from _tagged_sum(engine, event)
        case _:
            assert_never(event)


def _is_bare_double(engine: Engine, word: int) -> bool:
    """Such a word goes to the processor as it is."""
    payload = engine.layout.case(word).payload
    return engine.layout.is_float_format or (
        isinstance(payload, Double) and not payload.steps and payload.mask == engine.layout.all_ones
    )


def _both(engine: Engine, event: events.TestedBoth) -> Step:
    case = engine.addition.int_case
    assert case is not None
    merge = "left & right" if engine.addition.test == "and" else "(left | right)"
    test = f"({merge} & {case.test.mask:#x}) {'==' if event.passed else '!='} {case.test.match:#x}"
    verdict = "both are ints" if event.passed else "not both ints, so test each"
    why = f"One test serves for two: the tag comes through the {engine.addition.test.upper()} "
    why += "only if both words have it."
    rows = (("left", event.left), ("right", event.right), (engine.addition.test, event.merged))
    register = Register("both words at once", event.merged, case.fields, why, rows=rows)
    return Step(Phase.TEST, f"{test}: {verdict}", register)


def _tagged_sum(engine: Engine, event: events.Added) -> Iterator[Step]:
    recipe, case = engine.addition, engine.addition.int_case
    assert case is not None and isinstance(case.payload, Signed)
    a, b, total = (number % 2**event.width for number in (event.a, event.b, event.total))
    tag, low = case.test.match, case.payload.low
    spans: tuple[Span, ...] = (("payload", event.width - 1, 0),)
    if recipe.formula == "payloads":
        text = f"{event.a} + {event.b} = {event.total} in {event.width} bits"
        why = "The payloads alone are added. The tag goes back on afterwards."
    else:
        spans = (("payload", event.width - 1, low), ("tag", low - 1, 0)) if low else spans
        formula = recipe.formula.replace("tag", str(tag))
        untested = "no tag is tested: " if recipe.test == "none" else ""
        text = f"{untested}{formula} on the tagged words gives {total:#x}"
        why = "Tags of zero add up to zero, so the sum is already a word."
        if tag:
            why = f"Two tags would be one too many, so {tag} comes off. The sum is already a word."
    labels = _labels(recipe.formula, tag)
    carries = (a + b) ^ a ^ b
    rows = [("carry", carries % 2**event.width), (labels[0], a), (labels[1], b)]
    if recipe.formula == "a + b - tag":
        rows.append(("a+b", (a + b) % 2**event.width))
    rows.append((labels[2], total))
    sign = (1 << (event.width - 1)) if event.overflowed else 0
    yield Step(Phase.COMPUTE, text, Register("the sum", total, spans, why, sign, tuple(rows)))

    if recipe.check == "none":
        if event.overflowed:
            yield Step(Phase.CHECK, "none is made: the sum has overflowed, and wraps")
    elif event.overflowed:
        slow_path = _SLOW_PATHS[engine.numbers.overflow]
        if event.a + event.b in engine.numbers.ints and recipe.formula == "payloads":
            slow_path = "so it needs a block"
        yield Step(Phase.CHECK, f"the overflow flag is set, {slow_path}")
    else:
        yield Step(Phase.CHECK, "the overflow flag is clear, so the sum fits")


def _labels(formula: str, tag: int) -> tuple[str, str, str]:
    """What to call the two terms and the result, in at most five characters each."""
    short = str(tag) if tag < 100 else "t"
    return {
        "a + (b - tag)": ("a", f"b-{short}", "sum"),
        "a + (b & ~tag)": ("a", f"b&~{short}", "sum"),
        "(a - tag) + b": (f"a-{short}", "b", "sum"),
        "a + b - tag": ("a", "b", f"-{short}"),
    }.get(formula, ("a", "b", "sum"))


# The forms for pairs, vectors and bits


def _builtin(trace: Trace, event: events.BuiltinEvent) -> Step:
    layout = trace.engine.layout
    match event:
        case events.Stored(block, slot, word):
            held = f"the raw double {bits_to_double(word)}" if block.raw else layout.hex(word)
            text = f"slot {slot:,}, at {block.slot_address(slot):#x}, now holds {held}"
            return Step(Phase.WRITE, text, None if block.raw else word)
        case events.Fetched(block, slot, word):
            place = f"slot {slot:,}, at {block.slot_address(slot):#x},"
            if block.raw:
                return Step(Phase.READ, f"{place} holds the raw double {bits_to_double(word)}")
            return Step(Phase.READ, f"{place} holds {layout.hex(word)}", word)
        case events.KeptRaw(doubles):
            return Step(
                Phase.CHECK, f"{count(doubles, 'number')} can be raw doubles, with no boxes"
            )
        case events.Walked(items, boxes, lines):
            behind = f", {boxes:,} of them behind a pointer," if boxes else ""
            where = f"{count(lines, 'cache line')} of {LINE_BYTES} bytes"
            return Step(Phase.READ, f"{count(items, 'item')}{behind} in {where}")
        case events.TookBits(word):
            return Step(Phase.UNBOX, f"the word {layout.hex(word)} is taken as an integer", word)
        case events.ComputedBits():
            return _computing(event, min(trace.engine.width, WORD_BITS))
        case events.Forged(word):
            phrase = _meaning(trace, word).phrase
            address = _meaning(trace, word).address
            stale = "" if address is None else staleness(address, trace.heap)
            text = f"{layout.hex(word)} is taken as a word: {phrase}"
            return Step(Phase.BOX, f"{text}. {stale}" if stale else text, word)
        case _:
            assert_never(event)


def _computing(event: events.ComputedBits, width: int) -> Step:
    """The working is drawn bit under bit, if it fits in a register."""
    symbol, left, right, result = event
    is_shift = symbol in ("<<", ">>")
    second = brief_number(right) if is_shift else clip(hex(right))
    text = f"{clip(hex(left))} {symbol} {second} = {clip(hex(result))}"
    rows = [("a", left), ("= ", result)]
    if not is_shift:
        rows.insert(1, (f"{symbol} b", right))
    if not all(-(2 ** (width - 1)) <= bits < 2**width for _, bits in rows):
        return Step(Phase.COMPUTE, text)
    working = tuple((label.strip(), bits % 2**width) for label, bits in rows)
    why = "An exact integer, not yet in a word."
    spans = (("integer", width - 1, 0),)
    return Step(
        Phase.COMPUTE, text, Register("the result", result % 2**width, spans, why, 0, working)
    )
