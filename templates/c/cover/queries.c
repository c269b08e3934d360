/* ---- The set's three questions ---- */

static size_t hv_walking_scratch(size_t n, size_t k, size_t threads)
{
    return threads * hv_walker_scratch(n, k) + hv_shared_pass_scratch(k);
}

static size_t hv_set_scratch(size_t n, size_t k, size_t threads)
{
{% if only_sweeps %}
    (void)k, (void)threads;
    return hv_sweep_scratch(n);
{% else %}
    const size_t sweeping = k <= 3 ? hv_sweep_scratch(n) : 0, slicing = hv_slices_scratch(n, k, threads);
    const size_t searching = hv_index_scratch(n, k, threads), whole = sweeping > slicing ? sweeping : slicing;
    /* hv_thinning_scratch() is also room enough for a pair of bounds for each point. */
    const size_t most = hv_thinning_scratch(n) + hv_walking_scratch(n, k, threads) + (searching > whole ? searching : whole);
    return most > hv_chain_scratch(n) ? most : hv_chain_scratch(n);
{% endif %}
}

/* Bytes that hv_set_hypervolume() takes from the job, for a set that has just been loaded. */
static size_t hv_volume_scratch(size_t n, size_t k, size_t threads)
{
    if (k <= 2) return hv_aligned(n * sizeof(hv_item)) + hv_sort_scratch(n);
{% if estimates %}
    return k == 3 ? hv_sweep_scratch(n) : hv_walking_scratch(n, k, threads) + hv_slices_scratch(n, k, threads);
{% else %}
    (void)threads;
    return hv_sweep_scratch(n);
{% endif %}
}

/* Releases the scratch that was taken since `mark`, and gives the query's status. */
static int hv_finish(hv_job *job, unsigned char *mark, const hv_walker *first)
{
    if (first) job->unchecked = first->unchecked;
    job->unused = mark;
    return job->cancelled ? HV_ERROR_CANCELLED : HV_OK;
}

/* Back into the caller's units. */
HV_INLINE int hv_unscale(const hv_set *set, hv_estimate *e)
{
    if (set->exponent == 0) return HV_OK;
    e->value = ldexp(e->value, set->exponent);
    e->lower = ldexp(e->lower, set->exponent);
    e->upper = ldexp(e->upper, set->exponent);
    return hv_finite(e->value) ? HV_OK : HV_ERROR_RANGE;
}

/* Whether one of the points covers more than a double can hold. Small contributions would then underflow. */
static int hv_out_of_range(hv_set *set)
{
    for (size_t i = 0; set->exponent > 0 && i < set->count; i++) {
        double volume = 1;
        for (size_t j = 0; j < hv_axes(set->k); j++) volume *= set->ref[j] - hv_axis(set, j)[i];
        if (!hv_finite(ldexp(volume, set->exponent))) return 1;
    }
    return 0;
}

/* The exact hypervolume with no cap. If few points have come since it was last known, it is brought up to date.
 * Splitting the whole front has the first try, for as long as slices would need at the least. */
static double hv_exact_volume(hv_set *set, hv_walker **workers, hv_job *job)
{
    const size_t k = hv_axes(set->k), n = set->count;
    if (set->measured == n) return set->volume;
    const int few_new = set->measured > 0 && n - set->measured <= 16 + (k > 3 ? n / 8 : 0);
{% if sweeps %}
    if (k <= 3 && !few_new) return hv_sweep_hypervolume(hv_all_points(set), set->ref, job);
{% else %}
    (void)job;
{% endif %}
    hv_question q = hv_about_all(set, workers);
    q.any_cells = 1;
    if (few_new) return set->volume + hv_slice(&q, set->measured, HUGE_VAL, 1).sure;
    if (n <= hv_most_swept(k) || n <= hv_fastest_closed(k)) return hv_run_pass(&q, 0, HUGE_VAL, 0).sure;
    const double patience = hv_least_slicing(n, k);
    const hv_tally split = hv_run_pass(&q, 0, patience, patience);
    return split.work <= patience ? split.sure : hv_slice(&q, 0, HUGE_VAL, 1).sure;
}

