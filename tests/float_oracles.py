"""What MPFR and ml_dtypes say a float should be. Neither shares any code with nanviz."""

import math

import pytest

from nanviz.codec import get_layout
from nanviz.codec.floats import EXPONENT_WIDTHS, shaped_format

gmpy2 = pytest.importorskip("gmpy2")
ml_dtypes = pytest.importorskip("ml_dtypes")
numpy = pytest.importorskip("numpy")

MPFR_MODES = {
    "even": gmpy2.RoundToNearest,
    "zero": gmpy2.RoundToZero,
    "up": gmpy2.RoundUp,
    "down": gmpy2.RoundDown,
    "outward": gmpy2.RoundAwayZero,
}
MPFR_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
DTYPES = {
    "e2m1fn": ml_dtypes.float4_e2m1fn,
    "e4m3fn": ml_dtypes.float8_e4m3fn,
    "e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "e3m2fn": ml_dtypes.float6_e3m2fn,
    "e2m3fn": ml_dtypes.float6_e2m3fn,
    "e3m4": ml_dtypes.float8_e3m4,
    "e4m3": ml_dtypes.float8_e4m3,
    "e5m2": ml_dtypes.float8_e5m2,
    "bfloat16": ml_dtypes.bfloat16,
    "binary16": numpy.float16,
}


def shapes(most_bits):
    """The name of every eXmY and ueXmY of up to this width."""
    names = (f"{u}e{x}m{y}" for u in ("", "u") for x in EXPONENT_WIDTHS for y in range(1, 15))
    return [name for name in names if shaped_format(name).width <= most_bits]


def same(ours, theirs):
    """Zeros must agree in sign. Libraries differ in a NaN's."""
    return repr(ours) == repr(float(theirs))


class Mpfr:
    """An IEEE format in one mode."""

    def __init__(self, format, mode):
        self.signed, self.mode = format.signed, mode
        top = 2 ** (format.exponent_bits - 1)
        self.contexts = {
            name: gmpy2.context(
                precision=format.fraction_bits + 1,
                emax=top,
                emin=3 - top - format.fraction_bits,
                subnormalize=True,
                round=rounding,
            )
            for name, rounding in MPFR_MODES.items()
        }

    def round(self, exact):
        exact = gmpy2.mpq(exact)
        return self._answer(lambda context: gmpy2.mpfr(exact, 0, context), lambda: exact)

    def read(self, text):
        base = 16 if "x" in text else 10
        return self._answer(lambda context: gmpy2.mpfr(text, 0, base, context), lambda: None)

    def operate(self, symbol, left, right):
        name = MPFR_OPERATIONS[symbol]
        return self._answer(
            lambda context: getattr(context, name)(left, right),
            lambda: getattr(gmpy2, name)(gmpy2.mpq(left), gmpy2.mpq(right)),
        )

    def _answer(self, compute, exact):
        if self.mode == "away":
            # MPFR has no ties-away. It is ties-to-even everywhere but at a midpoint.
            inner, outer = (float(compute(self.contexts[name])) for name in ("zero", "outward"))
            between = math.isfinite(outer) and inner != outer
            tie = between and exact() == (gmpy2.mpq(inner) + gmpy2.mpq(outer)) / 2
            value = outer if tie else float(compute(self.contexts["even"]))
        else:
            value = float(compute(self.contexts[self.mode]))
        return value if self.signed else math.nan if value < 0 else abs(value)


def dtype_values(name):
    """The value of each word, in order."""
    dtype = DTYPES[name]
    bits = ml_dtypes.finfo(dtype).bits
    words = numpy.arange(2**bits, dtype=numpy.uint16 if bits > 8 else numpy.uint8)
    return words.view(dtype)


def format_of(name):
    return get_layout(name).float_format
