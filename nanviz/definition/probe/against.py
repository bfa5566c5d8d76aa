"""`check --against`: every macro that the file names is called, and held to what the file says."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nanviz.codec.cases import Case
from nanviz.definition.c_header.header import DEFAULT_PREFIX, header_names
from nanviz.definition.c_header.spelling import type_width
from nanviz.definition.c_names import CNames
from nanviz.definition.engine import Engine
from nanviz.definition.probe.program import Answers, CompileError, Program
from nanviz.definition.probe.samples import samples
from nanviz.definition.probe.trials import TRIALS, Machine, Query, Trial
from nanviz.definition.proof.faults import Fault
from nanviz.definition.proof.territory import Territory
from nanviz.errors import NanvizError, reporting

_OWN_HEADER = re.compile(rb"Written by nanviz header.*?typedef [\w ]+ (\w+)_value;", re.DOTALL)
_OPENING_BYTES = 1 << 16


class Agreement(NamedTuple):
    """How well a header's macros agree with the file."""

    header: str
    macros: int
    calls: int
    faults: list[Fault]
    cautions: list[str]


def try_macros(engine: Engine, header: str, flags: Sequence[str] = ()) -> Agreement:
    """With no `[c]` table, the names are taken to be those that `nanviz header` gives."""
    with reporting("read", header), Path(header).open("rb") as file:
        generated = _OWN_HEADER.search(file.read(_OPENING_BYTES))
    if engine.c.macros or engine.c.type:
        return _try(engine, engine.c, header, flags)
    prefix = generated[1].decode() if generated else DEFAULT_PREFIX
    try:
        return _try(engine, header_names(engine, prefix), header, flags)
    except CompileError:
        if generated:
            raise
        raise NanvizError(
            f"{engine.name} does not name the macros of {header}; add a table such as "
            '[c] type = "Value" int = { is = "IS_INT", box = "INT_VAL", unbox = "AS_INT" }'
        ) from None


def _try(engine: Engine, names: CNames, header: str, flags: Sequence[str]) -> Agreement:
    words = samples(Territory(engine))
    trials = [
        trial(engine, macros, words)
        for macros in names.macros
        for trial in TRIALS
        if trial.role in macros.names
    ]
    if not (names.type and trials):
        missing = 'a macro, as in int = { is = "IS_INT" }' if names.type else 'type = "Value"'
        raise NanvizError(f"the [c] table of {engine.name} needs {missing}")
    faults, cautions, calls = [], [], 0
    with reporting("write", "the probe"), TemporaryDirectory(prefix="nanviz-") as folder:
        program = Program(Path(folder), header, flags)
        program.compile(names.type, [trial.call() for trial in trials])
        machine = _machine(program, engine, names.type)
        for number, trial in enumerate(trials):
            queries = list(trial.queries(machine))
            answers = program.answers(number, [query.argument for query in queries])
            calls += len(answers.results)
            for fault in _faults(trial, queries, answers, machine):
                if fault.problem == "nan" and not engine.numbers.clean_nans:
                    cautions.append(f"But {fault.message}")
                else:
                    faults.append(fault)
            if program.has_hung:
                cautions.append(f"No macro after {trial.name} was tried.")
                break
    if untried := _untried(names, [case for case in words if words[case]]):
        cautions.append(f"Not tried, as [c] names no macro: {', '.join(untried)}.")
    if not program.is_sanitized:
        cautions.append("Undefined behaviour was not looked for: the compiler has no sanitizer.")
    return Agreement(header, len(trials), calls, faults, cautions)


def _machine(program: Program, engine: Engine, value_type: str) -> Machine:
    value_bytes, pointer_bytes, is_struct = program.sizes()
    if 8 * value_bytes != type_width(engine.width):
        hint = '; for a 32-bit build, add --cflags="-m32"' if engine.width == 32 else ""
        raise NanvizError(
            f"{value_type} has {8 * value_bytes} bits, "
            f"and a word of {engine.name} has {engine.width}{hint}"
        )
    return Machine(8 * pointer_bytes, is_struct)


def _faults(trial: Trial, queries: list[Query], answers: Answers, machine: Machine) -> list[Fault]:
    """The first wrong answer and the first forgery. Failing those, how the macro misbehaved."""
    found: dict[str, Fault] = {}
    for query, result in zip(queries, answers.results, strict=False):
        if fault := trial.judge(query, result, machine):
            found.setdefault(fault.problem, fault)
    if len(answers.results) < len(queries):
        query = queries[len(answers.results)]
        what = f"{trial.name} {answers.stopped} on {trial.subject(query)}."
        advice = "If it follows a pointer, leave it out of [c]: the addresses are made up."
        is_pointer = trial.layout.is_address(query.word)
        found["crash"] = Fault("crash", query.word, what, advice if is_pointer else "")
    elif answers.undefined and trial.role not in found:
        index, remark = min(answers.undefined.items())
        query = queries[min(index, len(queries) - 1)]
        what = f"{trial.name} has undefined behaviour on {trial.subject(query)}: {remark}."
        advice = "Shift and add in an unsigned type." if re.search("shift|overflow", remark) else ""
        found["undefined"] = Fault("undefined", query.word, what, advice)
    return list(found.values())


def _untried(names: CNames, cases: list[Case]) -> list[str]:
    tried = {
        case
        for macros in names.macros
        for case in macros.cases
        if macros.names and (macros.word is None or not case.payload.mask)
    }
    return list(dict.fromkeys(case.term for case in cases if case not in tried))
