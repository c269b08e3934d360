/* ---- What every public function does first: check the arguments, and turn maximising into minimising ---- */

static int hv_check_shape(size_t n, size_t k)
{
    if (k < HV_FEWEST_AXES || k > HV_AXES) return HV_ERROR_OBJECTIVES;
    return n > HV_MAX_POINTS + 1 ? HV_ERROR_LIMIT : HV_OK; /* a full selector holds one more for a moment */
}

static size_t hv_thread_count(const hv_options *options)
{
#ifdef HV_THREADS
    if (options && options->threads > 1)
        return (size_t)(options->threads < HV_MAX_THREADS ? options->threads : HV_MAX_THREADS);
#endif
    (void)options;
    return 1;
}

/* Whether sizes for this shape can be counted in a size_t, which matters on 32-bit machines. */
static int hv_countable(size_t n, size_t k, size_t threads)
{
    return hv_check_shape(n, k) == HV_OK && (double)n * (double)(k + 2) * 256.0 * (double)threads < (double)SIZE_MAX;
}

size_t hv_workspace_size(size_t n, size_t k, const hv_options *options)
{
    const size_t threads = hv_thread_count(options);
    if (!hv_countable(n, k, threads)) return 0;
{% if only_sweeps %}
    return 64 + hv_aligned(n * k * sizeof(double)) + hv_aligned(hv_set_size(n, k)) + hv_set_scratch(n, k, threads);
{% else %}
    const size_t rows = hv_aligned(n * k * sizeof(double)), lists = 4 * hv_aligned((n + 1) * sizeof(hv_item));
    const size_t ranking = hv_rank_scratch(n, k),
                 measuring = hv_aligned(hv_set_size(n, k)) + hv_set_scratch(n, k, threads);
    return 64 + rows + lists + (ranking > measuring ? ranking : measuring);
{% endif %}
}

size_t hv_hypervolume_workspace_size(size_t n, size_t k, const hv_options *options)
{
{% if can_be_exact %}
    const size_t threads = hv_thread_count(options);
    if (!hv_countable(n, k, threads)) return 0;
    const size_t rows = options && options->maximize ? hv_aligned(n * k * sizeof(double)) : 0;
    return 64 + rows + hv_untracked_set_size(n, k) + hv_volume_scratch(n, k, threads);
{% else %}
    return hv_workspace_size(n, k, options);
{% endif %}
}

/* Starts a job that needs so many bytes. */
static int hv_start_sized_job(hv_job *job, size_t n, size_t k, const hv_options *options, void *workspace,
                              size_t workspace_size, size_t needed)
{
    const int status = hv_check_shape(n, k);
    if (status) return status;
    if (!needed) return HV_ERROR_LIMIT;
    if (workspace_size < needed) return HV_ERROR_WORKSPACE;
    if (!workspace) return HV_ERROR_ARGUMENT;
    if (!hv_arithmetic_is_ieee()) return HV_ERROR_ARITHMETIC;
    memset(job, 0, sizeof *job);
    job->k = k;
    job->threads = hv_thread_count(options);
    job->options = options;
    job->unused = (unsigned char *)workspace + (0 - (uintptr_t)workspace) % 64;
    if (!options) return HV_OK;
    hv_report(job, 0, 1);
    job->tolerance = options->tolerance;
    job->budget = options->budget == HV_NO_BUDGET ? HUGE_VAL : options->budget;
    if (!(job->tolerance >= 0 && hv_finite(job->tolerance)) || options->threads < 0) return HV_ERROR_ARGUMENT;
    if (!(job->budget >= 0 || job->budget == HV_FAST_BUDGET)) return HV_ERROR_ARGUMENT;
    return hv_asked_to_stop(options, 0) ? HV_ERROR_CANCELLED : HV_OK;
}

static int hv_start_job(hv_job *job, size_t n, size_t k, const hv_options *options, void *workspace,
                        size_t workspace_size)
{
    return hv_start_sized_job(job, n, k, options, workspace, workspace_size, hv_workspace_size(n, k, options));
}

/* For the functions that are given all their points at once. */
static int hv_check_points(const double *points, size_t n)
{
    return n > HV_MAX_POINTS ? HV_ERROR_LIMIT : n > 0 && !points ? HV_ERROR_ARGUMENT : HV_OK;
}

static int hv_start_call(hv_job *job, const double *points, size_t n, size_t k, const hv_options *options,
                         void *workspace, size_t workspace_size)
{
    const int status = hv_check_points(points, n);
    return status ? status : hv_start_job(job, n, k, options, workspace, workspace_size);
}

/* Writes -1 for each maximised objective and 1 for the others, and says whether any is maximised. */
static int hv_read_signs(const hv_options *options, size_t k, double *sign)
{
    int any = 0;
    for (size_t j = 0; j < k; j++) {
        const int maximize = options && options->maximize && options->maximize[j];
        sign[j] = maximize ? -1 : 1;
        any |= maximize;
    }
    return any;
}

HV_INLINE void hv_apply_signs(const double *rows, size_t n, size_t k, const double *sign, double *out)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < k; j++) out[i * k + j] = sign[j] * rows[i * k + j];
}

static int hv_read_reference(const double *ref, size_t k, const double *sign, double *out)
{
    if (!ref) return HV_ERROR_REFERENCE;
    hv_apply_signs(ref, 1, k, sign, out);
    for (size_t j = 0; j < k; j++)
        if (!hv_finite(out[j])) return HV_ERROR_REFERENCE;
    return HV_OK;
}

/* A point at +infinity adds nothing, unless the reference comes from the points. */
static int hv_check_values(const double *values, size_t count)
{
    const double most = HV_TAKES_REFERENCE ? HUGE_VAL : DBL_MAX;
    hv_mask good = hv_vmask(HV_ALL_LANES);
    size_t i = 0;
    for (; i + HV_LANES <= count; i += HV_LANES) {
        const hv_vec x = hv_vload(values + i);
        good = hv_vboth(good, hv_vboth(hv_vless(hv_vsplat(-HUGE_VAL), x), hv_vat_most(x, hv_vsplat(most))));
    }
    int all_good = hv_vbits(good) == HV_ALL_LANES;
    for (; i < count; i++) all_good &= values[i] > -HUGE_VAL && values[i] <= most;
    return all_good ? HV_OK : HV_ERROR_POINT;
}

/* For the buffer of a front or a selector, which takes `needed` bytes. */
static int hv_check_buffer(const void *buffer, size_t bytes, size_t needed, size_t k)
{
    if (!needed) return hv_check_shape(0, k) ? HV_ERROR_OBJECTIVES : HV_ERROR_LIMIT;
    if (!buffer || (uintptr_t)buffer % sizeof(double)) return HV_ERROR_ARGUMENT;
    return bytes < needed ? HV_ERROR_WORKSPACE : HV_OK;
}
