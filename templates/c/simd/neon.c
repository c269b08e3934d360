#include <arm_neon.h>
enum { HV_LANE_BITS = 1 };
typedef float64x2_t hv_vec;
typedef uint64x2_t hv_mask;
HV_INLINE hv_vec hv_vload(const double *p) { return vld1q_f64(p); }
HV_INLINE void hv_vstore(double *p, hv_vec a) { vst1q_f64(p, a); }
HV_INLINE hv_vec hv_vsplat(double x) { return vdupq_n_f64(x); }
HV_INLINE hv_vec hv_vwiden(const uint8_t *p)
{
    return vcvtq_f64_u64(vcombine_u64(vcreate_u64(p[0]), vcreate_u64(p[1])));
}
HV_INLINE hv_vec hv_vadd(hv_vec a, hv_vec b) { return vaddq_f64(a, b); }
HV_INLINE hv_vec hv_vsub(hv_vec a, hv_vec b) { return vsubq_f64(a, b); }
HV_INLINE hv_vec hv_vmul(hv_vec a, hv_vec b) { return vmulq_f64(a, b); }
HV_INLINE hv_vec hv_vdiv(hv_vec a, hv_vec b) { return vdivq_f64(a, b); }
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return vsqrtq_f64(a); }
HV_INLINE hv_vec hv_vmin(hv_vec a, hv_vec b) { return vbslq_f64(vcltq_f64(a, b), a, b); }
HV_INLINE hv_vec hv_vmax(hv_vec a, hv_vec b) { return vbslq_f64(vcgtq_f64(a, b), a, b); }
HV_INLINE hv_mask hv_vless(hv_vec a, hv_vec b) { return vcltq_f64(a, b); }
HV_INLINE hv_mask hv_vat_most(hv_vec a, hv_vec b) { return vcleq_f64(a, b); }
HV_INLINE hv_mask hv_vboth(hv_mask a, hv_mask b) { return vandq_u64(a, b); }
HV_INLINE hv_mask hv_veither(hv_mask a, hv_mask b) { return vorrq_u64(a, b); }
HV_INLINE hv_mask hv_vunless(hv_mask a, hv_mask b) { return vbicq_u64(a, b); }
HV_INLINE hv_mask hv_vlane_bits(void) { return vcombine_u64(vcreate_u64(1), vcreate_u64(2)); }
HV_INLINE hv_mask hv_vmask(unsigned bits) { return vtstq_u64(vdupq_n_u64(bits), hv_vlane_bits()); }
HV_INLINE unsigned hv_vbits(hv_mask m) { return (unsigned)vaddvq_u64(vandq_u64(m, hv_vlane_bits())); }
HV_INLINE hv_vec hv_vchoose(hv_mask m, hv_vec yes, hv_vec no) { return vbslq_f64(m, yes, no); }
HV_INLINE void hv_vpack(double *p, unsigned bits, hv_vec a)
{
    hv_vstore(p, a);
    p[bits & 1] = vgetq_lane_f64(a, 1);
}
HV_INLINE double hv_vleast(hv_vec a) { return vminvq_f64(a); }
HV_INLINE double hv_vmost(hv_vec a) { return vmaxvq_f64(a); }
HV_INLINE double hv_vsum(hv_vec a) { return vaddvq_f64(a); }
HV_INLINE unsigned hv_vkeeps_bits(const uint64_t *words, uint64_t less, uint64_t bits)
{
    return hv_vbits(
        vceqq_u64(vandq_u64(vsubq_u64(vld1q_u64(words), vdupq_n_u64(less)), vdupq_n_u64(bits)), vdupq_n_u64(bits)));
}
