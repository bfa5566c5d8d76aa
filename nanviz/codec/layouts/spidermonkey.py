"""SpiderMonkey 102, the engine of Firefox ESR 102. Newer Firefox source renumbers the tags.

Boxes are the negative quiet NaNs. Four bits of tag leave 47 for an address, which is all that
user space has on x86-64:

    1111111111111ttttppppppppppppppppppppppppppppppppppppppppppppppp  BOX
    11111111111110001000000000000000iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii  INT

The fifth hex digit is shared by the tag and the address, so hex text alone can mislead.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, unless, when
from nanviz.codec.ieee754 import DOUBLE_FIELDS, NAN_FIELDS
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Double, Signed, Unsigned
from nanviz.codec.word import Kind, mask

BOX = mask(63, 51)
TYPE_MASK = mask(63, 47)
INT = BOX | 1 << 47
BOOL = BOX | 2 << 47
UNDEFINED = BOX | 3 << 47
NULL = BOX | 4 << 47
MAGIC = BOX | 5 << 47

BOX_FIELDS = (*NAN_FIELDS, ("tag", 50, 47), ("payload", 46, 0))


def pointer(tag: int, kind: Kind, name: str) -> Case:
    why = f"Tag {tag} in version 102 is {name}: bits 46-0 are its address."
    return Case(kind, when(TYPE_MASK, BOX | tag << 47), BOX_FIELDS, why, Address(46))


LAYOUT = Layout(
    "spidermonkey",
    Case(
        "float",
        unless(BOX, BOX),
        DOUBLE_FIELDS,
        "Below the boxes, so a plain double: {double}.",
        Double(),
    ),
    Case(
        "int",
        when(mask(63, 32), INT),
        BOX_FIELDS,
        "Tag 1 in version 102 is an int: bits 31-0 are {value} in two's complement.",
        Signed(31, 0),
    ),
    Case(
        "bool",
        when(mask(63, 1), BOOL),
        BOX_FIELDS,
        "Tag 2 in version 102 is a bool: bit 0 is 1 for true and 0 for false.",
        Unsigned(0, 0),
    ),
    Case("undefined", exactly(UNDEFINED), BOX_FIELDS, "Tag 3 in version 102 is undefined."),
    Case("null", exactly(NULL), BOX_FIELDS, "Tag 4 in version 102 is null."),
    Case(
        "internal",
        when(TYPE_MASK, MAGIC),
        BOX_FIELDS,
        "Tag 5 in version 102 is a magic value, with reason {payload} (0 is an array's hole).",
    ),
    pointer(6, "string", "a string"),
    pointer(7, "symbol", "a symbol"),
    pointer(8, "internal", "a private GC thing"),
    pointer(9, "bignum", "a BigInt"),
    pointer(12, "object", "an object"),
    Case(
        "float",
        when(mask(63, 32), BOX),
        DOUBLE_FIELDS,
        "No higher than 0xfff80000ffffffff, so a double: {double}.",
        Double(),
    ),
    Case(
        "invalid",
        when(TYPE_MASK, BOX),
        BOX_FIELDS,
        "Invalid: tag 0 is for doubles, and they end at 0xfff80000ffffffff.",
    ),
    *(
        Case(
            "invalid",
            when(TYPE_MASK, tag),
            BOX_FIELDS,
            f"Invalid: tag {{tag}} is {name} in version 102, which never holds {{payload:#x}}. "
            "Newer Firefox renumbers its tags.",
        )
        for tag, name in (
            (INT, "an int"),
            (BOOL, "a bool"),
            (UNDEFINED, "undefined"),
            (NULL, "null"),
        )
    ),
    Case(
        "invalid",
        OTHERWISE,
        BOX_FIELDS,
        "Invalid: tag {tag} is unused in version 102. Newer Firefox renumbers its tags.",
    ),
)
