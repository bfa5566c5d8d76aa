"""Questions about arithmetic: overflow, allocations, and adding tagged words."""

from collections.abc import Hashable

from nanviz.classroom.exercises.floats import float_overflow
from nanviz.classroom.exercises.question import Dice, Question, immediate, run
from nanviz.codec.payloads import Signed
from nanviz.definition.engine import Engine
from nanviz.memory.rows import Row
from nanviz.wording import count

_EXACT = {"+": int.__add__, "-": int.__sub__, "*": int.__mul__}
_STRINGS = ("hello", "box", "tag", "word", "heap", "bits")


def overflow_question(engine: Engine, symbol: str, left: int, right: int) -> Question | None:
    ints, line = engine.numbers.ints, f"({symbol} {left} {right})"
    exact, outcome = _EXACT[symbol](left, right), run(engine, line)
    if not outcome.tokens:
        return None
    row = outcome.result or outcome.tokens[-1]
    why = f"A small int runs from {ints.start} to {ints.stop - 1}, and the exact result is {exact}."
    if exact not in ints and outcome.result:
        why += f" It becomes the {row.meaning.kind} {row.meaning.brief}."
    elif exact not in ints:
        why += " That is an error."
    top = engine.numbers.int_bits - 1
    edge = f"smallest small int is -2^{top}" if exact < 0 else f"largest small int is 2^{top} - 1"
    return Question(
        kind="overflow",
        form="yes or no",
        prompt=f"Will `{line}` overflow a small int in {engine.name}?",
        answer="no" if exact in ints else "yes",
        why=why,
        row=row,
        advice=f"The {edge}. Work out the last digits of the exact result, and compare.",
        shows=frozenset({left}),
    )


