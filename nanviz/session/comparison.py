"""One line, or one raw word, put to every engine."""

from collections.abc import Sequence
from typing import NamedTuple

from nanviz.codec.word import hex_word
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.progress import Progress
from nanviz.spec.catalogue import ENGINES, Engine
from nanviz.vm.boxer import Boxer
from nanviz.vm.line_runner import LineRunner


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
        runner = LineRunner(engine)
        start = runner.machine.heap.mark()
        for definition in definitions:
            runner.run(definition, progress)
        outcome = runner.run(line, progress, must_evaluate=True)
        row = outcome.result
        # Eleven heaps of partial results could be large, and only the last block is shown.
        runner.free_since(start, keep=[row.word] if row else [])
        answers.append(Answer(engine, row, outcome.cost, outcome.failure))
    return Comparison(line, answers)


def compare_word(reading: Reading) -> Comparison:
    """What each engine would make of a word, with the likeliest readings first."""
    rows = [
        Row(reading.text, reading.word, Boxer(engine), "pasted", reading.read_as)
        for engine in ENGINES.values()
    ]
    rows.sort(key=_unlikeliness)
    return Comparison(hex_word(reading.word), [Answer(row.machine.engine, row) for row in rows])


def _unlikeliness(row: Row) -> tuple[bool, bool]:
    meaning = row.meaning
    return meaning.kind == "invalid", bool(meaning.why_unlikely)
