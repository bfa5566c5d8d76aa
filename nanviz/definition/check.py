"""The proof that an engine is sound: each word that a case can make is read back as that case,
and each case is reached. It works on whole sets of words, so nothing is sampled."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from nanviz.codec import Layout
from nanviz.codec.cases import EVERY_WORD, Case, Pattern
from nanviz.codec.floats import FloatFormat
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN, bits_to_double, is_nan
from nanviz.codec.payloads import Address, Constant, Text, Unsigned
from nanviz.codec.reasons import with_article
from nanviz.codec.word import WORD_BITS
from nanviz.definition.c_names import Role
from nanviz.definition.engine import Engine
from nanviz.definition.territory import Territory, holds_any_float
from nanviz.definition.word_sets import TooIntricateError, Words

_MOST_ALIGNMENT_BITS = 7
_ADDRESS_BITS = 47
_FAMILIAR_FLOATS = (1.0, 0.0, math.inf, -math.inf)


class Fault(NamedTuple):
    problem: Literal["collision", "dead", "double", "nan", "undefined", "crash"] | Role
    word: int
    """The witness: a word that one case makes and another reads, or that a macro gets wrong."""
    what: str
    advice: str
    gave: int | None = None
    """The word that a macro made in its place."""

    @property
    def message(self) -> str:
        return f"{self.what} {self.advice}".rstrip()


class Verdict(NamedTuple):
    faults: list[Fault]
    unfinished: str = ""
    """Why the proof was given up, if it was. The faults found by then are real."""
    cautions: tuple[str, ...] = ()
    """What a sound verdict takes for granted, and what is no fault but is seldom meant."""

    @property
    def is_sound(self) -> bool:
        return not (self.faults or self.unfinished)


def check(engine: Engine) -> Verdict:
    faults: list[Fault] = []
    proof = _Proof(engine)
    try:
        faults.extend(proof.faults())
    except TooIntricateError as error:
        return Verdict(faults, f"{engine.name} cannot be proved sound: {error}")
    if faults:
        return Verdict(faults)
    return Verdict([], cautions=(*_assumptions(proof), *_doubtful_addresses(engine.layout)))


def warning(engine: Engine) -> str:
    """One line on what is wrong with a user's engine, or nothing. Built-in ones are trusted."""
    verdict = Verdict([]) if engine.built_in else check(engine)
    if not verdict.faults:
        return verdict.unfinished
    first, others = verdict.faults[0], len(verdict.faults) - 1
    more = f" (and {others} more)" if others else ""
    return f"{engine.name} is faulty: {first.what[0].lower()}{first.what[1:-1]}{more}"


def _doubtful_addresses(layout: Layout) -> Iterator[str]:
    short: dict[int, list[str]] = {}
    for case in layout.cases:
        if not isinstance(address := case.payload, Address):
            continue
        lost, bits = address.low - address.shift, address.reach.bit_length()
        if lost > _MOST_ALIGNMENT_BITS and address.shift >= 0:
            yield (
                f"But {_title(case)} keeps its address where it stands, without the low "
                f"{lost} bits. If it is stored shifted left, write shift = {address.low}."
            )
        elif layout.width == WORD_BITS and bits < _ADDRESS_BITS and not address.relative:
            short.setdefault(bits, []).append(case.name)
    for bits, names in short.items():
        yield (
            f"But an address has only {bits} bits in {', '.join(names)}, and one of a 64-bit "
            f"process can have {_ADDRESS_BITS}. If it counts from a base, write relative = true."
        )


def _assumptions(proof: "_Proof") -> Iterator[str]:
    try:
        forged = proof.forged_nan()
    except TooIntricateError:
        yield "That may rest on NaNs being cleaned before they are boxed."
        return
    if forged is not None:
        read = describe(proof.layout.case(forged), forged)
        yield (
            "That rests on NaNs being cleaned before they are boxed: "
            f"one from outside could make {proof.layout.hex(forged)}, which reads as {read}."
        )


class _Proof:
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
            advice = f"Move it above {_title(rival)}, which takes every word that is left."
        else:
            advice = "Give it a tag of its own, or remove it."
        return Fault("dead", word, what, advice)

    # A value whose word is read as another

    def _collisions(self, case: Case) -> Iterator[Fault]:
        for rival, taken in self.territory.claims(case)[:-1]:
            lost = taken & self.territory.made_by(case)
            is_meant = rival.constant in case.members or (case.points and rival.resident)
            if lost and not is_meant and not _read_alike(case, rival):
                what = self._misreading(describe(case, lost.first), lost.first)
                yield Fault("collision", lost.first, what, self._part(case, rival))

    def _misreading(self, value: str, word: int) -> str:
        read = describe(self.layout.case(word), word)
        return f"The word for {value} reads as {read} ({self.layout.hex(word)})."

    def _part(self, case: Case, rival: Case) -> str:
        """How to part two cases that want the same word."""
        if rival.constant and rival.test.mask == self.layout.all_ones:
            advice = self._move_constant(rival)
            if case.kind in ("int", "float", "bool", "char"):
                return advice
            return f"If it is meant to be one, list it in the members of {_title(case)}. {advice}"
        return f"Make the tags of {_title(rival)} and {_title(case)} differ in a bit that both fix."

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
        if "float" not in self.engine.shapes:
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
            advice = "Floats without the tag need the heap: add a pointer and a [block.float]."
        elif case.test != EVERY_WORD:
            advice = self._part(case, rival)
        elif math.isnan(format.value(bits)):
            advice = f"Set another bit in the tag of {_title(rival)}, to leave that NaN alone."
        else:
            advice = f"Keep {_title(rival)} to the words of NaNs, or put floats on the heap."
        if cure:
            cleaning = f"If the VM cleans every NaN, write {cure} under [numbers]."
            advice = f"{cleaning} If not, {advice[0].lower()}{advice[1:]}"
        return Fault("double", word, self._misreading(_float(bits, format), word), advice)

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


def _title(case: Case) -> str:
    return f"case {case.number} ({case.name})" if case.number else case.spelling


def describe(case: Case, word: int) -> str:
    """What a word is to this case, whether or not the case gets to read it."""
    payload = case.payload.unpack(word)
    if case.kind == "invalid":
        return "invalid"
    if case.constant:
        return case.spelling
    if case.points:
        return f"{with_article(case.name)} at {payload:#x}"
    if isinstance(case.payload, Text):
        return f'the {case.name} "{repr(case.payload.read(word) or b"")[2:-1]}"'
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