def overflow(dice: Dice, engine: Engine) -> Question | None:
    ints = engine.numbers.ints
    if not ints:
        return float_overflow(dice, engine) if engine.has_floats else None
    gap, miss = dice.between(1, 99), dice.between(-3, 4)
    factor = dice.pick((2, 3, 4, 5, 10))
    symbol, left, right = dice.pick(
        (
            ("+", ints.stop - 1 - gap, gap + miss),
            ("-", ints.start + gap, gap + miss),
            ("*", (ints.stop - 1) // factor + miss, factor),
        )
    )
    is_fair = left in ints and right in ints and right > 0
    return overflow_question(engine, symbol, left, right) if is_fair else None


def allocations_question(engine: Engine, line: str) -> Question | None:
    outcome = run(engine, line)
    if outcome.result is None:
        return None
    made, operations = outcome.cost.allocations, outcome.trace.operations if outcome.trace else 0
    literals = sum(map(_has_new_block, outcome.tokens))
    why = "Only a result with no room in a word needs a block. "
    why += f"Over {count(operations, 'operation')}, that is {outcome.cost}."
    slips: dict[Hashable, str] = {
        made + literals: "Leave out the blocks that reading the line makes. Count only results.",
        operations: "A result that fits in a word needs no block. Which of these fit?",
        0: "At least one result here has no room in a word.",
    }
    return Question(
        kind="allocations",
        form="count",
        prompt=f"How many allocations does the arithmetic of `{line}` make in {engine.name}?",
        answer=str(made),
        why=why,
        row=outcome.result,
        advice="Work out each partial result in turn, and ask whether it fits in a word.",
        slips=slips,
    )


def allocations(dice: Dice, engine: Engine) -> Question | None:
    return dice.pick((_costly_sum, _costly_sum, _costly_literals, _costly_pairs))(dice, engine)


def _costly_sum(dice: Dice, engine: Engine) -> Question | None:
    """A running total that wanders over the edge of the small ints, or into floats."""
    start = str(engine.numbers.ints.stop - 1 - dice.between(0, 9))
    terms = [str(dice.pick((1, 1, -1)) * dice.between(1, 9)) for _ in range(dice.between(2, 5))]
    if dice.between(0, 2) == 0:
        start = str(dice.between(1, 9))
        terms[dice.between(0, len(terms) - 1)] += ".5"
    is_costly = engine.shapes.keys() & {"int", "bignum", "float"}
    return allocations_question(engine, f"(+ {start} {' '.join(terms)})") if is_costly else None


def _costly_literals(dice: Dice, engine: Engine) -> Question | None:
    texts = []
    for _ in range(dice.between(4, 6)):
        small, edge = dice.between(1, 99), engine.numbers.ints.stop
        choices = (f'"{dice.pick(_STRINGS)}"', str(small), f"{small}.5", str(edge + small - 50))
        texts.append(dice.pick((choices[0], *choices)))
    rows = {text: row for text in texts if (row := run(engine, text).result)}
    on_heap = [text for text, row in rows.items() if _has_new_block(row)]
    if len(rows) < 2 or not engine.shapes:
        return None
    why = f"These need a block: {', '.join(on_heap)}." if on_heap else "Each fits in its word."
    return Question(
        kind="allocations",
        form="count",
        prompt=f"How many allocations does it take to box `{' '.join(rows)}` in {engine.name}?",
        answer=str(len(on_heap)),
        why=why,
        row=next(iter(rows.values())),
        advice="Take each value in turn, and ask whether it has room in a word beside its tag.",
    )


def _costly_pairs(dice: Dice, engine: Engine) -> Question | None:
    """Each pair is one block. Where the numbers in them cost more, other questions show that."""
    length, conses = dice.between(1, 4), dice.between(0, 2)
    line = f"(list {' '.join(str(dice.between(1, 9)) for _ in range(length))})"
    for _ in range(conses):
        line = f"(cons {dice.between(1, 9)} {line})"
    outcome = run(engine, line)
    row = outcome.result
    if row is None or outcome.cost.allocations != length + conses:
        return None
    return Question(
        kind="allocations",
        form="count",
        prompt=f"How many allocations does `{line}` make in {engine.name}?",
        answer=str(length + conses),
        why=f"It makes {row.meaning.brief}, with a pair for each item: {outcome.cost}.",
        row=row,
        advice="A list is a chain of pairs, and each pair is a block of its own.",
    )


def _has_new_block(row: Row) -> bool:
    block = row.meaning.block
    return block is not None and block.origin != "start-up"


def adding(dice: Dice, engine: Engine) -> Question | None:
    layout = engine.layout
    left, right = dice.between(1, 99), dice.pick((1, 1, -1)) * dice.between(1, 99)
    rows = [immediate(engine, str(number)) for number in (left, right, left + right)]
    ints: list[Row] = [row for row in rows if row and row.meaning.kind == "int"]
    if len(ints) < len(rows) or left == right or left + right == 0:
        return None
    a, b, total = ints
    case = layout.case(total.word)
    tag, plain_sum = case.test.match, (a.word + b.word) & layout.all_ones
    formula = engine.addition.formula
    if formula == "payloads":
        working = "Add the payloads alone, so that nothing carries into the tag, and tag the sum."
    elif tag == 0:
        working = "The tag is all zeros, so the words can be added as they are."
    else:
        working = f"The sum must have the tag, {tag:#x}, only once. So the engine does {formula}."
    slips: dict[Hashable, str] = {
        left + right: "That is the sum itself. Give its word, with the tag.",
        plain_sum: "You added the words whole, so the tags were added too.",
    }
    if right < 0 and isinstance(case.payload, Signed):
        hint = "The second int is negative: its payload's top bit is set."
        slips[case.payload.pack(tag, left - right)] = hint
    return Question(
        kind="adding",
        form="word",
        prompt=f"The {engine.name} words `{a.hex}` and `{b.hex}` hold ints. "
        "What is the word for their sum?",
        answer=total.hex,
        why=f"They hold {left} and {right}, and the sum is {left + right}.",
        row=total,
        advice="Decode each word, add the two ints, and box the sum.",
        slips=slips,
        working=working,
        shows=frozenset(row.word for row in ints),
    )
