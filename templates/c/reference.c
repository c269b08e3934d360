/* ---- Reference points that the kernel chooses ---- */

/* The margin beyond the nadir, as a share of each range, that keeps `size` points evenly spread: 1/H for the
 * finest simplex lattice of at most that many points (Ishibuchi et al. 2018), and at least {{ MARGIN }}. */
static double hv_margin_share(size_t size, size_t k)
{
    double divisions = 1, lattice = (double)k;
    while (divisions < {{ MOST_DIVISIONS }}) {
        lattice = lattice * (divisions + (double)k) / (divisions + 1);
        if (lattice > (double)size) break;
        divisions++;
    }
    return 1 / divisions;
}

/* A zero range counts as 1. The result is finite, and beyond the nadir unless that is the largest double. */
static double hv_beyond(double ideal, double nadir, double share)
{
    const double range = nadir - ideal;
    const double margin = range == 0 ? share : hv_finite(range) ? share * range : share * nadir - share * ideal;
    const double ref = nadir + margin;
    return hv_lesser(ref > nadir ? ref : nextafter(nadir, HUGE_VAL), DBL_MAX);
}

/* The nadir of the rows plus a share of each range; NaN if there are no rows. */
static void hv_choose_reference(const double *rows, size_t n, size_t k, double share, double *ref)
{
    for (size_t j = 0; j < k; j++) {
        double ideal = HUGE_VAL, nadir = -HUGE_VAL;
        for (size_t i = 0; i < n; i++) {
            ideal = hv_lesser(ideal, rows[i * k + j]);
            nadir = hv_greater(nadir, rows[i * k + j]);
        }
        ref[j] = n > 0 ? hv_beyond(ideal, nadir, share) : NAN;
    }
}

/* Whether `ref` is, but for rounding, the nadir of the rows plus a tenth of each range. */
static int hv_is_own_reference(const double *rows, size_t n, size_t k, const double *ref)
{
    double own[HV_AXES], nadir[HV_AXES];
    hv_choose_reference(rows, n, k, {{ MARGIN }}, own);
    hv_choose_reference(rows, n, k, 0, nadir);
    for (size_t j = 0; n > 0 && j < k; j++)
        if (fabs(ref[j] - own[j]) > 1e-9 * (own[j] - nadir[j]) + 4 * DBL_EPSILON * fabs(own[j])) return 0;
    return 1;
}
