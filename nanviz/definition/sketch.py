"""An engine's cases with a letter for each bit: what `check` draws, and how a C header opens."""

from nanviz.codec import Layout
from nanviz.codec.cases import Case
from nanviz.codec.word import WORD_BITS

_FLOAT_FIELDS = ("sign", "exponent", "fraction")
_MEANINGS = {"p": "payload", "a": "address", "s": "sign", "e": "exponent", "f": "fraction"}


def sketch(layout: Layout) -> list[tuple[str, str]]:
    """A ruler, and then the bits and the name of each case, in the order that they are tried.

    A word of 128 bits is drawn twice: its top half, and then its bottom half.
    """
    lines = []
    for top in range(layout.width - 1, -1, -WORD_BITS):
        bits = range(top, max(top - WORD_BITS, -1), -1)
        lines.append((_ruler(bits), ""))
        lines += [
            ("".join(bit_letter(case, bit) for bit in bits), case.term)
            for case in layout.cases
            if case.kind != "invalid"
        ]
    return lines


def sketch_key(lines: list[tuple[str, str]]) -> str:
    used = set("".join(bits for bits, name in lines if name))
    meanings = {"0 1": "tested"} if used & {"0", "1"} else {}
    meanings |= {letter: word for letter, word in _MEANINGS.items() if letter in used}
    meanings |= {"-": "not read"} if "-" in used else {}
    return ", ".join(f"{letter} {word}" for letter, word in meanings.items())


def _ruler(bits: range) -> str:
    step, last = 16 if len(bits) > 32 else 8, str(bits[-1])
    numbers = "".join(str(bit).ljust(step) for bit in bits[:-3:step] or bits[:1])
    return numbers[: len(bits) - len(last)] + last


def bit_letter(case: Case, bit: int) -> str:
    if (case.test.mask >> bit) & 1:
        return str((case.test.match >> bit) & 1)
    if not (case.payload.mask >> bit) & 1:
        return "-"
    if case.points:
        return "a"
    if case.kind == "float":
        # Steps may leave a float's fields whole, or blur them. The file draws them if they are.
        drawn = {name: range(low, high + 1) for name, high, low in case.fields}
        if "exponent" in drawn:
            return next((name[0] for name in _FLOAT_FIELDS if bit in drawn.get(name, ())), "f")
    return "p"
