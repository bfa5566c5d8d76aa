"""Chooses the questions of a worksheet or a quiz. The codec and the evaluator give the answers."""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from nanviz.classroom import KINDS
from nanviz.classroom.exercises import floats, heaps, sums, words
from nanviz.classroom.exercises.first_edition import first_edition
from nanviz.classroom.exercises.question import Dice, Question
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError

# A maker gives None when its throw of the dice does not suit the engine.
_MAKERS: dict[str, Callable[[Dice, Engine], Question | None]] = {
    "box": words.box,
    "decode": words.decode,
    "field": words.field,
    "overflow": sums.overflow,
    "allocations": sums.allocations,
    "rounding": floats.rounding,
    "adding": sums.adding,
    "heap": heaps.heap,
}
_FEW_ANSWERS = ("field", "yes or no", "count")
_MANY_TYPES = ("box", "decode")
_TRIES = 200
_CANDIDATES = 10
_SHORT_SEEDS = 10_000


class Sheet(NamedTuple):
    seed: int
    kinds: Sequence[str] | None
    """Those that were asked for, or None for the first edition."""
    questions: list[Question]
    shortfall: str = ""
    """What was asked for and could not be given."""

    @property
    def options(self) -> list[str]:
        """Those that give these questions again, in the same engine."""
        if self.kinds is None:
            return ["--seed", str(self.seed)]
        kinds = "all" if self.kinds == KINDS else ",".join(self.kinds)
        return ["--seed", str(self.seed), "--kinds", kinds]


def make_sheet(
    seed: int | None, total: int, engine: Engine | None, kinds: Sequence[str] | None = None
) -> Sheet:
    """A seed that is picked here is short, so that it can be noted and used again."""
    if seed is not None and kinds is None and _is_in_first_edition(engine):
        return Sheet(seed, None, first_edition(seed, total, engine))
    seed = random.randrange(_SHORT_SEEDS) if seed is None else seed
    chooser = _Chooser(Dice(seed), engine or find_engine())
    wanted = kinds or KINDS
    turns = list(wanted)
    while turns and len(chooser.questions) < total:
        kind = turns.pop(0)
        if chooser.add(kind):
            turns.append(kind)

    name, questions = chooser.engine.name, chooser.questions
    made = {question.kind for question in questions}
    missing = " or ".join(kind for kind in wanted if kind not in made and kind not in turns)
    if not questions:
        raise NanvizError(f"{name} has no questions of the kind {missing}")
    shortfall = ""
    if len(questions) < total:
        shortfall = f"{name} gives only {len(questions)} such questions without repeating itself"
    elif missing and tuple(wanted) != KINDS:
        shortfall = f"{name} has no questions of the kind {missing}"
    return Sheet(seed, wanted, questions, shortfall)


def _is_in_first_edition(engine: Engine | None) -> bool:
    return engine is None or (engine.built_in and engine in find_engines())


class _Chooser:
    """Keeps questions from repeating, from answering each other, and from having a usual answer."""

    def __init__(self, dice: Dice, engine: Engine) -> None:
        self.engine = engine
        self.questions: list[Question] = []
        self._dice = dice
        self._prompts: set[str] = set()
        self._shown: set[Hashable] = set()
        self._sorts: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}

    def add(self, kind: str) -> bool:
        """Add a question of the sort that has come up least. False if there are no more."""
        candidates, given = self._candidates(kind), self._sorts[kind]
        if not candidates:
            return False
        least = min(given[sort] for sort in candidates)
        if next(iter(candidates.values())).form in _FEW_ANSWERS:
            if len(candidates) == 1:
                return False  # The answer would always be the same.
            # Strict turns would be a pattern of their own, but a field asked twice is a repeat.
            if kind != "field" or least > 0:
                least += 1
        sort = self._dice.pick([sort for sort in candidates if given[sort] <= least])
        question = candidates[sort]
        given[sort] += 1
        self.questions.append(question)
        self._prompts.add(question.prompt)
        self._shown |= question.shows
        return True

    def _candidates(self, kind: str) -> dict[str, Question]:
        """A new question of each sort that a few throws of the dice turn up."""
        by_sort: dict[str, Question] = {}
        found = 0
        for _ in range(_TRIES):
            question = _MAKERS[kind](self._dice, self.engine)
            if not question or question.prompt in self._prompts or question.shows & self._shown:
                continue
            by_sort.setdefault(_sort(question), question)
            found += 1
            if _is_enough(question, found, len(by_sort)):
                break
        return by_sort


def _is_enough(latest: Question, found: int, sorts: int) -> bool:
    if latest.form in _FEW_ANSWERS:
        return found >= _CANDIDATES and sorts > 1
    return found >= _CANDIDATES or latest.kind not in _MANY_TYPES


def _sort(question: Question) -> str:
    """What should vary from question to question: the answer, or else the type of the word."""
    if question.form in _FEW_ANSWERS:
        return question.answer
    kind = question.row.meaning.kind
    return kind if kind in ("int", "float") else "other"
