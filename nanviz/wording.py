"""Words and numbers as people read them, and users' text made safe to print."""

import math
import re
from functools import lru_cache

# Controls, line separators and bidirectional overrides: all that a terminal would act on.
_ACTIVE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
# Joiners have no glyph, but they shape one: a family of emoji, a flag, or a Persian word.
_EMOJI = r"[\u2190-\u2bff\ufe0f\U0001f300-\U0001faff]"
_CURSIVE = r"[\u0620-\u06d3\u0900-\u097f]"
_JOINER_OR_NOT_ASCII = (
    rf"(?P<joiner>(?<={_EMOJI})\u200d(?={_EMOJI})|(?<={_CURSIVE})[\u200c\u200d](?={_CURSIVE})"
    r"|(?<=\U0001f3f4)[\U000e0061-\U000e007a]{2,6}\U000e007f)|[^ -~]"
)
_LINE_BREAK = re.compile(r"\r\n|\r|\n")
_LONG = 10**30


def _escape(character: str) -> str:
    return ascii(character)[1:-1]


def visible(text: str) -> str:
    """Spell out every character that has no glyph, so that text is inert and stays aligned."""
    if text.isprintable():
        return text
    return re.sub(_JOINER_OR_NOT_ASCII, _shown, text)


def _shown(found: re.Match[str]) -> str:
    return found[0] if found["joiner"] or found[0].isprintable() else _escape(found[0])


def inert(text: str) -> str:
    """Spell out only what a terminal would obey, for output that has no columns to align."""
    return text if text.isprintable() else re.sub(_ACTIVE, lambda found: _escape(found[0]), text)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves alone the separators that may be inside a string."""
    return _LINE_BREAK.split(text)


def plain_minus(text: str) -> str:
    """For text that can only be a number, where any dash must be a minus."""
    return re.sub(r"[−\u2010-\u2015]", "-", text)


def clip(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def full_stop(text: str) -> str:
    """Ends a sentence, unless it has an end already, as "did you mean type?" has."""
    return text if text.endswith((".", "?")) else f"{text}."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def whole_decimal(number: int) -> str:
    """Every digit. `str` refuses more than 4300 of them, and `Decimal` does not."""
    if abs(number) < _LONG:
        return str(number)
    from decimal import Decimal  # Slow to import.

    return str(Decimal(number))


@lru_cache(maxsize=256)
def brief_decimal(number: int) -> str:
    """A long number's two ends and its length, without the cost of finding every digit."""
    size = abs(number)
    if size < _LONG:
        return str(number)
    dropped = int(math.log10(size)) - 12
    head = str(size // 10**dropped)
    sign = "-" if number < 0 else ""
    return f"{sign}{head[:8]}…{size % 10**6:06} ({dropped + len(head):,} digits)"


def brief_number(number: float) -> str:
    return brief_decimal(number) if isinstance(number, int) else repr(number)


def shortened(number: float, width: int) -> str:
    """Drop the middle of a long fraction, since neighbours differ at its end. Else round."""
    text, head = brief_number(number), width // 2
    if "." in text[: head - 1] and "e" not in text:
        return f"{text[:head]}…{text[head + 1 - width :]}"
    from decimal import Decimal

    exact = Decimal(number)
    tries = (f"≈{exact:.{digits}g}".replace("e+", "e") for digits in range(min(width, 17), 0, -1))
    return next((text for text in tries if len(text) <= width), "…")
