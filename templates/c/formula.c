/* ---- The model's formula. ---- */
{% if "min" in operators %}

/* Unlike fmin, this keeps a NaN. */
static inline double hv_op_min(double a, double b) { return a < b || a != a ? a : b; }
{% endif %}
{% if "max" in operators %}

/* Unlike fmax, this keeps a NaN. */
static inline double hv_op_max(double a, double b) { return a > b || a != a ? a : b; }
{% endif %}

{% with f = main %}
{% include "c/formula/model.c" %}
{% endwith %}

int hv_predict(const double *features, size_t rows, double *out)
{
    if (rows > 0 && (!features || !out)) return HV_ERROR_ARGUMENT;
    if (!hv_arithmetic_is_ieee()) return HV_ERROR_ARITHMETIC;
    for (size_t row = 0; row < rows; row++) out[row] = hv_model(features + row * HV_FEATURES);
    return HV_OK;
}
