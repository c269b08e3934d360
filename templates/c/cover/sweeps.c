/* ---- Up to three objectives: sweeps, exact in O(n log n). Every point lies within the reference ---- */

/* A set of numbers below 2^24 that finds the member before any number. It always holds 0. */
typedef struct hv_ranks {
    uint64_t *level[4];
} hv_ranks;

HV_INLINE size_t hv_ranks_words(size_t most) { return (most >> 6) + (most >> 12) + (most >> 18) + 4; }

HV_INLINE void hv_ranks_add(hv_ranks set, size_t rank)
{
    for (int depth = 0; depth < 4; depth++, rank >>= 6) set.level[depth][rank >> 6] |= (uint64_t)1 << (rank & 63);
}

HV_INLINE void hv_ranks_remove(hv_ranks set, size_t rank)
{
    for (int depth = 0; depth < 4; depth++, rank >>= 6)
        if (set.level[depth][rank >> 6] &= ~((uint64_t)1 << (rank & 63))) return;
}

HV_INLINE size_t hv_ranks_before(hv_ranks set, size_t rank)
{
    int depth = 0;
    uint64_t below;
    while (!(below = set.level[depth][rank >> 6] & (((uint64_t)1 << (rank & 63)) - 1))) {
        depth++;
        rank >>= 6;
    }
    rank = (rank & ~(size_t)63) | hv_top_bit(below);
    while (depth-- > 0) rank = rank << 6 | hv_top_bit(set.level[depth][rank]);
    return rank;
}

static hv_ranks hv_take_ranks(hv_job *job, size_t most)
{
    hv_ranks set;
    uint64_t *words = (uint64_t *)hv_take(job, hv_ranks_words(most) * sizeof *words);
    memset(words, 0, hv_ranks_words(most) * sizeof *words);
    for (int depth = 0; depth < 4; depth++) {
        set.level[depth] = words;
        words += (most >> 6 * (depth + 1)) + 1;
    }
    hv_ranks_add(set, 0);
    return set;
}

/* From x to the next strip's x, the sweep's plane is covered above y, and covered twice above `roof`. What lies
 * between has belonged to `owner` alone since the plane was at z. */
typedef struct hv_strip {
    double x, y, roof, z;
    uint32_t owner, next;
} hv_strip;

static size_t hv_sweep_scratch(size_t n)
{
    return 2 * hv_aligned(n * sizeof(hv_item)) + hv_aligned(n * sizeof(uint32_t)) +
           hv_aligned((n + 2) * sizeof(hv_strip)) + hv_aligned(hv_ranks_words(n + 1) * sizeof(uint64_t)) +
           hv_aligned((n + 1) * sizeof(double)) + hv_sort_scratch(n);
}

/* What each of n points covers alone. */
typedef struct hv_shares {
    double *volume; /* volume[n] is a place for nobody's */
    double *reach;  /* NULL, or columns like the points', for the upper corner of a box around each one's share */
    size_t stride;
} hv_shares;

HV_INLINE void hv_extend_reach(hv_shares shares, size_t owner, size_t j, double x)
{
    shares.reach[j * shares.stride + owner] = hv_greater(shares.reach[j * shares.stride + owner], x);
}

/* One or two objectives; with one, every y is 0 and the reference's is 1. Adds to the shares, if they are given. */
HV_INLINE double hv_sweep_line(hv_block points, const double *ref, size_t k, const hv_shares *shares, hv_job *job)
{
    const size_t n = points.count;
    hv_item *by_x = (hv_item *)hv_take(job, n * sizeof *by_x);
    hv_sort(points.columns, n, by_x, job);
    const double top = k == 1 ? 1 : ref[k - 1];
    double covered = 0, lowest = top, roof = top;
    size_t owner = n;
    for (size_t i = 0; i < n; i++) {
        const double y = k == 1 ? 0 : points.columns[points.stride + by_x[i].index];
        const double right = i + 1 < n ? by_x[i + 1].key : ref[0], width = right - by_x[i].key;
        roof = hv_lesser(roof, hv_greater(y, lowest));
        owner = y < lowest ? by_x[i].index : owner;
        lowest = hv_lesser(y, lowest);
        covered += width * (top - lowest);
        if (!shares) continue;
        shares->volume[owner] += width * (roof - lowest);
        if (shares->reach && width > 0 && roof > lowest) {
            hv_extend_reach(*shares, owner, 0, right);
            if (k == 2) hv_extend_reach(*shares, owner, 1, roof);
        }
    }
    return covered;
}

/* Three objectives: the points enter by z, and each has a strip, numbered by its rank in x from 1. */
typedef struct hv_plane {
    hv_item *by_z;
    uint32_t *rank;
    hv_strip *strips;
    hv_ranks live;
} hv_plane;

static hv_plane hv_take_plane(hv_block points, const double *ref, hv_job *job)
{
    const size_t n = points.count;
    hv_plane plane;
    hv_item *by_x = (hv_item *)hv_take(job, n * sizeof *by_x);
    plane.by_z = (hv_item *)hv_take(job, n * sizeof *by_x);
    plane.rank = (uint32_t *)hv_take(job, n * sizeof *plane.rank);
    plane.strips = (hv_strip *)hv_take(job, (n + 2) * sizeof *plane.strips);
    plane.live = hv_take_ranks(job, n + 1);
    hv_sort(points.columns, n, by_x, job);
    hv_sort(points.columns + 2 * points.stride, n, plane.by_z, job);
    for (size_t i = 0; i < n; i++) plane.rank[by_x[i].index] = (uint32_t)(i + 1);
    const hv_strip first = {by_x[0].key, ref[1], ref[1], ref[2], (uint32_t)n, (uint32_t)(n + 1)};
    const hv_strip last = {ref[0], -HUGE_VAL, -HUGE_VAL, ref[2], (uint32_t)n, 0};
    plane.strips[0] = first;
    plane.strips[n + 1] = last;
    return plane;
}

