/* ---- The features and the formula again, for a different set of points in each lane ---- */

/* One objective, scaled to [0, 1]. */
typedef struct hv_column_stats {
    hv_vec shift, sum[4]; /* the sums of the first to fourth powers of (value - shift) */
    hv_vec quantile[3];   /* a quarter, a half and three quarters of the way */
} hv_column_stats;

typedef struct hv_stats {
    hv_vec share, bessel; /* 1 / n and 1 / (n - 1) */
    hv_column_stats column[HV_AXES];
} hv_stats;

/* What the features in use need of each objective: its sums, and a bit for each quantile. */
static const unsigned char hv_needs_sums[HV_AXES] = { {{- needs_sums | join(", ") -}} };
static const unsigned char hv_needs_quantiles[HV_AXES] = { {{- needs_quantiles | join(", ") -}} };

HV_INLINE void hv_vfeatures(const hv_stats *s, hv_vec *out)
{
{% for statement in vector_features.statements %}
    {{ statement }}
{% endfor %}
{% for feature, value in vector_features.outputs.items() %}
    out[{{ loop.index0 }}] = {{ value }}; /* {{ feature }} */
{% else %}
    (void)s, (void)out;
{% endfor %}
}

/* The hypervolume against (1.1, ..., 1.1) that the model gives, or 0 where it is undefined. */
HV_INLINE hv_vec hv_vmodel(const hv_stats *s)
{
    hv_vec f[{{ vector_features.outputs | length or 1 }}];
    hv_vfeatures(s, f);
{% for feature in vector_features.outputs %}
{% if feature in vector_formula.inputs %}
    const hv_vec {{ feature }} = f[{{ loop.index0 }}];
{% endif %}
{% endfor %}
{% for statement in vector_formula.statements %}
    {{ statement }}
{% endfor %}
    return hv_vchoose(hv_vat_most(hv_vabs(y), hv_vsplat(DBL_MAX)), y, hv_vsplat(0));
}
