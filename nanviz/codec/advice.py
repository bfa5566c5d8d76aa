"""What to tell the author of an engine's file who has made one of the usual slips."""

import re
from collections.abc import Collection

_AT_THE_TOP = "at the top of the file, above every [table]"
_HOMES = {
    **dict.fromkeys(("format", "width", "version", "summary"), _AT_THE_TOP),
    **dict.fromkeys(("true", "false", "nil", "null", "undefined"), "under [constants]"),
    **dict.fromkeys(("type", "bits", "why"), "under a [[case]]"),
    **dict.fromkeys(("tag", "payload", "address"), 'inside bits, as in bits = "payload tag=01"'),
    "overflow": "under [numbers]",
}

# Words that a search for the nearest spelling would send the wrong way: fixnum is near bignum.
_OTHER_WORDS = {
    "int": ("fixnum", "integer", "smi", "small", "num"),
    "float": ("double", "flonum", "real", "number"),
    "null": ("nil", "none", "empty"),
    "pair": ("cons", "list"),
    "vector": ("tuple", "array", "vec"),
    "pointer": ("closure", "function", "procedure", "box", "ref", "forwarding"),
    "constant": ("eof", "void"),
    "error": ("trap", "panic", "abort", "fail"),
}


def misplaced(key: str) -> str:
    """Where a well-known key should have gone. Nothing for any other."""
    return f"{key} belongs {_HOMES[key]}" if key in _HOMES else ""


def nearest(given: str, options: Collection[str]) -> str:
    from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

    meant = [option for option in options if given in _OTHER_WORDS.get(option, ())]
    near = meant or get_close_matches(given[:40], options, n=1)
    if not near:
        return f"try {', '.join(options)}"
    own_term = f' Your own word can go in name = "{given}"' if meant and "int" in options else ""
    return f"did you mean {near[0]}?{own_term}"


def not_a_number(text: str) -> str:
    digits = text.strip().lower().replace("_", "")
    if re.fullmatch("0[01]+", digits):
        return f"{text[:40]} has a leading zero; in binary, write 0b{digits[:40]}"
    if re.fullmatch("[0-9a-f]+", digits):
        return f"{text[:40]} is not decimal; in hex, write 0x{digits[:40]}"
    return f"{text[:40]} is not a number such as 0x2f, 0b101 or 47"


def not_toml(text: str, complaint: str) -> str:
    """The parser's complaint, and what is probably wrong on the line that it names."""
    place, lines = re.search(r"at line (\d+)", complaint), text.split("\n")
    line = lines[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    given = line.partition("=")[2].partition("#")[0].strip()
    if given.startswith(("“", "”", "‘", "’")):
        advice = "use straight quotes"
    elif re.fullmatch("0[01]+", given):
        advice = f"in binary, write 0b{given[:40]}"
    elif re.fullmatch(r"0[XB]\w+|[-−]0x\w+|−\d+|0x\w+[lLuU]|[A-Za-z][\w :=]*", given, re.ASCII):
        advice = f'put it in quotes, as in "{given[:40]}"'
    else:
        advice = ""
    is_a_repeat = "overwrite" in complaint or "twice" in complaint
    if is_a_repeat:
        advice = "a key or table is given twice, or a [[case]] line is missing"
    return f"it is not TOML: {complaint[:200]}" + (f"; {advice}" if advice else "")
