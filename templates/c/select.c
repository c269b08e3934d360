/* ---- SMS-EMOA survival (Beume, Naujoks and Emmerich 2007) for points given all at once ---- */

/* Marks the `room` infeasible or failed rows that go last. */
static void hv_keep_faulty(const double *fault, size_t n, size_t room, unsigned char *kept, hv_job *job)
{
    unsigned char *mark = job->unused;
    double *keys = (double *)hv_take(job, n * sizeof *keys);
    hv_item *sorted = (hv_item *)hv_take(job, n * sizeof *sorted);
    for (size_t i = 0; i < n; i++) keys[i] = fault[i] > 0 ? fault[i] : 0;
    hv_sort(keys, n, sorted, job);
    for (size_t i = 0; i < n && room > 0; i++) {
        if (sorted[i].key == 0) continue;
        kept[sorted[i].index] = 1;
        room--;
    }
    for (size_t i = 0; i < n && room > 0; i++) {
        if (fault[i] == fault[i]) continue;
        kept[i] = 1;
        room--;
    }
    job->unused = mark;
}

/* Evicts the rows of a front that do not dominate `ref`, farthest first, while more than `room` are left. Both `rows`
 * and `ids` close up. Returns how many are left. */
static size_t hv_evict_outside(double *rows, uint32_t *ids, size_t n, size_t room, const double *ref, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    unsigned char *mark = job->unused;
    double *distance = (double *)hv_take(job, n * sizeof *distance);
    hv_item *sorted = (hv_item *)hv_take(job, n * sizeof *sorted);
    const size_t inside = n - hv_distances_outside(rows, n, k, ref, distance), left = inside > room ? inside : room;
    if (left < n) {
        hv_sort(distance, n, sorted, job);
        for (size_t i = left; i < n; i++) distance[sorted[i].index] = HUGE_VAL;
        for (size_t i = 0, next = 0; i < n; i++) {
            if (distance[i] == HUGE_VAL) continue;
            memmove(rows + next * k, rows + i * k, k * sizeof *rows);
            ids[next++] = ids[i];
        }
    }
    job->unused = mark;
    return left;
}

static void hv_spare_axis_rows(const double *rows, size_t n, hv_job *job)
{
    const size_t k = hv_axes(job->k), stride = hv_stride(n);
    job->spared = (double *)hv_take(job, stride * sizeof(double));
    unsigned char *mark = job->unused;
    double *columns = (double *)hv_take(job, k * stride * sizeof *columns);
    for (size_t j = 0; j < k; j++)
        for (size_t i = 0; i < stride; i++) columns[j * stride + i] = i < n ? rows[i * k + j] : 0;
    hv_find_axis_points(columns, stride, n, job->spared, job);
    job->unused = mark;
}

/* Evicts least contributors from one front until `room` are left. Both `rows` and `ids` close up. */
static int hv_thin_front(double *rows, uint32_t *ids, size_t n, size_t room, const double *ref, hv_job *job)
{
    const size_t k = hv_axes(job->k), capacity = n;
{% if can_be_exact %}
{% if objectives in (none, 2) %}
    if (k == 2 && hv_thin_chain(rows, ids, n, room, ref, job)) return job->cancelled ? HV_ERROR_CANCELLED : HV_OK;
{% endif %}
{% endif %}
    hv_set *set = (hv_set *)hv_take(job, hv_set_size(capacity, k));
    uint32_t *row_of = (uint32_t *)hv_take(job, n * sizeof *row_of);
    for (int loaded = 0; n > room; n--) {
        hv_choice least;
        int status = HV_OK;
        if (!loaded) {
            for (size_t i = 0; i < n; i++) {
                if (n < capacity) memmove(rows + i * k, rows + row_of[i] * k, k * sizeof *rows);
                row_of[i] = (uint32_t)i;
            }
            status = hv_set_load(set, capacity, rows, n, HV_TAKES_REFERENCE ? ref : NULL, job);
{% if can_be_exact %}
            if (hv_thin_large(set, ids, room, job)) return job->cancelled ? HV_ERROR_CANCELLED : HV_OK;
{% endif %}
        }
        if (status || (status = hv_set_least(set, job, &least)) != HV_OK) return status;
        if (hv_spend(job, (double)(8 * n * k))) return HV_ERROR_CANCELLED;
        hv_report(job, (double)(capacity - n), (double)(capacity - room));
        job->unproven |= !least.proven;
        loaded = hv_set_erase(set, least.index);
        hv_close_gap(row_of, sizeof *row_of, n, least.index);
        hv_close_gap(ids, sizeof *ids, n, least.index);
        if (job->spared) hv_close_gap(job->spared, sizeof *job->spared, n, least.index);
    }
    return HV_OK;
}

