#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "this file needs IEEE arithmetic: compile it without -ffast-math or any part of it (add -fno-fast-math)"
#endif

#if defined(HV_THREADS) && !defined(_POSIX_C_SOURCE) && !defined(__APPLE__)
#define _POSIX_C_SOURCE 200809L
#endif

#include "{{ name }}.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A fused multiply-add rounds differently, and the cells must be the same on every machine. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#endif

/* HV_INLINE carries constant arguments into a function, and HV_UNROLL unrolls the loop that they bound. */
#if defined(__GNUC__)
#define HV_INLINE static inline __attribute__((always_inline, unused))
#define HV_OUTLINE static __attribute__((noinline, unused))
#else
#define HV_INLINE static inline
#define HV_OUTLINE static
#endif
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 8 && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define HV_UNROLL _Pragma("GCC unroll 16")
#else
#define HV_UNROLL
#endif

{% if objectives %}
/* This file is specialised: hv_axes() turns the objective count into a constant. */
enum { HV_FEWEST_AXES = {{ objectives }}, HV_AXES = {{ objectives }} };
#define HV_EACH_AXIS HV_UNROLL

HV_INLINE size_t hv_axes(size_t k)
{
    (void)k;
    return HV_AXES;
}
{% else %}
/* This file takes the objective count at run time. `hvcompile build --objectives K` makes a faster one. */
enum { HV_FEWEST_AXES = 1, HV_AXES = HV_MAX_OBJECTIVES };
#define HV_EACH_AXIS

HV_INLINE size_t hv_axes(size_t k) { return k; }
{% endif %}

HV_INLINE double hv_lesser(double a, double b) { return a < b ? a : b; }
HV_INLINE double hv_greater(double a, double b) { return a > b ? a : b; }
HV_INLINE double hv_clamp(double x, double low, double high) { return hv_lesser(hv_greater(x, low), high); }
HV_INLINE int hv_finite(double x) { return fabs(x) <= DBL_MAX; }

/* Whether the compiler has kept to IEEE arithmetic. Clang, and gcc before 12, define no macro for most parts of
 * -ffast-math, but each part lets them simplify one of these expressions to a wrong value. */
HV_INLINE int hv_arithmetic_is_ieee(void)
{
    volatile double three = 3, ten = 10, zero = 0, minus_zero = -0.0, infinity = HUGE_VAL, undefined = (double)NAN;
    const double x = three, y = undefined;
    volatile double absorbed = (x + 1e30) - 1e30, tenths[] = {x / 10, x / ten};
    const double sums[] = {minus_zero + 0.0, minus_zero + zero};
    return absorbed != x && tenths[0] == tenths[1] && !memcmp(sums, sums + 1, sizeof *sums) &&
           fabs(infinity) == HUGE_VAL && y != y;
}

/* Blocks start on a cache line. Columns have room for one more of the widest vectors, whatever this machine has,
 * and are an odd number of lines apart, so that they do not compete for the same cache sets. */
HV_INLINE size_t hv_aligned(size_t bytes) { return (bytes + 63) & ~(size_t)63; }
HV_INLINE size_t hv_stride(size_t n) { return ((n + 15) & ~(size_t)7) | 8; }

/* Closes the gap that item `index` leaves in an array of n. */
HV_INLINE void hv_close_gap(void *items, size_t item_size, size_t n, size_t index)
{
    unsigned char *gap = (unsigned char *)items + index * item_size;
    if (index + 1 < n) memmove(gap, gap + item_size, (n - 1 - index) * item_size);
}

/* The positions of the highest and the lowest set bit; bits is not 0. */
HV_INLINE unsigned hv_top_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return 63u - (unsigned)__builtin_clzll(bits);
#else
    unsigned position = 0;
    for (unsigned step = 32; step; step /= 2)
        if (bits >> (position + step)) position += step;
    return position;
#endif
}

HV_INLINE unsigned hv_low_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    return hv_top_bit(bits & (0 - bits));
#endif
}

const char *hv_strerror(int status)
{
    switch (status) {
    case HV_OK: return "success";
    case HV_ERROR_ARGUMENT: return "a pointer is NULL or misaligned, or an option is out of range";
    case HV_ERROR_OBJECTIVES: return "this kernel takes {{ objectives or "1 to 32" }} objectives";
    case HV_ERROR_LIMIT: return "there are more than 10,000,000 points";
    case HV_ERROR_WORKSPACE: return "the workspace or buffer is too small";
    case HV_ERROR_POINT: return "a point holds NaN, or an infinity on the good side";
    case HV_ERROR_REFERENCE: return "the reference point is missing, not finite, or not one that the model knows";
    case HV_ERROR_EMPTY: return "there is no point to choose";
    case HV_ERROR_FULL: return "the front is full";
    case HV_ERROR_SLOT: return "the slot holds no point";
    case HV_ERROR_RANGE: return "the hypervolume is too large for a double; scale the objectives down";
    case HV_ERROR_CANCELLED: return "the call was cancelled";
    case HV_ERROR_ARITHMETIC: return "the kernel was compiled with part of -ffast-math; add -fno-fast-math";
    default: return "unknown status";
    }
}
