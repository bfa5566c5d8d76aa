"""Words, results and failures as JSON objects. The keys are a public contract."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from nanviz.codec.floats import Narrow
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row

if TYPE_CHECKING:
    from nanviz.explain.step import Step
    from nanviz.memory.cache import Walk
    from nanviz.memory.checker.check import CheckedHeap
    from nanviz.vm.collectors.collection import Collection

Record = dict[str, Any]


def word_record(row: Row) -> Record:
    """A word that was pasted also says how its text was read, and why it has its type."""
    if not row.read_as:
        return _describe(row)
    from nanviz.explain.word import why  # Slow to import, and `box` does without it.

    return _describe(row) | {"read_as": row.read_as, "why": why(row), "label": row.label or None}


def result_record(
    text: str, row: Row, cost: Cost, steps: list[Step] | None, walk: Walk | None = None
) -> Record:
    lines = {"cache_lines": len(walk.lines)} if walk else {}
    dangling = {"dangling": True} if row.meaning.dangling else {}
    record = _describe(row) | {"text": text} | cost._asdict() | lines | dangling
    if block := row.meaning.block:
        record["block"] = {"address": f"{block.start:#x}", "bytes": block.bytes.hex()}
    return record | _trace(steps)


def collection_record(collection: Collection) -> Record:
    return {
        "collector": collection.kind,
        "live_bytes": collection.live.bytes,
        "freed_bytes": collection.freed.bytes,
        "words_read": collection.words_read,
        "words_written": collection.words_written,
        "bytes_moved": collection.bytes_moved,
        "holes": collection.holes,
    }


def heap_record(checked: CheckedHeap) -> Record:
    region, spell = checked.region, checked.engine.layout.hex
    return {
        "engine": checked.engine.name,
        "start": hex(region.start),
        "words": list(map(spell, region.words)),
        "roots": list(map(spell, region.roots)),
        "objects": [
            {
                "address": hex(block.address),
                "name": block.shape.name,
                "size": block.size,
                "reachable": block.address in checked.live,
            }
            for block in checked.objects
        ],
        "problems": [
            {
                "problem": problem.kind,
                "message": problem.message,
                "address": None if problem.address is None else hex(problem.address),
            }
            for problem in checked.problems
        ],
    }


def failure_record(engine: str, text: str, failure: Failure, steps: list[Step] | None) -> Record:
    record = {"engine": engine, "text": text, "error": failure.code, "message": failure.message}
    return record | _trace(steps)


def _describe(row: Row) -> Record:
    meaning = row.meaning
    return {
        "engine": row.engine.name,
        "text": row.text,
        "word": row.hex,
        "type": meaning.kind,
        "value": meaning.text,
        "address": None if meaning.address is None else f"{meaning.address:#x}",
        "fields": [field._asdict() for field in row.fields],
        "name": row.term,
        **_shortest(meaning.value),
    }


def _shortest(value: object) -> Record:
    if not isinstance(value, Narrow):
        return {"shortest": repr(value)} if isinstance(value, float) else {}
    from nanviz.codec.decimals import shortest  # It imports `fractions`, which is slow.

    return {"shortest": shortest(value)}


def _trace(steps: list[Step] | None) -> Record:
    if steps is None:
        return {}
    return {"steps": [{"phase": step.phase, "text": step.text} | _board(step) for step in steps]}


def _board(step: Step) -> Record:
    return {"board": list(map(str, step.board))} if step.board else {}
