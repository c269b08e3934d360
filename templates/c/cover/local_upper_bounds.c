/* ---- An exact sweep for cells with few objectives (after Lacour, Klamroth and Fonseca 2017) ----
 *
 * The points enter in order of the last axis. On the other d axes, what they leave is a union of disjoint boxes, one
 * below each local upper bound. A newcomer takes a part of the box of each bound above it, and replaces that bound.
 *
 * A bound is one word: for each axis, a field with the rank of the point that defines it there, under a guard bit.
 * Subtracting a point's ranks leaves all the guard bits just where the bound is above the point. Equal coordinates
 * take their ranks in order of entry, which is as if no two were equal. */

enum { HV_MOST_BOUNDS = 8192 };

typedef struct hv_bound_sweep {
    uint64_t *bounds;   /* HV_MOST_BOUNDS slots; a free one has ranks of 0, and so is above no point */
    uint32_t *vacant;   /* a stack of the free slots */
    uint32_t *above;    /* the slots of the bounds above the newcomer */
    uint64_t *entering; /* each point's ranks, in order of entry */
    uint64_t *ranks_by; /* [axis][rank]: the ranks of that point */
    double *point_by;   /* [axis][rank][d]: its coordinates */
    double *columns;    /* the points in order of entry */
    hv_item *sorted;
    unsigned char *unused;
} hv_bound_sweep;

HV_INLINE size_t hv_field_bits(size_t k) { return k > 3 ? 63 / (k - 1) : 21; }

static size_t hv_bound_sweep_scratch(size_t n, size_t k)
{
    const size_t m = (n < hv_most_swept(k) ? n : hv_most_swept(k)) + 2;
    if (hv_most_swept(k) == 0) return 0;
    return (HV_MOST_BOUNDS + 64) * (sizeof(uint64_t) + 2 * sizeof(uint32_t)) + hv_aligned(m * sizeof(uint64_t)) +
           hv_aligned(k * m * sizeof(uint64_t)) + hv_aligned(k * k * m * sizeof(double)) +
           k * hv_stride(m) * sizeof(double) + hv_aligned(m * sizeof(hv_item)) + hv_sort_scratch(m);
}

static void hv_take_bound_sweep(hv_bound_sweep *s, hv_job *job, size_t n)
{
    const size_t k = hv_axes(job->k), m = (n < hv_most_swept(k) ? n : hv_most_swept(k)) + 2;
    if (hv_most_swept(k) == 0) return;
    s->bounds = (uint64_t *)hv_take(job, (HV_MOST_BOUNDS + 64) * sizeof(uint64_t));
    s->vacant = (uint32_t *)hv_take(job, (HV_MOST_BOUNDS + 64) * sizeof(uint32_t));
    s->above = (uint32_t *)hv_take(job, (HV_MOST_BOUNDS + 64) * sizeof(uint32_t));
    s->entering = (uint64_t *)hv_take(job, m * sizeof(uint64_t));
    s->ranks_by = (uint64_t *)hv_take(job, k * m * sizeof(uint64_t));
    s->point_by = (double *)hv_take(job, k * k * m * sizeof(double));
    s->columns = (double *)hv_take(job, k * hv_stride(m) * sizeof(double));
    s->sorted = (hv_item *)hv_take(job, m * sizeof(hv_item));
    s->unused = (unsigned char *)hv_take(job, hv_sort_scratch(m));
}

/* Fills the tables, with ranks from 1. Rank m + 1 is the cell's upper face, which is at `lo` on the other axes. */
HV_INLINE void hv_fill_tables(const hv_bound_sweep *s, hv_block points, const double *lo, const double *hi, size_t k)
{
    const size_t d = k - 1, m = points.count, stride = hv_stride(m + 2), bits = hv_field_bits(k);
    hv_job sorting;
    sorting.unused = s->unused;
    hv_sort(points.columns + d * points.stride, m, s->sorted, &sorting);
    for (size_t i = 0; i < m; i++) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            s->columns[j * stride + i] = points.columns[j * points.stride + s->sorted[i].index];
        s->entering[i] = 0;
    }
    for (size_t j = 0; j < d; j++) s->columns[j * stride + m] = lo[j];
    s->entering[m] = 0;
    for (size_t j = 0; j < d; j++) {
        hv_sort(s->columns + j * stride, m, s->sorted, &sorting);
        for (size_t rank = 1; rank <= m; rank++) s->entering[s->sorted[rank - 1].index] |= (uint64_t)rank << j * bits;
    }
    HV_EACH_AXIS
    for (size_t j = 0; j < d; j++) {
        for (size_t i = 0; i <= m; i++) {
            const size_t rank = i < m ? (size_t)(s->entering[i] >> j * bits) & (((size_t)1 << bits) - 1) : m + 1;
            s->ranks_by[j * (m + 2) + rank] = s->entering[i];
            HV_EACH_AXIS
            for (size_t l = j; l < d; l++) s->point_by[(j * (m + 2) + rank) * d + l] = s->columns[l * stride + i];
        }
        s->point_by[(j * (m + 2) + m + 1) * d + j] = hi[j];
    }
}

