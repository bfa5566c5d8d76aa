"""The many ways to write one word. Each is read only if it can mean just one thing."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from nanviz.codec.ieee754 import EXPONENT_MASK, FRACTION_MASK, SIGN_BIT, double_to_bits
from nanviz.errors import InputError
from nanviz.syntax.literals import read_double
from nanviz.wording import clip, plain_minus

DOUBLE_BITS = 64
WIDEST = 128


class WordType(NamedTuple):
    """What the text is expected to hold."""

    width: int = 64
    read_float: Callable[[str], int] | None = None
    """A float format's own word for a decimal such as 1.5."""
    or_wider: bool = False
    """No engine is chosen, so 32 hex digits are a word too."""
    may_have_base: Callable[[int], bool] | None = None
    """Whether a word is a compressed pointer, which is often printed with its base added."""

    @property
    def digits(self) -> int:
        return (self.width + 3) // 4

    @property
    def size(self) -> int:
        """The bytes that a word takes in memory."""
        return next(size for size in (1, 2, 4, 8, 16) if 8 * size >= self.width)

    def hex(self, word: int) -> str:
        return f"0x{word:0{self.digits}x}"


WORD_64 = WordType(64)


class Reading(NamedTuple):
    text: str
    word: int
    read_as: str
    label: str = ""
    """The word's member name, index, register or address."""
    width: int | None = None
    """The width that the text shows the word to have. A short one, such as 0x2a, shows none."""
    written_bits: int = 0
    """Four for each digit, if it was written in hex."""
    base: int = 0
    """What stood above a compressed pointer."""

    def taken_from(self, source: str, label: str) -> "Reading":
        return self._replace(read_as=f"{self.read_as}, from {source}", label=label)

    def fits(self, width: int) -> bool:
        return self.word.bit_length() <= width if self.width is None else self.width == width


# What digits with no prefix are: known from the debugger's command, or else judged by their look.
Notation = Literal["bare", "printed", "hex", "decimal", "octal", "binary", "double"]

_BASES = {"hex": 16, "decimal": 10, "octal": 8, "binary": 2}
_PREFIXES = {"0x": "hex", "0b": "binary", "0y": "binary", "0o": "octal", "0n": "decimal"}
_COUNTS = {2: "two", 4: "four", 8: "eight", 15: "fifteen", 16: "sixteen"}
_LISP_RADIX = re.compile(r"^#(?P<radix>[xob])(?P<sign>[+-]?)")
_SEPARATORS = re.compile(r"(?<=[0-9a-fx])[_'’` ](?=[0-9a-f])")
_SUFFIX = re.compile(r"(?<=[0-9a-f])_?(?:u?l{1,2}|l{0,2}u|u?i64|u64|n)$")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3}){2,}")
_FOUR_GROUPS = re.compile(r"(?:0x)?[0-9a-f]{4}(?:[-:.][0-9a-f]{4}){3}")
_NAN = re.compile(r"([+-]?)nan\(0x([0-9a-f]+)\)")
_ENDS_A_SENTENCE = re.compile(r"0x[0-9a-f_`]+\.")
_DOUBTFUL_POINT = re.compile(r"[+-]?(?:[0-9]+\.|0x[0-9a-f]*\.[0-9a-f]*)")
_POWER_OF_TEN = re.compile("[0-9]+e[0-9]{1,3}")
_LONGEST = 300
_ADDRESSES = 1 << 48


def read_word(text: str, notation: Notation = "bare", expected: WordType = WORD_64) -> Reading:
    if len(text) > _LONGEST:
        raise InputError(f"{clip(text)} is too long to be one {expected.width}-bit word")
    spelling = _LISP_RADIX.sub(r"\g<sign>0\g<radix>", plain_minus(text.lower()))
    if _ENDS_A_SENTENCE.fullmatch(spelling):
        spelling = spelling[:-1]
    elif _DOUBTFUL_POINT.fullmatch(spelling):
        raise InputError(f"the point in {clip(text)} could make it a double, or be stray")
    if nan := _NAN.fullmatch(spelling):
        return _read_nan(text, nan[1], int(nan[2], 16), expected)
    if spelling.lstrip("+-") == "nan":
        raise InputError(f"{text} does not say which NaN it is; print the bits with p/x or x/gx")
    if _THOUSANDS.fullmatch(spelling):
        spelling, notation = spelling.replace(",", ""), "decimal"
    if _FOUR_GROUPS.fullmatch(spelling):
        spelling = re.sub("[-:.]", "", spelling)
    # Only a float is ever printed as -0.
    is_float = notation == "double" or spelling == "-0"
    integer = None if is_float else _read_integer(text, spelling, notation, expected)
    return integer or _read_float(text, spelling, expected)


def shared_notation(texts: Iterable[str], otherwise: Notation) -> Notation:
    """The items of an array have one type, so the 2 in {1.5, 2} is a double too."""
    for text in texts if otherwise == "printed" else ():
        if re.fullmatch(r"-?(?:\d+\.\d+(?:e.\d+)?|\de[+-]\d+|inf|nan.*)|-0", text, re.I):
            return "double"
        if re.fullmatch("1[01]{20,}", text):
            return "binary"
    return otherwise


def spelled_count(digits: int) -> str:
    return _COUNTS.get(digits, str(digits))


def _read_float(text: str, spelling: str, expected: WordType) -> Reading:
    double = read_double(spelling) if spelling else None
    if double is None:
        raise InputError(f"{clip(text)} is not a word in hex, decimal or binary, or a double")
    if expected.read_float:
        return Reading(text, expected.read_float(spelling), "a float", width=expected.width)
    if expected.width != DOUBLE_BITS:
        raise InputError(
            f"{clip(text)} is a double, which is no {expected.width}-bit word; "
            "give the word in hex, or use box to make one"
        )
    return Reading(text, double_to_bits(double), "a double", width=DOUBLE_BITS)


