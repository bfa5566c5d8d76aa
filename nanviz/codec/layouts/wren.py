"""Wren 0.4. Its doubles, objects and first three constants are the same words as in clox.

    11111111111111aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa  OBJECT

The tag is one bit wider, to make room for a fourth constant that the VM keeps to itself:

    0111111111111100000000000000000000000000000000000000000000000ttt  BOX
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly
from nanviz.codec.layout import Layout
from nanviz.codec.layouts import clox

BOX, OBJECT = clox.BOX, clox.OBJECT
UNDEFINED = BOX | 4

CONSTANT_FIELDS = (*clox.HEADER_FIELDS, ("unused", 49, 3), ("tag", 2, 0))

LAYOUT = Layout(
    "wren",
    *clox.shared_cases(CONSTANT_FIELDS, "null"),
    Case(
        "undefined",
        exactly(UNDEFINED),
        CONSTANT_FIELDS,
        "A box with no sign and tag 4, so undefined, which only the VM itself sees.",
    ),
    Case(
        "invalid",
        OTHERWISE,
        CONSTANT_FIELDS,
        "Invalid: a box with no sign must be null (1), false (2), true (3) or undefined (4).",
    ),
)
