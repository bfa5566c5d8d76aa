"""What a `:` command is, and how a line is taken for one."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Generic, NamedTuple, TypeVar

from nanviz.errors import NanvizError
from nanviz.wording import clip

Target = TypeVar("Target")

_SYNONYMS = {"q": ["quit"], "exit": ["quit"], "clear": ["reset"], "w": ["save"], "?": ["help"]}


class Command(NamedTuple, Generic[Target]):
    usage: str
    help: str
    run: Callable[[Target, str], None]
    choices: tuple[str, ...] = ()
    """Arguments to offer as completions."""

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    def __call__(self, target: Target, argument: str) -> None:
        placeholder = self.usage.partition(" ")[2]
        required = placeholder and not placeholder.startswith("[")
        if (required and not argument) or (argument and not placeholder):
            raise NanvizError(f"write :{self.usage}")
        self.run(target, argument)


def split_command(line: str) -> tuple[str, str] | None:
    """The name and argument of a line that starts with a colon."""
    found = re.fullmatch(r"[\s\ufeff]*:\s*(\S*)(.*)", line, re.DOTALL)
    return (found[1].lower(), found[2].strip()) if found else None


def unknown_command(name: str, known: Iterable[str]) -> NanvizError:
    near = _SYNONYMS.get(name) or get_close_matches(name[:20], list(known), n=1, cutoff=0.7)
    advice = f"did you mean :{near[0]}?" if near else ":help lists them"
    if name in ("open", "export"):
        advice = f"run nanviz {name} from the shell"
    return NanvizError(f"there is no command :{clip(name)}; {advice}")
