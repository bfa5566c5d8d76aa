"""The functions of one family: `is`, `unbox`, `box`, and `fits` where boxing can fail."""

import re
from collections.abc import Callable
from functools import partial

from nanviz.codec import OutOfRangeError
from nanviz.codec.cases import EVERY_WORD
from nanviz.codec.ieee754 import bits_to_double
from nanviz.codec.payloads import Constant, Double, Signed, Unsigned
from nanviz.codec.word import WORD_BITS
from nanviz.definition.c_header import helpers
from nanviz.definition.c_header.expressions import Expressions, cast
from nanviz.definition.c_header.families import Family, rivals
from nanviz.definition.c_header.spelling import comment
from nanviz.definition.engine import Engine


class Functions:
    def __init__(self, engine: Engine, family: Family, stem: str, cases: Expressions) -> None:
        self.engine, self.family, self.stem = engine, family, stem
        self.expressions, self.c = cases, cases.c
        self.first = family.cases[0]
        self.word = f"{self.c.value_type} v"

    def all(self) -> list[str]:
        test = self._test()
        kind = self.first.kind
        if kind in ("null", "undefined"):
            word = self.expressions.tag(self.first)
            return [test, self._box("void", f"return {word};")]
        if not self.family.has_values or (kind == "internal" and self.family.is_a_type):
            return [test]
        if self.first.points:
            return [test, *self._of_addresses()]
        if kind == "float":
            return [test, *self._of_floats()]
        if kind == "string":
            return [test, *self._of_texts()]
        return [test, *(self._of_bools() if kind == "bool" else self._of_integers())]

    def _test(self) -> str:
        """A case's own test is not enough if an earlier case takes some of its words."""
        terms = []
        for case in self.family.cases:
            others = rivals(self.engine.layout, case, self.family)
            self.expressions.name_exceptions(self.stem, others)
            tests = [self.expressions.test(case)] if case.test != EVERY_WORD or not others else []
            tests += [self.expressions.test(other, "!=") for other in others]
            needs_parentheses = len(tests) > 1 and len(self.family.cases) > 1
            terms.append(f"({' && '.join(tests)})" if needs_parentheses else " && ".join(tests))
        return self._of_word("bool", "is", f"return {' || '.join(terms)};")

    def _of_addresses(self) -> list[str]:
        word = self.expressions.pack(self.first, "p")
        unbox = self._unbox("void *", partial(cast, "void *"))
        return [unbox, self._box("const void *p", f"return {word};")]

    def _of_texts(self) -> list[str]:
        """A string fits if it comes back whole from the word that it makes."""
        text, buffer = "const char *s, size_t n", f"char out[{self.c.width // 8 + 1}];"
        is_whole = f"{self._call('unbox', 'v, out')} == n && !memcmp(out, s, n)"
        fits = f"{self._call('is', 'v')} && {is_whole}"
        *others, last = self._words("s")
        tries = [buffer, f"{self.word};"] if others else []
        for word in others:
            tries += [f"v = {word};", f"if ({fits}) return v;"]
        boxed = f"{self.word} = {self._call('box', 's, n')};"
        return [
            self._unbox("size_t", str, ", char *out"),
            self._box(text, *tries, f"return {last};"),
            self.c.function("bool", f"fits_{self.stem}", text, buffer, boxed, f"return {fits};"),
        ]

    def _of_bools(self) -> list[str]:
        truths = [case for case in self.family.cases if case.constant == "true"]
        if len(truths) == 1 and all(case.constant for case in self.family.cases):
            unbox = self._of_word("bool", "unbox", f"return {self.expressions.test(truths[0])};")
        else:
            unbox = self._unbox("bool", partial(cast, "bool"))
        names = self.expressions.constants
        if "true" not in names or "false" not in names:
            return [unbox]
        return [unbox, self._box("bool b", f"return b ? {names['true']} : {names['false']};")]

    def _of_integers(self) -> list[str]:
        fields = [case.payload for case in self.family.cases if isinstance(case.payload, Unsigned)]
        widest = max(fields, key=lambda field: field.width)
        is_signed = isinstance(widest, Signed)
        if widest.width > WORD_BITS:
            type_ = self.c.function_name("wide") if is_signed else self.c.value_type
        else:
            type_ = "int64_t" if is_signed else "uint64_t"
        name = "i" if is_signed else "n"
        functions = [
            self._unbox(type_, partial(cast, type_) if self.c.width > WORD_BITS else str),
            self._box(f"{type_} {name}", *self._tries(name, self._call("unbox", "v"))),
        ]
        if is_signed and widest.width < WORD_BITS:
            case = next(case for case in self.family.cases if case.payload is widest)
            largest = self.expressions.macro(case, "max", f"INT64_C({widest.largest})")
            smallest = self.expressions.macro(case, "min", f"INT64_C({widest.smallest})")
            within = f"return {smallest} <= i && i <= {largest};"
            functions.append(self.c.function("bool", f"fits_{self.stem}", "int64_t i", within))
        return functions

    def _tries(self, value: str, read_back: str, last_resort: str = "") -> list[str]:
        """Pack the value as each case in turn, until a word reads back as it."""
        *others, last = self._words(value)
        lines, assign = [], f"{self.word} ="
        for word in others:
            reads_back = f"{self._call('is', 'v')} && {read_back} == {value}"
            lines += [f"{assign} {word};", f"if ({reads_back}) return v;"]
            assign = "v ="
        if not last_resort:
            return [*lines, f"return {last};"]
        return [*lines, f"{assign} {last};", f"return {self._call('is', 'v')} ? v : {last_resort};"]

    def _words(self, value: str) -> list[str]:
        cases = [case for case in self.family.cases if not isinstance(case.payload, Constant)]
        return list(dict.fromkeys(self.expressions.pack(case, value) for case in cases))

    def _of_floats(self) -> list[str]:
        unbox = self._unbox("double", partial(self._convert, "from"))
        bits, nan = self._convert("to", "d"), self._nan()
        if not self._words(bits):
            return [unbox]
        cleans = bool(nan) and self.engine.numbers.clean_nans
        body = [f"if (d != d) return {nan};"] if cleans else []
        for case in self.family.cases:
            if isinstance(case.payload, Constant):
                word = self.expressions.tag(case)
                body.append(f"if ({bits} == {case.payload.value:#x}) return {word};")
        read_back = self._convert("to", self._call("unbox", "v"))
        if not self._can_forge() or (cleans and "float" not in self.engine.makers):
            return [unbox, self._box("double d", *body, *self._tries(bits, read_back))]
        if nan and "float" not in self.engine.makers:
            why = comment("A NaN with a payload could pose as a box, so such a NaN is replaced.")
            return [unbox, why, self._box("double d", *body, *self._tries(bits, read_back, nan))]
        fits = f"{self._call('is', 'v')} && {read_back} == {bits}"
        return [
            unbox,
            comment("Only for a double that fits. Any other needs a block on the heap."),
            self._box("double d", *body, *self._tries(bits, read_back)),
            self.c.function(
                "bool",
                f"fits_{self.stem}",
                "double d",
                f"{self.word} = {self._call('box', 'd')};",
                f"return d != d || ({fits});" if cleans else f"return {fits};",
            ),
        ]

    def _can_forge(self) -> bool:
        """Whether some float's word is not read as that float."""
        if self.engine.layout.is_float_format:
            return False
        return any(
            rivals(self.engine.layout, case, self.family)
            or (isinstance(case.payload, Double) and case.test.mask & case.payload.mask)
            or (isinstance(case.payload, Constant) and "float" in self.engine.makers)
            for case in self.family.cases
        )

    def _nan(self) -> str:
        """The macro for the word of the engine's own NaN, if that has a word and it is needed."""
        layout = self.engine.layout
        if not (self._can_forge() or self.engine.numbers.clean_nans):
            return ""
        try:
            bits = self.first.format.bits(bits_to_double(layout.canonical_nan))
        except OutOfRangeError:
            return ""
        word = layout.try_to_box(self.family.cases, bits)
        if word is None or ("float" in self.engine.makers and not self.engine.numbers.clean_nans):
            return ""
        return self.expressions.macro(self.first, "nan", self.c.word(word))

    def _convert(self, direction: str, argument: str) -> str:
        """A call that goes to a float's bits, or from them."""
        call = self.expressions.call(f"{direction}_bits", helpers.DOUBLE_BITS, argument)
        if self.first.format.is_double:
            return call
        name = f"{self.stem}_bits" if self.stem != "double" else "narrow"
        template = helpers.narrow_float(self.c.prefix, name, self.first.format)
        return self.expressions.call(f"{direction}_{name}", template, argument)

    def _unbox(self, type_: str, finish: Callable[[str], str], more: str = "") -> str:
        """The word is known to be of the family, so the last case needs no test."""
        values = [finish(self.expressions.unpack(case)) for case in self.family.cases]
        tested = len(values)
        while tested and values[tested - 1] == values[-1]:
            tested -= 1
        body = [
            f"if ({self.expressions.test(case)}) return {value};"
            for case, value in zip(self.family.cases[:tested], values, strict=False)
        ]
        return self._of_word(type_, "unbox", *body, f"return {values[-1]};", more=more)

    def _call(self, verb: str, argument: str) -> str:
        return f"{self.c.function_name(f'{verb}_{self.stem}')}({argument})"

    def _box(self, parameter: str, *body: str) -> str:
        return self.c.function(self.c.value_type, f"box_{self.stem}", parameter, *body)

    def _of_word(self, type_: str, verb: str, *body: str, more: str = "") -> str:
        """`more` is any further parameters."""
        # A degenerate engine can have an answer that ignores the word, and C would warn of it.
        unused = [] if re.search(r"\bv\b", "".join(body)) else ["(void)v;"]
        return self.c.function(type_, f"{verb}_{self.stem}", self.word + more, *unused, *body)
