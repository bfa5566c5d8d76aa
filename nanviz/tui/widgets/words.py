"""The heap word by word."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from nanviz.explain.heap.scene import Frame
from nanviz.explain.heap.words import heading_lines, word_lines
from nanviz.render.lines import from_runs, plain, wrap
from nanviz.render.memory_map import EMPTY, NO_OBJECTS
from nanviz.session.words_view import WordsView
from nanviz.tui.keys import WORDS_KEYS
from nanviz.tui.widgets.pane import Sheet, ViewPane


class WordsPane(ViewPane[WordsView]):
    BINDINGS: ClassVar[list[BindingType]] = [*WORDS_KEYS]
    VIEW = WordsView
    FORM = "words"
    TALL_ROWS = 13

    def sheet(self, width: int) -> Sheet:
        view, scene = self.view, self.view.scene
        if not view.length:
            nothing = EMPTY if scene.heap.is_own else NO_OBJECTS
            return Sheet.of("Memory", view.boxes.summary, [plain(nothing, "muted")])

        def lines(shown: range) -> list[Text]:
            room = width - 1  # The scrollbar takes a column.
            spots = [scene.strip[line] for line in shown]
            words = word_lines(Frame(scene), spots, room, view.cursor - shown.start)
            return list(map(from_runs, heading_lines(scene, room) + words))

        spot = scene.strip[view.cursor]
        sheet = Sheet("Memory", view.boxes.summary, view.length, lines, 2, view.cursor)
        return sheet._replace(ahead=spot.lines - 1 - spot.line)

    def notes(self, width: int) -> list[Text]:
        view = self.view
        if edits := self.state.bench.edits:
            note = view.note_on_copy(edits[-1])
            return wrap(plain(note, "accent"), width) if note else []
        role = "error" if view.spot and view.spot.address in view.scene.problems else "muted"
        return wrap(plain(view.note, role), width) if view.note else []
