/* ---- Hypervolume, contributions and the least contributor of points given all at once ---- */

/* Loads the points into a set of so many bytes in the job's workspace. */
static int hv_load_set(hv_set **set, size_t bytes, hv_job *job, const double *points, size_t n, const double *ref)
{
    const size_t k = hv_axes(job->k);
    double sign[HV_AXES], corner[HV_AXES];
    int status;
    if (hv_read_signs(job->options, k, sign)) {
        double *rows = (double *)hv_take(job, n * k * sizeof(double));
        hv_apply_signs(points, n, k, sign, rows);
        points = rows;
    }
    if ((ref || HV_TAKES_REFERENCE) && (status = hv_read_reference(ref, k, sign, corner)) != HV_OK) return status;
    if ((status = hv_check_values(points, n * k)) != HV_OK) return status;
{% if not takes_reference %}
    if (ref && !hv_is_own_reference(points, n, k, corner)) return HV_ERROR_REFERENCE;
{% endif %}
    *set = (hv_set *)hv_take(job, bytes);
    return hv_set_load(*set, n, points, n, HV_TAKES_REFERENCE ? corner : NULL, job);
}

/* Starts the job and loads the points. */
static int hv_load_points(hv_set **set, hv_job *job, const double *points, size_t n, size_t k, const double *ref,
                          const hv_options *options, void *workspace, size_t workspace_size)
{
    const int status = hv_start_call(job, points, n, k, options, workspace, workspace_size);
    return status ? status : hv_load_set(set, hv_set_size(n, k), job, points, n, ref);
}

int hv_hypervolume(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                   void *workspace, size_t workspace_size, hv_estimate *out)
{
    hv_job job;
    hv_set *set = NULL;
    if (!out) return HV_ERROR_ARGUMENT;
    const size_t needed = hv_hypervolume_workspace_size(n, k, options);
    int status = hv_check_points(points, n);
    if (!status) status = hv_start_sized_job(&job, n, k, options, workspace, workspace_size, needed);
    if (!status) status = hv_load_set(&set, hv_{{ "untracked_" if can_be_exact else "" }}set_size(n, k), &job, points, n, ref);
    return status ? status : hv_set_hypervolume(set, &job, out);
}

int hv_contributions(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                     void *workspace, size_t workspace_size, double *value, double *lower, double *upper, int *exact)
{
    hv_job job;
    hv_set *set = NULL;
    int unused;
    if (n > 0 && !value) return HV_ERROR_ARGUMENT;
    const int status = hv_load_points(&set, &job, points, n, k, ref, options, workspace, workspace_size);
    return status ? status : hv_set_contributions(set, &job, value, lower, upper, exact ? exact : &unused);
}

int hv_least_contributor(const double *points, size_t n, size_t k, const double *ref, const hv_options *options,
                         void *workspace, size_t workspace_size, hv_choice *out)
{
    hv_job job;
    hv_set *set = NULL;
    if (!out) return HV_ERROR_ARGUMENT;
    const int status = hv_load_points(&set, &job, points, n, k, ref, options, workspace, workspace_size);
    return status ? status : n == 0 ? HV_ERROR_EMPTY : hv_set_least(set, &job, out);
}
