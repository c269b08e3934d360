/* Asks the model where in its gap the cell's cover lies. One cell's answer may overshoot, since clamping it would
 * bias the sum; hv_total() keeps the sum within its bounds, whatever the formula. */
HV_OUTLINE double hv_ask_model(hv_walker *w, hv_block points, const double *corners, const double *hull, uint64_t seed,
                               hv_stats *s)
{
    const size_t k = hv_axes(w->job->k);
    const double *hi = corners + k, *pivot = corners + 2 * k;
    s->cell = hv_volume(corners, hi, k);
    s->active = s->sampled = 0;
    for (size_t j = 0; j < k; j++) s->active += hull[j] < pivot[j];
{% if "sampled" in uses %}
    s->sampled = hv_cast_rays(points, w->clipped, hi, pivot, hull, w->clipped + (k + 1) * w->stride, s, seed, k);
{% else %}
    (void)points, (void)seed; /* this formula asks for no rays */
{% endif %}
{% if training == "covered" %}
    hv_export_cell(w->job, s, corners);
{% endif %}
    const double t = hv_formula(s);
    return t == t ? hv_clamp(t, -{{ FORMULA_LIMIT }}, {{ FORMULA_LIMIT }}) : 0.5;
}

/* Adds the open cell to the tally and returns 1, if its bounds are close enough. They are widened by what the
 * subtractions may have lost, which matters where the points leave a tiny part of the cell. */
HV_OUTLINE int hv_stop(hv_walker *w, const hv_pass *pass, hv_block points, const double *corners, const hv_frame *frame,
                       hv_tally *tally)
{
    const size_t k = hv_axes(w->job->k);
    const double *hi = corners + k, *pivot = corners + 2 * k;
    double hull[HV_AXES], *volumes = w->clipped + k * w->stride;
    hv_stats s;
    hv_bound_cell(points, hi, pivot, volumes, volumes + w->stride, hull, &s, k);
    const double gap = s.high - s.low, slack = 16 * DBL_EPSILON * (s.pivot + s.boxes);
    if (!(gap + slack < pass->threshold)) return 0;

    s.depth = frame->depth;
    const double added =
        s.low + gap * (pass->bounds_only ? 0.5 : hv_ask_model(w, points, corners, hull, frame->seed, &s));
    if (pass->uncovered) {
        const double rest = hv_shell(hi, corners, pivot, k);
        tally->low += hv_greater(rest - s.high - slack, 0);
        tally->value += rest - added;
        tally->high += hv_greater(rest - s.low + slack, 0);
    } else {
        tally->low += s.pivot + s.low - slack;
        tally->value += s.pivot + added;
        tally->high += s.pivot + s.high + slack;
    }
    tally->noise += gap * gap;
    tally->stopped++;
    hv_charge(w, tally, k * (4 * points.count + 4 * HV_CELL_WORK));
    return 1;
}
