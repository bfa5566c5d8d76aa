"""Keys, commands and operators, drawn from the tables that define them."""

import textwrap
from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from nanviz.render.lines import heading
from nanviz.syntax.parser import USAGE
from nanviz.tui.commands import EVERY_COMMAND, KEYS
from nanviz.tui.painter import Painter
from nanviz.tui.widgets.bits import BitsPane
from nanviz.tui.widgets.footer import Footer
from nanviz.tui.widgets.pane import Pane

_TERM_WIDTH = 20
_TYPING = (
    ("8 -8 .1234 hello", "each token is boxed as you type, and kept on Enter"),
    ('"two words" 5n', "one string; an exact integer, a bignum if it must be"),
    ("(+ 1 (* 2 3))", "a line that starts with an operator is evaluated too"),
    (
        "operators",
        "  ".join(f"({name} {usage})".replace(" ", "\xa0") for name, usage in USAGE.items()),
    ),
)
_OTHER_KEYS = (
    ("tab", "next pane (:pane), or complete a command"),
    ("↑ ↓", "history at the prompt, and the selection in a pane"),
    ("PgDn PgUp", "turn a lesson's pages (:forward, :back), or else scroll"),
    ("esc", "back to the tokens and the prompt (:tokens); cancel slow work"),
    ("^q ^c ^d", "quit (:quit)"),
    ("in the Bits pane", ", ".join(" ".join(hint) for hint in BitsPane.HINTS) + "; or click a bit"),
)


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown,space", "page(1)"),
        Binding("escape,q,f1,enter", "dismiss"),
    ]

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.pane, self.footer = Pane(painter), Footer(painter)

    def compose(self) -> ComposeResult:
        yield from (self.pane, self.footer)

    def on_resize(self) -> None:
        self.on_pane_moved()

    def on_pane_moved(self) -> None:
        size = self.app.size
        lines = help_lines(size.width)
        shown = self.pane.window(len(lines), size.height - 2)
        body = self.pane.with_thumb(lines[shown.start : shown.stop], len(lines), size)
        self.pane.show([heading("Help", "nanviz", size.width, active=True), *body])
        self.footer.draw_hints([("↑↓", "scroll"), ("PgDn", "more"), ("esc", "close")], size.width)

    def action_scroll(self, rows: int) -> None:
        self.pane.scroll_by(rows)

    def action_page(self, pages: int) -> None:
        self.pane.page(pages)


def help_lines(width: int) -> list[Text]:
    does = {f":{command.name}": command.help for command in EVERY_COMMAND}
    keys = [(key.shown_as, f"{does[key.command]} ({key.command})") for key in KEYS]
    return [
        *_section("Typing", _TYPING, width),
        *_section("Keys", [*keys, *_OTHER_KEYS], width),
        *_section("Commands", [(f":{c.usage}", c.help) for c in EVERY_COMMAND], width),
    ]


def _section(title: str, items: Iterable[tuple[str, str]], width: int) -> list[Text]:
    lines = [Text.assemble((f" {title}", "strong"))]
    for term, description in items:
        # Unlike Rich's wrapping, textwrap respects a no-break space.
        for index, part in enumerate(textwrap.wrap(description, max(1, width - _TERM_WIDTH - 4))):
            lead = "" if index else term
            lines.append(Text.assemble((f"  {lead:<{_TERM_WIDTH}}", "payload"), part))
    return [*lines, Text()]
