"""The many ways to write one 64-bit word. Each is read only if it can mean just one thing."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from nanviz.codec.ieee754 import EXPONENT_MASK, FRACTION_MASK, SIGN_BIT, double_to_bits
from nanviz.codec.word import WORD_BITS, WORD_MASK
from nanviz.errors import InputError
from nanviz.syntax.literals import read_double
from nanviz.wording import clip, plain_minus


class Reading(NamedTuple):
    text: str
    word: int
    read_as: str

    def taken_from(self, source: str) -> "Reading":
        return self._replace(read_as=f"{self.read_as}, from {source}")


# What digits with no prefix are: known from the debugger's command, or else judged by their look.
Notation = Literal["bare", "printed", "hex", "decimal", "binary", "double"]

_BASES = {"hex": 16, "decimal": 10, "octal": 8, "binary": 2}
_PREFIXES = {"0x": "hex", "0b": "binary", "0y": "binary", "0o": "octal", "0n": "decimal"}
_SEPARATORS = re.compile(r"(?<=[0-9a-fx])[_'’` ](?=[0-9a-f])")
_SUFFIX = re.compile(r"(?<=[0-9a-f])_?(?:u?l{1,2}|l{0,2}u|u?i64|u64|n)$")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}")
_FOUR_GROUPS = re.compile(r"(?:0x)?[0-9a-f]{4}(?:[-:.][0-9a-f]{4}){3}")
_NAN = re.compile(r"([+-]?)nan\(0x([0-9a-f]+)\)")
_ENDS_A_SENTENCE = re.compile(r"0x[0-9a-f_`]+\.")
_DOUBTFUL_POINT = re.compile(r"[+-]?(?:[0-9]+\.|0x[0-9a-f]*\.[0-9a-f]*)")
_LONGEST = 200
_MOST_DECIMAL_DIGITS = len(str(WORD_MASK))


def read_word(text: str, notation: Notation = "bare") -> Reading:
    if len(text) > _LONGEST:
        raise InputError(f"{clip(text)} is too long to be one 64-bit word")
    spelling = plain_minus(text.lower())
    if _ENDS_A_SENTENCE.fullmatch(spelling):
        spelling = spelling[:-1]
    elif _DOUBTFUL_POINT.fullmatch(spelling):
        raise InputError(f"the point in {clip(text)} could make it a double, or be stray")
    if nan := _NAN.fullmatch(spelling):
        return Reading(text, _nan_bits(text, *nan.groups()), "gdb's NaN, with its fraction in hex")
    if spelling.lstrip("+-") == "nan":
        raise InputError(f"{text} does not say which NaN it is; print the bits with p/x or x/gx")
    if _THOUSANDS.fullmatch(spelling):
        spelling, notation = spelling.replace(",", ""), "decimal"
    if _FOUR_GROUPS.fullmatch(spelling):
        spelling = re.sub("[-:.]", "", spelling)
    # Only a double is ever printed as -0.
    integer = (
        None
        if notation == "double" or spelling == "-0"
        else _read_integer(text, spelling, notation)
    )
    if integer:
        return integer
    double = read_double(spelling) if spelling else None
    if double is None:
        raise InputError(f"{clip(text)} is not a word in hex, decimal or binary, or a double")
    return Reading(text, double_to_bits(double), "a double")


def shared_notation(texts: Iterable[str], otherwise: Notation) -> Notation:
    """The items of an array have one type, so the 2 in {1.5, 2} is a double too."""
    for text in texts if otherwise == "printed" else ():
        if re.fullmatch(r"-?(?:\d+\.\d+(?:e.\d+)?|\de[+-]\d+|inf|nan\(.*)", text):
            return "double"
        if re.fullmatch("[01]{21,}", text) and not text.startswith("0"):
            return "binary"
    return otherwise


def _nan_bits(text: str, sign: str, digits: str) -> int:
    fraction = int(digits, 16)
    if not 0 < fraction <= FRACTION_MASK:
        cause = "wider than 52 bits" if fraction else "0, which would be an infinity"
        raise InputError(f"{clip(text)} is no NaN: its fraction is {cause}")
    return (SIGN_BIT if sign == "-" else 0) | EXPONENT_MASK | fraction


def _read_integer(text: str, spelling: str, notation: Notation) -> Reading | None:
    signed = spelling.startswith(("+", "-"))
    body = _SEPARATORS.sub("", _SUFFIX.sub("", spelling[signed:]))
    if notation == "bare" and not signed and re.fullmatch("[0-9a-f]{16}", body):
        if re.fullmatch("0b[01]+", body):
            raise InputError(
                f"{text} could be binary or hex; write 0x{body}, or add a zero after 0b"
            )
        return Reading(text, int(body, 16), "hex, because it has sixteen digits")
    base: str | None
    if body[:2] in _PREFIXES:
        base, digits = _PREFIXES[body[:2]], body[2:]
    elif re.fullmatch("([0-9][0-9a-f]*|[0-9a-f]{16})h", body):
        base, digits = "hex", body[:-1]
    elif not re.fullmatch("[0-9a-f]+", body):
        return None
    else:
        base, digits = _base_of_plain_digits(text, body, notation), body
    if base is None or (base == "hex" and re.search("[.p]", digits)):
        return None
    if not digits or not set(digits) <= set("0123456789abcdef"[: _BASES[base]]):
        raise InputError(f"{clip(text)} has a character that is not a {base} digit")
    size = int(digits, _BASES[base])
    negative = spelling.startswith("-")
    if size > (SIGN_BIT if negative else WORD_MASK):
        raise InputError(f"{clip(text)}, read as {base}, does not fit in {WORD_BITS} bits")
    if negative:
        return Reading(text, -size & WORD_MASK, f"negative {base}, in two's complement")
    if base == "hex" and len(digits) == 15:
        return Reading(text, size, "hex of fifteen digits, one short of a full word")
    return Reading(text, size, base)


def _base_of_plain_digits(text: str, digits: str, notation: Notation) -> str | None:
    if notation in _BASES:
        return notation
    if re.fullmatch("[0-9]+e[0-9]{1,3}", digits):
        return None
    if not digits.isdigit():
        if "`" in text or len(digits) > 16:
            return "hex"
        raise InputError(f"{clip(text)} looks like hex but is not sixteen digits; write 0x{digits}")
    if len(digits) > _MOST_DECIMAL_DIGITS and set(digits) <= {"0", "1"}:
        return "binary"
    if digits[0] != "0" or len(digits) == 1:
        return "decimal"
    if notation == "printed":
        return "octal"  # gdb's p/o; no debugger pads a decimal.
    raise InputError(
        f"{clip(text)} could be hex, octal, binary or decimal; add a prefix such as 0x"
    )
