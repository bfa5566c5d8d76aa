"""OCaml 4.13. The compiler knows every type, so the one tag bit is only for the collector.

    iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii1  INT
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa0  BLOCK

0, false, (), None and [] are all the word 1. Floats are blocks on the heap.
"""

from nanviz.codec.cases import Case, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Signed

TAG_MASK = 1
INT = 1
BLOCK = 0

LAYOUT = Layout(
    "ocaml",
    Case(
        "int",
        when(TAG_MASK, INT),
        (("payload", 63, 1), ("tag", 0, 0)),
        "Bit 0 is set, so an immediate: bits 63-1 are {value}. Only the compiler knows if that "
        "is an int, a bool or a constructor.",
        Signed(63, 1),
    ),
    Case(
        "pointer",
        when(TAG_MASK, BLOCK),
        (("address", 63, 1), ("tag", 0, 0)),
        "Bit 0 is clear, so the bare address of a block, whose header holds the type.",
        Address(63, 1),
    ),
)
