/* log(x) as q log(2) + 2 atanh((m - 1) / (m + 1)), where x = 2^q m and m is within a factor sqrt(2) of 1. */
static hv_vec hv_vlog(hv_vec x)
{
    static const double c[] = {1 / 3.0,  1 / 5.0,  1 / 7.0,  1 / 9.0,  1 / 11.0,
                               1 / 13.0, 1 / 15.0, 1 / 17.0, 1 / 19.0, 1 / 21.0};
    const unsigned served = hv_vbits(hv_vboth(hv_vless(hv_vsplat(1e-300), x), hv_vless(x, hv_vsplat(1e300))));
    const hv_vec exponent_bits = hv_vshift_down(hv_vmul(x, hv_vsplat(1.4142135623730951)));
    const hv_vec q =
        hv_vsub(hv_vbit_or(exponent_bits, hv_vsplat(4503599627370496.0)), hv_vsplat(4503599627370496.0 + 1023));
    const hv_vec m = hv_vmul(x, hv_vpower_of_two(hv_vneg(q)));
    const hv_vec s = hv_vdiv(hv_vsub(m, hv_vsplat(1)), hv_vadd(m, hv_vsplat(1))), z = hv_vmul(s, s);
    const hv_vec half = hv_vadd(s, hv_vmul(hv_vmul(s, z), hv_vpolynomial(z, c, 10)));
    const hv_vec result = hv_vadd(hv_vmul(q, hv_vsplat(0.6931471805599453)), hv_vadd(half, half));
    return served == HV_ALL_LANES ? result : hv_vleave_to(log, x, served, result);
}
