/* ---- Training: the work that exact contributions take under a candidate formula ---- */

int hv_export_work(const double *points, size_t n, size_t k, const double *ref, size_t rows,
                   const hv_options *options, void *workspace, size_t workspace_size, hv_candidate *candidate)
{
    hv_job job;
    hv_set *set = NULL;
    hv_walker *workers[HV_MAX_THREADS];
    if (!candidate || rows > n) return HV_ERROR_ARGUMENT;
    const int status = hv_load_points(&set, &job, points, n, k, ref, options, workspace, workspace_size);
    if (status) return status;
    job.threads = 1;
    hv_take_walkers(&job, n, workers);
    workers[0]->ranked.candidate = candidate;
    for (size_t row = 0; row < rows && candidate->work <= job.budget && !job.cancelled; row++) {
        const hv_question q = hv_about_point(set, row, workers[0]);
        const hv_tally tally = hv_run_pass(&q, 0, job.budget - candidate->work, 0);
        candidate->volume += ldexp(tally.sure, set->exponent);
        candidate->work += tally.work;
    }
    return job.cancelled ? HV_ERROR_CANCELLED : HV_OK;
}
