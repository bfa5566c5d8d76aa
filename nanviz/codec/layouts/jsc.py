"""JavaScriptCore (WebKitGTK 2.50), the engine of Safari and Bun.

A NaN box makes doubles free and pointers pay for a mask. JavaScriptCore wants it the other way
round, so it adds 2^49 to every double. That slides the NaN space round to both ends of the
range, and a pointer can be stored bare:

    0000000000000000aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa000  CELL
    ooooooooooooooofffffffffffffffffffffffffffffffffffffffffffffffff  a double, plus 2^49
    11111111111111100000000000000000iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii  INT

Small words that cannot be addresses are the constants. Older WebKit used an offset of 2^48 and
began ints with ffff; its words do not decode by these rules.
"""

from nanviz.codec.cases import OTHERWISE, Case, exactly, unless, when
from nanviz.codec.layout import Layout
from nanviz.codec.payloads import Address, Double, Signed, Unsigned, Working
from nanviz.codec.word import WORD_MASK, hex_word, mask

DOUBLE_OFFSET = 1 << 49

# All set in an int, all clear in a cell or a constant, and mixed in a double.
NUMBER_MASK = mask(63, 49)
INT = NUMBER_MASK

# A cell is anything on the heap. Its type is in the cell, not in the word.
CELL_MASK = mask(63, 48) | mask(2, 0)
CELL = 0

EMPTY, NULL, DELETED, FALSE, UNDEFINED = 0x0, 0x2, 0x4, 0x6, 0xA
WASM_CALLEE = 0x3

INT_FIELDS = (("tag", 63, 49), ("unused", 48, 32), ("payload", 31, 0))
# Sign and exponent mean nothing until the offset is taken away. The bits below it are intact.
OFFSET_FIELDS = (("offset", 63, 49), ("fraction", 48, 0))
CELL_FIELDS = (("tag", 63, 48), ("address", 47, 0))
CONSTANT_FIELDS = (("tag", 63, 48), ("payload", 47, 0))


class OffsetDouble(Double):
    def pack(self, tag: int, value: int) -> int | None:
        return value + DOUBLE_OFFSET & WORD_MASK if 0 <= value <= WORD_MASK else None

    def unpack(self, word: int) -> int:
        return word - DOUBLE_OFFSET

    def working(self, word: int) -> Working:
        bits = self.unpack(word)
        rows = (("word", word), ("2^49", DOUBLE_OFFSET), ("double", bits))
        return Working(f"word - 2^49 is the double {hex_word(bits)}", rows)


LAYOUT = Layout(
    "jsc",
    Case(
        "int",
        when(mask(63, 32), INT),
        INT_FIELDS,
        "Bits 63-49 are all set, so an int: bits 31-0 are {value} in two's complement.",
        Signed(31, 0),
    ),
    Case(
        "invalid",
        when(NUMBER_MASK, INT),
        INT_FIELDS,
        "Invalid: bits 63-49 say int, but an int leaves bits 48-32 clear.",
    ),
    Case(
        "float",
        unless(NUMBER_MASK, 0),
        OFFSET_FIELDS,
        "Bits 63-49 are mixed, so a double plus 2^49: {double}.",
        OffsetDouble(),
    ),
    Case(
        "bool",
        when(mask(63, 1), FALSE),
        CONSTANT_FIELDS,
        "Too small for an address, so a constant: 6 is false and 7 is true.",
        Unsigned(0, 0),
    ),
    Case("null", exactly(NULL), CONSTANT_FIELDS, "Too small for an address: 2 is null."),
    Case(
        "undefined",
        exactly(UNDEFINED),
        CONSTANT_FIELDS,
        "Too small for an address: 10 is undefined.",
    ),
    Case("internal", exactly(EMPTY), CONSTANT_FIELDS, "The empty value, as in an array's hole."),
    Case("internal", exactly(DELETED), CONSTANT_FIELDS, "The mark of a deleted hash table entry."),
    Case(
        "pointer",
        when(CELL_MASK, CELL),
        CELL_FIELDS,
        "The top 16 bits are clear, so the bare address of a cell, which holds the type.",
        Address(47, 3),
    ),
    Case(
        "internal",
        when(CELL_MASK, WASM_CALLEE),
        CONSTANT_FIELDS,
        "The top bits are clear and the low bits are 011: a WebAssembly callee.",
    ),
    Case(
        "invalid",
        unless(mask(63, 48), 0),
        CONSTANT_FIELDS,
        "Invalid: words that begin 0001 lie in the gap between addresses and doubles.",
    ),
    Case(
        "invalid",
        OTHERWISE,
        CONSTANT_FIELDS,
        "Invalid: not one of the constants, and not a multiple of 8 as a cell's address is.",
    ),
)
