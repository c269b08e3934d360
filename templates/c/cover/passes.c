/* ---- Meeting a budget or a tolerance: whole passes at falling thresholds, of which the last that fits counts ---- */

/* One question. With a crew, its long passes are shared among the job's threads. */
typedef struct hv_question {
    hv_walker *walker, **crew;
    hv_block points;
    hv_box box;
    int uncovered, bounds_only; /* these three as in a pass */
    double enough;
} hv_question;

typedef struct hv_shared_pass {
    const hv_question *question;
    hv_pass pass;
    const hv_box *boxes;
    hv_tally *tallies;
    size_t count;
    double work;
} hv_shared_pass;

HV_INLINE hv_tally hv_no_tally(void)
{
    const hv_tally zero = {0, 0, 0, 0, 0, 0, 0};
    return zero;
}

HV_INLINE hv_estimate hv_total(const hv_tally *tally)
{
    const double lower = tally->sure + tally->low, upper = tally->sure + tally->high;
    const hv_estimate total = {hv_clamp(tally->sure + tally->value, lower, upper), lower, upper, tally->stopped == 0};
    return total;
}

static size_t hv_shared_pass_scratch(size_t k) { return hv_aligned(k * k * sizeof(hv_box)) + hv_aligned(k * k * sizeof(hv_tally)); }

/* The later boxes tend to be the larger ones, so they go first. */
static void hv_walk_subtree(void *context, size_t worker, size_t index)
{
    hv_shared_pass *shared = (hv_shared_pass *)context;
    hv_walker *w = shared->question->crew[worker];
    hv_pass pass = shared->pass;
    hv_tally tally = hv_no_tally();
    hv_lock(w->job);
    pass.cap -= shared->work;
    hv_unlock(w->job);
    if (pass.cap >= 0) hv_walk(w, &pass, shared->question->points, &shared->boxes[shared->count - 1 - index], &tally);
    shared->tallies[index] = tally;
    hv_lock(w->job);
    shared->work += tally.work;
    hv_unlock(w->job);
}

/* A pass fits if its work is within the cap. One that is `likely` to be long is cut into the subtrees two levels
 * down, which are added in a fixed order however many threads there are. */
static hv_tally hv_run_pass(const hv_question *q, double threshold, double cap, double likely)
{
    hv_walker *w = q->walker;
    hv_job *job = w->job;
    const size_t k = hv_axes(job->k);
    const hv_pass pass = {q->uncovered, q->bounds_only, threshold, cap, q->enough};
    hv_tally tally = hv_no_tally();
    if (!q->crew || likely < 1e6 + 16.0 * (double)(k * k * k) * (double)q->points.count) {
        hv_walk(w, &pass, q->points, &q->box, &tally);
        return tally;
    }
    unsigned char *mark = job->unused;
    hv_box *boxes = w->deferred = (hv_box *)hv_take(job, k * k * sizeof *boxes);
    hv_tally *parts = (hv_tally *)hv_take(job, k * k * sizeof *parts);
    double root_hi[HV_AXES];
    w->deferrals = 0;
    hv_walk(w, &pass, q->points, &q->box, &tally);
    w->deferred = NULL;
    memcpy(root_hi, w->root_hi, k * sizeof *root_hi);
    hv_shared_pass shared = {q, pass, boxes, parts, w->deferrals, tally.work};
    hv_run_tasks(job, shared.count, likely, hv_walk_subtree, &shared);
    memcpy(w->root_hi, root_hi, k * sizeof *root_hi);
    w->cancelled |= job->cancelled;
    for (size_t i = 0; i < shared.count && !w->cancelled; i++) {
        tally.sure += parts[i].sure;
        tally.low += parts[i].low;
        tally.value += parts[i].value;
        tally.high += parts[i].high;
        tally.noise += parts[i].noise;
        tally.stopped += parts[i].stopped;
    }
    tally.work = shared.work;
    job->unused = mark;
    return tally;
}

HV_INLINE int hv_close_enough(const hv_tally *tally, double tolerance)
{
    const hv_estimate e = hv_total(tally);
    return e.exact || hv_greater(e.value - e.lower, e.upper - e.value) < tolerance * e.lower;
}

/* By how many halvings to lower the threshold next, or 0 to stop. `growth` is the doublings of work that the last
 * ones cost each. Passes grow about eightfold, and the last aims at three quarters of the `room` that is left. */
static double hv_next_step(double step, double growth, double room, double tolerance)
{
    double doublings = log2(0.75 * room);
    if (doublings < 0.5) return 0;
    if (doublings > 4.5) doublings = hv_lesser(doublings - 3, 3);
    if (tolerance > 0) doublings = hv_lesser(doublings, 2);
    return hv_greater(floor(4 * hv_lesser(doublings / hv_greater(growth, 0.125), 2 * step)) / 4, 0.25);
}

/* The first pass stops at the root, and always runs. Under the automatic budget an exact pass may then have a
 * quarter of it. Writes the threshold of the pass that it returns. */
static hv_tally hv_answer(const hv_question *q, double cap, double *threshold)
{
    const hv_job *job = q->walker->job;
    const double tolerance = job->tolerance, size = (double)q->points.count, exact_work = size * size * (double)((uint64_t)1 << job->k);
    *threshold = 0;
    if (hv_direct(job, cap) || (cap == HUGE_VAL && tolerance == 0)) return hv_run_pass(q, 0, HUGE_VAL, exact_work);

    hv_tally best = hv_run_pass(q, *threshold = HUGE_VAL, HUGE_VAL, 0);
    double left = cap - best.work, next = (best.high - best.low) / 4, step = 2;
    if (!best.stopped || left <= 0) return best;
    if (job->budget == 0 && tolerance == 0) {
        const hv_tally exact = hv_run_pass(q, 0, cap / 4, exact_work);
        if (exact.work <= cap / 4) return *threshold = 0, exact;
        left -= cap / 4;
    }
    while (step > 0 && left > 0 && !hv_close_enough(&best, tolerance) && !q->walker->cancelled) {
        const hv_tally trial = hv_run_pass(q, next, left, 4 * best.work);
        if (trial.work > left) break;
        left -= trial.work;
        step = hv_next_step(step, log2(trial.work / best.work) / step, left / trial.work, tolerance);
        best = trial;
        *threshold = next;
        next *= exp2(-step);
    }
    return best;
}
