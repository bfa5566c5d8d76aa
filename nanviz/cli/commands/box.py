"""`nanviz box`: each token's word."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import values_or_input
from nanviz.definition.catalogue import find_engine
from nanviz.errors import InputError
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer


def run_box(arguments: Namespace) -> int:
    printer = Printer(arguments)
    engine = find_engine(arguments.engine)
    boxer = Boxer(engine, mode=arguments.round)
    for text in values_or_input(arguments.values):
        before = boxer.heap.checkpoint()
        try:
            tokens = boxer.boxable(list(boxer.join_tokens(tokenise(text)).values()))
            if not tokens:
                raise InputError("there is no token here; for an empty string, write '\"\"'")
        except InputError as error:
            printer.fail(engine.name, text, error.failure)
            continue
        for token in tokens:
            try:
                printer.word(boxer.row(boxer.read(token), token, "token"))
            except InputError as error:
                printer.fail(engine.name, token, error.failure)
        boxer.heap.free_since(before)
    return printer.status
