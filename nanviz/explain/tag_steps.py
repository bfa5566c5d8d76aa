"""The steps of tag dispatch: the tests of the tags, and the sum worked bit under bit."""

from collections.abc import Iterator

from nanviz.codec.payloads import Double, Signed
from nanviz.codec.word import Span
from nanviz.definition.engine import Engine
from nanviz.explain.step import Register, Step
from nanviz.explain.workings import type_test
from nanviz.memory.values import decode
from nanviz.vm import events
from nanviz.vm.trace import Trace

_SLOW_PATHS = {
    "bignum": "so add again as bignums",
    "float": "so add again as doubles",
    "error": "so the sum has no word",
    "wrap": "and the sum wraps",
}


def tell_tags(trace: Trace, event: events.TagEvent) -> Iterator[Step]:
    engine, layout = trace.engine, trace.engine.layout
    match event:
        case events.Tested(side, word, by_class=True):
            kind = decode(word, engine, trace.heap).kind
            yield Step("test", f"{side} needs none: the method is that of its class, {kind}", word)
        case events.Tested(side, word) if len({case.kind for case in layout.cases}) > 1:
            yield Step("test", f"{type_test(layout, word, side)}: {layout.case(word).kind}", word)
        case events.TestedForString(side, word, is_string):
            verdict = "is a string" if is_string else "is no string, so try numbers"
            yield Step("test", f"+ also joins strings, and asks that first: {side} {verdict}", word)
        case events.TestedBoth():
            yield _both(engine, event)
        case events.Unpacked(side, word) if not _is_bare_double(engine, word):
            meaning = decode(word, engine, trace.heap)
            place = side if meaning.address is None else f"{side} points at a block that"
            yield Step("unbox", f"{place} holds {meaning.phrase}", word)
        case events.Added():
            yield from _sum(engine, event)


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
    return Step("test", f"{test}: {verdict}", register)


def _sum(engine: Engine, event: events.Added) -> Iterator[Step]:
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
    yield Step("compute", text, Register("the sum", total, spans, why, sign, tuple(rows)))

    if recipe.check == "none":
        if event.overflowed:
            yield Step("check", "none is made: the sum has overflowed, and wraps")
    elif event.overflowed:
        slow_path = _SLOW_PATHS[engine.numbers.overflow]
        if event.a + event.b in engine.numbers.ints and recipe.formula == "payloads":
            slow_path = "so it needs a block"
        yield Step("check", f"the overflow flag is set, {slow_path}")
    else:
        yield Step("check", "the overflow flag is clear, so the sum fits")


def _labels(formula: str, tag: int) -> tuple[str, str, str]:
    """What to call the two terms and the result, in at most five characters each."""
    short = str(tag) if tag < 100 else "t"
    return {
        "a + (b - tag)": ("a", f"b-{short}", "sum"),
        "a + (b & ~tag)": ("a", f"b&~{short}", "sum"),
        "(a - tag) + b": (f"a-{short}", "b", "sum"),
        "a + b - tag": ("a", "b", f"-{short}"),
    }.get(formula, ("a", "b", "sum"))
