"""What each sort of macro is asked, what the file says that it must answer, and the usual slips."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from nanviz.codec.cases import Case
from nanviz.codec.floats import STANDARD_FORMATS
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN, bits_to_double, double_to_bits
from nanviz.codec.payloads import Address, Signed
from nanviz.codec.word import WORD_BITS, WORD_MASK, wrap
from nanviz.definition.c_names import Macros, Role
from nanviz.definition.engine import Engine
from nanviz.definition.probe.program import Call
from nanviz.definition.proof.faults import Fault, describe
from nanviz.definition.proof.territory import holds_any_float

_VALUE = "probe_value"


class Query(NamedTuple):
    argument: int
    word: int
    """The word that the file gives to the value at issue."""
    subject: str = ""
    """What to call the value, if that word reads as something else."""


class Machine(NamedTuple):
    """What only the compiled program can say."""

    pointer_bits: int
    is_struct: bool


class Trial(ABC):
    role: Role

    def __init__(self, engine: Engine, macros: Macros, samples: Mapping[Case, list[int]]) -> None:
        self.engine, self.layout, self.macros, self.samples = engine, engine.layout, macros, samples
        self.name = macros.names[self.role]

    @abstractmethod
    def call(self) -> Call: ...

    @abstractmethod
    def queries(self, machine: Machine) -> Iterator[Query]: ...

    @abstractmethod
    def judge(self, query: Query, result: int, machine: Machine) -> Fault | None: ...

    def subject(self, query: Query) -> str:
        return query.subject or self.reading(query.word)

    def reading(self, word: int) -> str:
        return describe(self.layout.case(word), word)

    def is_same(self, word: int, result: int, machine: Machine) -> bool:
        """A struct's padding may hold anything, and so may a field that is no part of the value."""
        case = self.layout.case(word)
        ignored = sum(extra.bits.mask for extra in case.extras) & ~case.payload.mask
        if machine.is_struct:
            ignored = ~(case.test.mask | case.payload.mask)
        return not (word ^ result) & ~ignored and self.layout.case(result) is case

    def wrong_word(self, what: str, word: int, result: int, advice: str) -> Fault:
        shown, read = self.layout.hex(result), self.reading(result)
        what += f" {shown}" + ("" if read == self.reading(word) else f", which reads as {read}")
        what += f"; the file has {self.layout.hex(word)}."
        return Fault(self.role, word, what, advice, result)


class WordTrial(Trial):
    role = "word"

    def call(self) -> Call:
        return Call("int", _VALUE, f"PROBE_WORD({self.name})")

    def queries(self, machine: Machine) -> Iterator[Query]:
        yield Query(0, self.macros.word or 0)

    def judge(self, query: Query, result: int, machine: Machine) -> Fault | None:
        if self.is_same(query.word, result, machine):
            return None
        return self.wrong_word(f"{self.name} is", query.word, result, "Change one to match.")


