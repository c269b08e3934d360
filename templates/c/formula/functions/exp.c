/* exp(x) as 2^q exp(rest), with log(2) in two pieces of which the first multiplies exactly. */
static hv_vec hv_vexp(hv_vec x)
{
    static const double c[] = {
        1,           1 / 2.0,      1 / 6.0,       1 / 24.0,       1 / 120.0,       1 / 720.0,       1 / 5040.0,
        1 / 40320.0, 1 / 362880.0, 1 / 3628800.0, 1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0};
    const unsigned served = hv_vbits(hv_vless(hv_vabs(x), hv_vsplat(700)));
    const hv_vec q = hv_vround(hv_vmul(x, hv_vsplat(1.4426950408889634)));
    hv_vec rest = hv_vsub(x, hv_vmul(q, hv_vsplat(0.6931471805592082)));
    rest = hv_vsub(rest, hv_vmul(q, hv_vsplat(7.371002565167799e-13)));
    const hv_vec result =
        hv_vmul(hv_vadd(hv_vsplat(1), hv_vmul(rest, hv_vpolynomial(rest, c, 13))), hv_vpower_of_two(q));
    return served == HV_ALL_LANES ? result : hv_vleave_to(exp, x, served, result);
}
