"""The commands and their flags."""

import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from nanviz import __version__
from nanviz.classroom import KINDS
from nanviz.cli.overview import overview
from nanviz.codec.built_in import built_in_name, index
from nanviz.codec.floats import MODES, ZOOMS
from nanviz.definition.catalogue import UnknownEngineError, is_path
from nanviz.wording import inert

MOST_QUESTIONS = 1000


def _question_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_QUESTIONS:
        raise ArgumentTypeError(f"must be a number from 1 to {MOST_QUESTIONS}")
    return int(text)


def _kinds(text: str) -> tuple[str, ...]:
    """A kind may be cut short, as `round` is, if it still means only one."""
    kinds: list[str] = []
    for name in text.lower().replace(",", " ").split() or [text]:
        meant = [kind for kind in KINDS if kind.startswith(name)]
        if len(meant) != 1 and name != "all":
            raise ArgumentTypeError(f"choose from {', '.join(KINDS)} or all, not {inert(name)!r}")
        kinds += KINDS if name == "all" else meant
    return tuple(dict.fromkeys(kinds))


def _engine_name(text: str) -> str:
    """A name is checked here, and a file when the command reads it."""
    name = text if is_path(text) else built_in_name(text)
    if name is None:
        raise ArgumentTypeError(str(UnknownEngineError(inert(text))))
    return name


def _engine_or_all(text: str) -> str:
    return "all" if text.lower() == "all" else _engine_name(text)


def _engine_names(text: str) -> str:
    groups = ("all", *index()["groups"])
    names = [name.strip() for name in text.split(",") if name.strip()] or [text]
    return ",".join(name if name.lower() in groups else _engine_name(name) for name in names)


def _c_prefix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,31}", text):
        raise ArgumentTypeError("must be a short name in C that starts with a letter, such as vm")
    return text.rstrip("_")


