"""Tag schemes that compiler courses teach, and a hobby VM's NaN box, as engine files."""

from nanviz.spec.loader import parse_engine


def engine_text(*cases, top="", more="", **constants):
    """Each case is its type and its bits, and then any other lines: "int: payload tag=0"."""
    lines = [top, "[constants]", *(f'{name} = "{word:#x}"' for name, word in constants.items())]
    for case in cases:
        first, *others = case.split("; ")
        kind, _, bits = first.partition(": ")
        lines += ["[[case]]", f'type = "{kind}"', f'bits = "{bits}"' if bits else "", *others]
    return "\n".join([*lines, more, ""])


def engine_of(*cases, **others):
    return parse_engine("mine", engine_text(*cases, **others), "mine.toml")


CLOSURE = 'name = "closure"'
SCHEMES = {
    "cobra": engine_text("int: payload tag=0", true=3, false=1),
    "forest_flame": engine_text(
        "int: payload tag=0", "vector: address tag=1", true=7, false=3, nil=1
    ),
    "garter": engine_text(
        "int: payload tag=0",
        "vector: address tag=001",
        f"pointer: address tag=101; {CLOSURE}",
        'internal: address tag=011; name = "forwarding"',
        true=2**64 - 1,
        false=2**63 - 1,
        nil=1,
    ),
    "dupe": engine_text("int: payload tag=0", true=1, false=3),
    "dodger": engine_text("int: payload tag=0", "char: payload tag=01", true=3, false=7),
    "hoax": engine_text(
        "int: payload tag=0000",
        "char: payload tag=01000",
        'pointer: address tag=001; name = "box"',
        "pair: address tag=010",
        "vector: address tag=011",
        true=0x18,
        false=0x38,
        eof=0x58,
        void=0x78,
        empty=0x98,
    ),
    "cs1260": engine_text("int: payload tag=00", "pair: address tag=010", true=0x9F, false=0x1F),
    "inc": engine_text(
        "int: payload tag=00",
        "char: payload unused:2 tag=001111",
        "pair: address tag=001",
        f"pointer: address tag=010; {CLOSURE}",
        "symbol: address tag=011",
        "vector: address tag=101",
        "string: address tag=110",
        top="width = 32",
        true=0x6F,
        false=0x2F,
        empty=0x3F,
        eof=0x7F,
    ),
    "shifted": engine_text(
        "int: payload tag=00001", "pair: address:48 unused:11=0 tag=00010; shift = 16", nil=3
    ),
    "hobby": engine_text(
        "int: tag:16=0x7ffd unused:16=0 payload:32",
        "string: tag:16=0xfffd address:48",
        "float",
        nil=0x7FFC_0000_0000_0001,
    ),
}
COURSE_ENGINES = {name: parse_engine(name, text, name) for name, text in SCHEMES.items()}
