"""One line, or one raw word, put to many engines."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from nanviz.codec.floats import Mode
from nanviz.definition.engine import Engine
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.errors import Failure, InputError, NanvizError
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Cost
from nanviz.memory.likelihood import odds
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.progress import Progress
from nanviz.session.decoding import row_of
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.syntax.parser import parse
from nanviz.syntax.tokens import tokenise
from nanviz.vm.gc_form import gc_form_in
from nanviz.vm.line_runner import LineRunner, Outcome
from nanviz.wording import clip, count

if TYPE_CHECKING:
    from nanviz.vm.collectors.collection import Collection


class Answer(NamedTuple):
    engine: Engine
    row: Row | None
    cost: Cost | None = None
    failure: Failure | None = None
    walk: Walk | None = None
    line: str = ""
    """What was evaluated."""
    collection: "Collection | None" = None

    @property
    def outcome(self) -> Outcome:
        cost = self.cost or Cost()
        return Outcome([], self.row, cost, self.failure, walk=self.walk, collection=self.collection)

    @property
    def cache_lines(self) -> int | None:
        return len(self.walk.lines) if self.walk else None


class Comparison(NamedTuple):
    subject: str
    answers: list[Answer]

    @property
    def is_of_collectors(self) -> bool:
        return any(answer.collection for answer in self.answers)

    @property
    def status(self) -> str:
        engines = list(dict.fromkeys(answer.engine.name for answer in self.answers))
        if not self.is_of_collectors:
            return count(len(self.answers), "engine")
        where = engines[0] if len(engines) == 1 else count(len(engines), "engine")
        return f"{len(COLLECTOR_KINDS)} collectors in {where}"


def is_collection(line: str, format_: int) -> bool:
    try:
        return gc_form_in(parse(tokenise(line, format_), format_)) is not None
    except InputError:
        return False


def compare_line(
    line: str,
    engines: Sequence[Engine],
    progress: Progress,
    definitions: Sequence[tuple[str, int, Mode]] = (),
    format_: int = NEWEST_FORMAT,
    mode: Mode = "even",
    must_all_work: bool = False,
) -> Comparison:
    """Evaluate a line in each engine, after the earlier lines that it depends on."""
    answers = []
    for index, engine in enumerate(engines):
        progress.start_part(index, len(engines))
        runner = LineRunner(engine)
        failure = None
        for definition, its_format, its_mode in definitions:
            runner.boxer.floats.mode = its_mode
            if fault := runner.run(definition, progress, must_all_work, its_format).failure:
                failure = failure or Failure(fault.code, f"in {clip(definition)}, {fault.message}")
        if failure and must_all_work:
            answers.append(Answer(engine, None, Cost(), failure, line=line))
            continue
        runner.boxer.floats.mode = mode
        heap, roots = runner.heap, dict(runner.names)
        outcome = runner.run(line, progress, must_evaluate=True, format_=format_)
        if own := outcome.collection:
            from nanviz.vm.collectors.collection import check_traceable, collect  # Seldom needed.

            check_traceable(heap)
            for kind in COLLECTOR_KINDS:
                done = own if kind == own.kind else collect(kind, heap, roots, progress)
                answers.append(Answer(engine, outcome.result, Cost(), line=line, collection=done))
            continue
        row = outcome.result
        # So many heaps of partial results could be large, and only the result is shown.
        runner.names.clear()
        runner.forget_garbage(keep=[row.word] if row else [])
        answers.append(Answer(engine, row, outcome.cost, outcome.failure, outcome.walk, line=line))
    return Comparison(line, answers)


def compare_word(reading: Reading, engines: Sequence[Engine]) -> Comparison:
    """What each engine of a fitting width would make of a word, the likeliest first."""
    rows = [row_of(reading, engine) for engine in engines if reading.fits(engine.width)]
    if not rows:
        raise NanvizError("none of these engines has words of that width")
    # Eight hex digits are most likely a 32-bit word. Two are just a small number.
    own_width = reading.written_bits if reading.written_bits > 8 else None
    rows.sort(key=lambda row: (row.engine.width != own_width, row.engine.width != 64, odds(row)))
    return Comparison(rows[0].hex, [Answer(row.engine, row) for row in rows])
