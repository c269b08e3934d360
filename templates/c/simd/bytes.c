/* ---- Vectors of 16 unsigned bytes ----
 *
 * hv_bless_bits() names the lanes in which a < b, and hv_bcount_less() adds 1 to those lanes of `counts`. */

#if !defined(HV_SCALAR) && (defined(__SSE2__) || defined(_M_X64))
typedef __m128i hv_bytes;
HV_INLINE hv_bytes hv_bload(const uint8_t *p) { return _mm_loadu_si128((const __m128i *)p); }
HV_INLINE void hv_bstore(uint8_t *p, hv_bytes a) { _mm_storeu_si128((__m128i *)p, a); }
HV_INLINE hv_bytes hv_bzero(void) { return _mm_setzero_si128(); }
HV_INLINE hv_bytes hv_bmax(hv_bytes a, hv_bytes b) { return _mm_max_epu8(a, b); }
HV_INLINE hv_bytes hv_bless(hv_bytes a, hv_bytes b)
{
    const __m128i sign = _mm_set1_epi8(-128); /* the instruction compares signed bytes */
    return _mm_cmplt_epi8(_mm_xor_si128(a, sign), _mm_xor_si128(b, sign));
}
HV_INLINE uint32_t hv_bless_bits(hv_bytes a, hv_bytes b) { return (uint32_t)_mm_movemask_epi8(hv_bless(a, b)); }
HV_INLINE hv_bytes hv_bcount_less(hv_bytes counts, hv_bytes a, hv_bytes b)
{
    return _mm_sub_epi8(counts, hv_bless(a, b));
}
#elif !defined(HV_SCALAR) && defined(__aarch64__)
typedef uint8x16_t hv_bytes;
HV_INLINE hv_bytes hv_bload(const uint8_t *p) { return vld1q_u8(p); }
HV_INLINE void hv_bstore(uint8_t *p, hv_bytes a) { vst1q_u8(p, a); }
HV_INLINE hv_bytes hv_bzero(void) { return vdupq_n_u8(0); }
HV_INLINE hv_bytes hv_bmax(hv_bytes a, hv_bytes b) { return vmaxq_u8(a, b); }
HV_INLINE uint32_t hv_bless_bits(hv_bytes a, hv_bytes b)
{
    const hv_bytes bits = vandq_u8(vcltq_u8(a, b), vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)));
    return (uint32_t)vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
HV_INLINE hv_bytes hv_bcount_less(hv_bytes counts, hv_bytes a, hv_bytes b) { return vsubq_u8(counts, vcltq_u8(a, b)); }
#else
typedef struct hv_bytes {
    uint8_t lane[16];
} hv_bytes;
HV_INLINE hv_bytes hv_bload(const uint8_t *p)
{
    hv_bytes a;
    memcpy(a.lane, p, sizeof a.lane);
    return a;
}
HV_INLINE void hv_bstore(uint8_t *p, hv_bytes a) { memcpy(p, a.lane, sizeof a.lane); }
HV_INLINE hv_bytes hv_bzero(void)
{
    const hv_bytes zero = {{ "{{0}}" }};
    return zero;
}
HV_INLINE hv_bytes hv_bmax(hv_bytes a, hv_bytes b)
{
    for (int i = 0; i < 16; i++) a.lane[i] = a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i];
    return a;
}
HV_INLINE uint32_t hv_bless_bits(hv_bytes a, hv_bytes b)
{
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) bits |= (uint32_t)(a.lane[i] < b.lane[i]) << i;
    return bits;
}
HV_INLINE hv_bytes hv_bcount_less(hv_bytes counts, hv_bytes a, hv_bytes b)
{
    for (int i = 0; i < 16; i++) counts.lane[i] = (uint8_t)(counts.lane[i] + (a.lane[i] < b.lane[i]));
    return counts;
}
#endif
