"""A question that a teacher wrote in a lesson. Only its key shows what sort of answer it wants."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from nanviz.classroom import answers
from nanviz.classroom.answers import FILLER, SURELY_BINARY, UnclearAnswerError
from nanviz.classroom.lessons.lesson import Page

_WIDEST_WORD = 128
_LOOKS_LIKE_HEX = r"0x\w+|[0-9]+[a-f][0-9a-f]*"
_CHOICE = re.compile(r"(?<!\S)\(?([a-h])\) (.+?)(?= \(?[a-h]\) |$)")
_ABOUT_BITS = re.compile(r"\b(?:binary|bits?|tag|word|field|pattern|hex)\b", re.IGNORECASE)
_ABOUT_A_NUMBER = re.compile("how many|decimal|value", re.IGNORECASE)
_FIELDS = ("sign", "exponent", "fraction", "quiet", "tag", "payload")
# Words that may stand beside a number, as may those of the question, unless they qualify it.
_UNITS = {"low", "lowest", "last", "bottom", "high", "top", "word", "tag", "binary", "hex", "are"}
_QUALIFIES = {
    *("not", "no", "or", "than", "more", "less", "least", "most", "over", "under", "about"),
    *("minus", "negative", "plus", "times", "half", "x"),
}


class WrittenQuestion(NamedTuple):
    prompt: str
    keys: Sequence[str]
    """Each of them is a right answer."""
    hint: str = ""

    def accepts(self, answer: str) -> bool:
        """The answer is unclear only if it cannot be set against any of the keys."""
        said, matches, doubts = answers.tidy(answer), [], []
        for key in self.keys:
            try:
                matches.append(_matches(said, answers.tidy(key), self.prompt))
            except UnclearAnswerError as doubt:
                doubts.append(doubt)
        if not matches:
            raise doubts[0]
        return any(matches)


def written_question(page: Page) -> WrittenQuestion:
    asked = [paragraph.text.plain for paragraph in page.paragraphs if paragraph.kind == "question"]
    return WrittenQuestion(" ".join(asked), page.answers, page.hint)


def _matches(said: str, key: str, prompt: str) -> bool:
    if said == key:
        return True
    if key in ("yes", "no"):
        return answers.read_yes_or_no(said) == (key == "yes")
    if (word := _word_in(key)) is not None:
        return word in _bits_in(_without_units(said, prompt))
    if answers.read_value(key) is not None:
        return _is_same_number(_without_units(said, prompt), key, prompt)
    if re.fullmatch("[a-h]", key) and (choices := _CHOICE.findall(prompt.lower())):
        return _chosen(said, choices) == key
    return _is_same_text(said, key)


def _chosen(said: str, choices: Sequence[tuple[str, str]]) -> str:
    """A form tool saves a choice's text, with or without its letter."""
    for letter, text in choices:
        rest = re.sub(rf"^\(?{letter}(?:[.)]|$)", "", said).strip()
        if (said and not rest) or _gist(rest, text) == _gist(answers.tidy(text), text):
            return letter
    raise UnclearAnswerError("give the letter of one choice")


def _bits_in(said: str) -> list[int]:
    try:
        return answers.read_bits(said, _WIDEST_WORD)
    except UnclearAnswerError:
        raise UnclearAnswerError("give the bits, in hex or binary") from None


def _word_in(key: str) -> int | None:
    """The word that a key spells, if it is surely bits. 101 and 10000 may be decimal."""
    digits = answers.bare_digits(key)
    if re.fullmatch("0x[0-9a-f]+|0b[01]+", digits):
        return int(digits, 0)
    if not re.fullmatch("[01]{2,}", digits):
        return None
    is_long = len(digits) >= SURELY_BINARY and not re.fullmatch("10+", digits)
    return int(digits, 2) if is_long or digits != key or key.startswith("0") else None


def _without_units(said: str, prompt: str) -> str:
    """The 3 of "3 low bits". What is a value, or could be hex digits, is no unit."""
    if answers.read_value(said) is not None:
        return said
    known = (FILLER | _UNITS | set(re.findall("[a-z]+", prompt.lower()))) - _QUALIFIES
    units = {word for word in known if answers.read_value(word) is None}
    words = re.sub(r"(?<=\w)-(?=bit)", " ", said).split()
    return " ".join(word for word in words if word not in units) or said


def _is_same_number(said: str, key: str, prompt: str) -> bool:
    """The student may give a number as a word, and a key such as 101 may be bits after all."""
    number, given = answers.read_value(key), answers.read_value(said)
    digits = answers.bare_digits(said)
    if given == number:
        return True
    if re.fullmatch("[01]+", key) and re.fullmatch("[01]+", digits):
        return int(key, 2) == int(digits, 2)
    if re.fullmatch("[01]+", key) and given == int(key, 2):
        is_about_bits = _ABOUT_BITS.search(prompt) and not _ABOUT_A_NUMBER.search(prompt)
        if is_about_bits and digits.startswith(("0x", "0b")):
            return True
        if is_about_bits or digits.startswith(("0x", "0b")):
            raise UnclearAnswerError("write it in the base that the question asks for")
    is_binary = re.fullmatch("[01]+", digits) and len(digits) >= SURELY_BINARY
    if is_binary or (given is None and re.fullmatch(_LOOKS_LIKE_HEX, digits)):
        return number == _bits_in(said)[0]
    if given is None:
        raise UnclearAnswerError("give one number, such as 3, 1.5 or 0x2a")
    return False


def _is_same_text(said: str, key: str) -> bool:
    said_words, key_words = _gist(said, key), _gist(key, key)
    if said_words == key_words:
        return True
    if len(key_words) == 1 and key_words[0] in _FIELDS:
        return answers.read_field_name(said, [*key_words, *_FIELDS], ()) == key_words[0]
    is_no_letter = len(key) == 1 and key.isalpha() and len(" ".join(said_words)) > 1
    says_more = is_no_letter or set(key_words) < set(said_words)
    likeness = SequenceMatcher(None, " ".join(said_words), " ".join(key_words)).ratio()
    if says_more or (likeness >= answers.NEAR_SPELLING and not re.search("[0-9]", key)):
        raise UnclearAnswerError("give the answer alone, and check its spelling")
    return False


def _gist(text: str, key: str) -> list[str]:
    if len(key) == 1:  # Among lettered choices, "a" is no article.
        return re.findall(r"[^\s,()]+", text)
    # A hyphen may join two words, but before one it is a minus.
    words = re.findall(r"[^\s,\"']+", re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text))
    return [word for word in words if word not in FILLER] or words
