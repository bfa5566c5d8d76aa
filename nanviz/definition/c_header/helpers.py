"""The few functions of a header that are the same for every engine. Each is written only if used.

`$p` is the prefix. All arithmetic on bits is unsigned, so none of it can be undefined.
"""

from string import Template

from nanviz.codec.floats import DOUBLE, FloatFormat

SIGNED = """\
/* Reads `width` bits in two's complement, without shifting a negative number. */
static inline $int ${p}_signed($uint bits, int width) {
    $uint sign = ($uint)1 << (width - 1);
    return (bits & sign) ? -($int)(~bits & (sign - 1)) - 1 : ($int)bits;
}"""

DOUBLE_BITS = """\
/* A pointer cast would break the aliasing rules. Compilers turn each memcpy into one move. */
static inline uint64_t ${p}_to_bits(double d) { uint64_t bits; memcpy(&bits, &d, 8); return bits; }
static inline double ${p}_from_bits(uint64_t bits) { double d; memcpy(&d, &bits, 8); return d; }"""

ROTATE = """\
static inline uint64_t ${p}_rotate_left(uint64_t bits, int places) {
    return (bits << places) | (bits >> ((64 - places) % 64));
}"""

ROTATE_WITHIN = """\
static inline uint64_t ${p}_rotate_within(uint64_t bits, int places, int width) {
    return ((bits << places) | (bits >> (width - places))) & ((UINT64_C(1) << width) - 1);
}"""

BASE = """\
/* What relative addresses count from. Define it before this header, as any expression. */
#ifndef $base
#define $base 0
#endif"""

BYTES = """\
/* A string in the word has its first byte lowest. Unpacking gives the length, and adds a NUL. */
static inline $uint ${p}_pack_bytes(const char *s, size_t n) {
    $uint bytes = 0;
    while (n) bytes = (bytes << 8) | (unsigned char)s[--n];
    return bytes;
}
static inline size_t ${p}_unpack_bytes($uint bytes, char *out, size_t n, size_t room, bool to_nul) {
    size_t i = 0;
    for (; i < n && i < room && !(to_nul && !(bytes & 0xff)); bytes >>= 8) out[i++] = (char)bytes;
    out[i] = 0;
    return i;
}"""

_NARROW_FLOAT = """\
/* Line the fraction up with a double's, and multiply to mend the bias. */
static inline double ${p}_from_$name(uint64_t bits) {
    uint64_t magnitude = bits & $magnitude_mask, wide = magnitude << $spare_bits;
    double d = $is_special ? ${p}_from_bits(wide | (UINT64_C($special_bits) << 48))
        : ${p}_from_bits(wide) * 0x1p$rebias;
    return bits == magnitude ? d : -d;
}

/* Rounds to nearest, ties to even. A carry out of the fraction lands in the exponent. */
static inline uint64_t ${p}_to_$name(double d) {
    uint64_t bits = ${p}_to_bits(d), significand = bits & ((UINT64_C(1) << 52) - 1);
    int exponent = (int)((bits >> 52) & 0x7ff);
    if (exponent) significand |= UINT64_C(1) << 52;
    int above_least = (exponent ? exponent : 1) - $least_exponent;
    int dropped = $spare_bits + (above_least < 0 ? -above_least : 0);
    uint64_t unit = UINT64_C(1) << (dropped < 62 ? dropped : 62);
    uint64_t magnitude = significand / unit;
    if (2 * (significand % unit) + (magnitude & 1) > unit) magnitude++;
    if (above_least > 0) magnitude += (uint64_t)above_least << $fraction_bits;
    if (magnitude > $largest) magnitude = $beyond_largest;
    if (d != d) magnitude = $nan;
    return $signed;
}"""


def helper(template: str, prefix: str, **blanks: object) -> str:
    return Template(template).substitute(blanks, p=prefix)


def narrow_float(prefix: str, name: str, format: FloatFormat) -> str:
    """Conversions between a double and a format that C has no type for."""
    nan = f"{format.nan or 0:#x}"
    is_special = f"magnitude > {format.largest:#x}"
    signed = f"magnitude | ((bits >> 63) << {format.width - 1})"
    if format.specials == "fnuz":
        is_special, signed = f"bits == {nan}", f"magnitude ? {signed} : 0"
    elif not format.signed:
        signed = f"(d < 0 && magnitude) ? {nan} : magnitude"
    return helper(
        _NARROW_FLOAT,
        prefix,
        name=name,
        magnitude_mask=f"{2 ** (format.exponent_bits + format.fraction_bits) - 1:#x}",
        fraction_bits=format.fraction_bits,
        spare_bits=DOUBLE.fraction_bits - format.fraction_bits,
        rebias=DOUBLE.bias - format.bias,
        least_exponent=DOUBLE.bias + format.least_power,
        largest=f"{format.largest:#x}",
        beyond_largest=f"{format.beyond_largest:#x}",
        is_special=is_special,
        special_bits="0x7ff0" if format.infinity else "0x7ff8",
        nan=nan,
        signed=signed,
    )
