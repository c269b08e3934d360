/* ---- An estimate of each point's contribution, for searches under a cap ----
 *
 * Sampled passes about a point are averaged by their variances. In between, each point that comes or goes moves the
 * estimate by its bite, as judged from the point's walls, and adds to the variance. A newcomer that stays may
 * become a wall. Each takes O(n k) for the whole set. Walls that have gone are found again in the point's next pass.
 * A relative variance of 1 means that the estimate is void. */

/* Whether point i's contribution may be any amount above its estimate. */
HV_INLINE int hv_unbounded(hv_set *set, size_t i)
{
    return hv_field(set, HV_VARIANCE)[i] == 1 || hv_field(set, HV_OUTGROWN)[i] > 0;
}

/* Runs a sampled pass about point i, and merges it into the point's estimate. Returns its work. */
static double hv_sample_point(hv_set *set, size_t i, hv_walker *w, double samples)
{
    const hv_question q = hv_about_point(set, i, w);
    double *value = hv_field(set, HV_VALUE) + i, *variance = hv_field(set, HV_VARIANCE) + i;
    hv_sampled found;
    hv_sample(&q, samples, hv_unbounded(set, i) ? HUGE_VAL : *value, set->draws, &found);
    if (w->cancelled) return 0;
    const hv_estimate e = hv_record_bounds(set, i, w, found.estimate);
    const double prior = hv_unbounded(set, i) ? 1 : hv_prior_variance(*variance, e.value / *value, found.variance);
    const double gain = prior < 1 && !e.exact ? prior / (prior + found.variance) : 1;
    *value = hv_clamp(gain * e.value + (1 - gain) * *value, e.lower, e.upper);
    *variance = gain * found.variance;
    hv_field(set, HV_OUTGROWN)[i] = hv_field(set, HV_EXPOSURE)[i] = 0;
    hv_field(set, HV_DIFFICULTY)[i] = found.variance * (samples * samples);
    hv_field(set, HV_FORMER_VARIANCE)[i] = HUGE_VAL;
    for (size_t j = 0; j < hv_axes(set->k); j++) hv_field(set, HV_PER_WALL + j)[i] = {{ UPDATE_THINNING }} * found.per_wall[j];
    return found.work;
}

/* The bites that `point` takes of the vector of points at i, and which of their reaches it touches only on a face. */
HV_INLINE hv_mask hv_bites(hv_set *set, const double *point, size_t i, double *bites, size_t k)
{
    const hv_vec zero = hv_vsplat(0), one = hv_vsplat(1);
    hv_vec taken = one, whole = one, least = one;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const hv_vec own = hv_vload(hv_axis(set, j) + i), reach = hv_vload(hv_reach(set, j) + i);
        const hv_vec corner = hv_vmax(own, hv_vsplat(point[j])), side = hv_vsub(reach, corner);
        const hv_vec beyond = hv_vmul(hv_vsub(corner, own), hv_vload(hv_field(set, HV_PER_WALL + j) + i));
        least = hv_vmin(least, side);
        taken = hv_vmul(taken, side);
        whole = hv_vmul(whole, hv_vmul(hv_vsub(reach, own), hv_vadd(one, beyond)));
    }
    const hv_mask inside = hv_vless(zero, least);
    hv_vstore(bites, hv_vchoose(inside, hv_vdiv(taken, hv_vmax(whole, hv_vsplat(DBL_MIN))), zero));
    return hv_vunless(hv_vat_most(zero, least), inside);
}

/* The last point becomes a wall of each point to which it is nearer than the wall that it faces. */
HV_INLINE void hv_update_walls(hv_set *set, size_t k)
{
    const hv_vec zero = hv_vsplat(0), tiny = hv_vsplat(DBL_MIN);
    for (size_t i = 0; i < set->count; i += HV_LANES) {
        hv_vec side[HV_AXES], u[HV_AXES], largest = zero, sum = zero;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec own = hv_vload(hv_axis(set, j) + i), last = hv_vsplat(hv_axis(set, j)[set->count - 1]);
            side[j] = hv_vmax(hv_vsub(hv_vload(hv_reach(set, j) + i), own), tiny);
            u[j] = hv_vdiv(hv_vmax(hv_vsub(last, own), zero), side[j]);
            largest = hv_vmax(largest, u[j]);
            sum = hv_vadd(sum, u[j]);
        }
        const hv_mask near = hv_vboth(hv_vless(zero, sum), hv_vless(sum, hv_vsplat(1)));
        for (size_t j = 0; hv_vbits(near) && j < k; j++) {
            double *per_wall = hv_field(set, HV_PER_WALL + j) + i;
            const hv_vec wall = hv_vmax(hv_vmul(hv_vmul(hv_vsplat({{ WALL_SCALE }}), sum), side[j]), tiny);
            const hv_vec nearer = hv_vmax(hv_vload(per_wall), hv_vdiv(hv_vsplat({{ UPDATE_THINNING }}), wall));
            hv_update(per_wall, hv_vboth(near, hv_vat_most(largest, u[j])), nearer);
        }
    }
}

/* Most newcomers are the next to leave, so one counts as a wall only when another comes. */
static void hv_estimates_note_coming(hv_set *set, const double *point)
{
    double *value = hv_field(set, HV_VALUE), *variance = hv_field(set, HV_VARIANCE), bites[HV_LANES];
    if (set->newest) hv_update_walls(set, hv_axes(set->k));
    memcpy(hv_field(set, HV_FORMER_VALUE), value, set->count * sizeof *value);
    memcpy(hv_field(set, HV_FORMER_VARIANCE), variance, set->count * sizeof *variance);
    for (size_t i = 0; i < set->count; i += HV_LANES) {
        hv_bites(set, point, i, bites, hv_axes(set->k));
        for (size_t lane = 0; lane < HV_LANES; lane++) {
            hv_field(set, HV_EXPOSURE)[i + lane] += sqrt(bites[lane]);
            value[i + lane] *= 1 - hv_share_taken(bites[lane]);
            variance[i + lane] = hv_drifted_variance(variance[i + lane], bites[lane]);
        }
    }
}

/* A point that goes from a wall or from the face of a reach may open up any volume. If the newest point goes, those
 * that have had no pass since it came get their former estimates back. */
static void hv_estimates_note_going(hv_set *set, const double *point, int newest)
{
    double *value = hv_field(set, HV_VALUE), *variance = hv_field(set, HV_VARIANCE), bites[HV_LANES];
    for (size_t first = 0; first < set->count; first += HV_LANES) {
        const unsigned on_face = hv_vbits(hv_bites(set, point, first, bites, hv_axes(set->k)));
        for (size_t lane = 0, i = first; lane < HV_LANES; lane++, i++) {
            if (newest && hv_field(set, HV_FORMER_VARIANCE)[i] < HUGE_VAL) {
                value[i] = hv_field(set, HV_FORMER_VALUE)[i];
                variance[i] = hv_field(set, HV_FORMER_VARIANCE)[i];
            } else if (on_face >> lane & 1 || bites[lane] > {{ WALL_BITE }}) {
                hv_field(set, HV_OUTGROWN)[i] = 1;
            } else {
                value[i] *= 1 + {{ REGAINED }} * hv_share_taken(bites[lane]);
                variance[i] = hv_drifted_variance(variance[i], bites[lane]);
            }
        }
    }
}