class IsTrial(Trial):
    role = "is"

    def call(self) -> Call:
        return Call(_VALUE, "int", f"!!({self.name}(probe_x))")

    def queries(self, machine: Machine) -> Iterator[Query]:
        words = [] if self.macros.word is None else [self.macros.word]
        for case, samples in self.samples.items():
            words += [] if self._may_go_either_way(case) else samples
        return (Query(word, word) for word in words)

    def judge(self, query: Query, result: int, machine: Machine) -> Fault | None:
        word, case = query.word, self.layout.case(query.word)
        if bool(result) == self._is_own(case, word):
            return None
        verdict = "also true" if result else "false"
        what = f"{self.name} is {verdict} of {self.reading(word)} ({self.layout.hex(word)})."
        return Fault("is", word, what, self._advice(case, word) if result else self._own_test(case))

    def _is_own(self, case: Case, word: int) -> bool:
        own = self.macros
        if own.word is not None:
            return case in own.cases and self.layout.decode(word) == self.layout.decode(own.word)
        return case in own.cases or any(case.constant in host.members for host in own.cases)

    def _may_go_either_way(self, case: Case) -> bool:
        """Another case of the type that is its title, or an object that one of its cases has."""
        if case in self.macros.cases:
            return False
        hosts = (host for host in self.macros.cases if host.test.passes(case.test.match))
        return case.kind == self.macros.title or (case.resident and any(h.points for h in hosts))

    def _advice(self, case: Case, word: int) -> str:
        host = next((host for host in self.macros.cases if host.test.passes(word)), None)
        if host is None:
            return self._own_test(self.macros.cases[0])
        advice = f"It must first rule out {case.term}."
        if case.constant and not host.constant and host.kind != "float":
            advice += f" If that is meant to be one, list it in the members of {host.name}."
        return advice

    def _own_test(self, case: Case) -> str:
        if not case.test.mask:
            return f"In the file, {case.name} has every word that is left."
        mask, match = map(self.layout.hex, case.test)
        return f"The file tests (word & {mask}) == {match}."


class _ValueTrial(Trial):
    """Of a macro that takes or gives a C value: an integer, an address or a float."""

    def __init__(self, engine: Engine, macros: Macros, samples: Mapping[Case, list[int]]) -> None:
        super().__init__(engine, macros, samples)
        self.holders = macros.holders
        self.holder = self.holders[0]

    @property
    def is_float(self) -> bool:
        return self.holder.kind == "float" and not self.holder.points

    @cached_property
    def c_type(self) -> str:
        if self.holder.points:
            return "uintptr_t"
        if self.is_float:
            return "float" if self.holder.format.shape == STANDARD_FORMATS[32].shape else "double"
        is_wide = any(case.payload.mask.bit_count() > WORD_BITS for case in self.holders)
        return "__int128" if is_wide else "int64_t"

    def words(self, machine: Machine) -> Iterator[int]:
        """An address that no pointer could hold is left out."""
        for case in self.holders:
            words, payload = self.samples[case], case.payload
            if isinstance(payload, Address):
                addresses = range(2**machine.pointer_bits + min(payload.offset, 0))
                words = [word for word in words if payload.unpack(word) in addresses]
            yield from words

    def c_bits(self, payload: int) -> int:
        if self.c_type == "double":
            return double_to_bits(self.holder.format.value(payload))
        return payload

    def base(self) -> str:
        """What a relative address counts from, as the VM's own unboxing has it."""
        address, unbox = self.holder.payload, self.macros.names.get("unbox")
        words = self.samples[self.holder]
        if not (isinstance(address, Address) and address.relative and unbox and words):
            return "0"
        word = min(words, key=lambda word: abs(address.unpack(word) - address.alignment))
        value = f"PROBE_AS({_VALUE}, {word & WORD_MASK:#x}, {word >> WORD_BITS:#x})"
        return (
            f"PROBE_BASE((uintptr_t)({unbox}({value})) - {address.unpack(word)}, "
            f"{address.alignment})"
        )


class UnboxTrial(_ValueTrial):
    role = "unbox"

    def call(self) -> Call:
        value = f"({self.name}(probe_x))"
        if self.holder.points:
            value = f"(uintptr_t){value} - {self.base()}"
        return Call(_VALUE, self.c_type, f"!!{value}" if self.holder.kind == "bool" else value)

    def queries(self, machine: Machine) -> Iterator[Query]:
        return (Query(word, word) for word in self.words(machine))

    def judge(self, query: Query, result: int, machine: Machine) -> Fault | None:
        word, case = query.word, self.layout.case(query.word)
        value, advice = case.payload.unpack(word), ""
        if self.is_float:
            number = STANDARD_FORMATS[32 if self.c_type == "float" else 64].value(result)
            shown, is_right = repr(float(number)), repr(number) == repr(case.format.value(value))
        else:
            width = 128 if self.c_type == "__int128" else WORD_BITS
            shown = f"{result:#x}" if case.points else str(wrap(result, width))
            is_right = result == (bool(value) if case.kind == "bool" else value % 2**width)
            advice = _lost_bits(case, value, result)
        if is_right:
            return None
        what = f"{self.name} gives {shown} for {self.reading(word)} ({self.layout.hex(word)})."
        return Fault("unbox", word, what, advice or _drawn(case))


