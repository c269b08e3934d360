/* ---- The incremental extractor: the points by column, and what is known of each one's contribution ----
 *
 * Each axis is scaled by a power of two where products would otherwise leave the range of a double, and a point
 * that does not dominate the reference is moved onto it. */

struct hv_set {
    size_t capacity, k, count, stride;
    size_t measured; /* `volume` is the exact hypervolume of this many leading points */
    double volume;
    size_t unknown; /* this many trailing points have never been looked at */
    int tracking;   /* the reaches and bounds are in use */
    int estimating; /* and so are the estimates */
    uint32_t draws; /* rounds of sampled passes so far */
    int newest;     /* the last point's coming can still be undone */
    int rounded;    /* scaling has cost some coordinate its digits */
    int shortened;  /* the axes have been shortened beyond `knee` */
    int exponent, shift[HV_MAX_OBJECTIVES];
    double ref[HV_MAX_OBJECTIVES], unscaled_ref[HV_MAX_OBJECTIVES], knee[HV_MAX_OBJECTIVES];
};

/* After the k columns of coordinates come the k of each point's reach, and then its fields. The reach is the upper
 * corner of a box in which the point alone covers at least HV_LOWER times HV_RETAINED. While HV_UPPER is finite, it
 * covers nothing alone outside that box. */
enum {
    HV_LOWER,           /* rigorous bounds on the contribution */
    HV_UPPER,
    HV_RETAINED,        /* the share of HV_LOWER that the newest point cannot have taken */
    HV_NEXT_THRESHOLD,  /* of the next pass about the point */
    HV_RETRY_THRESHOLD, /* which that becomes if a neighbour comes or goes */
    HV_VALUE,           /* only while `estimating`: an estimate of the contribution, and its relative variance */
    HV_VARIANCE,
    HV_OUTGROWN,     /* 1 if a close neighbour has gone since the estimate was made */
    HV_EXPOSURE,     /* the sum of the square roots of the newcomers' bites since the last pass */
    HV_DIFFICULTY,   /* the last pass's variance times its samples squared, which varies little with their number */
    HV_FORMER_VALUE, /* the estimate before the newest point came; the variance is infinite after a pass since then */
    HV_FORMER_VARIANCE,
    HV_PER_WALL /* k columns, as hv_find_walls() gives them */
};

HV_INLINE size_t hv_count_fields(int estimating, size_t k) { return estimating ? HV_PER_WALL + k : (size_t)HV_VALUE; }

/* The leading part of a set, which is all that loading it and asking for its hypervolume use. */
static size_t hv_untracked_set_size(size_t capacity, size_t k)
{
    return hv_aligned(sizeof(hv_set)) + k * hv_stride(capacity) * sizeof(double);
}

/* Up to 3 objectives nothing is ever estimated. */
static size_t hv_set_size(size_t capacity, size_t k)
{
    return hv_untracked_set_size(capacity, k) + (k + hv_count_fields(k > 3, k)) * hv_stride(capacity) * sizeof(double);
}

HV_INLINE double *hv_axis(hv_set *set, size_t j)
{
    return (double *)((unsigned char *)set + hv_aligned(sizeof *set)) + j * set->stride;
}
HV_INLINE double *hv_reach(hv_set *set, size_t j) { return hv_axis(set, hv_axes(set->k) + j); }
HV_INLINE double *hv_field(hv_set *set, size_t field) { return hv_axis(set, 2 * hv_axes(set->k) + field); }

HV_INLINE hv_block hv_all_points(hv_set *set)
{
    const hv_block points = {hv_axis(set, 0), set->stride, set->count, SIZE_MAX};
    return points;
}

/* While every axis spans between 1 / this and this, volumes and their squares stay in range. */
HV_INLINE double hv_widest_span(size_t k)
{
    const uint64_t bits = (uint64_t)(1023 + 400 / k) << 52;
    double span;
    memcpy(&span, &bits, sizeof span);
    return span;
}

HV_INLINE int hv_needs_scaling(double span, size_t k)
{
    return span > hv_widest_span(k) || (span > 0 && span * hv_widest_span(k) < 1);
}

HV_INLINE void hv_put_point(hv_set *set, size_t i, const double *row, size_t k)
{
    int inside = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) inside &= row[j] < set->unscaled_ref[j];
    const double *point = inside ? row : set->unscaled_ref;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) hv_axis(set, j)[i] = point[j];
}

HV_INLINE double hv_scaled(hv_set *set, double x, size_t j)
{
    const double scaled = ldexp(x, -set->shift[j]);
    set->rounded |= set->shift[j] > 0 && ldexp(scaled, set->shift[j]) != x;
    return scaled;
}

static int hv_set_load(hv_set *set, size_t capacity, const double *rows, size_t n, const double *ref, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    memset(set, 0, offsetof(hv_set, shift));
    set->capacity = capacity;
    set->k = k;
    set->count = set->unknown = n;
    set->stride = hv_stride(capacity);
    for (size_t j = 0; j < k; j++) set->ref[j] = set->unscaled_ref[j] = ref[j];
    for (size_t i = 0; i < n; i++) hv_put_point(set, i, rows + i * k, k);
    for (size_t j = 0; j < k; j++) {
        double *column = hv_axis(set, j), least = ref[j], greatest;
        if (n > 0) hv_range(column, n, &least, &greatest);
        const double span = ref[j] - least;
        set->shift[j] = 0;
        if (hv_needs_scaling(span, k)) {
            set->exponent += set->shift[j] = (hv_finite(span) ? ilogb(span) : DBL_MAX_EXP) - (int)(400 / k - 4);
            set->ref[j] = ldexp(ref[j], -set->shift[j]);
            for (size_t i = 0; i < n; i++) column[i] = hv_scaled(set, column[i], j);
        }
        hv_vstore(column + n, hv_vsplat(set->ref[j]));
    }
    return HV_OK;
}

/* The question of what point i alone covers. */
HV_INLINE hv_question hv_about_point(hv_set *set, size_t i, hv_walker *walker)
{
    hv_question q;
    q.walker = walker;
    q.workers = NULL;
    q.points = hv_all_points(set);
    q.box.among = set->count;
    q.points.skip = i;
    q.box.seed = q.box.depth = 0;
    q.uncovered = 1;
    q.bounds_only = q.any_cells = 0;
    q.enough = HUGE_VAL;
    for (size_t j = 0; j < hv_axes(set->k); j++) {
        q.box.lo[j] = hv_axis(set, j)[i];
        q.box.hi[j] = set->ref[j];
    }
    return q;
}

/* The question of what all the points cover, in the box between their ideal point and the reference. */
static hv_question hv_about_all(hv_set *set, hv_walker **workers)
{
    hv_question q = hv_about_point(set, 0, workers[0]);
    double greatest;
    q.workers = workers;
    q.points.skip = SIZE_MAX;
    q.uncovered = 0;
    for (size_t j = 0; j < hv_axes(set->k); j++) hv_range(hv_axis(set, j), set->count, &q.box.lo[j], &greatest);
    return q;
}
