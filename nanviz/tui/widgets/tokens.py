"""Every token's word. With none yet, it says how to begin."""

from rich.text import Text

from nanviz.render.tokens import token_table
from nanviz.session.views import TokensView
from nanviz.session.workbench import Workbench
from nanviz.tui.widgets.pane import Sheet, ViewPane

_WAYS_IN = {
    "Curious?": (
        ("(+ 8 -8 .1234)", "type it: each token is one word"),
        ("(+ 2147483647 1)", "an overflow; F3 steps through it"),
    ),
    "Teaching?": (
        ("F5", "lessons to project, and a quiz"),
        (":compare (sum 1 1000)", "what each engine allocates"),
    ),
    "Writing a VM?": (
        (":decode 0x7ff900000000002a", "or paste from gdb or lldb"),
        (":edit", "your layout, live as you change it"),
    ),
}


class TokensPane(ViewPane[TokensView]):
    VIEW = TokensView

    def sheet(self, width: int) -> Sheet:
        view = self.view
        status = f"nanviz · {view.session.engine.name}"
        status += " · faulty" if view.session.warning and not self.state.is_asking else ""
        if not view.length:
            return Sheet.of("Tokens", status, [] if self.state.player else _welcome())
        listed, cursor = view.listed, None if self.state.bench.orphan else view.line

        def lines(shown: range) -> list[Text]:
            rows = [view.row(listed[line]) for line in shown]
            selected = None if cursor is None else cursor - shown.start
            first_draft = len(listed) - len(view.draft) - shown.start
            return token_table(rows, width, selected, first_draft) if rows else []

        return Sheet("Tokens", status, len(listed), lines, header_rows=1, cursor=cursor)

    def select(self, bench: Workbench, line: int) -> None:
        bench.move(line - bench.tokens.line)


def _welcome() -> list[Text]:
    lines = [Text.assemble(("  See how dynamic languages pack values into 64 bits.", "strong"))]
    lines.append(Text())
    for who, examples in _WAYS_IN.items():
        for index, (line, why) in enumerate(examples):
            lead = "" if index else who
            lines.append(
                Text.assemble(
                    (f"  {lead:<15}", "accent"), (f"{line:<28}", "payload"), (why, "muted")
                )
            )
    return lines
