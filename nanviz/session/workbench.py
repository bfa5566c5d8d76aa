"""What is on screen, without the screen: the session, the current view and the selected word.

The app draws this and nothing else, so a lesson can be checked with no terminal at all.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from nanviz import limits
from nanviz.codec.floats import Zoom
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.explain.step import Register
from nanviz.memory.blocks import Block
from nanviz.memory.heap import Heap, Moment
from nanviz.memory.rows import Row
from nanviz.pasted.spellings import Reading
from nanviz.progress import Progress
from nanviz.session.origin import Keyboard, LineSource
from nanviz.session.session import Session
from nanviz.session.views import TokensView, View

HIDEABLE = ("tokens", "bits", "heap", "repl", "punctuation", "problems")


class Workbench:
    def __init__(self, engine: Engine | None = None) -> None:
        self.hidden: set[str] = set()
        """Those of `HIDEABLE` that are not to be drawn."""
        self.tokens = TokensView(Session(engine or find_engine()), self.hidden)
        self.view: View = self.tokens
        self.progress = Progress()
        self.origin: LineSource = Keyboard()
        self.orphan: Row | None = None
        """A pointer to the selected block, if no row points there."""
        self.edits: list[int] = []
        """Each state of the copy whose bits are being flipped."""
        self.highlight = ""
        self.details = False
        self.in_words = False
        """Whether the heap is drawn word by word, and not as boxes."""
        self.zoom: Zoom | None = None
        """That of the number line. With none, it is drawn only where it is the point."""
        self.notice = ""
        self.dump = ""
        """The text of someone else's heap, which is kept beside the session."""
        self.resets = 0
        """How often the user has asked for every line to be forgotten."""
        self.carried: dict[str, Engine] = {}
        """The engines that came as text and have no file, by the name that brings each back."""
        self._parked: dict[str, Session] = {}
        self._notes_given: set[str] = set()

    def take_note(self) -> str:
        """The engine's note, unless it has been given already."""
        note = self.session.engine.note
        is_new = note not in self._notes_given
        self._notes_given.add(note)
        return note if is_new else ""

    # What is there

    @property
    def session(self) -> Session:
        return self.tokens.session

    @property
    def original(self) -> Row | Register | None:
        """The selected word, before any flips."""
        return self.orphan or self.view.subject

    @property
    def subject(self) -> Row | Register | None:
        """What the Bits pane shows."""
        row = self.original
        if self.edits and isinstance(row, Register):
            why = f"A copy of these raw bits, which now come to {self.edits[-1]:,}."
            return row._replace(bits=self.edits[-1], why=why)
        if not (self.edits and isinstance(row, Row)):
            return row
        return row.with_word(self.edits[-1])

    @property
    def flipped(self) -> int:
        """A mask of the bits in which the copy differs from the original."""
        row = self.original
        return (row.word ^ self.edits[-1]) if self.edits and isinstance(row, Row) else 0

    @property
    def selected(self) -> Row:
        """The subject, for commands that need it to be a word."""
        row = self.subject
        if not isinstance(row, Row):
            raise NanvizError("no word is selected; type a value first, such as 42")
        return row

    @property
    def moment(self) -> Moment:
        """What the Heap pane lists."""
        return self.view.moment(self.original)

    @property
    def heap(self) -> Heap:
        return self.moment.heap

    @property
    def selected_block(self) -> int | None:
        return self.view.selected_block(self.subject)

    # Entering lines

    @contextmanager
    def reading(self, origin: LineSource) -> Iterator[None]:
        """Lines that are entered meanwhile come from a file or a paste, not from the user."""
        before, self.origin = self.origin, origin
        try:
            yield
        finally:
            self.origin = before

    def enter(self, line: str) -> None:
        entry = self.session.enter(line, self.progress, self.origin.format)
        self.tokens.set_draft("")
        self.select_token(self.tokens.length if entry.culprit is None else entry.culprit)

    def enter_pasted(self, readings: Sequence[Reading]) -> None:
        entry = self.session.enter_pasted(readings)
        self.tokens.set_draft("")
        self.select_token(entry.rows.start)

    def preview(self, line: str, at_token: int | None = None) -> None:
        """Show the words of a line that is still being typed, and select one, or else the last."""
        tokens, had_draft = self.tokens, bool(self.tokens.draft)
        tokens.set_draft(line)
        if tokens.draft:
            self.select_token(
                tokens.length if at_token is None else len(self.session.rows) + at_token
            )
        elif had_draft:
            tokens.select(tokens.length)
            if self.view is tokens or self.view.stays_open:
                self.select_token(tokens.cursor)

    def switch_engine(self, engine: Engine) -> None:
        """Replay every line under another engine, and keep the view open.

        The session that is left is parked, so that a switch back replays only what is new.
        """
        parked = self._parked | {self.session.engine.name: self.session}
        self._parked = {}  # A replay that is cancelled leaves no session half made.
        session = parked.pop(engine.name, None)
        if session is None or session.engine != engine:
            session = Session(engine)
        session.catch_up(self.session, self.progress)
        view = self.view
        self.replace_session(session)
        self.open(view.replayed(self.tokens))
        if self.view is not self.tokens:
            self.view.identity = view.identity
        held = [old.runner.blocks_held for old in parked.values()]
        words = sum(len(old.rows) for old in parked.values()) + sum(blocks for blocks, _ in held)
        size = sum(size for _, size in held)
        if words <= limits.SESSION_WORDS and size <= limits.SESSION_BYTES:
            self._parked = parked

    def replace_session(self, session: Session) -> None:
        """Go to the new session's tokens, with the same draft and the same one selected."""
        old, new = self.tokens, TokensView(session, self.hidden)
        new.identity = old.identity
        new.set_draft(old.draft_line)
        was_last = old.cursor >= len(old.session.rows) - 1
        new.select(new.length if was_last else old.cursor)
        self.tokens, self._parked = new, {}
        self.open(new)

    # Selecting. Each of these drops the copy whose bits were being flipped.

    def open(self, view: View) -> None:
        self.view = view
        self._drop_copy()

    def select(self, index: int) -> None:
        self.view.select(index)
        self._drop_copy()

    def move(self, by: int) -> None:
        self.view.move(by)
        self._drop_copy()

    def select_token(self, index: int) -> None:
        self.tokens.select(index)
        self.view.catch_up()
        self.open(self.view if self.view.stays_open else self.tokens)

    def select_block(self, block: Block, heap: Heap) -> None:
        """Select the row that made it, or else a pointer to it that no row has."""
        index = self.session.row_pointing_at(heap, block.address)
        self.select_token(self.tokens.cursor if index is None else index)
        self.view.show_block(block)
        row = self.original
        is_shown = isinstance(row, Row) and row.meaning.address == block.address
        # An old row would show the heap as it was before a later store.
        if not (is_shown and self.moment == heap.now):
            word = heap.engine.point_at(block.shape, block.address)
            self.orphan = None if word is None else Row("", word, heap.engine, heap.now, "other")

    def _drop_copy(self) -> None:
        self.orphan, self.edits = None, []
