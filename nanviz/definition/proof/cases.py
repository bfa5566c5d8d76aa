"""The proof that each word that a case can make is read back as that case, and that each case is
reached. It works on whole sets of words, so nothing is sampled."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

from nanviz.codec.cases import EVERY_WORD, Case, Pattern
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN, bits_to_double, is_nan
from nanviz.codec.payloads import Constant
from nanviz.definition.engine import Engine
from nanviz.definition.proof.faults import Fault, describe, describe_float, misreading, title
from nanviz.definition.proof.territory import Territory, holds_any_float
from nanviz.definition.proof.word_sets import Words

_FAMILIAR_FLOATS = (1.0, 0.0, math.inf, -math.inf)


class CaseProof:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.layout = engine.layout
        self.territory = Territory(engine)
        self._offered: dict[Case, int] = {}
        """The spare word that each constant is advised to take."""

    def faults(self) -> Iterator[Fault]:
        for case in self.layout.cases:
            if self._is_dead(case):
                yield self._dead(case)
            elif not holds_any_float(case):
                yield from self._collisions(case)
        for cases in self._float_cases():
            needed = self.territory.floats(cases[0].format)
            for case, rival, lost in self._lost_floats(cases, needed):
                cure = self._cure_by_cleaning(cases, lost)
                yield self._lost_float(case, rival, lost, cure)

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
            what = f"The word for {case.spelling} is also the word for {rival.spelling} ({shown})."
            return Fault("dead", word, what, self._move_constant(case))
        what = (
            f"Case {case.number} ({case.name}) is never reached: earlier cases take all its "
            f"words, such as {shown}, which reads as {describe(rival, word)}."
        )
        if rival.test == EVERY_WORD != case.test:
            advice = f"Move it above {title(rival)}, which takes every word that is left."
        else:
            advice = "Give it a tag of its own, or remove it."
        return Fault("dead", word, what, advice)

    # A value whose word is read as another

    def _collisions(self, case: Case) -> Iterator[Fault]:
        for rival, taken in self.territory.claims(case)[:-1]:
            lost = taken & self.territory.made_by(case)
            is_meant = rival.constant in case.members or (case.points and rival.resident)
            if lost and not is_meant and not _read_alike(case, rival):
                what = misreading(describe(case, lost.first), rival, lost.first, self.layout)
                yield Fault("collision", lost.first, what, self._part(case, rival))

    def _part(self, case: Case, rival: Case) -> str:
        """How to part two cases that want the same word."""
        if rival.constant and rival.test.mask == self.layout.all_ones:
            advice = self._move_constant(rival)
            if case.kind in ("int", "float", "bool", "char"):
                return advice
            return f"If it is meant to be one, list it in the members of {title(case)}. {advice}"
        return f"Make the tags of {title(rival)} and {title(case)} differ in a bit that both fix."

    def _move_constant(self, constant: Case) -> str:
        if constant not in self._offered:
            if not self._spare_words:
                return f"No word is left for {constant.spelling}: lengthen a tag to make room."
            word = self._offered[constant] = self._spare_words.first
            self._spare_words -= self.territory.space.passing(Pattern(self.layout.all_ones, word))
        spare = self._offered[constant]
        return f"Give {constant.spelling} a word that no value has, such as {spare:#x}."

    @cached_property
    def _spare_words(self) -> Words:
        spare = self.territory.space.everything
        for case in self.layout.cases:
            spare -= self.territory.made_by(case)
        if spare and is_nan(spare.first):  # A signalling NaN is no safe place.
            return spare & self.territory.space.passing(Pattern(QUIET_NAN, QUIET_NAN)) or spare
        return spare

    # A float whose word is read as a box

    def _lost_floats(self, cases: list[Case], floats: Words) -> Iterator[tuple[Case, Case, Words]]:
        """The case that would box some of these floats, the rival that would read them, and which.

        A float is boxed by any case that reads it back, so the cases are judged together.
        """
        homeless = floats - self._housed(cases)
        for case in reversed(cases):
            for rival, taken in self._threats(case):
                if homeless and (lost := homeless & self.territory.floats_for(taken, case)):
                    yield case, rival, lost
                    homeless -= lost

    def _housed(self, cases: list[Case]) -> Words:
        """The floats of their format that have a word."""
        territory, format = self.territory, cases[0].format
        housed = territory.space.nothing
        for case in self.layout.cases_of("float"):
            is_exact = isinstance(case.payload, Constant) and case.format.shape == format.shape
            if case in cases:
                housed |= territory.floats_for(territory.read_by(case), case)
            elif is_exact and case.test.match in territory.read_by(case):
                bits = case.payload.unpack(case.test.match)
                housed |= territory.one_float(bits, format)
                if math.isnan(format.value(bits)):  # One NaN may as well read as another.
                    landing = territory.floats_for(territory.read_by(case), cases[-1])
                    housed |= landing & territory.nans(format)
        return housed

    def forged_nan(self) -> int | None:
        """The word of some NaN that would read as something else: as a value, if any would."""
        words = []
        for cases in self._float_cases():
            for case, _, lost in self._lost_floats(cases, self.territory.nans(cases[0].format)):
                bits = lost.nearest(case.format.nan or 0)
                words.append(case.payload.pack(case.test.match, bits) or 0)
        return min(words, key=lambda word: self.layout.case(word).kind == "invalid", default=None)

    def _float_cases(self) -> Iterable[list[Case]]:
        """Those that hold any float of a format, for each format."""
        floats: dict[object, list[Case]] = {}
        for case in self.layout.cases:
            if holds_any_float(case) and not self._is_dead(case):
                floats.setdefault(case.format.shape, []).append(case)
        return floats.values()

    def _threats(self, case: Case) -> list[tuple[Case, Words]]:
        """The words at which it is a fault for a float to land, and who reads them.

        With floats on the heap too, those that miss the case's tag go there by design, and so does
        one that yields its word to another float.
        """
        if "float" not in self.engine.makers:
            return [(rival, self.territory.read_by(rival)) for rival in self.layout.cases]
        claims = [] if case.test == EVERY_WORD else self.territory.claims(case)
        return [(rival, taken) for rival, taken in claims if rival.kind != "float"]

    def _lost_float(self, case: Case, rival: Case, lost: Words, cure: str) -> Fault:
        format = case.format
        # If numbers are lost as well as a NaN, to move the tag off that NaN would not be enough.
        familiar = (*map(format.bits, _FAMILIAR_FLOATS), *self.territory.made_nans(format))
        bits = next((bits for bits in familiar if bits in lost), lost.first)
        word = case.payload.pack(case.test.match, bits)
        assert word is not None
        if rival.constant and rival.test.mask == self.layout.all_ones:
            advice = self._move_constant(rival)
        elif not case.test.passes(word):
            advice = "Floats without the tag need the heap: add a pointer, and a float [[object]]."
        elif case.test != EVERY_WORD:
            advice = self._part(case, rival)
        elif math.isnan(format.value(bits)):
            advice = f"Set another bit in the tag of {title(rival)}, to leave that NaN alone."
        else:
            advice = f"Keep {title(rival)} to the words of NaNs, or put floats on the heap."
        if cure:
            cleaning = f"If the VM cleans every NaN, write {cure} under [numbers]."
            advice = f"{cleaning} If not, {advice[0].lower()}{advice[1:]}"
        what = misreading(describe_float(bits, format), self.layout.case(word), word, self.layout)
        return Fault("double", word, what, advice)

    def _cure_by_cleaning(self, cases: list[Case], lost: Words) -> str:
        """The keys that would save these floats, if they are all NaNs and some NaN has a word."""
        format = cases[0].format
        if lost - self.territory.nans(format):
            return ""
        keys = [] if self.engine.numbers.clean_nans else ["clean_nans = true"]
        housed = self._housed(cases)
        for nan in (self.layout.canonical_nan, QUIET_NAN, X86_NAN):
            if format.bits(bits_to_double(nan)) in housed:
                keys += [] if nan == self.layout.canonical_nan else [f'nan = "{nan:#x}"']
                return " and ".join(keys)
        return ""


def _read_alike(case: Case, rival: Case) -> bool:
    """Whether a word means the same to both, as when nil and null are given one word."""
    if case.kind != rival.kind:
        return False
    if isinstance(rival.payload, Constant) and rival.constant:
        is_same_value = case.payload.unpack(rival.test.match) == rival.payload.value
        return is_same_value and (case.kind != "constant" or case.constant == rival.constant)
    return case.name == rival.name and vars(case.payload) == vars(rival.payload)