/* Each point adds the area that it covers below the staircase, all the way up to the reference (Beume et al. 2009). */
static double hv_sweep_volume(hv_block points, const double *ref, hv_job *job)
{
    const hv_plane plane = hv_take_plane(points, ref, job);
    hv_strip *strips = plane.strips;
    double volume = 0;
    for (size_t i = 0; i < points.count && !hv_spend(job, 256); i++) {
        const size_t row = plane.by_z[i].index, rank = plane.rank[row];
        const double x = points.columns[row], y = points.columns[points.stride + row];
        hv_strip *left = &strips[hv_ranks_before(plane.live, rank)];
        if (left->y <= y) continue;
        uint32_t next = left->next;
        double area = (strips[next].x - x) * (left->y - y);
        for (; strips[next].y >= y; next = strips[next].next) {
            area += (strips[strips[next].next].x - strips[next].x) * (strips[next].y - y);
            hv_ranks_remove(plane.live, next);
        }
        strips[rank].x = x;
        strips[rank].y = y;
        strips[rank].next = next;
        left->next = (uint32_t)rank;
        hv_ranks_add(plane.live, rank);
        volume += area * (ref[2] - plane.by_z[i].key);
    }
    return volume;
}

/* Gives a strip's owner the box that it has swept out since it last changed. */
HV_INLINE void hv_settle(const hv_strip *strips, hv_strip *strip, double z, hv_shares shares)
{
    const double right = strips[strip->next].x;
    shares.volume[strip->owner] += (right - strip->x) * (strip->roof - strip->y) * (z - strip->z);
    if (shares.reach && right > strip->x && strip->roof > strip->y && z > strip->z) {
        hv_extend_reach(shares, strip->owner, 0, right);
        hv_extend_reach(shares, strip->owner, 1, strip->roof);
        hv_extend_reach(shares, strip->owner, 2, z);
    }
    strip->z = z;
}

/* All contributions, as sums of boxes (after Emmerich and Fonseca 2011). Dominated points lower the roof. */
static void hv_sweep_contributions(hv_block points, const double *ref, hv_shares shares, hv_job *job)
{
    const hv_plane plane = hv_take_plane(points, ref, job);
    hv_strip *strips = plane.strips;
    for (size_t i = 0; i < points.count && !hv_spend(job, 256); i++) {
        const size_t row = plane.by_z[i].index, rank = plane.rank[row];
        const double y = points.columns[points.stride + row], z = plane.by_z[i].key;
        hv_strip *left = &strips[hv_ranks_before(plane.live, rank)], *changed = NULL;
        if (left->roof <= y) continue;
        hv_settle(strips, left, z, shares);
        strips[rank] = *left;
        strips[rank].x = points.columns[row];
        left->next = (uint32_t)rank;
        hv_ranks_add(plane.live, rank);
        for (size_t at = rank; strips[at].roof > y; at = strips[at].next) {
            hv_strip *strip = &strips[at];
            hv_settle(strips, strip, z, shares);
            strip->roof = hv_greater(y, strip->y);
            strip->owner = y < strip->y ? (uint32_t)row : strip->owner;
            strip->y = hv_lesser(y, strip->y);
            if (changed && changed->owner == strip->owner && changed->roof == strip->roof) {
                changed->next = strip->next;
                hv_ranks_remove(plane.live, at);
            } else {
                changed = strip;
            }
        }
    }
    for (size_t at = 0; at <= points.count; at = strips[at].next) hv_settle(strips, &strips[at], ref[2], shares);
}

/* The hypervolume of n > 0 points. */
static double hv_sweep_hypervolume(hv_block points, const double *ref, hv_job *job)
{
    unsigned char *mark = job->unused;
{% if objectives == 3 %}
    const double volume = hv_sweep_volume(points, ref, job);
{% elif objectives in (1, 2) %}
    const double volume = hv_sweep_line(points, ref, HV_AXES, NULL, job);
{% else %}
    const size_t k = hv_axes(job->k);
    const double volume = k == 3 ? hv_sweep_volume(points, ref, job) : hv_sweep_line(points, ref, k, NULL, job);
{% endif %}
    job->unused = mark;
    return volume;
}

/* Writes the contributions of n > 0 points and, if `reach` is given, their reaches. */
static void hv_sweep_shares(hv_block points, const double *ref, double *contributions, double *reach, hv_job *job)
{
    const size_t k = hv_axes(job->k), n = points.count;
    unsigned char *mark = job->unused;
    const hv_shares shares = {(double *)hv_take(job, (n + 1) * sizeof(double)), reach, points.stride};
    memset(shares.volume, 0, (n + 1) * sizeof(double));
    for (size_t j = 0; reach && j < k; j++)
        memcpy(reach + j * points.stride, points.columns + j * points.stride, n * sizeof(double));
    if (k == 3)
        hv_sweep_contributions(points, ref, shares, job);
    else
        hv_sweep_line(points, ref, k, &shares, job);
    memcpy(contributions, shares.volume, n * sizeof(double));
    job->unused = mark;
}
