"""Chooses the questions of a worksheet or a quiz. The codec and the evaluator give the answers.

A key may be printed weeks after its sheet, so the same options must always give the same questions.
Better ones are therefore kept for options that no earlier release had: a later kind, or a student.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from nanviz.classroom import KINDS, LATER_KINDS
from nanviz.classroom.exercises import edges, floats, garbage, heaps, sums, words
from nanviz.classroom.exercises.first_edition import first_edition, with_first_heap
from nanviz.classroom.exercises.question import ABOUT_ONE_VALUE, Dice, Question
from nanviz.classroom.exercises.reference import is_in_table
from nanviz.definition.catalogue import find_engine, find_engines
from nanviz.definition.engine import Engine
from nanviz.errors import NanvizError

Maker = Callable[[Dice, Engine], Question | None]

# A maker gives None when its throw of the dice does not suit the engine.
_MAKERS: dict[str, Maker] = {
    "box": words.box,
    "decode": words.decode,
    "field": words.field,
    "overflow": sums.overflow,
    "allocations": sums.allocations,
    "rounding": floats.rounding,
    "adding": sums.adding,
    "heap": heaps.heap,
}
_LATER_MAKERS = _MAKERS | {
    "box": words.encode,
    "edges": edges.edges,
    "convert": floats.convert,
    "collect": garbage.collection,
}
# There is no `field`: the table above it has its answer, and it costs other figures their labels.
_BEST_KINDS = (
    *("box", "decode", "edges", "adding", "rounding", "convert"),
    *("overflow", "allocations", "heap"),
)
_FEW_ANSWERS = ("field", "yes or no", "count")
_MANY_SORTS = (*ABOUT_ONE_VALUE, "collect")
_TRIES = 200
_CANDIDATES = 10
_SHORT_SEEDS = 10_000
_POOL_OF_EACH_KIND = 256


class QuestionSheet(NamedTuple):
    seed: int
    kinds: Sequence[str] | None
    """None for the first edition."""
    engine: Engine | None
    """The one that was named, if any."""
    questions: list[Question]
    shortfall: str = ""
    """What was asked for and could not be given."""
    student: str = ""

    @property
    def options(self) -> list[str]:
        """Those that give these questions again."""
        options = ["--seed", str(self.seed)]
        if self.kinds:
            options += ["--kinds", "all" if self.kinds == KINDS else ",".join(self.kinds)]
        options += ["--count", str(len(self.questions))]
        if self.engine:
            options += ["--engine", self.engine.path or self.engine.name]
        return options


def make_sheet(
    seed: int | None, total: int, engine: Engine | None, kinds: Sequence[str] | None = None
) -> QuestionSheet:
    """A seed that is picked here is short, so that it can be noted and used again."""
    chosen = engine or find_engine()
    if seed is not None and kinds is None and chosen.built_in and chosen in find_engines():
        questions = first_edition(seed, total, engine and with_first_heap(engine))
        return QuestionSheet(seed, None, engine, questions)
    if seed is None:
        seed, kinds = random.randrange(_SHORT_SEEDS), kinds or _best_kinds(chosen)
    kinds, dice = kinds or KINDS, Dice(seed)
    if set(kinds) & set(LATER_KINDS):
        chooser = _Chooser(dice, lambda kind: _make_later(kind, dice, chosen))
    else:
        as_it_was = with_first_heap(chosen)
        chooser = _Chooser(dice, lambda kind: _MAKERS[kind](dice, as_it_was))
    shortfall = chooser.fill(kinds, total, chosen.name)
    return QuestionSheet(seed, kinds, engine, chooser.questions, shortfall)


class PersonalSheets:
    """A sheet for each student, all of one seed.

    They draw on one pool of questions, so that a class of a thousand is soon marked.
    """

    def __init__(
        self, seed: int, total: int, engine: Engine | None, kinds: Sequence[str] | None = None
    ) -> None:
        self._seed, self._total, self._engine = seed, total, engine or find_engine()
        self._kinds = kinds or _best_kinds(self._engine)
        self._from_pool = cache(self._make)

    def sheet_for(self, student: str) -> QuestionSheet:
        dice = Dice(f"{self._seed} for {same_student(student)}")
        chooser = _Chooser(
            dice, lambda kind: self._from_pool(kind, dice.between(1, _POOL_OF_EACH_KIND))
        )
        shortfall = chooser.fill(self._kinds, self._total, self._engine.name)
        if len(chooser.questions) < self._total:
            raise NanvizError(f"{shortfall}; ask for fewer, so that each student has as many")
        return QuestionSheet(
            self._seed, self._kinds, self._engine, chooser.questions, shortfall, student
        )

    def _make(self, kind: str, number: int) -> Question | None:
        return _make_later(kind, Dice(f"{self._seed} {kind} {number}"), self._engine)


def same_student(student: str) -> str:
    """An ID, less what a keyboard or a spreadsheet may change: case, spaces and leading zeros."""
    seen = filter(str.isprintable, normalize("NFKC", student).casefold())
    plain = "".join(seen).replace(" ", "").lstrip("'")
    number = re.fullmatch(r"0*([0-9]+)(?:\.0+)?", plain)
    return number[1] if number else plain


def _make_later(kind: str, dice: Dice, engine: Engine) -> Question | None:
    """Its answer is not in the sheet's table, and no word that it prints is another's answer."""
    question = _LATER_MAKERS[kind](dice, engine)
    if question is None or (kind in ABOUT_ONE_VALUE and is_in_table(question.row)):
        return None
    printed = re.findall("0x[0-9a-f]+", " ".join([question.prompt, *question.listing]))
    given_away = {int(word, 16) for word in printed} - {*engine.constants.values()}
    return question._replace(shows=question.shows | given_away)


def _best_kinds(engine: Engine) -> tuple[str, ...]:
    dice = Dice(0)
    trial = _Chooser(dice, lambda kind: _make_later(kind, dice, engine))
    beside_the_point = () if engine.layout.is_float_format else ("convert",)
    kinds = [kind for kind in _BEST_KINDS if kind not in beside_the_point]
    return tuple(filter(trial.add, kinds)) or KINDS


class _Chooser:
    """Keeps questions from repeating, from answering each other, and from having a usual answer."""

    def __init__(self, dice: Dice, make: Callable[[str], Question | None]) -> None:
        self.questions: list[Question] = []
        self._dice, self._make = dice, make
        self._prompts: set[str] = set()
        self._shown: set[Hashable] = set()
        self._sorts: dict[str, Counter[str]] = defaultdict(Counter)

    def fill(self, kinds: Sequence[str], total: int, engine_name: str) -> str:
        """The kinds come round in turn. The result says what could not be given, if anything."""
        turns = list(kinds)
        while turns and len(self.questions) < total:
            kind = turns.pop(0)
            if self.add(kind):
                turns.append(kind)

        made = {question.kind for question in self.questions}
        missing = " or ".join(kind for kind in kinds if kind not in made and kind not in turns)
        lack = f"{engine_name} has no questions of the kind {missing}"
        if not made:
            raise NanvizError(lack)
        if (given := len(self.questions)) < total:
            return f"{engine_name} gives only {given} such questions without repeating itself"
        return lack if missing and tuple(kinds) != KINDS else ""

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
            question = self._make(kind)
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
    return found >= _CANDIDATES or latest.kind not in _MANY_SORTS


def _sort(question: Question) -> str:
    """Unless it names its own sort, what should vary is the answer, or else the word's type."""
    if question.sort or question.form in _FEW_ANSWERS:
        return question.sort or question.answer
    kind = question.row.meaning.kind
    return kind if kind in ("int", "float") else "other"
