/* ---- The few points of a large set that reach into one point's box, found in a k-d tree ---- */

/* One thread's search. */
typedef struct hv_search {
    const hv_tree *tree;
    double corner[HV_AXES + 1]; /* the box's upper corner, which shrinks, then the first row that does not count */
    const double *lo;
    size_t skipped; /* the slot of the box's own point, or SIZE_MAX */
    /* For two axes j and l, a point that exceeds lo on those alone: [j][l] is its value on j, and [l][j] on l. What it
     * covers need not be listed, and with 5 objectives that is most of what reaches into the box. */
    double blocker[HV_AXES][HV_AXES];
    int blocking; /* or else every point that reaches in is listed */
    size_t count;
    uint32_t *found; /* slots of the points that reached into the box when they were seen */
    uint64_t *rows;  /* a bit for each row, all 0 between searches */
    double *columns; /* the answer */
} hv_search;

/* Whether asking this many questions about n points pays for a tree. With many objectives, most points are
 * neighbours. */
HV_INLINE int hv_worth_a_tree(size_t questions, size_t n, size_t k)
{
    return questions >= 512 && k <= 8 && n >= (size_t)64 << k;
}

/* A tree of a set's points, and a search in it for each of the job's threads. */
typedef struct hv_index {
    hv_tree tree;
    hv_search *searches[HV_MAX_THREADS];
} hv_index;

static size_t hv_index_scratch(size_t n, size_t k, size_t threads)
{
    const size_t search = hv_aligned(sizeof(hv_search)) + hv_aligned(n * sizeof(uint32_t)) + hv_aligned(n / 8 + 8) +
                          k * hv_stride(n) * sizeof(double);
    return hv_aligned(sizeof(hv_index)) + hv_tree_scratch(n, k) + threads * search;
}

static hv_index *hv_take_index(hv_job *job, hv_block points)
{
    const size_t n = points.count;
    size_t worker = 0;
    hv_index *index = (hv_index *)hv_take(job, sizeof *index);
    index->tree = hv_build_tree(points.columns, 1, points.stride, n, job);
    do {
        hv_search *s = index->searches[worker] = (hv_search *)hv_take(job, sizeof *s);
        s->tree = &index->tree;
        s->found = (uint32_t *)hv_take(job, n * sizeof *s->found);
        s->rows = (uint64_t *)memset(hv_take(job, n / 8 + 8), 0, n / 8 + 8);
        s->columns = (double *)hv_take(job, hv_axes(job->k) * hv_stride(n) * sizeof(double));
    } while (++worker < job->threads);
    return index;
}

HV_INLINE int hv_is_blocked(const hv_search *s, const double *point, size_t k)
{
    int blocked = 0;
    HV_EACH_AXIS
    for (size_t j = 1; j < k; j++) {
        HV_EACH_AXIS
        for (size_t l = 0; l < j; l++) blocked |= (s->blocker[j][l] <= point[j]) & (s->blocker[l][j] <= point[l]);
    }
    return blocked;
}

/* Those of a leaf's points in `bits` that no blocker covers. */
HV_INLINE uint64_t hv_not_blocked(const hv_search *s, const double *columns, uint64_t bits, size_t k)
{
    for (size_t i = 0; i < HV_LEAF_POINTS; i += HV_LANES) {
        if (!(bits >> i & HV_ALL_LANES)) continue;
        hv_mask blocked = hv_vmask(0);
        HV_EACH_AXIS
        for (size_t j = 1; j < k; j++) {
            HV_EACH_AXIS
            for (size_t l = 0; l < j; l++) {
                const hv_mask on_j = hv_vat_most(hv_vsplat(s->blocker[j][l]), hv_vload(columns + j * HV_LEAF_POINTS + i));
                const hv_mask on_l = hv_vat_most(hv_vsplat(s->blocker[l][j]), hv_vload(columns + l * HV_LEAF_POINTS + i));
                blocked = hv_veither(blocked, hv_vboth(on_j, on_l));
            }
        }
        bits &= ~((uint64_t)hv_vbits(blocked) << i);
    }
    return bits;
}

/* Makes a point the blocker for axes j and l if it covers more of the box than the present one. */
HV_INLINE void hv_offer_blocker(hv_search *s, const double *point, size_t j, size_t l)
{
    const double x = point[j * HV_LEAF_POINTS], y = point[l * HV_LEAF_POINTS];
    const double present = hv_greater(s->corner[j] - s->blocker[j][l], 0) * hv_greater(s->corner[l] - s->blocker[l][j], 0);
    if ((s->corner[j] - x) * (s->corner[l] - y) <= present) return;
    s->blocker[j][l] = x;
    s->blocker[l][j] = y;
}

