/* ---- Vectors of doubles, as wide as the compiler's target allows; -DHV_SCALAR turns them off ----
 *
 * hv_vmin and hv_vmax give their second argument for a NaN. hv_vpack() writes a whole vector, which starts
 * with the lanes named by `bits`. hv_vleast(), hv_vmost() and hv_vsum() fold the lanes into one number.
 * hv_vwiden() reads a byte for each lane.
 * hv_vkeeps_bits() names the lanes in which word - less has all of `bits`, which leave out the sign. */

{% if only_sweeps %}
{# A sweep is scalar but for sorting and checking, where two lanes gain little. #}
#if !defined(HV_SCALAR) && defined(__AVX2__)
{% include "c/simd/avx2.c" %}
{% else %}
#if !defined(HV_SCALAR) && defined(__AVX512F__) && defined(__AVX512DQ__)
{% include "c/simd/avx512.c" %}
#elif !defined(HV_SCALAR) && defined(__AVX2__)
{% include "c/simd/avx2.c" %}
#elif !defined(HV_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
{% include "c/simd/sse2.c" %}
#elif !defined(HV_SCALAR) && defined(__aarch64__)
{% include "c/simd/neon.c" %}
{% endif %}
#else
{% include "c/simd/scalar.c" %}
#endif

enum { HV_LANES = 1 << HV_LANE_BITS, HV_ALL_LANES = (1 << HV_LANES) - 1 };

/* Adds 1 in the masked lanes. */
HV_INLINE hv_vec hv_vcount(hv_vec counts, hv_mask where)
{
    if (HV_LANES == 8) return hv_vchoose(where, hv_vadd(counts, hv_vsplat(1)), counts);
    return hv_vadd(counts, hv_vchoose(where, hv_vsplat(1), hv_vsplat(0)));
}

HV_INLINE size_t hv_count_bits(uint32_t bits)
{
#if defined(__GNUC__) && defined(__POPCNT__)
    return (size_t)__builtin_popcount(bits);
#else
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ((bits + (bits >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24;
#endif
}

/* How many lanes `bits` names. */
HV_INLINE size_t hv_count_lanes(unsigned bits)
{
#if defined(__GNUC__) && defined(__POPCNT__)
    return hv_count_bits(bits);
#else
    const uint64_t ones_in_nibble = 0x4332322132212110u;
    return (size_t)((ones_in_nibble >> 4 * (bits & 15) & 15) + (ones_in_nibble >> 4 * (bits >> 4) & 15));
#endif
}

/* The lanes of the vector at i that lie within n items. */
HV_INLINE unsigned hv_lanes_within(size_t i, size_t n)
{
    return n - i >= HV_LANES ? (unsigned)HV_ALL_LANES : (1u << (n - i)) - 1;
}

/* The least and greatest of n > 0 values. */
HV_INLINE void hv_range(const double *values, size_t n, double *least, double *greatest)
{
    hv_vec low = hv_vsplat(values[0]), high = low;
    size_t i = 0;
    for (; i + HV_LANES <= n; i += HV_LANES) {
        low = hv_vmin(low, hv_vload(values + i));
        high = hv_vmax(high, hv_vload(values + i));
    }
    double a = hv_vleast(low), b = hv_vmost(high);
    for (; i < n; i++) {
        a = hv_lesser(a, values[i]);
        b = hv_greater(b, values[i]);
    }
    *least = a;
    *greatest = b;
}
