/* ---- What each of many candidates would add to a set: the part of its box that the set's points leave ---- */

typedef struct hv_candidates {
    hv_set *set;
    const double *rows; /* as the caller gave them; if NULL, each of the set's points is added to those before it */
    double sign[HV_AXES];
    hv_walker *workers[HV_MAX_THREADS];
    const hv_index *index; /* NULL if the set is scanned whole */
    int exact;             /* no budget or tolerance applies */
    double *value, *lower, *upper;
} hv_candidates;

/* Writes a candidate with its objectives minimised, and says whether it dominates the reference. */
HV_INLINE int hv_read_candidate(const double *row, const double *sign, const double *ref, double *point, size_t k)
{
    int inside = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) inside &= (point[j] = sign[j] * row[j]) < ref[j];
    return inside;
}

static int hv_pose_candidate(const void *context, size_t worker, size_t i, hv_question *q)
{
    const hv_candidates *c = (const hv_candidates *)context;
    hv_set *set = c->set;
    const size_t k = hv_axes(set->k);
    *q = hv_about_point(set, c->rows ? 0 : i, c->workers[worker]);
    q->points.skip = SIZE_MAX;
    q->any_cells = c->exact;
    if (q->walker->cancelled) return 0;
    if (c->rows && !hv_read_candidate(c->rows + i * k, c->sign, set->unscaled_ref, q->box.lo, k)) return 0;
    for (size_t j = 0; c->rows && j < k; j++)
        if (set->shift[j]) q->box.lo[j] = ldexp(q->box.lo[j], -set->shift[j]);
    if (c->index) hv_keep_neighbours(q, c->index, c->rows ? set->count : i);
    return 1;
}

static void hv_solve_candidate(void *context, size_t worker, size_t i)
{
    const hv_candidates *c = (const hv_candidates *)context;
    hv_question q;
    c->value[i] = c->lower[i] = c->upper[i] = hv_pose_candidate(c, worker, i, &q) ? hv_run_pass(&q, 0, HUGE_VAL, 0).sure : 0;
}

static int hv_measure_candidates(hv_candidates *c, size_t m, hv_job *job, int *exact)
{
    const size_t k = hv_axes(job->k), n = c->set->count;
    const double cap = hv_cap(job, n, 0);
{% if estimates %}
    hv_batch batch = {hv_pose_candidate, c, c->value, c->lower, c->upper, 0, 0, 0, 0};
{% endif %}
    c->index = n > 0 && (!c->rows || hv_worth_a_tree(m, n, k)) ? hv_take_index(job, hv_all_points(c->set)) : NULL;
    hv_take_walkers(job, n, c->workers);
    c->exact = hv_goes_exact(job, cap);
    if (c->exact)
        hv_run_tasks(job, m, hv_likely_work(m, n, k), hv_solve_candidate, c);
{% if estimates %}
    else
        hv_share_budget(&batch, m, n, cap, job);
{% endif %}
    int status = job->cancelled ? HV_ERROR_CANCELLED : HV_OK, all_exact = 1;
    for (size_t i = 0; i < m && !status; i++) {
        hv_estimate e = {c->value[i], c->lower[i], c->upper[i], 0};
        all_exact &= e.lower == e.upper;
        status = hv_unscale(c->set, &e);
        c->value[i] = e.value;
        c->lower[i] = e.lower;
        c->upper[i] = e.upper;
    }
    if (exact) *exact = all_exact;
    return status;
}

int hv_improvement(const double *points, size_t n, size_t k, const double *ref, const double *candidates, size_t m,
                   const hv_options *options, void *workspace, size_t workspace_size, double *value, double *lower,
                   double *upper, int *exact)
{
    hv_job job;
    hv_candidates c;
    double corner[HV_AXES], point[HV_AXES];
    if (n > HV_MAX_POINTS || m > HV_MAX_POINTS) return HV_ERROR_LIMIT;
    if ((n > 0 && !points) || (m > 0 && !(candidates && value && lower && upper))) return HV_ERROR_ARGUMENT;
    int status = hv_start_job(&job, n + 1, k, options, workspace, workspace_size);
    if (status) return status;
    k = hv_axes(k);
    hv_read_signs(options, k, c.sign);
    if ((status = hv_read_reference(ref, k, c.sign, corner)) != HV_OK) return status;
    double *rows = (double *)hv_take(&job, (n + 1) * k * sizeof *rows), *ideal = rows + n * k;
    hv_apply_signs(points, n, k, c.sign, rows);
    if ((status = hv_check_values(rows, n * k)) != HV_OK) return status;

    /* The set is loaded together with the candidates' ideal point, so that the scale of its axes suits them too. */
    memcpy(ideal, corner, k * sizeof *ideal);
    for (size_t i = 0; i < m; i++) {
        const int inside = hv_read_candidate(candidates + i * k, c.sign, corner, point, k);
        for (size_t j = 0; j < k; j++) {
            if (!(point[j] > -HUGE_VAL)) return HV_ERROR_POINT;
            if (inside) ideal[j] = hv_lesser(ideal[j], point[j]);
        }
    }
    c.set = (hv_set *)hv_take(&job, hv_set_size(n + 1, k));
    hv_set_load(c.set, n + 1, rows, n + 1, corner, &job);
    if (hv_out_of_range(c.set)) return HV_ERROR_RANGE;
    hv_set_erase(c.set, n);
    c.rows = candidates;
    c.value = value;
    c.lower = lower;
    c.upper = upper;
    return hv_measure_candidates(&c, m, &job, exact);
}

int hv_hypervolume_history(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                           void *workspace, size_t workspace_size, double *value, double *lower, double *upper,
                           int *exact)
{
    hv_job job;
    hv_candidates c;
    if (n > 0 && !(value && lower && upper)) return HV_ERROR_ARGUMENT;
    int status = hv_load_points(&c.set, &job, points, n, k, ref, options, workspace, workspace_size);
    if (status) return status;
    c.rows = NULL;
    c.value = value;
    c.lower = lower;
    c.upper = upper;
    if ((status = hv_measure_candidates(&c, n, &job, exact)) != HV_OK) return status;
    for (size_t i = 1; i < n; i++) {
        value[i] += value[i - 1];
        lower[i] += lower[i - 1];
        upper[i] += upper[i - 1];
    }
    return n == 0 || hv_finite(value[n - 1]) ? HV_OK : HV_ERROR_RANGE;
}
