"""An engine with a heap: the one place where values become words and words become values."""

import math
from typing import Any

from nanviz.codec.ieee754 import SIGN_BIT, bits_to_double, double_to_bits
from nanviz.codec.layout import Packer
from nanviz.codec.word import Kind
from nanviz.errors import InputError, OperandError
from nanviz.memory.heap import HEAP_BASE, Heap, Origin
from nanviz.spec.catalogue import Engine
from nanviz.syntax.literals import read_double, read_whole
from nanviz.syntax.tokens import is_quoted
from nanviz.wording import clip

CONSTANTS: dict[str, tuple[Kind, int]] = {
    "false": ("bool", 0),
    "true": ("bool", 1),
    "null": ("null", 0),
    "undefined": ("undefined", 0),
}
CONSTANT_TOKENS = {"nil": "null"} | {name: name for name in CONSTANTS}

# Constants that are objects exist before any program runs, so they sit below the heap.
STATIC_BASE = HEAP_BASE - 0x1000


class Boxer:
    def __init__(self, engine: Engine, heap: Heap | None = None) -> None:
        self.engine = engine
        self.layout = layout = engine.layout
        self.heap = Heap() if heap is None else heap
        half = 1 << engine.int_bits >> 1
        self.smallest, self.largest = -half, half - 1
        # Every value passes through these, so they are looked up once.
        self._int_packer, self._double_packer = self._packer("int"), self._packer("float")
        self._blocks = {
            shape.body.kind: (shape, *self._packer(layout.pointer_kind(shape.body.kind)))
            for shape in engine.shapes
        }
        # Comparisons and guards give these three even where no token names them.
        names = dict.fromkeys(("false", "true", "null", *engine.constants))
        self.constant_words = {name: self._constant_word(name) for name in names}
        self.constants = {word: CONSTANTS[name] for name, word in self.constant_words.items()}
        self._constant_tokens = {
            token: self.constant_words[name]
            for token, name in CONSTANT_TOKENS.items()
            if name in engine.constants
        }
        self._exact_literals = engine.literals == "exact"
        self._dots_stay_double = engine.literals == "undotted"

    def read(self, token: str) -> int:
        """A token's word: a float first, then an int if that is exact, and else a string."""
        number = read_double(token)
        if number is None:
            if token[-1] in "nN" and (whole := read_whole(token)) is not None:
                return self._read_exact(token, whole)
            if self._constant_tokens and token.lower() in self._constant_tokens:
                return self._constant_tokens[token.lower()]
            if token[0] == '"' and is_quoted(token):
                token = token[1:-1]
            return self.allocate("string", token, "reader")
        if self._exact_literals:
            if (whole := read_whole(token)) is not None:
                return self._read_exact(token, whole)
        elif number.is_integer() and not (self._dots_stay_double and "." in token):
            word = self.narrow(number)
            if word is not None:
                return word
        if not math.isfinite(number):
            number = self._read_non_finite(token, number)
        return self.box_double(number, "reader")

    def narrow(self, whole: float) -> int | None:
        """The word of the int that stands for a whole double. None does for -0.0."""
        if not whole and math.copysign(1, whole) < 0:
            return None
        tag, pack = self._int_packer
        return pack(tag, int(whole))

    def box_int(self, value: int, origin: Origin) -> int:
        tag, pack = self._int_packer
        word = pack(tag, value)
        return self.allocate("int", value, origin) if word is None else word

    def box_double(self, value: float, origin: Origin) -> int:
        """The only NaNs that a machine makes are a processor's own, so none needs cleaning."""
        tag, pack = self._double_packer
        word = pack(tag, double_to_bits(value))
        return self.allocate("float", value, origin) if word is None else word

    def allocate(self, kind: Kind, value: float | str, origin: Origin) -> int:
        """Copy a value to the heap, and box its address."""
        shape, tag, pack = self._blocks[kind]
        word = pack(tag, self.heap.allocate(shape, shape.body.write(value), origin))
        assert word is not None, "every layout has room for the heap's addresses"
        return word

    def load(self, word: int) -> tuple[Kind, Any]:
        """The kind and value of a word that this machine made, following it if it points."""
        kind, payload = self.layout.decode(word)
        if kind == "int":
            return kind, payload
        if kind == "float":
            return kind, bits_to_double(payload)
        if word in self.constants:
            return self.constants[word]
        shape, body, _ = self.heap.contents[payload]
        return shape.body.kind, shape.body.read(body)

    def _packer(self, kind: Kind) -> Packer:
        return next(iter(self.layout.packers(kind)), (0, lambda tag, value: None))

    def _read_exact(self, token: str, value: int) -> int:
        engine = self.engine
        if self.smallest <= value <= self.largest:
            return self.box_int(value, "reader")
        if engine.overflow == "bignum":
            return self.allocate("bignum", value, "reader")
        if engine.overflow == "wrap":
            raise InputError(
                f"{clip(token)} is too wide for {engine.name}'s {engine.int_bits} bits"
            )
        if read_double(token[:-1]) != value:
            raise InputError(f"{engine.name} would have to round {clip(token)}; drop the n")
        return self.box_double(float(value), "reader")

    def _read_non_finite(self, token: str, number: float) -> float:
        if self.engine.finite_only:
            message = f"{clip(token)} is not finite, and every float in {self.engine.name} is"
            raise OperandError("badarith", message)
        if math.isnan(number):
            return bits_to_double(self.layout.canonical_nan ^ (SIGN_BIT if token[0] == "-" else 0))
        return number

    def _constant_word(self, name: str) -> int:
        kind, payload = CONSTANTS[name]
        if self.layout.packers(kind):
            return self.layout.box(kind, payload)
        if self.engine.stand_ins == "objects":
            return self.layout.box_address(STATIC_BASE + 16 * list(CONSTANTS).index(name), kind)
        return self.layout.box("atom" if self.engine.stand_ins == "atoms" else "int", payload)
