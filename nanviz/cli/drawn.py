"""The same reports as in JSON, drawn for a person."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from nanviz.cli.reports import Report
from nanviz.cli.streams import complain
from nanviz.codec.word import hex_word
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row
from nanviz.render.comparison import compare_table
from nanviz.render.lines import PAGE_WIDTH, heading, plain, wrap
from nanviz.render.palette import choose_palette
from nanviz.render.trace import trace_page
from nanviz.render.transcript import result_line
from nanviz.render.word import word_card, word_lines
from nanviz.session.comparison import Comparison
from nanviz.session.preferences import load_theme
from nanviz.vm.trace import Step
from nanviz.wording import clip

_WIDEST = 132


class DrawnReport(Report):
    def __init__(self, theme: str | None) -> None:
        self.console = Console()
        palette = choose_palette(theme or load_theme(), self.console.color_system)
        self.console.push_theme(palette.rich_theme(own_background=False))
        self.width = PAGE_WIDTH

    def failure(self, engine: str, text: str, failure: Failure, steps: list[Step] | None) -> None:
        if steps:
            self.print([heading(text, engine, self.width), *trace_page(steps, self.width)])
        complain(f"{clip(text, 60)}: {failure}")

    def word(self, row: Row) -> None:
        self.print(word_card(row, self.width))

    def result(self, text: str, row: Row, cost: Cost, steps: list[Step] | None) -> None:
        status = f"{row.machine.engine.name} · {hex_word(row.word)}"
        self.print(
            [
                heading(text, status, self.width),
                *trace_page(steps or [], self.width),
                *wrap(result_line(row, cost), self.width),
                *word_lines(row, self.width),
            ]
        )

    def comparison(self, comparison: Comparison) -> None:
        width = max(PAGE_WIDTH, min(self.console.width, _WIDEST))
        answers = comparison.answers
        failures = {answer.failure for answer in answers}
        self.status |= any(failures)
        if len(failures) == 1 and (failure := failures.pop()):
            self.failure("all", comparison.subject, failure, None)
            return
        lines = [
            heading(comparison.subject, "every engine", width),
            *compare_table(answers, width, whole=True),
        ]
        if (row := answers[0].row) and row.read_as:
            lines += wrap(plain(f"Read as {row.read_as}. {row.aside}".strip(), "accent"), width)
        self.print(lines)

    def print(self, lines: Iterable[Text]) -> None:
        with self.console.capture() as page:
            for line in lines:
                line.rstrip()
                self.console.print(line, soft_wrap=True)
        # Printed here, since Rich would turn a closed pipe into an exit status of its own.
        print(page.get())
