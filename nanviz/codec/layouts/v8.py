"""V8 11.3 as in Node 20, without pointer compression.

No NaN boxing here. Heap objects are aligned, so the low bits of an address are always zero and
can carry a tag. Bit 0 clear is a small integer, a Smi, which lives in the upper half:

    iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii00000000000000000000000000000000  SMI
    aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa01  HEAP_OBJECT

Doubles go on the heap. So do true, false, null and undefined, once, when the engine starts.
"""

from nanviz.codec.cases import OTHERWISE, Case, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Signed
from nanviz.codec.word import mask

SMI = 0
TAG_MASK = mask(1, 0)
HEAP_OBJECT = 0b01
WEAK_REFERENCE = 0b11

SMI_FIELDS = (("payload", 63, 32), ("unused", 31, 1), ("tag", 0, 0))
POINTER_FIELDS = (("address", 63, 2), ("tag", 1, 0))

LAYOUT = Layout(
    "v8",
    Case(
        "int",
        when(mask(31, 0), SMI),
        SMI_FIELDS,
        "Bit 0 is clear, so a Smi: bits 63-32 are {value} in two's complement.",
        Signed(63, 32),
    ),
    Case(
        "pointer",
        when(TAG_MASK, HEAP_OBJECT),
        POINTER_FIELDS,
        "The low bits are 01, so a heap object, whose address is the word minus 1.",
        Address(63, 2),
    ),
    Case(
        "internal",
        when(TAG_MASK, WEAK_REFERENCE),
        POINTER_FIELDS,
        "The low bits are 11, so a weak reference, which only the engine sees.",
        Address(63, 2),
    ),
    Case(
        "invalid",
        OTHERWISE,
        SMI_FIELDS,
        "Invalid: bit 0 says Smi, but a Smi's lower half is zero, unless pointers are "
        "compressed as in Chrome.",
    ),
)
