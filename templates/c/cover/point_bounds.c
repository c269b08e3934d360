/* ---- Rigorous bounds on each point's contribution, kept valid as points come and go ---- */

/* Whether point i's contribution is known exactly. */
HV_INLINE int hv_known(hv_set *set, size_t i)
{
    return hv_field(set, HV_LOWER)[i] * hv_field(set, HV_RETAINED)[i] == hv_field(set, HV_UPPER)[i];
}

/* Records what the walker's last pass found about point i, and returns it. Old bounds that are tighter stay. */
static hv_estimate hv_record_bounds(hv_set *set, size_t i, const hv_walker *w, hv_estimate found)
{
    const hv_estimate e =
        hv_tightened(found, hv_field(set, HV_LOWER)[i] * hv_field(set, HV_RETAINED)[i], hv_field(set, HV_UPPER)[i]);
    for (size_t j = 0; j < hv_axes(set->k); j++) hv_reach(set, j)[i] = w->root_hi[j];
    hv_field(set, HV_LOWER)[i] = e.lower;
    hv_field(set, HV_UPPER)[i] = e.upper;
    hv_field(set, HV_RETAINED)[i] = 1;
    return e;
}

/* The same for a pass at this threshold, from which the next one's follows. */
static void hv_record_pass(hv_set *set, size_t i, const hv_walker *w, const hv_tally *tally, double threshold)
{
    const hv_estimate e = hv_record_bounds(set, i, w, hv_total(tally));
    hv_field(set, HV_NEXT_THRESHOLD)[i] = hv_next_threshold(threshold, tally->high - tally->low);
    hv_field(set, HV_RETRY_THRESHOLD)[i] = threshold > 0 ? hv_retry_threshold(threshold) : HUGE_VAL;
    if (!set->estimating) return;
    hv_field(set, HV_VALUE)[i] = hv_clamp(hv_field(set, HV_VALUE)[i], e.lower, e.upper);
    if (!e.exact) return;
    hv_field(set, HV_VARIANCE)[i] = hv_field(set, HV_OUTGROWN)[i] = 0;
    hv_field(set, HV_FORMER_VARIANCE)[i] = HUGE_VAL;
}

HV_INLINE void hv_update(double *column, hv_mask where, hv_vec value)
{
    hv_vstore(column, hv_vchoose(where, value, hv_vload(column)));
}

/* What a point covers alone is closed downwards in its box, and what a newcomer covers is closed upwards. So the
 * newcomer takes no larger a share of the first than of the box (Harris 1960). That share goes into HV_RETAINED,
 * and into the lower bounds only when the next point comes, since most newcomers are the next to leave. */
static void hv_note_coming(hv_set *set, const double *point)
{
    const size_t k = hv_axes(set->k), n = set->count, stride = set->stride;
    double *const reaches = hv_reach(set, 0), *const fields = hv_field(set, 0);
    const hv_vec one = hv_vsplat(1);
    for (size_t i = 0; i < n; i += HV_LANES) {
        const hv_vec retained = hv_vload(fields + HV_RETAINED * stride + i);
        const hv_mask pending = hv_vless(retained, one);
        hv_mask touched = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            touched = hv_vboth(touched, hv_vless(hv_vsplat(point[j]), hv_vload(reaches + j * stride + i)));
        if (!hv_vbits(hv_veither(touched, pending))) continue;
        hv_vstore(fields + HV_LOWER * stride + i, hv_vmul(hv_vload(fields + HV_LOWER * stride + i), retained));
        hv_vec taken = one, whole = one;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec p = hv_vload(hv_axis(set, j) + i), reach = hv_vload(reaches + j * stride + i);
            taken = hv_vmul(taken, hv_vsub(reach, hv_vmax(p, hv_vsplat(point[j]))));
            whole = hv_vmul(whole, hv_vsub(reach, p));
        }
        const hv_vec share = hv_vdiv(hv_vadd(taken, hv_vsplat(DBL_MIN)), hv_vmax(whole, hv_vsplat(DBL_MIN)));
        const hv_vec left = hv_vmax(hv_vsub(hv_vsplat(1 - 128 * DBL_EPSILON), share), hv_vsplat(0));
        hv_vstore(fields + HV_RETAINED * stride + i, hv_vchoose(touched, left, one));
        hv_update(fields + HV_NEXT_THRESHOLD * stride + i, touched, hv_vload(fields + HV_RETRY_THRESHOLD * stride + i));
    }
}

/* A point's going only raises the others' contributions, and only if it touched their reach. */
static void hv_note_going(hv_set *set, const double *point, int newest)
{
    const size_t k = hv_axes(set->k), n = set->count, stride = set->stride;
    double *const reaches = hv_reach(set, 0), *const fields = hv_field(set, 0);
    for (size_t i = 0; i < n; i += HV_LANES) {
        hv_mask touched = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            touched = hv_vboth(touched, hv_vat_most(hv_vsplat(point[j]), hv_vload(reaches + j * stride + i)));
        if (!hv_vbits(touched)) continue;
        hv_update(fields + HV_UPPER * stride + i, touched, hv_vsplat(HUGE_VAL));
        hv_update(fields + HV_NEXT_THRESHOLD * stride + i, touched, hv_vload(fields + HV_RETRY_THRESHOLD * stride + i));
        if (newest) hv_vstore(fields + HV_RETAINED * stride + i, hv_vsplat(1));
    }
}
