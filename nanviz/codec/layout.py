"""Test, box and unbox: the same three families of operation, for any list of cases."""

from nanviz.codec import ieee754
from nanviz.codec.cases import Case
from nanviz.codec.errors import OutOfRangeError, WrongTypeError
from nanviz.codec.payloads import Address
from nanviz.codec.word import WORD_MASK, Field, Kind, hex_word, not_a_word, split


class Layout:
    """What the bits of a word mean in one engine. `get_layout` gives one by name."""

    def __init__(self, name: str, *cases: Case, canonical_nan: int = ieee754.QUIET_NAN) -> None:
        self.name = name
        self.cases = cases
        self.canonical_nan = canonical_nan
        # The cases again, flattened for the two loops that every value passes through.
        self._tests = [(*case.test, case.kind, case.payload.unpack) for case in cases]
        self._packers = {
            kind: [
                (case.test.match if case.test.equal else 0, case.payload.pack)
                for case in cases
                if case.kind == kind
            ]
            for kind in {case.kind for case in cases} - {"invalid", "internal"}
        }

    def __repr__(self) -> str:
        return f"get_layout({self.name!r})"

    # Any word, any kind. A float's payload is its IEEE 754 bits, so every NaN stays intact.

    def decode(self, word: int) -> tuple[Kind, int]:
        """The kind and the payload of a word. Every one of the 2^64 words has an answer."""
        if 0 <= word <= WORD_MASK:
            for mask, match, equal, kind, unpack in self._tests:
                if (word & mask == match) is equal:
                    return kind, unpack(word)
        raise not_a_word(word)

    def try_box(self, kind: Kind, payload: int) -> int | None:
        """Tag and payload together, or None if there is no room and the heap must be used."""
        for tag, pack in self._packers.get(kind, ()):
            bits = pack(payload)
            if bits is None:
                continue
            # A NaN from outside can have any bits, even those of a box. Left alone, it would
            # forge an int or a pointer, so it is swapped for a NaN that is known to be safe.
            if kind == "float" and ieee754.is_nan(payload) and not self.is_double(tag | bits):
                return self.try_box("float", self.canonical_nan)
            return tag | bits
        return None

    def box(self, kind: Kind, payload: int = 0) -> int:
        """The word that decodes to this kind and payload."""
        word = self.try_box(kind, payload)
        # The second test is for layouts that give a few low addresses, such as 0, to constants.
        if word is None or self.decode(word)[0] != kind:
            raise OutOfRangeError(f"a {self.name} word has no room for the {kind} {payload:#x}")
        return word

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

    # Showing a word to a person

    def case(self, word: int) -> Case:
        if not 0 <= word <= WORD_MASK:
            raise not_a_word(word)
        return next(c for c in self.cases if (word & c.test.mask == c.test.match) is c.test.equal)

    def fields(self, word: int) -> tuple[Field, ...]:
        """Named fields from the top down, which cover bits 63 to 0 exactly once."""
        return split(word, self.case(word).fields)

    def explain(self, word: int) -> str:
        """One sentence on why the word means what it does."""
        kind, value = self.decode(word)
        double = ieee754.describe(value) if kind == "float" else ""
        fields = {field.name: field.value for field in self.fields(word)}
        return self.case(word).why.format(value=value, double=double, **fields)

    def _wrong_type(self, word: int, wanted: str) -> WrongTypeError:
        found = self.decode(word)[0]
        return WrongTypeError(f"{hex_word(word)} decodes as {found} in {self.name}, not {wanted}")