/* Lists a leaf's points that reach into the box. One that exceeds lo on one axis only covers a whole slab, which is
 * cut off instead. Returns 1 if a point covers the whole box, and then that point alone is listed. */
HV_INLINE int hv_search_leaf(hv_search *s, size_t node, size_t k)
{
    const size_t first = (node - s->tree->leaves) * HV_LEAF_POINTS;
    const double *columns = hv_tree_point(s->tree, first);
    uint64_t bits = hv_leaf_below(s->tree, node, s->corner);
    if (k > 3 && s->blocking) bits = hv_not_blocked(s, columns, bits, k);
    for (; bits; bits &= bits - 1) {
        const size_t slot = first + hv_low_bit(bits);
        const double *point = columns + hv_low_bit(bits);
        uint64_t beyond = 0;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) beyond |= (uint64_t)(point[j * HV_LEAF_POINTS] > s->lo[j]) << j;
        const uint64_t later = beyond & (beyond - 1); /* those axes but the first */
        if (later) {
            s->found[s->count++] = (uint32_t)slot;
            if (k > 3 && !(later & (later - 1))) hv_offer_blocker(s, point, hv_low_bit(beyond), hv_low_bit(later));
        } else if (beyond) {
            const size_t axis = hv_low_bit(beyond);
            s->corner[axis] = hv_lesser(s->corner[axis], point[axis * HV_LEAF_POINTS]);
        } else if (slot != s->skipped) {
            s->found[0] = (uint32_t)slot;
            s->count = 1;
            return 1;
        }
    }
    return 0;
}

/* Visits the nodes nearest to lo first, since their points shrink the box most. Returns how many it looked at. */
HV_OUTLINE size_t hv_search_tree(hv_search *s)
{
    const hv_tree *tree = s->tree;
    const size_t k = hv_axes(tree->k);
    size_t waiting[32] = {1}, depth = 1, visits = 0;
    for (; depth > 0; visits++) {
        size_t node = waiting[--depth];
        if (!hv_tree_reaches(tree, node, s->corner)) continue;
        if (k > 3 && s->blocking && hv_is_blocked(s, hv_tree_ideal(tree, node), k)) continue;
        if (node >= tree->leaves) {
            if (hv_search_leaf(s, node, k)) break;
            continue;
        }
        node = hv_near_child(tree, node, s->lo);
        waiting[depth++] = node ^ 1;
        waiting[depth++] = node;
    }
    return visits;
}

static void hv_order_by_row(hv_search *s)
{
    for (size_t i = 0; i < s->count; i++) {
        const size_t row = hv_tree_row(s->tree, s->found[i]);
        s->rows[row / 64] |= (uint64_t)1 << row % 64;
    }
    for (size_t word = 0, i = 0; i < s->count; word++)
        for (; s->rows[word]; s->rows[word] &= s->rows[word] - 1)
            s->found[i++] = s->tree->slots[64 * word + hv_low_bit(s->rows[word])];
}

/* Narrows a question about what the tree's first `rows` points leave uncovered: shrinks its box, and keeps only the
 * points that reach in. Under a budget they stay in order, so that a pass reaches the same cells as it would have. */
HV_OUTLINE void hv_keep_neighbours(hv_question *q, const hv_index *index, size_t rows)
{
    hv_search *s = index->searches[q->walker->worker];
    const size_t k = hv_axes(s->tree->k);
    memcpy(s->corner, q->box.hi, k * sizeof(double));
    s->corner[k] = (double)rows;
    s->lo = q->box.lo;
    s->skipped = q->points.skip == SIZE_MAX ? SIZE_MAX : s->tree->slots[q->points.skip];
    s->count = 0;
    s->blocking = q->any_cells;
    for (size_t j = 0; j < k; j++)
        for (size_t l = 0; l < k; l++) s->blocker[j][l] = HUGE_VAL;
    q->walker->unchecked += (double)(64 * k * hv_search_tree(s));
    memcpy(q->box.hi, s->corner, k * sizeof(double));
    if (!q->any_cells) hv_order_by_row(s);

    const size_t stride = hv_stride(s->count);
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++) {
        const double *point = hv_tree_point(s->tree, s->found[i]);
        int inside = 1;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            inside &= (s->columns[j * stride + count] = point[j * HV_LEAF_POINTS]) < s->corner[j];
        count += (size_t)inside;
    }
    for (size_t j = 0; j < k; j++) hv_vstore(s->columns + j * stride + count, hv_vsplat(s->corner[j]));
    const hv_block neighbours = {s->columns, stride, count, SIZE_MAX};
    q->points = neighbours;
    if (q->any_cells) q->box.among = count;
}