class BoxTrial(_ValueTrial):
    role = "box"

    def call(self) -> Call:
        argument = f"(probe_x + {self.base()})" if self.holder.is_relative else "probe_x"
        return Call(self.c_type, _VALUE, f"({self.name}({argument}))")

    def queries(self, machine: Machine) -> Iterator[Query]:
        for word in self.words(machine):
            payload = self.layout.decode(word)[1]
            first = self.layout.try_to_box(self.holders, payload)
            yield Query(self.c_bits(payload), word if first is None else first)
        yield from self._nans_from_outside()

    def _nans_from_outside(self) -> Iterator[Query]:
        """Each NaN that would make one of the other cases' words, if it were left as it is."""
        if self.engine.numbers.finite_only or "float" in self.engine.makers:
            return
        for case in filter(holds_any_float, self.holders):
            format, others = case.format, chain.from_iterable(self.samples.values())
            usual = [format.bits(bits_to_double(n)) for n in (QUIET_NAN, X86_NAN) if format.nan]
            for bits in dict.fromkeys([*usual, *map(case.payload.unpack, others)]):
                word = case.payload.pack(case.test.match, bits)
                if word is not None and math.isnan(format.value(bits)):
                    yield Query(self.c_bits(bits), word, f"the NaN {bits:#x}")

    def judge(self, query: Query, result: int, machine: Machine) -> Fault | None:
        word, case = query.word, self.layout.case(query.word)
        if query.subject:
            return None if self._is_nan(result) else self._forgery(query, result)
        value = case.payload.unpack(word)
        if self._is_nan(word) and self._is_nan(result) and not self.engine.numbers.clean_nans:
            return None
        makers = (self.layout.try_to_box([maker], value) for maker in self.holders)
        if any(made is not None and self.is_same(made, result, machine) for made in makers):
            return None
        what = f"{self.name} boxes {self.reading(word)} as"
        return self.wrong_word(what, word, result, self._slip(case, word, result))

    def _is_nan(self, word: int) -> bool:
        return self.layout.is_double(word) and math.isnan(self.layout.unbox_double(word))

    def _forgery(self, query: Query, result: int) -> Fault:
        what = (
            f"{self.name} boxes {query.subject} as {self.layout.hex(result)}, "
            f"which reads as {self.reading(result)}."
        )
        return Fault("nan", result, what, "Swap every NaN for the canonical one before boxing it.")

    def _slip(self, case: Case, word: int, result: int) -> str:
        payload, value = case.payload, case.payload.unpack(word)
        is_flooded = value < 0 and (word ^ result) > payload.mask
        if isinstance(payload, Signed) and is_flooded and payload.unpack(result) == value:
            return f"A negative int floods the tag: mask it to {payload.width} bits first."
        if case.test.passes(result) and not self.is_float:
            return _lost_bits(case, value, payload.unpack(result)) or _drawn(case)
        return _drawn(case)


TRIALS: Sequence[type[Trial]] = (WordTrial, IsTrial, BoxTrial, UnboxTrial)


def _lost_bits(case: Case, value: int, found: int) -> str:
    """The cause, if what was found is the low bits of the value and no more."""
    if found <= 0 or found == value or value % 2 ** found.bit_length() != found:
        return ""
    if value < 0:
        return "The sign is not extended: cast to a signed type, and only then shift or widen."
    return f"The top of the {'address' if case.points else 'value'} is cut off."


def _drawn(case: Case) -> str:
    return f"Compare it with the bits of {case.term} in the file."
