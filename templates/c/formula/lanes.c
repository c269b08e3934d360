/* ---- What the formula needs of a vector, beyond arithmetic ----
 *
 * hv_vshift_up and hv_vshift_down move the bits of each double by 52 places, the width of its fraction. */

#if !defined(HV_SCALAR) && defined(__AVX512F__) && defined(__AVX512DQ__)
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm512_sqrt_pd(a); }
HV_INLINE hv_vec hv_vbit_or(hv_vec a, hv_vec b) { return _mm512_or_pd(a, b); }
HV_INLINE hv_vec hv_vshift_up(hv_vec a) { return _mm512_castsi512_pd(_mm512_slli_epi64(_mm512_castpd_si512(a), 52)); }
HV_INLINE hv_vec hv_vshift_down(hv_vec a) { return _mm512_castsi512_pd(_mm512_srli_epi64(_mm512_castpd_si512(a), 52)); }
#elif !defined(HV_SCALAR) && defined(__AVX2__)
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm256_sqrt_pd(a); }
HV_INLINE hv_vec hv_vbit_or(hv_vec a, hv_vec b) { return _mm256_or_pd(a, b); }
HV_INLINE hv_vec hv_vshift_up(hv_vec a) { return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_castpd_si256(a), 52)); }
HV_INLINE hv_vec hv_vshift_down(hv_vec a) { return _mm256_castsi256_pd(_mm256_srli_epi64(_mm256_castpd_si256(a), 52)); }
#elif !defined(HV_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return _mm_sqrt_pd(a); }
HV_INLINE hv_vec hv_vbit_or(hv_vec a, hv_vec b) { return _mm_or_pd(a, b); }
HV_INLINE hv_vec hv_vshift_up(hv_vec a) { return _mm_castsi128_pd(_mm_slli_epi64(_mm_castpd_si128(a), 52)); }
HV_INLINE hv_vec hv_vshift_down(hv_vec a) { return _mm_castsi128_pd(_mm_srli_epi64(_mm_castpd_si128(a), 52)); }
#elif !defined(HV_SCALAR) && defined(__aarch64__)
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return vsqrtq_f64(a); }
HV_INLINE hv_vec hv_vbit_or(hv_vec a, hv_vec b)
{
    return vreinterpretq_f64_u64(vorrq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)));
}
HV_INLINE hv_vec hv_vshift_up(hv_vec a) { return vreinterpretq_f64_u64(vshlq_n_u64(vreinterpretq_u64_f64(a), 52)); }
HV_INLINE hv_vec hv_vshift_down(hv_vec a) { return vreinterpretq_f64_u64(vshrq_n_u64(vreinterpretq_u64_f64(a), 52)); }
#else
#define HV_ONE_LANE
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return sqrt(a); }
#endif

HV_INLINE hv_vec hv_vneg(hv_vec a) { return hv_vmul(hv_vsplat(-1), a); }
HV_INLINE hv_vec hv_vabs(hv_vec a) { return hv_vmax(a, hv_vsub(hv_vsplat(0), a)); }

/* The formula's min and max, which keep a NaN on either side. */
HV_INLINE hv_vec hv_vop_min(hv_vec a, hv_vec b) { return hv_vchoose(hv_vat_most(a, a), hv_vmin(a, b), a); }
HV_INLINE hv_vec hv_vop_max(hv_vec a, hv_vec b) { return hv_vchoose(hv_vat_most(a, a), hv_vmax(a, b), a); }

HV_INLINE double hv_first_lane(hv_vec a)
{
    double lanes[HV_LANES];
    hv_vstore(lanes, a);
    return lanes[0];
}
