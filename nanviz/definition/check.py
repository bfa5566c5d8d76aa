"""The proof that an engine is sound: each word that a case can make is read back as that case,
and each case is reached. It works on whole sets of words, so nothing is sampled."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from nanviz.codec import Layout
from nanviz.codec.cases import EVERY_WORD, Case, Pattern
from nanviz.codec.floats import FloatFormat
from nanviz.codec.ieee754 import QUIET_NAN, is_nan
from nanviz.codec.payloads import Address, Constant, Unsigned
from nanviz.codec.reasons import with_article
from nanviz.definition.engine import Engine
from nanviz.definition.territory import Territory, holds_any_float
from nanviz.definition.word_sets import TooIntricateError, Words

_MOST_ALIGNMENT_BITS = 7
_FAMILIAR_FLOATS = (1.0, 0.0, math.inf, -math.inf)


class Fault(NamedTuple):
    problem: Literal["collision", "dead", "double"]
    word: int
    """The witness: a word that the case makes, and that another reads."""
    what: str
    advice: str

    @property
    def message(self) -> str:
        return f"{self.what} {self.advice}"


class Verdict(NamedTuple):
    faults: list[Fault]
    unfinished: str = ""
    """Why the proof was given up, if it was. The faults found by then are real."""

    @property
    def is_sound(self) -> bool:
        return not (self.faults or self.unfinished)


def check(engine: Engine) -> Verdict:
    faults: list[Fault] = []
    try:
        faults.extend(_Proof(engine).faults())
    except TooIntricateError as error:
        return Verdict(faults, f"{engine.name} cannot be proved sound: {error}")
    return Verdict(faults)


def warning(engine: Engine) -> str:
    """One line on what is wrong with a user's engine, or nothing. Built-in ones are trusted."""
    verdict = Verdict([]) if engine.built_in else check(engine)
    if not verdict.faults:
        return verdict.unfinished
    first, others = verdict.faults[0], len(verdict.faults) - 1
    more = f" (and {others} more)" if others else ""
    return f"{engine.name} is faulty: {first.what[0].lower()}{first.what[1:-1]}{more}"


def cautions(layout: Layout) -> Iterator[str]:
    """What is no fault, but is seldom meant."""
    for case in layout.cases:
        if case.kind != "invalid" and isinstance(address := case.payload, Address):
            lost = address.low - address.shift
            if lost > _MOST_ALIGNMENT_BITS:
                yield (
                    f"But {_title(case)} keeps its address where it stands, without the low "
                    f"{lost} bits. If it is stored shifted left, write shift = {address.low}."
                )


