/* ---- The volume that points leave, under many increasing maps of the axes at once ----
 *
 * Such maps keep the points' order, so one partition into boxes serves them all, and each has a vector lane. There is
 * a box below each local upper bound (Lacour, Klamroth and Fonseca 2017). The points enter in order of the last axis.
 * On the other axes a bound is defined by one point each, until a later point strikes it and takes the place of one of
 * those. Each bound has one parent, so they are visited depth first and never stored. */

enum { HV_MAPS_AT_ONCE = 64 };

typedef struct hv_maps {
    hv_job *job;
    size_t n, m, group; /* a task takes `group` of the m maps */
    uint32_t *ranks;    /* the n points, then for each axis a wall, which has rank n + 1 on it and 0 on the others */
    double *columns;    /* the same points by column */
    const double *levels;
    int logarithms;
    double *volumes, *slopes;
    struct hv_bound_frame *frames; /* n + 1 for each thread */
    int too_many;                  /* boxes for the budget */
} hv_maps;

/* A bound whose children are being visited. */
typedef struct hv_bound_frame {
    uint32_t striker, axes; /* the point that struck it, and a bit for each axis that has a child to come */
    uint32_t axis, old;     /* of the current child: where the striker stands, and the point that it replaced */
} hv_bound_frame;

/* What to do with each box. Logarithms are added up relative to the largest upper corner, which is found first. */
enum { HV_ADD_VOLUMES, HV_FIND_LARGEST, HV_ADD_LOGARITHMS };

/* A box's corners are offsets into `levels` and `slopes`. The slope for a side is the product of the other sides. */
HV_INLINE void hv_add_volumes(const hv_maps *maps, const size_t *lo, const size_t *hi, size_t count, double *sums, size_t k)
{
    const double *levels = maps->levels;
    double *slopes = maps->slopes;
    for (size_t i = 0; i < count; i += HV_LANES) {
        hv_vec side[HV_AXES], before[HV_AXES], volume = hv_vsplat(1), after = volume;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            side[j] = hv_vsub(hv_vload(levels + hi[j] + i), hv_vload(levels + lo[j] + i));
            before[j] = volume;
            volume = hv_vmul(volume, side[j]);
        }
        hv_vstore(sums + i, hv_vadd(hv_vload(sums + i), volume));
        if (!slopes) continue;
        HV_EACH_AXIS
        for (size_t back = 1; back <= k; back++) {
            const size_t j = k - back;
            const hv_vec others = hv_vmul(before[j], after);
            hv_vstore(slopes + hi[j] + i, hv_vadd(hv_vload(slopes + hi[j] + i), others));
            hv_vstore(slopes + lo[j] + i, hv_vsub(hv_vload(slopes + lo[j] + i), others));
            after = hv_vmul(after, side[j]);
        }
    }
}

/* Adds the box to map i's sum, in which the volume below the box's upper corner counts as `weight`. */
static void hv_add_logarithms(const hv_maps *maps, const size_t *lo, const size_t *hi, size_t i, double weight,
                              double *sum)
{
    const size_t k = hv_axes(maps->job->k);
    double share[HV_AXES], before[HV_AXES], after = 1;
    for (size_t j = 0; j < k; j++) {
        share[j] = 1 - exp(maps->levels[lo[j] + i] - maps->levels[hi[j] + i]);
        before[j] = weight;
        weight *= share[j];
    }
    *sum += weight;
    for (size_t j = k; maps->slopes && j-- > 0; after *= share[j]) {
        maps->slopes[hi[j] + i] += before[j] * after;
        maps->slopes[lo[j] + i] -= before[j] * after * (1 - share[j]);
    }
}

HV_INLINE void hv_use_box(const hv_maps *maps, int use, const size_t *lo, const size_t *hi, size_t count, double *sums,
                          double *largest, size_t k)
{
    if (use == HV_ADD_VOLUMES) {
        hv_add_volumes(maps, lo, hi, count, sums, k);
        return;
    }
    for (size_t i = 0; i < count; i += HV_LANES) {
        hv_vec corner = hv_vsplat(0);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) corner = hv_vadd(corner, hv_vload(maps->levels + hi[j] + i));
        if (use == HV_FIND_LARGEST) {
            hv_vstore(largest + i, hv_vmax(corner, hv_vload(largest + i)));
            continue;
        }
        double relative[HV_LANES];
        corner = hv_vsub(corner, hv_vload(largest + i));
        hv_vstore(relative, corner);
        /* The sum is at least 1, so a weight below e^-50 cannot show in it. */
        for (unsigned bits = hv_vbits(hv_vless(hv_vsplat(-50), corner)); bits; bits &= bits - 1) {
            const size_t lane = hv_low_bit(bits);
            hv_add_logarithms(maps, lo, hi, i + lane, exp(relative[lane]), sums + i + lane);
        }
    }
}

/* The first point from `start` on that is below a bound on all axes but the last; n if there is none. */
HV_INLINE size_t hv_find_striker(const hv_maps *maps, const uint32_t *bound, size_t start, size_t k)
{
    const size_t n = maps->n, stride = hv_stride(n);
    for (size_t i = start; i < n; i += HV_LANES) {
        hv_mask below = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j + 1 < k; j++)
            below = hv_vboth(below, hv_vless(hv_vload(maps->columns + j * stride + i), hv_vsplat(bound[j])));
        if (hv_vbits(below)) return i + hv_low_bit(hv_vbits(below));
    }
    return n;
}

