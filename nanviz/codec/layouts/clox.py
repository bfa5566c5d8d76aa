"""clox, the bytecode VM of *Crafting Interpreters*, with NAN_BOXING on.

The mask is 7ffc, not 7ff8: it takes bit 50 as well as the quiet bit. A processor's own NaN has
bit 50 clear, so it stays a number whatever its sign. That frees the sign to mark a pointer:

    11111111111111aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa  OBJECT

With the sign clear, the low two bits pick one of three constants:

    01111111111111000000000000000000000000000000000000000000000000tt  BOX

There are no integers, and the object's header says whether it is a string.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, unless, when
from nanviz.codec.ieee754 import DOUBLE_FIELDS, NAN_FIELDS, QUIET_NAN, SIGN_BIT
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Double, Unsigned
from nanviz.codec.word import Span, mask

BOX = QUIET_NAN | 1 << 50
OBJECT = SIGN_BIT | BOX
NIL = BOX | 1
FALSE = BOX | 2

HEADER_FIELDS = (*NAN_FIELDS, ("box", 50, 50))
OBJECT_FIELDS = (*HEADER_FIELDS, ("address", 49, 0))
CONSTANT_FIELDS = (*HEADER_FIELDS, ("unused", 49, 2), ("tag", 1, 0))


def shared_cases(constant_fields: tuple[Span, ...], nil: str) -> tuple[Case, ...]:
    """The words that clox and Wren have in common."""
    return (
        Case(
            "float",
            unless(BOX, BOX),
            DOUBLE_FIELDS,
            "Bits 62-50 are not all set, so a double: {double}.",
            Double(),
        ),
        Case("invalid", exactly(OBJECT), OBJECT_FIELDS, "Invalid: no object has address 0."),
        Case(
            "pointer",
            when(OBJECT, OBJECT),
            OBJECT_FIELDS,
            "A box with the sign set, so the address of an object, which holds the type.",
            Address(49),
        ),
        Case("null", exactly(NIL), constant_fields, f"A box with no sign and tag 1, so {nil}."),
        Case(
            "bool",
            when(mask(63, 1), FALSE),
            constant_fields,
            "A box with no sign, so a constant: tag 2 is false and tag 3 is true.",
            Unsigned(0, 0),
        ),
    )


LAYOUT = Layout(
    "clox",
    *shared_cases(CONSTANT_FIELDS, "nil"),
    Case(
        "invalid",
        OTHERWISE,
        CONSTANT_FIELDS,
        "Invalid: a box with no sign must be nil (1), false (2) or true (3).",
    ),
)
