/* ---- Training builds: the features as the extractor sees them ---- */

int hv_export_features(const double *points, size_t n, size_t k, ptrdiff_t row, void *workspace, size_t workspace_size,
                       double *features)
{
    hv_job job;
    hv_set *set = NULL;
    if (!features || (row >= 0 && (size_t)row >= n)) return HV_ERROR_ARGUMENT;
    const int status = hv_load_points(&set, &job, points, n, k, NULL, NULL, workspace, workspace_size);
    if (status) return status;
    if (n <= (size_t)(row >= 0)) return HV_ERROR_EMPTY;
    hv_windows windows;
    hv_stats stats;
    hv_vec values[HV_FEATURES];
    hv_refresh(set);
    if (hv_open_windows(set, &windows, &job)) return HV_ERROR_CANCELLED;
    hv_describe(set, &windows, row < 0 ? 0 : (size_t)row, row < 0, &stats);
    hv_vfeatures(&stats, values);
    for (size_t i = 0; i < HV_FEATURES; i++) features[i] = hv_first_lane(values[i]);
    return HV_OK;
}
