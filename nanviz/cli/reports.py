"""What a command can report, and how it does so in JSON. The keys are a public contract."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from nanviz.codec.word import hex_word
from nanviz.errors import Failure
from nanviz.memory.heap import Cost
from nanviz.memory.rows import Row

if TYPE_CHECKING:
    from nanviz.session.comparison import Comparison
    from nanviz.vm.trace import Step


class Report(ABC):
    status = 0

    def fail(
        self, engine: str, text: str, failure: Failure, steps: list[Step] | None = None
    ) -> None:
        self.status = 1
        self.failure(engine, text, failure, steps)

    @abstractmethod
    def failure(
        self, engine: str, text: str, failure: Failure, steps: list[Step] | None
    ) -> None: ...

    @abstractmethod
    def word(self, row: Row) -> None: ...

    @abstractmethod
    def result(self, text: str, row: Row, cost: Cost, steps: list[Step] | None) -> None: ...

    @abstractmethod
    def comparison(self, comparison: Comparison) -> None: ...


class JsonReport(Report):
    def failure(self, engine: str, text: str, failure: Failure, steps: list[Step] | None) -> None:
        record = {"engine": engine, "text": text, "error": failure.code, "message": failure.message}
        _print(record, steps)

    def word(self, row: Row) -> None:
        _print(
            _word_record(row) | ({"read_as": row.read_as, "why": row.why} if row.read_as else {})
        )

    def result(self, text: str, row: Row, cost: Cost, steps: list[Step] | None) -> None:
        _print(_word_record(row) | {"text": text} | cost._asdict(), steps)

    def comparison(self, comparison: Comparison) -> None:
        for engine, row, cost, failure in comparison.answers:
            if failure:
                self.fail(engine.name, comparison.subject, failure)
            elif row and cost is not None:
                self.result(comparison.subject, row, cost, None)
            elif row:
                self.word(row)


def _word_record(row: Row) -> dict[str, Any]:
    meaning = row.meaning
    return {
        "engine": row.machine.engine.name,
        "text": row.text,
        "word": hex_word(row.word),
        "type": meaning.kind,
        "value": meaning.text,
        "address": None if meaning.address is None else f"{meaning.address:#x}",
        "fields": [field._asdict() for field in row.fields],
    }


def _print(record: dict[str, Any], steps: list[Step] | None = None) -> None:
    if steps is not None:
        record["steps"] = [{"phase": step.phase, "text": step.text} for step in steps]
    print(json.dumps(record))
