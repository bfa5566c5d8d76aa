"""`nanviz map`: a picture of all an engine's words."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError
from nanviz.explain.census.chart import chart_of
from nanviz.memory.rows import Row
from nanviz.render.word_map.page import map_page
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench


def run_map(arguments: Namespace) -> int:
    printer, engine = Printer(arguments), find_engine(arguments.engine)
    row = None if arguments.at is None else _row_of(arguments.at, engine)
    printer.draw(map_page(chart_of(engine), row, printer.width))
    return 0


def _row_of(text: str, engine: Engine) -> Row:
    """A word in hex with all its digits, or else a value or an expression."""
    bench = Workbench(engine)
    is_a_word = text.lower().startswith("0x") and len(text) == len(engine.layout.hex(0))
    if is_a_word:
        run_line(bench, f":decode {text}")
    elif text.strip():
        bench.enter(text)
    entry = next(iter(bench.session.entries), None)
    if entry and entry.failure:
        raise NanvizError(str(entry.failure))
    if not (entry and (entry.result or len(entry.rows) == 1)):
        raise NanvizError("--at needs one value, expression or word")
    return bench.selected
