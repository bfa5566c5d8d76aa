"""The table of engines. An engine is a layout plus number rules and block sizes."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from nanviz.codec import Layout, get_layout
from nanviz.codec.ieee754 import QUIET_NAN, X86_NAN
from nanviz.codec.word import WORD_MASK
from nanviz.errors import NanvizError
from nanviz.memory.blocks import (
    BIGNUM,
    DOUBLE,
    INT32,
    STRING,
    Shape,
    after_header,
    rough_string,
    ruby_bignum_size,
)
from nanviz.wording import clip


class Engine(NamedTuple):
    name: str
    """Also the name of its file in `codec/layouts`."""
    version: str
    summary: str
    shapes: tuple[Shape, ...]
    """A block for each kind of value that can end up on the heap."""
    int_bits: int = 32
    """The width of a small integer, or 0 if every number is a double."""
    overflow: Literal["bignum", "double", "wrap"] = "double"
    """What an integer result becomes when it is too wide."""
    literals: Literal["by value", "undotted", "exact"] = "by value"
    """Which literals are integers: all that are whole and small, only those of them with no
    dot, or all that are written as digits alone."""
    narrows: Literal["never", "quotients", "always"] = "never"
    """Which float results turn back into small integers when they are whole. "quotients" are
    those of one int divided by another."""
    negative_zero: bool = False
    """Whether integers stand in for doubles so closely that 0 × -5 must be -0.0."""
    finite_only: bool = False
    """Whether an infinity or a NaN is `badarith`."""
    zero_by_zero: int = X86_NAN
    non_number_error: str = "badarg"
    to_double: Callable[[int], float] = float
    constants: tuple[str, ...] = ("true", "false", "null")
    """The tokens that name constants. `nil` and `null` are two spellings of one."""
    null_name: str = "null"
    stand_ins: Literal["objects", "atoms", "ints"] = "objects"
    """What serves for a constant that the layout has no tag for."""
    class_names: tuple[str, str, str] = ("Small", "Big", "Float")

    @property
    def layout(self) -> Layout:
        return get_layout(self.name)


def limb_by_limb(value: int) -> float:
    """OTP 25 rounds after each 64 bits, so above 2^64 it can miss the nearest double."""
    result = 0.0
    for shift in reversed(range(0, value.bit_length(), 64)):
        result = result * 2.0**64 + (abs(value) >> shift & WORD_MASK)
    return -result if value < 0 else result


_JAVASCRIPT = ("true", "false", "null", "undefined")

_TABLE = (
    Engine(
        "classic",
        "nan_boxing 0ece952",
        "NaN box; int32 overflows to a bignum",
        (Shape("string", STRING), Shape("bignum", BIGNUM)),
        overflow="bignum",
        constants=(),
    ),
    Engine(
        "erjang",
        "Erjang, first design",
        "no tags; every number is a heap object",
        (
            rough_string(40),
            Shape("ESmall", INT32, after_header(12)),
            Shape("EBig", BIGNUM, after_header(64)),
            Shape("EDouble", DOUBLE, after_header(16)),
        ),
        overflow="bignum",
        literals="exact",
        finite_only=True,
        class_names=("ESmall", "EBig", "EDouble"),
    ),
    Engine(
        "jsc",
        "WebKitGTK 2.50.6",
        "doubles offset by 2^49; bare pointers",
        (rough_string(36),),
        literals="undotted",
        narrows="quotients",
        negative_zero=True,
        constants=_JAVASCRIPT,
    ),
    Engine(
        "spidermonkey",
        "SpiderMonkey 102.15.1",
        "NaN box; newer Firefox renumbers tags",
        (rough_string(8, least=24),),
        narrows="always",
        negative_zero=True,
        zero_by_zero=QUIET_NAN,
        constants=_JAVASCRIPT,
    ),
    Engine(
        "luajit",
        "LuaJIT 2.1 beta3 GC64",
        "NaN box; every number is a double",
        (rough_string(24),),
        int_bits=0,
    ),
    Engine(
        "clox",
        "clox 4a840f70",
        "NaN box; the sign marks a pointer",
        (rough_string(40),),
        int_bits=0,
    ),
    Engine(
        "wren",
        "Wren 0.4.0",
        "as clox, with one more constant",
        (rough_string(32),),
        int_bits=0,
        constants=_JAVASCRIPT,
    ),
    Engine(
        "v8",
        "V8 11.3 in Node 20",
        "low tag; int32 Smis, doubles on the heap",
        (rough_string(16), Shape("HeapNumber", DOUBLE, after_header(8))),
        narrows="quotients",
        negative_zero=True,
        constants=_JAVASCRIPT,
    ),
    Engine(
        "ruby",
        "CRuby 3.1.2",
        "low tag; 63-bit ints, rotated doubles",
        (
            rough_string(16, least=40),
            Shape("bignum", BIGNUM, ruby_bignum_size),
            Shape("float", DOUBLE, after_header(16, least=40)),
        ),
        int_bits=63,
        overflow="bignum",
        literals="exact",
        null_name="nil",
    ),
    Engine(
        "ocaml",
        "OCaml 4.13.1",
        "one tag bit; 63-bit ints that wrap",
        (rough_string(8), Shape("float", DOUBLE, after_header(8))),
        int_bits=63,
        overflow="wrap",
        literals="exact",
        constants=("true", "false"),
        stand_ins="ints",
    ),
    Engine(
        "beam",
        "Erlang/OTP 25",
        "low tag; 60-bit ints, floats on the heap",
        (rough_string(16), Shape("bignum", BIGNUM), Shape("float", DOUBLE, after_header(8))),
        int_bits=60,
        overflow="bignum",
        literals="exact",
        finite_only=True,
        non_number_error="badarith",
        to_double=limb_by_limb,
        null_name="nil",
        stand_ins="atoms",
    ),
)

ENGINES = {engine.name: engine for engine in _TABLE}
DEFAULT_ENGINE = ENGINES["classic"]


def find_engine(name: str | None) -> Engine:
    if name is None:
        return DEFAULT_ENGINE
    if engine := ENGINES.get(name.strip().lower()):
        return engine
    raise NanvizError(f"there is no engine named {clip(name)}; try {', '.join(ENGINES)}")
