/* ---- One pass about one question, on one thread or several ---- */

/* One question. If it has `workers`, its long passes are shared among the job's threads. */
typedef struct hv_question {
    hv_walker *walker, **workers;
    hv_block points;
    hv_box box;
    int uncovered, bounds_only, any_cells; /* these four as in a pass */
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

static size_t hv_shared_pass_scratch(size_t k)
{
    return hv_aligned(k * k * sizeof(hv_box)) + hv_aligned(k * k * sizeof(hv_tally));
}

/* Walks one of the boxes that share a pass's cap, and adds to their `work`. If it takes over `most`, they all fail. */
static hv_tally hv_walk_part(hv_walker *w, hv_pass pass, double most, hv_block points, const hv_box *box, double *work)
{
    hv_tally tally = hv_no_tally();
    hv_lock(w->job);
    pass.cap = hv_lesser(pass.cap - *work, most);
    hv_unlock(w->job);
    if (pass.cap >= 0) hv_walk(w, &pass, points, box, &tally);
    hv_lock(w->job);
    *work += tally.work > most ? HUGE_VAL : tally.work;
    hv_unlock(w->job);
    return tally;
}

/* The later boxes tend to be the larger ones, so they go first. */
static void hv_walk_subtree(void *context, size_t worker, size_t index)
{
    hv_shared_pass *shared = (hv_shared_pass *)context;
    const hv_question *q = shared->question;
    shared->tallies[index] = hv_walk_part(q->workers[worker], shared->pass, HUGE_VAL, q->points,
                                          &shared->boxes[shared->count - 1 - index], &shared->work);
}

/* A pass fits if its work is within the cap. One that is `likely` to be long is cut into the subtrees two levels
 * down, which are added in a fixed order however many threads there are. */
static hv_tally hv_run_pass(const hv_question *q, double threshold, double cap, double likely)
{
    hv_walker *w = q->walker;
    hv_job *job = w->job;
    const size_t k = hv_axes(job->k);
    const hv_pass pass = {q->uncovered, q->bounds_only, q->any_cells, threshold, cap, q->enough};
    hv_tally tally = hv_no_tally();
    if (!q->workers || likely < 1e6 + 16.0 * (double)(k * k * k) * (double)q->points.count) {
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
