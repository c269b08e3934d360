{% if transcendental %}
/* ---- The formula's functions on whole vectors ----
 *
 * Each is within a few units in the last place of libm, and hands it the arguments that are out of the
 * ordinary, so that both are defined in the same places. No lane's result depends on another lane. */

#ifdef HV_ONE_LANE
{% for function in transcendental %}
{% if function == "pow" %}
HV_INLINE hv_vec hv_vpow(hv_vec x, hv_vec y) { return pow(x, y); }
{% else %}
HV_INLINE hv_vec hv_v{{ function }}(hv_vec x) { return {{ function }}(x); }
{% endif %}
{% endfor %}
#else
/* The sum of c[i] z^i for count >= 2, as two chains that the processor can run side by side. */
HV_INLINE hv_vec hv_vpolynomial(hv_vec z, const double *c, int count)
{
    const hv_vec square = hv_vmul(z, z);
    hv_vec chain[2] = {hv_vsplat(c[count - 1]), hv_vsplat(c[count - 2])};
    HV_UNROLL
    for (int i = 2; i < count; i++) chain[i % 2] = hv_vadd(hv_vmul(chain[i % 2], square), hv_vsplat(c[count - 1 - i]));
    return hv_vadd(chain[1 - count % 2], hv_vmul(chain[count % 2], z));
}

/* To the nearest whole number, for |x| < 2^51: adding 1.5 * 2^52 leaves no room for a fraction. */
HV_INLINE hv_vec hv_vround(hv_vec x)
{
    return hv_vsub(hv_vadd(x, hv_vsplat(6755399441055744.0)), hv_vsplat(6755399441055744.0));
}

/* 2^q, for whole q from -1022 to 1023. */
HV_INLINE hv_vec hv_vpower_of_two(hv_vec q) { return hv_vshift_up(hv_vadd(q, hv_vsplat(4503599627370496.0 + 1023))); }

/* Replaces the lanes of `result` that are not `served` with function(x). */
HV_OUTLINE hv_vec hv_vleave_to(double (*function)(double), hv_vec x, unsigned served, hv_vec result)
{
    double in[HV_LANES], out[HV_LANES];
    hv_vstore(in, x);
    hv_vstore(out, result);
    for (int lane = 0; lane < HV_LANES; lane++)
        if (!(served >> lane & 1)) out[lane] = function(in[lane]);
    return hv_vload(out);
}
{% for part in function_parts %}

{% include "c/formula/functions/" ~ part ~ ".c" %}
{% endfor %}
#endif
{% else %}
/* The formula calls no transcendental function. */
{% endif %}
