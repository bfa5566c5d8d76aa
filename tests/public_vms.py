"""The layouts of ten public VMs, cut down to the cases that tell them apart."""

from nanviz.definition.loader import parse_engine
from tests.course_schemes import engine_text

CLEANED = "[numbers]\nclean_nans = true"
LUAU = "type:32={:#x} unused:32"

PUBLIC_VMS = {
    "pocketlang": engine_text(
        "int: tag:16=0x7ffe unused:16=0 payload:32",
        "pointer: tag:16=0xfffc address:48",
        "invalid: sign:1 box:13=0x1fff rest",
        "float",
        null=0x7FFC << 48,
        undefined=0x7FFD << 48,
        void=(0x7FFD << 48) + 1,
        false=(0x7FFD << 48) + 2,
        true=(0x7FFD << 48) + 3,
    ),
    "kuroko": engine_text(
        "bool: tag:16=0xfffc unused:47=0 payload:1",
        "int: tag:16=0xfffd payload:48",
        'internal: tag:16=0xfffe kind:16 target:32; name = "handler"',
        'pointer: tag:16=0x7ffd address:48; name = "object"',
        "float",
        null=2**64 - 1,
        NotImplemented=0x7FFE << 48,
    ),
    "femtolisp": engine_text(
        "int: payload tag=00",
        'atom: payload tag=010; name = "builtin"; members = ["nil", "true", "false", "eof"]',
        "vector: address tag=011",
        "symbol: address tag=110",
        "pair: address tag=111",
        **{name: (n << 3) | 2 for n, name in enumerate(["true", "false", "nil", "eof"], 92)},
    ),
    "elk": engine_text(
        "object: tag:16=0x7ff0 address:48; relative = true",
        "string: tag:16=0x7ff2 address:48; relative = true",
        "undefined: tag:16=0x7ff3 unused:48",
        "null: tag:16=0x7ff4 unused:48",
        "bool: tag:16=0x7ff6 unused:47=0 payload:1",
        "float",
    ),
    "mjs": engine_text(
        "object: tag:16=0xfff1 address:48",
        "bool: tag:16=0xfff4 unused:47=0 payload:1",
        'float: tag:16=0xfff5 unused:48=0; value = nan; name = "nan"',
        "string: tag:16=0xfff6 unused:8=0 payload:32 length:8",
        "string: tag:16=0xfff7 unused:8=0 payload:40",
        'string: tag:16=0xfff8 address:48; relative = true; name = "owned"',
        "float",
        more=f'{CLEANED}\nnan = "0xfff5000000000000"',
    ),
    "micropython_c": engine_text(
        "int: payload tag=1",
        'atom: top:9=0 payload:19 tag=0110; name = "qstr"',
        'float: payload:30 tag=10; format = "e8m21"; steps = ["add 0x20200000"]',
        "pointer: address tag=00",
        top="width = 32",
        more=CLEANED,
    ),
    "micropython_d": engine_text(
        "int: tag:16=1 payload:47 one=1",
        'atom: tag:16=2 unused:15=0 payload:32 one=1; name = "qstr"',
        "pointer: tag:16=0 address:46 low=00",
        'float; steps = ["add 0x8004000000000000"]',
    ),
    "luau": engine_text(
        f"null: {LUAU.format(0)} unused:64",
        f"bool: {LUAU.format(1)} unused:32 payload:32",
        f"float: {LUAU.format(3)} payload:64",
        'object: type:32=5 z:f32 y:f32 x:f32; name = "vector"',
        f"string: {LUAU.format(6)} address:64",
        top="width = 128",
    ),
    "duktape": engine_text(
        "int: tag:16=0xfff1 payload:48",
        "null: tag:16=0xfff3 unused:48",
        "string: tag:16=0xfff7 unused:16 address:32",
        "object: tag:16=0xfff8 unused:16 address:32",
        "float",
    ),
    "boa": engine_text(
        "int: tag:16=0x7ff9 unused:16=0 payload:32",
        "bool: tag:16=0x7ffa unused:47=0 payload:1",
        "object: tag:16=0x7ffc address:48",
        "string: tag:16=0x7ffd address:48",
        "float",
        null=0x7FFB << 48,
        undefined=(0x7FFB << 48) + 1,
    ),
}
PUBLIC_ENGINES = {name: parse_engine(name, text, name) for name, text in PUBLIC_VMS.items()}
