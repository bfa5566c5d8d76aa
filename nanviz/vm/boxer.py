"""An engine with a heap: the one place where tokens and values become words."""

import math
from collections.abc import Sequence

from nanviz.codec import OutOfRangeError
from nanviz.codec.errors import CollisionError
from nanviz.codec.floats import Mode, format_of
from nanviz.codec.ieee754 import EXACT_IN_A_DOUBLE, bits_to_double
from nanviz.codec.layout_file import CONSTANT_KINDS
from nanviz.codec.word import Kind
from nanviz.definition.engine import Engine
from nanviz.definition.objects.shapes import Shape
from nanviz.errors import InputError, OperandError
from nanviz.memory.blocks import Origin, Scalar
from nanviz.memory.heap import Heap
from nanviz.memory.rows import Row, Source
from nanviz.memory.writer import Slots, plan_for
from nanviz.syntax.formats import NEWEST_FORMAT, OBJECT_FORMAT
from nanviz.syntax.literals import read_character, read_double, read_fraction, read_whole
from nanviz.syntax.parser import is_punctuation
from nanviz.syntax.tokens import is_quoted
from nanviz.vm.float_unit import FloatUnit
from nanviz.vm.operators import narrowed
from nanviz.wording import brief_number, clip

EMPTY_LIST = "'()"
_SCHEME_TRUTHS = {"#t": "true", "#true": "true", "#f": "false", "#false": "false"}


class NoStringsError(InputError):
    """A token could only be a string, and the engine has none."""


