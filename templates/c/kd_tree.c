/* ---- A k-d tree (Bentley 1975), which finds the points below a corner without looking at them all ----
 *
 * Nodes are numbered from 1, and the children of node i are 2i and 2i + 1. Each knows its ideal point: the least value
 * of its points on each axis. A point's row number counts as one more axis, so a search can leave out later rows. */

enum { HV_LEAF_POINTS = 32 };

typedef struct hv_tree {
    size_t k, leaves;     /* the leaves are the nodes from `leaves` on, which is a power of two */
    double *points;       /* for each leaf, k + 1 columns of HV_LEAF_POINTS; an empty slot holds HUGE_VAL */
    double *ideals;       /* k + 1 values for each node */
    uint32_t *slots;      /* where each row is, counting through the leaves */
    unsigned char *split; /* the axis on which each inner node divides its points */
} hv_tree;

HV_INLINE size_t hv_tree_leaves(size_t n)
{
    size_t leaves = 1;
    while (leaves * HV_LEAF_POINTS < n) leaves *= 2;
    return leaves;
}

/* Bytes that hv_build_tree() takes from the job. */
static size_t hv_tree_scratch(size_t n, size_t k)
{
    const size_t leaves = hv_tree_leaves(n);
    return hv_aligned((n + HV_LEAF_POINTS) * (k + 1) * sizeof(double)) +
           hv_aligned(2 * leaves * (k + 1) * sizeof(double)) + hv_aligned(leaves) +
           2 * hv_aligned(n * sizeof(uint32_t)) + hv_aligned(n * sizeof(double)) + hv_aligned(n * sizeof(hv_item)) +
           hv_sort_scratch(n);
}

HV_INLINE double *hv_tree_ideal(const hv_tree *tree, size_t node) { return tree->ideals + node * (hv_axes(tree->k) + 1); }

/* The first coordinate of the point in a slot. The others follow at intervals of HV_LEAF_POINTS. */
HV_INLINE double *hv_tree_point(const hv_tree *tree, size_t slot)
{
    return tree->points + slot / HV_LEAF_POINTS * HV_LEAF_POINTS * (hv_axes(tree->k) + 1) + slot % HV_LEAF_POINTS;
}

HV_INLINE size_t hv_tree_row(const hv_tree *tree, size_t slot)
{
    return (size_t)hv_tree_point(tree, slot)[hv_axes(tree->k) * HV_LEAF_POINTS];
}

/* Whether a node may hold a point that lies strictly below `corner`, which has k + 1 values. */
HV_INLINE int hv_tree_reaches(const hv_tree *tree, size_t node, const double *corner)
{
    const double *ideal = hv_tree_ideal(tree, node);
    int below = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j <= hv_axes(tree->k); j++) below &= ideal[j] < corner[j];
    return below;
}

/* The points in a leaf that lie strictly below `corner`, one bit to each slot. */
HV_INLINE uint64_t hv_leaf_below(const hv_tree *tree, size_t node, const double *corner)
{
    const double *columns = hv_tree_point(tree, (node - tree->leaves) * HV_LEAF_POINTS);
    uint64_t bits = 0;
    for (size_t i = 0; i < HV_LEAF_POINTS; i += HV_LANES) {
        hv_mask below = hv_vless(hv_vload(columns + i), hv_vsplat(corner[0]));
        HV_EACH_AXIS
        for (size_t j = 1; j <= hv_axes(tree->k); j++)
            below = hv_vboth(below, hv_vless(hv_vload(columns + j * HV_LEAF_POINTS + i), hv_vsplat(corner[j])));
        bits |= (uint64_t)hv_vbits(below) << i;
    }
    return bits;
}

/* The child of an inner node on whose side a point lies. The other child is this one ^ 1. */
HV_INLINE size_t hv_near_child(const hv_tree *tree, size_t node, const double *point)
{
    const size_t axis = tree->split[node];
    return 2 * node + (point[axis] >= hv_tree_ideal(tree, 2 * node + 1)[axis]);
}

