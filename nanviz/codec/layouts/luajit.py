"""LuaJIT 2.1 in GC64 mode, as built by default for x86-64.

Boxes are the negative quiet NaNs, with a four-bit tag and a 47-bit address:

    1111111111111ttttppppppppppppppppppppppppppppppppppppppppppppppp  BOX

Tags count down from all ones, and the three primitives fill their payload with ones as well.
That makes nil the word -1, which one short instruction can store or test:

    1111111111111111111111111111111111111111111111111111111111111111  NIL

There is a tag for integers, but only dual-number builds (such as ARM's) use it.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, unless, when
from nanviz.codec.ieee754 import DOUBLE_FIELDS, NAN_FIELDS, X86_NAN
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Constant, Double, Signed
from nanviz.codec.word import Kind, mask

BOX = mask(63, 51)
TYPE_MASK = mask(63, 47)
FULL_PAYLOAD = mask(46, 0)
NIL = BOX | 15 << 47 | FULL_PAYLOAD
FALSE = BOX | 14 << 47 | FULL_PAYLOAD
TRUE = BOX | 13 << 47 | FULL_PAYLOAD
LIGHT_USERDATA = BOX | 12 << 47
INT = BOX | 2 << 47

BOX_FIELDS = (*NAN_FIELDS, ("tag", 50, 47), ("payload", 46, 0))


def collectable(tag: int, kind: Kind, name: str) -> Case:
    why = f"A box with tag {tag}, so {name}: bits 46-0 are the address of its header."
    return Case(kind, when(TYPE_MASK, BOX | tag << 47), BOX_FIELDS, why, Address(46))


LAYOUT = Layout(
    "luajit",
    Case(
        "float",
        unless(BOX, BOX),
        DOUBLE_FIELDS,
        "Not a box, so a double, like every LuaJIT number: {double}.",
        Double(),
    ),
    Case("null", exactly(NIL), BOX_FIELDS, "Tag 15 with a payload of all ones is nil."),
    Case("bool", exactly(FALSE), BOX_FIELDS, "Tag 14 with a payload of all ones is false."),
    Case(
        "bool", exactly(TRUE), BOX_FIELDS, "Tag 13 with a payload of all ones is true.", Constant(1)
    ),
    Case(
        "pointer",
        when(TYPE_MASK, LIGHT_USERDATA),
        (*NAN_FIELDS, ("tag", 50, 47), ("segment", 46, 39), ("payload", 38, 0)),
        "Tag 12 is light userdata: offset {payload:#x} in segment {segment}, whose base only the "
        "running VM knows.",
    ),
    collectable(11, "string", "a string"),
    collectable(10, "internal", "an upvalue"),
    collectable(9, "object", "a thread"),
    collectable(8, "internal", "a prototype"),
    collectable(7, "object", "a function"),
    collectable(6, "internal", "a JIT trace"),
    collectable(5, "object", "FFI cdata"),
    collectable(4, "object", "a table"),
    collectable(3, "object", "userdata"),
    Case(
        "float",
        when(mask(63, 48), BOX),
        DOUBLE_FIELDS,
        "Tags 0 and 1 are left for NaNs, so a double: {double}.",
        Double(),
    ),
    Case(
        "invalid",
        when(mask(63, 32), INT),
        BOX_FIELDS,
        "Invalid in the default x86-64 build, which has no ints. A dual-number build, such as "
        "ARM's, reads tag 2 as the int {value}.",
        Signed(31, 0),
    ),
    Case(
        "invalid",
        when(TYPE_MASK, INT),
        BOX_FIELDS,
        "Invalid: tag 2 is a dual-number build's int, and that leaves bits 46-32 clear.",
    ),
    Case(
        "invalid",
        OTHERWISE,
        BOX_FIELDS,
        "Invalid: tag {tag} is nil, false or true, and their payload is all ones.",
    ),
    canonical_nan=X86_NAN,
)
