"""Whether an engine is sound, and what that verdict takes for granted."""

from collections.abc import Iterator
from typing import NamedTuple

from nanviz.codec import Layout
from nanviz.codec.payloads import Address
from nanviz.codec.word import WORD_BITS
from nanviz.definition.engine import Engine
from nanviz.definition.proof.allocation import allocation_faults
from nanviz.definition.proof.cases import CaseProof
from nanviz.definition.proof.faults import Fault, describe, title
from nanviz.definition.proof.word_sets import TooIntricateError

_MOST_ALIGNMENT_BITS = 7
_ADDRESS_BITS = 47


class Verdict(NamedTuple):
    faults: list[Fault]
    unfinished: str = ""
    """Why the proof was given up, if it was. The faults found by then are real."""
    cautions: tuple[str, ...] = ()
    """What a sound verdict takes for granted, and what is no fault but is seldom meant."""

    @property
    def is_sound(self) -> bool:
        return not (self.faults or self.unfinished)


def check(engine: Engine) -> Verdict:
    faults: list[Fault] = []
    proof = CaseProof(engine)
    try:
        faults.extend(proof.faults())
        faults.extend(allocation_faults(proof.territory))
    except TooIntricateError as error:
        return Verdict(faults, f"{engine.name} cannot be proved sound: {error}")
    if faults:
        return Verdict(faults)
    return Verdict([], cautions=(*_assumptions(proof), *_doubtful_addresses(engine.layout)))


def warning(engine: Engine) -> str:
    """One line on what is wrong with a user's engine, or nothing. Built-in ones are trusted."""
    verdict = Verdict([]) if engine.built_in else check(engine)
    if not verdict.faults:
        return verdict.unfinished
    first, others = verdict.faults[0], len(verdict.faults) - 1
    more = f" (and {others} more)" if others else ""
    return f"{engine.name} is faulty: {first.what[0].lower()}{first.what[1:-1]}{more}"


def _doubtful_addresses(layout: Layout) -> Iterator[str]:
    short: dict[int, list[str]] = {}
    for case in layout.cases:
        if not isinstance(address := case.payload, Address):
            continue
        lost, bits = address.low - address.shift, address.reach.bit_length()
        if lost > _MOST_ALIGNMENT_BITS and address.shift >= 0:
            yield (
                f"But {title(case)} keeps its address where it stands, without the low "
                f"{lost} bits. If it is stored shifted left, write shift = {address.low}."
            )
        elif layout.width == WORD_BITS and bits < _ADDRESS_BITS and not address.relative:
            short.setdefault(bits, []).append(case.name)
    for bits, names in short.items():
        yield (
            f"But an address has only {bits} bits in {', '.join(names)}, and one of a 64-bit "
            f"process can have {_ADDRESS_BITS}. If it counts from a base, write relative = true."
        )


def _assumptions(proof: CaseProof) -> Iterator[str]:
    try:
        forged = proof.forged_nan()
    except TooIntricateError:
        yield "That may rest on NaNs being cleaned before they are boxed."
        return
    if forged is not None:
        read = describe(proof.layout.case(forged), forged)
        yield (
            "That rests on NaNs being cleaned before they are boxed: "
            f"one from outside could make {proof.layout.hex(forged)}, which reads as {read}."
        )
