"""The steps of one line, as a list."""

from __future__ import annotations

import re

from nanviz.errors import NanvizError
from nanviz.explain.step import Phase, Register, Step
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.progress import Progress
from nanviz.session.session import Entry, Session
from nanviz.session.views import TokensView, View
from nanviz.syntax.formats import FIRST_FORMAT

_PHASES_OF_DISPATCH = ("test", "unbox", "dispatch", "redispatch", "check", "box")


class TraceView(View):
    name = "trace"

    def __init__(self, session: Session, line: str, steps: list[Step]) -> None:
        super().__init__(session)
        self.line, self.steps = line, steps

    @classmethod
    def of(cls, session: Session, entry: Entry, progress: Progress | None = None) -> TraceView:
        from nanviz.explain.steps import steps_of  # It would delay the first frame.

        if entry.number not in session.traces:
            raise NanvizError("that line is not an expression")
        return cls(session, entry.line, steps_of(session.traces[entry.number]))

    @property
    def length(self) -> int:
        return len(self.steps)

    @property
    def subject(self) -> Row | Register | None:
        step = self.steps[self.cursor]
        if isinstance(step.subject, int):
            engine = step.memory.heap.engine if step.memory else self.session.engine
            return Row("", step.subject, engine, step.memory, "other")
        return step.subject

    def replayed(self, tokens: TokensView) -> View:
        try:
            view = self.of(tokens.session, traced_entry(tokens))
        except NanvizError:  # The line has no trace under the new engine.
            return tokens
        view.select(self.cursor)
        return view

    def moment(self, subject: Row | Register | None) -> Moment:
        """The heap is shown as it stood at the current step."""
        return self.steps[self.cursor].memory or self.session.heap.now

    def visible_blocks(self, heap: Heap) -> int:
        return self.steps[self.cursor].blocks

    def selected_block(self, subject: Row | Register | None) -> int | None:
        if (step := self.steps[self.cursor]).phase is Phase.ALLOCATE:
            return step.blocks - 1
        return super().selected_block(subject)

    def find_step(self, where: str, format_: int) -> int:
        """A step by its number, or the next one in a phase.

        In format 1 every engine's trace was that of double dispatch, so a lesson may name a step
        that this engine does not take. It gets the one that does the work.
        """
        had_dispatch = format_ == FIRST_FORMAT and self.session.engine.addition.test != "dispatch"
        if re.fullmatch("[0-9]{1,9}", where) and 1 <= int(where) <= self.length:
            return int(where) - 1
        for ahead in range(1, self.length + 1):
            index = (self.cursor + ahead) % self.length
            if where and where in (self.steps[index].phase, self.steps[index].label):
                return index
        if had_dispatch and (where.isdecimal() or where in _PHASES_OF_DISPATCH):
            phases_now = [step.phase for step in self.steps]
            return (
                phases_now.index(Phase.COMPUTE) if Phase.COMPUTE in phases_now else self.length - 1
            )
        phases = ", ".join(dict.fromkeys(step.label or step.phase for step in self.steps))
        raise NanvizError(f"this trace has steps 1 to {self.length}, in the phases {phases}")


def traced_entry(tokens: TokensView) -> Entry:
    """The selected expression, or else the latest one that has steps."""
    session = tokens.session
    traced = (e for e in reversed(session.entries) if e.collection or e.number in session.traces)
    if (latest := next(traced, None)) is None:
        raise NanvizError("there is nothing to trace yet; try (+ 2147483647 1)")
    entry = session.entries[session.entry_of_row(tokens.cursor)]
    if not (entry.collection or entry.number in session.traces):
        if entry.result:
            raise NanvizError("only recent expressions keep their trace; enter this one again")
        if entry.failure:
            raise NanvizError("the selected line has an error, and no trace")
        return latest
    return entry
