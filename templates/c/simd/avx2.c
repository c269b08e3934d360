#include <immintrin.h>
enum { HV_LANE_BITS = 2 };
typedef __m256d hv_vec;
typedef __m256d hv_mask;
HV_INLINE hv_vec hv_vload(const double *p) { return _mm256_loadu_pd(p); }
HV_INLINE void hv_vstore(double *p, hv_vec a) { _mm256_storeu_pd(p, a); }
HV_INLINE hv_vec hv_vsplat(double x) { return _mm256_set1_pd(x); }
HV_INLINE hv_vec hv_vwiden(const uint8_t *p)
{
    int32_t four;
    memcpy(&four, p, sizeof four);
    return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(four)));
}
HV_INLINE hv_vec hv_vadd(hv_vec a, hv_vec b) { return _mm256_add_pd(a, b); }
HV_INLINE hv_vec hv_vsub(hv_vec a, hv_vec b) { return _mm256_sub_pd(a, b); }
HV_INLINE hv_vec hv_vmul(hv_vec a, hv_vec b) { return _mm256_mul_pd(a, b); }
HV_INLINE hv_vec hv_vdiv(hv_vec a, hv_vec b) { return _mm256_div_pd(a, b); }
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm256_sqrt_pd(a); }
HV_INLINE hv_vec hv_vmin(hv_vec a, hv_vec b) { return _mm256_min_pd(a, b); }
HV_INLINE hv_vec hv_vmax(hv_vec a, hv_vec b) { return _mm256_max_pd(a, b); }
HV_INLINE hv_mask hv_vless(hv_vec a, hv_vec b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
HV_INLINE hv_mask hv_vat_most(hv_vec a, hv_vec b) { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
HV_INLINE hv_mask hv_vboth(hv_mask a, hv_mask b) { return _mm256_and_pd(a, b); }
HV_INLINE hv_mask hv_veither(hv_mask a, hv_mask b) { return _mm256_or_pd(a, b); }
HV_INLINE hv_mask hv_vunless(hv_mask a, hv_mask b) { return _mm256_andnot_pd(b, a); }
HV_INLINE unsigned hv_vbits(hv_mask m) { return (unsigned)_mm256_movemask_pd(m); }
HV_INLINE hv_vec hv_vchoose(hv_mask m, hv_vec yes, hv_vec no) { return _mm256_blendv_pd(no, yes, m); }
HV_INLINE hv_mask hv_vmask(unsigned bits)
{
    const __m256i lane = _mm256_setr_epi64x(1, 2, 4, 8);
    return _mm256_castsi256_pd(_mm256_cmpeq_epi64(_mm256_and_si256(_mm256_set1_epi64x(bits), lane), lane));
}
HV_INLINE void hv_vpack(double *p, unsigned bits, hv_vec a)
{
    /* For each choice of lanes, the 32-bit halves to take, one per hexadecimal digit from the right. */
    static const int32_t halves[16] = {0,    0x10,   0x32,   0x3210,   0x54,   0x5410,   0x5432,   0x543210,
                                       0x76, 0x7610, 0x7632, 0x763210, 0x7654, 0x765410, 0x765432, 0x76543210};
    const __m256i from =
        _mm256_srlv_epi32(_mm256_set1_epi32(halves[bits]), _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    hv_vstore(p, _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(a), from)));
}
HV_INLINE hv_vec hv_vswap_halves(hv_vec a) { return _mm256_permute2f128_pd(a, a, 1); }
HV_INLINE double hv_vfirst(hv_vec a) { return _mm_cvtsd_f64(_mm256_castpd256_pd128(a)); }
HV_INLINE double hv_vleast(hv_vec a)
{
    a = hv_vmin(a, hv_vswap_halves(a));
    return hv_vfirst(hv_vmin(a, _mm256_unpackhi_pd(a, a)));
}
HV_INLINE double hv_vmost(hv_vec a)
{
    a = hv_vmax(a, hv_vswap_halves(a));
    return hv_vfirst(hv_vmax(a, _mm256_unpackhi_pd(a, a)));
}
HV_INLINE double hv_vsum(hv_vec a)
{
    a = hv_vadd(a, hv_vswap_halves(a));
    return hv_vfirst(hv_vadd(a, _mm256_unpackhi_pd(a, a)));
}
HV_INLINE unsigned hv_vkeeps_bits(const uint64_t *words, uint64_t less, uint64_t bits)
{
    const __m256i rest =
        _mm256_sub_epi64(_mm256_loadu_si256((const __m256i *)words), _mm256_set1_epi64x((int64_t)less));
    const __m256i wanted = _mm256_set1_epi64x((int64_t)bits);
    return hv_vbits(_mm256_castsi256_pd(_mm256_cmpeq_epi64(_mm256_and_si256(rest, wanted), wanted)));
}
