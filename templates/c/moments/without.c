/* ---- The statistics of all the points, and of all but one in constant time (Sandoval et al. 2022) ---- */

/* A quantile of the whole column. Without one point it takes one of three values, by whether that point is
 * at most cut[0], at most cut[1], or greater. */
typedef struct hv_window {
    double all, cut[2], without[3];
} hv_window;

typedef struct hv_windows {
    hv_window of[HV_AXES][3];
} hv_windows;

HV_INLINE double hv_between(double a, double b, double share) { return a + share * (b - a); }

/* Hazen's rule: the quantile q of n values lies at n q - 1/2 in their order, counting from 0. */
HV_INLINE double hv_quantile_place(size_t n, size_t quantile)
{
    return n > 1 ? (double)n * 0.25 * (double)(quantile + 1) - 0.5 : 0;
}

/* Makes the sorted columns right, at least at the three places that each quantile reads. */
static int hv_order_columns(hv_set *set, hv_job *job)
{
    const size_t n = set->count;
    for (size_t j = 0; j < HV_AXES && !set->sorted; j++) {
        const double *given = hv_values(set, j, HV_GIVEN);
        double *sorted = hv_values(set, j, HV_SORTED);
        int picked = !set->queried;
        if (hv_spend(job, 16.0 * (double)n)) return HV_ERROR_CANCELLED;
        for (size_t q = 0; q < 3 && picked; q++) {
            const size_t first = (size_t)hv_quantile_place(n - 1, q);
            if (hv_needs_quantiles[j] >> q & 1)
                picked = hv_pick_values(given, n, first, first + 3 < n ? first + 3 : n, sorted, job);
        }
        if (hv_needs_quantiles[j] && !picked) hv_sort_values(given, n, sorted, job);
    }
    set->sorted = set->queried;
    set->queried = 1;
    return HV_OK;
}

static int hv_open_windows(hv_set *set, hv_windows *windows, hv_job *job)
{
    const size_t n = set->count;
    if (hv_order_columns(set, job)) return HV_ERROR_CANCELLED;
    for (size_t j = 0; j < HV_AXES; j++)
        for (size_t q = 0; q < 3; q++) {
            if (!(hv_needs_quantiles[j] >> q & 1)) continue;
            const double place = hv_quantile_place(n - 1, q), floor_of_place = (double)(size_t)place;
            const double share = place - floor_of_place, share_of_all = hv_quantile_place(n, q) - floor_of_place;
            double x[3];
            for (size_t i = 0, at = (size_t)place; i < 3; i++, at++)
                x[i] = hv_scale(&set->column[j], hv_values(set, j, HV_SORTED)[at < n ? at : n - 1]);
            const hv_window window = {
                share_of_all < 1 ? hv_between(x[0], x[1], share_of_all) : hv_between(x[1], x[2], share_of_all - 1),
                {x[0], x[1]},
                {hv_between(x[1], x[2], share), hv_between(x[0], x[2], share), hv_between(x[0], x[1], share)}};
            windows->of[j][q] = window;
        }
    return HV_OK;
}

HV_INLINE void hv_put_sums(hv_column_stats *s, const hv_sums *sums, hv_mask lanes)
{
    s->shift = hv_vchoose(lanes, hv_vsplat(sums->shift), s->shift);
    HV_UNROLL
    for (size_t p = 0; p < 4; p++) s->sum[p] = hv_vchoose(lanes, hv_vsplat(sums->sum[p]), s->sum[p]);
}

/* Each lane describes the set without one of the rows from `first` on; with `whole`, the set as it is. */
HV_INLINE void hv_describe(const hv_set *set, const hv_windows *windows, size_t first, int whole, hv_stats *stats)
{
    const double n = (double)(set->count - !whole);
    stats->share = hv_vsplat(1 / n);
    stats->bessel = hv_vsplat(1 / (n - 1));
    HV_EACH_AXIS
    for (size_t j = 0; j < HV_AXES; j++) {
        const hv_column *c = &set->column[j];
        const double *scaled = hv_values(set, j, HV_SCALED);
        const hv_vec x = hv_vload(scaled + first);
        hv_column_stats *s = &stats->column[j];
        HV_UNROLL
        for (size_t q = 0; q < 3; q++) {
            if (!(hv_needs_quantiles[j] >> q & 1)) continue;
            const hv_window *w = &windows->of[j][q];
            const hv_vec upper =
                hv_vchoose(hv_vat_most(x, hv_vsplat(w->cut[1])), hv_vsplat(w->without[1]), hv_vsplat(w->without[2]));
            s->quantile[q] = whole ? hv_vsplat(w->all)
                                   : hv_vchoose(hv_vat_most(x, hv_vsplat(w->cut[0])), hv_vsplat(w->without[0]), upper);
        }
        if (!hv_needs_sums[j]) continue;
        s->shift = hv_vsplat(c->sums.shift);
        const hv_vec d = whole ? hv_vsplat(0) : hv_vsub(x, s->shift), square = hv_vmul(d, d);
        s->sum[0] = hv_vsub(hv_vsplat(c->sums.sum[0]), d);
        s->sum[1] = hv_vsub(hv_vsplat(c->sums.sum[1]), square);
        s->sum[2] = hv_vsub(hv_vsplat(c->sums.sum[2]), hv_vmul(square, d));
        s->sum[3] = hv_vsub(hv_vsplat(c->sums.sum[3]), hv_vmul(square, square));
        /* Only an end of the column can take nearly all of a sum with it. The rest is then summed afresh. */
        for (size_t end = 0; end < 2 && !whole; end++) {
            if (c->ends[end] - first >= HV_LANES) continue;
            const hv_sums rest = hv_sum_powers(scaled, set->count, c->ends[end]);
            hv_put_sums(s, &rest, hv_vmask(1u << (c->ends[end] - first)));
        }
    }
}

/* The model's value for each lane of hv_describe(). One body serves both cases, so that they round alike. */
HV_OUTLINE hv_vec hv_evaluate(const hv_set *set, const hv_windows *windows, size_t first, int whole)
{
    hv_stats stats;
    hv_describe(set, windows, first, whole, &stats);
    return hv_vmodel(&stats);
}