/* Lists the slots of the bounds above a point, and returns their number. */
HV_INLINE size_t hv_find_above(const hv_bound_sweep *s, size_t slots, uint64_t point, uint64_t guards)
{
    uint32_t *next = s->above;
    for (size_t start = 0; start < slots; start += 64) {
        uint64_t found = 0;
        HV_UNROLL
        for (size_t i = 0; i < 64; i += HV_LANES)
            found |= (uint64_t)hv_vkeeps_bits(s->bounds + start + i, point, guards) << i;
        /* The first few are written whether they exist or not, since a branch on that could not be predicted. */
        uint32_t *const end = next + hv_count_bits((uint32_t)found) + hv_count_bits((uint32_t)(found >> 32));
        do {
            HV_UNROLL
            for (size_t i = 0; i < 4; i++, found &= found - 1)
                *next++ = (uint32_t)start + hv_low_bit(found | (uint64_t)1 << 63);
        } while (found);
        next = end;
    }
    return (size_t)(next - s->above);
}

/* What the clipped points cover; negative if they make too many bounds. Adds to `work`. */
HV_INLINE double hv_sweep_bounds(const hv_bound_sweep *s, hv_block points, const double *lo, const double *hi,
                                 size_t *work, size_t k)
{
    const size_t d = k - 1, m = points.count, stride = hv_stride(m + 2), bits = hv_field_bits(k);
    const uint64_t field = ((uint64_t)1 << (bits - 1)) - 1;
    uint64_t ones = 0, *bounds = s->bounds;
    for (size_t j = 0; j < d; j++) ones |= (uint64_t)1 << j * bits;
    const uint64_t guards = ones << (bits - 1);
    hv_fill_tables(s, points, lo, hi, k);
    uint32_t *vacant = s->vacant; /* the top of the stack is just before this */
    size_t slots = 64;
    for (uint32_t slot = 63; slot > 0; slot--) bounds[*vacant++ = slot] = guards;
    bounds[0] = guards | ones * (m + 1);
    double volume = 0;
    for (size_t i = 0; i < m; i++) {
        const uint64_t point = s->entering[i];
        const size_t replaced = hv_find_above(s, slots, point, guards);
        double area = 0, p[HV_AXES];
        HV_EACH_AXIS
        for (size_t j = 0; j < d; j++) p[j] = s->columns[j * stride + i];
        for (size_t t = 0; t < replaced; t++) {
            if ((size_t)(vacant - s->vacant) < d) {
                if (slots == HV_MOST_BOUNDS) return -1;
                slots += 64;
                for (size_t back = 1; back <= 64; back++) bounds[*vacant++ = (uint32_t)(slots - back)] = guards;
            }
            const uint64_t bound = bounds[*vacant++ = s->above[t]];
            uint64_t free_axes = guards; /* on which the newcomer is above all the bound's other points */
            double bottom[HV_AXES], box = 1;
            HV_EACH_AXIS
            for (size_t j = 0; j < d; j++) bottom[j] = p[j];
            HV_EACH_AXIS
            for (size_t j = 0; j < d; j++) {
                const size_t at = j * (m + 2) + (size_t)(bound >> j * bits & field);
                const double *other = s->point_by + at * d;
                free_axes &= ((point | guards) - s->ranks_by[at]) | (field + 1) << j * bits;
                box *= other[j] - bottom[j];
                HV_EACH_AXIS
                for (size_t l = j + 1; l < d; l++) bottom[l] = hv_greater(bottom[l], other[l]);
            }
            area += box;
            HV_EACH_AXIS
            for (size_t j = 0; j < d; j++) { /* each free axis gives a new bound, which keeps its slot */
                bounds[vacant[-1]] = bound ^ ((bound ^ point) & field << j * bits);
                vacant -= free_axes >> (j * bits + bits - 1) & 1;
            }
            bounds[vacant[-1]] = guards;
        }
        volume += area * (hi[d] - s->columns[d * stride + i]);
        *work += slots + 64 * replaced;
    }
    return volume;
}
