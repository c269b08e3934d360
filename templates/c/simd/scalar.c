enum { HV_LANE_BITS = 0 };
typedef double hv_vec;
typedef unsigned hv_mask;
HV_INLINE hv_vec hv_vload(const double *p) { return *p; }
HV_INLINE void hv_vstore(double *p, hv_vec a) { *p = a; }
HV_INLINE hv_vec hv_vsplat(double x) { return x; }
HV_INLINE hv_vec hv_vwiden(const uint8_t *p) { return *p; }
HV_INLINE hv_vec hv_vadd(hv_vec a, hv_vec b) { return a + b; }
HV_INLINE hv_vec hv_vsub(hv_vec a, hv_vec b) { return a - b; }
HV_INLINE hv_vec hv_vmul(hv_vec a, hv_vec b) { return a * b; }
HV_INLINE hv_vec hv_vdiv(hv_vec a, hv_vec b) { return a / b; }
HV_INLINE hv_vec hv_vsqrt(hv_vec a) { return sqrt(a); }
HV_INLINE hv_vec hv_vmin(hv_vec a, hv_vec b) { return hv_lesser(a, b); }
HV_INLINE hv_vec hv_vmax(hv_vec a, hv_vec b) { return hv_greater(a, b); }
HV_INLINE hv_mask hv_vless(hv_vec a, hv_vec b) { return a < b; }
HV_INLINE hv_mask hv_vat_most(hv_vec a, hv_vec b) { return a <= b; }
HV_INLINE hv_mask hv_vboth(hv_mask a, hv_mask b) { return a & b; }
HV_INLINE hv_mask hv_veither(hv_mask a, hv_mask b) { return a | b; }
HV_INLINE hv_mask hv_vunless(hv_mask a, hv_mask b) { return a & ~b; }
HV_INLINE hv_mask hv_vmask(unsigned bits) { return bits & 1; }
HV_INLINE unsigned hv_vbits(hv_mask m) { return m; }
HV_INLINE hv_vec hv_vchoose(hv_mask m, hv_vec yes, hv_vec no) { return m ? yes : no; }
HV_INLINE void hv_vpack(double *p, unsigned bits, hv_vec a) { (void)bits, *p = a; }
HV_INLINE double hv_vleast(hv_vec a) { return a; }
HV_INLINE double hv_vmost(hv_vec a) { return a; }
HV_INLINE double hv_vsum(hv_vec a) { return a; }
HV_INLINE unsigned hv_vkeeps_bits(const uint64_t *words, uint64_t less, uint64_t bits)
{
    return ((*words - less) & bits) == bits;
}
