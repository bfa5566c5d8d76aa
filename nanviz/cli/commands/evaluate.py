"""`nanviz eval` and `nanviz compare`: an expression's result, in one engine or in many."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import values_or_input
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.errors import LimitError
from nanviz.explain.step import Phase, Step
from nanviz.limits import MIB
from nanviz.memory.heap import Cost
from nanviz.progress import Progress
from nanviz.syntax.formats import NEWEST_FORMAT
from nanviz.vm.line_runner import LineRunner, Outcome


def run_eval(arguments: Namespace) -> int:
    printer = Printer(arguments)
    runner = LineRunner(find_engine(arguments.engine), arguments.round)
    kept = Cost()
    for text in values_or_input(arguments.values):
        outcome = runner.run(text, Progress(), must_evaluate=True)
        steps = _steps(outcome) if arguments.trace else None
        printer.outcome(runner.engine, text, outcome, steps)
        runner.old_heaps = Cost()  # A stream keeps no rows.
        # Sorting the garbage out takes a walk of all that lives, so it waits until it pays.
        if (
            len(runner.heap) > kept.allocations * 1.25 + 2000
            or runner.heap.size > kept.bytes * 1.25 + MIB
        ):
            runner.forget_garbage()
            kept = Cost(len(runner.heap), runner.heap.size)
    return printer.status


def _steps(outcome: Outcome) -> list[Step] | None:
    """The narrators are slow to import, and only a trace needs them."""
    from nanviz.explain.heap.collector_steps import collector_steps
    from nanviz.explain.heap.replay import Replay
    from nanviz.explain.steps import steps_of

    if outcome.collection:
        try:
            return collector_steps(Replay(outcome.collection))
        except LimitError as error:
            return [Step(Phase.SKIP, str(error))]
    return steps_of(outcome.trace) if outcome.trace else None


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
