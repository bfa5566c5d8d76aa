"""`nanviz decode`: what raw words mean, however they were printed."""

from argparse import Namespace
from collections.abc import Iterable

from nanviz.cli.printer import Printer
from nanviz.cli.streams import input_lines
from nanviz.errors import Failure
from nanviz.memory.rows import pasted_row
from nanviz.pasted.debuggers import Refusal, read_pasted, regrouped
from nanviz.session.comparison import compare_word
from nanviz.spec.catalogue import find_engine, find_engines
from nanviz.wording import split_lines


def run_decode(arguments: Namespace) -> int:
    printer = Printer(arguments)
    engine = None if arguments.engine == "all" else find_engine(arguments.engine)
    name = engine.name if engine else "all"
    texts = regrouped(arguments.values)
    pastes: list[Iterable[str]] = [split_lines(text) for text in texts]
    for index, paste in enumerate(pastes or [input_lines()]):
        found = None
        for found in read_pasted(paste):
            if isinstance(found, Refusal):
                printer.fail(name, found.text, found.failure)
            elif engine:
                printer.word(pasted_row(found.text, found.word, engine, found.read_as))
            else:
                printer.comparison(compare_word(found, find_engines("all")))
        if found is None and texts:
            printer.fail(name, texts[index], Failure("syntax", "there is no word here"))
    return printer.status
