/* ---- The least contributor: keep raising the lowest lower bound, until no point can match the best ---- */

typedef struct hv_least_search {
    hv_set *set;
    hv_walker **workers;
    const double *spared; /* as in the job */
    int direct;           /* every pass tries for the exact contribution */
    double left;          /* of the budget */
    double *best;         /* the least exact contribution that each worker has found */
    const hv_index *index; /* NULL if the set is scanned whole */
} hv_least_search;

/* The points that get a pass next, which threads may share, in rising order of their keys. */
typedef struct hv_round {
    hv_least_search *search;
    size_t count, points[HV_ROUND_POINTS];
    double keys[HV_ROUND_POINTS], samples[HV_ROUND_POINTS], work[HV_ROUND_POINTS];
} hv_round;

HV_INLINE int hv_is_spared(const hv_least_search *search, size_t i) { return search->spared && search->spared[i] > 0; }

/* Gives point i a place in the round if its key is among the lowest. Among equals the earlier offer wins. */
HV_INLINE void hv_offer(hv_round *round, size_t i, double key)
{
    if (round->count == HV_ROUND_POINTS && key >= round->keys[HV_ROUND_POINTS - 1]) return;
    size_t at = round->count < HV_ROUND_POINTS ? round->count++ : (size_t)HV_ROUND_POINTS - 1;
    for (; at > 0 && round->keys[at - 1] > key; at--) {
        round->keys[at] = round->keys[at - 1];
        round->points[at] = round->points[at - 1];
    }
    round->keys[at] = key;
    round->points[at] = i;
}

/* An exact pass about point i that gives up once the point is well clear of the best that this worker has seen. With
 * `first_bound` it gives up at its first lower bound, which serves to put the points in order. */
static void hv_try_exactly(hv_least_search *search, size_t i, size_t worker, int first_bound)
{
    hv_question q = hv_about_point(search->set, i, search->workers[worker]);
    q.any_cells = 1;
    if (search->index) hv_keep_neighbours(&q, search->index, search->set->count);
    q.enough = first_bound ? -1 : search->best[worker] * (q.walker->job->selecting ? 4 : 1 + 2 * hv_tie);
    const hv_tally tally = hv_run_pass(&q, 0, HUGE_VAL, 0);
    if (q.walker->cancelled) return;
    if (tally.stopped == 0 && !hv_is_spared(search, i))
        search->best[worker] = hv_lesser(search->best[worker], tally.sure);
    hv_record_pass(search->set, i, q.walker, &tally, HUGE_VAL);
}

/* A pass about point i at its next threshold, for bounds alone. Returns its work. If that is over the cap, the point's
 * next attempt will be a coarser one. With `workers`, a long pass is shared among them. */
static double hv_narrow_bounds(hv_set *set, size_t i, hv_walker *w, hv_walker **workers, double cap)
{
    hv_question q = hv_about_point(set, i, w);
    const double threshold = hv_field(set, HV_NEXT_THRESHOLD)[i];
    q.workers = workers;
    q.bounds_only = 1;
    q.any_cells = workers && w->job->tolerance == 0;
    const hv_tally tally = hv_run_pass(&q, threshold, cap, threshold > 0 ? 100 * hv_field(set, HV_LOWER)[i] / threshold : 0);
    if (tally.work > cap)
        hv_field(set, HV_NEXT_THRESHOLD)[i] = hv_field(set, HV_RETRY_THRESHOLD)[i] *= 2;
    else if (!w->cancelled)
        hv_record_pass(set, i, w, &tally, threshold);
    return tally.work;
}

/* The first look at a point always runs, and costs the budget nothing. */
static void hv_first_look(void *context, size_t worker, size_t index)
{
    hv_least_search *search = (hv_least_search *)context;
    hv_set *set = search->set;
    hv_walker *w = search->workers[worker];
    const size_t i = search->index && set->unknown == set->count ? hv_tree_row(&search->index->tree, index) : set->count - 1 - index;
    if (w->cancelled) return;
{% if estimates %}
    if (set->estimating)
        hv_sample_point(set, i, w, {{ FIRST_SAMPLES }});
    else if (search->direct) /* threads share the first looks, but not the passes that follow mere bounds */
        hv_try_exactly(search, i, worker, hv_axes(set->k) > {{ DIRECT_AXES }} && set->unknown > 1 && w->job->threads == 1);
    else if (!hv_known(set, i))
        hv_narrow_bounds(set, i, w, NULL, HUGE_VAL);
{% else %}
    hv_try_exactly(search, i, worker, 0);
{% endif %}
}

