"""Words in, words out: box, test and unbox values as real engines do.

>>> from nanviz.codec import get_layout
>>> classic = get_layout("classic")
>>> hex(classic.box_int(-8))
'0x7ff90000fffffff8'
>>> classic.decode(0x7FF90000FFFFFFF8)
('int', -8)

To read the code, start with `ieee754.py`, then `../engines/classic.toml`, then `layout.py`.
"""

from nanviz.codec.errors import CodecError, OutOfRangeError, WrongTypeError
from nanviz.codec.ieee754 import bits_to_double, classify, double_to_bits
from nanviz.codec.layout import Layout
from nanviz.codec.layout_file import get_layout
from nanviz.codec.word import Field

__all__ = [
    "CodecError",
    "Field",
    "Layout",
    "OutOfRangeError",
    "WrongTypeError",
    "bits_to_double",
    "classify",
    "double_to_bits",
    "get_layout",
]
