/* ---- Ranks among many points, from a k-d tree ----
 *
 * In place of its row number, a point has its rank negated, or HUGE_VAL until it is ranked. So a search can leave out
 * all that rank no later than a dominator that it has found. */

/* Up to this many points, comparing them all is quicker. */
enum { HV_RANKED_BY_SCAN = 2048 };

static hv_tree hv_build_rank_tree(const double *rows, size_t n, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    const hv_tree tree = hv_build_tree(rows, k, 1, n, job);
    for (size_t slot = 0; slot < n; slot++) hv_tree_point(&tree, slot)[k * HV_LEAF_POINTS] = HUGE_VAL;
    for (size_t node = 1; node < 2 * tree.leaves; node++) hv_tree_ideal(&tree, node)[k] = HUGE_VAL;
    return tree;
}

static void hv_record_rank(const hv_tree *tree, size_t row, size_t rank)
{
    const size_t k = hv_axes(tree->k), slot = tree->slots[row];
    const double key = hv_tree_point(tree, slot)[k * HV_LEAF_POINTS] = -(double)rank;
    for (size_t node = tree->leaves + slot / HV_LEAF_POINTS; node > 0 && key < hv_tree_ideal(tree, node)[k]; node /= 2)
        hv_tree_ideal(tree, node)[k] = key;
}

/* One more than the latest rank among the ranked points that are no worse than this one; 0 if there are none. */
static size_t hv_rank_in_tree(const hv_tree *tree, const double *point)
{
    const size_t k = hv_axes(tree->k);
    double corner[HV_AXES + 1];
    for (size_t j = 0; j < k; j++) corner[j] = nextafter(point[j], HUGE_VAL);
    corner[k] = 1;
    size_t waiting[32] = {1};
    for (size_t depth = 1; depth > 0;) {
        const size_t node = waiting[--depth];
        if (!hv_tree_reaches(tree, node, corner)) continue;
        if (node < tree->leaves) { /* The upper child comes first, since its points tend to rank later. */
            waiting[depth++] = 2 * node;
            waiting[depth++] = 2 * node + 1;
            continue;
        }
        const double *keys = hv_tree_point(tree, (node - tree->leaves) * HV_LEAF_POINTS) + k * HV_LEAF_POINTS;
        for (uint64_t bits = hv_leaf_below(tree, node, corner); bits; bits &= bits - 1)
            corner[k] = hv_lesser(corner[k], keys[hv_low_bit(bits)]);
    }
    return (size_t)(1 - corner[k]);
}
