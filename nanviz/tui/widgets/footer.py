"""The bottom line: the keys that matter just now, or the progress of slow work."""

from collections.abc import Sequence

from rich.text import Text
from textual import events

from nanviz.render.lines import bar
from nanviz.tui.commands import EVERY_COMMAND, KEYS
from nanviz.tui.widgets.pane import Hint, Pane

_BAR_WIDTH = 30
_KEYS_BY_LABEL = {key.shown_as: key.keys for key in KEYS} | {
    "^q": "ctrl+q",
    "PgDn": "pagedown",
    "PgUp": "pageup",
    "esc": "escape",
    "tab": "tab",
}


class Footer(Pane):
    _targets: Sequence[tuple[int, str]] = ()

    def draw_hints(self, hints: Sequence[Hint], width: int, last: Sequence[Hint] = ()) -> None:
        """As many of `hints` as leave room for all of `last`."""
        kept = list(hints)
        while kept and sum(len(key + label) + 3 for key, label in (*kept, *last)) > width + 1:
            kept.pop()
        line, targets = Text(), []
        for key, label in (*kept, *last):
            line.append(f" {key} ", "accent").append(f"{label} ", "muted")
            targets.append((len(line), key))
        self._targets = targets
        self.show([line])

    def draw_commands(self, typed: str, width: int) -> None:
        """The commands that start with what has been typed, or the usage of the only one."""
        name, space, _ = typed[1:].lower().partition(" ")
        found = [c for c in EVERY_COMMAND if (c.name == name if space else c.name.startswith(name))]
        if len(found) == 1:
            self.draw_hints((), width, [(f":{found[0].usage}", f" {found[0].help}")])
        else:
            names = [(f":{command.name}", "") for command in found]
            self.draw_hints(names, width, [("tab", "complete"), ("F1", "help")])

    def draw_progress(self, fraction: float) -> None:
        self._targets = ()
        drawn = (f"▕{bar(fraction, _BAR_WIDTH)}▏", "accent")
        cancel = (" esc ", "accent"), ("cancel", "muted")
        self.show([Text.assemble(" Working ", drawn, f" {fraction:4.0%} ", *cancel)])

    def on_click(self, event: events.Click) -> None:
        label = next((key for end, key in self._targets if event.x < end), "")
        if label in _KEYS_BY_LABEL:
            self.app.simulate_key(_KEYS_BY_LABEL[label])
