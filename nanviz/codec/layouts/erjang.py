"""Erjang, Erlang on the JVM: no tag bits at all.

Every value is a Java reference, so even the number 1 is an object on the heap, and its class
says what it is. This is the cost that the other layouts exist to avoid.

    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa000  REFERENCE
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address
from nanviz.codec.word import mask

# Java objects are 8-aligned.
ALIGNMENT_MASK = mask(2, 0)
REFERENCE = 0

FIELDS = (("address", 63, 0),)

LAYOUT = Layout(
    "erjang",
    Case("null", exactly(0), FIELDS, "Java's null reference, which a failed guard returns."),
    Case(
        "pointer",
        when(ALIGNMENT_MASK, REFERENCE),
        FIELDS,
        "No tag, only a Java reference: the object's class says what it is.",
        Address(63, 3),
    ),
    Case("invalid", OTHERWISE, FIELDS, "Invalid: a Java reference is a multiple of 8."),
)
