"""The C demo's line mode: box each token, then print it by unboxing its word."""

import math
from argparse import Namespace
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path

from nanviz.cli.streams import complain, is_interactive, line_batches, standard_input
from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE
from nanviz.definition.catalogue import find_engine
from nanviz.definition.engine import Engine
from nanviz.errors import InputError, reporting
from nanviz.syntax.formats import FIRST_FORMAT, NEWEST_FORMAT
from nanviz.syntax.literals import read_double
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer
from nanviz.wording import inert


def run_repl(arguments: Namespace) -> int:
    boxer = Boxer(find_engine(arguments.engine), mode=arguments.round)
    if arguments.values in ([], ["-"]):
        prompt = "$> " if is_interactive() else ""
        return _serve(boxer, standard_input(), "standard input", prompt)
    (name,) = arguments.values
    with reporting("read", name):
        file = Path(name).open("rb")  # noqa: SIM115 - a failure to print is not one to read
    with file:
        return _serve(boxer, file, name, prompt="")


def _serve(boxer: Boxer, stream: BufferedIOBase, name: str, prompt: str) -> int:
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
        before = boxer.heap.checkpoint()
        for line in lines:
            _describe_line(boxer, line, output.append, refuse)
        flush(prompt)
        boxer.heap.free_since(before)
    if prompt:
        print()
    return status


def _describe_line(
    boxer: Boxer, line: str, emit: Callable[[str], None], refuse: Callable[[InputError], None]
) -> None:
    try:
        tokens = boxer.boxable(tokenise(line, FIRST_FORMAT))
    except InputError as error:
        refuse(error)
        return
    may_hurry = has_short_cut(boxer)
    for token in tokens:
        try:
            emit((may_hurry and short_cut(boxer.engine, token)) or describe(boxer, token))
        except InputError as error:
            refuse(error)


def describe(boxer: Boxer, token: str) -> str:
    """Box the token, then decode the word. Floats are printed as C's `%f` prints them."""
    format_ = NEWEST_FORMAT if boxer.layout.is_float_format else FIRST_FORMAT  # For fractions.
    meaning = boxer.row(boxer.read(token, format_)).meaning
    value = meaning.value
    if not isinstance(value, float):
        text = meaning.brief if meaning.kind == "constant" else meaning.text
        return f"type: {meaning.kind}, value: {inert(text or '')}\n"
    sign = "-" if math.isnan(value) and math.copysign(1, value) < 0 else ""
    return f"type: float, value: {sign}{value:f}\n"


def has_short_cut(boxer: Boxer) -> bool:
    """Whether every small int, finite double and string is known to come back from its word."""
    engine, floats = boxer.engine, boxer.floats
    is_usual = engine.built_in and engine.has_strings and engine.has_floats
    return is_usual and floats.is_native(floats.format)


def short_cut(engine: Engine, token: str) -> str:
    """What `describe` would say of an everyday token, found with no word. Nothing for the rest.

    A pipe of a million tokens takes four times as long without this. A test holds the two equal.
    """
    number = read_double(token)
    if number is None:
        if token.isalpha() and token.lower() not in engine.literals:
            return f"type: string, value: {token}\n"
    elif not number.is_integer():
        if math.isfinite(number):
            return f"type: float, value: {number:f}\n"
    elif token.lstrip("-").isdigit() and 0 < abs(number) < EXACT_IN_A_DOUBLE:
        whole = int(number)
        if abs(whole) in engine.numbers.ints:  # Some engines read the least int as a float.
            return f"type: int, value: {whole}\n"
    return ""
