"""The classic NaN box, after Avery Burke's `nan_boxing`.

In a dynamic language any variable can hold any value, so each value must carry its type. The
plain way is a tag beside the data: sixteen bytes, with padding. NaN boxing does it in eight.

A double needs all 64 bits, so it is stored as it is. Everything else poses as a quiet NaN,
which arithmetic has no use for. Thirteen bits are enough to say "this is no number":

    0111111111111---------------------------------------------------  BOX

The next three are a tag, and the 48 that remain are the payload:

    0111111111111tttpppppppppppppppppppppppppppppppppppppppppppppppp  BOX

Tag 0 is left alone, because the processor's own NaN has it. Tag 1 is a 32-bit integer:

    0111111111111001----------------iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii  INT

What does not fit goes on the heap, and the payload holds its address. That works because a
64-bit processor gives programs only 48 bits of address. Tag 2 points at a string:

    0111111111111010aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa  STRING

nanviz adds tags 3, 4 and 5 for the results of arithmetic. Tags 6 and 7 are unused.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, unless, when
from nanviz.codec.ieee754 import DOUBLE_FIELDS, NAN_FIELDS, QUIET_NAN
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Double, Signed, Unsigned
from nanviz.codec.word import mask

# The sign takes part in the test: x86 makes NaNs with it set, and those must stay doubles.
BOX_MASK = mask(63, 51)
BOX = QUIET_NAN

# The box and the tag together, so that one comparison checks both. The tag bits alone prove
# nothing, since an ordinary double has part of its fraction there.
TYPE_MASK = mask(63, 48)
INT = BOX | 1 << 48
STRING = BOX | 2 << 48
BIGNUM = BOX | 3 << 48
BOOL = BOX | 4 << 48
NULL = BOX | 5 << 48

BOX_FIELDS = (*NAN_FIELDS, ("tag", 50, 48), ("payload", 47, 0))

LAYOUT = Layout(
    "classic",
    Case(
        "float",
        unless(BOX_MASK, BOX),
        DOUBLE_FIELDS,
        "Not a box, so a plain double: {double}.",
        Double(),
    ),
    Case(
        "int",
        when(TYPE_MASK, INT),
        BOX_FIELDS,
        "A quiet NaN with tag 1, so an int: bits 31-0 are {value} in two's complement.",
        Signed(31, 0),
    ),
    Case(
        "string",
        when(TYPE_MASK, STRING),
        BOX_FIELDS,
        "A quiet NaN with tag 2, so a string: bits 47-0 are its address.",
        Address(47),
    ),
    Case(
        "bignum",
        when(TYPE_MASK, BIGNUM),
        BOX_FIELDS,
        "A quiet NaN with tag 3, so a bignum: bits 47-0 are its address.",
        Address(47),
    ),
    Case(
        "bool",
        when(mask(63, 1), BOOL),
        BOX_FIELDS,
        "A quiet NaN with tag 4, so a bool: bit 0 is 1 for true and 0 for false.",
        Unsigned(0, 0),
    ),
    Case("null", exactly(NULL), BOX_FIELDS, "A quiet NaN with tag 5 and no payload, so null."),
    Case(
        "float",
        when(TYPE_MASK, BOX),
        DOUBLE_FIELDS,
        "Tag 0 is left for real NaNs, so a double: {double}.",
        Double(),
    ),
    Case(
        "invalid",
        when(mask(63, 49), BOOL),
        BOX_FIELDS,
        "Invalid: a bool (tag 4) holds 0 or 1 and null (tag 5) holds 0, never {payload:#x}.",
    ),
    Case("invalid", OTHERWISE, BOX_FIELDS, "Invalid: a quiet NaN with tag {tag}, which is unused."),
)
