/* ---- Neighbour features: each point's chance of covering a location that nearer points have missed ----
 *
 * A random location in the cell is taken to have independent coordinates. A point's chance of covering it is then the
 * product over the axes of its chances of lying beyond the point. The point with the best chance is taken to miss, which
 * moves the location's distribution on each axis, and so on a few times (assumed-density filtering, Minka 2001). The
 * location *escapes* a point by an axis if that is the only one on which it does not lie beyond it. */

/* Fills in the statistics of the chances. `sides` has a column for each axis with the points' distances from hi, and
 * then one with their volumes. They are overwritten, each distance by the cell's side times the chance on that axis. */
HV_INLINE void hv_measure_chances(double *sides, size_t stride, size_t count, const double *lo, const double *hi,
                                  hv_uncovered_stats *s, size_t k)
{
    const hv_vec zero = hv_vsplat(0);
    const double per_cell = 1 / hv_greater(hv_volume(lo, hi, k), DBL_MIN);
    double *volumes = sides + k * stride, whole[HV_AXES + HV_LANES] = {0};
    double own[HV_AXES + HV_LANES] = {0}, others[HV_AXES + HV_LANES], by_axis[HV_AXES] = {0};
    hv_vec most = zero, sum = zero, squares = zero;
    for (size_t i = 0; i < count; i += HV_LANES) most = hv_vmax(most, hv_vload(volumes + i));
    for (size_t j = 0; j < k; j++) whole[j] = hi[j] - lo[j];
    s->missed = s->outer;
    for (int taken = 0; taken < {{ POINTS_TAKEN }}; taken++) {
        const double best = hv_vmost(most), chance = best * per_cell;
        const double miss = hv_greater(1 - chance, {{ LEAST_MISS }}), per_miss = 1 / miss;
        const size_t row = hv_place_of(volumes, best);
        double escapes = 0, escape_squares = 0;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) own[j] = sides[j * stride + row];
        for (size_t j = 0; j < k; j += HV_LANES) { /* the point's chance on all the other axes */
            const hv_vec all = hv_vmul(hv_vsplat(chance), hv_vload(whole + j));
            hv_vstore(others + j, hv_vmin(hv_vdiv(all, hv_vmax(hv_vload(own + j), hv_vsplat(DBL_MIN))), hv_vsplat(1)));
        }
        sides[row] = 0;
        most = zero;
        for (size_t i = 0; i < count; i += HV_LANES) {
            hv_vec volume = hv_vsplat(1);
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++) {
                const hv_vec before = hv_vload(sides + j * stride + i), both = hv_vmin(before, hv_vsplat(own[j]));
                const hv_vec after = hv_vmul(hv_vsub(before, hv_vmul(both, hv_vsplat(others[j]))), hv_vsplat(per_miss));
                hv_vstore(sides + j * stride + i, after);
                volume = hv_vmul(volume, after);
            }
            hv_vstore(volumes + i, volume);
            most = hv_vmax(most, volume);
        }
        for (size_t j = 0; j < k; j++) {
            const double escape = (others[j] - chance) * per_miss;
            by_axis[j] += escape;
            escapes += escape;
            escape_squares += escape * escape;
        }
        s->missed *= taken > 0 ? miss : 1;
        s->chances += chance;
        s->chance_squares += chance * chance;
        s->escapes += escapes;
        s->escape_pairs += escapes * escapes - escape_squares;
    }
    for (size_t i = 0; i < count; i += HV_LANES) {
        const hv_vec chance = hv_vmul(hv_vload(volumes + i), hv_vsplat(per_cell));
        sum = hv_vadd(sum, chance);
        squares = hv_vadd(squares, hv_vmul(chance, chance));
    }
    s->rest = hv_vsum(sum);
    s->rest_squares = hv_vsum(squares);
    s->next_chance = hv_vmost(most) * per_cell;
    for (size_t j = 0; j < k; j++) s->shared_escapes += by_axis[j] * by_axis[j];
}
