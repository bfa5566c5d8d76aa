"""Prints what a command found: as JSON for a program, or drawn for a person.

Rich takes longer to import than most commands take to run, so only drawing imports it.
"""

from __future__ import annotations

import json
import math
from argparse import Namespace
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from nanviz.cli.streams import complain
from nanviz.codec.floats import Zoom
from nanviz.definition.engine import Engine
from nanviz.errors import Failure
from nanviz.explain import records
from nanviz.memory.rows import Row
from nanviz.wording import clip

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

    from nanviz.explain.canvas import Line
    from nanviz.explain.step import Step
    from nanviz.session.comparison import Comparison
    from nanviz.vm.line_runner import Outcome

_QUOTED_CHARACTERS = 60
_NARROWEST, _WIDEST = 80, 132


class Printer:
    def __init__(self, arguments: Namespace) -> None:
        self.as_json: bool = getattr(arguments, "json", False)
        self.status = 0
        """The exit status: 1 once anything has failed."""
        self._theme: str | None = arguments.theme
        self._zoom: Zoom | None = getattr(arguments, "zoom", None)
        self._notes_given: set[str] = set()

    def introduce(self, engine: Engine, rows: Sequence[Row] | None = None) -> None:
        """Draw an engine's note, once. A built-in's is about overflow, so it waits for that."""
        if engine.note and engine.note not in self._notes_given:
            if engine.built_in and rows is not None and not any(map(_is_past_the_numbers, rows)):
                return
            from nanviz.render.lines import PAGE_WIDTH, plain, wrap

            self._notes_given.add(engine.note)
            self.draw(wrap(plain(engine.note, "accent"), PAGE_WIDTH))

    def word(self, row: Row, rounded_from: Row | None = None) -> None:
        if self.as_json:
            self.record(records.word_record(row))
        else:
            from nanviz.render.pages import word_page

            self.introduce(row.engine, [row])
            self.draw(word_page(row, self._zoom, rounded_from))

    def outcome(
        self, engine: Engine, text: str, outcome: Outcome, steps: list[Step] | None = None
    ) -> None:
        if outcome.failure:
            self.fail(engine.name, text, outcome.failure, steps)
        elif (row := outcome.result) and self.as_json:
            counts = records.collection_record(outcome.collection) if outcome.collection else {}
            record = records.result_record(text, row, outcome.cost, steps, outcome.walk)
            self.record(record | counts)
        elif row:
            from nanviz.render.pages import result_page

            self.introduce(engine, [row, *outcome.tokens])
            self.draw(result_page(text, row, outcome, steps or [], self._zoom))

    def fail(
        self, engine: str, text: str, failure: Failure, steps: list[Step] | None = None
    ) -> None:
        self.status = 1
        if self.as_json:
            self.record(records.failure_record(engine, text, failure, steps))
            return
        if steps:
            from nanviz.render.pages import steps_page

            self.draw(steps_page(text, engine, steps))
        complain(f"{clip(text, _QUOTED_CHARACTERS)}: {failure}")

    def comparison(self, comparison: Comparison) -> None:
        if not self.as_json:
            self._draw_comparison(comparison)
            return
        for answer in comparison.answers:
            if answer.row and answer.cost is None:  # A raw word, which was not evaluated.
                self.word(answer.row)
            else:
                self.outcome(answer.engine, comparison.subject, answer.outcome)

    def record(self, record: records.Record) -> None:
        print(json.dumps(record))

    def draw(self, lines: Iterable[Text]) -> None:
        with self.console.capture() as page:
            for line in lines:
                line.rstrip()
                self.console.print(line, soft_wrap=True)
        # Printed here, since Rich would turn a closed pipe into an exit status of its own.
        print(page.get())

    def draw_runs(self, title: Text, lines: Iterable[Line]) -> None:
        """For a table of many thousands of lines, which would be slow to lay out as `Text`."""
        from rich.segment import Segment, Segments

        style = cache(lambda role: self.console.get_style(role or "none"))
        with self.console.capture() as page:
            self.console.print(title, soft_wrap=True)
            runs = (run for line in lines for run in (*line, ("\n", "")))
            segments = Segments(Segment(text, style(role)) for text, role in runs)
            self.console.print(segments, crop=False)
        print(page.get())

    @cached_property
    def console(self) -> Console:
        from rich.console import Console

        from nanviz.render.palette import choose_palette
        from nanviz.session.preferences import load_theme

        console = Console()
        palette = choose_palette(self._theme or load_theme(), console.color_system)
        console.push_theme(palette.rich_theme(own_background=False))
        return console

    @property
    def width(self) -> int:
        """For a picture that can use more than 80 columns."""
        return max(_NARROWEST, min(self.console.width, _WIDEST))

    def _draw_comparison(self, comparison: Comparison) -> None:
        """Draw the table, unless every engine failed alike: one message says that better."""
        from nanviz.render.pages import comparison_page

        failures = {answer.failure for answer in comparison.answers}
        if any(failures):
            self.status = 1
        if len(failures) == 1 and (failure := failures.pop()):
            self.fail("all", comparison.subject, failure)
        else:
            for answer in comparison.answers:
                self.introduce(answer.engine, [answer.row] if answer.row else [])
            self.draw(comparison_page(comparison, self.width))


def _is_past_the_numbers(row: Row) -> bool:
    value = row.meaning.value
    return isinstance(value, float) and not math.isfinite(value)
