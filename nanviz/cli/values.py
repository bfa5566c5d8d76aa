"""The commands that take values: box, eval, decode and compare. And the list of engines."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from nanviz.cli.reports import JsonReport, Report
from nanviz.cli.streams import input_lines
from nanviz.runtime.engines import ENGINES, find_engine
from nanviz.runtime.errors import Failure, InputError
from nanviz.runtime.machine import Machine
from nanviz.runtime.reader import tokenise
from nanviz.runtime.rows import Row
from nanviz.runtime.text import split_lines


def run_box(arguments: Namespace) -> int:
    report = _report(arguments)
    machine = Machine(find_engine(arguments.engine))
    for text in _inputs(arguments):
        mark = machine.heap.mark()
        try:
            tokens = tokenise(text)
            if not tokens:
                raise InputError("there is no token here; for an empty string, write '\"\"'")
        except InputError as error:
            report.fail(machine.engine.name, text, error.failure)
            continue
        for token in tokens:
            try:
                report.word(Row(token, machine.read(token), machine))
            except InputError as error:
                report.fail(machine.engine.name, token, error.failure)
        machine.heap.free_since(mark)
    return report.status


def run_eval(arguments: Namespace) -> int:
    from nanviz.runtime.interpreter import Interpreter
    from nanviz.runtime.progress import Progress

    report = _report(arguments)
    interpreter = Interpreter(find_engine(arguments.engine))
    for text in _inputs(arguments):
        mark = interpreter.machine.heap.mark()
        outcome = interpreter.run(text, Progress(), must_evaluate=True)
        steps = outcome.trace.steps() if arguments.trace and outcome.trace else None
        if outcome.result:
            report.result(text, outcome.result, outcome.cost, steps)
        elif outcome.failure:
            report.fail(interpreter.machine.engine.name, text, outcome.failure, steps)
        interpreter.free_since(mark, keep=[interpreter.names[name] for name in outcome.defined])
    return report.status


def run_decode(arguments: Namespace) -> int:
    from nanviz.runtime.compare import compare_word
    from nanviz.runtime.pasted import Refusal, read_pasted, regrouped

    report = _report(arguments)
    machine = None if arguments.engine == "all" else Machine(find_engine(arguments.engine))
    name = machine.engine.name if machine else "all"
    texts = regrouped(arguments.values)
    pastes: list[Iterable[str]] = [split_lines(text) for text in texts]
    for index, paste in enumerate(pastes or [input_lines()]):
        found = None
        for found in read_pasted(paste):
            if isinstance(found, Refusal):
                report.fail(name, found.text, found.failure)
            elif machine:
                report.word(Row(found.text, found.word, machine, "pasted", found.read_as))
            else:
                report.comparison(compare_word(found))
        if found is None and texts:
            report.fail(name, texts[index], Failure("syntax", "there is no word here"))
    return report.status


def run_compare(arguments: Namespace) -> int:
    from nanviz.runtime.compare import compare_line
    from nanviz.runtime.progress import Progress

    report = _report(arguments)
    report.comparison(compare_line(next(_inputs(arguments)), Progress()))
    return report.status


def run_engines(arguments: Namespace) -> int:
    print(f"{'engine':<14}{'models':<23}in short")
    for engine in ENGINES.values():
        print(f"{engine.name:<14}{engine.version:<23}{engine.summary}")
    return 0


def _inputs(arguments: Namespace) -> Iterator[str]:
    """The arguments, or else the lines of standard input that are not blank."""
    if arguments.values:
        return (text.strip() for text in arguments.values)
    return filter(None, (line.lstrip("\ufeff").strip() for line in input_lines()))


def _report(arguments: Namespace) -> Report:
    if arguments.json:
        return JsonReport()
    from nanviz.cli.drawn import DrawnReport

    return DrawnReport(arguments.theme)
