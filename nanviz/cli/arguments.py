"""Reads a call: sorts its words into flags and values, and refuses what does not go together."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from itertools import pairwise

from nanviz.cli.flags import add_commands, bare_parser, engine_name

_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9.]|inf|nan)", re.IGNORECASE)
_ONE_VALUE_ONLY = ("open", "repl", "export", "mark")
_ABOUT_ONE_ENGINE = ("map", "header")


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Positional arguments end up in `values`, wherever they stood among the flags."""
    parser = bare_parser()
    if argv:  # Declaring the commands would delay the app's first frame.
        add_commands(parser, argv[0])
    end = argv.index("--") if "--" in argv else len(argv)
    # argparse never takes a word for a flag if it starts with a space.
    words = [
        " " + word if _NEGATIVE_NUMBER.match(word) or before == "--cflags" else word
        for before, word in pairwise(["", *argv[:end]])
    ]
    arguments, extra = parser.parse_known_args(words + [" " + word for word in argv[end + 1 :]])
    stray = [word for word in extra if word.startswith("-") and word != "-"]
    if stray or (extra and "values" not in arguments):
        parser.error(f"unrecognized arguments: {' '.join(stray or extra)}")
    values, as_typed = [*getattr(arguments, "values", ()), *extra], set(argv)
    arguments.values = [word if word in as_typed else word[1:] for word in values]
    if len(values) > 1 and arguments.command in _ONE_VALUE_ONLY:
        parser.error(f"{arguments.command} takes one argument; put it in quotes if it has spaces")
    is_whole = (text.strip()[:1] + text.strip()[-1:] == "()" for text in values[:-1])
    if arguments.command == "compare" and not all(is_whole):
        parser.error("compare takes one argument; put it in quotes if it has spaces")
    if arguments.command in _ABOUT_ONE_ENGINE:
        first, *others = _named_engines(parser, arguments) or [""]
        if others:
            parser.error(f"{arguments.command} takes one engine: a name, or a .toml file")
        arguments.engine = first or None
    if arguments.command == "check":
        arguments.values = _named_engines(parser, arguments)
        if not arguments.values:  # A script must not prove the wrong one sound.
            parser.error("check takes an engine: a name, or a .toml file")
    if arguments.round != "even" and not arguments.takes_round:
        parser.error(f"{arguments.command} does not take --round")
    return arguments


def _named_engines(parser: ArgumentParser, arguments: Namespace) -> list[str]:
    """A command that is about engines takes them as its arguments, or one from --engine."""
    if arguments.engine and set(arguments.values) - {arguments.engine}:
        parser.error(f"{arguments.command} takes --engine or an argument, not both")
    names = dict.fromkeys([*arguments.values, *filter(None, [arguments.engine])])
    try:
        return [engine_name(name) for name in names]
    except ArgumentTypeError as error:
        parser.error(str(error))
