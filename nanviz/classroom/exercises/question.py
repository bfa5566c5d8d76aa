"""What a question is, and what every maker of questions needs: dice, and an engine to ask."""

import math
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from random import Random
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeVar

from nanviz.definition.engine import Engine
from nanviz.memory.rows import Row, pasted_row
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner, Outcome

ABOUT_ONE_VALUE = ("box", "decode", "edges")
"""The kinds that go from a value to its word, or back."""
_MOST_PLACES = 24

Item = TypeVar("Item")
AnswerForm = Literal["word", "value", "text", "field", "yes or no", "count"]


class Question(NamedTuple):
    kind: str
    form: AnswerForm
    """What sort of thing the answer is."""
    prompt: str
    """Anything between backticks is code."""
    answer: str
    why: str
    row: Row
    """The word that is asked for, or asked about."""
    advice: str
    """The hint for a wrong answer that shows no known slip."""
    slips: Mapping[Hashable, str] = MappingProxyType({})
    """A hint for each wrong answer that a usual mistake leads to."""
    working: str = ""
    """The steps by hand, such as adding the bias."""
    marked: int = 0
    """A mask of the bits that the question is about."""
    listing: tuple[str, ...] = ()
    """Lines of memory that the question needs."""
    shows: frozenset[Hashable] = frozenset()
    """The words or numbers that it turns on. Two questions that share one answer each other."""
    subject: str = ""
    """What it says of its row, if it does not give the word: a value, or "the largest float"."""
    sort: str = ""
    """What should vary among the questions of its kind, such as the collector."""

    @property
    def keys(self) -> Sequence[str]:
        return [self.answer]


class Dice:
    """Uses only `random()`, the one method whose sequence Python promises never to change."""

    def __init__(self, seed: int | str) -> None:
        # Random ignores an int's sign.
        self._random = Random(seed if isinstance(seed, int) and seed >= 0 else str(seed)).random

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]


def run(engine: Engine, line: str) -> Outcome:
    return LineRunner(engine).run(line, Progress(), must_evaluate=True)


def immediate(engine: Engine, literal: str) -> Row | None:
    """The literal's word, if the engine takes it and keeps it in the word itself."""
    row = run(engine, literal).result
    return row if row and row.meaning.address is None else None


def float_row(engine: Engine, bits: int) -> Row | None:
    """The float that has these bits, if the engine keeps it in a word."""
    if engine.layout.is_float_format:
        return pasted_row("", bits, engine)
    row = immediate(engine, repr(float(engine.layout.float_format.value(bits))))
    return row if row and row.meaning.kind == "float" else None


def every_digit(number: Fraction | float) -> str:
    """A binary fraction as a decimal, which always comes to an end."""
    exact = Fraction(number)
    places = exact.denominator.bit_length() - 1
    return f"{Decimal(f'{exact.numerator * 5**places}e-{places}'):f}"


def exactly(value: float) -> str:
    """Any float, with nothing rounded. One with too many digits is a multiple of a power of two."""
    if value == 0 or not math.isfinite(value):
        return repr(float(value))
    multiple, denominator = value.as_integer_ratio()
    if denominator <= 2**_MOST_PLACES and abs(value) < 2**64:
        return every_digit(value)
    zeros = (multiple & -multiple).bit_length() - 1
    multiple, power = multiple >> zeros, zeros - (denominator.bit_length() - 1)
    factor = {1: "", -1: "-"}.get(multiple, f"{multiple} × ")
    return f"{factor}2^{power}"
