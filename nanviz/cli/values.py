"""The commands that take values: box, eval, decode and compare. And the list of engines."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from nanviz.cli.reports import JsonReport, Report
from nanviz.cli.streams import input_lines
from nanviz.errors import Failure, InputError
from nanviz.memory.rows import Row
from nanviz.spec.catalogue import ENGINES, find_engine
from nanviz.syntax.tokens import tokenise
from nanviz.vm.boxer import Boxer
from nanviz.wording import split_lines


def run_box(arguments: Namespace) -> int:
    report = _report(arguments)
    machine = Boxer(find_engine(arguments.engine))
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
    from nanviz.progress import Progress
    from nanviz.vm.line_runner import LineRunner

    report = _report(arguments)
    runner = LineRunner(find_engine(arguments.engine))
    for text in _inputs(arguments):
        mark = runner.machine.heap.mark()
        outcome = runner.run(text, Progress(), must_evaluate=True)
        steps = outcome.trace.steps() if arguments.trace and outcome.trace else None
        if outcome.result:
            report.result(text, outcome.result, outcome.cost, steps)
        elif outcome.failure:
            report.fail(runner.machine.engine.name, text, outcome.failure, steps)
        runner.free_since(mark, keep=[runner.names[name] for name in outcome.defined])
    return report.status


def run_decode(arguments: Namespace) -> int:
    from nanviz.pasted.debuggers import Refusal, read_pasted, regrouped
    from nanviz.session.comparison import compare_word

    report = _report(arguments)
    machine = None if arguments.engine == "all" else Boxer(find_engine(arguments.engine))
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
    from nanviz.progress import Progress
    from nanviz.session.comparison import compare_line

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
