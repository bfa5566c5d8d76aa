"""The BEAM, Erlang's virtual machine, in OTP 25.

The tag grows two bits at a time from the bottom, so that pointers give up only the bits that
alignment leaves free, and rarer values take longer tags:

    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-10  BOXED
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-01  LIST
    iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii1111  SMALL
    nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn001011  ATOM

Floats and bignums are boxed. false and true are ordinary atoms, the first two in the table.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Signed, Unsigned
from nanviz.codec.word import mask

TWO_BITS = mask(1, 0)
HEADER, LIST, BOXED = 0b00, 0b01, 0b10

FOUR_BITS = mask(3, 0)
PID, PORT, SMALL = 0b0011, 0b0111, 0b1111

SIX_BITS = mask(5, 0)
ATOM, CATCH, EMPTY_LIST = 0b001011, 0b011011, 0b111011

POINTER_FIELDS = (("address", 63, 3), ("unused", 2, 2), ("tag", 1, 0))
FOUR_BIT_FIELDS = (("payload", 63, 4), ("tag", 3, 0))
SIX_BIT_FIELDS = (("index", 63, 6), ("tag", 5, 0))

LAYOUT = Layout(
    "beam",
    Case(
        "int",
        when(FOUR_BITS, SMALL),
        FOUR_BIT_FIELDS,
        "The low bits are 1111, so a small: bits 63-4 are {value} in two's complement.",
        Signed(63, 4),
    ),
    Case(
        "pointer",
        when(TWO_BITS, BOXED),
        POINTER_FIELDS,
        "The low bits are 10, so the address of a boxed term, whose header holds the type.",
        Address(63, 3),
    ),
    Case(
        "pointer",
        when(TWO_BITS, LIST),
        POINTER_FIELDS,
        "The low bits are 01, so the address of a list cell.",
        Address(63, 3),
    ),
    Case(
        "atom",
        when(SIX_BITS, ATOM),
        SIX_BIT_FIELDS,
        "The low bits are 001011, so atom number {value}. Atom 0 is false and atom 1 is true; "
        "the rest vary from one VM to the next.",
        Unsigned(63, 6),
    ),
    Case("null", exactly(EMPTY_LIST), SIX_BIT_FIELDS, "The word 0x3b is [], the empty list."),
    Case("object", when(FOUR_BITS, PID), FOUR_BIT_FIELDS, "The low bits are 0011: a local pid."),
    Case("object", when(FOUR_BITS, PORT), FOUR_BIT_FIELDS, "The low bits are 0111: a local port."),
    Case(
        "internal",
        when(SIX_BITS, CATCH),
        SIX_BIT_FIELDS,
        "The low bits are 011011: the mark that a catch leaves on the stack.",
    ),
    Case(
        "invalid",
        when(TWO_BITS, HEADER),
        (("payload", 63, 2), ("tag", 1, 0)),
        "Invalid as a value: low bits 00 belong to the header of a heap object.",
    ),
    Case(
        "invalid",
        OTHERWISE,
        SIX_BIT_FIELDS,
        "Invalid: tag 101011 is unused, and tag 111011 is only ever the whole word 0x3b.",
    ),
)
