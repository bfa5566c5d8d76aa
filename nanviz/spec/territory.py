"""Which words each case of an engine can make, and which it gets to read.

In a sound engine the first are among the second. The check looks for where they are not, and the
map draws them.
"""

import sys
from collections.abc import Iterator
from functools import cached_property

from nanviz.codec import ieee754
from nanviz.codec.cases import Case, Pattern
from nanviz.codec.payloads import Address, Double, Unsigned
from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.spec.engine import Engine
from nanviz.spec.word_sets import Space, Words

# No system maps the page at address 0, so that a null pointer faults.
FIRST_PAGE = 4096

_LARGEST_PAYLOADS = {"bool": 1, "char": sys.maxunicode}


class Territory:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.layout = engine.layout
        self.space = Space(engine.width)
        self._claims: dict[Case, list[tuple[Case, Words]]] = {}

    # Reading

    def claims(self, case: Case) -> list[tuple[Case, Words]]:
        """The words that pass a case's test, by who reads them. The case's own share is last."""
        if case not in self._claims:
            self._claims[case] = list(self._share_out(case))
        return self._claims[case]

    def read_by(self, case: Case) -> Words:
        return self.claims(case)[-1][1]

    def _share_out(self, case: Case) -> Iterator[tuple[Case, Words]]:
        left = self.space.passing(case.test)
        for earlier in self.layout.cases[: self.layout.cases.index(case)]:
            if left and earlier.test.overlaps(case.test):
                passing = self.space.passing(earlier.test)
                if taken := left & passing:
                    yield earlier, taken
                    left -= passing
        yield case, left

    # Making

    def made_by(self, case: Case) -> Words:
        """The words that boxing can give: the tag, any payload, and zeros elsewhere."""
        space, payload = self.space, case.payload
        if case.kind == "invalid":
            return space.nothing
        if isinstance(payload, Double):
            return self._with_free_bits(case, payload.mask) & self.words_for(self.floats, case)
        if isinstance(payload, Address):
            free = payload.mask >> payload.shift << payload.shift
            lowest = (FIRST_PAGE - payload.offset) << payload.shift
            return self._with_free_bits(case, free) & space.at_least(lowest, payload.mask)
        if isinstance(payload, Unsigned):
            words = self._with_free_bits(case, payload.mask)
            largest = _LARGEST_PAYLOADS.get(case.kind, 2**payload.width)
            return words - space.at_least((largest + 1) << payload.low, payload.mask)
        if case.kind in ("object", "pointer"):  # Its free fields, whatever their names, tell which.
            return space.passing(case.test)
        if case.kind == "internal" and case.test.mask != self.layout.all_ones:
            return space.nothing
        return self._with_free_bits(case, 0)

    def _with_free_bits(self, case: Case, free: int) -> Words:
        fixed = (self.layout.all_ones & ~free) | case.test.mask
        return self.space.passing(Pattern(fixed, case.test.match))

    # Floats. A set of them holds their IEEE 754 bits, which steps may move far from their words.

    @cached_property
    def nans(self) -> Words:
        return self.space.at_least(ieee754.EXPONENT_MASK + 1, WORD_MASK & ~ieee754.SIGN_BIT)

    @cached_property
    def floats(self) -> Words:
        """Those that need a word. A NaN with a payload does not: arithmetic never makes one."""
        rules = self.engine.numbers
        if rules.finite_only:
            infinite = Pattern(ieee754.EXPONENT_MASK, ieee754.EXPONENT_MASK)
            return self.space.everything - self.space.passing(infinite)
        floats = self.space.everything - self.nans
        for nan in self.made_nans:
            floats |= self.one_float(nan)
        return floats

    @property
    def made_nans(self) -> list[int]:
        rules, usual = self.engine.numbers, self.layout.canonical_nan
        if rules.clean_nans:
            return [usual]
        processors = [ieee754.QUIET_NAN, ieee754.X86_NAN]
        return [*processors, usual, rules.zero_by_zero, rules.nan_by_zero or usual]

    def one_float(self, bits: int) -> Words:
        return self.space.passing(Pattern(WORD_MASK, bits))

    def words_for(self, floats: Words, case: Case) -> Words:
        """The words that would unbox as these floats, if this case read them."""
        double = case.payload
        assert isinstance(double, Double)
        stored = self.space.bits(double.low, WORD_BITS)
        return floats.given(self.space.after(double.undoing, stored))

    def floats_for(self, words: Words, case: Case) -> Words:
        """The floats that this case would box as these words."""
        double = case.payload
        assert isinstance(double, Double)
        word = self.space.constant(case.test.match, self.layout.width)
        stored = self.space.after(double.steps, self.space.bits(0, WORD_BITS))
        word[double.low : double.low + WORD_BITS] = stored
        return words.given(word)
