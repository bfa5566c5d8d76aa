"""All 64 bits of the selected word, why they mean what they do, and a cursor to flip them."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size

from nanviz.codec.word import WORD_BITS, hex_word
from nanviz.memory.rows import Row
from nanviz.render.diagram import Marks, bit_columns, diagram
from nanviz.render.lines import heading, plain, wrap
from nanviz.render.trace import is_cut
from nanviz.render.word import detail_lines, register_lines, word_lines, word_name, word_status
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import Pane
from nanviz.vm.trace import Register

_BITS_LINE = 2


class BitsPane(Pane, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(1)"),
        Binding("right", "move(-1)"),
        Binding("shift+left,ctrl+left", "move(8)"),
        Binding("shift+right,ctrl+right", "move(-8)"),
        Binding("home", f"move({WORD_BITS})"),
        Binding("end", f"move({-WORD_BITS})"),
        Binding("space,enter", "flip"),
        Binding("n", "command(':next')"),
        Binding("p", "command(':previous')"),
        Binding("u,backspace", "command(':undo')"),
        Binding("up", "command(':up')"),
        Binding("down", "command(':down')"),
    ]
    HINTS = (
        ("←→", "bit"),
        ("space", "flip"),
        ("n/p", "next/prev double"),
        ("u", "undo"),
        ("F6", "details"),
    )

    cursor = WORD_BITS - 1
    _subject: Row | Register | None = None

    def content(self, bench: Workbench, width: int, details: bool) -> list[Text]:
        """The heading and every line, however many there is room for."""
        subject = bench.subject
        if subject != self._subject:
            self._subject, self.top = subject, 0
        if isinstance(subject, Register):
            title, status = f"Bits of {subject.name}", hex_word(subject.bits)
            lines = register_lines(subject, width)
        elif isinstance(subject, Row):
            name = word_name(subject)
            if bench.edits and isinstance(bench.original, Row):
                name = f"a copy of {word_name(bench.original)}"
            title, status = f"Bits of {name}", word_status(subject, name)
            if bench.view == "compare":
                title += f" in {subject.machine.engine.name}"
            marks = Marks(bench.flipped, self.cursor if self.has_focus else None, bench.highlight)
            lines = word_lines(subject, width, marks) + (
                detail_lines(subject, width) if details else []
            )
        else:
            title, status, lines = "Bits", "", _no_word(bench, width)
        if bench.view == "trace" and is_cut(step := bench.steps[bench.cursor], width):
            lines += wrap(plain(f"This step: {step.text}", "accent"), width)
        return [heading(title, status, width, self.has_focus), *lines]

    def draw(self, content: list[Text], size: Size) -> None:
        title, *lines = content
        if len(content) > size.height:
            lines = [line for line in lines if line]
        shown = self.window(len(lines), size.height - 1)
        self.show([title, *self.with_thumb(lines[shown.start : shown.stop], len(lines), size)])

    def action_move(self, by: int) -> None:
        self.cursor = max(0, min(WORD_BITS - 1, self.cursor + by))
        self.post_message(self.Moved())

    def action_flip(self) -> None:
        self.action_command(f":flip {self.cursor}")

    def on_click(self, event: events.Click) -> None:
        if isinstance(self._subject, Row) and event.y + self.top == _BITS_LINE:
            bits = {column: bit for bit, column in bit_columns(self._subject.fields).items()}
            if event.x in bits:
                self.cursor = bits[event.x]
                self.action_flip()


def _no_word(bench: Workbench, width: int) -> list[Text]:
    if bench.view == "compare" and (failure := bench.comparison.answers[bench.cursor].failure):
        return wrap(plain(str(failure), "error"), width)
    machine = bench.session.machine
    fields = machine.layout.fields(machine.constant_words["true"])
    note = f"One word of {machine.engine.name}, waiting for a value."
    return [*diagram(fields, blank="·"), *wrap(plain(note, "muted"), width)]
