/* ---- The few points of a large set that reach into one point's box, found in a k-d tree ---- */

/* One thread's search. */
typedef struct hv_search {
    const hv_tree *tree;
    double corner[HV_AXES + 1]; /* the box's upper corner, which shrinks, then the first row that does not count */
    const double *lo;
    size_t skipped; /* the slot of the box's own point, or SIZE_MAX */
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

static size_t hv_search_scratch(size_t n, size_t k)
{
    return hv_aligned(sizeof(hv_search)) + hv_aligned(n * sizeof(uint32_t)) + hv_aligned(n / 8 + 8) +
           k * hv_stride(n) * sizeof(double);
}

/* Builds a tree of the points, and takes a search in it for each of the job's threads. */
static void hv_take_searches(hv_job *job, hv_block points, hv_tree *tree, hv_search **searches)
{
    const size_t n = points.count;
    size_t worker = 0;
    *tree = hv_build_tree(points.columns, 1, points.stride, n, job);
    do {
        hv_search *s = searches[worker] = (hv_search *)hv_take(job, sizeof *s);
        s->tree = tree;
        s->found = (uint32_t *)hv_take(job, n * sizeof *s->found);
        s->rows = (uint64_t *)memset(hv_take(job, n / 8 + 8), 0, n / 8 + 8);
        s->columns = (double *)hv_take(job, hv_axes(job->k) * hv_stride(n) * sizeof(double));
    } while (++worker < job->threads);
}

/* Lists a leaf's points that reach into the box. One that exceeds lo on one axis only covers a whole slab, which is
 * cut off instead. Returns 1 if a point covers the whole box, and then that point alone is listed. */
HV_INLINE int hv_search_leaf(hv_search *s, size_t node, size_t k)
{
    const size_t first = (node - s->tree->leaves) * HV_LEAF_POINTS;
    for (uint64_t bits = hv_leaf_below(s->tree, node, s->corner); bits; bits &= bits - 1) {
        const size_t slot = first + hv_low_bit(bits);
        const double *point = hv_tree_point(s->tree, slot);
        uint64_t beyond = 0;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) beyond |= (uint64_t)(point[j * HV_LEAF_POINTS] > s->lo[j]) << j;
        if (beyond & (beyond - 1)) {
            s->found[s->count++] = (uint32_t)slot;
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
static size_t hv_search_tree(hv_search *s)
{
    const hv_tree *tree = s->tree;
    size_t waiting[32] = {1}, depth = 1, visits = 0;
    for (; depth > 0; visits++) {
        size_t node = waiting[--depth];
        if (!hv_tree_reaches(tree, node, s->corner)) continue;
        if (node >= tree->leaves) {
            if (hv_search_leaf(s, node, hv_axes(tree->k))) break;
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
    const size_t k = hv_axes(s->tree->k);
    for (size_t i = 0; i < s->count; i++) {
        const size_t row = (size_t)hv_tree_point(s->tree, s->found[i])[k * HV_LEAF_POINTS];
        s->rows[row / 64] |= (uint64_t)1 << row % 64;
    }
    for (size_t word = 0, i = 0; i < s->count; word++)
        for (; s->rows[word]; s->rows[word] &= s->rows[word] - 1)
            s->found[i++] = s->tree->slots[64 * word + hv_low_bit(s->rows[word])];
}

/* Narrows a question about what the tree's first `rows` points leave uncovered: shrinks its box, and keeps only the
 * points that reach in. Under a budget they stay in order, so that a pass reaches the same cells as it would have. */
static void hv_keep_neighbours(hv_question *q, hv_search *s, size_t rows)
{
    const size_t k = hv_axes(s->tree->k);
    memcpy(s->corner, q->box.hi, k * sizeof(double));
    s->corner[k] = (double)rows;
    s->lo = q->box.lo;
    s->skipped = q->points.skip == SIZE_MAX ? SIZE_MAX : s->tree->slots[q->points.skip];
    s->count = 0;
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
