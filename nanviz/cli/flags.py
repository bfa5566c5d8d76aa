"""The commands and their flags."""

import re
from argparse import (
    SUPPRESS,
    Action,
    ArgumentParser,
    ArgumentTypeError,
    RawDescriptionHelpFormatter,
)
from collections.abc import Iterable
from typing import Any

from nanviz import __version__
from nanviz.classroom import KINDS, LATER_KINDS
from nanviz.codec.built_in import built_in_name, index
from nanviz.codec.floats import MODES, ZOOMS
from nanviz.definition.catalogue import UnknownEngineError, is_path
from nanviz.definition.objects.collector import COLLECTOR_KINDS
from nanviz.wording import inert

MOST_QUESTIONS = 1000

_ABOUT = """\
See how dynamic languages pack values into 64 bits. With no command, nanviz
opens its app, or reads lines from a pipe. `nanviz COMMAND --help` says more."""
_EXAMPLES = """\
examples:
  nanviz lesson doubles
  nanviz box --engine binary32 0.1
  nanviz engines --show ghuloum > mine.toml"""
_ENGINE_HELP = "one that `nanviz engines` lists, or a .toml file"


class _Formatter(RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # A fixed width spares argparse an import of shutil, which is a tenth of the time to start.
        super().__init__(prog, width=80)

    def add_usage(self, usage: str | None, actions: Iterable[Action], *_: Any, **__: Any) -> None:
        """The options are listed below, so this line has only what must be typed."""
        needed = [action for action in actions if action.required or not action.option_strings]
        super().add_usage(usage, needed, [])


class _Commands:
    """Adds each command to the parser, and to the overview that `nanviz --help` prints."""

    def __init__(self, parser: ArgumentParser) -> None:
        self.overview = [_ABOUT]
        self.names: list[str] = []
        self._subparsers = parser.add_subparsers(
            dest="command", metavar="COMMAND", prog="nanviz", help=SUPPRESS
        )

    def heading(self, title: str) -> None:
        self.overview += ["", f"{title}:"]

    def add(self, name: str, summary: str, example: str) -> ArgumentParser:
        self.names.append(name)
        self.overview.append(f"  {name:<11}{summary}")
        command = self._subparsers.add_parser(
            name,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  nanviz {name} {example}",
            formatter_class=_Formatter,
        )
        command.set_defaults(takes_round=False)
        _add_engine_and_theme(command, or_all=name == "decode")
        return command


def bare_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "nanviz", "nanviz [COMMAND] [OPTION ...]", epilog=_EXAMPLES, formatter_class=_Formatter
    )
    parser.add_argument("--version", action="version", version=f"nanviz {__version__}")
    _add_engine_and_theme(parser)
    _add_round(parser)
    parser.set_defaults(command=None, engine=None, round="even", theme=None)
    return parser


def add_commands(parser: ArgumentParser, first_word: str) -> None:
    commands = _Commands(parser)
    for add_group in (_add_learning, _add_teaching, _add_designing, _add_debugging):
        add_group(commands)
        if first_word in commands.names:  # The rest would only slow its start.
            break
    parser.description = "\n".join(commands.overview)


def _add_learning(commands: _Commands) -> None:
    commands.heading("To learn")

    lesson = commands.add("lesson", "list lessons, or play one", "boxing")
    lesson.add_argument("values", metavar="LESSON", nargs="*", help="a name, or a Markdown file")
    lesson.add_argument("--check", action="store_true", help="test every claim, with no screen")

    quiz = commands.add("quiz", "answer exercises", "--count 5")
    _add_sheet_options(quiz)

    box = commands.add("box", "draw each token's word", "42 -8 .1234")
    box.add_argument("values", metavar="TOKEN", nargs="*", help="else read from standard input")
    _add_json(box)
    _add_round(box)
    _add_zoom(box)

    evaluate = commands.add("eval", "show each result and its cost", '--trace "(+ 2147483647 1)"')
    evaluate.add_argument(
        "values", metavar="EXPR", nargs="*", help="in quotes; else read from standard input"
    )
    evaluate.add_argument("--trace", action="store_true", help="show each step of the evaluation")
    _add_json(evaluate)
    _add_round(evaluate)
    _add_zoom(evaluate)

    compare = commands.add("compare", "one value or expression in many engines", '"(sum 1 1000)"')
    compare.add_argument(
        "values",
        metavar="VALUE",
        nargs=1,
        help="or an expression, in quotes, after any that make its names or its heap",
    )
    compare.add_argument(
        "--engines", type=_engine_names, metavar="A,B", help="names, .toml files, all or floats"
    )
    _add_json(compare)
    _add_round(compare)

    values = commands.add("values", "list a small float format's words", "--engine e2m2")
    _add_json(values)

    app = commands.add("open", "open the app with a file's lines entered", "a.txt")
    app.add_argument("values", metavar="FILE", nargs=1, help="UTF-8 text")
    _add_round(app)

    repl = commands.add("repl", "print each token's type and value", "a.txt")
    repl.add_argument("values", metavar="FILE", nargs="*", help="read instead of standard input")
    _add_round(repl)


