/* ---- A tournament tree, which finds the least of values that change ----
 *
 * It is an array of twice a power of two. The values fill the second half, and node i holds the lesser of nodes 2i and
 * 2i + 1. A value of HUGE_VAL takes no part. */

HV_INLINE size_t hv_tournament_leaves(size_t n)
{
    size_t leaves = 1;
    while (leaves < n) leaves *= 2;
    return leaves;
}

/* Completes a tree whose n values have been written. */
static void hv_start_tournament(double *tree, size_t leaves, size_t n)
{
    for (size_t i = n; i < leaves; i++) tree[leaves + i] = HUGE_VAL;
    for (size_t node = leaves - 1; node > 0; node--) tree[node] = hv_lesser(tree[2 * node], tree[2 * node + 1]);
}

HV_INLINE void hv_replay(double *tree, size_t leaf, double value)
{
    for (tree[leaf] = value; leaf > 1; leaf /= 2) tree[leaf / 2] = value = hv_lesser(value, tree[leaf ^ 1]);
}

/* The place of the last value that ties with the least. */
HV_INLINE size_t hv_tournament_loser(const double *tree, size_t leaves)
{
    size_t node = 1;
    while (node < leaves) node = 2 * node + (tree[2 * node + 1] <= tree[1] * (1 + hv_tie));
    return node - leaves;
}
