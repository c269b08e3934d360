/* Writes every feature of the minimised points, scaled to [0, 1]; with row >= 0, those of the others, on the
 * same scale. */
int hv_export_features(const double *points, size_t n, size_t k, ptrdiff_t row, void *workspace, size_t workspace_size,
                       double *features);
