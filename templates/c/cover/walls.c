/* ---- Neighbour features: how the points of a cell wall in the part of it that they leave uncovered ----
 *
 * Scale the cell to the unit cube, so that its points are at u. Each point faces the axis on which its u is largest,
 * and an axis's wall is the least sum of u among the points that face it, and at most 1. */

/* Fills in the statistics of the walls, and writes to `per_wall` the inverse of the distance over which the uncovered
 * part thins out on each axis. Returns the volume of a box at lo that no point enters. */
HV_OUTLINE double hv_find_walls(hv_block points, const double *lo, const double *hi, double *per_wall,
                                hv_uncovered_stats *s, size_t objectives)
{
    const size_t k = hv_axes(objectives);
    hv_vec wall[HV_AXES], inner[HV_AXES];
    double per_side[HV_AXES], volume = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        wall[j] = inner[j] = hv_vsplat(1);
        per_side[j] = 1 / hv_greater(hi[j] - lo[j], DBL_MIN);
    }
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec u[HV_AXES], largest = hv_vsplat(0), sum = largest;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            u[j] = hv_vmul(hv_vsub(hv_column(points, j, i), hv_vsplat(lo[j])), hv_vsplat(per_side[j]));
            largest = hv_vmax(largest, u[j]);
            sum = hv_vadd(sum, u[j]);
        }
        largest = hv_vchoose(hv_vmask(hv_lanes_within(i, points.count)), largest, hv_vsplat(HUGE_VAL));
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_mask faces = hv_vat_most(largest, u[j]);
            wall[j] = hv_vchoose(faces, hv_vmin(wall[j], sum), wall[j]);
            inner[j] = hv_vchoose(faces, hv_vmin(inner[j], largest), inner[j]);
        }
    }
    s->inner = s->walls = s->nearest_wall = 1;
    s->wall_sum = 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const double distance = hv_vleast(wall[j]), side = hv_vleast(inner[j]);
        s->inner *= side;
        s->walls *= distance;
        s->nearest_wall = hv_lesser(s->nearest_wall, distance);
        s->wall_sum += distance;
        per_wall[j] = 1 / hv_greater({{ WALL_SCALE }} * distance * (hi[j] - lo[j]), DBL_MIN);
        volume *= side * (hi[j] - lo[j]);
    }
    return volume;
}
{% set uncovered_uses = formulas.uncovered.uses %}
{% set bitten = "bites" in uncovered_uses or "largest_bite" in uncovered_uses or "unbitten" in uncovered_uses or "axis_unbitten" in uncovered_uses %}
{% if bitten %}

/* Fills in the statistics of the bites. A point's bite is the share that it would cover of a region which thins out
 * towards the walls. `volumes` holds what each point covers of the cell. */
HV_INLINE void hv_measure_bites(hv_block points, const double *lo, const double *volumes, double cell,
                                const double *per_wall, hv_uncovered_stats *s, size_t k)
{
    const hv_vec zero = hv_vsplat(0), one = hv_vsplat(1);
    hv_vec largest[HV_AXES], sum = zero, left = one;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) largest[j] = zero;
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec beyond[HV_AXES], farthest = zero, thinning = hv_vsplat(hv_greater(cell, DBL_MIN));
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            beyond[j] = hv_vmul(hv_vsub(hv_column(points, j, i), hv_vsplat(lo[j])), hv_vsplat(per_wall[j]));
            farthest = hv_vmax(farthest, beyond[j]);
            thinning = hv_vmul(thinning, hv_vadd(one, beyond[j]));
        }
        const hv_vec bite = hv_vdiv(hv_vload(volumes + i), thinning);
        sum = hv_vadd(sum, bite);
        left = hv_vmul(left, hv_vsub(one, bite));
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            largest[j] = hv_vmax(largest[j], hv_vchoose(hv_vat_most(farthest, beyond[j]), bite, zero));
    }
    double lanes[HV_LANES];
    hv_vstore(lanes, left);
    s->bites = hv_vsum(sum);
    s->largest_bite = 0;
    s->unbitten = s->axis_unbitten = 1;
    for (size_t lane = 0; lane < HV_LANES; lane++) s->unbitten *= lanes[lane];
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const double bite = hv_vmost(largest[j]);
        s->largest_bite = hv_greater(s->largest_bite, bite);
        s->axis_unbitten *= 1 - bite;
    }
}
{% endif %}

/* The model's estimate of what the points leave of the open cell, kept between the volume of the inner box, which it
 * writes, and the share `outer` that the pivot leaves. The walker's copy of the points may be overwritten. */
HV_OUTLINE double hv_estimate_uncovered(hv_walker *w, hv_block points, const double *corners, double outer,
                                        uint64_t seed, double *inner)
{
    const size_t k = hv_axes(w->job->k);
    const double *lo = corners, *hi = corners + k, cell = hv_volume(lo, hi, k);
    double per_wall[HV_AXES];
    hv_uncovered_stats s;
    memset(&s, 0, sizeof s);
    s.count = (double)points.count;
    s.objectives = (double)k;
    s.outer = outer;
    *inner = hv_find_walls(points, lo, hi, per_wall, &s, k);
{% if bitten %}
    hv_measure_bites(points, lo, w->clipped + k * w->stride, cell, per_wall, &s, k);
{% endif %}
{% if "rays" in uncovered_uses %}
    double hull[HV_AXES], *volumes = w->clipped + k * w->stride, *extra = volumes + w->stride;
    hv_stats cover;
    hv_bound_cell(points, hi, hi + k, volumes, extra, hull, &cover, k);
    s.rays = outer - hv_cast_rays(points, w->clipped, hi, hi + k, hull, extra, &cover, seed, k) / cell;
{% else %}
    (void)seed; /* this formula asks for no rays */
{% endif %}
{% if training == "uncovered" %}
    hv_export_cell(w->job, &s, corners);
{% endif %}
    const double estimate = cell * hv_lesser(outer, exp(hv_uncovered_formula(&s)));
    return hv_greater(estimate, *inner); /* which is also the answer to a NaN */
}
