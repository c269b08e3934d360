/* ---- Many exact evictions from one large front, each of which looks only at a point's neighbours ----
 *
 * Contributions only grow as points go, so an old value is a lower bound. A tournament tree finds the lowest, and that
 * point goes if its value is up to date. Otherwise it is measured again. */

typedef struct hv_thinning {
    hv_set *set;
    hv_index *index;
    hv_walker *workers[HV_MAX_THREADS];
    double *values;
} hv_thinning;

/* Beyond what the walkers and the index take. */
static size_t hv_thinning_scratch(size_t n) { return hv_aligned(4 * n * sizeof(double)) + hv_aligned(n * sizeof(uint32_t)); }

static double hv_contribution_now(const hv_thinning *t, size_t worker, size_t i)
{
    const hv_job *job = t->workers[worker]->job;
    if (job->spared && job->spared[i] > 0) return DBL_MAX;
    hv_question q = hv_about_point(t->set, i, t->workers[worker]);
    q.any_cells = 1;
    hv_keep_neighbours(&q, t->index, t->set->count);
    return hv_run_pass(&q, 0, HUGE_VAL, 0).sure;
}

static void hv_measure_slot(void *context, size_t worker, size_t slot)
{
    const hv_thinning *t = (const hv_thinning *)context;
    const size_t i = hv_tree_row(&t->index->tree, slot);
    if (!t->workers[worker]->cancelled) t->values[i] = hv_contribution_now(t, worker, i);
}

/* Leaves `room` of the ids, in order. Returns 0, having done nothing, unless the evictions are
 * many and exact, and the axes need no scaling. */
static int hv_thin_large(hv_set *set, uint32_t *ids, size_t room, hv_job *job)
{
    const size_t k = hv_axes(job->k), n = set->count, leaves = hv_tournament_leaves(n);
    if (!hv_direct(job, hv_cap(job, n, n)) || !hv_worth_a_tree(n - room, n, k) || 64 * (n - room) < n) return 0;
    for (size_t j = 0; j < k; j++)
        if (set->shift[j]) return 0;
    hv_thinning t;
    double *tournament = (double *)hv_take(job, 2 * leaves * sizeof *tournament);
    uint32_t *measured_at = (uint32_t *)hv_take(job, n * sizeof *measured_at); /* how many points were left then */
    t.set = set;
    t.values = tournament + leaves;
{% if sweeps %}
    if (k <= 3) hv_sweep_shares(hv_all_points(set), set->ref, t.values, NULL, job);
{% endif %}
    t.index = hv_take_index(job, hv_all_points(set));
    hv_take_walkers(job, n, t.workers);
    if (k > 3) hv_run_tasks(job, n, hv_likely_work(n, n, k), hv_measure_slot, &t);
    if (job->cancelled) return 1;
    for (size_t i = 0; i < n; i++) measured_at[i] = (uint32_t)n;
    hv_start_tournament(tournament, leaves, n);

    for (size_t left = n; left > room && !job->cancelled;) {
        const size_t i = hv_tournament_loser(tournament, leaves);
        if (measured_at[i] == left) {
            hv_replay(tournament, leaves + i, HUGE_VAL);
            hv_tree_remove(&t.index->tree, i);
            hv_report(job, (double)(n - --left), (double)(n - room));
        } else {
            hv_replay(tournament, leaves + i, hv_contribution_now(&t, 0, i));
            measured_at[i] = (uint32_t)left;
        }
    }
    for (size_t i = 0, kept = 0; i < n; i++)
        if (t.values[i] < HUGE_VAL) ids[kept++] = ids[i];
    return 1;
}
