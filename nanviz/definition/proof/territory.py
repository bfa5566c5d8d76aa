"""Which words each case of an engine can make, and which it gets to read.

In a sound engine the first are among the second. The check looks for where they are not, and the
map draws them.
"""

import sys
from collections.abc import Iterator

from nanviz.codec.cases import Case, Pattern
from nanviz.codec.floats import FloatFormat
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN, bits_to_double
from nanviz.codec.payloads import Address, Double, Text, Unsigned
from nanviz.codec.word import mask, shift_left
from nanviz.definition.engine import Engine
from nanviz.definition.proof.word_sets import Space, Words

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

    def made_by(self, case: Case, lowest_address: int = FIRST_PAGE) -> Words:
        """The words that boxing can give: the tag, any payload, and zeros elsewhere."""
        space, payload = self.space, case.payload
        if case.kind == "invalid":
            return space.nothing
        if case.kind == "float" and isinstance(payload, Double | Unsigned):
            words = self.words_for(self.floats(case.format), case)
            return self._with_free_bits(case, payload.mask) & words
        if isinstance(payload, Address):
            # A relative address of 0 is the base itself, and so no null pointer.
            return self.pointing_from(case, payload.offset if payload.relative else lowest_address)
        if isinstance(payload, Text):
            return self._texts(case, payload)
        if isinstance(payload, Unsigned):
            words = self._with_free_bits(case, payload.mask)
            largest = _LARGEST_PAYLOADS.get(case.kind, 2**payload.width)
            return words - space.at_least((largest + 1) << payload.low, payload.mask)
        if case.kind in ("object", "pointer"):  # Its free fields, whatever their names, tell which.
            return space.passing(case.test)
        if case.kind == "internal" and case.test.mask != self.layout.all_ones:
            return space.nothing
        return self._with_free_bits(case, 0)

    def pointing_from(self, case: Case, lowest_address: int) -> Words:
        """The words of a case that lead to this address or a higher one."""
        payload = case.payload
        assert isinstance(payload, Address)
        free = shift_left(payload.reach, payload.shift)
        # Negated twice, so that it rounds up.
        lowest = -shift_left(payload.offset - lowest_address, payload.shift)
        return self._with_free_bits(case, free) & self.space.at_least(lowest, payload.mask)

    def in_use(self, case: Case, lowest_address: int = FIRST_PAGE) -> Words:
        """The words that a case both makes and reads."""
        made = self.made_by(case, lowest_address)
        # The engine's own words are in use, though the file may not say how they are made.
        if case.kind == "internal" and not made:
            made = self.space.passing(Pattern(case.padding & ~case.test.mask, 0))
        return self.read_by(case) & made

    def _texts(self, case: Case, text: Text) -> Words:
        """For each length, the words with that many bytes and zeros after them."""
        space, low, words = self.space, text.bytes.low, self.space.nothing
        counted, has_no_nul = text.length, space.everything
        for length in range(text.longest + 1):
            used = mask(low + 8 * length - 1, low)
            if counted:
                has_length = space.passing(Pattern(counted.mask, length << counted.low))
                words |= self._with_free_bits(case, used | counted.mask) & has_length
            else:
                words |= self._with_free_bits(case, used) & has_no_nul
                has_no_nul -= space.passing(Pattern(0xFF << (low + 8 * length), 0))
        return words

    def _with_free_bits(self, case: Case, free: int) -> Words:
        fixed = (self.layout.all_ones & ~free) | case.test.mask
        return self.space.passing(Pattern(fixed, case.test.match))

    # Floats. A set of them holds their IEEE 754 bits, which steps may move far from their words.

    def floats(self, format: FloatFormat) -> Words:
        """Those that need a word. A NaN with a payload does not: arithmetic never makes one."""
        finite_only = self.engine.numbers.finite_only
        unneeded = self._above(format.largest, format) if finite_only else self.nans(format)
        floats = self.space.everything - unneeded
        for nan in self.made_nans(format):
            floats |= self.one_float(nan, format)
        return floats

    def nans(self, format: FloatFormat) -> Words:
        return self._above(format.infinity or format.largest, format)

    def _above(self, magnitude: int, format: FloatFormat) -> Words:
        return self.space.at_least(magnitude + 1, mask(format.width - 1, 0) & ~format.sign_bit)

    def made_nans(self, format: FloatFormat) -> list[int]:
        rules, usual = self.engine.numbers, self.layout.canonical_nan
        if rules.finite_only or format.nan is None:
            return []
        others = (QUIET_NAN, X86_NAN, rules.zero_by_zero, rules.nan_by_zero or usual)
        nans = [usual] if rules.clean_nans else [*others, usual]
        return [format.bits(bits_to_double(nan)) for nan in nans]

    def one_float(self, bits: int, format: FloatFormat) -> Words:
        return self.space.passing(Pattern(mask(format.width - 1, 0), bits))

    def words_for(self, floats: Words, case: Case) -> Words:
        """The words that would unbox as these floats, if this case read them."""
        field = case.payload
        assert isinstance(field, Double | Unsigned)
        stored = self.space.bits(field.low, case.format.width)
        undoing = field.undoing if isinstance(field, Double) else ()
        return floats.given(self.space.after(undoing, stored))

    def floats_for(self, words: Words, case: Case) -> Words:
        """The floats that this case would box as these words."""
        field, width = case.payload, case.format.width
        assert isinstance(field, Double | Unsigned)
        steps = field.steps if isinstance(field, Double) else ()
        word = self.space.constant(case.test.match, self.layout.width)
        word[field.low : field.low + width] = self.space.after(steps, self.space.bits(0, width))
        return words.given(word)


def holds_any_float(case: Case) -> bool:
    """Whether the case has a float's bits in the word, and is not a pointer or one exact value."""
    return case.kind == "float" and isinstance(case.payload, Double | Unsigned)
