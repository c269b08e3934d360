/* ---- Meeting a budget or a tolerance: whole passes at falling thresholds, of which the last that fits counts ---- */

HV_INLINE hv_estimate hv_exactly(double value)
{
    const hv_estimate e = {value, value, value, 1};
    return e;
}

HV_INLINE int hv_close_enough(const hv_tally *tally, double tolerance)
{
    const hv_estimate e = hv_total(tally);
    return e.exact || hv_greater(e.value - e.lower, e.upper - e.value) < tolerance * e.lower;
}

/* By how many halvings to lower the threshold next, or 0 to stop. `growth` is the doublings of work that the last
 * ones cost each. `room` is the budget that is left, in passes like the last one. */
static double hv_next_step(double step, double growth, double room, double tolerance)
{
    double doublings = log2({{ LAST_PASS_SHARE }} * room);
    if (doublings < {{ LEAST_GROWTH }}) return 0;
    if (doublings > {{ MOST_LAST_GROWTH }}) doublings = hv_lesser(doublings - {{ USUAL_GROWTH }}, {{ USUAL_GROWTH }}); /* leave room for the last pass */
    if (tolerance > 0) doublings = hv_lesser(doublings, {{ TOLERANCE_GROWTH }});
    return hv_greater(floor(4 * hv_lesser(doublings / hv_greater(growth, 0.125), 2 * step)) / 4, 0.25);
}

/* Whether to go straight to the exact result. */
HV_INLINE int hv_goes_exact(const hv_job *job, double cap)
{
    return hv_direct(job, cap) || (cap == HUGE_VAL && job->tolerance == 0);
}

/* The first pass stops at the root, and always runs. Under the automatic budget an exact hypervolume may then have a
 * share of it. Writes the threshold of the pass that it returns. */
static hv_tally hv_answer(const hv_question *q, double cap, double *threshold)
{
    const hv_job *job = q->walker->job;
    const size_t n = q->points.count, k = hv_axes(job->k);
    const double tolerance = job->tolerance;
    hv_tally best = hv_run_pass(q, *threshold = HUGE_VAL, HUGE_VAL, 0);
    double left = cap - best.work, step = {{ FIRST_STEP }}, next = (best.high - best.low) * exp2(-step);
    if (best.stopped == 0 || left <= 0) return best;
    if (job->budget == 0 && tolerance == 0 && !q->uncovered) {
        const double share = {{ HYPERVOLUME_EXACT_SHARE }} * cap;
        const hv_tally exact = hv_least_slicing(n, k) <= share / 4 ? hv_slice(q, 0, share, 0)
                                                                   : hv_run_pass(q, 0, share, hv_likely_work(n, n, k));
        if (exact.work <= share) {
            *threshold = 0;
            return exact;
        }
        left -= share;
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
