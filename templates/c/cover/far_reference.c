/* ---- Choosing among contributions that are too small beside a far reference ----
 *
 * A penalty such as 1e300 puts the reference so far away that, once the axes are scaled down to fit it, the inner
 * contributions underflow. The least contributor is then sought again with the far part of each axis shortened. That
 * only lowers contributions, so the choice is still proven if the winner reaches into no far part. */

/* Whether point i's contribution may have lost its digits to the scaling. One that is truly 0 has no reach. */
static int hv_underflowed(hv_set *set, size_t i)
{
    if (set->exponent <= 0 || hv_field(set, HV_LOWER)[i] > 1e-270) return 0;
    for (size_t j = 0; j < hv_axes(set->k); j++)
        if (hv_reach(set, j)[i] == hv_axis(set, j)[i]) return 0;
    return 1;
}

HV_INLINE double hv_shorten(double x, double knee, int shortening)
{
    return x > knee ? knee + ldexp(x - knee, -shortening) : x;
}

/* Shortens each axis beyond a knee, to at most 2^(900 / k) times the distance from the least to the median point,
 * and scales it up again. The coordinates are then no longer the caller's, so only hv_set_least() and
 * hv_set_erase() stay valid. For any other call the set must be loaded again. */
static void hv_shorten_axes(hv_set *set, hv_job *job)
{
    const size_t k = hv_axes(set->k), n = set->count;
    const int most = (int)(900 / k);
    unsigned char *mark = job->unused;
    hv_item *sorted = (hv_item *)hv_take(job, n * sizeof *sorted);
    for (size_t j = 0; j < k; j++) {
        double *column = hv_axis(set, j);
        hv_sort(column, n, sorted, job);
        const double least = sorted[0].key, span = set->ref[j] - least;
        size_t median = n / 2;
        while (median + 1 < n && sorted[median].key == least) median++;
        const double spread = sorted[median].key - least;
        const int shortening = spread > 0 ? ilogb(span) - ilogb(spread) - most : 0;
        set->knee[j] = HUGE_VAL;
        if (shortening <= 0) continue;
        const double knee = least + ldexp(spread, most / 2);
        for (size_t i = 0; i < n; i++) column[i] = ldexp(hv_shorten(column[i], knee, shortening), shortening);
        set->ref[j] = ldexp(hv_shorten(set->ref[j], knee, shortening), shortening);
        set->knee[j] = ldexp(knee, shortening);
    }
    job->unused = mark;
    set->shortened = 1;
    set->tracking = set->estimating = set->newest = 0;
    set->unknown = n;
}

static int hv_reaches_far(hv_set *set, size_t i)
{
    int far_part = 0;
    for (size_t j = 0; set->shortened && j < hv_axes(set->k); j++)
        far_part |= hv_reach(set, j)[i] > set->knee[j] && hv_reach(set, j)[i] > hv_axis(set, j)[i];
    return far_part;
}
