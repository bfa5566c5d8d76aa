"""Reads what a student typed as an answer, however it is spelled.

All of it is read. An answer that says two things, or nothing clear, is refused, to be asked again.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction

from nanviz.errors import NanvizError
from nanviz.pasted.spellings import read_word
from nanviz.syntax.literals import read_double
from nanviz.wording import plain_minus

_LONGEST = 400
SURELY_BINARY = 5
LEAD_IN = (
    r"(?:(?:i think|it's|it is|the (?:answer|word|value|field) is) |answer: |(?:\$[0-9]+ )?= ?)*"
)
_ENCLOSED = re.compile(r"""[`"'“‘]([^`"'“‘]+)[`"'”’]|\(([^()]+)\)""")
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
# An East Asian keyboard types these. Unicode's own folding would also turn 5½ into 51/2.
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_VULGAR = {"½": " 1/2", "¼": " 1/4", "¾": " 3/4"}
_NUMBER = re.compile(
    r"""
    (?P<sign>[+-]?|minus|negative) \ ?
    (?: (?P<prefixed>0x[0-9a-f]+|0b[01]+)
      | (?:(?P<whole>[0-9]+)\ )? (?P<over>[0-9]+) \ ?/\ ? (?P<under>0*[1-9][0-9]*)
      | (?:(?P<times>[0-9]+(?:\.[0-9]+)?) \ ?[*×x]\ ?)? 2 (?:\^|\*\*) \(?(?P<power>-?[0-9]{1,4})\)?
      | (?P<decimal>(?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:e[+-]?[0-9]{1,3})?)
    )
    """,
    re.VERBOSE,
)
_SPECIAL = re.compile(
    r"""
    (?: (?P<minus>-|minus|negative) | \+|plus|positive )? \ ?
    (?: (?P<zero>zero|0+(?:\.0*)?)
      | (?P<infinity>inf|infinity|infinite|∞)
      | (?:quiet\ |signall?ing\ |[qs])?nan | not\ (?:a\ )?number
    )
    """,
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")

_HEDGE = re.compile(r"\b(?:maybe|perhaps|or|sure|know|depends)\b")
# In order: a phrase is taken whole before its words can be.
_YES_OR_NO = (
    (r"(?:\bno|not|n['’]t|\bnever) (?:cause )?(?:an? )?overflow\w*", False),
    (r"(?:not|n['’]t) fit\b|\bno room\b", True),
    (r"\b(?:y|yes|yeah|yep|true|overflow\w*)\b", True),
    (r"\b(?:n|no|nope|nah|not|false|fits?)\b|n['’]t\b", False),
)
# A reason may follow a plain yes or no. Without one, every word must be known: "no idea" is not no.
_YES_OR_NO_FIRST = re.compile(r"(?:yes|no)(?: ?[,;:.(-]| (?:it|the|th[ai][st]|because|since)\b)")
_AROUND_YES_OR_NO = {
    *("it", "s", "this", "that", "there", "the", "sum", "result", "product", "still", "occurs"),
    *("is", "does", "will", "wo", "would", "in", "a", "an", "small", "int"),
}

FILLER = {"the", "a", "an", "it", "its", "it's", "is", "bit", "bits", "field", "part", "flag"}
_OTHER_NAMES = {
    "sign": {"signed"},
    "fraction": {"fractional", "mantissa", "m", "significand"},
    "quiet": {"qnan"},
    "tag": {"type"},
    "payload": {"value", "data"},
    "address": {"pointer"},
}
_QUALIFIERS = {
    "exponent": {"biased", "stored"},
    "fraction": {"stored", "trailing"},
    "quiet": {"nan"},
    "box": {"nan"},
    "tag": {"low", "high", "nan"},
}
NEAR_SPELLING = 0.87


class UnclearAnswerError(NanvizError):
    """An answer that is neither right nor wrong. It costs no try, and a teacher must judge it."""


def tidy(text: str) -> str:
    """The answer alone, in lower case, with plain signs and single spaces."""
    if len(text) > _LONGEST:
        raise UnclearAnswerError("that is too long to be an answer")
    text = " ".join(plain_minus(text.translate(_FULL_WIDTH).lower()).split()).rstrip(".!?")
    text = re.sub(f"^{LEAD_IN}", "", text)
    text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^\g<0>", text)
    text = text.translate(str.maketrans(_SUPERSCRIPTS, "-0123456789"))
    return (text[1:-1] if _ENCLOSED.fullmatch(text) else text).strip()


def asks_for_help(text: str) -> bool:
    return re.fullmatch(r"\?+|:?(?:hint|help)[?!.]*", text.strip().lower()) is not None


def read_number(text: str) -> Fraction | None:
    """The exact value of 5.5, 11/2, 5 1/2, 1.375 × 2^2 or 0x10."""
    for vulgar, spelled in _VULGAR.items():
        text = " ".join(text.replace(vulgar, spelled).split())
    if re.fullmatch("0x[0-9a-f]+|0b[01]+", bare_digits(text)):
        text = bare_digits(text)
    if _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    found = _NUMBER.fullmatch(text)
    if found is None:
        return None
    if found["prefixed"]:
        size = Fraction(int(found["prefixed"], 0))
    elif found["over"]:
        size = int(found["whole"] or 0) + Fraction(int(found["over"]), int(found["under"]))
    elif found["power"]:
        size = Fraction(found["times"] or 1) * Fraction(2) ** int(found["power"])
    else:
        size = Fraction(found["decimal"])
    return size if found["sign"] in ("", "+") else -size


def _read_spelled_number(text: str) -> Fraction | None:
    return Fraction(_NUMBER_WORDS.index(text)) if text in _NUMBER_WORDS else read_number(text)


def read_value(text: str) -> Fraction | str | None:
    """A number, or one of the floats that no fraction can be: "-0", "inf", "-inf" or "nan"."""
    if found := _SPECIAL.fullmatch(text):
        sign = "-" if found["minus"] else ""
        if found["zero"]:
            return "-0" if sign else Fraction(0)
        return f"{sign}inf" if found["infinity"] else "nan"
    return _read_spelled_number(text)


def read_count(text: str) -> int:
    said = re.sub(r" (?:heap )?(?:alloc\w*|(?:block|bignum|pair|object)s?)$", "", text)
    number = _read_spelled_number("zero" if said in ("no", "none") else said)
    if number is None or number < 0 or number.denominator != 1:
        raise UnclearAnswerError("give a count, such as 0 or 3")
    return int(number)


def read_yes_or_no(text: str) -> bool:
    said, gives_a_reason = set(), _YES_OR_NO_FIRST.match(text)
    for phrase, means in _YES_OR_NO:
        text, times = re.subn(phrase, " ", text)
        if times:
            said.add(means)
    is_plain = gives_a_reason or set(re.findall("[a-z]+", text)) <= _AROUND_YES_OR_NO
    if len(said) != 1 or _HEDGE.search(text) or not is_plain:
        raise UnclearAnswerError("answer either yes or no")
    return said.pop()


def bare_digits(text: str) -> str:
    """Without what is put between digits to group them, or before them to mean "ends in"."""
    return re.sub(r"^(?:…|\.{2,})|[ _'`|]", "", text)


def read_bits(text: str, width: int) -> list[int]:
    """Each word that the text could mean, likeliest first: 10 may be hex, decimal or binary."""
    digits = bare_digits(text)
    is_binary = re.fullmatch("[01]+", digits)
    words = []
    if is_binary and len(digits) >= min(width, SURELY_BINARY):
        words.append(int(digits, 2))
    elif re.fullmatch("0x[0-9a-f]+|0b[01]+", digits):
        words.append(int(digits, 0))
    if re.fullmatch(f"[0-9a-f]{{{(width + 3) // 4}}}", digits):
        words.append(int(digits, 16))
    if re.fullmatch("0|[1-9][0-9]*", text):
        words.append(int(text))
    if re.fullmatch("[0-9a-f]+", text):
        words.append(int(text, 16))
    if is_binary:
        words.append(int(digits, 2))
    if re.fullmatch("-[1-9][0-9]*", text) and (~int(text)).bit_length() < width:
        words.append(int(text) % 2**width)
    if text and not words and not text.startswith("-") and read_double(text) is None:
        with suppress(NanvizError):  # Or it may be spelled as a debugger would.
            words.append(read_word(text).word)
    words = [word for word in words if word.bit_length() <= width]
    if not words:
        raise UnclearAnswerError(f"give the {width} bits, in hex or binary")
    return words


def read_field_name(text: str, fields: Collection[str], facts: Collection[str]) -> str:
    """The one field that is named. A fact may qualify it, as in "int tag" or "3-bit tag"."""
    words = _words(text)
    for field in fields:
        if words == _words(field):
            return field
    words = [word for word in words if word not in FILLER]
    for field in fields:
        qualifiers = {*_QUALIFIERS.get(field, ()), *facts}
        naming = [word for word in words if _names(word, field)]
        if naming and all(word in naming or word in qualifiers for word in words):
            return field
    if len(words) != 1 or not words[0].isalpha() or words[0] in facts:
        raise UnclearAnswerError("give the name of one field, such as sign")
    return words[0]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s_(),/:-]+", text.lower())


def _names(word: str, field: str) -> bool:
    """A field may be cut to its initial, as diagrams cut it, or to three letters, or misspelt."""
    is_short_for = field.startswith(word) and len(word) != 2
    names = (field, f"{field}s", f"{field}bit", *_OTHER_NAMES.get(field, ()))
    return is_short_for or bool(get_close_matches(word, names, cutoff=NEAR_SPELLING))
