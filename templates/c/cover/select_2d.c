/* ---- Thinning one front of two objectives in O(n log n) ----
 *
 * Its points form a chain, in which each contributes the rectangle between its neighbours. A tournament tree over the
 * rows finds the least. */

typedef struct hv_link {
    double x, y;
    uint32_t left, right;
} hv_link;

static size_t hv_chain_scratch(size_t n)
{
    return hv_aligned(n * sizeof(hv_item)) + hv_aligned((n + 1) * sizeof(hv_link)) +
           hv_aligned(4 * n * sizeof(double)) + hv_sort_scratch(n);
}

HV_INLINE double hv_rectangle(const hv_link *links, size_t i)
{
    return (links[links[i].right].x - links[i].x) * (links[links[i].left].y - links[i].y);
}

/* Leaves `room` of the ids, in order. Returns 0, having done nothing, if the axes would need scaling. */
static int hv_thin_chain(const double *rows, uint32_t *ids, size_t n, size_t room, const double *ref, hv_job *job)
{
    unsigned char *mark = job->unused;
    hv_item *by_x = (hv_item *)hv_take(job, n * sizeof *by_x);
    hv_link *links = (hv_link *)hv_take(job, (n + 1) * sizeof *links); /* the last is the reference, at both ends */
    double *tree = (double *)hv_take(job, 4 * n * sizeof *tree);
    for (size_t i = 0; i < n; i++) tree[i] = rows[2 * i];
    hv_sort(tree, n, by_x, job);
    job->unused = mark;
    const double spans[2] = {ref[0] - by_x[0].key, ref[1] - rows[2 * by_x[n - 1].index + 1]};
    if (hv_needs_scaling(spans[0], 2) || hv_needs_scaling(spans[1], 2)) return 0;

    const size_t leaves = hv_tournament_leaves(n);
    links[n].x = ref[0];
    links[n].y = ref[1];
    for (size_t place = 0; place < n; place++) {
        const size_t i = by_x[place].index;
        const hv_link link = {hv_lesser(rows[2 * i], ref[0]), hv_lesser(rows[2 * i + 1], ref[1]),
                              (uint32_t)(place > 0 ? by_x[place - 1].index : n),
                              (uint32_t)(place + 1 < n ? by_x[place + 1].index : n)};
        links[i] = link;
    }
    for (size_t i = 0; i < n; i++) tree[leaves + i] = hv_rectangle(links, i);
    hv_start_tournament(tree, leaves, n);

    for (size_t left = n; left > room && !hv_spend(job, 1024); left--) {
        const size_t least = hv_tournament_loser(tree, leaves);
        const hv_link gone = links[least];
        links[gone.left].right = gone.right;
        links[gone.right].left = gone.left;
        hv_replay(tree, leaves + least, HUGE_VAL);
        if (gone.left < n) hv_replay(tree, leaves + gone.left, hv_rectangle(links, gone.left));
        if (gone.right < n) hv_replay(tree, leaves + gone.right, hv_rectangle(links, gone.right));
    }
    for (size_t i = 0, kept = 0; i < n; i++)
        if (tree[leaves + i] < HUGE_VAL) ids[kept++] = ids[i];
    return 1;
}
