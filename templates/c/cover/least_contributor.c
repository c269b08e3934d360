/* ---- The least contributor: keep refining whichever point has the lowest lower bound, until none can match it ---- */

typedef struct hv_race {
    hv_set *set;
    hv_walker **workers;
    int direct;
    double left;  /* of the budget */
    double *best; /* the least exact contribution that each worker has found */
    const double *spared; /* as in the job */
} hv_race;

HV_INLINE int hv_is_spared(const hv_race *race, size_t i) { return race->spared && race->spared[i] > 0; }

/* Contributions within this relative distance of the least are equal, and the last of them goes. */
static const double hv_tie = 1e-12;
/* The model's likely error, over the root of the sum of the squared gaps. */
static const double hv_likely_error = 0.15;
/* When the budget runs out, estimates are raised by this share of their error. */
static const double hv_caution = 0.25;
/* Each pass about a point has this many times a lower threshold or, after a change nearby, a higher one. */
static const double hv_fall = 8, hv_relax = 1.25;

/* Records a pass at this threshold about point i. Old bounds that are tighter stay. */
static void hv_learn(hv_set *set, size_t i, const hv_walker *w, const hv_tally *tally, double threshold)
{
    const hv_estimate e = hv_total(tally);
    double low = e.lower, high = e.upper;
    if (!e.exact) {
        low = hv_greater(low, hv_fact(set, HV_LOW)[i] * hv_fact(set, HV_KEPT)[i]);
        high = hv_greater(hv_lesser(high, hv_fact(set, HV_HIGH)[i]), nextafter(low, HUGE_VAL));
    }
    /* The errors of many cells partly cancel, but a typical one may be off by its whole gap. */
    const double spread =
        tally->noise > 0 ? hv_likely_error * sqrt(tally->noise) + 0.75 * tally->noise / (tally->high - tally->low) : 0;
    const double value = hv_clamp(e.value, low, high);
    for (size_t j = 0; j < hv_axes(set->k); j++) hv_reach(set, j)[i] = w->root_hi[j];
    hv_fact(set, HV_LOW)[i] = low;
    hv_fact(set, HV_HIGH)[i] = high;
    hv_fact(set, HV_LIKELY_LOW)[i] = hv_greater(value - spread, low);
    hv_fact(set, HV_LIKELY_HIGH)[i] = hv_lesser(value + spread, high);
    hv_fact(set, HV_VALUE)[i] = hv_lesser(value + spread * hv_caution, high);
    hv_fact(set, HV_KEPT)[i] = 1;
    hv_fact(set, HV_NEXT)[i] = hv_lesser(threshold, tally->high - tally->low) / hv_fall;
    hv_fact(set, HV_AGAIN)[i] = threshold > 0 ? hv_relax * threshold : HUGE_VAL;
}

HV_INLINE int hv_known(hv_set *set, size_t i)
{
    return hv_fact(set, HV_LOW)[i] * hv_fact(set, HV_KEPT)[i] == hv_fact(set, HV_HIGH)[i];
}

/* An exact pass about point i that gives up once the point is well clear of the best that this worker has seen.
 * A glance gives up at the first lower bound, which serves to put the points in order. */
static void hv_try_exactly(hv_race *race, size_t i, size_t worker, int glance)
{
    hv_question q = hv_about_point(race->set, i, race->workers[worker]);
    q.any_cells = 1;
    q.enough = glance ? -1 : race->best[worker] * (q.walker->job->selecting ? 4 : 1 + 2 * hv_tie);
    const hv_tally tally = hv_run_pass(&q, 0, HUGE_VAL, 0);
    if (q.walker->cancelled) return;
    if (!tally.stopped && !hv_is_spared(race, i)) race->best[worker] = hv_lesser(race->best[worker], tally.sure);
    hv_learn(race->set, i, q.walker, &tally, HUGE_VAL);
}

/* The first look at a point always runs, and costs the budget nothing. */
static void hv_first_look(void *context, size_t worker, size_t index)
{
    hv_race *race = (hv_race *)context;
    const size_t i = race->set->count - 1 - index;
    if (race->direct) {
        const hv_job *job = race->workers[worker]->job; /* threads share the first looks, but not what follows glances */
        hv_try_exactly(race, i, worker, hv_axes(job->k) > 6 && race->set->unknown > 1 && job->threads == 1);
        return;
    }
    hv_question q = hv_about_point(race->set, i, race->workers[worker]);
    q.bounds_only = race->left == HUGE_VAL;
    const hv_tally tally = hv_run_pass(&q, HUGE_VAL, HUGE_VAL, 0);
    if (!q.walker->cancelled) hv_learn(race->set, i, q.walker, &tally, HUGE_VAL);
}

