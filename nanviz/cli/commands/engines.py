"""`nanviz engines` and `nanviz header`: the list of engines, or one as its file or as C."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.definition.c_header.header import c_header
from nanviz.definition.catalogue import families, find_engine
from nanviz.wording import inert


def run_engines(arguments: Namespace) -> int:
    if arguments.show:
        print(*map(inert, find_engine(arguments.show).text.splitlines()), sep="\n")
    elif arguments.json:
        _print_records(Printer(arguments))
    else:
        _print_table()
    return 0


def run_header(arguments: Namespace) -> int:
    print(c_header(find_engine(arguments.engine), arguments.prefix), end="")
    return 0


def _print_records(printer: Printer) -> None:
    for family, engines in families().items():
        for engine in engines:
            about = {"family": family, "version": engine.version, "summary": engine.summary}
            printer.record({"name": engine.name, "width": engine.width} | about)


def _print_table() -> None:
    for family, engines in families().items():
        print(family)
        for engine in engines:
            print(f"  {engine.name:<13}{engine.version:<24}{engine.summary}")
        print()
    print("Any eXmY is a float format too, such as e4m3; ueXmY has no sign bit.")
    print("To start a layout of your own: nanviz engines --show NAME > mine.toml")
