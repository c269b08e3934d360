/* ---- Many questions about uncovered volumes, which share one cap on work ----
 *
 * A first sampled pass about each always runs, and settles the easy ones. The others are solved exactly if a pilot
 * shows that this fits the cap. Otherwise they share what is left equally, for bounds and for a larger sampled pass. */

typedef struct hv_batch {
    /* Writes question i on this worker's walker. Returns 0 if its answer is 0. */
    int (*pose)(const void *context, size_t worker, size_t i, hv_question *q);
    const void *context;
    double *value, *lower, *upper; /* an answer is exact if its bounds are equal */
    uint64_t first, end;           /* the present stage is for the questions that hv_scatter() puts in this range */
    double cap, work;              /* of the stage: for each question or, if it tries for exact results, for all */
} hv_batch;

HV_INLINE int hv_in_stage(const hv_batch *b, size_t i)
{
    return b->first <= hv_scatter((uint32_t)i) && hv_scatter((uint32_t)i) < b->end;
}

HV_INLINE int hv_unsettled(const hv_batch *b, size_t i) { return b->lower[i] < b->upper[i] && hv_in_stage(b, i); }

/* Makes the stage the given range, and counts its unsettled questions among the first m. */
static double hv_start_stage(hv_batch *b, size_t m, uint64_t first, uint64_t end)
{
    size_t count = 0;
    b->first = first;
    b->end = end;
    for (size_t i = 0; i < m; i++) count += (size_t)hv_unsettled(b, i);
    return (double)count;
}

HV_INLINE void hv_record(const hv_batch *b, size_t i, hv_estimate e)
{
    b->value[i] = e.value;
    b->lower[i] = e.lower;
    b->upper[i] = e.upper;
}

/* A new estimate, within the old bounds if it is not exact. */
HV_INLINE hv_estimate hv_tightened(hv_estimate e, double lower, double upper)
{
    if (e.exact) return e;
    e.lower = hv_greater(e.lower, lower);
    e.upper = hv_greater(hv_lesser(e.upper, upper), nextafter(e.lower, HUGE_VAL));
    e.value = hv_clamp(e.value, e.lower, e.upper);
    return e;
}

static void hv_sample_first(void *context, size_t worker, size_t i)
{
    const hv_batch *b = (const hv_batch *)context;
    hv_question q;
    hv_sampled found;
    if (!hv_in_stage(b, i)) return;
    found.estimate = hv_exactly(0);
    if (b->pose(b->context, worker, i, &q)) hv_sample(&q, {{ FIRST_SAMPLES }}, HUGE_VAL, (uint32_t)i, &found);
    hv_record(b, i, found.estimate);
}

static void hv_solve_in_batch(void *context, size_t worker, size_t i)
{
    hv_batch *b = (hv_batch *)context;
    hv_question q;
    const hv_pass exact = {1, 1, 0, 0, b->cap, HUGE_VAL};
    if (hv_unsettled(b, i) && b->pose(b->context, worker, i, &q))
        hv_record(b, i, hv_exactly(hv_walk_part(q.walker, exact, HUGE_VAL, q.points, &q.box, &b->work).sure));
}

/* Solves the stage's questions if their work adds up to at most `cap`, and says whether it did. Which ones a failed
 * attempt has solved depends on the threads, so they all get their first answers back. */
static int hv_solve_stage(hv_batch *b, size_t m, double cap, double likely, hv_job *job)
{
    b->cap = cap;
    b->work = 0;
    hv_run_tasks(job, m, likely, hv_solve_in_batch, b);
    if (b->work > cap) hv_run_tasks(job, m, likely, hv_sample_first, b);
    return b->work <= cap;
}

/* A large cap pays for narrower bounds, and one with a tolerance to prove for little else. The rest is for samples. */
static void hv_refine_in_batch(void *context, size_t worker, size_t i)
{
    const hv_batch *b = (const hv_batch *)context;
    hv_question q;
    hv_sampled found;
    if (!hv_unsettled(b, i) || !b->pose(b->context, worker, i, &q)) return;
    const double tolerance = q.walker->job->tolerance;
    const double per_sample = hv_sample_work((double)q.box.among, (double)hv_axes(q.walker->job->k));
    double left = b->cap, threshold;
    hv_estimate e = {b->value[i], b->lower[i], b->upper[i], 0};
    if (left > {{ BOUNDS_FROM_SAMPLES }} * per_sample || tolerance > 0) {
        q.bounds_only = 1;
        const hv_tally bounds = hv_answer(&q, left * (tolerance > 0 ? {{ TOLERANCE_BOUNDS_SHARE }} : {{ BOUNDS_SHARE }}), &threshold);
        left = tolerance > 0 ? hv_lesser((1 - {{ TOLERANCE_BOUNDS_SHARE }}) * left, bounds.work) : (1 - {{ BOUNDS_SHARE }}) * left;
        e = hv_tightened(hv_total(&bounds), e.lower, e.upper);
        if (!e.exact) e.value = hv_clamp(b->value[i], e.lower, e.upper);
    }
    const double samples = hv_samples_within(left / per_sample);
    if (!e.exact && samples > {{ FIRST_SAMPLES }}) {
        hv_sample(&q, samples, e.value, (uint32_t)i, &found);
        e = hv_tightened(found.estimate, e.lower, e.upper);
    }
    const double slack = tolerance * e.lower * (1 - hv_tie); /* a value this near both bounds is proven good enough */
    if (e.upper - e.lower <= 2 * slack) e.value = hv_clamp(e.value, e.upper - slack, e.lower + slack);
    hv_record(b, i, e);
}

/* Answers m questions about n points. An exact pass is not charged for its first scan of the points. The automatic
 * budget allows a few more, and is stretched so that it never takes longer than exact results would have. */
static void hv_share_budget(hv_batch *b, size_t m, size_t n, double cap, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    const uint64_t all = (uint64_t)1 << 32;
    const int automatic = job->budget == 0;
    const double likely = hv_likely_work(m, n, k), scan = hv_scan_work((double)n, (double)k);
    hv_start_stage(b, 0, 0, all);
    hv_run_tasks(job, m, likely, hv_sample_first, b);
    const double open = job->cancelled ? 0 : hv_start_stage(b, m, 0, all);
    if (open == 0) return;
    double left = cap;
    if (job->tolerance == 0 && (automatic || cap > open * scan)) {
        const double each = automatic ? {{ AUTO_EXACT_SHARE }} * cap / open + 5 * scan : {{ EXACT_SHARE }} * cap / open + scan;
        const uint64_t cut = (uint64_t)((double)all * hv_clamp({{ LEAST_PILOT }} / open, 1.0 / {{ PILOT_EVERY }}, 1));
        const double pilot = hv_start_stage(b, m, 0, cut);
        left = hv_greater(cap - pilot * each, cap / 4);
        if (hv_solve_stage(b, m, pilot * each, likely, job)) {
            if (hv_solve_stage(b, m, 1.5 * each * hv_start_stage(b, m, cut, all), likely, job)) return;
            left = cap / 4;
        }
    }
    b->cap = left / hv_greater(hv_start_stage(b, m, 0, all), 1);
    if (b->cap > {{ FIRST_SAMPLES }} * hv_sample_work((double)n, (double)k)) hv_run_tasks(job, m, likely, hv_refine_in_batch, b);
}