/* One more pass about point i. Returns 0 if it did not fit, and then its next attempt will be a coarser one. */
static int hv_refine(hv_race *race, size_t i)
{
    hv_set *set = race->set;
    if (race->direct) {
        hv_try_exactly(race, i, 0, 0);
        return !race->workers[0]->cancelled;
    }
    hv_question q = hv_about_point(set, i, race->workers[0]);
    const double threshold = hv_fact(set, HV_NEXT)[i];
    q.workers = race->workers;
    q.bounds_only = race->left == HUGE_VAL;
    q.any_cells = q.bounds_only && q.walker->job->tolerance == 0;
    const hv_tally tally =
        hv_run_pass(&q, threshold, race->left, threshold > 0 ? 100 * hv_fact(set, HV_LOW)[i] / threshold : 0);
    if (q.walker->cancelled) return 0;
    if ((race->left -= tally.work) < 0) {
        hv_fact(set, HV_NEXT)[i] = hv_fact(set, HV_AGAIN)[i] *= 2;
        return 0;
    }
    hv_learn(set, i, q.walker, &tally, threshold);
    return 1;
}

/* A vector of lower bounds from this column, as they stand now. Spared points count as infinite. */
HV_INLINE hv_vec hv_lower_bounds(const hv_race *race, size_t fact, size_t i)
{
    const hv_vec low = hv_vmul(hv_vload(hv_fact(race->set, fact) + i), hv_vload(hv_fact(race->set, HV_KEPT) + i));
    return race->spared ? hv_vadd(low, hv_vload(race->spared + i)) : low;
}

static double hv_lowest(const hv_race *race, size_t fact)
{
    hv_vec least = hv_vsplat(HUGE_VAL);
    for (size_t i = 0; i < race->set->count; i += HV_LANES) least = hv_vmin(least, hv_lower_bounds(race, fact, i));
    return hv_vleast(least);
}

/* The last point but `skip` whose lower bound in that column is at most `bar`; SIZE_MAX if there is none. */
static size_t hv_last_within(const hv_race *race, size_t fact, double bar, size_t skip)
{
    const hv_block others = {NULL, 0, race->set->count, skip};
    for (size_t end = (others.count + HV_LANES - 1) / HV_LANES * HV_LANES; end > 0; end -= HV_LANES) {
        const size_t i = end - HV_LANES;
        const unsigned bits = hv_vbits(hv_vat_most(hv_lower_bounds(race, fact, i), hv_vsplat(bar)));
        if (bits && hv_without_skipped(others, i, bits)) return i + hv_top_bit(hv_without_skipped(others, i, bits));
    }
    return SIZE_MAX;
}

/* Races on the bounds in columns `low` and `low + 1`. Returns the winner, or SIZE_MAX if the budget ran out. */
static size_t hv_run_race(hv_race *race, size_t low, double tolerance)
{
    hv_set *set = race->set;
    for (;;) {
        size_t leader = hv_last_within(race, low, hv_lowest(race, low), SIZE_MAX);
        const double high = hv_fact(set, low + 1)[leader];
        if (high < HUGE_VAL) {
            const size_t rival =
                hv_last_within(race, low, tolerance > 0 ? high / (1 + tolerance) : high * (1 + hv_tie), leader);
            if (rival == SIZE_MAX) return leader;
            if (hv_known(set, leader)) {
                if (rival < leader) return leader;
                if (hv_known(set, leader = rival)) return rival;
            }
        }
        if (!hv_refine(race, leader)) return SIZE_MAX;
    }
}

/* The last point with the least HV_VALUE, which leans upwards so that a noisy estimate does not win by luck. */
static size_t hv_favourite(const hv_race *race)
{
    const double *value = hv_fact(race->set, HV_VALUE);
    double least = HUGE_VAL;
    for (size_t i = 0; i < race->set->count; i++)
        if (!hv_is_spared(race, i)) least = hv_lesser(least, value[i]);
    size_t i = race->set->count - 1;
    while (i > 0 && (value[i] > least * (1 + hv_tie) || hv_is_spared(race, i))) i--;
    return i;
}

/* With a cap, a first race on the model's likely bounds finds the favourite, and what budget is left goes to the
 * proof, which also catches the model's mistakes. */
static void hv_find_least(hv_race *race, hv_job *job, hv_choice *out)
{
    const double tolerance = race->direct ? 0 : job->tolerance;
    if (race->left < HUGE_VAL) hv_run_race(race, HV_LIKELY_LOW, tolerance);
    const size_t winner = race->left >= 0 && !job->cancelled ? hv_run_race(race, HV_LOW, tolerance) : SIZE_MAX;
    out->proven = winner != SIZE_MAX;
    out->index = out->proven ? winner : hv_favourite(race);
}
