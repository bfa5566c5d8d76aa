"""Tells floats and doubles by their digits, where a debugger prints no types."""

import re
import struct
from collections import defaultdict

from nanviz.pasted.spellings import shared_notation
from nanviz.pasted.structures import Member


def guess_float_types(value: Member) -> None:
    """A member has one type in every item of an array, so the 1 in {{d = 1}, {d = 2.5}} is 1.0."""
    alike: dict[str, list[Member]] = defaultdict(list)

    def sort(member: Member, path: str) -> None:
        if member.text:
            alike[path].append(member)
        for inner in member.members:
            sort(inner, path if member.is_array else f"{path}.{inner.name}")

    sort(value, "")
    for members in alike.values():
        texts = [member.text for member in members]
        if shared_notation(texts, "printed") == "double":
            guess = "float" if any(map(_is_printed_as_a_float, texts)) else "double"
            for member in members:
                member.type_name = member.type_name or guess


def _is_printed_as_a_float(text: str) -> bool:
    """Debuggers give a float nine digits, as in 0.100000001, and a double seventeen."""
    if not re.fullmatch(r"-?(?:0\.0*|[1-9]\d*\.)\d+(?:e-\d+|e\+[0-2]\d)?", text, re.IGNORECASE):
        return False
    number, digits = float(text), re.sub(r"^[-0.]+|\.|e.*", "", text.lower())
    if len(digits) != 9 or f"{number:.17g}" == text.lower():
        return False
    return f"{struct.unpack('f', struct.pack('f', number))[0]:.9g}" == text.lower()
