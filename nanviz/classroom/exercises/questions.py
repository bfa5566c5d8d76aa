"""Makes questions from a seed. Every answer comes from running the codec or the evaluator."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Literal, NamedTuple, TypeVar

from nanviz.codec.word import hex_word, mask
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.spec.catalogue import contrasting_engine, find_engine
from nanviz.spec.engine import Engine
from nanviz.vm.line_runner import LineRunner, Outcome
from nanviz.wording import count

Item = TypeVar("Item")
Topic = Literal["box", "decode", "field", "overflow", "allocations"]


class Question(NamedTuple):
    topic: Topic
    prompt: str
    """Anything between backticks is code."""
    answer: str
    why: str
    row: Row
    marked: int = 0
    """A mask of the bits that the question is about."""


class _Dice:
    """Uses only `random()`, the one method whose sequence Python promises never to change."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed if seed >= 0 else str(seed)).random

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]


def make_questions(seed: int, total: int, engine: Engine | None = None) -> list[Question]:
    """The topics come round in turn. With no engine named, costs contrast classic and erjang."""
    dice, chosen = _Dice(seed), engine or find_engine()
    makers: list[Callable[[], Question]] = []
    if _run(chosen, "1")[1].meaning.address is None:
        makers += [lambda: _box(dice, chosen), lambda: _decode(dice, chosen)]
        makers.append(lambda: _field(dice, chosen))
    if chosen.numbers.int_bits:
        makers.append(lambda: _overflow(dice, chosen))
    makers.append(lambda: _allocations(dice, engine or dice.pick((chosen, contrasting_engine()))))
    questions: list[Question] = []
    for index in range(total):
        asked = {question.prompt for question in questions[-50:]}
        tries = (makers[index % len(makers)]() for _ in range(10))
        questions.append(next((q for q in tries if q.prompt not in asked), None) or makers[0]())
    return questions


def _run(engine: Engine, line: str) -> tuple[Outcome, Row]:
    outcome = LineRunner(engine).run(line, Progress(), must_evaluate=True)
    assert outcome.result is not None, f"a question must have an answer: {line}"
    return outcome, outcome.result


def _immediate(dice: _Dice, engine: Engine) -> tuple[str, Row]:
    """A literal that fits in the word, and that can be worked out by hand."""
    while True:
        sign = dice.pick(("", "", "-"))
        fraction = dice.pick(("", "", "", ".5", ".25", ".75"))
        literal = f"{sign}{dice.between(1, 12 if fraction else 255)}{fraction}"
        row = _run(engine, literal)[1]
        if row.meaning.address is None:
            return literal, row


def _box(dice: _Dice, engine: Engine) -> Question:
    literal, row = _immediate(dice, engine)
    prompt = f"Box `{literal}` in {engine.name}. What is the word?"
    return Question("box", prompt, hex_word(row.word), row.why, row)


def _decode(dice: _Dice, engine: Engine) -> Question:
    _, row = _immediate(dice, engine)
    prompt = f"Decode the {engine.name} word `{hex_word(row.word)}`. What is its value?"
    return Question("decode", prompt, row.meaning.brief, row.why, row)


def _field(dice: _Dice, engine: Engine) -> Question:
    _, row = _immediate(dice, engine)
    field = dice.pick([field for field in row.fields if field.name != "unused"])
    bits = f"bit {field.high}" if field.width == 1 else f"bits {field.high}-{field.low}"
    prompt = f"Name the field at {bits} of the {engine.name} word `{hex_word(row.word)}`."
    return Question("field", prompt, field.name, row.why, row, mask(field.high, field.low))


def _overflow(dice: _Dice, engine: Engine) -> Question:
    edge = 1 << (engine.numbers.int_bits - 1)
    gap = dice.between(1, 60)
    step = gap + dice.between(-3, 2)
    symbol, left, right = dice.pick(
        (
            ("+", edge - gap, step),
            ("-", gap - edge, step + 1),
            ("*", edge >> (shift := dice.between(8, 16)), (1 << shift) + step - gap),
        )
    )
    exact = {"+": left + right, "-": left - right, "*": left * right}[symbol]
    line = f"({symbol} {left} {right})"
    row = _run(engine, line)[1]
    meaning = row.meaning
    fits = meaning.kind == "int" and meaning.value == exact
    why = f"A small int runs from {-edge} to {edge - 1}, and the exact result is {exact}."
    if not fits:
        why += f" It becomes the {meaning.kind} {meaning.brief}."
    prompt = f"Will `{line}` overflow a small int in {engine.name}?"
    return Question("overflow", prompt, "no" if fits else "yes", why, row)


def _allocations(dice: _Dice, engine: Engine) -> Question:
    small = [dice.between(2, 99) for _ in range(3)]
    line = dice.pick(
        (
            "(+ {} {} {})".format(*small),
            "(* {} (+ {} {}))".format(*small),
            "(+ {}.5 (/ {} {}))".format(*small),
            f"(+ 2147483647 {small[0]} {small[1]})",
            f"(- (+ 2147483647 {small[0]}) {small[1]})",
            f"(sum 1 {small[0]})",
            f"(fact {dice.between(10, 16)})",
        )
    )
    outcome, row = _run(engine, line)
    operations = count(outcome.trace.operations if outcome.trace else 0, "operation")
    why = f"Only a result with no room in a word needs a block. Over {operations}, that is "
    prompt = f"How many allocations does the arithmetic of `{line}` make in {engine.name}?"
    return Question(
        "allocations", prompt, str(outcome.cost.allocations), f"{why}{outcome.cost}.", row
    )
