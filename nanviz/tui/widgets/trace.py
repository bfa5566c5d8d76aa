"""The steps of one expression."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from nanviz.render.lines import plain, wrap
from nanviz.render.trace import is_cut, step_line
from nanviz.session.trace_view import TraceView
from nanviz.tui.keys import TRACE_KEYS
from nanviz.tui.widgets.pane import Sheet, ViewPane


class TracePane(ViewPane[TraceView]):
    BINDINGS: ClassVar[list[BindingType]] = [*TRACE_KEYS]
    VIEW = TraceView

    def sheet(self, width: int) -> Sheet:
        view = self.view
        # While a lesson waits for a prediction, the steps to come would give it away.
        last = view.cursor if self.state.is_asking else view.length

        def lines(shown: range) -> list[Text]:
            return [
                step_line(view.steps[index], index + 1, width, index == view.cursor)
                for index in shown
                if index <= last
            ]

        status = f"step {view.cursor + 1} of {view.length} · {view.session.engine.name}"
        return Sheet(f"Trace of {view.line}", status, view.length, lines, cursor=view.cursor)

    def notes(self, width: int) -> list[Text]:
        step = self.view.steps[self.view.cursor]
        return (
            wrap(plain(f"This step: {step.text}", "accent"), width) if is_cut(step, width) else []
        )
