/* ---- A stable sort of doubles: spread them into buckets by value, then finish by insertion ---- */

typedef struct hv_item {
    double key;
    size_t index;
} hv_item;

enum { HV_SORT_COUNTED = 8 * HV_LANES, HV_SORT_SMALL = 24, HV_SORT_BUCKETS = 1 << 13, HV_SORT_DEPTH = 4 };

HV_INLINE size_t hv_sort_buckets(size_t n) { return 2 * n < HV_SORT_BUCKETS ? 2 * n : (size_t)HV_SORT_BUCKETS; }

/* Bytes that hv_sort() takes from the job while it runs. */
static size_t hv_sort_scratch(size_t n)
{
    return hv_aligned(n * sizeof(hv_item)) + HV_SORT_DEPTH * hv_aligned((hv_sort_buckets(n) + 1) * sizeof(uint32_t));
}

static void hv_insertion_sort(hv_item *items, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        if (items[i - 1].key <= items[i].key) continue;
        const hv_item item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
        items[at] = item;
    }
}

/* For keys that no linear scale spreads out. */
static void hv_merge_sort(hv_item *items, hv_item *spare, size_t n)
{
    hv_item *from = items, *to = spare;
    for (size_t run = 1; run < n; run *= 2) {
        for (size_t start = 0; start < n; start += 2 * run) {
            const size_t middle = start + run < n ? start + run : n, end = middle + run < n ? middle + run : n;
            size_t a = start, b = middle;
            for (size_t out = start; out < end; out++)
                to[out] = b == end || (a < middle && from[a].key <= from[b].key) ? from[a++] : from[b++];
        }
        hv_item *swap = from;
        from = to;
        to = swap;
    }
    if (from != items) memcpy(items, from, n * sizeof *items);
}

/* Moves items from `from` into `to`, each to within HV_SORT_SMALL places of its own. `from` is overwritten.
 * Calls itself at most HV_SORT_DEPTH deep. */
static void hv_spread(hv_item *from, hv_item *to, size_t n, double least, double greatest, int depth, hv_job *job)
{
    const size_t buckets = hv_sort_buckets(n);
    const double scale = ((double)buckets - 0.5) / (greatest - least);
    if (depth == HV_SORT_DEPTH || !(scale > 0 && hv_finite(scale))) {
        memcpy(to, from, n * sizeof *to);
        if (least < greatest) hv_merge_sort(to, from, n);
        return;
    }
    unsigned char *mark = job->unused;
    uint32_t *ends = (uint32_t *)hv_take(job, (buckets + 1) * sizeof *ends);
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < n; i++) ends[(int32_t)((from[i].key - least) * scale)]++;
    uint32_t total = 0, sizes = 0;
    for (size_t b = 0; b < buckets; b++) {
        const uint32_t size = ends[b];
        ends[b] = total;
        total += size;
        sizes |= size;
    }
    for (size_t i = 0; i < n; i++) to[ends[(int32_t)((from[i].key - least) * scale)]++] = from[i];
    for (size_t b = 0, start = 0; sizes > HV_SORT_SMALL && b < buckets; start = ends[b++]) {
        const size_t size = ends[b] - start;
        if (size <= HV_SORT_SMALL) continue;
        double low = HUGE_VAL, high = -HUGE_VAL;
        for (size_t i = start; i < ends[b]; i++) {
            from[i] = to[i];
            low = hv_lesser(low, to[i].key);
            high = hv_greater(high, to[i].key);
        }
        hv_spread(from + start, to + start, size, low, high, depth + 1, job);
    }
    job->unused = mark;
}

/* For each key, how many are smaller. It overwrites the two vectors after the last key, and after the last count. */
HV_INLINE void hv_count_smaller(double *keys, size_t n, double *smaller)
{
    hv_vstore(keys + n, hv_vsplat(0));
    hv_vstore(keys + n + HV_LANES, hv_vsplat(0));
    for (size_t i = 0; i < n; i += 2 * HV_LANES) {
        const hv_vec a = hv_vload(keys + i), b = hv_vload(keys + i + HV_LANES);
        hv_vec below_a = hv_vsplat(0), below_b = below_a;
        for (size_t other = 0; other < n; other++) {
            below_a = hv_vcount(below_a, hv_vless(hv_vsplat(keys[other]), a));
            below_b = hv_vcount(below_b, hv_vless(hv_vsplat(keys[other]), b));
        }
        hv_vstore(smaller + i, below_a);
        hv_vstore(smaller + i + HV_LANES, below_b);
    }
}

/* With no branch to mispredict: a key's place is the number of smaller ones, and equal keys queue behind it. */
static void hv_counting_sort(const double *unsorted, size_t n, hv_item *sorted)
{
    unsigned char queued[HV_SORT_COUNTED] = {0};
    double keys[HV_SORT_COUNTED + 2 * HV_LANES], places[HV_SORT_COUNTED + 2 * HV_LANES];
    for (size_t i = 0; i < n; i++) keys[i] = unsorted[i];
    hv_count_smaller(keys, n, places);
    for (size_t i = 0; i < n; i++) {
        const int32_t place = (int32_t)places[i];
        hv_item *item = &sorted[place + queued[place]++];
        item->key = keys[i];
        item->index = i;
    }
}

/* Writes the keys, none of them NaN, with their positions, in ascending order. */
static void hv_sort(const double *keys, size_t n, hv_item *sorted, hv_job *job)
{
    if (n <= HV_SORT_COUNTED) {
        hv_counting_sort(keys, n, sorted);
        return;
    }
    unsigned char *mark = job->unused;
    hv_item *items = (hv_item *)hv_take(job, n * sizeof *items);
    double least, greatest;
    for (size_t i = 0; i < n; i++) {
        items[i].key = keys[i];
        items[i].index = i;
    }
    hv_range(keys, n, &least, &greatest);
    hv_spread(items, sorted, n, least, greatest, 0, job);
    hv_insertion_sort(sorted, n);
    job->unused = mark;
}
