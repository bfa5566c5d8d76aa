"""Test, box and unbox: the same three families of operation, for any list of cases."""

from collections.abc import Callable

from nanviz.codec import ieee754
from nanviz.codec.cases import Case
from nanviz.codec.errors import OutOfRangeError, WrongTypeError
from nanviz.codec.payloads import Address
from nanviz.codec.word import WORD_MASK, Field, Kind, hex_word, not_a_word, split

Packer = tuple[int, Callable[[int, int], int | None]]

_NEVER_BOXED = ("invalid", "internal")
_PREFIX_SHIFT = 48
_BELOW_PREFIX = (1 << _PREFIX_SHIFT) - 1


class Layout:
    """What the bits of a word mean in one engine. `get_layout` gives one by name."""

    def __init__(self, name: str, *cases: Case, canonical_nan: int = ieee754.QUIET_NAN) -> None:
        self.name = name
        self.cases = cases
        self.canonical_nan = canonical_nan
        self._tests = [(case, *case.test) for case in cases]
        self._settled: dict[int, tuple[Kind, Callable[[int], int]]] = {}

    def __repr__(self) -> str:
        return f"get_layout({self.name!r})"

    # Any word, any kind. A float's payload is its IEEE 754 bits, so every NaN stays intact.

    def decode(self, word: int) -> tuple[Kind, int]:
        """The kind and the payload of a word. Every one of the 2^64 words has an answer."""
        kind, unpack = self._settled.get(word >> _PREFIX_SHIFT) or self._settle(word)
        return kind, unpack(word)

    def box(self, kind: Kind, payload: int = 0) -> int:
        """The word that decodes to this kind and payload."""
        for tag, pack in self.packers(kind):
            word = pack(tag, payload)
            if word is None:
                continue
            if self.decode(word)[0] == kind:
                return word
            # A NaN from outside can have any bits, even those of a box. Left alone, it would
            # forge an int or a pointer, so it is swapped for a NaN that is known to be safe.
            if kind == "float":
                return self.box("float", self.canonical_nan)
        raise OutOfRangeError(f"a {self.name} word has no room for the {kind} {payload:#x}")

    def unbox(self, kind: Kind, word: int) -> int:
        found, payload = self.decode(word)
        if found != kind:
            raise self._wrong_type(word, kind)
        return payload

    # Integers

    def is_int(self, word: int) -> bool:
        return self.decode(word)[0] == "int"

    def box_int(self, value: int) -> int:
        return self.box("int", value)

    def unbox_int(self, word: int) -> int:
        return self.unbox("int", word)

    # Doubles

    def is_double(self, word: int) -> bool:
        return self.decode(word)[0] == "float"

    def box_double(self, value: float) -> int:
        return self.box("float", ieee754.double_to_bits(value))

    def unbox_double(self, word: int) -> float:
        return ieee754.bits_to_double(self.unbox("float", word))

    # Addresses

    def is_address(self, word: int) -> bool:
        return isinstance(self.case(word).payload, Address)

    def box_address(self, address: int, kind: Kind = "string") -> int:
        """A pointer to a `kind`. Layouts with no tag for that kind use their plain pointer."""
        word = self.box(self.pointer_kind(kind), address)
        if not self.is_address(word):
            raise OutOfRangeError(f"a {self.name} word cannot point at a {kind}")
        return word

    def unbox_address(self, word: int) -> int:
        if not self.is_address(word):
            raise self._wrong_type(word, "an address")
        return self.decode(word)[1]

    def pointer_kind(self, kind: Kind) -> Kind:
        """What a word that points at a `kind` will decode as."""
        tagged = any(case.kind == kind and isinstance(case.payload, Address) for case in self.cases)
        return kind if tagged else "pointer"

    # Cases

    def case(self, word: int) -> Case:
        """The first case whose test the word passes."""
        return self._search(word)[0]

    def packers(self, kind: Kind) -> list[Packer]:
        """The tag and the `pack` of each case that makes this kind. They check only for room."""
        cases = [case for case in self.cases if case.kind == kind and kind not in _NEVER_BOXED]
        return [(case.test.match if case.test.equal else 0, case.payload.pack) for case in cases]

    def fields(self, word: int) -> tuple[Field, ...]:
        """Named fields from the top down, which cover bits 63 to 0 exactly once."""
        return split(word, self.case(word).fields)

    def explain(self, word: int) -> str:
        """One sentence on why the word means what it does."""
        kind, value = self.decode(word)
        double = ieee754.describe(value) if kind == "float" else ""
        fields = {field.name: field.value for field in self.fields(word)}
        return self.case(word).why.format(value=value, double=double, **fields)

    def _search(self, word: int) -> tuple[Case, int]:
        """The word's case, and a mask of every bit that was tested on the way to it."""
        tested = 0
        for case, mask, match, equal in self._tests if 0 <= word <= WORD_MASK else ():
            tested |= mask
            if (word & mask == match) is equal:
                return case, tested
        raise not_a_word(word)

    def _settle(self, word: int) -> tuple[Kind, Callable[[int], int]]:
        """In a NaN box the top 16 bits usually decide the case, so the answer is kept for them."""
        case, tested = self._search(word)
        found = case.kind, case.payload.unpack
        if not tested & _BELOW_PREFIX:
            self._settled[word >> _PREFIX_SHIFT] = found
        return found

    def _wrong_type(self, word: int, wanted: str) -> WrongTypeError:
        found = self.decode(word)[0]
        return WrongTypeError(f"{hex_word(word)} decodes as {found} in {self.name}, not {wanted}")
