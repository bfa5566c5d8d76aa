"""A pasted 64-bit word that is more likely a float32, with zeros or ones above it."""

import math

from nanviz.codec.decimals import shortest
from nanviz.codec.floats import STANDARD_FORMATS
from nanviz.codec.word import WORD_BITS
from nanviz.memory.rows import Row

_SINGLE = STANDARD_FORMATS[32]
_ALL_ONES = 2**32 - 1
_SINGLE_FRACTION = 2**23 - 1
# Sign-extended, every int from -1 down to about -500 million looks like a float32 below this.
_LOWEST_LIKELY = -(2.0**65)


def lookalike_note(row: Row) -> str:
    if row.source != "pasted" or row.engine.width != WORD_BITS:
        return ""
    top, bottom = divmod(row.word, 2**32)
    value, layout = _SINGLE.value(bottom), row.engine.layout
    # A small int would be a subnormal float32, which is no likelier than a subnormal double.
    if top == 0 and bottom > _SINGLE_FRACTION and layout.is_double(row.word):
        return (
            f"Its top half is zero: as a float32 it would be {shortest(value)}. "
            f"For that, use the engine {_SINGLE.name}."
        )
    # RISC-V also says "NaN boxing", and means a float32 padded with ones.
    if top == _ALL_ONES and _is_likely_in_a_register(bottom) and not layout.case(row.word).constant:
        return f"In a RISC-V float register, this is the boxed float32 {shortest(value)}."
    return ""


def _is_likely_in_a_register(bits: int) -> bool:
    """RISC-V makes only one NaN, and -0.0 is more often the most negative int32."""
    value = _SINGLE.value(bits)
    if math.isnan(value):
        return bits == _SINGLE.nan
    is_tiny = _SINGLE.classify(bits) == "subnormal" or bits == _SINGLE.sign_bit
    return value > _LOWEST_LIKELY and not is_tiny
