"""What the top pane lists: the tokens, every engine's answer, and the base of the rest.

A view is a list with a cursor. It says which word the cursor is on, and the Bits and Heap panes
follow that. To add one, subclass `View`, and open it from a command with `Workbench.open`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar

from nanviz.definition.engine import Engine
from nanviz.explain.step import Register
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.session.comparison import Comparison
from nanviz.session.session import Session
from nanviz.syntax.parser import is_expression
from nanviz.syntax.tokens import tokenise

Ask = Callable[[Sequence[Engine]], Comparison]
"""Puts a line or a word to some engines."""


class View(ABC):
    name: ClassVar[str]
    """The command that opens it."""
    stays_open: ClassVar[bool] = False
    """Whether it remains while lines are typed and entered. Otherwise the tokens come back."""
    is_collection: ClassVar[bool] = False
    """Whether it steps through a collector's work."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.cursor = 0
        self.identity = object()
        """It passes to the view that takes this one's place under another engine."""

    @property
    @abstractmethod
    def length(self) -> int:
        """How many items the cursor can be on."""

    @property
    @abstractmethod
    def subject(self) -> Row | Register | None:
        """The word at the cursor."""

    @abstractmethod
    def replayed(self, tokens: TokensView) -> View:
        """The view to show once the session has been replayed under another engine."""

    def moment(self, subject: Row | Register | None) -> Moment:
        """The heap to list: for an old row, as it stood before any later store or collection."""
        if isinstance(subject, Row) and isinstance(subject.memory, Moment):
            heap = subject.memory.heap
            if heap.sequel is not None or heap is self.session.heap:
                return subject.memory if heap.below is None else heap.below.now
        return self.session.heap.now

    def visible_blocks(self, heap: Heap) -> int:
        return len(heap)

    def selected_block(self, subject: Row | Register | None) -> int | None:
        """The index of the block to mark, which is the one that `subject` points at."""
        block = subject.meaning.block if isinstance(subject, Row) else None
        return self.moment(subject).heap.index(block.address) if block else None

    def catch_up(self) -> None:  # noqa: B027 - most views have nothing to do
        """A line has been entered, or a token selected, while this view stays open."""

    def show_block(self, block: Block) -> None:  # noqa: B027
        """A block has been selected, while this view stays open."""

    def select(self, index: int) -> None:
        self.cursor = max(0, min(index, self.length - 1))

    def move(self, by: int) -> None:
        self.select(self.cursor + by)

    def index_of(self, name: str) -> int | None:
        """The item that `:select` means by a name, if this view's items have names."""
        return None


class TokensView(View):
    """Every word that has been entered, and then those of the line being typed."""

    name = "tokens"

    def __init__(self, session: Session, hidden: Collection[str]) -> None:
        super().__init__(session)
        self._hidden = hidden
        self._values: list[int] = []
        """The rows that are not punctuation, among the first `_sifted`."""
        self._sifted = 0
        self.draft_line = ""
        self.draft: list[Row] = []
        self.draft_blocks = 0

    @property
    def length(self) -> int:
        return len(self.session.rows) + len(self.draft)

    @property
    def subject(self) -> Row | None:
        return self.row(self.cursor) if self.length else None

    def replayed(self, tokens: TokensView) -> View:
        return tokens

    @property
    def listed(self) -> Sequence[int]:
        """The rows on show: all of them, unless punctuation is hidden. A draft is shown whole."""
        if "punctuation" not in self._hidden:
            return range(self.length)
        rows = self.session.rows
        self._values += [i for i in range(self._sifted, len(rows)) if not is_punctuation(rows, i)]
        self._sifted = len(rows)
        return [*self._values, *range(len(rows), self.length)] if self.draft else self._values

    @property
    def line(self) -> int:
        """The cursor's place in `listed`."""
        return max(0, bisect_right(self.listed, self.cursor) - 1)

    def select(self, index: int) -> None:
        super().select(index)
        self.move(0)

    def move(self, by: int) -> None:
        if listed := self.listed:
            self.cursor = listed[max(0, min(self.line + by, len(listed) - 1))]

    def row(self, index: int) -> Row:
        rows = self.session.rows
        return rows[index] if index < len(rows) else self.draft[index - len(rows)]

    def set_draft(self, line: str) -> None:
        self.draft_line = line
        self.draft, self.draft_blocks = self.session.runner.preview(line) if line else ([], 0)

    def selected_line(self) -> tuple[str, int]:
        """The expression or the token at the cursor, and how many entries came before it."""
        session = self.session
        if self.cursor < len(session.rows):
            before = session.entry_of_row(self.cursor)
            line = session.entries[before].line
        else:
            before, line = len(session.entries), self.draft_line.strip()
        return line if is_expression(tokenise(line)) else self.row(self.cursor).text, before


def is_punctuation(rows: Sequence[Row], index: int) -> bool:
    """Whether a row is a parenthesis, or the operator that follows an opening one."""
    text, opens_form = rows[index].text, index > 0 and rows[index - 1].text == "("
    return text in ("(", ")") or (opens_form and is_expression(["(", text]))


class CompareView(View):
    """Each engine's answer, with the cursor at first on the session's own engine."""

    name = "compare"

    def __init__(self, session: Session, engines: list[Engine], ask: Ask) -> None:
        super().__init__(session)
        self._engines, self._ask = engines, ask
        self.comparison = ask(engines)
        self.select(self.index_of(session.engine.name) or 0)

    @property
    def length(self) -> int:
        return len(self.comparison.answers)

    @property
    def subject(self) -> Row | None:
        return self.comparison.answers[self.cursor].row

    def replayed(self, tokens: TokensView) -> View:
        """The answers stand, unless one came from an earlier version of the session's engine."""
        own = tokens.session.engine
        engines = [own if engine.name == own.name else engine for engine in self._engines]
        if self.comparison.is_of_collectors and self._engines == [self.session.engine]:
            engines = [own]
        if engines == self._engines:
            self.session = tokens.session
            return self
        view = CompareView(tokens.session, engines, self._ask)
        view.select(self.cursor)
        return view

    def selected_block(self, subject: Row | Register | None) -> None:
        """Each answer has a heap of its own, so none points into the session's."""

    def index_of(self, name: str) -> int | None:
        names = [
            answer.collection.kind if answer.collection else answer.engine.name.lower()
            for answer in self.comparison.answers
        ]
        return names.index(name.lower()) if name.lower() in names else None
