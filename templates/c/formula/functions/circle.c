/* An angle as `turns` right angles and a rest within pi/4, of which it holds the sine and cosine. */
typedef struct hv_angle {
    hv_vec turns, sine, cosine;
    unsigned served;
} hv_angle;

HV_INLINE hv_angle hv_vangle(hv_vec x)
{
    static const double sine[] = {-1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
                                  -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
    static const double cosine[] = {-1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
                                    -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    hv_angle a;
    a.served = hv_vbits(hv_vless(hv_vabs(x), hv_vsplat(1e5)));
    a.turns = hv_vround(hv_vmul(x, hv_vsplat(0.6366197723675814)));
    /* pi/2 in three pieces, the first two short enough for their products to be exact (Cody and Waite). */
    hv_vec rest = hv_vsub(x, hv_vmul(a.turns, hv_vsplat(1.5707963267341256)));
    rest = hv_vsub(rest, hv_vmul(a.turns, hv_vsplat(6.077100506303966e-11)));
    rest = hv_vsub(rest, hv_vmul(a.turns, hv_vsplat(2.0222662487959506e-21)));
    const hv_vec z = hv_vmul(rest, rest);
    a.sine = hv_vmul(rest, hv_vadd(hv_vsplat(1), hv_vmul(z, hv_vpolynomial(z, sine, 8))));
    a.cosine = hv_vadd(hv_vsplat(1), hv_vmul(z, hv_vpolynomial(z, cosine, 8)));
    return a;
}

/* The floor of half a whole number, and whether that number is odd. */
HV_INLINE hv_vec hv_vhalve(hv_vec q) { return hv_vround(hv_vsub(hv_vmul(q, hv_vsplat(0.5)), hv_vsplat(0.25))); }
HV_INLINE hv_mask hv_vodd(hv_vec q) { return hv_vless(hv_vmul(hv_vhalve(q), hv_vsplat(2)), q); }

/* The sine of x plus `more` right angles. */
HV_INLINE hv_vec hv_vsine(double (*function)(double), hv_vec x, double more)
{
    const hv_angle a = hv_vangle(x);
    const hv_vec turns = hv_vadd(a.turns, hv_vsplat(more)), size = hv_vchoose(hv_vodd(turns), a.cosine, a.sine);
    const hv_vec result = hv_vchoose(hv_vodd(hv_vhalve(turns)), hv_vneg(size), size);
    return a.served == HV_ALL_LANES ? result : hv_vleave_to(function, x, a.served, result);
}
{% if "sin" in operators %}

static hv_vec hv_vsin(hv_vec x) { return hv_vsine(sin, x, 0); }
{% endif %}
{% if "cos" in operators %}

static hv_vec hv_vcos(hv_vec x) { return hv_vsine(cos, x, 1); }
{% endif %}
{% if "tan" in operators %}

static hv_vec hv_vtan(hv_vec x)
{
    const hv_angle a = hv_vangle(x);
    const hv_mask odd = hv_vodd(a.turns);
    const hv_vec result = hv_vdiv(hv_vchoose(odd, hv_vneg(a.cosine), a.sine), hv_vchoose(odd, a.sine, a.cosine));
    return a.served == HV_ALL_LANES ? result : hv_vleave_to(tan, x, a.served, result);
}
{% endif %}
