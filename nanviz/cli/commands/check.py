"""`nanviz check`: the proof that an engine is sound, or a witness for each fault."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import complain
from nanviz.definition.catalogue import find_engine
from nanviz.definition.check import check


def run_check(arguments: Namespace) -> int:
    printer, engine = Printer(arguments), find_engine(arguments.engine)
    verdict = check(engine)
    if printer.as_json:
        for fault in verdict.faults:
            found = {"problem": fault.problem, "word": engine.layout.hex(fault.word)}
            printer.record({"engine": engine.name, **found, "message": fault.message})
    elif verdict.faults or verdict.is_sound:
        from nanviz.render.verdict import verdict_page

        printer.draw(verdict_page(engine, verdict, verdict.faults))
    if verdict.unfinished:
        complain(verdict.unfinished)
    return 0 if verdict.is_sound else 1
