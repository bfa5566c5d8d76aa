"""`nanviz box`: each token's word."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import values_or_input
from nanviz.errors import InputError
from nanviz.memory.rows import Row
from nanviz.spec.catalogue import find_engine
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer


def run_box(arguments: Namespace) -> int:
    printer = Printer(arguments)
    machine = Boxer(find_engine(arguments.engine))
    for text in values_or_input(arguments.values):
        mark = machine.heap.mark()
        try:
            tokens = tokenise(text)
            if not tokens:
                raise InputError("there is no token here; for an empty string, write '\"\"'")
        except InputError as error:
            printer.fail(machine.engine.name, text, error.failure)
            continue
        for token in tokens:
            try:
                printer.word(Row(token, machine.read(token), machine))
            except InputError as error:
                printer.fail(machine.engine.name, token, error.failure)
        machine.heap.free_since(mark)
    return printer.status
