/* ---- Non-dominated sorting. A population is k columns and a column of ranks ---- */

typedef struct hv_population {
    double *columns, *rank; /* the rank is -1 for a point that takes no part */
    size_t stride;
} hv_population;

/* 0 for a feasible point, its violation for an infeasible one, NaN for a failed evaluation. */
HV_INLINE double hv_fault(const double *row, size_t k, double violation)
{
    for (size_t j = 0; j < k; j++)
        if (!hv_finite(row[j])) return NAN;
    return violation <= 0 ? 0 : violation;
}

/* Whether a point with fault a goes no later than one with fault b. */
HV_INLINE int hv_goes_first(double a, double b) { return a != a || a >= b; }

/* The rank that `point` has among the first n members. Lists the members that it dominates, if asked. */
HV_INLINE double hv_place(hv_population all, size_t n, size_t k, const double *point, uint32_t *beaten, size_t *count)
{
    hv_vec above = hv_vsplat(-1);
    for (size_t i = 0; i < n; i += HV_LANES) {
        hv_mask no_worse = hv_vmask(hv_lanes_within(i, n)), no_better = no_worse;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec member = hv_vload(all.columns + j * all.stride + i);
            no_worse = hv_vboth(no_worse, hv_vat_most(member, hv_vsplat(point[j])));
            no_better = hv_vboth(no_better, hv_vat_most(hv_vsplat(point[j]), member));
        }
        above = hv_vchoose(hv_vunless(no_worse, no_better), hv_vmax(above, hv_vload(all.rank + i)), above);
        unsigned bits = beaten ? hv_vbits(hv_vunless(no_better, no_worse)) : 0;
        for (size_t member = i; bits; member++, bits >>= 1)
            if (bits & 1 && all.rank[member] >= 0) beaten[(*count)++] = (uint32_t)member;
    }
    return hv_vmost(above) + 1;
}

/* For members of different ranks or not equal, which is all that hv_demote() compares. */
static int hv_dominates(hv_population all, size_t k, size_t a, size_t b)
{
    int no_worse = 1;
    for (size_t j = 0; j < k; j++) no_worse &= all.columns[j * all.stride + a] <= all.columns[j * all.stride + b];
    return no_worse;
}

/* A newcomer of this rank dominates `beaten`. Moves down those that it displaces, then those that they do. */
static void hv_demote(hv_population all, size_t k, double rank, uint32_t *beaten, size_t count)
{
    size_t first = 0, last = 0; /* beaten[first..last) have just moved into `rank` */
    for (int by_newcomer = 1; by_newcomer || first < last; by_newcomer = 0, rank++) {
        size_t moved = last;
        for (size_t i = last; i < count; i++) {
            const uint32_t member = beaten[i];
            if (all.rank[member] != rank) continue;
            int displaced = by_newcomer;
            for (size_t m = first; !displaced && m < last; m++) displaced = hv_dominates(all, k, beaten[m], member);
            if (!displaced) continue;
            all.rank[member]++;
            beaten[i] = beaten[moved];
            beaten[moved++] = member;
        }
        first = last;
        last = moved;
    }
}

/* For two objectives and points that come in lexicographic order, only the latest point of each front matters. The
 * population holds those, by rank. */
HV_INLINE size_t hv_place_in_plane(hv_population latest, size_t fronts, const double *point)
{
    size_t low = 0, high = fronts;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const double x = latest.columns[middle], y = latest.columns[latest.stride + middle];
        if (y < point[1] || (y == point[1] && x < point[0]))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t hv_rank_scratch(size_t n, size_t k)
{
    return hv_aligned((k + 1) * hv_stride(n) * sizeof(double)) + hv_aligned(n * sizeof(hv_item)) +
           2 * hv_aligned(n * sizeof(uint32_t)) + hv_sort_scratch(n) + (k == 2 ? 0 : hv_tree_scratch(n, k));
}

/* Ranks n finite rows, and counts each rank, as far as the front that takes their number beyond `keep`. The other rows
 * only get some later rank. In lexicographic order a point comes after all that dominate it. */
static int hv_rank_rows(const double *rows, size_t n, size_t keep, uint32_t *ranks, uint32_t *sizes, hv_job *job)
{
    const size_t k = hv_axes(job->k), stride = hv_stride(n);
    unsigned char *mark = job->unused;
    double *columns = (double *)hv_take(job, (k + 1) * stride * sizeof(double));
    const hv_population all = {columns, columns + k * stride, stride};
    hv_item *sorted = (hv_item *)hv_take(job, n * sizeof *sorted);
    uint32_t *order = (uint32_t *)hv_take(job, n * sizeof *order);
    uint32_t *before = (uint32_t *)hv_take(job, n * sizeof *before);
    for (size_t i = 0; i < n; i++) order[i] = (uint32_t)i;
    for (size_t j = k; j-- > 0;) {
        for (size_t i = 0; i < n; i++) all.rank[i] = rows[order[i] * k + j];
        hv_sort(all.rank, n, sorted, job);
        memcpy(before, order, n * sizeof *order);
        for (size_t i = 0; i < n; i++) order[i] = before[sorted[i].index];
    }
    memset(columns, 0, (k + 1) * stride * sizeof(double));
    memset(sizes, 0, n * sizeof *sizes);
    size_t stored = 0, counted = 0, fronts = 0; /* `counted` rows are in the first `fronts` fronts */
    size_t rank = 0;
    hv_tree tree = {k, 0, NULL, NULL, NULL, NULL}; /* takes the place of `all` once that is large */
    for (size_t i = 0; i < n && !hv_spend(job, (double)(stored * k + 64)); i++) {
        const double *row = rows + order[i] * k;
        if (stored == HV_RANKED_BY_SCAN && !tree.points && 8 * (n - i) > n) {
            tree = hv_build_rank_tree(rows, n, job);
            for (size_t earlier = 0; earlier < i; earlier++) hv_record_rank(&tree, order[earlier], ranks[order[earlier]]);
        }
        int repeated = i > 0;
        for (size_t j = 0; repeated && j < k; j++) repeated = row[j] == rows[order[i - 1] * k + j];
        if (!repeated)
            rank = k == 2        ? hv_place_in_plane(all, fronts, row)
                   : tree.points ? hv_rank_in_tree(&tree, row)
                                 : (size_t)hv_place(all, stored, k, row, NULL, NULL);
        ranks[order[i]] = (uint32_t)rank;
        if (rank >= fronts && counted > keep) continue;
        if (tree.points) {
            hv_record_rank(&tree, order[i], rank);
        } else if (!repeated) {
            const size_t place = k == 2 ? rank : stored++;
            for (size_t j = 0; j < k; j++) columns[j * stride + place] = row[j];
            all.rank[place] = (double)rank;
        }
        fronts += rank == fronts;
        sizes[rank]++;
        for (counted++; counted - sizes[fronts - 1] > keep;) counted -= sizes[--fronts];
    }
    job->unused = mark;
    return job->cancelled ? HV_ERROR_CANCELLED : HV_OK;
}