/* Uses every box for `count` maps from `first` on. Returns 0 if it was cancelled, or if there are too many. */
static int hv_visit_boxes(hv_maps *maps, size_t worker, int use, size_t first, size_t count, double *sums, double *largest)
{
    const size_t k = hv_axes(maps->job->k), n = maps->n;
    const double cap = maps->job->budget > 0 ? maps->job->budget : HUGE_VAL;
    hv_bound_frame *frames = maps->frames + worker * (n + 1);
    uint32_t defining[HV_AXES];
    for (size_t j = 0; j < k; j++) defining[j] = (uint32_t)(n + j);
    size_t depth = 0, start = 0, unchecked = 0;
    for (double work = 0; (work += (double)k) <= cap;) {
        /* A box begins, on each axis, at the greatest rank among the points that define the earlier axes. */
        uint32_t bound[HV_AXES], others[HV_AXES] = {0};
        size_t lo[HV_AXES], hi[HV_AXES];
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const uint32_t *point = maps->ranks + defining[j] * k, earlier = others[j];
            for (size_t l = 0; l < k; l++) others[l] = point[l] > others[l] ? point[l] : others[l];
            others[j] = earlier;
            bound[j] = point[j];
            lo[j] = (j * (n + 2) + earlier) * maps->m + first;
        }
        const size_t striker = hv_find_striker(maps, bound, start, k);
        bound[k - 1] = (uint32_t)striker + 1;
        hv_bound_frame frame = {(uint32_t)striker, 0, 0, defining[0]};
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            hi[j] = (j * (n + 2) + bound[j]) * maps->m + first;
            frame.axes |= (uint32_t)(j + 1 < k && striker < n && maps->ranks[striker * k + j] > others[j]) << j;
        }
        hv_use_box(maps, use, lo, hi, count, sums, largest, k);
        if ((unchecked += k * (striker - start + 4 * count + 64)) >= HV_CHECK_EVERY) {
            if (hv_must_stop(maps->job, worker)) return 0;
            unchecked = 0;
        }

        for (; !frame.axes; defining[frame.axis] = frame.old) {
            if (depth == 0) return 1;
            frame = frames[--depth];
        }
        frame.axis = hv_low_bit(frame.axes);
        frame.axes &= frame.axes - 1;
        frame.old = defining[frame.axis];
        defining[frame.axis] = frame.striker;
        start = frame.striker + 1;
        frames[depth++] = frame;
    }
    return 0;
}

static void hv_measure_maps(void *context, size_t worker, size_t index)
{
    hv_maps *maps = (hv_maps *)context;
    const size_t first = index * maps->group, count = maps->m - first < maps->group ? maps->m - first : maps->group;
    const size_t rows = maps->slopes ? hv_axes(maps->job->k) * (maps->n + 2) : 0;
    double sums[HV_MAPS_AT_ONCE] = {0}, largest[HV_MAPS_AT_ONCE];
    for (size_t i = 0; i < count; i++) largest[i] = -HUGE_VAL;
    for (size_t row = 0; row < rows; row++) memset(maps->slopes + row * maps->m + first, 0, count * sizeof(double));
    int complete = hv_visit_boxes(maps, worker, maps->logarithms ? HV_FIND_LARGEST : HV_ADD_VOLUMES, first, count, sums, largest);
    if (complete && maps->logarithms) {
        complete = hv_visit_boxes(maps, worker, HV_ADD_LOGARITHMS, first, count, sums, largest);
        for (size_t i = 0; i < count; i++) {
            const double sum = hv_greater(sums[i], 1);
            for (size_t row = 0; row < rows; row++) maps->slopes[row * maps->m + first + i] /= sum;
            sums[i] = largest[i] + log(sum);
        }
    }
    memcpy(maps->volumes + first, sums, count * sizeof *sums);
    if (index == 0) maps->too_many = !complete;
}

int hv_uncovered_volumes(const uint32_t *ranks, size_t n, size_t k, const double *levels, size_t m, int logarithms,
                         const hv_options *options, void *workspace, size_t workspace_size, double *volumes,
                         double *slopes, int *complete)
{
    hv_job job;
    if (n > HV_MAX_POINTS || m > HV_MAX_POINTS) return HV_ERROR_LIMIT;
    if ((n > 0 && !ranks) || !levels || m == 0 || m % 8 || !volumes || !complete) return HV_ERROR_ARGUMENT;
    const int status = hv_start_job(&job, n, k, options, workspace, workspace_size);
    if (status) return status;
    k = hv_axes(k);
    const size_t stride = hv_stride(n), share = (m / 8 + job.threads - 1) / job.threads * 8;
    hv_maps maps = {&job, n, m, share, NULL, NULL, levels, logarithms, volumes, slopes, NULL, 0};
    if (share > HV_MAPS_AT_ONCE) maps.group = HV_MAPS_AT_ONCE;
    maps.ranks = (uint32_t *)hv_take(&job, (n + k) * k * sizeof(uint32_t));
    maps.columns = (double *)hv_take(&job, k * stride * sizeof(double));
    maps.frames = (hv_bound_frame *)hv_take(&job, job.threads * (n + 1) * sizeof(hv_bound_frame));
    for (size_t j = 0; j < k; j++) {
        for (size_t i = 0; i < n; i++) {
            const uint32_t rank = maps.ranks[i * k + j] = ranks[i * k + j];
            if (rank < 1 || rank > n || (j + 1 == k && rank != i + 1)) return HV_ERROR_ARGUMENT;
            maps.columns[j * stride + i] = rank;
        }
        hv_vstore(maps.columns + j * stride + n, hv_vsplat(HUGE_VAL));
        for (size_t wall = 0; wall < k; wall++) maps.ranks[(n + wall) * k + j] = wall == j ? (uint32_t)n + 1 : 0;
    }
    hv_run_tasks(&job, (m + maps.group - 1) / maps.group, hv_likely_work(m, n, k), hv_measure_maps, &maps);
    *complete = !maps.too_many;
    return job.cancelled ? HV_ERROR_CANCELLED : HV_OK;
}