def _add_teaching(commands: _Commands) -> None:
    commands.heading("To teach")

    worksheet = commands.add("worksheet", "print exercises, or their key", "--seed 7")
    _add_sheet_options(worksheet)
    worksheet.add_argument("--answers", action="store_true", help="print the key instead")
    whose = worksheet.add_mutually_exclusive_group()
    whose.add_argument("--for", dest="student", metavar="ID", help="that student's own sheet")
    whose.add_argument("--roster", metavar="FILE", help="one for each ID in a CSV's first column")
    worksheet.add_argument(
        "-o", "--output", metavar="OUT", help="a .md, .html or .svg file; for a roster, a folder"
    )
    worksheet.add_argument("--force", action="store_true", help="replace OUT if it exists")
    _add_json(worksheet)

    mark = commands.add("mark", "score a class's answers", "answers.csv --seed 7 --personal")
    mark.add_argument(
        "values", metavar="FILE", nargs=1, help="CSV: a header, then each student's ID and answers"
    )
    _add_sheet_options(mark)
    mark.add_argument("--personal", action="store_true", help="each student had their own sheet")
    mark.add_argument("--lesson", metavar="FILE", help="mark a lesson's questions, not a sheet's")
    _add_json(mark)

    export = commands.add("export", "make a handout of a transcript or lesson", "boxing -o a.html")
    export.add_argument("values", metavar="FILE", nargs=1, help="or the name of a lesson")
    export.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="ends in .md, .html or .svg"
    )
    export.add_argument(
        "--student", action="store_true", help="leave out notes and what each prediction reveals"
    )
    export.add_argument("--force", action="store_true", help="replace OUT if it exists")

    site = commands.add("site", "write a web site that runs the app", "-o public week1.md")
    site.add_argument("values", metavar="FILE", nargs="*", help="your lessons and engine files")
    site.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="a folder, or one .html file"
    )
    site.add_argument("--packages", metavar="DIR", help="take the runtime from here, not from npm")
    site.add_argument(
        "--force", action="store_true", help="replace a page that nanviz site did not write"
    )


def _add_designing(commands: _Commands) -> None:
    commands.heading("To design an engine")

    engines = commands.add("engines", "list the engines, or print a file", "--show ruby")
    engines.add_argument("--show", type=engine_name, metavar="NAME", help="print an engine's file")
    _add_json(engines)

    check = commands.add("check", "prove that no two values share a word", "a.toml --against a.h")
    check.add_argument("values", metavar="ENGINE", nargs="*", help="each is checked")
    check.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="HEADER",
        help="also compile the macros that [c] names, with $CC, and try them",
    )
    check.add_argument(
        "--cflags", type=_flags, action="extend", default=[], metavar="FLAGS", help="for $CC"
    )
    _add_json(check)

    chart = commands.add("map", "draw who has which words", "classic --at 42")
    chart.add_argument("values", metavar="ENGINE", nargs="*", help="the same as --engine")
    chart.add_argument(
        "--at", metavar="VALUE", help="mark a value, an expression's result, or a word in hex"
    )

    header = commands.add("header", "write an engine as C", "mine.toml > value.h")
    header.add_argument("values", metavar="ENGINE", nargs="*", help="the same as --engine")
    header.add_argument(
        "--prefix", type=_c_prefix, default="nv", metavar="NAME", help="default: nv"
    )


