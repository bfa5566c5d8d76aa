"""The top pane. It lists the tokens, or a trace's steps, or every engine's answer."""

from rich.text import Text
from textual.geometry import Size

from nanviz.render.comparison import compare_table
from nanviz.render.lines import heading
from nanviz.render.tokens import token_table
from nanviz.render.trace import step_line
from nanviz.session.workbench import Workbench
from nanviz.tui.desk import Desk
from nanviz.tui.widgets.list_pane import ListPane

_EXAMPLES = (
    ("(+ 8 -8 .1234)", "every token becomes one 64-bit word"),
    ("(+ 2147483647 1)", "an int32 overflows; F3 steps through it"),
    (":compare (sum 1 1000)", "count allocations in eleven engines"),
    (":decode 0x7ff900000000002a", "or paste from gdb"),
)


class WordsPane(ListPane):
    HINTS = (("↑↓", "select"), ("F3", "trace"), ("F4", "compare"), ("^y", "copy"))

    def needs(self, bench: Workbench) -> int:
        return bench.length + 2

    def draw(self, desk: Desk, size: Size) -> None:
        bench = desk.bench
        self.first_item_line = 1 if bench.view == "trace" else 2
        cursor = None if bench.orphan else bench.cursor
        shown = self.window(bench.length, size.height - self.first_item_line, cursor, bench.view)
        selected = None if cursor is None else cursor - shown.start
        title, status = "Tokens", f"nanviz · {bench.session.engine.name}"
        if bench.view == "trace":
            title = f"Trace of {bench.traced_line}"
            status = f"step {bench.cursor + 1} of {bench.length} · {bench.session.engine.name}"
            lines = [step_line(bench.steps[i], i + 1, size.width, i == cursor) for i in shown]
            if desk.player and desk.player.page.asks:
                # The steps to come would give the prediction away.
                del lines[max(0, bench.cursor + 1 - shown.start) :]
        elif bench.view == "compare":
            title, status = f"Compare {bench.comparison.subject}", "every engine"
            header, *answers = compare_table(bench.comparison.answers, size.width, cursor)
            lines = [header, *answers[shown.start : shown.stop]]
        elif shown:
            first_draft = len(bench.session.rows) - shown.start
            lines = token_table([bench.row(i) for i in shown], size.width, selected, first_draft)
        else:
            lines = [] if desk.player else _welcome()
        items = self.highlighted(lines[self.first_item_line - 1 :], cursor if shown else None)
        self.with_thumb(items, bench.length, size)
        self.show([heading(title, status, size.width, self.has_focus), *lines])

    def choose(self, index: int) -> None:
        self.post_message(self.Moved(lambda bench: bench.select(index)))

    def action_move(self, by: int) -> None:
        self.post_message(self.Moved(lambda bench: bench.select(bench.cursor + by)))


def _welcome() -> list[Text]:
    return [
        Text.assemble(
            ("  See how dynamic languages pack values into 64 bits.", "strong"), " Type:"
        ),
        Text(),
        *(Text.assemble((f"    {line:<29}", "payload"), (why, "muted")) for line, why in _EXAMPLES),
        Text(),
        Text.assemble("  New to NaN boxing? ", ("F5", "accent"), " opens seven short lessons."),
    ]