/* Marks the best `keep` of n > keep feasible rows: whole fronts, then what survives of the next. */
static int hv_keep_feasible(double *rows, uint32_t *ids, size_t n, size_t keep, const double *ref, int own_ref,
                            unsigned char *kept, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    uint32_t *ranks = (uint32_t *)hv_take(job, n * sizeof *ranks);
    uint32_t *sizes = (uint32_t *)hv_take(job, n * sizeof *sizes);
    int status = hv_rank_rows(rows, n, keep, ranks, sizes, job);
    if (status) return status;
    size_t split = 0, count = 0;
    while (sizes[split] <= keep) keep -= sizes[split++];
    for (size_t i = 0; i < n; i++) {
        if (ranks[i] < split) kept[ids[i]] = 1;
        if (ranks[i] != split) continue;
        memmove(rows + count * k, rows + i * k, k * sizeof *rows);
        ids[count++] = ids[i];
    }
    if (keep == 0) return HV_OK;
    if (HV_TAKES_REFERENCE && !own_ref) count = hv_evict_outside(rows, ids, count, keep, ref, job);
    if (own_ref && split == 0 && hv_spares_axis_points(keep, k)) hv_spare_axis_rows(rows, count, job);
    if (count > keep) status = hv_thin_front(rows, ids, count, keep, ref, job);
    for (size_t i = 0; i < keep; i++) kept[ids[i]] = 1;
    return status;
}

int hv_select(const double *points, size_t n, size_t k, const double *ref, const double *violation, size_t keep,
              const hv_options *options, void *workspace, size_t workspace_size, size_t *survivors, double *ref_used,
              int *proven)
{
    hv_job job;
    double sign[HV_AXES], corner[HV_AXES];
    int status = hv_start_call(&job, points, n, k, options, workspace, workspace_size);
    if (status) return status;
    if (n > 0 && keep > 0 && !survivors) return HV_ERROR_ARGUMENT;
    k = hv_axes(k);
    hv_read_signs(options, k, sign);
    job.selecting = 1;
    job.survivors = keep;

    double *rows = (double *)hv_take(&job, n * k * sizeof *rows);
    double *fault = (double *)hv_take(&job, n * sizeof *fault);
    uint32_t *ids = (uint32_t *)hv_take(&job, n * sizeof *ids);
    unsigned char *kept = (unsigned char *)hv_take(&job, n);
    size_t feasible = 0;
    for (size_t i = 0; i < n; i++) {
        fault[i] = hv_fault(points + i * k, k, violation ? violation[i] : 0);
        kept[i] = 0;
        if (fault[i] != 0) continue;
        hv_apply_signs(points + i * k, 1, k, sign, rows + feasible * k);
        ids[feasible++] = (uint32_t)i;
    }

    if (ref) {
        if ((status = hv_read_reference(ref, k, sign, corner)) != HV_OK) return status;
        if (!HV_TAKES_REFERENCE && !hv_is_own_reference(rows, feasible, k, corner)) return HV_ERROR_REFERENCE;
    } else {
        hv_choose_reference(rows, feasible, k, HV_TAKES_REFERENCE ? hv_margin_share(keep, k) : {{ MARGIN }}, corner);
    }

    if (feasible > keep) {
        if ((status = hv_keep_feasible(rows, ids, feasible, keep, corner, !ref, kept, &job)) != HV_OK) return status;
    } else {
        for (size_t i = 0; i < feasible; i++) kept[ids[i]] = 1;
        hv_keep_faulty(fault, n, keep - feasible, kept, &job);
    }
    for (size_t i = 0; i < n; i++)
        if (kept[i]) *survivors++ = i;
    if (ref_used) hv_apply_signs(corner, 1, k, sign, ref_used);
    if (proven) *proven = !job.unproven;
    return HV_OK;
}
