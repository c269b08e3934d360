{% for operator in libm %}
{% set arguments = ["x", "y"][:operator.arity] %}
{% if not loop.first %}

{% endif %}
/* libm's {{ operator.c }} in each lane. */
HV_INLINE hv_vec hv_v{{ operator.name }}(hv_vec {{ arguments | join(", hv_vec ") }})
{
    double {{ arguments | join("s[HV_LANES], ") }}s[HV_LANES];
{% for argument in arguments %}
    hv_vstore({{ argument }}s, {{ argument }});
{% endfor %}
    for (int lane = 0; lane < HV_LANES; lane++) xs[lane] = {{ operator.c }}({{ arguments | join("s[lane], ") }}s[lane]);
    return hv_vload(xs);
}
{% else %}
/* No formula calls a transcendental function. */
{% endfor %}
