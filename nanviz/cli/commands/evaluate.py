"""`nanviz eval` and `nanviz compare`: an expression's result, in one engine or in many."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import values_or_input
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.explain.steps import steps_of
from nanviz.progress import Progress
from nanviz.vm.line_runner import LineRunner


def run_eval(arguments: Namespace) -> int:
    printer = Printer(arguments)
    runner = LineRunner(find_engine(arguments.engine), arguments.round)
    for text in values_or_input(arguments.values):
        mark = runner.heap.mark()
        outcome = runner.run(text, Progress(), must_evaluate=True)
        steps = steps_of(outcome.trace) if arguments.trace and outcome.trace else None
        if outcome.result:
            printer.result(text, outcome.result, outcome.cost, steps, outcome.walk, outcome.tokens)
        elif outcome.failure:
            printer.fail(runner.engine.name, text, outcome.failure, steps)
        runner.free_since(mark, keep=[runner.names[name] for name in outcome.defined])
    return printer.status


def run_compare(arguments: Namespace) -> int:
    from nanviz.session.comparison import compare_line

    printer = Printer(arguments)
    engines = find_engines(arguments.engines)
    printer.comparison(
        compare_line(arguments.values[0].strip(), engines, Progress(), mode=arguments.round)
    )
    return printer.status