static int hv_set_hypervolume(hv_set *set, hv_job *job, hv_estimate *out)
{
{% if only_sweeps %}
    *out = hv_exactly(set->count > 0 ? hv_sweep_hypervolume(hv_all_points(set), set->ref, job) : 0);
    return job->cancelled ? HV_ERROR_CANCELLED : hv_unscale(set, out);
{% else %}
    unsigned char *mark = job->unused;
{% if estimates %}
    const double cap = hv_cap(job, set->count, 0);
{% endif %}
    hv_walker *workers[HV_MAX_THREADS];
    workers[0] = NULL;
    if (hv_axes(set->k) > 3 || set->measured > 0) hv_take_walkers(job, set->count, workers);
    if (set->count == 0) {
        *out = hv_exactly(0);
    } else {{ "if (hv_goes_exact(job, cap)) " if estimates else "" }}{
        *out = hv_exactly(hv_exact_volume(set, workers, job));
        if (!job->cancelled) {
            set->volume = out->value;
            set->measured = set->count;
        }
{% if estimates %}
    } else {
        const hv_question q = hv_about_all(set, workers);
        double threshold;
        const hv_tally tally = hv_answer(&q, cap, &threshold);
        *out = hv_total(&tally);
{% endif %}
    }
    const int status = hv_finish(job, mark, workers[0]);
    return status ? status : hv_unscale(set, out);
{% endif %}
}

typedef struct hv_survey {
    hv_set *set;
    hv_walker **workers;
    const hv_index *index; /* NULL if the set is scanned whole */
    int exact;             /* no budget or tolerance applies */
    double *value;
} hv_survey;

static int hv_pose_contribution(const void *context, size_t worker, size_t i, hv_question *q)
{
    const hv_survey *survey = (const hv_survey *)context;
    *q = hv_about_point(survey->set, i, survey->workers[worker]);
    q->any_cells = survey->exact;
    if (survey->index) hv_keep_neighbours(q, survey->index, survey->set->count);
    return 1;
}

/* The exact contribution of one point, unless it is known. In a tree's order, the neighbours are still in the cache. */
static void hv_survey_point(void *context, size_t worker, size_t place)
{
    const hv_survey *survey = (const hv_survey *)context;
    const size_t i = survey->index ? hv_tree_row(&survey->index->tree, place) : place;
    if (!hv_known(survey->set, i) && !survey->workers[worker]->cancelled) {
        hv_question q;
        hv_pose_contribution(survey, worker, i, &q);
        const hv_tally tally = hv_run_pass(&q, 0, HUGE_VAL, 0);
        if (!q.walker->cancelled) hv_record_pass(survey->set, i, q.walker, &tally, 0);
    }
    survey->value[i] = hv_field(survey->set, HV_UPPER)[i];
}

