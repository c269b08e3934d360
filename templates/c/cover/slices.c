/* ---- Exact hypervolume as a sum of what the earlier points leave of each one's box ----
 *
 * In order of the last objective that axis drops out of every term (While, Bradstreet and Barone 2012). This beats
 * splitting the whole front where there are many objectives, and by far where some of them go together. */

typedef struct hv_slices {
    const hv_question *whole;
    hv_pass pass;
    double *copies, *terms; /* each worker has a copy of the points, since it pads over those that it has passed */
    double work;
} hv_slices;

static size_t hv_slices_scratch(size_t n, size_t k, size_t threads)
{
    return hv_aligned(n * sizeof(hv_item)) + (threads * k + 1) * hv_stride(n) * sizeof(double) + hv_sort_scratch(n);
}

/* The last point first. */
static void hv_measure_slice(void *context, size_t worker, size_t index)
{
    hv_slices *slices = (hv_slices *)context;
    hv_walker *w = slices->whole->workers[worker];
    const size_t k = hv_axes(w->job->k), n = slices->whole->points.count, stride = hv_stride(n), i = n - 1 - index;
    double *columns = slices->copies + worker * k * stride;
    const hv_block earlier = {columns, stride, i, SIZE_MAX};
    hv_box box = slices->whole->box;
    box.among = i;
    for (size_t j = 0; j < k; j++) {
        box.lo[j] = columns[j * stride + i];
        hv_vstore(columns + j * stride + i, hv_vsplat(box.hi[j]));
    }
    const double most = 32 * slices->pass.cap / (double)n; /* so that a hopeless attempt ends early */
    slices->terms[i] = hv_walk_part(w, slices->pass, most, earlier, &box, &slices->work).sure;
}

/* Adds up the terms of the points from `first` on. If that is all of them, they are sorted. */
static hv_tally hv_slice(const hv_question *whole, size_t first, double cap, int any_cells)
{
    hv_job *job = whole->walker->job;
    const hv_block points = whole->points;
    const size_t k = hv_axes(job->k), n = points.count, stride = hv_stride(n);
    unsigned char *mark = job->unused;
    hv_item *order = (hv_item *)hv_take(job, n * sizeof *order);
    double *copies = (double *)hv_take(job, (job->threads * k + 1) * stride * sizeof *copies);
    hv_slices slices = {whole, {1, 1, any_cells, 0, cap, HUGE_VAL}, copies, copies + job->threads * k * stride, 0};
    if (first == 0) hv_sort(points.columns + (k - 1) * points.stride, n, order, job);
    for (size_t column = 0; column < job->threads * k; column++)
        for (size_t i = 0; i < n; i++)
            copies[column * stride + i] =
                points.columns[column % k * points.stride + (first == 0 ? order[i].index : i)];
    hv_run_tasks(job, n - first, hv_likely_work(n - first, n, k), hv_measure_slice, &slices);
    hv_tally tally = hv_no_tally();
    for (size_t i = first; i < n && !job->cancelled; i++) tally.sure += slices.terms[i];
    tally.work = slices.work;
    whole->walker->cancelled |= job->cancelled;
    job->unused = mark;
    return tally;
}

/* The work that slices need just to look at every pair of points. */
HV_INLINE double hv_least_slicing(size_t n, size_t k) { return (double)n * (double)n * (double)k / 2; }
