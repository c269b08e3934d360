/* ---- The incremental extractor: the points by column, and what is known of each one's contribution ----
 *
 * Each axis is scaled by a power of two where products would otherwise leave the range of a double, and a point
 * that does not dominate the reference is moved onto it. */

struct hv_set {
    size_t capacity, k, count, stride;
    size_t measured; /* `volume` is the exact hypervolume of this many leading points */
    double volume;
    size_t unknown; /* this many trailing points have never been looked at */
    int tracking;   /* the columns after the coordinates are in use */
    int newest;     /* HV_KEPT holds the effect of the last point's coming */
    int blurred;    /* scaling has cost some coordinate its digits */
    int zoomed;     /* the axes have been shortened beyond `knee` */
    int exponent, shift[HV_MAX_OBJECTIVES];
    double ref[HV_MAX_OBJECTIVES], unscaled_ref[HV_MAX_OBJECTIVES], knee[HV_MAX_OBJECTIVES];
};

/* After the k coordinates come the k of each point's reach: the upper corner of a box in which it alone covers at
 * least HV_LOW times HV_KEPT. While HV_HIGH is finite, it covers nothing alone outside that box. */
enum {
    HV_LOW,
    HV_HIGH, /* rigorous bounds */
    HV_LIKELY_LOW,
    HV_LIKELY_HIGH,
    HV_VALUE, /* the model's */
    HV_KEPT,  /* the share that is sure to have outlived the newest point's coming */
    HV_NEXT,
    HV_AGAIN, /* thresholds for the next pass: if nothing changes, and if something does */
    HV_FACTS
};

static size_t hv_set_size(size_t capacity, size_t k)
{
    return hv_aligned(sizeof(hv_set)) + (2 * k + HV_FACTS) * hv_stride(capacity) * sizeof(double);
}

HV_INLINE double *hv_axis(hv_set *set, size_t j)
{
    return (double *)((unsigned char *)set + hv_aligned(sizeof *set)) + j * set->stride;
}
HV_INLINE double *hv_reach(hv_set *set, size_t j) { return hv_axis(set, hv_axes(set->k) + j); }
HV_INLINE double *hv_fact(hv_set *set, size_t fact) { return hv_axis(set, 2 * hv_axes(set->k) + fact); }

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
    set->blurred |= set->shift[j] > 0 && ldexp(scaled, set->shift[j]) != x;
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

/* Whether the scales still suit the points. The first point that is looked at nearly always settles it. */
static int hv_spans_suffice(hv_set *set)
{
    const size_t k = hv_axes(set->k);
    for (size_t j = 0; j < k; j++) {
        size_t i = 0;
        while (i < set->count && (set->ref[j] - hv_axis(set, j)[i]) * hv_widest_span(k) < 1) i++;
        if (i == set->count) return 0;
    }
    return 1;
}

/* Fills the vector after the last point with points that cover nothing, touch nothing and never lead a race. */
HV_INLINE void hv_pad(hv_set *set)
{
    const size_t k = hv_axes(set->k), n = set->count;
    for (size_t j = 0; j < k; j++) hv_vstore(hv_axis(set, j) + n, hv_vsplat(set->ref[j]));
    if (!set->tracking) return;
    for (size_t j = 0; j < k; j++) hv_vstore(hv_reach(set, j) + n, hv_vsplat(-HUGE_VAL));
    for (size_t fact = 0; fact < HV_FACTS; fact++)
        hv_vstore(hv_fact(set, fact) + n, hv_vsplat(fact == HV_KEPT ? 1 : HUGE_VAL));
}

/* Starts the facts about the points from `first` on: nothing is known. */
static void hv_forget(hv_set *set, size_t first)
{
    const size_t k = hv_axes(set->k), n = set->count;
    const double nothing[HV_FACTS] = {0, HUGE_VAL, 0, HUGE_VAL, 0, 1, HUGE_VAL, HUGE_VAL};
    for (size_t i = first; i < n; i += HV_LANES) {
        for (size_t j = 0; j < k; j++) hv_vstore(hv_reach(set, j) + i, hv_vsplat(set->ref[j]));
        for (size_t fact = 0; fact < HV_FACTS; fact++) hv_vstore(hv_fact(set, fact) + i, hv_vsplat(nothing[fact]));
    }
}

HV_INLINE void hv_update(double *column, hv_mask where, hv_vec value)
{
    hv_vstore(column, hv_vchoose(where, value, hv_vload(column)));
}

/* What a point covers alone is closed downwards in its box, and what a newcomer covers is closed upwards. So the
 * newcomer takes no larger a share of the first than of the box (Harris 1960). That share goes into HV_KEPT, and
 * into the lower bounds only when the next point comes, since most newcomers are the next to leave. */
