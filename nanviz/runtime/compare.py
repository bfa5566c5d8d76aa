"""One line, or one raw word, put to every engine."""

from collections.abc import Sequence
from typing import NamedTuple

from nanviz.codec.word import hex_word
from nanviz.runtime.engines import ENGINES, Engine
from nanviz.runtime.errors import Failure
from nanviz.runtime.heap import Cost
from nanviz.runtime.interpreter import Interpreter
from nanviz.runtime.machine import Machine
from nanviz.runtime.progress import Progress
from nanviz.runtime.rows import Row
from nanviz.runtime.spellings import Reading


class Answer(NamedTuple):
    engine: Engine
    row: Row | None
    cost: Cost | None = None
    failure: Failure | None = None


class Comparison(NamedTuple):
    subject: str
    answers: list[Answer]


def compare_line(line: str, progress: Progress, definitions: Sequence[str] = ()) -> Comparison:
    """Evaluate a line in each engine, after the lines that define its names."""
    answers = []
    for index, engine in enumerate(ENGINES.values()):
        progress.start_part(index, len(ENGINES))
        interpreter = Interpreter(engine)
        start = interpreter.machine.heap.mark()
        for definition in definitions:
            interpreter.run(definition, progress)
        outcome = interpreter.run(line, progress, must_evaluate=True)
        row = outcome.result
        # Eleven heaps of partial results could be large, and only the last block is shown.
        interpreter.free_since(start, keep=[row.word] if row else [])
        answers.append(Answer(engine, row, outcome.cost, outcome.failure))
    return Comparison(line, answers)


def compare_word(reading: Reading) -> Comparison:
    """What each engine would make of a word, with the likeliest readings first."""
    rows = [
        Row(reading.text, reading.word, Machine(engine), "pasted", reading.read_as)
        for engine in ENGINES.values()
    ]
    rows.sort(key=_unlikeliness)
    return Comparison(hex_word(reading.word), [Answer(row.machine.engine, row) for row in rows])


def _unlikeliness(row: Row) -> tuple[bool, bool]:
    meaning = row.meaning
    return meaning.kind == "invalid", bool(meaning.doubt)