static int hv_set_contributions(hv_set *set, hv_job *job, double *value, double *lower, double *upper, int *exact)
{
{% if estimates %}
    const size_t k = hv_axes(set->k), n = set->count;
    const double cap = hv_cap(job, n, 0);
    unsigned char *mark = job->unused;
    hv_walker *workers[HV_MAX_THREADS];
    hv_survey survey = {set, workers, NULL, hv_goes_exact(job, cap), value};
    hv_batch batch = {hv_pose_contribution, &survey, value, value, value, 0, 0, 0, 0};
    workers[0] = NULL;
    if (hv_out_of_range(set)) return HV_ERROR_RANGE;
    if (k > 3 && hv_worth_a_tree(n, n, k)) survey.index = hv_take_index(job, hv_all_points(set));
    if (k > 3) hv_take_walkers(job, n, workers);
{% if sweeps %}
    if (k <= 3) {
        if (n > 0) hv_sweep_shares(hv_all_points(set), set->ref, value, NULL, job);
{% endif %}
    {{ "} else " if sweeps else "" }}if (survey.exact) {
        hv_start_tracking(set, set->estimating);
        hv_run_tasks(job, n, hv_likely_work(n, n, k), hv_survey_point, &survey);
    } else {
        batch.lower = (double *)hv_take(job, 2 * n * sizeof(double));
        batch.upper = batch.lower + n;
        hv_share_budget(&batch, n, n, cap, job);
    }
    int status = hv_finish(job, mark, workers[0]);
{% else %}
    const size_t n = set->count;
    if (hv_out_of_range(set)) return HV_ERROR_RANGE;
    if (n > 0) hv_sweep_shares(hv_all_points(set), set->ref, value, NULL, job);
    int status = job->cancelled ? HV_ERROR_CANCELLED : HV_OK;
{% endif %}
    *exact = 1;
    for (size_t i = 0; i < n && !status; i++) {
        hv_estimate e = {{ "{value[i], batch.lower[i], batch.upper[i], batch.lower[i] == batch.upper[i]}" if estimates else "hv_exactly(value[i])" }};
        status = hv_unscale(set, &e);
        value[i] = e.value;
        if (lower) lower[i] = e.lower;
        if (upper) upper[i] = e.upper;
        *exact &= e.exact;
    }
    return status;
}

static int hv_choose_least(hv_set *set, hv_job *job, hv_choice *out)
{
    const size_t k = hv_axes(set->k), n = set->count;
    unsigned char *mark = job->unused;
    hv_walker *workers[HV_MAX_THREADS];
    const double cap = hv_cap(job, n, set->unknown);
    double best[HV_MAX_THREADS];
    const int direct = hv_direct(job, cap) || (hv_goes_exact(job, cap) && k <= (job->selecting ? 7 : 8));
    hv_least_search search = {set, workers, job->spared, direct, cap, best, NULL};
    for (size_t worker = 0; worker < job->threads; worker++) best[worker] = HUGE_VAL;
    hv_start_tracking(set, cap < HUGE_VAL);
    set->draws++;
{% if sweeps %}
    if (k <= 3 && set->unknown == n) {
        /* Without the reaches, every change would lower every bound. That matters only in a large set. */
        hv_sweep_shares(hv_all_points(set), set->ref, hv_field(set, HV_LOWER), n > 256 ? hv_reach(set, 0) : NULL, job);
        memcpy(hv_field(set, HV_UPPER), hv_field(set, HV_LOWER), n * sizeof(double));
        for (size_t i = 0; i < n; i++) hv_field(set, HV_RETAINED)[i] = 1;
        set->tracking = !job->cancelled;
        set->newest = 0;
        hv_take_walkers(job, n, workers);
{% endif %}
    {{ "} else " if sweeps else "" }}{
        if (direct && hv_worth_a_tree(set->unknown, n, k)) search.index = hv_take_index(job, hv_all_points(set));
        hv_take_walkers(job, n, workers);
        hv_run_tasks(job, set->unknown, (double)set->unknown * (double)(n * k) * 16, hv_first_look, &search);
    }
    if (!job->cancelled) {
        set->unknown = 0;
        hv_find_least(&search, job, out);
        if (k <= 3 && set->exponent > 0) hv_try_exactly(&search, out->index, 0, 0); /* to be sure of its reach */
    }
    return hv_finish(job, mark, workers[0]);
}

static int hv_set_least(hv_set *set, hv_job *job, hv_choice *out)
{
    int status = hv_choose_least(set, job, out);
    if (!status && !set->shortened && hv_underflowed(set, out->index)) {
        hv_shorten_axes(set, job);
        status = hv_choose_least(set, job, out);
    }
    job->set_spent = set->shortened;
    if (!status && (set->rounded || hv_underflowed(set, out->index) || hv_reaches_far(set, out->index)))
        out->proven = 0;
    return status;
}