/* A vector of the lower bounds as they stand now. Spared points count as infinite. */
HV_INLINE hv_vec hv_lower_bounds(const hv_least_search *search, size_t i)
{
    hv_set *set = search->set;
    const hv_vec lower = hv_vmul(hv_vload(hv_field(set, HV_LOWER) + i), hv_vload(hv_field(set, HV_RETAINED) + i));
    return search->spared ? hv_vadd(lower, hv_vload(search->spared + i)) : lower;
}

static double hv_lowest_bound(const hv_least_search *search)
{
    hv_vec least = hv_vsplat(HUGE_VAL);
    for (size_t i = 0; i < search->set->count; i += HV_LANES) least = hv_vmin(least, hv_lower_bounds(search, i));
    return hv_vleast(least);
}

/* The last point but `skip` whose lower bound is at most `bar`; SIZE_MAX if there is none. */
static size_t hv_last_within(const hv_least_search *search, double bar, size_t skip)
{
    const hv_block others = {NULL, 0, search->set->count, skip};
    for (size_t end = (others.count + HV_LANES - 1) / HV_LANES * HV_LANES; end > 0; end -= HV_LANES) {
        const size_t i = end - HV_LANES;
        const unsigned bits = hv_vbits(hv_vat_most(hv_lower_bounds(search, i), hv_vsplat(bar)));
        if (bits && hv_without_skipped(others, i, bits)) return i + hv_top_bit(hv_without_skipped(others, i, bits));
    }
    return SIZE_MAX;
}

static void hv_narrow_in_round(void *context, size_t worker, size_t place)
{
    hv_round *round = (hv_round *)context;
    const hv_least_search *search = round->search;
    round->work[place] = hv_narrow_bounds(search->set, round->points[place], search->workers[worker], NULL,
                                          search->left / (double)round->count);
}

/* Under a cap, narrows the bounds of the leader, and of the lowest others that a proof of the favourite would have to
 * raise. That is the point with the least estimate. Returns 0 if a pass did not fit its share of the budget. */
static int hv_narrow_round(hv_least_search *search, size_t leader, hv_job *job)
{
    hv_set *set = search->set;
    const double *value = hv_field(set, HV_VALUE);
    size_t favourite = leader;
    for (size_t i = 0; i < set->count; i++)
        if (!hv_is_spared(search, i) && value[i] <= value[favourite]) favourite = i;
    hv_round round = {search, 1, {leader}, {-1}, {0}, {0}};
    for (size_t i = 0; i < set->count; i++) {
        const double lower = hv_field(set, HV_LOWER)[i] * hv_field(set, HV_RETAINED)[i];
        if (i == leader || i == favourite || hv_is_spared(search, i) || hv_known(set, i)) continue;
        if (lower * (1 + job->tolerance) <= value[favourite]) hv_offer(&round, i, lower);
    }
    hv_run_tasks(job, round.count, 0, hv_narrow_in_round, &round);
    const double share = search->left / (double)round.count;
    int fits = !job->cancelled;
    for (size_t place = 0; place < round.count; place++) {
        fits &= round.work[place] <= share;
        search->left -= round.work[place];
    }
    return fits;
}

/* Returns the point that the bounds prove to be the least, or SIZE_MAX if the budget runs out. The leader is the point
 * with the lowest lower bound. */
static size_t hv_prove_least(hv_least_search *search, hv_job *job)
{
    hv_set *set = search->set;
    const double tolerance = search->direct ? 0 : job->tolerance;
    while (!job->cancelled) {
        size_t leader = hv_last_within(search, hv_lowest_bound(search), SIZE_MAX);
        const double upper = hv_field(set, HV_UPPER)[leader];
        if (upper < HUGE_VAL) {
            const size_t rival =
                hv_last_within(search, tolerance > 0 ? upper / (1 + tolerance) : upper * (1 + hv_tie), leader);
            if (rival == SIZE_MAX) return leader;
            if (hv_known(set, leader)) {
                if (rival < leader) return leader;
                if (hv_known(set, leader = rival)) return rival;
            }
        }
        if (search->direct)
            hv_try_exactly(search, leader, 0, 0);
        else if (!set->estimating)
            hv_narrow_bounds(set, leader, search->workers[0], search->workers, HUGE_VAL);
        else if (!hv_narrow_round(search, leader, job))
            break;
    }
    return SIZE_MAX;
}
