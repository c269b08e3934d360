{# The formula `f` on doubles, as hv_STEMformula(stats). #}
{% if f.stem %}
{% include "c/formula/model.c" %}

{% endif %}
/* What the features of the `{{ f.name }}` formula are made from. */
typedef struct hv_{{ f.stem }}stats {
{% for accumulator, meaning in f.accumulators.items() %}
    double {{ accumulator }}; /* {{ meaning }} */
{% endfor %}
} hv_{{ f.stem }}stats;
{% if f.c_features.outputs %}

/* Writes {{ "every feature" if f.training else "the features that the formula uses" }}. */
static inline void hv_{{ f.stem }}features(const hv_{{ f.stem }}stats *s, double *out)
{
{% for statement in f.c_features.statements %}
    {{ statement }}
{% endfor %}
{% for feature, value in f.c_features.outputs.items() %}
    out[{{ f.position[feature] }}] = {{ value }}; /* {{ feature }} */
{% endfor %}
}
{% endif %}

static inline double hv_{{ f.stem }}formula(const hv_{{ f.stem }}stats *s)
{
    double f[{{ f.feature_names | length }}] = {0};
{% if f.c_features.outputs %}
    hv_{{ f.stem }}features(s, f);
{% else %}
    (void)s;
{% endif %}
    return hv_{{ f.stem }}model(f);
}
