"""What is on screen, without the screen: the session, the selection and the current view.

The app draws this and nothing else, so a lesson can be checked with no terminal at all.
"""

from collections.abc import Sequence
from typing import Literal

from nanviz import limits
from nanviz.errors import NanvizError
from nanviz.memory.heap import Block
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.progress import Progress
from nanviz.session.comparison import Comparison
from nanviz.session.session import Session
from nanviz.spec.catalogue import DEFAULT_ENGINE, Engine
from nanviz.vm.trace import Register, Step

View = Literal["tokens", "trace", "compare"]


class Workbench:
    def __init__(self, engine: Engine = DEFAULT_ENGINE) -> None:
        self.session = Session(engine)
        self._parked: dict[str, Session] = {}
        self.progress = Progress()
        self.draft: list[Row] = []
        """The words of the line being typed. They follow the session's rows."""
        self.draft_blocks = 0
        self._draft_line = ""
        self.view: View = "tokens"
        self.steps: list[Step] = []
        self.traced_line = ""
        self.comparison = Comparison("", [])
        self.cursors: dict[View, int] = {"tokens": 0, "trace": 0, "compare": 0}
        self.orphan: Row | None = None
        """A pointer to the selected block, if no row points there."""
        self.edits: list[int] = []
        """Each state of the copy whose bits are being flipped."""
        self.highlight = ""
        self.details = False
        self.notice = ""

    # What is there

    @property
    def length(self) -> int:
        """How many items the current view lists."""
        if self.view == "tokens":
            return len(self.session.rows) + len(self.draft)
        return len(self.steps if self.view == "trace" else self.comparison.answers)

    @property
    def cursor(self) -> int:
        return self.cursors[self.view]

    def row(self, index: int) -> Row:
        rows = self.session.rows
        return rows[index] if index < len(rows) else self.draft[index - len(rows)]

    @property
    def original(self) -> Row | Register | None:
        """The selected word, before any flips."""
        if self.orphan or not self.length:
            return self.orphan
        if self.view == "tokens":
            return self.row(self.cursor)
        if self.view == "compare":
            return self.comparison.answers[self.cursor].row
        subject = self.steps[self.cursor].subject
        return (
            Row("", subject, self.session.machine, "other") if isinstance(subject, int) else subject
        )

    @property
    def subject(self) -> Row | Register | None:
        """What the Bits pane shows."""
        row = self.original
        if not (self.edits and isinstance(row, Row)):
            return row
        source: Literal["pasted", "other"] = "pasted" if row.source == "pasted" else "other"
        return Row("", self.edits[-1], row.machine, source)

    @property
    def flipped(self) -> int:
        """A mask of the bits in which the copy differs from the original."""
        row = self.original
        return row.word ^ self.edits[-1] if self.edits and isinstance(row, Row) else 0

    @property
    def selected(self) -> Row:
        """The subject, for commands that need it to be a word."""
        row = self.subject
        if not isinstance(row, Row):
            raise NanvizError("no word is selected; type a value first, such as 42")
        return row

    @property
    def visible_blocks(self) -> int:
        """A trace shows the heap as it stood at the current step."""
        return self.steps[self.cursor].blocks if self.view == "trace" else len(self.session.heap)

    @property
    def selected_block(self) -> int | None:
        if self.view == "trace" and self.steps[self.cursor].phase == "allocate":
            return self.visible_blocks - 1
        row = self.subject
        block = row.meaning.block if isinstance(row, Row) and self.view != "compare" else None
        return self.session.heap.index(block.address) if block else None

    # Changing it

    def enter(self, line: str) -> None:
        entry = self.session.enter(line, self.progress)
        self.preview("")
        self.show_tokens()
        if entry.culprit is not None:
            self.select(entry.culprit)

    def enter_pasted(self, readings: Sequence[Reading]) -> None:
        entry = self.session.enter_pasted(readings)
        self.preview("")
        self.show("tokens", entry.rows.start)

    def preview(self, line: str, at_token: int | None = None) -> None:
        """Show the words of a line that is still being typed."""
        had_draft, self._draft_line = bool(self.draft), line
        self.draft, self.draft_blocks = self.session.runner.preview(line) if line else ([], 0)
        if self.draft:
            self.show_tokens()
            if at_token is not None:
                self.select(len(self.session.rows) + at_token)
        elif had_draft and self.view == "tokens":
            self.show_tokens()

    def switch_engine(self, engine: Engine) -> None:
        """Replay every line under another engine.

        The session that is left is parked, so that a switch back replays only what is new.
        """
        parked = self._parked | {self.session.engine.name: self.session}
        self._parked = {}  # A replay that is cancelled leaves no session half made.
        session = parked.pop(engine.name, None)
        if session is None or session.engine != engine:
            session = Session(engine)
        session.catch_up(self.session, self.progress)
        self.replace_session(session)
        words = sum(len(old.rows) + len(old.heap) for old in parked.values())
        size = sum(old.heap.size for old in parked.values())
        if words <= limits.SESSION_WORDS and size <= limits.SESSION_BYTES:
            self._parked = parked

    def replace_session(self, session: Session) -> None:
        self._parked = {}
        cursor = self.cursors["tokens"]
        was_last = cursor >= len(self.session.rows) - 1
        self.session = session
        self.preview(self._draft_line)
        self.show("tokens", len(session.rows) + len(self.draft) if was_last else cursor)

    def show(self, view: View, cursor: int) -> None:
        self.view = view
        self.select(cursor)

    def show_tokens(self) -> None:
        self.show("tokens", len(self.session.rows) + len(self.draft))

    def select(self, index: int) -> None:
        self.cursors[self.view] = max(0, min(index, self.length - 1))
        self.orphan, self.edits = None, []

    def select_block(self, block: Block) -> None:
        index = self.session.row_pointing_at(block.address)
        self.show("tokens", self.cursors["tokens"] if index is None else index)
        if index is None:
            machine = self.session.machine
            word = machine.layout.box_address(block.address, block.shape.body.kind)
            self.orphan = Row("", word, machine, "other")
