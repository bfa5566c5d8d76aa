"""Every bit of the selected word, why they mean what they do, and a cursor to flip them."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.geometry import Size

from nanviz.codec.word import Field, hex_word
from nanviz.explain.diagram import LINES_TO_A_HALF, Marks, bit_places, halves
from nanviz.explain.step import Register
from nanviz.explain.word import word_name, word_status
from nanviz.memory.rows import Row
from nanviz.render.diagram import diagram
from nanviz.render.lines import plain, wrap
from nanviz.render.word import detail_lines, place_lines, register_lines, word_lines
from nanviz.session.views import CompareView
from nanviz.tui.arrangement import DETAILS_HEIGHT
from nanviz.tui.keys import BITS_KEYS, FAR
from nanviz.tui.widgets.pane import Pane, Sheet


class BitsPane(Pane, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [*BITS_KEYS]

    _cursor = FAR
    _fields: tuple[Field, ...] = ()
    """Those of the word on show, if it is one that can be flipped."""

    @property
    def cursor(self) -> int:
        return min(self._cursor, self._top_bit)

    @property
    def diagram_rows(self) -> int:
        """The heading and the diagram, which is taller for a wide word."""
        return 1 + LINES_TO_A_HALF * len(halves(self._fields or self._blank_fields()))

    def sheet(self, width: int, details: bool, notes: list[Text], large_line: bool) -> Sheet:
        subject, zoom = self.state.bench.subject, self.state.bench.zoom
        self._fields = subject.fields if isinstance(subject, Row) else ()
        if isinstance(subject, Register):
            title, status = (
                f"Bits of {subject.name}",
                "" if subject.board else hex_word(subject.bits, subject.spans[0][1] + 1),
            )
            lines = register_lines(subject, width, zoom)
        elif isinstance(subject, Row):
            title, status = self._heading(subject)
            lines = word_lines(subject, width, self._marks())
            has_room = details and self.app.size.height >= DETAILS_HEIGHT
            if "line" not in self.state.bench.hidden:
                lines += place_lines(subject, width, zoom, if_rounded=has_room, large=large_line)
            lines += detail_lines(subject, width) if details else []
        else:
            title, status, lines = "Bits", "", [] if notes else self._blank_lines(width)
        return Sheet.of(title, status, lines + notes, topic=subject)

    def draw(self, sheet: Sheet, size: Size) -> None:
        """Blank lines are the first to go when rows are short."""
        if sheet.rows > size.height:
            lines = [line for line in sheet.lines(range(sheet.length)) if line]
            sheet = Sheet.of(sheet.title, sheet.status, lines, sheet.topic)
        super().draw(sheet, size)

    def action_move(self, by: int) -> None:
        self._cursor = max(0, min(self._top_bit, self.cursor + by))
        self.post_message(self.Moved())

    def action_flip(self) -> None:
        self.post_message(self.Typed(f":flip {self.cursor}"))

    def on_click(self, event: events.Click) -> None:
        clicked = (event.x, self.line_at(event.y))
        for bit, place in bit_places(self._fields).items() if self._fields else ():
            if place == clicked:
                self._cursor = bit
                self.action_flip()

    @property
    def _top_bit(self) -> int:
        return (self._fields or self._blank_fields())[0].high

    def _marks(self) -> Marks:
        bench = self.state.bench
        return Marks(bench.flipped, self.cursor if self.is_current else None, bench.highlight)

    def _heading(self, row: Row) -> tuple[str, str]:
        bench, name = self.state.bench, word_name(row)
        if bench.edits and isinstance(bench.original, Row):
            name = f"a copy of {word_name(bench.original)}"
        where = f" in {row.engine.name}" if isinstance(bench.view, CompareView) else ""
        return f"Bits of {name}{where}", word_status(row, name)

    def _blank_fields(self) -> tuple[Field, ...]:
        engine = self.state.bench.session.engine
        layout = engine.layout
        # A word that is all one field, as some constants are, would show nothing of the layout.
        words = (engine.constants.get("true", 0), *(case.test.match for case in layout.cases))
        parted = (fields for fields in map(layout.fields, words) if len(fields) > 1)
        return next(parted, layout.fields(0))

    def _blank_lines(self, width: int) -> list[Text]:
        note = f"One word of {self.state.bench.session.engine.name}, waiting for a value."
        return [*diagram(self._blank_fields(), blank="·"), *wrap(plain(note, "muted"), width)]