class _Proof:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.layout = engine.layout
        self.territory = Territory(engine)
        self._offered: dict[Case, int] = {}
        """The spare word that each constant is advised to take."""

    def faults(self) -> Iterator[Fault]:
        floats: dict[object, list[Case]] = {}
        for case in self.layout.cases:
            if self._is_dead(case):
                yield self._dead(case)
            elif holds_any_float(case):
                floats.setdefault(case.format.shape, []).append(case)
            else:
                yield from self._collisions(case)
        for cases in floats.values():
            yield from self._lost_floats(cases)

    # A case that no word reaches

    def _is_dead(self, case: Case) -> bool:
        *rivals, (_, own) = self.territory.claims(case)
        is_the_remainder = case.kind == "invalid" and case.test == EVERY_WORD
        is_a_synonym = not case.number and any(_read_alike(case, rival) for rival, _ in rivals)
        return not (own or is_the_remainder or is_a_synonym)

    def _dead(self, case: Case) -> Fault:
        *rivals, _ = self.territory.claims(case)
        word = (self.territory.made_by(case) or rivals[0][1]).first
        rival, shown = self.layout.case(word), self.layout.hex(word)
        if not case.number:
            what = f"The word for {case.constant} is also the word for {rival.constant} ({shown})."
            return Fault("dead", word, what, self._move_constant(case))
        what = (
            f"Case {case.number} ({case.name}) is never reached: earlier cases take all its "
            f"words, such as {shown}, which reads as {_value(rival, word)}."
        )
        if rival.test == EVERY_WORD != case.test:
            advice = f"Move it above {_title(rival)}, which takes every word that is left."
        else:
            advice = "Give it a tag of its own, or remove it."
        return Fault("dead", word, what, advice)

    # A value whose word is read as another

    def _collisions(self, case: Case) -> Iterator[Fault]:
        for rival, taken in self.territory.claims(case)[:-1]:
            lost = taken & self.territory.made_by(case)
            if lost and not _read_alike(case, rival) and not (case.points and rival.resident):
                what = self._misreading(_value(case, lost.first), lost.first)
                yield Fault("collision", lost.first, what, self._part(case, rival))

    def _misreading(self, value: str, word: int) -> str:
        read = _value(self.layout.case(word), word)
        return f"The word for {value} reads as {read} ({self.layout.hex(word)})."

    def _part(self, case: Case, rival: Case) -> str:
        """How to part two cases that want the same word."""
        if rival.constant and rival.test.mask == self.layout.all_ones:
            return self._move_constant(rival)
        return f"Make the tags of {_title(rival)} and {_title(case)} differ in a bit that both fix."

    def _move_constant(self, constant: Case) -> str:
        if constant not in self._offered:
            if not self._spare_words:
                return f"No word is left for {constant.constant}: lengthen a tag to make room."
            word = self._offered[constant] = self._spare_words.first
            self._spare_words -= self.territory.space.passing(Pattern(self.layout.all_ones, word))
        spare = self._offered[constant]
        return f"Give {constant.constant} a word that no value has, such as {spare:#x}."

    @cached_property
    def _spare_words(self) -> Words:
        spare = self.territory.space.everything
        for case in self.layout.cases:
            spare -= self.territory.made_by(case)
        if spare and is_nan(spare.first):  # A signalling NaN is no safe place.
            return spare & self.territory.space.passing(Pattern(QUIET_NAN, QUIET_NAN)) or spare
        return spare

    # A float whose word is read as a box

    def _lost_floats(self, cases: list[Case]) -> Iterator[Fault]:
        """A float is boxed by any case that reads it back, so the cases are judged together."""
        territory, format = self.territory, cases[0].format
        homeless = territory.floats(format)
        for case in self.layout.cases_of("float"):
            is_exact = isinstance(case.payload, Constant) and case.format.shape == format.shape
            if case in cases:
                homeless -= territory.floats_for(territory.read_by(case), case)
            elif is_exact and case.test.match in territory.read_by(case):
                homeless -= territory.one_float(case.payload.unpack(case.test.match), format)
        for case in reversed(cases):
            for rival, taken in self._threats(case):
                if homeless and (lost := homeless & territory.floats_for(taken, case)):
                    yield self._lost_float(case, rival, lost)
                    homeless -= lost

    def _threats(self, case: Case) -> list[tuple[Case, Words]]:
        """The words at which it is a fault for a float to land, and who reads them.

        With floats on the heap too, those that miss the case's tag go there by design, and so does
        one that yields its word to another float.
        """
        if "float" not in self.engine.shapes:
            return [(rival, self.territory.read_by(rival)) for rival in self.layout.cases]
        claims = [] if case.test == EVERY_WORD else self.territory.claims(case)
        return [(rival, taken) for rival, taken in claims if rival.kind != "float"]

    def _lost_float(self, case: Case, rival: Case, lost: Words) -> Fault:
        format = case.format
        # If numbers are lost as well as a NaN, to move the tag off that NaN would not be enough.
        familiar = (*map(format.bits, _FAMILIAR_FLOATS), *self.territory.made_nans(format))
        bits = next((bits for bits in familiar if bits in lost), lost.first)
        word = case.payload.pack(case.test.match, bits)
        assert word is not None
        if rival.constant and rival.test.mask == self.layout.all_ones:
            advice = self._move_constant(rival)
        elif not case.test.passes(word):
            advice = "Floats without the tag need the heap: add a pointer and a [block.float]."
        elif case.test != EVERY_WORD:
            advice = self._part(case, rival)
        elif math.isnan(format.value(bits)):
            advice = f"Set another bit in the tag of {_title(rival)}, to leave that NaN alone."
        else:
            advice = f"Keep {_title(rival)} to the words of NaNs, or put floats on the heap."
        return Fault("double", word, self._misreading(_float(bits, format), word), advice)


def _read_alike(case: Case, rival: Case) -> bool:
    """Whether a word means the same to both, as when nil and null are given one word."""
    if case.kind != rival.kind:
        return False
    if isinstance(rival.payload, Constant) and rival.constant:
        is_same_value = case.payload.unpack(rival.test.match) == rival.payload.value
        return is_same_value and (case.kind != "constant" or case.constant == rival.constant)
    return case.name == rival.name and vars(case.payload) == vars(rival.payload)


def _title(case: Case) -> str:
    return f"case {case.number} ({case.name})" if case.number else case.name


def _value(case: Case, word: int) -> str:
    """What a word is to this case, whether or not the case gets to read it."""
    payload = case.payload.unpack(word)
    if case.kind == "invalid":
        return "invalid"
    if case.constant:
        return case.constant
    if case.points:
        return f"{with_article(case.name)} at {payload:#x}"
    if case.kind == "bool":
        return "true" if payload else "false"
    if case.kind == "float":
        return _float(payload, case.format)
    if case.kind == "char":
        return f"the {case.name} U+{payload:04X}"
    if isinstance(case.payload, Unsigned):
        return f"the {case.name} {payload}"
    return with_article(case.name)


def _float(bits: int, format: FloatFormat) -> str:
    if (bits & ~format.sign_bit) == format.nan:
        return f"the NaN that {'x86' if bits & format.sign_bit else 'ARM'} makes for 0/0"
    return f"the float {format.value(bits)}"
