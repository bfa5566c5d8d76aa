"""Test, box and unbox: the same three families of operation, for any list of cases."""

import math
from collections.abc import Container, Sequence

from nanviz.codec import ieee754
from nanviz.codec.cases import Case, Pattern
from nanviz.codec.errors import CollisionError, OutOfRangeError, WrongTypeError
from nanviz.codec.floats import DOUBLE, FloatFormat, format_of
from nanviz.codec.payloads import Text
from nanviz.codec.reasons import fill_in
from nanviz.codec.word import WORD_BITS, Field, Kind, hex_word, mask, not_a_word, split

_NEVER_BOXED = ("invalid", "internal")


class Layout:
    """What the bits of a word mean in one engine. `get_layout` gives one by name."""

    def __init__(
        self,
        name: str,
        cases: Sequence[Case],
        width: int = WORD_BITS,
        canonical_nan: int = ieee754.QUIET_NAN,
    ) -> None:
        """The last of the cases must pass every word."""
        self.name = name
        self.cases = tuple(cases)
        self.width = width
        self.all_ones = mask(width - 1, 0)
        self.canonical_nan = canonical_nan
        self._tests = [(case.test.mask, case.test.match, case) for case in cases]
        self._makers: dict[Kind, list[Case]] = {}
        for case in cases:
            if case.kind not in _NEVER_BOXED:
                self._makers.setdefault(case.kind, []).append(case)
        floats = [case for case in self.cases_of("float") if not case.points]
        self._formats: dict[object, list[Case]] = {}
        for case in floats:
            self._formats.setdefault(case.format.shape, []).append(case)
        formats = [case.format for case in floats]
        self.float_format = max(formats, key=lambda format: format.width, default=DOUBLE)
        """The widest format that a word can hold, which is that of a plain literal."""
        self._floats = self._formats.get(self.float_format.shape, [])
        self.is_float_format = floats == list(cases) and self.float_format.width == width
        """Whether the word is a float and nothing else, with no tag."""

    def __repr__(self) -> str:
        return f"get_layout({self.name!r})"

    # Any word, any kind. A float's payload is the bits of its format, so every NaN stays intact.

    def case(self, word: int) -> Case:
        """The first case whose test the word passes."""
        if 0 <= word <= self.all_ones:
            for tested, match, case in self._tests:
                if (word & tested) == match:
                    return case
        raise not_a_word(word, self.width)

    def decode(self, word: int) -> tuple[Kind, int]:
        """The kind and the payload of a word. Every word has an answer."""
        case = self.case(word)
        return case.kind, case.payload.unpack(word)

    def box(self, kind: Kind, payload: int = 0) -> int:
        """The first word that decodes to this kind and payload."""
        if kind == "float":
            return self._box_float(self.float_format, payload)
        word = self.try_to_box(self.cases_of(kind), payload)
        if word is None:
            raise self.refusal(kind, self.cases_of(kind), payload)
        return word

    def try_to_box(self, cases: Sequence[Case], payload: int) -> int | None:
        """Pack the payload as each case in turn. A word is good only if it decodes back."""
        for case in cases:
            word = case.payload.pack(case.test.match, payload)
            if word is not None and self.decode(word) == (case.kind, payload):
                return word
        return None

    def unbox(self, kind: Kind, word: int) -> int:
        found, payload = self.decode(word)
        if found != kind or (kind == "float" and self.is_address(word)):
            raise self._wrong_type(word, kind)
        return payload

    # Integers

    def is_int(self, word: int) -> bool:
        return self.case(word).kind == "int"

    def box_int(self, value: int) -> int:
        return self.box("int", value)

    def unbox_int(self, word: int) -> int:
        return self.unbox("int", word)

    # Floats. A Python float carries a value of any format, so all of them go by "double" here.

    def is_double(self, word: int) -> bool:
        """Whether the word holds a float itself. One that points at a float is an address."""
        return self.case(word).kind == "float" and not self.is_address(word)

    def box_double(self, value: float) -> int:
        """If no word holds the value's own format, it is rounded to `float_format`."""
        format = format_of(value)
        if not self.holds_format(format):
            from nanviz.codec.rounding import convert  # It imports `fractions`, which is slow.

            format, value = self.float_format, convert(self.float_format, value)
        return self._box_float(format, format.bits(value))

    def unbox_double(self, word: int) -> float:
        return self.case(word).format.value(self.unbox("float", word))

    def holds_format(self, format: FloatFormat) -> bool:
        return format.shape in self._formats

    def _box_float(self, format: FloatFormat, bits: int) -> int:
        cases = self._formats.get(format.shape, [])
        word = self.try_to_box(cases, bits)
        if word is None and 0 <= bits < 2**format.width and math.isnan(format.value(bits)):
            # A NaN from outside can have any bits, even those of a box. Left alone, it would
            # forge an int or a pointer, so it is swapped for a NaN that is known to be safe.
            word = self.try_to_box(cases, format.bits(ieee754.bits_to_double(self.canonical_nan)))
        if word is None:
            raise self.refusal("float", cases, bits)
        return word

    # Strings that are short enough for the word

    def try_to_box_text(self, text: str) -> int | None:
        for case in self.cases_of("string"):
            if isinstance(case.payload, Text):
                data = text.encode()
                word = case.payload.write(case.test.match, data)
                if word is not None and self.case(word) is case and case.payload.read(word) == data:
                    return word
        return None

    # Addresses

    def is_address(self, word: int) -> bool:
        return self.case(word).points

    def box_address(self, address: int, kind: Kind = "string") -> int:
        """A pointer to a `kind`. Layouts with no tag for that kind use their plain pointer."""
        case = self.pointer_case(kind) or self.pointer_case("pointer")
        if case is None:
            raise OutOfRangeError(f"a {self.name} word cannot point at a {kind}")
        word = self.try_to_box([case], address)
        if word is None:
            raise self.refusal(case.kind, [case], address)
        return word

    def unbox_address(self, word: int) -> int:
        if not self.is_address(word):
            raise self._wrong_type(word, "an address")
        return self.decode(word)[1]

    # Fields and reasons

    def fields(self, word: int) -> tuple[Field, ...]:
        """Named fields from the top down, which cover every bit exactly once."""
        return split(word, self.case(word).fields)

    def explain(self, word: int) -> str:
        """One sentence on why the word means what it does."""
        reason = self.reason(word)
        return f"Invalid: {reason}" if self.case(word).kind == "invalid" else reason

    def reason(self, word: int) -> str:
        return fill_in(self.case(word), word)

    def hex(self, word: int) -> str:
        return hex_word(word, self.width)

    # Cases

    def cases_of(self, kind: Kind) -> Sequence[Case]:
        return self._makers.get(kind, ())

    def holds(self, kind: Kind) -> bool:
        """Whether a word can hold an int, or a float, with no help from the heap."""
        return bool(self._floats if kind == "float" else self.cases_of(kind))

    def pointer_case(self, kind: Kind) -> Case | None:
        return next((case for case in self.cases_of(kind) if case.points), None)

    def rivals(self, case: Case, allies: Container[Case]) -> list[Case]:
        """The earlier cases that a word must fail, as few as will do, besides passing this case's
        test, to be of this case or of one of its allies."""
        earlier: dict[Pattern, Case] = {}
        for other in self.cases[: self.cases.index(case)]:
            if other not in allies and other.test.overlaps(case.test):
                earlier.setdefault(other.test, other)
        return [
            other
            for test, other in earlier.items()
            if not any(wider != test and wider.contains(test) for wider in earlier)
        ]

    def refusal(self, kind: Kind, cases: Sequence[Case], payload: int) -> OutOfRangeError:
        """Why none of these cases could box the payload."""
        for case in cases:
            word = case.payload.pack(case.test.match, payload)
            if word is not None and case.test.passes(word):
                taken_for = self.case(word).term
                return CollisionError(f"its word, {self.hex(word)}, would read as {taken_for}")
        return OutOfRangeError(f"a {self.name} word has no room for the {kind} {payload:#x}")

    def _wrong_type(self, word: int, wanted: str) -> WrongTypeError:
        found = self.decode(word)[0]
        return WrongTypeError(f"{self.hex(word)} decodes as {found} in {self.name}, not {wanted}")
