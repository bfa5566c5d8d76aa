"""The `[numbers]` table of an engine's file: what literals mean, and what arithmetic does."""

from typing import Literal, NamedTuple, get_args

from nanviz.codec.ieee754 import X86_NAN, is_nan
from nanviz.codec.tables import Table
from nanviz.codec.word import WORD_BITS

Overflow = Literal["error", "wrap", "bignum", "float"]
Literals = Literal["exact", "fitting", "whole", "undotted", "unsigned"]
Narrows = Literal["never", "exact", "quotients", "always"]
ZeroDivisor = Literal["allowed", "in floats", "a float", "never"]
ToDouble = Literal["once", "by limb", "checked"]

_KEYS = (
    *("overflow", "literals", "narrows", "negative_zero", "finite_only", "non_number"),
    "zero_divisor",
    "ratios",
    *("nan", "clean_nans", "zero_by_zero", "nan_by_zero", "to_double", "classes"),
)
_USUAL_CLASSES = ("Small", "Big", "Float")


class NumberRules(NamedTuple):
    int_bits: int
    """The width of a small integer, or 0 if the engine has none."""
    ints: range
    has_floats: bool
    overflow: Overflow
    """What an integer result becomes when it is too wide."""
    literals: Literals
    """Which literals are integers: those written as digits alone ("exact"), and of them only
    the small ones ("fitting"); or all that are whole and small ("whole"), and of them only those
    with no dot ("undotted"), or those that are still small without their minus ("unsigned")."""
    narrows: Narrows
    """Which float results turn back into small integers when they are whole. "quotients" are
    those of one int divided by another. "exact" finds those with no rounding, at any size."""
    zero_divisor: ZeroDivisor
    """Whether `/` may divide by zero, or only if either operand is a float, or the zero is."""
    ratios: bool
    """Whether one int is divided by another exactly, and only the quotient is rounded."""
    negative_zero: bool
    """Whether integers stand in for doubles so closely that 0 × -5 must be -0.0."""
    finite_only: bool
    """Whether an infinity or a NaN is `badarith`."""
    non_number: str
    """The error for an operand that is not a number."""
    clean_nans: bool
    """Whether every NaN that arithmetic makes becomes the layout's canonical one."""
    zero_by_zero: int
    nan_by_zero: int | None
    """The bits of these two quotients. With None, the NaN is passed on."""
    to_double: ToDouble
    """Whether a bignum is rounded once or after each 64 bits. "checked" refuses one too large."""
    classes: tuple[str, ...]
    """What a trace calls a small integer, a big one and a float."""


def read_number_rules(table: Table, int_bits: int, has_floats: bool) -> NumberRules:
    table.allow(*_KEYS)
    overflow = read_overflow(table, has_floats)
    if overflow == "float" and not has_floats:
        raise table.mistake('overflow = "float" needs a case of type float')
    for key in ("literals", "narrows", "negative_zero"):
        if key in table and not (has_floats and int_bits):
            raise table.mistake(f"{key} is for an engine that has both ints and floats")
    if overflow == "bignum" and table.text("literals").lower() == "fitting":
        raise table.mistake('literals = "fitting" is for an engine that has no bignums')
    classes = tuple(table.texts("classes")) or _USUAL_CLASSES
    if len(classes) != len(_USUAL_CLASSES) or not all(map(str.isidentifier, classes)):
        raise table.mistake("classes must be three names: a small int's, a big one's and a float's")
    usual_literals: Literals = "whole" if has_floats and not int_bits else "exact"
    half = 2**int_bits // 2
    return NumberRules(
        int_bits=int_bits,
        ints=range(-half, half),
        has_floats=has_floats,
        overflow=overflow,
        literals=table.choice("literals", get_args(Literals), usual_literals),
        narrows=table.choice("narrows", get_args(Narrows), "never"),
        zero_divisor=table.choice("zero_divisor", get_args(ZeroDivisor), "allowed"),
        ratios=table.flag("ratios"),
        negative_zero=table.flag("negative_zero"),
        finite_only=table.flag("finite_only"),
        non_number=table.choice("non_number", ("badarg", "badarith"), "badarg"),
        clean_nans=table.flag("clean_nans"),
        zero_by_zero=_read_nan(table, "zero_by_zero") or X86_NAN,
        nan_by_zero=_read_nan(table, "nan_by_zero"),
        to_double=table.choice("to_double", get_args(ToDouble), "once"),
        classes=classes,
    )


def read_overflow(table: Table, has_floats: bool) -> Overflow:
    return table.choice("overflow", get_args(Overflow), "float" if has_floats else "error")


def _read_nan(table: Table, key: str) -> int | None:
    if key not in table:
        return None
    bits = table.word(key, WORD_BITS)
    if not is_nan(bits):
        raise table.mistake(f"{key} must be the bits of a NaN")
    return bits