static void hv_note_coming(hv_set *set, const double *point)
{
    const size_t k = hv_axes(set->k), n = set->count, stride = set->stride;
    double *const reaches = hv_reach(set, 0), *const facts = hv_fact(set, 0);
    const hv_vec one = hv_vsplat(1);
    for (size_t i = 0; i < n; i += HV_LANES) {
        const hv_vec kept = hv_vload(facts + HV_KEPT * stride + i);
        const hv_mask pending = hv_vless(kept, one);
        hv_mask touched = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            touched = hv_vboth(touched, hv_vless(hv_vsplat(point[j]), hv_vload(reaches + j * stride + i)));
        if (!hv_vbits(hv_veither(touched, pending))) continue;
        double *low = facts + HV_LOW * stride + i, *likely = facts + HV_LIKELY_LOW * stride + i;
        hv_vstore(low, hv_vmul(hv_vload(low), kept));
        hv_vstore(likely, hv_vmul(hv_vload(likely), kept));
        hv_vec taken = one, whole = one;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec p = hv_vload(hv_axis(set, j) + i), reach = hv_vload(reaches + j * stride + i);
            taken = hv_vmul(taken, hv_vsub(reach, hv_vmax(p, hv_vsplat(point[j]))));
            whole = hv_vmul(whole, hv_vsub(reach, p));
        }
        const hv_vec share = hv_vdiv(hv_vadd(taken, hv_vsplat(DBL_MIN)), hv_vmax(whole, hv_vsplat(DBL_MIN)));
        const hv_vec left = hv_vmax(hv_vsub(hv_vsplat(1 - 128 * DBL_EPSILON), share), hv_vsplat(0));
        hv_vstore(facts + HV_KEPT * stride + i, hv_vchoose(touched, left, one));
        hv_update(facts + HV_NEXT * stride + i, touched, hv_vload(facts + HV_AGAIN * stride + i));
    }
    set->newest = 1;
}

/* A point's going only raises the others' contributions, and only if it touched their reach. */
static void hv_note_going(hv_set *set, size_t index)
{
    const size_t k = hv_axes(set->k), n = set->count, stride = set->stride;
    double *const reaches = hv_reach(set, 0), *const facts = hv_fact(set, 0);
    const int undo = set->newest && index + 1 == set->count;
    double point[HV_AXES];
    for (size_t j = 0; j < k; j++) point[j] = hv_axis(set, j)[index];
    for (size_t i = 0; i < n; i += HV_LANES) {
        hv_mask touched = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            touched = hv_vboth(touched, hv_vat_most(hv_vsplat(point[j]), hv_vload(reaches + j * stride + i)));
        if (!hv_vbits(touched)) continue;
        hv_update(facts + HV_HIGH * stride + i, touched, hv_vsplat(HUGE_VAL));
        hv_update(facts + HV_LIKELY_HIGH * stride + i, touched, hv_vsplat(HUGE_VAL));
        hv_update(facts + HV_NEXT * stride + i, touched, hv_vload(facts + HV_AGAIN * stride + i));
        if (undo) hv_vstore(facts + HV_KEPT * stride + i, hv_vsplat(1));
    }
    if (undo) set->newest = 0;
}

static int hv_set_append(hv_set *set, const double *row)
{
    const size_t k = hv_axes(set->k), n = set->count;
    double point[HV_AXES];
    if (set->zoomed) return 0;
    hv_put_point(set, n, row, k);
    for (size_t j = 0; j < k; j++) {
        point[j] = set->shift[j] ? hv_scaled(set, hv_axis(set, j)[n], j) : hv_axis(set, j)[n];
        if (set->ref[j] - point[j] > hv_widest_span(k)) return 0;
        hv_axis(set, j)[n] = point[j];
    }
    if (set->tracking) hv_note_coming(set, point);
    set->count++;
    set->unknown++;
    if (set->tracking) hv_forget(set, n);
    hv_pad(set);
    return hv_spans_suffice(set);
}

static int hv_set_erase(hv_set *set, size_t index)
{
    const size_t k = hv_axes(set->k);
    if (set->tracking) hv_note_going(set, index);
    for (size_t column = 0; index + 1 < set->count && column < (set->tracking ? 2 * k + HV_FACTS : k); column++)
        hv_close_gap(hv_axis(set, column), sizeof(double), set->count, index);
    set->unknown -= index >= set->count - set->unknown;
    set->count--;
    hv_pad(set);
    if (index < set->measured) {
        set->measured = 0;
        set->volume = 0;
    }
    return hv_spans_suffice(set);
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
