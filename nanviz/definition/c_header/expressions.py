"""The C expressions that test, pack and unpack one case, and the macros that they mention.

In them `v` is the word. The value is `b`, `i`, `n`, `p`, `s` or, for a float, `bits`.
"""

from collections.abc import Iterable

from nanviz.codec import Layout
from nanviz.codec.cases import EVERY_WORD, Case
from nanviz.codec.payloads import Address, Constant, Double, Signed, Text, Transform, Unsigned
from nanviz.codec.word import WORD_BITS
from nanviz.definition.c_header import helpers
from nanviz.definition.c_header.spelling import Spelling

_MACRO_FORMS = ("{}_mask", "{}_tag", "{}_payload", "{}_address", "{}_min", "{}_max", "{}_nan")
_NAMED_BY_TYPE = ("int", "bool", "char", "string", "pair", "vector", "bignum", "symbol", "atom")
_TELLING_DIGITS = 4


class Expressions:
    def __init__(self, spelling: Spelling, constants: dict[str, int], layout: Layout) -> None:
        self.c = spelling
        self._layout = layout
        self.helpers: dict[str, None] = {}
        """Those that have been needed, in order."""
        self._macros: dict[str, str] = {}
        self._defined: set[str] = set()
        self._stems: dict[Case, str] = {}
        self.constants = {name: self.c.macro_name(self.c.reserve(name)) for name in constants}
        self._words = constants

    def new_macros(self) -> dict[str, str]:
        """Those that were first mentioned since the last call."""
        macros, self._macros = self._macros, {}
        return macros

    def name_exceptions(self, family: str, rivals: Iterable[Case]) -> None:
        """An invalid case with no name is called after the type that it takes words from."""
        unnamed = [case for case in rivals if case.name == "invalid"]
        for case in unnamed:
            mask = self._layout.hex(case.test.mask).removeprefix("0x")
            digits = self._layout.hex(case.test.match)[-len(mask.lstrip("0")) :]
            telling = digits[:_TELLING_DIGITS] if len(unnamed) > 1 else ""
            self._name(case, f"not {family} {telling}")

    def _name(self, case: Case, stem: str) -> None:
        if case not in self._stems:
            self._stems[case] = self.c.reserve(stem, _MACRO_FORMS)

    def macro(self, case: Case, suffix: str, value: str) -> str:
        self._name(case, _stem(case, is_alone=len(self._layout.cases_of(case.kind)) == 1))
        name = self.c.macro_name(f"{self._stems[case]}_{suffix}")
        if name not in self._defined:
            self._defined.add(name)
            self._macros[name] = value
        return name

    def call(self, name: str, template: str, *arguments: object) -> str:
        wide = self.c.width > WORD_BITS
        types = {"int": self.c.function_name("wide"), "uint": self.c.value_type} if wide else {}
        blanks = {"int": "int64_t", "uint": "uint64_t"} | types
        self.helpers[helpers.helper(template, self.c.prefix, **blanks)] = None
        return f"{self.c.function_name(name)}({', '.join(map(str, arguments))})"

    def test(self, case: Case, relation: str = "==") -> str:
        if case.test == EVERY_WORD:
            return "true" if relation == "==" else "false"
        if case.test.mask == 2**self.c.width - 1:
            return f"v {relation} {self.tag(case)}"
        tested = self.macro(case, "mask", self.c.word(case.test.mask))
        return f"(v & {tested}) {relation} {self.tag(case)}"

    def tag(self, case: Case) -> str:
        if self._words.get(case.constant) == case.test.match:
            return self.constants[case.constant]
        return self.macro(case, "tag", self.c.word(case.test.match))

    def pack(self, case: Case, value: str) -> str:
        payload, word_type = case.payload, f"({self.c.value_type})"
        if isinstance(payload, Double):
            bits = self._steps(value, payload.steps, payload.width)
            moved = f"({word_type}{_grouped(bits)} << {payload.low})" if payload.low else bits
            # A tag inside the double's own bits is there already, or the double has no word.
            outside = case.test.match & ~payload.mask
            if outside and outside != case.test.match:
                return f"{self.c.word(outside)} | {_grouped(moved)}"
            return f"{self.tag(case)} | {_grouped(moved)}" if outside else moved
        if isinstance(payload, Address):
            address = f"(uintptr_t){value}"
            if payload.relative:
                address = f"({address} - {self._base()})"
            if payload.shift < 0:  # It is shifted first, as it may be wider than the word.
                field = (
                    f"{word_type}({_grouped(_plus(address, -payload.offset))} >> {-payload.shift})"
                )
            else:
                field = _shifted(_plus(word_type + address, -payload.offset), "<<", payload.shift)
        elif isinstance(payload, Text):
            packed = self.call("pack_bytes", helpers.BYTES, value, "n")
            fields = [self._in_field(packed, payload.bytes)]
            fields += [self._in_field(f"{word_type}n", payload.length)] if payload.length else []
            return " | ".join([self.tag(case), *fields])
        elif isinstance(payload, Unsigned):
            field = _shifted(word_type + value, "<<", payload.low)
        else:
            return self.tag(case)
        if payload.mask == 2**self.c.width - 1:
            return field
        return f"{self.tag(case)} | ({_grouped(field)} & {self._field_mask(case)})"

    def unpack(self, case: Case) -> str:
        payload = case.payload
        if isinstance(payload, Constant):
            return f"{payload.value:#x}" if case.kind == "float" else str(payload.value)
        if isinstance(payload, Double):
            bits = _shifted("v", ">>", payload.low)
            bits = f"(uint64_t){_grouped(bits)}" if self.c.width > WORD_BITS else bits
            return self._steps(_cut(bits, payload.width), payload.undoing, payload.width)
        if isinstance(payload, Text):
            length = self._out_of_field(payload.length) if payload.length else payload.longest
            ends_at_nul = "false" if payload.length else "true"
            stored = self._out_of_field(payload.bytes)
            return self.call(
                "unpack_bytes", helpers.BYTES, stored, "out", length, payload.longest, ends_at_nul
            )
        assert isinstance(payload, Address | Unsigned)
        field = "v" if payload.mask == 2**self.c.width - 1 else f"v & {self._field_mask(case)}"
        if isinstance(payload, Address):
            stored = cast("uintptr_t", _shifted(field, ">>", max(payload.shift, 0)))
            if payload.shift < 0:
                stored = f"({stored} << {-payload.shift})"
            base = f"{self._base()} + " if payload.relative else ""
            return base + _plus(stored, payload.offset)
        bits = _shifted(field, ">>", payload.low)
        if isinstance(payload, Signed):
            return self.call("signed", helpers.SIGNED, bits, payload.width)
        return bits

    def _base(self) -> str:
        name = self.c.macro_name("base")
        self.helpers[helpers.helper(helpers.BASE, self.c.prefix, base=name)] = None
        return f"(uintptr_t)({name})"

    def _in_field(self, value: str, field: Unsigned) -> str:
        return f"({_grouped(_shifted(value, '<<', field.low))} & {self.c.word(field.mask)})"

    def _out_of_field(self, field: Unsigned) -> str:
        return _shifted(f"v & {self.c.word(field.mask)}", ">>", field.low)

    def _field_mask(self, case: Case) -> str:
        assert isinstance(case.payload, Address | Unsigned)
        suffix = "address" if case.points else "payload"
        return self.macro(case, suffix, self.c.word(case.payload.mask))

    def _steps(self, bits: str, steps: Iterable[Transform], width: int) -> str:
        for verb, amount in steps:
            if verb == "rotate" and width < WORD_BITS:
                bits = self.call(
                    "rotate_within", helpers.ROTATE_WITHIN, bits, amount % width, width
                )
            elif verb == "rotate":
                bits = self.call("rotate_left", helpers.ROTATE, bits, amount % width)
            else:
                operator = "^" if verb == "xor" else "-" if amount < 0 else "+"
                bits = _cut(f"{_grouped(bits)} {operator} UINT64_C({abs(amount):#x})", width)
        return bits


def _stem(case: Case, is_alone: bool) -> str:
    """`is_alone` says that no other case has its type."""
    if case.kind == "float":
        if isinstance(case.payload, Constant):
            value = str(case.format.value(case.payload.value))
            return f"double {value}".replace("-", "minus ").replace(" 0.0", " zero")
        return "heap_double" if case.points else "double"
    return case.constant or (case.kind if is_alone and case.kind in _NAMED_BY_TYPE else case.name)


def _grouped(expression: str) -> str:
    """In parentheses, if it has an operator outside any."""
    depth = 0
    for character in expression:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == " " and depth == 0:
            return f"({expression})"
    return expression


def _shifted(expression: str, operator: str, places: int) -> str:
    return f"{_grouped(expression)} {operator} {places}" if places else expression


def _cut(bits: str, width: int) -> str:
    """To the width of a narrow float. A `uint64_t` needs no cutting."""
    return f"{_grouped(bits)} & UINT64_C({2**width - 1:#x})" if width < WORD_BITS else bits


def _plus(expression: str, number: int) -> str:
    return f"{expression} {'-' if number < 0 else '+'} {abs(number)}" if number else expression


def cast(type_: str, expression: str) -> str:
    return f"({type_}){_grouped(expression)}"
