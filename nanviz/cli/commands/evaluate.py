"""`nanviz eval` and `nanviz compare`: an expression's result, in one engine or in many."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import values_or_input
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.explain.steps import steps_of
from nanviz.limits import MIB
from nanviz.memory.heap import Cost
from nanviz.progress import Progress
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.vm.line_runner import LineRunner


def run_eval(arguments: Namespace) -> int:
    printer = Printer(arguments)
    runner = LineRunner(find_engine(arguments.engine), arguments.round)
    kept = Cost()
    for text in values_or_input(arguments.values):
        outcome = runner.run(text, Progress(), must_evaluate=True)
        steps = steps_of(outcome.trace) if arguments.trace and outcome.trace else None
        if arguments.trace and outcome.collection:
            from nanviz.explain.heap.collector_steps import collector_steps
            from nanviz.explain.heap.replay import Replay

            steps = collector_steps(Replay(outcome.collection))
        printer.outcome(runner.engine, text, outcome, steps)
        # Sorting the garbage out takes a walk of all that lives, so it waits until it pays.
        if (
            len(runner.heap) > kept.allocations * 1.25 + 2000
            or runner.heap.size > kept.bytes * 1.25 + MIB
        ):
            runner.forget_garbage()
            kept = Cost(len(runner.heap), runner.heap.size)
    return printer.status


def run_compare(arguments: Namespace) -> int:
    from nanviz.session.comparison import compare_line, is_collection

    printer = Printer(arguments)
    *earlier, line = (value.strip() for value in arguments.values)
    # Collectors are set side by side in one engine, unless more are asked for.
    is_one = is_collection(line, NEWEST_FORMAT) and not arguments.engines
    engines = [find_engine(arguments.engine)] if is_one else find_engines(arguments.engines)
    before = [(text, NEWEST_FORMAT, arguments.round) for text in earlier]
    printer.comparison(
        compare_line(line, engines, Progress(), before, mode=arguments.round, must_all_work=True)
    )
    return printer.status