/* Works out a node's ideal point from its children's, or from its points. Returns whether it changed. */
static int hv_update_ideal(hv_tree *tree, size_t node)
{
    double *ideal = hv_tree_ideal(tree, node);
    int changed = 0;
    for (size_t j = 0; j <= hv_axes(tree->k); j++) {
        double least, greatest;
        if (node < tree->leaves) {
            least = hv_lesser(hv_tree_ideal(tree, 2 * node)[j], hv_tree_ideal(tree, 2 * node + 1)[j]);
        } else {
            const double *columns = hv_tree_point(tree, (node - tree->leaves) * HV_LEAF_POINTS);
            hv_range(columns + j * HV_LEAF_POINTS, HV_LEAF_POINTS, &least, &greatest);
        }
        changed |= least != ideal[j];
        ideal[j] = least;
    }
    return changed;
}

static void hv_tree_remove(hv_tree *tree, size_t row)
{
    const size_t slot = tree->slots[row];
    for (size_t j = 0; j <= hv_axes(tree->k); j++) hv_tree_point(tree, slot)[j * HV_LEAF_POINTS] = HUGE_VAL;
    for (size_t node = tree->leaves + slot / HV_LEAF_POINTS; node > 0 && hv_update_ideal(tree, node);) node /= 2;
}

/* Puts the rows that `order` lists for a node in order of one axis: the next after its parent's on which they differ.
 * Coordinate j of row i is values[i * row_step + j * axis_step]. */
static void hv_split_node(hv_tree *tree, size_t node, uint32_t *order, size_t count, const double *values,
                          size_t row_step, size_t axis_step, hv_job *job)
{
    const size_t k = hv_axes(tree->k);
    unsigned char *mark = job->unused;
    double *keys = (double *)hv_take(job, count * sizeof *keys);
    hv_item *sorted = (hv_item *)hv_take(job, count * sizeof *sorted);
    size_t axis = tree->split[node / 2], tried = 0;
    do {
        axis = (axis + 1) % k;
        for (size_t i = 0; i < count; i++) keys[i] = values[order[i] * row_step + axis * axis_step];
        hv_sort(keys, count, sorted, job);
    } while (sorted[0].key == sorted[count - 1].key && ++tried < k);
    for (size_t i = 0; i < count; i++) sorted[i].index = order[sorted[i].index];
    for (size_t i = 0; i < count; i++) order[i] = (uint32_t)sorted[i].index;
    tree->split[node] = (unsigned char)axis;
    job->unused = mark;
}

/* A tree of n > 0 points, none of them NaN, which fill the leaves from the left. If the job is cancelled meanwhile,
 * the tree is still right, though slow. */
static hv_tree hv_build_tree(const double *values, size_t row_step, size_t axis_step, size_t n, hv_job *job)
{
    const size_t k = hv_axes(job->k), leaves = hv_tree_leaves(n), used = (n + HV_LEAF_POINTS - 1) / HV_LEAF_POINTS;
    hv_tree tree;
    tree.k = k;
    tree.leaves = leaves;
    tree.points = (double *)hv_take(job, used * HV_LEAF_POINTS * (k + 1) * sizeof(double));
    tree.ideals = (double *)hv_take(job, 2 * leaves * (k + 1) * sizeof(double));
    tree.slots = (uint32_t *)hv_take(job, n * sizeof(uint32_t));
    tree.split = (unsigned char *)memset(hv_take(job, leaves), 0, leaves);
    unsigned char *mark = job->unused;
    uint32_t *order = (uint32_t *)hv_take(job, n * sizeof *order);
    for (size_t i = 0; i < n; i++) order[i] = (uint32_t)i;
    for (size_t level = 1, size = leaves * HV_LEAF_POINTS; level < leaves; level *= 2, size /= 2)
        for (size_t first = 0; first + size / 2 < n && !hv_spend(job, (double)(64 * size)); first += size)
            hv_split_node(&tree, level + first / size, order + first, n - first < size ? n - first : size, values,
                          row_step, axis_step, job);
    for (size_t slot = 0; slot < used * HV_LEAF_POINTS; slot++) {
        double *point = hv_tree_point(&tree, slot);
        for (size_t j = 0; j < k; j++)
            point[j * HV_LEAF_POINTS] = slot < n ? values[order[slot] * row_step + j * axis_step] : HUGE_VAL;
        point[k * HV_LEAF_POINTS] = slot < n ? (double)order[slot] : HUGE_VAL;
        if (slot < n) tree.slots[order[slot]] = (uint32_t)slot;
    }
    for (size_t i = 0; i < 2 * leaves * (k + 1); i++) tree.ideals[i] = HUGE_VAL;
    for (size_t node = leaves + used - 1; node > 0; node--) hv_update_ideal(&tree, node);
    job->unused = mark;
    return tree;
}
