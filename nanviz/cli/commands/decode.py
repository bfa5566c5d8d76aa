"""`nanviz decode`: what raw words mean, however they were printed."""

from argparse import Namespace
from collections.abc import Iterable

from nanviz.cli.printer import Printer
from nanviz.cli.streams import input_lines
from nanviz.errors import Failure
from nanviz.memory.rows import Row
from nanviz.pasted.debuggers import Refusal, read_pasted, regrouped
from nanviz.session.comparison import compare_word
from nanviz.spec.catalogue import find_engine
from nanviz.vm.boxer import Boxer
from nanviz.wording import split_lines


def run_decode(arguments: Namespace) -> int:
    printer = Printer(arguments)
    machine = None if arguments.engine == "all" else Boxer(find_engine(arguments.engine))
    name = machine.engine.name if machine else "all"
    texts = regrouped(arguments.values)
    pastes: list[Iterable[str]] = [split_lines(text) for text in texts]
    for index, paste in enumerate(pastes or [input_lines()]):
        found = None
        for found in read_pasted(paste):
            if isinstance(found, Refusal):
                printer.fail(name, found.text, found.failure)
            elif machine:
                printer.word(Row(found.text, found.word, machine, "pasted", found.read_as))
            else:
                printer.comparison(compare_word(found))
        if found is None and texts:
            printer.fail(name, texts[index], Failure("syntax", "there is no word here"))
    return printer.status
