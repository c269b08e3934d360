{% set uncovered_uses = formulas.uncovered.uses %}
/* The model's estimate of what the points leave of the open cell, which is at most the share `outer` that the pivot
 * leaves. The walker's copy of the points is overwritten. */
HV_OUTLINE double hv_estimate_uncovered(hv_walker *w, hv_block points, const double *corners, double outer, uint64_t seed)
{
    const size_t k = hv_axes(w->job->k);
    const double *lo = corners, *hi = corners + k, cell = hv_volume(lo, hi, k);
    hv_uncovered_stats s;
    memset(&s, 0, sizeof s);
    s.count = (double)points.count;
    s.objectives = (double)k;
    s.outer = outer;
{% if "walls" in uncovered_uses %}
    double per_wall[HV_AXES];
    hv_find_walls(points, lo, hi, per_wall, &s.walls, k);
{% endif %}
{% if "rays" in uncovered_uses %}
    double hull[HV_AXES], *volumes = w->clipped + k * w->stride, *extra = volumes + w->stride;
    hv_stats cover;
    hv_bound_cell(points, hi, hi + k, volumes, extra, hull, &cover, k);
    s.rays = outer - hv_cast_rays(points, w->clipped, hi, hi + k, hull, extra, &cover, seed, k) / cell;
{% else %}
    (void)seed; /* this formula asks for no rays */
{% endif %}
{% if uses_chances %}
{% if "rays" not in uncovered_uses %}
    hv_write_sides(points, hi, w->clipped, k);
{% endif %}
    hv_measure_chances(w->clipped, w->stride, points.count, lo, hi, &s, k);
{% endif %}
{% if training == "uncovered" %}
    hv_export_cell(w->job, &s, corners);
{% endif %}
    const double share = exp(hv_uncovered_formula(&s));
    return cell * (share < outer ? share : outer); /* the latter is also the answer to a NaN */
}
