/* The raw value for one row of features. It is NaN or infinite where the formula is undefined. */
static inline double hv_{{ f.stem }}model(const double *f)
{
{% for feature in f.c_formula.inputs %}
    const double {{ feature }} = f[{{ f.position[feature] }}];
{% else %}
    (void)f;
{% endfor %}
{% for statement in f.c_formula.statements %}
    {{ statement }}
{% endfor %}
    return y;
}
