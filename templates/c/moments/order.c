/* ---- Order statistics: picked out for a single query, and read from a sorted column after that ---- */

/* How many of n sorted values are below `value`. */
static size_t hv_count_below(const double *sorted, size_t n, double value)
{
    size_t start = 0;
    for (; n > 1; n -= n / 2) start += sorted[start + n / 2 - 1] < value ? n / 2 : 0;
    return start + (n == 1 && sorted[start] < value);
}

static size_t hv_order_scratch(size_t n)
{
    const size_t sorting = hv_aligned(n * sizeof(hv_item)) + hv_sort_scratch(n),
                 picking = 3 * hv_stride(n) * sizeof(double);
    return sorting > picking ? sorting : picking;
}

static void hv_sort_values(const double *values, size_t n, double *sorted, hv_job *job)
{
    unsigned char *mark = job->unused;
    hv_item *items = (hv_item *)hv_take(job, n * sizeof *items);
    hv_sort(values, n, items, job);
    for (size_t i = 0; i < n; i++) sorted[i] = items[i].key;
    job->unused = mark;
}

/* Quickselect. Writes sorted[first] to sorted[end - 1], which are at most three, as a sort would. Answers 0
 * if the pivots were so poor that a sort is the better way. `values` is padded to a whole vector. */
static int hv_pick_values(const double *values, size_t n, size_t first, size_t end, double *sorted, hv_job *job)
{
    double *below = (double *)job->unused, *above = below + hv_stride(n), *spare = above + hv_stride(n);
    size_t start = 0; /* the place of the least of `values` */
    for (size_t patience = 8 * n + 64; first < end;) {
        if (patience < n) return 0;
        patience -= n;
        const double a = values[n / 4], b = values[n / 2], c = values[n - 1 - n / 4];
        const double pivot = hv_greater(hv_lesser(a, b), hv_lesser(hv_greater(a, b), c));
        size_t fewer = 0, more = 0;
        for (size_t i = 0; i < n; i += HV_LANES) {
            const hv_vec x = hv_vload(values + i);
            const unsigned lower = hv_vbits(hv_vless(x, hv_vsplat(pivot))) & hv_lanes_within(i, n);
            const unsigned higher = hv_vbits(hv_vless(hv_vsplat(pivot), x)) & hv_lanes_within(i, n);
            hv_vpack(below + fewer, lower, x);
            hv_vpack(above + more, higher, x);
            fewer += hv_count_lanes(lower);
            more += hv_count_lanes(higher);
        }
        const size_t equal = start + fewer, beyond = start + n - more;
        double least, greatest, *used = spare;
        for (size_t at = first; at < end; at++) sorted[at] = pivot;
        if (first < equal && end > beyond) { /* the last wanted value is alone above the pivot */
            hv_range(above, more, &least, &greatest);
            sorted[end - 1] = least;
        }
        if (first < equal) {
            values = spare = below, below = used;
            n = fewer;
            end = end < equal ? end : equal;
        } else {
            values = spare = above, above = used;
            n = more;
            start = beyond;
            first = first > beyond ? first : beyond;
        }
    }
    return 1;
}
