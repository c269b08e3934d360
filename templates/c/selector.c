/* ---- The steady-state SMS-EMOA step ----
 *
 * The buffer holds this record, the members' columns in order of id, and a set that follows the first front.
 * Evictions come from the worst front, so only a newcomer can change anyone's rank. */

struct hv_selector {
    size_t size, k, count, faulty;
    int64_t pushes;
    int exact, loaded, has_ref, own_ref;
    double margin_share;
    double sign[HV_MAX_OBJECTIVES], ref[HV_MAX_OBJECTIVES];
};

/* The columns after the k objectives. The last is scratch. */
enum { HV_RANK_COLUMN, HV_VIOLATION_COLUMN, HV_FAULT_COLUMN, HV_ID_COLUMN, HV_LIST_COLUMN, HV_MEMBER_COLUMNS };

HV_INLINE size_t hv_selector_offset(size_t size, size_t column)
{
    return hv_aligned(sizeof(hv_selector)) + column * hv_stride(size + 1) * sizeof(double);
}

HV_INLINE double *hv_selector_column(const hv_selector *s, size_t column)
{
    return (double *)((uintptr_t)s + hv_selector_offset(s->size, hv_axes(s->k) + column));
}

HV_INLINE int64_t *hv_selector_ids(const hv_selector *s) { return (int64_t *)hv_selector_column(s, HV_ID_COLUMN); }
HV_INLINE hv_set *hv_selector_set(const hv_selector *s) { return (hv_set *)hv_selector_column(s, HV_MEMBER_COLUMNS); }

HV_INLINE hv_population hv_selector_population(const hv_selector *s)
{
    const hv_population all = {(double *)((uintptr_t)s + hv_selector_offset(s->size, 0)),
                               hv_selector_column(s, HV_RANK_COLUMN), hv_stride(s->size + 1)};
    return all;
}

size_t hv_selector_size(size_t size, size_t k)
{
    if (size > HV_MAX_POINTS || !hv_countable(size + 1, k, 1)) return 0;
    return hv_selector_offset(size, k + HV_MEMBER_COLUMNS) + hv_set_size(size + 1, k);
}

int hv_selector_init(hv_selector *selector, size_t bytes, size_t size, size_t k, const double *ref,
                     const hv_options *options)
{
    const int status = hv_check_buffer(selector, bytes, hv_selector_size(size, k), k);
    if (status) return status;
    if (size == 0) return HV_ERROR_ARGUMENT;
    if (ref && !HV_TAKES_REFERENCE) return HV_ERROR_REFERENCE;
    memset(selector, 0, hv_selector_offset(size, k + HV_MEMBER_COLUMNS));
    selector->size = size;
    selector->k = k;
    selector->exact = 1;
    selector->has_ref = ref != NULL;
    selector->own_ref = ref == NULL;
    selector->margin_share = hv_margin_share(size, k);
    hv_read_signs(options, k, selector->sign);
    return ref ? hv_read_reference(ref, k, selector->sign, selector->ref) : HV_OK;
}

/* How many of the first n members have this rank. */
static size_t hv_count_rank(const double *ranks, size_t n, double rank)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i += HV_LANES) {
        const hv_vec r = hv_vload(ranks + i);
        const hv_mask same = hv_vboth(hv_vat_most(r, hv_vsplat(rank)), hv_vat_most(hv_vsplat(rank), r));
        count += hv_count_lanes(hv_vbits(same) & hv_lanes_within(i, n));
    }
    return count;
}

/* Appends a member and ranks it. Those that it displaces from the first front leave the set. */
static void hv_selector_enter(hv_selector *s, const double *point, double violation, int64_t id)
{
    const size_t k = hv_axes(s->k), n = s->count++;
    const hv_population all = hv_selector_population(s);
    const double fault = hv_fault(point, k, violation);
    double row[HV_AXES], rank = -1;
    hv_apply_signs(point, 1, k, s->sign, row);
    if (fault == 0) {
        uint32_t *beaten = (uint32_t *)hv_selector_column(s, HV_LIST_COLUMN);
        size_t count = 0;
        rank = hv_place(all, n, k, row, beaten, &count);
        for (size_t i = count; i-- > 0 && s->loaded;)
            if (all.rank[beaten[i]] == 0)
                s->loaded = hv_set_erase(hv_selector_set(s), hv_count_rank(all.rank, beaten[i], 0));
        if (rank == 0) s->loaded = s->loaded && hv_set_append(hv_selector_set(s), row);
        hv_demote(all, k, rank, beaten, count);
    }
    s->faulty += fault != 0;
    for (size_t j = 0; j < k; j++) all.columns[j * all.stride + n] = row[j];
    all.rank[n] = rank;
    hv_selector_column(s, HV_VIOLATION_COLUMN)[n] = violation;
    hv_selector_column(s, HV_FAULT_COLUMN)[n] = fault;
    hv_selector_ids(s)[n] = id;
}

