"""The C demo's line mode: box each token, then print it by unboxing its word."""

from argparse import Namespace
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path

from nanviz.cli.streams import complain, is_interactive, line_batches, standard_input
from nanviz.errors import InputError, reporting
from nanviz.memory.rows import Row
from nanviz.spec.catalogue import find_engine
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer
from nanviz.wording import inert

_FLOAT_LINE = "type: float, value: %f\n"


def run_repl(arguments: Namespace) -> int:
    machine = Boxer(find_engine(arguments.engine))
    if arguments.values in ([], ["-"]):
        prompt = "$> " if is_interactive() else ""
        return _serve(machine, standard_input(), "standard input", prompt)
    (name,) = arguments.values
    with reporting("read", name):
        file = Path(name).open("rb")  # noqa: SIM115 - a failure to print is not one to read
    with file:
        return _serve(machine, file, name, prompt="")


def _serve(machine: Boxer, stream: BufferedIOBase, name: str, prompt: str) -> int:
    status = 0
    output: list[str] = []

    def flush(end: str = "") -> None:
        print("".join(output), end=end, flush=True)
        output.clear()

    def refuse(error: InputError) -> None:
        nonlocal status
        status = 1
        flush()
        complain(str(error.failure))

    flush(prompt)
    for lines in line_batches(stream, name):
        mark = machine.heap.mark()
        for line in lines:
            _describe_line(machine, line, output.append, refuse)
        flush(prompt)
        machine.heap.free_since(mark)
    if prompt:
        print()
    return status


def _describe_line(
    machine: Boxer, line: str, emit: Callable[[str], None], refuse: Callable[[InputError], None]
) -> None:
    try:
        tokens = tokenise(line)
    except InputError as error:
        refuse(error)
        return
    for token in tokens:
        try:
            word = machine.read(token)
        except InputError as error:
            refuse(error)
            continue
        kind, value = machine.load(word)
        if kind == "int":
            emit(f"type: int, value: {value}\n")
        elif kind == "float":
            emit(_FLOAT_LINE % value)
        elif kind == "string":
            emit(f"type: string, value: {value if value.isprintable() else inert(value)}\n")
        else:
            emit(f"type: {kind}, value: {Row(token, word, machine).meaning.text}\n")