class Boxer:
    def __init__(self, engine: Engine, heap: Heap | None = None, mode: Mode = "even") -> None:
        self.engine = engine
        self.layout = engine.layout
        self.rules = engine.numbers
        self.floats = FloatUnit(engine, mode)
        self.heap = Heap(engine) if heap is None else heap
        largest_exact = EXACT_IN_A_DOUBLE if self.floats.format.is_double else 0
        reads_ints_as_floats = self.rules.literals not in ("exact", "fitting")
        self._could_round_an_int = reads_ints_as_floats and self.rules.ints.stop > largest_exact

    def row(self, word: int, text: str = "", source: Source = "other") -> Row:
        return Row(text, word, self.engine, self.heap.now, source)

    # Tokens

    def speaks_scheme(self, format_: int) -> bool:
        """An engine that reads `#\\a` as a character also reads `#t`, `#f` and `'()`."""
        return format_ >= OBJECT_FORMAT and bool(self.layout.cases_of("char"))

    def join_tokens(self, tokens: list[str], format_: int = NEWEST_FORMAT) -> dict[int, str]:
        """The tokens by their places in the line, with `'()` as one where it is a value."""
        joined = dict(enumerate(tokens))
        if "'" in tokens and self.speaks_scheme(format_) and self.engine.empty_list is not None:
            for at, token in enumerate(tokens):
                if token == "'" and tokens[at + 1 : at + 3] == ["(", ")"]:
                    joined[at] = EMPTY_LIST
                    del joined[at + 1], joined[at + 2]
        return joined

    def boxable(self, tokens: list[str]) -> list[str]:
        """With no strings, a line's parentheses and operators have no words, and are left out."""
        if self.engine.has_strings:
            return tokens
        return [token for token in tokens if not is_punctuation(token)] or tokens

    def read(self, token: str, format_: int = NEWEST_FORMAT) -> int:
        """A token's word: a number, a constant or a character if it is one, and else a string."""
        number = self._read_number(token)
        if number is None and format_ >= OBJECT_FORMAT and self.layout.is_float_format:
            number = self.floats.read_fraction(token)
        if number is not None:
            return self.box_number(number, "reader")
        if token.lower() in self.engine.literals:
            return self._box_constant(token.lower())
        if token == EMPTY_LIST and self.engine.empty_list is not None:
            return self.engine.empty_list
        if _SCHEME_TRUTHS.get(token.lower()) in self.engine.literals and self.speaks_scheme(
            format_
        ):
            return self._box_constant(_SCHEME_TRUTHS[token.lower()])
        if self.layout.cases_of("char") and (character := read_character(token)):
            return self._box_character(token, character)
        if not self.engine.has_strings:
            message = f"{clip(token)} would be a string, and {self.engine.name} has none"
            if self.layout.is_float_format and read_fraction(token):
                message += f"; fractions need format {OBJECT_FORMAT}"
            raise NoStringsError(message)
        if is_quoted(token):
            return self._box_string(token[1:-1])
        if not self.engine.regions.is_chosen:
            return self._box_string(token)
        with self.heap.packing(False):  # A course's figure has no parentheses in it.
            return self._box_string(token)

    def _box_string(self, text: str) -> int:
        """In the word if it fits there, and else on the heap."""
        if (word := self.layout.try_to_box_text(text)) is not None:
            return word
        if "string" not in self.engine.makers:
            raise NoStringsError(
                f"{clip(text)} fits in no word, and {self.engine.name} has no strings on the heap"
            )
        return self.allocate(self.engine.makers["string"], text, "reader")

    def _read_number(self, token: str) -> float | None:
        double = read_double(token)
        if double is None or self.rules.literals in ("exact", "fitting"):
            whole = read_whole(token)
            if whole is not None:
                return self._fit_whole(token, whole, may_round=double is not None)
        if double is None:
            return self.floats.read_marked(token)
        if not self.rules.has_floats:
            raise InputError(f"{clip(token)} would be a float, and {self.engine.name} has none")
        if self._could_round_an_int and double.is_integer() and double != 0:
            from nanviz.codec.decimals import exact_literal  # It imports `fractions`: slow.

            exact = exact_literal(token) or 0
            whole = int(exact)
            if exact == whole and whole in self.rules.ints and self._may_be_int(token, whole):
                return whole
        double = self.floats.read(token, double)
        return narrowed(double, self.rules.ints) if self._may_be_int(token, double) else double

    def _may_be_int(self, token: str, number: float) -> bool:
        rule = self.rules.literals
        return (
            rule == "whole"
            or (rule == "undotted" and "." not in token)
            or (rule == "unsigned" and abs(number) < self.rules.ints.stop)
        )

    def _fit_whole(self, token: str, whole: int, may_round: bool) -> float:
        """An exact integer as it is, or as a float if that is what the engine would make of it."""
        name = self.engine.name
        if whole in self.rules.ints or self.rules.overflow == "bignum":
            return whole
        if self.rules.overflow != "float" and self.rules.literals != "fitting":
            if not self.rules.int_bits:
                raise InputError(f"{clip(token)} would be a number, and {name} has none")
            raise InputError(f"{clip(token)} is too wide for {name}'s {self.rules.int_bits} bits")
        digits = token.rstrip("nN")
        double = read_double(digits)
        assert double is not None, "digits alone are a float's literal too"
        value = self.floats.read(digits, double)
        if value != whole and not may_round:
            raise InputError(f"{name} would have to round {clip(token)}; drop the n")
        return value

    def _box_character(self, token: str, character: str) -> int:
        try:
            return self.layout.box("char", ord(character))
        except OutOfRangeError as error:
            raise self._refusal(token, error, "reader") from None

    def _box_constant(self, name: str) -> int:
        word = self.engine.constants[name]
        row = self.row(word)
        kind, value = row.meaning.kind, row.meaning.value
        is_a_null = kind == "null" and CONSTANT_KINDS.get(name) == "null"
        if value == name or is_a_null or word in self.engine.stand_ins:
            return word
        collision = CollisionError(f"its word, {row.hex}, would read as {row.term}")
        raise self._refusal(name, collision, "reader")

    # Values

    def kind_of(self, number: float) -> Kind:
        if isinstance(number, float):
            return "float"
        return "int" if number in self.rules.ints else "bignum"

    def box_number(self, number: float, origin: Origin) -> int:
        """In the word if it fits there, and else in a block that the word points at."""
        kind = self.kind_of(number)
        if kind == "float" and self.rules.clean_nans and math.isnan(number):
            format = format_of(number)
            number = format.value(format.bits(bits_to_double(self.layout.canonical_nan)))
        if self._belongs_in_word(kind, number):
            try:
                if isinstance(number, int):
                    return self.layout.box_int(number)
                return self.layout.box_double(number)
            except OutOfRangeError as error:
                if kind not in self.engine.makers:
                    what = f"the {kind} {brief_number(number)}"
                    what += self._advice_on_formats() if kind == "float" else ""
                    raise self._refusal(what, error, origin) from None
        return self.allocate(self.engine.makers[kind], number, origin)

    def _advice_on_formats(self) -> str:
        """A case of one value is a double unless it says, and literals take the widest format."""
        formats = [case.format for case in self.layout.cases_of("float") if case.payload.mask]
        if not formats or self.layout.float_format in formats:
            return ""
        return f'; add format = "{formats[0].name}" to each float case that has a value'

    def _belongs_in_word(self, kind: Kind, number: float) -> bool:
        """A double goes on the heap if it can, sooner than be rounded to a narrower float."""
        if kind not in self.engine.makers:
            return True
        if kind == "float":
            return self.layout.holds_format(format_of(number))
        return kind != "bignum" and self.layout.holds(kind)

    def box_exactly(self, whole: int, origin: Origin) -> int | None:
        """As an int or a bignum, or else as a float that is no neighbour's too. Never rounded."""
        if whole in self.rules.ints or "bignum" in self.engine.makers:
            return self.box_number(whole, origin)
        if not self.rules.has_floats or abs(whole) >= EXACT_IN_A_DOUBLE:
            return None
        try:
            word = self.box_number(float(whole), origin)
        except InputError:
            return None
        return word if self.row(word).meaning.value == whole else None

    def box_truth(self, truth: bool) -> int:
        """An engine with no bools gives 1 or 0, as C does."""
        name = "true" if truth else "false"
        if name in self.engine.constants:
            return self._box_constant(name)
        return self.box_number(int(truth) if self.rules.int_bits else float(truth), "arithmetic")

    def box_null(self) -> int:
        """An engine with no null gives false."""
        has_null = "null" in self.engine.constants
        return self._box_constant("null") if has_null else self.box_truth(False)

    def allocate(self, shapes: Sequence[Shape], value: Scalar | Slots, origin: Origin) -> int:
        """Copy a value to the first of these objects that can hold it, and box its address."""
        if (plan := plan_for(shapes, value)) is None:
            message = f"this is too long for any {shapes[-1].name} of {self.engine.name}"
            raise InputError(message) if origin == "reader" else OperandError("badarg", message)
        shape, address = plan.shape, self.heap.allocate(plan, value, origin)
        if (word := self.engine.point_at(shape, address)) is not None:
            return word
        refusal = self.layout.refusal(shape.kind, [shape.case], address)
        if isinstance(refusal, CollisionError):
            raise self._refusal(f"a {shape.name} at {address:#x}", refusal, origin)
        raise self.heap.outgrown()

    def _refusal(self, what: str, error: OutOfRangeError, origin: Origin) -> InputError:
        """A value with no word of its own is refused, so that it is never misread as another."""
        message = f"{self.engine.name} has no word for {what}"
        if isinstance(error, CollisionError):
            message += f": {error}"
        return InputError(message) if origin == "reader" else OperandError("badarith", message)
