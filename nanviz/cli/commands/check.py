"""`nanviz check`: the proof that an engine is sound, and the trial of a VM's macros against it."""

from argparse import Namespace

from nanviz.cli.printer import Printer
from nanviz.cli.streams import WrongCallError, complain
from nanviz.definition.catalogue import find_engine
from nanviz.definition.check import check
from nanviz.definition.engine import Engine
from nanviz.definition.proof.faults import Fault
from nanviz.errors import NanvizError


def run_check(arguments: Namespace) -> int:
    if arguments.cflags and not arguments.against:
        raise WrongCallError("--cflags is for --against")
    printer, passed = Printer(arguments), []
    for name in arguments.values:
        try:
            engine = find_engine(name)
            passed.append(_prove(engine, printer))
            for header in arguments.against:
                passed.append(_try_macros(engine, header, arguments.cflags, printer))
        except NanvizError as error:
            complain(str(error))  # And go on to the next.
            passed.append(False)
    return 0 if all(passed) else 1


def _prove(engine: Engine, printer: Printer) -> bool:
    verdict = check(engine)
    if printer.as_json:
        _record(engine, verdict.faults, printer)
    elif verdict.faults or verdict.is_sound:
        from nanviz.render.verdict import verdict_page

        printer.draw(verdict_page(engine, verdict, verdict.faults))
    if verdict.unfinished:
        complain(verdict.unfinished)
    return verdict.is_sound


def _try_macros(engine: Engine, header: str, flags: list[str], printer: Printer) -> bool:
    from nanviz.definition.probe.against import try_macros

    agreement = try_macros(engine, header, flags)
    if printer.as_json:
        _record(engine, agreement.faults, printer)
        for caution in agreement.cautions:
            complain(caution)
    else:
        from nanviz.render.verdict import agreement_page

        printer.draw(agreement_page(engine, agreement))
    return not agreement.faults


def _record(engine: Engine, faults: list[Fault], printer: Printer) -> None:
    for fault in faults:
        found = {"problem": fault.problem, "word": engine.layout.hex(fault.word)}
        printer.record({"engine": engine.name, **found, "message": fault.message})