/* Removes a member, but not from the set. */
static void hv_selector_leave(hv_selector *s, size_t member)
{
    const hv_population all = hv_selector_population(s);
    s->faulty -= all.rank[member] < 0;
    for (size_t j = 0; j <= hv_axes(s->k) + HV_ID_COLUMN; j++)
        hv_close_gap(all.columns + j * all.stride, sizeof(double), s->count, member);
    s->count--;
}

/* Moves the reference when a margin has halved or doubled, and no sooner, since that costs the set its
 * cached bounds. Every member is feasible. */
static void hv_selector_follow(hv_selector *s)
{
    const size_t k = hv_axes(s->k);
    const hv_population all = hv_selector_population(s);
    double wanted[HV_AXES];
    int move = !s->has_ref;
    for (size_t j = 0; j < k; j++) {
        double ideal, nadir;
        hv_range(all.columns + j * all.stride, s->count, &ideal, &nadir);
        wanted[j] = hv_beyond(ideal, nadir, s->margin_share);
        const double margin = s->ref[j] - nadir, right = wanted[j] - nadir;
        move |= wanted[j] != s->ref[j] && (margin <= right / {{ REFERENCE_SLACK }} || margin >= right * {{ REFERENCE_SLACK }});
    }
    if (!move) return;
    memcpy(s->ref, wanted, k * sizeof *wanted);
    s->has_ref = 1;
    s->loaded = 0;
}

/* Copies the `count` members of this rank into rows that it takes from the job. */
static double *hv_selector_rows(const hv_selector *s, double rank, size_t count, hv_job *job)
{
    const size_t k = hv_axes(s->k);
    const hv_population all = hv_selector_population(s);
    double *rows = (double *)hv_take(job, count * k * sizeof *rows), *next = rows;
    for (size_t i = 0; i < s->count; i++)
        for (size_t j = 0; all.rank[i] == rank && j < k; j++) *next++ = all.columns[j * all.stride + i];
    return rows;
}

/* Of the members with this rank that do not dominate the reference, finds the last of the farthest from doing so, as
 * an index within their front. Returns 0 if there is none. */
static int hv_selector_outside(const hv_selector *s, double rank, size_t count, hv_job *job, size_t *index)
{
    const size_t k = hv_axes(s->k);
    const hv_population all = hv_selector_population(s);
    size_t outside = 0;
    for (size_t i = 0; i < s->count; i += HV_LANES) {
        hv_mask better = hv_vless(hv_vload(all.rank + i), hv_vsplat(rank)), below = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            below = hv_vboth(below, hv_vless(hv_vload(all.columns + j * all.stride + i), hv_vsplat(s->ref[j])));
        const unsigned bits = ~hv_vbits(hv_veither(better, below)) & hv_lanes_within(i, s->count);
        if (!bits) continue;
        outside += hv_count_lanes(bits);
        *index = i + hv_low_bit(bits);
    }
    if (outside == 1) *index = hv_count_rank(all.rank, *index, rank);
    if (outside <= 1) return outside == 1;
    double *distance = (double *)hv_take(job, count * sizeof *distance);
    hv_distances_outside(hv_selector_rows(s, rank, count, job), count, k, s->ref, distance);
    for (size_t i = *index = 0; i < count; i++)
        if (distance[i] >= distance[*index]) *index = i;
    return 1;
}

/* The member that goes from the worst front, which has this rank, as an index within that front. */
static int hv_selector_least(hv_selector *s, double rank, size_t count, hv_job *job, hv_choice *least)
{
    const size_t k = hv_axes(s->k);
    const hv_population all = hv_selector_population(s);
    if (!s->own_ref && hv_selector_outside(s, rank, count, job, &least->index)) return HV_OK;
    if (HV_TAKES_REFERENCE && s->own_ref) hv_selector_follow(s);
    if (s->own_ref && rank == 0 && hv_spares_axis_points(s->size, k)) {
        job->spared = (double *)hv_take(job, hv_stride(count) * sizeof(double));
        hv_find_axis_points(all.columns, all.stride, count, job->spared, job);
    }
    hv_set *set = rank == 0 ? hv_selector_set(s) : (hv_set *)hv_take(job, hv_set_size(count, k));
    if (rank > 0 || !s->loaded) {
        const double *rows = hv_selector_rows(s, rank, count, job);
        const int status =
            hv_set_load(set, rank == 0 ? s->size + 1 : count, rows, count, HV_TAKES_REFERENCE ? s->ref : NULL, job);
        if (status) return status;
        s->loaded |= rank == 0;
    }
    return hv_set_least(set, job, least);
}

