#if defined(__GNUC__) && !defined(__clang__) /* GCC 12 warns about the don't-care lanes in its own header */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif
enum { HV_LANE_BITS = 3 };
typedef __m512d hv_vec;
typedef __mmask8 hv_mask;
HV_INLINE hv_vec hv_vload(const double *p) { return _mm512_loadu_pd(p); }
HV_INLINE void hv_vstore(double *p, hv_vec a) { _mm512_storeu_pd(p, a); }
HV_INLINE hv_vec hv_vsplat(double x) { return _mm512_set1_pd(x); }
HV_INLINE hv_vec hv_vwiden(const uint8_t *p)
{
    return _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(_mm_loadl_epi64((const __m128i *)p)));
}
HV_INLINE hv_vec hv_vadd(hv_vec a, hv_vec b) { return _mm512_add_pd(a, b); }
HV_INLINE hv_vec hv_vsub(hv_vec a, hv_vec b) { return _mm512_sub_pd(a, b); }
HV_INLINE hv_vec hv_vmul(hv_vec a, hv_vec b) { return _mm512_mul_pd(a, b); }
HV_INLINE hv_vec hv_vdiv(hv_vec a, hv_vec b) { return _mm512_div_pd(a, b); }
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm512_sqrt_pd(a); }
HV_INLINE hv_vec hv_vmin(hv_vec a, hv_vec b) { return _mm512_min_pd(a, b); }
HV_INLINE hv_vec hv_vmax(hv_vec a, hv_vec b) { return _mm512_max_pd(a, b); }
HV_INLINE hv_mask hv_vless(hv_vec a, hv_vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
HV_INLINE hv_mask hv_vat_most(hv_vec a, hv_vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
HV_INLINE hv_mask hv_vboth(hv_mask a, hv_mask b) { return (hv_mask)(a & b); }
HV_INLINE hv_mask hv_veither(hv_mask a, hv_mask b) { return _kor_mask8(a, b); }
HV_INLINE hv_mask hv_vunless(hv_mask a, hv_mask b) { return _kandn_mask8(b, a); }
HV_INLINE hv_mask hv_vmask(unsigned bits) { return (hv_mask)bits; }
HV_INLINE unsigned hv_vbits(hv_mask m) { return m; }
HV_INLINE hv_vec hv_vchoose(hv_mask m, hv_vec yes, hv_vec no) { return _mm512_mask_blend_pd(m, no, yes); }
HV_INLINE void hv_vpack(double *p, unsigned bits, hv_vec a)
{
    hv_vstore(p, _mm512_mask_compress_pd(a, (hv_mask)bits, a));
}
HV_INLINE double hv_vleast(hv_vec a) { return _mm512_reduce_min_pd(a); }
HV_INLINE double hv_vmost(hv_vec a) { return _mm512_reduce_max_pd(a); }
HV_INLINE double hv_vsum(hv_vec a) { return _mm512_reduce_add_pd(a); }
HV_INLINE unsigned hv_vkeeps_bits(const uint64_t *words, uint64_t less, uint64_t bits)
{
    const __m512i rest = _mm512_sub_epi64(_mm512_set1_epi64((int64_t)(less - 1)), _mm512_loadu_si512(words));
    return _mm512_testn_epi64_mask(rest, _mm512_set1_epi64((int64_t)bits)); /* less - 1 - word is ~(word - less) */
}