def _read_nan(text: str, sign: str, fraction: int, expected: WordType) -> Reading:
    how = "gdb's NaN, with its fraction in hex"
    if expected.read_float:
        word = expected.read_float(f"{sign}nan({fraction:#x})")
        return Reading(text, word, how, width=expected.width)
    if expected.width != DOUBLE_BITS:
        raise InputError(f"{clip(text)} does not say how wide it is; print the bits with p/x")
    if not 0 < fraction <= FRACTION_MASK:
        cause = "wider than 52 bits" if fraction else "0, which would be an infinity"
        raise InputError(f"{clip(text)} is no NaN: its fraction is {cause}")
    word = (SIGN_BIT if sign == "-" else 0) | EXPONENT_MASK | fraction
    return Reading(text, word, how, width=DOUBLE_BITS)


def _read_integer(
    text: str, spelling: str, notation: Notation, expected: WordType
) -> Reading | None:
    unsigned = spelling[1:] if spelling.startswith(("+", "-")) else spelling
    body = _SEPARATORS.sub("", _SUFFIX.sub("", unsigned))
    if expected.or_wider and re.fullmatch("(0x)?[0-9a-f]{32}", body) and set(body) - set("01"):
        expected = WordType(WIDEST)
    if unsigned == spelling and _is_whole_in_hex(text, body, notation, expected):
        reading = _in_base(text, body, "hex", False, expected)
        return reading._replace(read_as=f"hex, because it has {spelled_count(len(body))} digits")
    base: str | None
    if body[:2] in _PREFIXES and not (notation == "hex" and body[:2] == "0b"):
        base, digits = _PREFIXES[body[:2]], body[2:]
    elif re.fullmatch("([0-9][0-9a-f]*|[0-9a-f]{16})h", body):
        base, digits = "hex", body[:-1]
    elif re.fullmatch("[0-9a-f]+", body):
        base, digits = _base_of_plain_digits(text, body, notation, expected), body
    else:
        return None
    if base is None or (base == "hex" and re.search("[.p]", digits)):
        return None
    return _in_base(text, digits, base, spelling.startswith("-"), expected)


def _in_base(text: str, digits: str, base: str, negative: bool, expected: WordType) -> Reading:
    if not digits or not set(digits) <= set("0123456789abcdef"[: _BASES[base]]):
        raise InputError(f"{clip(text)} has a character that is not a {base} digit")
    size, words = int(digits, _BASES[base]), 1 << expected.width
    if base == "hex" and not negative and words <= size < _ADDRESSES:
        word, is_compressed = size % words, expected.may_have_base
        if is_compressed and is_compressed(word):
            how = f"hex, a whole pointer whose base is {size - word:#x}"
            return Reading(text, word, how, width=expected.width, base=size - word)
    if size > (words // 2 if negative else words - 1):
        raise InputError(f"{clip(text)}, read as {base}, does not fit in {expected.width} bits")
    if negative:
        how = f"negative {base}, in two's complement"
        return Reading(text, -size % words, how, width=expected.width)
    if base == "hex" and (len(digits), expected.width) == (16, WIDEST):
        raise InputError(f"{clip(text)} is half of a 128-bit word; dump both halves with x/2gx")
    if base == "hex" and (len(digits), expected.width) == (15, 64):
        return Reading(text, size, "hex of fifteen digits, one short of a full word")
    is_full = len(digits) == {"hex": expected.digits, "binary": expected.width}.get(base)
    width = expected.width if is_full else None
    return Reading(text, size, base, "", width, 4 * len(digits) if base == "hex" else 0)


def _is_whole_in_hex(text: str, body: str, notation: Notation, expected: WordType) -> bool:
    """Whether this is every hex digit of a word, though it has no 0x."""
    if len(body) != expected.digits or not re.fullmatch("[0-9a-f]+", body):
        return False
    if notation == "printed":
        # Debuggers print decimal with no padding, and octal with one zero.
        return not body.isdigit() or body.startswith("00")
    if notation != "bare":
        return False
    if re.fullmatch("0b[01]+", body):
        if expected.width < 64:
            return False
        raise InputError(f"{text} could be binary or hex; write 0x{body}, or add a zero after 0b")
    if expected.width >= 64 or not re.fullmatch(f"[1-9][0-9]*|{_POWER_OF_TEN.pattern}", body):
        return True
    if len(body) > 2:
        raise InputError(f"{text} could be hex or decimal; write 0x{body} if it is hex")
    return False


def _base_of_plain_digits(
    text: str, digits: str, notation: Notation, expected: WordType
) -> str | None:
    if notation in _BASES:
        return notation
    if _POWER_OF_TEN.fullmatch(digits):
        return None
    if not digits.isdigit():
        if "`" in text or len(digits) > expected.digits:
            return "hex"
        whole = spelled_count(expected.digits)
        raise InputError(f"{clip(text)} looks like hex but is not {whole} digits; write 0x{digits}")
    longest_decimal = len(str(1 << expected.width))
    is_long_binary = len(digits) > longest_decimal and set(digits) <= {"0", "1"}
    # gdb's p/t drops leading zeros, and its p/o adds one.
    if is_long_binary and (notation == "bare" or digits[0] == "1" or len(digits) == expected.width):
        return "binary"
    if digits[0] != "0" or len(digits) == 1:
        return "decimal"
    if notation == "printed" and digits[1] != "0" and len(digits) != expected.digits:
        return "octal"  # gdb's p/o; no debugger pads a decimal.
    raise InputError(
        f"{clip(text)} could be hex, octal, binary or decimal; add a prefix such as 0x"
    )
