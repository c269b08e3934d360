#include <emmintrin.h>
enum { HV_LANE_BITS = 1 };
typedef __m128d hv_vec;
typedef __m128d hv_mask;
HV_INLINE hv_vec hv_vload(const double *p) { return _mm_loadu_pd(p); }
HV_INLINE void hv_vstore(double *p, hv_vec a) { _mm_storeu_pd(p, a); }
HV_INLINE hv_vec hv_vsplat(double x) { return _mm_set1_pd(x); }
HV_INLINE hv_vec hv_vwiden(const uint8_t *p) { return _mm_cvtepi32_pd(_mm_setr_epi32(p[0], p[1], 0, 0)); }
HV_INLINE hv_vec hv_vadd(hv_vec a, hv_vec b) { return _mm_add_pd(a, b); }
HV_INLINE hv_vec hv_vsub(hv_vec a, hv_vec b) { return _mm_sub_pd(a, b); }
HV_INLINE hv_vec hv_vmul(hv_vec a, hv_vec b) { return _mm_mul_pd(a, b); }
HV_INLINE hv_vec hv_vdiv(hv_vec a, hv_vec b) { return _mm_div_pd(a, b); }
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm_sqrt_pd(a); }
HV_INLINE hv_vec hv_vmin(hv_vec a, hv_vec b) { return _mm_min_pd(a, b); }
HV_INLINE hv_vec hv_vmax(hv_vec a, hv_vec b) { return _mm_max_pd(a, b); }
HV_INLINE hv_mask hv_vless(hv_vec a, hv_vec b) { return _mm_cmplt_pd(a, b); }
HV_INLINE hv_mask hv_vat_most(hv_vec a, hv_vec b) { return _mm_cmple_pd(a, b); }
HV_INLINE hv_mask hv_vboth(hv_mask a, hv_mask b) { return _mm_and_pd(a, b); }
HV_INLINE hv_mask hv_veither(hv_mask a, hv_mask b) { return _mm_or_pd(a, b); }
HV_INLINE hv_mask hv_vunless(hv_mask a, hv_mask b) { return _mm_andnot_pd(b, a); }
HV_INLINE hv_mask hv_vmask(unsigned bits)
{
    return _mm_castsi128_pd(_mm_set_epi64x(-(int64_t)(bits >> 1 & 1), -(int64_t)(bits & 1)));
}
HV_INLINE unsigned hv_vbits(hv_mask m) { return (unsigned)_mm_movemask_pd(m); }
HV_INLINE hv_vec hv_vchoose(hv_mask m, hv_vec yes, hv_vec no)
{
    return _mm_or_pd(_mm_and_pd(m, yes), _mm_andnot_pd(m, no));
}
HV_INLINE void hv_vpack(double *p, unsigned bits, hv_vec a)
{
    hv_vstore(p, a);
    _mm_storeh_pd(p + (bits & 1), a);
}
HV_INLINE double hv_vleast(hv_vec a) { return _mm_cvtsd_f64(hv_vmin(a, _mm_unpackhi_pd(a, a))); }
HV_INLINE double hv_vmost(hv_vec a) { return _mm_cvtsd_f64(hv_vmax(a, _mm_unpackhi_pd(a, a))); }
HV_INLINE double hv_vsum(hv_vec a) { return _mm_cvtsd_f64(hv_vadd(a, _mm_unpackhi_pd(a, a))); }
HV_INLINE unsigned hv_vkeeps_bits(const uint64_t *words, uint64_t less, uint64_t bits)
{
    const __m128i rest = _mm_sub_epi64(_mm_loadu_si128((const __m128i *)words), _mm_set1_epi64x((int64_t)less));
    const __m128i lost = _mm_andnot_si128(rest, _mm_set1_epi64x((int64_t)bits));
    return hv_vbits(_mm_castsi128_pd(_mm_sub_epi64(lost, _mm_set1_epi64x(1))));
}
