"""Numbers with no debugger around them: one word, perhaps in groups, or a list of words."""

import re
from collections.abc import Sequence

from nanviz.errors import InputError
from nanviz.pasted.spellings import WIDEST, Reading, WordType, read_word, spelled_count
from nanviz.pasted.units import cut_into_words, unit_bytes
from nanviz.wording import clip

_HALF = re.compile(r"(?:0x)?[0-9a-f]{16}", re.IGNORECASE)
_GROUP = re.compile(r"[0-9a-f]{4}|[0-9a-f]{8}", re.IGNORECASE)
_BYTE = re.compile(r"(?:0x)?([0-9a-f]{2})", re.IGNORECASE)
_LOOSE_BYTES = re.compile(r"(?:(?:0x)?[0-9a-f]{2}[ ,:-]+)+(?:0x)?[0-9a-f]{2}", re.IGNORECASE)
_DIGIT_GROUPS = re.compile(r"-?\d{1,3}(?:[ .]\d{3}){2,}|-?\d{1,3} \d{3}|-?\d+,\d+")


def regrouped(arguments: Sequence[str], expected: WordType) -> Sequence[str]:
    """A shell splits `7ff9 0000 0000 002a` into four. Plain decimals stay apart."""
    line = " ".join(arguments)
    decimals = all(re.fullmatch("[1-9][0-9]*", argument) for argument in arguments)
    is_one = _is_grouped(line, expected) or _are_halves(arguments, expected)
    return [line] if is_one and not decimals else arguments


def read_bare(line: str, expected: WordType) -> list[Reading]:
    line = " ".join(line.split()).rstrip(",;")
    if _is_grouped(line, expected) or re.fullmatch(r"0b[01]+(?: [01]+)+", line, re.IGNORECASE):
        return [read_word(line, "bare", expected)]
    pieces = re.split(r",? |,(?=0x)", line.strip("{}[] "))
    if _are_halves(pieces, expected):
        return cut_into_words(unit_bytes(pieces, 8, "hex"), 8, expected, "a list")
    _refuse_doubtful_groups(line, pieces, expected)
    return [read_word(piece, "bare", expected) for piece in pieces]


def _is_grouped(line: str, expected: WordType) -> bool:
    """Whether the line is every digit of one word, with spaces between groups of them."""
    if re.fullmatch("[01 ]+", line) and len(line.replace(" ", "")) == expected.width:
        return True
    groups = line.lower().removeprefix("0x").split(" ")
    is_even = all(map(_GROUP.fullmatch, groups)) and len(set(map(len, groups))) == 1
    return is_even and len(groups) > 1 and len("".join(groups)) == expected.digits


def _are_halves(pieces: Sequence[str], expected: WordType) -> bool:
    """With 0x, they are units from memory. Without, they might be one number with a space."""
    in_pairs = expected.width == WIDEST and len(pieces) % 2 == 0 and len(pieces) > 0
    return in_pairs and all(_HALF.fullmatch(piece) and piece[:2] == "0x" for piece in pieces)


def _refuse_doubtful_groups(line: str, pieces: Sequence[str], expected: WordType) -> None:
    if expected.size > 2 and _LOOSE_BYTES.fullmatch(line):
        pairs = _BYTE.findall(line.lower())[: expected.size]
        if len(pairs) == expected.size:
            raise InputError(
                f"bytes with no address could be in either order; write 0x{''.join(pairs)}, "
                f"or 0x{''.join(reversed(pairs))} if they are from memory"
            )
    if _DIGIT_GROUPS.fullmatch(line):
        raise InputError(f"{clip(line)} could be one number or several; remove the separator")
    if any(_GROUP.fullmatch(piece) and len(piece) < expected.digits for piece in pieces[1:]):
        digits = spelled_count(expected.digits)
        raise InputError(f"{clip(line)} could be one word in groups, but is not {digits} digits")