/* Chooses the member that goes, and takes it out of the set. */
static int hv_selector_choose(hv_selector *s, hv_job *job, size_t *member)
{
    const double *ranks = hv_selector_column(s, HV_RANK_COLUMN), *fault = hv_selector_column(s, HV_FAULT_COLUMN);
    *member = 0;
    if (s->faulty) {
        for (size_t i = 1; i < s->count; i++)
            if (hv_goes_first(fault[i], fault[*member])) *member = i;
        return HV_OK;
    }
    double best, worst;
    hv_range(ranks, s->count, &best, &worst);
    const size_t count = worst == 0 ? s->count : hv_count_rank(ranks, s->count, worst);
    hv_choice least = {0, 1};
    const int status = count > 1 ? hv_selector_least(s, worst, count, job, &least) : HV_OK;
    if (status) return status;
    s->exact &= least.proven != 0;
    if (worst == 0) {
        s->loaded = s->loaded && hv_set_erase(hv_selector_set(s), least.index);
        *member = least.index;
    } else {
        *member = s->count - 1;
        for (size_t later = count - 1 - least.index; ranks[*member] != worst || later-- > 0;) --*member;
    }
    return HV_OK;
}

int hv_selector_push(hv_selector *selector, const double *point, double violation, const hv_options *options,
                     void *workspace, size_t workspace_size, int64_t *evicted)
{
    hv_job job;
    if (!selector || !point || !evicted) return HV_ERROR_ARGUMENT;
    int status = hv_start_job(&job, selector->size + 1, selector->k, options, workspace, workspace_size);
    if (status) return status;
    job.selecting = 1;
    job.survivors = selector->size;
    job.unproven = !selector->exact;

    const hv_selector before = *selector;
    double *ranks = hv_selector_column(selector, HV_RANK_COLUMN);
    void *ranks_before = memcpy(hv_take(&job, before.count * sizeof *ranks), ranks, before.count * sizeof *ranks);
    hv_selector_enter(selector, point, violation, selector->pushes++);
    *evicted = -1;
    if (selector->count <= selector->size) return HV_OK;

    size_t member;
    if ((status = hv_selector_choose(selector, &job, &member)) != HV_OK) {
        *selector = before;
        selector->loaded = 0;
        memcpy(ranks, ranks_before, before.count * sizeof *ranks);
        return status;
    }
    *evicted = hv_selector_ids(selector)[member];
    hv_selector_leave(selector, member);
    return HV_OK;
}

/* Ranks the faulty members after the fronts, one distinct fault at a time. */
static void hv_rank_faulty(const double *fault, size_t n, size_t rank, size_t *ranks)
{
    for (double done = 0; done == done; rank++) {
        double next = NAN;
        for (size_t i = 0; i < n; i++)
            if (fault[i] > done && hv_goes_first(next, fault[i])) next = fault[i];
        for (size_t i = 0; i < n; i++)
            if (next == next ? fault[i] == next : fault[i] != fault[i]) ranks[i] = rank;
        done = next;
    }
}

int hv_selector_members(const hv_selector *selector, hv_selector_state *state, int64_t *ids, double *points,
                        double *violations, size_t *ranks)
{
    if (!selector) return HV_ERROR_ARGUMENT;
    const size_t k = hv_axes(selector->k), n = selector->count;
    const hv_population all = hv_selector_population(selector);
    if (state) {
        memset(state, 0, sizeof *state);
        state->count = n;
        state->pushes = selector->pushes;
        state->exact = selector->exact;
        state->has_ref = selector->has_ref;
        hv_apply_signs(selector->ref, 1, k, selector->sign, state->ref);
    }
    if (ids) memcpy(ids, hv_selector_ids(selector), n * sizeof *ids);
    if (violations) memcpy(violations, hv_selector_column(selector, HV_VIOLATION_COLUMN), n * sizeof *violations);
    for (size_t i = 0; points && i < n; i++)
        for (size_t j = 0; j < k; j++) points[i * k + j] = selector->sign[j] * all.columns[j * all.stride + i];
    if (!ranks) return HV_OK;
    size_t fronts = 0;
    for (size_t i = 0; i < n; i++) {
        if (all.rank[i] < 0) continue;
        ranks[i] = (size_t)(int64_t)all.rank[i];
        if (ranks[i] >= fronts) fronts = ranks[i] + 1;
    }
    if (selector->faulty) hv_rank_faulty(hv_selector_column(selector, HV_FAULT_COLUMN), n, fronts, ranks);
    return HV_OK;
}

int hv_selector_restore(hv_selector *selector, const hv_selector_state *state, const int64_t *ids, const double *points,
                        const double *violations)
{
    if (!selector || !state || selector->pushes != 0 || state->count > selector->size) return HV_ERROR_ARGUMENT;
    if (state->pushes < 0 || (state->count > 0 && (!ids || !points))) return HV_ERROR_ARGUMENT;
    for (size_t i = 0; i < state->count; i++)
        if (ids[i] <= (i > 0 ? ids[i - 1] : -1) || ids[i] >= state->pushes) return HV_ERROR_ARGUMENT;
    const size_t k = hv_axes(selector->k);
    if (HV_TAKES_REFERENCE && selector->own_ref && state->has_ref) {
        const int status = hv_read_reference(state->ref, k, selector->sign, selector->ref);
        if (status) return status;
        selector->has_ref = 1;
    }
    for (size_t i = 0; i < state->count; i++)
        hv_selector_enter(selector, points + i * k, violations ? violations[i] : 0, ids[i]);
    selector->pushes = state->pushes;
    selector->exact = state->exact != 0;
    return HV_OK;
}
