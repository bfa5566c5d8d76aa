"""The bottom line: the keys that matter just now, or what covers them for a while."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, Static

from nanviz.render.lines import bar
from nanviz.session.commands import Command
from nanviz.tui.internals import FooterKey

_BAR_WIDTH = 30
_ALWAYS_OFFERED = ("tab", "ctrl+q")


class KeyFooter(Footer):
    """Textual's footer, but it leaves out whole keys where it would cut one short."""

    def __init__(self, taken_keys: Sequence[str] = ()) -> None:
        super().__init__(show_command_palette=False)
        self._taken_keys = taken_keys
        self._offered: list[Binding] = []

    def compose(self) -> ComposeResult:
        self._offered = self._choose()
        for binding in self._offered:
            display = self.app.get_key_display(binding)
            key = FooterKey(binding.key, display, binding.description, binding.action)
            key.set_reactive(FooterKey.compact, False)
            yield key

    def bindings_changed(self, screen: Screen[Any]) -> None:
        """Making the keys again is slow, so do it only if they have changed."""
        if self.is_attached and self._choose() != self._offered:
            self.refresh(recompose=True)

    def on_resize(self) -> None:
        self.bindings_changed(self.screen)

    def _choose(self) -> list[Binding]:
        by_action: dict[str, Binding] = {}
        for _, binding, *_ in self.screen.active_bindings.values():
            if binding.show and binding.key not in self._taken_keys:
                by_action.setdefault(binding.action, binding)
        keys = list(by_action.values())
        keys.sort(key=lambda key: (key.key != "pagedown", key.key in _ALWAYS_OFFERED))
        for key in reversed(keys.copy()):
            fits = sum(map(self._width, keys)) <= self.app.size.width + 1
            if not fits and key.key not in _ALWAYS_OFFERED:
                keys.remove(key)
        return keys

    def _width(self, key: Binding) -> int:
        return len(f" {self.app.get_key_display(key)} {key.description} ")


class StatusLine(Static):
    """Covers the footer with the progress of slow work, or with the commands that match."""

    def __init__(self, can_complete: bool) -> None:
        super().__init__()
        self._can_complete = can_complete

    def show_progress(self, fraction: float) -> None:
        drawn = (f"▕{bar(fraction, _BAR_WIDTH)}▏", "accent")
        cancel = (" esc ", "accent"), ("cancel", "muted")
        self._show(Text.assemble(" Working ", drawn, f" {fraction:4.0%} ", *cancel))

    def show_commands(self, typed: str, commands: Sequence[Command[Any]], width: int) -> None:
        """The commands that start with what has been typed, or the usage of the only one."""
        if not typed.startswith(":"):
            self.display = False
            return
        name, space, _ = typed[1:].lower().partition(" ")
        found = [c for c in commands if (c.name == name if space else c.name.startswith(name))]
        if len(found) == 1:
            self._show(Text.assemble((f" :{found[0].usage}  ", "accent"), (found[0].help, "muted")))
            return
        hints = Text(" ")
        if self._can_complete:
            hints.append("tab ", "accent").append("complete  ", "muted")
        hints.append("F1 ", "accent").append("help", "muted")
        names = ""
        for command in found:
            if len(names) + len(command.name) + len(hints) + 3 > width:
                break
            names += f" :{command.name} "
        self._show(Text.assemble((names, "accent"), hints))

    def _show(self, line: Text) -> None:
        self.display = True
        self.update(line, layout=False)
