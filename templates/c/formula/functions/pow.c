/* exp(y log(x)) loses digits in proportion to the exponent, so it serves only while that is small. */
static hv_vec hv_vpow(hv_vec x, hv_vec y)
{
    const hv_vec exponent = hv_vmul(y, hv_vlog(x)), result = hv_vexp(exponent);
    const unsigned served = hv_vbits(hv_vless(hv_vabs(exponent), hv_vsplat(4)));
    if (served == HV_ALL_LANES) return result;
    double xs[HV_LANES], ys[HV_LANES], out[HV_LANES];
    hv_vstore(xs, x);
    hv_vstore(ys, y);
    hv_vstore(out, result);
    for (int lane = 0; lane < HV_LANES; lane++)
        if (!(served >> lane & 1)) out[lane] = pow(xs[lane], ys[lane]);
    return hv_vload(out);
}
