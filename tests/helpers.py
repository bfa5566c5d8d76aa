"""Short ways to reach the runtime, and the recorded vectors."""

import json
from pathlib import Path

from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.progress import Progress
from nanviz.render.word import detail_lines, word_lines
from nanviz.session.script import run_line
from nanviz.session.workbench import Workbench
from nanviz.vm.line_runner import LineRunner

ENGINES = {engine.name: engine for engine in find_engines()}
"""The eleven that are compared unless others are asked for."""
EVERY_ENGINE = {engine.name: engine for engine in find_engines("all")}
ROOT = Path(__file__).parent.parent
SMALL_HEAP = (
    "(define a (vector 1 2))",
    "(vector false true 17)",
    "(define b (vector a nil a))",
    "(define c (vector 5))",
    "(set! c 0 c)",
    "(set! a 1 (vector b))",
    "(define c 0)",
)
"""Five vectors, with sharing, a cycle that lives and one that is garbage."""


def course(name):
    """The path of a course's engine file that describes its heap."""
    return str(ROOT / "tests" / "engines" / "heaps" / f"{name}.toml")


def vectors(name):
    lines = (ROOT / "tests" / "vectors" / f"{name}.tsv").read_text("utf-8").split("\n")
    return [line.split("\t") for line in lines[1:] if line]


def collections():
    """Heaps and their roots, before and after a public collector."""
    lines = (ROOT / "tests" / "vectors" / "collections.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def flame_dump(words, roots):
    """Words from 0x1000, as Forest Flame's runtime prints them."""
    lines = [f"{0x1000 + 8 * at:#x}: {word:#018x}\n" for at, word in enumerate(words)]
    return "".join([f"roots: {roots}\n", *lines])


def evaluate(line, engine="classic"):
    return LineRunner(find_engine(engine)).run(line, Progress(), must_evaluate=True)


def result(line, engine="classic"):
    """The type and the value, or "error" and its code."""
    outcome = evaluate(line, engine)
    if outcome.failure:
        return "error", outcome.failure.code
    return outcome.result.meaning.kind, outcome.result.meaning.text


def bench_after(*lines, engine="classic"):
    bench = Workbench(find_engine(engine))
    for line in lines:
        run_line(bench, line)
    return bench


def as_text(lines):
    return "\n".join(line.plain for line in lines)


def explained(line):
    """All that the Bits pane can say about the line's last word."""
    row = bench_after(line).selected
    return as_text(word_lines(row, 200) + detail_lines(row, 200))
