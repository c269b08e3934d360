/* ---- Training: runs a candidate formula on each of k axes, so that a search need not compile it ---- */

static void hv_interpret(const hv_candidate *candidate, double (*features)[HV_ROW], double *values, size_t k)
{
    double stack[HV_MOST_OPERANDS][HV_ROW], (*top)[HV_ROW] = stack;
    const double *constant = candidate->constants;
    k = (hv_axes(k) + HV_LANES - 1) / HV_LANES * HV_LANES;
    for (const int32_t *step = candidate->steps; step < candidate->steps + candidate->length; step++) {
        switch (*step) {
        case HV_CONSTANT:
            for (size_t j = 0; j < k; j += HV_LANES) hv_vstore(*top + j, hv_vsplat(*constant));
            constant++;
            break;
{% for arity, expression in interpreted %}
        case HV_CONSTANT + {{ loop.index }}:
            top -= {{ arity }};
#pragma GCC unroll 1
            for (size_t j = 0; j < k; j++) top[0][j] = {{ expression }};
            break;
{% endfor %}
        default:
            for (size_t j = 0; j < k; j += HV_LANES) hv_vstore(*top + j, hv_vload(features[*step] + j));
        }
        top++;
    }
    memcpy(values, stack[0], k * sizeof *values);
}
