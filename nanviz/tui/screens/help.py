"""Keys, commands and operators, drawn from the tables that define them."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from nanviz.session.commands import Command
from nanviz.syntax.parser import USAGE
from nanviz.tui import keys
from nanviz.tui.host import Host
from nanviz.tui.screens.dialog import TextScreen
from nanviz.tui.widgets.footer import KeyFooter
from nanviz.tui.widgets.view_panes import VIEW_PANES

_TERM_WIDTH = 20
_OPERATORS = (f"({name} {usage})".replace(" ", "\xa0") for name, usage in USAGE.items())
_TYPING = (
    ("8 -8 .1234 hello", "each token becomes a word as you type, and kept on Enter"),
    ('"two words" 5n', "one string; an exact integer, a bignum if it must be"),
    ("(+ 1 (* 2 3))", "a line that starts with an operator is evaluated too"),
    ("operators", "  ".join(_OPERATORS)),
)


class HelpScreen(TextScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [*keys.HELP_KEYS]

    def __init__(self, commands: Sequence[Command[Any]], host: Host) -> None:
        super().__init__()
        self._commands, self._host = commands, host

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyFooter()

    def draw(self) -> None:
        sections = {
            "Typing": _TYPING,
            "Keys": self._explain([*keys.MAIN_KEYS, *keys.APP_KEYS]),
            "At the prompt": self._explain(keys.PROMPT_KEYS),
            "In Bits": self._explain(keys.BITS_KEYS),
            "In a list": self._explain(keys.LIST_KEYS),
            **{
                f"In :{pane.VIEW.name}" + f" ({pane.FORM})" * bool(pane.FORM): self._explain(
                    pane.BINDINGS
                )
                for pane in VIEW_PANES
            },
            "Commands": [(f":{command.usage}", command.help) for command in self._commands],
        }
        width = self.app.size.width
        texts = [_section(title, rows, width) for title, rows in sections.items() if rows]
        self.heading.show("Help", "nanviz")
        self.text.update(Text("\n\n").join(texts))

    def _explain(self, bindings: Iterable[BindingType]) -> list[tuple[str, str]]:
        does = {f":{c.name}": f"{c.help} (:{c.name})" for c in self._commands}
        rows = []
        for binding in bindings:
            if isinstance(binding, Binding) and self._is_offered(binding):
                text = binding.tooltip or does.get(keys.command_of(binding.action))
                rows += [(self.app.get_key_display(binding), text)] if text else []
        return rows

    def _is_offered(self, binding: Binding) -> bool:
        is_allowed = self._host.has_shell or not binding.action.endswith("quit")
        return is_allowed and binding.key not in self._host.taken_keys


def _section(title: str, rows: Iterable[tuple[str, str]], width: int) -> Text:
    section = Text.assemble((f" {title}", "strong"))
    for term, description in rows:
        # Unlike Rich's wrapping, textwrap respects a no-break space.
        for index, part in enumerate(textwrap.wrap(description, max(1, width - _TERM_WIDTH - 4))):
            lead = "" if index else term
            section.append(f"\n  {lead:<{_TERM_WIDTH}}", "payload").append(part)
    return section