def _add_debugging(commands: _Commands) -> None:
    commands.heading("To debug one")

    decode = commands.add("decode", "say what raw words mean", "--engine all 0x7ffc000000000003")
    decode.add_argument(
        "values", metavar="TEXT", nargs="*", help="words or debugger output; else standard input"
    )
    decode.add_argument("--brief", action="store_true", help="print one line for each word")
    decode.add_argument(
        "--to", type=engine_name, metavar="FORMAT", help="round each float to another format"
    )
    _add_json(decode)
    _add_round(decode)
    _add_zoom(decode)

    annotate = commands.add("annotate", "copy text through, marking its words", "--every crash.log")
    annotate.add_argument("values", metavar="FILE", nargs="*", help="else standard input")
    annotate.add_argument("--every", action="store_true", help="also mark each number after =")
    _add_json(annotate)

    heap = commands.add(
        "heap", "list a heap's dump, and check it", "--engine my.toml old.txt new.txt"
    )
    heap.add_argument(
        "values",
        metavar="DUMP",
        nargs="*",
        help="else standard input; a second is judged as a collection of the first",
    )
    heap.add_argument("--root", action="append", metavar="WORD", help="one for each root")
    heap.add_argument(
        "--collect", type=str.lower, choices=COLLECTOR_KINDS, help="show the heap after this"
    )
    heap.add_argument("--to-space", metavar="ADDRESS", help="where a copy starts")
    _add_json(heap)

    debugger = commands.add("debugger", "print the line that loads nanviz in a debugger", "gdb")
    debugger.add_argument("values", metavar="DEBUGGER", nargs=1, help="gdb or lldb")


def _add_engine_and_theme(parser: ArgumentParser, or_all: bool = False) -> None:
    """These may stand before the command or after it. A default here would hide the first."""
    parser.add_argument(
        "--engine",
        type=_engine_or_all if or_all else engine_name,
        metavar="NAME",
        default=SUPPRESS,
        help="a name, a .toml file, or all" if or_all else _ENGINE_HELP,
    )
    # The themes are named again here, since importing `preferences` would slow every start.
    parser.add_argument(
        "--theme", type=str.lower, choices=["dark", "light", "mono"], default=SUPPRESS
    )


def _add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object per line")


def _add_round(parser: ArgumentParser) -> None:
    parser.set_defaults(takes_round=True)
    parser.add_argument(
        "--round",
        type=str.lower,
        choices=list(MODES),
        default=SUPPRESS,
        help="how floats are rounded; default: even",
    )


def _add_zoom(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--zoom", type=str.lower, choices=ZOOMS, help="how much of a float's number line"
    )


def _add_sheet_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help="the same seed gives the same questions"
    )
    parser.add_argument(
        "--count", type=_question_count, default=10, metavar="N", help="default: 10"
    )
    parser.add_argument(
        "--kinds",
        type=_kinds,
        metavar="A,B",
        help=f"from {', '.join(KINDS + LATER_KINDS)}; all means the first {len(KINDS)}",
    )


def _question_count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MOST_QUESTIONS:
        raise ArgumentTypeError(f"must be a number from 1 to {MOST_QUESTIONS}")
    return int(text)


def _kinds(text: str) -> tuple[str, ...]:
    """A kind may be cut short, as `round` is, if it still means only one."""
    kinds: list[str] = []
    known = KINDS + LATER_KINDS
    for name in text.lower().replace(",", " ").split() or [text]:
        meant = [kind for kind in known if kind.startswith(name)]
        if len(meant) != 1 and name != "all":
            raise ArgumentTypeError(f"choose from {', '.join(known)} or all, not {inert(name)!r}")
        kinds += KINDS if name == "all" else meant
    return tuple(dict.fromkeys(kinds))


def engine_name(text: str) -> str:
    """A name is checked here, and a file when the command reads it."""
    name = text if is_path(text) else built_in_name(text)
    if name is None:
        raise ArgumentTypeError(str(UnknownEngineError(inert(text))))
    return name


def _engine_or_all(text: str) -> str:
    return "all" if text.lower() == "all" else engine_name(text)


def _engine_names(text: str) -> str:
    groups = ("all", *index()["groups"])
    names = [name.strip() for name in text.split(",") if name.strip()] or [text]
    return ",".join(name if name.lower() in groups else engine_name(name) for name in names)


def _c_prefix(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,31}", text):
        raise ArgumentTypeError("must be a short name in C that starts with a letter, such as vm")
    return text.rstrip("_")


def _flags(text: str) -> list[str]:
    from nanviz.definition.probe.program import split_flags

    try:
        return split_flags(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error).lower()) from None
