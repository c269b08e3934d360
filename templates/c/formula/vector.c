{# The formula `f` on vectors, as hv_STEMvformula(stats). It needs c/formula/lanes.c and functions.c. #}
{% if not f.own_stats %}
/* What the features of the `{{ f.name }}` formula are made from, for a different case in each lane. */
typedef struct hv_{{ f.stem }}stats {
{% for accumulator, meaning in f.accumulators.items() %}
    hv_vec {{ accumulator }}; /* {{ meaning }} */
{% endfor %}
} hv_{{ f.stem }}stats;

{% endif %}
/* Writes {{ "every feature" if f.training else "the features that the formula uses" }}. */
HV_INLINE void hv_{{ f.stem }}vfeatures(const hv_{{ f.stem }}stats *s, hv_vec *out)
{
{% for statement in f.vector_features.statements %}
    {{ statement }}
{% endfor %}
{% for feature, value in f.vector_features.outputs.items() %}
    out[{{ loop.index0 }}] = {{ value }}; /* {{ feature }} */
{% else %}
    (void)s, (void)out;
{% endfor %}
}

/* The raw value. It is NaN or infinite where the formula is undefined. */
HV_INLINE hv_vec hv_{{ f.stem }}vformula(const hv_{{ f.stem }}stats *s)
{
    hv_vec f[{{ f.vector_features.outputs | length or 1 }}];
    hv_{{ f.stem }}vfeatures(s, f);
{% for feature in f.vector_features.outputs %}
{% if feature in f.vector_formula.inputs %}
    const hv_vec {{ feature }} = f[{{ loop.index0 }}];
{% endif %}
{% endfor %}
{% for statement in f.vector_formula.statements %}
    {{ statement }}
{% endfor %}
    return y;
}
