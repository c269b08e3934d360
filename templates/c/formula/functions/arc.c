/* asin(x) where |x| <= 1/2. The `far_lanes` beyond get acos(|x|) / 2, which is NaN beyond 1. */
HV_INLINE hv_vec hv_varc(hv_vec x, hv_mask *far_lanes)
{
    /* A Chebyshev fit of (asin(s) / s - 1) / z, for z = s^2 from 0 to 1/4. */
    static const double c[] = {0.16666666666666669, 0.07499999999998433,  0.04464285714635543,  0.030381944138531247,
                               0.02237217294214989, 0.017352392720869973, 0.013971212973552933, 0.011479177415184906,
                               0.01032281435018578, 0.005457506718640358, 0.01740087944269402,  -0.014851887071247204,
                               0.028757851367421566};
    hv_vec s = x, z = hv_vmul(x, x);
    *far_lanes = hv_vless(hv_vsplat(0.5), hv_vabs(x));
    if (hv_vbits(*far_lanes)) {
        z = hv_vchoose(*far_lanes, hv_vmul(hv_vsub(hv_vsplat(1), hv_vabs(x)), hv_vsplat(0.5)), z);
        s = hv_vchoose(*far_lanes, hv_vsqrt(z), x);
    }
    return hv_vadd(s, hv_vmul(hv_vmul(s, z), hv_vpolynomial(z, c, 13)));
}
{% if "asin" in operators %}

static hv_vec hv_vasin(hv_vec x)
{
    hv_mask far_lanes;
    const hv_vec arc = hv_varc(x, &far_lanes), size = hv_vsub(hv_vsplat(1.5707963267948966), hv_vadd(arc, arc));
    return hv_vchoose(far_lanes, hv_vchoose(hv_vless(x, hv_vsplat(0)), hv_vneg(size), size), arc);
}
{% endif %}
{% if "acos" in operators %}

static hv_vec hv_vacos(hv_vec x)
{
    hv_mask far_lanes;
    const hv_vec arc = hv_varc(x, &far_lanes), twice = hv_vadd(arc, arc);
    const hv_vec outer = hv_vchoose(hv_vless(x, hv_vsplat(0)), hv_vsub(hv_vsplat(3.141592653589793), twice), twice);
    return hv_vchoose(far_lanes, outer, hv_vsub(hv_vsplat(1.5707963267948966), arc));
}
{% endif %}
