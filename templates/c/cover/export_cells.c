/* ---- Training: the cells at which a pass stopped ---- */

typedef struct hv_export {
    const hv_set *set;
    double *cells;
    size_t capacity, found;
    double weight;
} hv_export;

{% set f = formulas[training] %}
{% if training == "uncovered" %}
static void hv_export_weight(hv_job *job, double weight)
{
    if (job->export_to) job->export_to->weight = weight;
}

{% endif %}
static void hv_export_cell(hv_job *job, const hv_{{ f.stem }}stats *s, const double *corners)
{
    hv_export *to = job->export_to;
    const size_t k = hv_axes(job->k);
    if (!to || to->found++ >= to->capacity) return;
    double *cell = to->cells + (to->found - 1) * ({{ f.feature_names | length }} + 2 + 2 * k);
    hv_{{ f.stem }}features(s, cell);
    cell += {{ f.feature_names | length }};
{% if training == "uncovered" %}
    *cell++ = to->weight;
    *cell++ = ldexp(hv_volume(corners, corners + k, k), to->set->exponent);
{% else %}
    *cell++ = ldexp(s->pivot + s->low, to->set->exponent);
    *cell++ = ldexp(s->high - s->low, to->set->exponent);
{% endif %}
    for (size_t j = 0; j < 2 * k; j++) *cell++ = ldexp(corners[j], to->set->shift[j % k]);
}

int hv_export_cells(const double *points, size_t n, size_t k, const double *ref, ptrdiff_t row,
                    const hv_options *options, void *workspace, size_t workspace_size, double *cells, size_t capacity,
                    size_t *found, hv_estimate *out)
{
    hv_job job;
    hv_set *set = NULL;
    hv_walker *workers[HV_MAX_THREADS];
    if (!found || !out || (capacity > 0 && !cells) || row >= (ptrdiff_t)n) return HV_ERROR_ARGUMENT;
    const int status = hv_load_points(&set, &job, points, n, k, ref, options, workspace, workspace_size);
    if (status || n == 0) return status ? status : HV_ERROR_EMPTY;
    job.threads = 1;
    hv_take_walkers(&job, n, workers);
    const hv_question q = row < 0 ? hv_about_all(set, workers) : hv_about_point(set, (size_t)row, workers[0]);
    hv_export to = {set, cells, capacity, 0, 0};
{% if training == "uncovered" %}
    hv_sampled sampled;
    if (row < 0) return HV_ERROR_ARGUMENT;
    const double samples = job.budget / hv_sample_work((double)n, (double)k);
    hv_sample(&q, samples, HUGE_VAL, (uint32_t)row, &sampled);
    job.export_to = &to;
    hv_sample(&q, samples, sampled.estimate.value, (uint32_t)row, &sampled);
    *out = sampled.estimate;
{% else %}
    double threshold;
    const hv_tally tally = hv_answer(&q, hv_cap(&job, n, 0) / (row < 0 ? 1 : (double)n), &threshold);
    job.export_to = &to;
    if (tally.stopped > 0) hv_run_pass(&q, threshold, HUGE_VAL, 0);
    *out = hv_total(&tally);
{% endif %}
    *found = to.found;
    return job.cancelled ? HV_ERROR_CANCELLED : hv_unscale(set, out);
}