def _flag(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


_ARGUMENTS: dict[str, dict[str, Any]] = {
    "TOKEN": {"nargs": "*", "help": "read from standard input if there are none"},
    "EXPR": {"nargs": "*", "help": "in quotes; read from standard input if there are none"},
    "TEXT": {"nargs": "*", "help": "words or debugger output; else read from standard input"},
    "VALUE": {"nargs": 1, "help": "a value, or an expression in quotes"},
    "FILE": {"nargs": 1, "help": "UTF-8 text"},
    "[FILE]": {"nargs": "*", "help": "read instead of standard input"},
    "DEBUGGER": {"nargs": 1, "help": "gdb or lldb"},
    "LESSON": {"nargs": "*", "help": "the name of a lesson, or a Markdown file"},
    "ENGINE": {"nargs": "*", "help": "one that `nanviz engines` lists, or a .toml file"},
    "--json": _flag("print one JSON object per line"),
    "--brief": _flag("print one line for each word"),
    "--trace": _flag("show each step of the evaluation"),
    "--check": _flag("run without a screen and test every claim"),
    "--answers": _flag("print the key instead"),
    "--student": _flag("leave out notes and what each prediction reveals"),
    "--force": _flag("replace OUT if it exists"),
    "--prefix": {"type": _c_prefix, "default": "nv", "metavar": "NAME", "help": "default: nv"},
    "--at": {"metavar": "VALUE", "help": "mark a value, an expression's result, or a word in hex"},
    "--seed": {"type": int, "metavar": "N", "help": "the same seed gives the same questions"},
    "--kinds": {"type": _kinds, "metavar": "A,B", "help": f"from {', '.join(KINDS)}; or all"},
    "--count": {"type": _question_count, "default": 10, "metavar": "N", "help": "default: 10"},
    "-o --output": {"required": True, "metavar": "OUT", "help": "ends in .md, .html or .svg"},
    "[-o --output]": {"metavar": "OUT", "help": "write a .md, .html or .svg file instead"},
    "--engine": {
        "type": _engine_name,
        "metavar": "NAME",
        "default": SUPPRESS,
        "help": "one that `nanviz engines` lists, or a .toml file",
    },
    "--engines": {
        "type": _engine_names,
        "metavar": "A,B",
        "help": "names, .toml files, or the groups all and floats",
    },
    "--packages": {"metavar": "DIR", "help": "take the runtime from this folder, not from npm"},
    "--round": {
        "type": str.lower,
        "choices": list(MODES),
        "default": SUPPRESS,
        "help": "how floats are rounded; default: even",
    },
    "--zoom": {"type": str.lower, "choices": ZOOMS, "help": "how much of a float's number line"},
    "--show": {"type": _engine_name, "metavar": "NAME", "help": "print an engine's file"},
    # The themes are named again here, since importing `preferences` would slow every start.
    "--theme": {"type": str.lower, "choices": ["dark", "light", "mono"], "default": SUPPRESS},
}


class Subcommand(NamedTuple):
    module: str
    """Where its function is. The function is named `run_` and the command's name."""
    help: str
    arguments: tuple[str, ...]
    example: str


SUBCOMMANDS = {
    "open": Subcommand("screens", "open the app with a file's lines entered", ("FILE",), "a.txt"),
    "repl": Subcommand(
        "commands.line_mode", "print each token's type and value", ("[FILE]",), "a.txt"
    ),
    "box": Subcommand("commands.box", "draw each token's word", ("TOKEN", "--json"), "42 -8 .1234"),
    "eval": Subcommand(
        "commands.evaluate",
        "show each result and its cost",
        ("EXPR", "--trace", "--json"),
        "'(fact 20)'",
    ),
    "decode": Subcommand(
        "commands.decode",
        "say what raw words mean",
        ("TEXT", "--brief", "--json"),
        "--engine all 0x7ffc000000000003",
    ),
    "annotate": Subcommand(
        "commands.annotate",
        "copy any text through, and mark the words in it",
        ("[FILE]", "--json"),
        "--engine ruby crash.log",
    ),
    "debugger": Subcommand(
        "commands.debugger", "print the line that loads nanviz in a debugger", ("DEBUGGER",), "gdb"
    ),
    "compare": Subcommand(
        "commands.evaluate",
        "one value or expression in many engines",
        ("VALUE", "--engines", "--json"),
        "'(sum 1 1000)'",
    ),
    "values": Subcommand(
        "commands.values", "list every word of a small float format", ("--json",), "--engine e2m2"
    ),
    "engines": Subcommand(
        "commands.engines",
        "list the engines, or print one's file",
        ("--show", "--json"),
        "--show ruby",
    ),
    "check": Subcommand(
        "commands.check", "prove that no two values share a word", ("ENGINE", "--json"), "mine.toml"
    ),
    "header": Subcommand(
        "commands.header", "write an engine as C", ("ENGINE", "--prefix"), "mine.toml > value.h"
    ),
    "map": Subcommand(
        "commands.word_map", "draw who has which words", ("ENGINE", "--at"), "classic --at 42"
    ),
    "lesson": Subcommand(
        "commands.lesson", "list lessons, or play one", ("LESSON", "--check"), "boxing"
    ),
    "quiz": Subcommand(
        "commands.exercises", "answer exercises", ("--seed", "--count", "--kinds"), "--count 5"
    ),
    "worksheet": Subcommand(
        "commands.exercises",
        "print exercises, or their key",
        ("--seed", "--count", "--kinds", "--answers", "--json", "[-o --output]", "--force"),
        "--seed 7",
    ),
    "export": Subcommand(
        "commands.export",
        "turn a transcript or a lesson into a handout",
        ("FILE", "-o --output", "--student", "--force"),
        "boxing -o boxing.html",
    ),
    "site": Subcommand(
        "commands.site",
        "write a web site that runs the app",
        ("[FILE]", "-o --output", "--packages", "--force"),
        "-o public --engine toy.toml week1.md",
    ),
}
_SITE_HELP = {
    "[FILE]": "your lessons and engine files",
    "-o --output": "a folder, or one file that ends in .html",
    "--force": "replace a page that nanviz site did not write",
}
_ONE_VALUE_ONLY = ("open", "repl", "compare", "lesson", "export")
_FLOAT_FLAGS = {
    "--round": (None, "open", "repl", "box", "eval", "compare"),
    "--zoom": ("box", "eval", "decode"),
}
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9.]|inf|nan)", re.IGNORECASE)

