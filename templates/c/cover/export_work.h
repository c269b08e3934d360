/* A formula in postfix order, to stand in for the one that is being trained. A step is the number of a feature,
 * HV_CONSTANT for the next of `constants`, or HV_CONSTANT + 1 plus the number of an operator. */
enum { HV_CONSTANT = {{ formulas[training].feature_names | length }}, HV_MOST_OPERANDS = {{ MOST_OPERANDS }} };
typedef struct hv_candidate {
    const int32_t *steps;
    size_t length;
    const double *constants;
    int counts_only; /* closed forms are counted and skipped, so `volume` is of no use */
    double volume, work;
    double splits, split_points; /* the cells that the formulas split, and the points in them */
} hv_candidate;

/* Finds the exact contributions of the first `rows` points, minimising, and adds to the candidate's sums. It gives
 * up once their work is over the budget. */
int hv_export_work(const double *points, size_t n, size_t k, const double *ref, size_t rows,
                   const hv_options *options, void *workspace, size_t workspace_size, hv_candidate *candidate);
