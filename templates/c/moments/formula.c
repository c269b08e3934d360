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

{% with f = main %}
{% include "c/formula/vector.c" %}
{% endwith %}

/* The hypervolume on that scale that the model gives, or 0 where it is undefined. */
HV_INLINE hv_vec hv_vmodel(const hv_stats *s)
{
    const hv_vec y = hv_vformula(s);
    return hv_vchoose(hv_vat_most(hv_vabs(y), hv_vsplat(DBL_MAX)), y, hv_vsplat(0));
}