# A fixed width spares argparse an import of shutil, which is a tenth of the time to start.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=80)


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """Positional arguments end up in `values`, wherever they stood among the flags."""
    end = argv.index("--") if "--" in argv else len(argv)
    parser = _parser(argv[:end])
    # argparse never takes a word for a flag if it starts with a space.
    words = [" " + word if _NEGATIVE_NUMBER.match(word) else word for word in argv[:end]]
    arguments, extra = parser.parse_known_args(words + [" " + word for word in argv[end + 1 :]])
    stray = [word for word in extra if word.startswith("-") and word != "-"]
    if stray or (extra and "values" not in arguments):
        parser.error(f"unrecognized arguments: {' '.join(stray or extra)}")
    values = [*getattr(arguments, "values", ()), *extra]
    arguments.values = [word if word in argv else word[1:] for word in values]
    if len(values) > 1 and arguments.command in _ONE_VALUE_ONLY:
        parser.error(f"{arguments.command} takes one argument; put it in quotes if it has spaces")
    if arguments.command and "ENGINE" in SUBCOMMANDS[arguments.command].arguments:
        arguments.engine = _named_engine(parser, arguments)
    if arguments.round != "even" and arguments.command not in _FLOAT_FLAGS["--round"]:
        parser.error(f"{arguments.command} does not take --round")
    return arguments


def _named_engine(parser: ArgumentParser, arguments: Namespace) -> str | None:
    """A command that is about one engine takes it as its argument, or from --engine."""
    names = [*arguments.values, *filter(None, [arguments.engine])]
    if not names and arguments.command != "check":  # A script must not prove the wrong one sound.
        return None
    if len(set(names)) != 1:
        parser.error(f"{arguments.command} takes one engine: a name, or a .toml file")
    try:
        return _engine_name(names[0])
    except ArgumentTypeError as error:
        parser.error(str(error))


def _parser(words: Sequence[str]) -> ArgumentParser:
    """Only the command that is being run needs its arguments."""
    command = next((word for word in words if word in SUBCOMMANDS), None)
    parser = ArgumentParser(
        prog="nanviz",
        usage="nanviz [COMMAND] [OPTION ...]",
        description=overview({name: subcommand.help for name, subcommand in SUBCOMMANDS.items()}),
        formatter_class=_FORMATTER,
    )
    parser.add_argument("--version", action="version", version=f"nanviz {__version__}")
    _add(parser, ("--engine", "--round", "--theme"), command)
    parser.set_defaults(engine=None, round="even", theme=None)
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", prog="nanviz", help=SUPPRESS
    )
    # Unless the first word is the command, a wrong one may need all the choices listed.
    for name in [command] if command and words[0] == command else SUBCOMMANDS:
        subcommand = SUBCOMMANDS[name]
        subparser = commands.add_parser(
            name,
            description=f"{subcommand.help[0].upper()}{subcommand.help[1:]}.",
            epilog=f"example:\n  nanviz {name} {subcommand.example}",
            formatter_class=_FORMATTER,
            add_help=name == command,
        )
        if name == command:
            shared = [flag for flag, takers in _FLOAT_FLAGS.items() if name in takers]
            _add(subparser, (*subcommand.arguments, *shared, "--engine", "--theme"), command)
    return parser


def _add(parser: ArgumentParser, names: Sequence[str], command: str | None) -> None:
    for name in names:
        options = _ARGUMENTS[name]
        if name == "--engine" and command == "decode":
            options = options | {"type": _engine_or_all, "help": "a name, a .toml file, or all"}
        if command == "site" and name in _SITE_HELP:
            options = options | {"help": _SITE_HELP[name]}
        if name.startswith(("-", "[-")):
            parser.add_argument(*name.strip("[]").split(), **options)
        else:
            parser.add_argument("values", metavar=name.strip("[]"), **options)
