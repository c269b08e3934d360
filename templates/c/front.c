/* ---- A front that changes. The buffer holds this record, the rows, their slots and the set ---- */

struct hv_front {
    size_t capacity, k, count;
    int loaded; /* the set matches the rows */
    double sign[HV_MAX_OBJECTIVES], ref[HV_MAX_OBJECTIVES];
};

/* Where each part starts. The members' slots come first in the list of slots, and the free ones follow. */
HV_INLINE size_t hv_front_rows_at(void) { return hv_aligned(sizeof(hv_front)); }
HV_INLINE size_t hv_front_slots_at(size_t capacity, size_t k)
{
    return hv_front_rows_at() + hv_aligned(capacity * k * sizeof(double));
}
HV_INLINE size_t hv_front_set_at(size_t capacity, size_t k)
{
    return hv_front_slots_at(capacity, k) + hv_aligned(capacity * sizeof(uint32_t));
}

HV_INLINE double *hv_front_rows(const hv_front *f) { return (double *)((uintptr_t)f + hv_front_rows_at()); }
HV_INLINE uint32_t *hv_front_slots(const hv_front *f)
{
    return (uint32_t *)((uintptr_t)f + hv_front_slots_at(f->capacity, f->k));
}
HV_INLINE hv_set *hv_front_set(const hv_front *f)
{
    return (hv_set *)((uintptr_t)f + hv_front_set_at(f->capacity, f->k));
}

size_t hv_front_size(size_t capacity, size_t k)
{
    if (capacity > HV_MAX_POINTS || !hv_countable(capacity, k, 1)) return 0;
    return hv_front_set_at(capacity, k) + hv_set_size(capacity, k);
}

int hv_front_init(hv_front *front, size_t bytes, size_t capacity, size_t k, const double *ref,
                  const hv_options *options)
{
    const int status = hv_check_buffer(front, bytes, hv_front_size(capacity, k), k);
    if (status) return status;
    memset(front, 0, sizeof *front);
    front->capacity = capacity;
    front->k = k;
    hv_read_signs(options, k, front->sign);
    for (size_t slot = 0; slot < capacity; slot++) hv_front_slots(front)[slot] = (uint32_t)slot;
    if (!HV_TAKES_REFERENCE) return ref ? HV_ERROR_REFERENCE : HV_OK;
    return hv_read_reference(ref, k, front->sign, front->ref);
}

int hv_front_grow(hv_front *front, size_t bytes, size_t capacity, const hv_front *old)
{
    if (!old || front == old || capacity < old->capacity) return HV_ERROR_ARGUMENT;
    const int status = hv_check_buffer(front, bytes, hv_front_size(capacity, old->k), old->k);
    if (status) return status;
    *front = *old;
    front->capacity = capacity;
    front->loaded = 0;
    memcpy(hv_front_rows(front), hv_front_rows(old), old->count * old->k * sizeof(double));
    for (size_t i = 0; i < capacity; i++)
        hv_front_slots(front)[i] = i < old->capacity ? hv_front_slots(old)[i] : (uint32_t)i;
    return HV_OK;
}

int hv_front_add(hv_front *front, const double *points, size_t n, size_t *slots)
{
    if (!front || (n > 0 && !points)) return HV_ERROR_ARGUMENT;
    if (n > front->capacity - front->count) return HV_ERROR_FULL;
    const size_t k = hv_axes(front->k);
    double *rows = hv_front_rows(front) + front->count * k;
    hv_apply_signs(points, n, k, front->sign, rows);
    const int status = hv_check_values(rows, n * k);
    if (status) return status;
    if (n > 256) front->loaded = 0; /* loading costs less than that many updates */
    for (size_t i = 0; i < n; i++, front->count++) {
        if (slots) slots[i] = hv_front_slots(front)[front->count];
        front->loaded = front->loaded && hv_set_append(hv_front_set(front), rows + i * k);
    }
    return HV_OK;
}

int hv_front_remove(hv_front *front, size_t slot)
{
    if (!front) return HV_ERROR_ARGUMENT;
    uint32_t *slots = hv_front_slots(front);
    size_t index = 0;
    while (index < front->count && slots[index] != slot) index++;
    if (index == front->count) return HV_ERROR_SLOT;
    hv_close_gap(hv_front_rows(front), front->k * sizeof(double), front->count, index);
    hv_close_gap(slots, sizeof *slots, front->count, index);
    slots[--front->count] = (uint32_t)slot;
    front->loaded = front->loaded && hv_set_erase(hv_front_set(front), index);
    return HV_OK;
}

size_t hv_front_count(const hv_front *front) { return front ? front->count : 0; }

int hv_front_members(const hv_front *front, size_t *slots, double *points)
{
    if (!front) return HV_ERROR_ARGUMENT;
    for (size_t i = 0; slots && i < front->count; i++) slots[i] = hv_front_slots(front)[i];
    if (points) hv_apply_signs(hv_front_rows(front), front->count, front->k, front->sign, points);
    return HV_OK;
}

/* Starts a query, and brings the set up to date. */
static int hv_front_start(hv_front *front, hv_job *job, const hv_options *options, void *workspace,
                          size_t workspace_size)
{
    if (!front) return HV_ERROR_ARGUMENT;
    int status = hv_start_job(job, front->count, front->k, options, workspace, workspace_size);
    if (status || front->loaded) return status;
    status = hv_set_load(hv_front_set(front), front->capacity, hv_front_rows(front), front->count,
                         HV_TAKES_REFERENCE ? front->ref : NULL, job);
    front->loaded = status == HV_OK;
    return status;
}

int hv_front_hypervolume(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                         hv_estimate *out)
{
    hv_job job;
    if (!out) return HV_ERROR_ARGUMENT;
    const int status = hv_front_start(front, &job, options, workspace, workspace_size);
    return status ? status : hv_set_hypervolume(hv_front_set(front), &job, out);
}

int hv_front_contributions(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                           double *value, double *lower, double *upper, int *exact)
{
    hv_job job;
    int unused;
    if (hv_front_count(front) > 0 && !value) return HV_ERROR_ARGUMENT;
    const int status = hv_front_start(front, &job, options, workspace, workspace_size);
    return status ? status
                  : hv_set_contributions(hv_front_set(front), &job, value, lower, upper, exact ? exact : &unused);
}

int hv_front_least_contributor(hv_front *front, const hv_options *options, void *workspace, size_t workspace_size,
                               hv_choice *out)
{
    hv_job job;
    if (!out) return HV_ERROR_ARGUMENT;
    int status = hv_front_start(front, &job, options, workspace, workspace_size);
    if (status || front->count == 0) return status ? status : HV_ERROR_EMPTY;
    status = hv_set_least(hv_front_set(front), &job, out);
    front->loaded = !job.set_spent;
    if (!status) out->index = hv_front_slots(front)[out->index];
    return status;
}
