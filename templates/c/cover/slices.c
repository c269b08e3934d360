/* ---- Exact hypervolume by slices (While, Bradstreet and Barone 2012) ----
 *
 * In order of the last objective, each point adds what the earlier ones leave of its box in the other k - 1. */

typedef struct hv_slices {
    hv_walker **crew;
    hv_block points;
    const double *ref;
    double *areas;
} hv_slices;

static size_t hv_slices_scratch(size_t n, size_t k)
{
    return hv_aligned(n * sizeof(hv_item)) + k * hv_stride(n) * sizeof(double) + hv_sort_scratch(n);
}

static void hv_measure_slice(void *context, size_t worker, size_t index)
{
    const hv_slices *slices = (const hv_slices *)context;
    hv_walker *w = slices->crew[worker];
    const size_t k = hv_axes(w->job->k) - 1;
    const hv_pass exact = {1, 0, HUGE_VAL};
    hv_block earlier = slices->points;
    hv_tally tally = hv_no_tally();
    hv_box box;
    earlier.count -= 1 + index; /* the dearest first */
    box.seed = 0;
    box.among = earlier.count;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        box.lo[j] = earlier.columns[j * earlier.stride + earlier.count];
        box.hi[j] = slices->ref[j];
    }
    hv_walk_axes(w, &exact, earlier, &box, &tally, k);
    slices->areas[earlier.count] = tally.sure;
}

static double hv_slice(hv_block points, const double *ref, hv_walker **crew, hv_job *job)
{
    const size_t k = hv_axes(job->k), n = points.count, stride = hv_stride(n);
    hv_item *by_last = (hv_item *)hv_take(job, n * sizeof *by_last);
    double *columns = (double *)hv_take(job, k * stride * sizeof *columns);
    hv_sort(points.columns + (k - 1) * points.stride, n, by_last, job);
    for (size_t j = 0; j + 1 < k; j++) {
        for (size_t i = 0; i < n; i++) columns[j * stride + i] = points.columns[j * points.stride + by_last[i].index];
        hv_vstore(columns + j * stride + n, hv_vsplat(ref[j]));
    }
    hv_slices slices = {crew, {columns, stride, n, SIZE_MAX}, ref, columns + (k - 1) * stride};
    hv_run_tasks(job, n, (double)n * (double)n * (double)((uint64_t)1 << k) / 8, hv_measure_slice, &slices);
    double volume = 0;
    for (size_t i = 0; i < n && !job->cancelled; i++) volume += slices.areas[i] * (ref[k - 1] - by_last[i].key);
    return volume;
}
