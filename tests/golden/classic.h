/*
 * classic: NaN box; int32 overflows to a bignum. Written by nanviz header.
 *
 *   63              47              31              15             0
 *   0111111111111001----------------pppppppppppppppppppppppppppppppp  int
 *   0111111111111010aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa  string
 *   0111111111111011aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa  bignum
 *   011111111111110000000000000000000000000000000000000000000000000p  bool
 *   0111111111111101000000000000000000000000000000000000000000000000  null
 *   0111111111111000ffffffffffffffffffffffffffffffffffffffffffffffff  float
 *   seeeeeeeeeeeffffffffffffffffffffffffffffffffffffffffffffffffffff  float
 *
 *   0 1 tested, p payload, a address, s sign, e exponent, f fraction, - not read
 *
 * Where patterns overlap the first wins, and each `is` function allows for that.
 * `unbox` expects a word that has passed `is`. `box` keeps only the bits that fit.
 */

#ifndef NV_VALUE_H
#define NV_VALUE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t nv_value;

#define NV_NULL  UINT64_C(0x7ffd000000000000)
#define NV_NIL   UINT64_C(0x7ffd000000000000)
#define NV_FALSE UINT64_C(0x7ffc000000000000)
#define NV_TRUE  UINT64_C(0x7ffc000000000001)

/* Reads `width` bits in two's complement, without shifting a negative number. */
static inline int64_t nv_signed(uint64_t bits, int width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    return (bits & sign) ? -(int64_t)(~bits & (sign - 1)) - 1 : (int64_t)bits;
}

/* A pointer cast would break the aliasing rules. Compilers turn each memcpy into one move. */
static inline uint64_t nv_to_bits(double d) { uint64_t bits; memcpy(&bits, &d, 8); return bits; }
static inline double nv_from_bits(uint64_t bits) { double d; memcpy(&d, &bits, 8); return d; }

/* int */
#define NV_INT_MASK    UINT64_C(0xffff000000000000)
#define NV_INT_TAG     UINT64_C(0x7ff9000000000000)
#define NV_INT_PAYLOAD UINT64_C(0x00000000ffffffff)
#define NV_INT_MAX     INT64_C(2147483647)
#define NV_INT_MIN     INT64_C(-2147483648)
static inline bool nv_is_int(nv_value v) { return (v & NV_INT_MASK) == NV_INT_TAG; }
static inline int64_t nv_unbox_int(nv_value v) { return nv_signed(v & NV_INT_PAYLOAD, 32); }
static inline nv_value nv_box_int(int64_t i) { return NV_INT_TAG | ((nv_value)i & NV_INT_PAYLOAD); }
static inline bool nv_fits_int(int64_t i) { return NV_INT_MIN <= i && i <= NV_INT_MAX; }

/* string */
#define NV_STRING_MASK    UINT64_C(0xffff000000000000)
#define NV_STRING_TAG     UINT64_C(0x7ffa000000000000)
#define NV_STRING_ADDRESS UINT64_C(0x0000ffffffffffff)
static inline bool nv_is_string(nv_value v) { return (v & NV_STRING_MASK) == NV_STRING_TAG; }
static inline void *nv_unbox_string(nv_value v) {
    return (void *)(uintptr_t)(v & NV_STRING_ADDRESS);
}
static inline nv_value nv_box_string(const void *p) {
    return NV_STRING_TAG | ((nv_value)(uintptr_t)p & NV_STRING_ADDRESS);
}

/* bignum */
#define NV_BIGNUM_MASK    UINT64_C(0xffff000000000000)
#define NV_BIGNUM_TAG     UINT64_C(0x7ffb000000000000)
#define NV_BIGNUM_ADDRESS UINT64_C(0x0000ffffffffffff)
static inline bool nv_is_bignum(nv_value v) { return (v & NV_BIGNUM_MASK) == NV_BIGNUM_TAG; }
static inline void *nv_unbox_bignum(nv_value v) {
    return (void *)(uintptr_t)(v & NV_BIGNUM_ADDRESS);
}
static inline nv_value nv_box_bignum(const void *p) {
    return NV_BIGNUM_TAG | ((nv_value)(uintptr_t)p & NV_BIGNUM_ADDRESS);
}

/* bool */
#define NV_BOOL_MASK    UINT64_C(0xfffffffffffffffe)
#define NV_BOOL_TAG     UINT64_C(0x7ffc000000000000)
#define NV_BOOL_PAYLOAD UINT64_C(0x0000000000000001)
static inline bool nv_is_bool(nv_value v) { return (v & NV_BOOL_MASK) == NV_BOOL_TAG; }
static inline bool nv_unbox_bool(nv_value v) { return (bool)(v & NV_BOOL_PAYLOAD); }
static inline nv_value nv_box_bool(bool b) { return b ? NV_TRUE : NV_FALSE; }

/* null */
static inline bool nv_is_null(nv_value v) { return v == NV_NULL; }
static inline nv_value nv_box_null(void) { return NV_NULL; }

/* double */
#define NV_DOUBLE_MASK     UINT64_C(0xffff000000000000)
#define NV_DOUBLE_TAG      UINT64_C(0x7ff8000000000000)
#define NV_NOT_DOUBLE_MASK UINT64_C(0xfff8000000000000)
#define NV_NOT_DOUBLE_TAG  UINT64_C(0x7ff8000000000000)
#define NV_DOUBLE_NAN      UINT64_C(0x7ff8000000000000)
static inline bool nv_is_double(nv_value v) {
    return (v & NV_DOUBLE_MASK) == NV_DOUBLE_TAG || (v & NV_NOT_DOUBLE_MASK) != NV_NOT_DOUBLE_TAG;
}
static inline double nv_unbox_double(nv_value v) { return nv_from_bits(v); }
/* A NaN with a payload could pose as a box, so such a NaN is replaced. */
static inline nv_value nv_box_double(double d) {
    nv_value v = nv_to_bits(d);
    return nv_is_double(v) ? v : NV_DOUBLE_NAN;
}

#endif
