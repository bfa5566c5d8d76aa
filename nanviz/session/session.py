"""Everything that has been entered, and the words that it made."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from nanviz import limits
from nanviz.codec.floats import Mode
from nanviz.codec.word import WORD_BITS, WORD_MASK, hex_word
from nanviz.definition.engine import Engine
from nanviz.errors import Failure
from nanviz.memory.cache import Walk
from nanviz.memory.heap import Cost, Heap, Moment
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.progress import Progress
from nanviz.session.decoding import row_of
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.vm.line_runner import LineRunner, Outcome, too_many_words
from nanviz.wording import split_lines

if TYPE_CHECKING:
    from nanviz.vm.collectors.collection import Collection
    from nanviz.vm.trace import Trace


class Entry(NamedTuple):
    number: int
    """Its place in `Session.entries`."""
    line: str
    rows: range
    """Its place in `Session.rows`. A result comes last."""
    result: Row | None
    cost: Cost
    failure: Failure | None
    defines: tuple[str, ...]
    format: int
    mode: Mode
    pasted: Sequence[Reading] = ()
    culprit: int | None = None
    """The row of the operand that an error blames."""
    walk: Walk | None = None
    collection: "Collection | None" = None
    stores: bool = False
    """Whether it changed a slot."""


class Session:
    def __init__(self, engine: Engine, mode: Mode = "even") -> None:
        self.engine = engine
        self.runner = LineRunner(engine, mode)
        self.entries: list[Entry] = []
        self.rows: list[Row] = []
        self.cost = Cost()
        """What all the arithmetic has allocated."""
        self.traces: dict[int, Trace] = {}
        """Those of the latest expressions, by the index of the entry."""
        self._row_of_block: dict[tuple[Heap, int], int] = {}
        self._costs: list[Cost | None] = []
        """Each entry's, if it has a result. The entries themselves would keep a heap alive."""
        self._before_switch: tuple[str, Sequence[Cost | None]] = (engine.name, ())

    @property
    def heap(self) -> Heap:
        return self.runner.heap

    @property
    def mode(self) -> Mode:
        """How the next line will round. Each entry keeps the mode that it was entered in."""
        return self.runner.boxer.floats.mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self.runner.boxer.floats.mode = mode

    @cached_property
    def warning(self) -> str:
        """What `nanviz check` finds wrong with the user's engine, in one line, or nothing."""
        if self.engine.built_in:
            return ""
        from nanviz.definition.check import warning  # Most sessions never need the prover.

        return warning(self.engine)

    def enter(self, line: str, progress: Progress, format_: int = NEWEST_FORMAT) -> Entry:
        self._check_room()
        before = self.heap.now
        room = limits.SESSION_WORDS - len(self.rows)
        outcome = self.runner.run(line, progress, format_=format_, room=room)
        return self._add(line, outcome, format_, stores=self.heap.now.time > before.time)

    def enter_pasted(self, readings: Sequence[Reading]) -> Entry:
        self._check_room(len(readings))
        rows = [row_of(reading, self.engine) for reading in readings]
        words = (self.engine.layout.hex(reading.base + reading.word) for reading in readings)
        line = " ".join([":decode", *words])
        outcome = Outcome(rows)
        if any(row.word > self.engine.layout.all_ones for row in rows):
            # The line is kept, so that a switch back to a wider engine loses nothing.
            width = WORD_BITS if max(row.word for row in rows) <= WORD_MASK else 2 * WORD_BITS
            line = " ".join([":decode", *(hex_word(row.word, width) for row in rows)])
            message = f"a word of {self.engine.name} has only {self.engine.width} bits"
            outcome = Outcome([], failure=Failure("syntax", message))
        return self._add(line, outcome, NEWEST_FORMAT, readings)

    def catch_up(self, other: "Session", progress: Progress, stop: int | None = None) -> None:
        """Enter those of another session's lines, up to `stop`, that this one has not had yet."""
        missed = other.entries[len(self.entries) : stop]
        for index, entry in enumerate(missed):
            progress.start_part(index, len(missed))
            self.mode = entry.mode
            if entry.pasted:
                self.enter_pasted(entry.pasted)
            else:
                self.enter(entry.line, progress, entry.format)
        self.mode = other.mode
        self._before_switch = other.engine.name, other._costs

    def earlier_cost(self, entry: Entry) -> tuple[str, Cost] | None:
        """The engine that a line ran under before the last switch, and its cost there."""
        engine, costs = self._before_switch
        if engine == self.engine.name or entry.number >= len(costs):
            return None
        before = costs[entry.number]
        return None if before is None else (engine, before)

    def transcript(self, start: int = 0, engine_lines: Sequence[str] | None = None) -> str:
        """The lines that rebuild this session, from entry `start`, when they are entered again."""
        format_, mode = NEWEST_FORMAT, "even"
        if engine_lines is None:
            text = [] if self.engine.built_in else split_lines(self.engine.text.rstrip())
            carried = [f":| {line}".rstrip() for line in text]
            engine_lines = [*carried, f":engine {self.engine.name}"]
        lines = [f":format {format_}", *engine_lines]
        for entry in self.entries[start:]:
            if entry.format != format_ and not entry.pasted:
                format_ = entry.format
                lines.append(f":format {format_}")
            if entry.mode != mode:
                mode = entry.mode
                lines.append(f":round {mode}")
            lines.append(entry.line)
        if self.mode != mode:
            lines.append(f":round {self.mode}")
        return "\n".join(lines) + "\n"

    def row(self, word: int) -> Row:
        """A word of this session's that no token stands for."""
        return self.runner.boxer.row(word)

    def entry_of_row(self, row: int) -> int:
        return bisect_right(self.entries, row, key=lambda entry: entry.rows.start) - 1

    def row_pointing_at(self, heap: Heap, address: int) -> int | None:
        """The row that made a block. The partial results of arithmetic have none."""
        return self._row_of_block.get((heap, address))

    def _add(
        self,
        line: str,
        outcome: Outcome,
        format_: int,
        pasted: Sequence[Reading] = (),
        stores: bool = False,
    ) -> Entry:
        first = len(self.rows)
        self.rows += outcome.tokens
        if outcome.result:
            self.rows.append(outcome.result)
        if outcome.trace:
            self.traces[len(self.entries)] = outcome.trace
            if len(self.traces) > limits.SESSION_TRACES:
                del self.traces[next(iter(self.traces))]
        self.cost = self.cost.plus(outcome.cost)
        rows = range(first, len(self.rows))
        entry = Entry(
            len(self.entries),
            line,
            rows,
            outcome.result,
            outcome.cost,
            outcome.failure,
            outcome.defined,
            format_,
            self.mode,
            pasted,
            walk=outcome.walk,
            collection=outcome.collection,
            stores=stores,
        )
        if outcome.culprit is not None:
            entry = entry._replace(culprit=first + outcome.culprit)
        self.entries.append(entry)
        self._costs.append(outcome.cost if outcome.result else None)
        if not pasted:
            self._link_blocks(rows)
        return entry

    def _link_blocks(self, rows: range) -> None:
        for index in rows:
            row = self.rows[index]
            if isinstance(row.memory, Moment) and (layout := row.layout).is_address(row.word):
                place = row.memory.heap, layout.unbox_address(row.word)
                self._row_of_block.setdefault(place, index)

    def _check_room(self, words: int = 1) -> None:
        if max(len(self.rows) + words, len(self.entries) + 1) > limits.SESSION_WORDS:
            raise too_many_words()
