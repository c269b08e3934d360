/* ---- What the formula needs of a vector, beyond arithmetic ---- */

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
