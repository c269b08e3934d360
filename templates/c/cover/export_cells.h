/* Estimates the hypervolume (row < 0) or one row's contribution, minimising, and describes the cells at which
 * the last pass stopped. Each takes HV_FEATURES + 2 + 2k doubles: every feature, the lower bound on the covered
 * volume, the gap to the upper bound, and the cell's lower and upper corners. *found may exceed `capacity`.
 * In a build for the `uncovered` formula, the pass is a sampled one about a row, of about options->budget. Its cells
 * have that formula's features, and their weight in the sum and their volume in place of the bound and the gap. */
int hv_export_cells(const double *points, size_t n, size_t k, const double *ref, ptrdiff_t row,
                    const hv_options *options, void *workspace, size_t workspace_size, double *cells, size_t capacity,
                    size_t *found, hv_estimate *out);
