/* ---- The model's formula. ---- */
{% if "min" in operators %}

/* Unlike fmin, this keeps a NaN. */
static inline double hv_op_min(double a, double b) { return a < b || a != a ? a : b; }
{% endif %}
{% if "max" in operators %}

/* Unlike fmax, this keeps a NaN. */
static inline double hv_op_max(double a, double b) { return a > b || a != a ? a : b; }
{% endif %}

/* The raw value for one row of features. It is NaN or infinite where the formula is undefined. */
static inline double hv_model(const double *f)
{
{% for feature in c_formula.inputs %}
    const double {{ feature }} = f[{{ position[feature] }}];
{% else %}
    (void)f;
{% endfor %}
{% for statement in c_formula.statements %}
    {{ statement }}
{% endfor %}
    return y;
}

int hv_predict(const double *features, size_t rows, double *out)
{
    if (rows > 0 && (!features || !out)) return HV_ERROR_ARGUMENT;
    for (size_t row = 0; row < rows; row++) out[row] = hv_model(features + row * HV_FEATURES);
    return HV_OK;
}
{% if kind == "cover" %}

/* What the extractor knows about a cell at which the splitting stopped. */
typedef struct hv_stats {
{% for accumulator, meaning in accumulators.items() %}
    double {{ accumulator }}; /* {{ meaning }} */
{% endfor %}
} hv_stats;
{% if c_features.outputs %}

/* Writes {{ "every feature" if training else "the features that the formula uses" }}. */
static inline void hv_features(const hv_stats *s, double *out)
{
{% for statement in c_features.statements %}
    {{ statement }}
{% endfor %}
{% for feature, value in c_features.outputs.items() %}
    out[{{ position[feature] }}] = {{ value }}; /* {{ feature }} */
{% endfor %}
}
{% endif %}

static inline double hv_formula(const hv_stats *s)
{
    double f[HV_FEATURES] = {0};
{% if c_features.outputs %}
    hv_features(s, f);
{% else %}
    (void)s;
{% endif %}
    return hv_model(f);
}
{% endif %}
