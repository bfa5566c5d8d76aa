"""What `nanviz --help` says: the commands, grouped by who needs them, with examples."""

from collections.abc import Mapping
from typing import NamedTuple


class Group(NamedTuple):
    title: str
    commands: tuple[str, ...]
    examples: tuple[str, ...]


GROUPS = (
    Group(
        "To learn",
        ("lesson", "quiz", "box", "eval", "compare", "values", "open", "repl"),
        ("lesson doubles", "eval --trace '(+ 2147483647 1)'", "box --engine binary32 0.1"),
    ),
    Group(
        "To teach",
        ("worksheet", "export", "site"),
        ("worksheet --kinds box,decode -o sheet.html", "export boxing --student -o class.html"),
    ),
    Group(
        "To design an engine",
        ("engines", "check", "map", "header"),
        ("engines --show ghuloum > mine.toml", "check mine.toml"),
    ),
    Group(
        "To debug one",
        ("decode", "annotate", "debugger"),
        ("decode --engine all 0xfffe00000000002a", "annotate --engine ruby crash.log"),
    ),
)


def overview(helps: Mapping[str, str]) -> str:
    """`helps` has a line on each command."""
    lines = [
        "See how dynamic languages pack values into 64 bits. With no command, nanviz",
        "opens its app, or reads lines from a pipe. `nanviz COMMAND --help` says more.",
    ]
    for group in GROUPS:
        lines += ["", f"{group.title}:"]
        lines += [f"  {command:<11}{helps[command]}" for command in group.commands]
        lines += ["  examples:"]
        lines += [f"    nanviz {example}" for example in group.examples]
    return "\n".join(lines)
