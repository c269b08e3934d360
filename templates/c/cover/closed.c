/* ---- What a few points cover, by inclusion and exclusion ----
 *
 * The lanes of a vector are the subsets of the first HV_LANE_BITS points. Subsets of the next few stay in
 * registers, and a loop runs over those of the rest. */

/* What the points leave of a cell is found by subtraction only if the cell is at most this many times as large. */
enum { HV_MOST_CANCELLATION = {{ MOST_CANCELLATION }} };

enum { HV_REGISTER_POINTS = 3 };

/* The lanes whose subset holds this point. */
HV_INLINE hv_mask hv_lanes_with(size_t point) { return hv_vmask((0xF0CCAAu >> 8 * point) & HV_ALL_LANES); }

/* Adds up the intersections of `base` with each subset of `count` points, the odd subsets with a minus sign.
 * The empty subset's term is handed back apart. */
HV_INLINE hv_vec hv_subset_sum(const hv_vec *base, double (*sides)[HV_AXES], const size_t count, size_t k,
                               hv_vec *empty)
{
    hv_vec term[1 << HV_REGISTER_POINTS], side[1 << HV_REGISTER_POINTS];
    const size_t subsets = (size_t)1 << count;
    HV_UNROLL
    for (size_t s = 0; s < subsets; s++) term[s] = hv_vsplat(1);
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        side[0] = base[j];
        HV_UNROLL
        for (size_t s = 1; s < subsets; s++) {
            const unsigned last = hv_top_bit(s);
            side[s] = hv_vmin(side[s - ((size_t)1 << last)], hv_vsplat(sides[last][j]));
        }
        HV_UNROLL
        for (size_t s = 0; s < subsets; s++) term[s] = hv_vmul(term[s], side[s]);
    }
    *empty = term[0];
    term[0] = hv_vsplat(0);
    HV_UNROLL
    for (size_t s = subsets - 1; s > 0; s--) {
        const size_t without = s - ((size_t)1 << hv_top_bit(s));
        term[without] = hv_vsub(term[without], term[s]);
    }
    return term[0];
}

/* What 1 to HV_MOST_CLOSED boxes cover of a cell, whose upper corner they share. `whole` holds the cell's sides, and
 * each row of `sides` a box's. The rows after the last box are overwritten. */
HV_INLINE double hv_closed_form(double (*sides)[HV_AXES], size_t count, const double *whole, size_t k)
{
    hv_vec base[HV_AXES], first, sum;
    for (int row = (int)count; row < HV_LANE_BITS; row++) memset(sides[row], 0, k * sizeof **sides);
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        base[j] = hv_vsplat(whole[j]);
        HV_UNROLL
        for (int point = 0; point < HV_LANE_BITS; point++)
            base[j] = hv_vchoose(hv_lanes_with((size_t)point), hv_vmin(base[j], hv_vsplat(sides[point][j])), base[j]);
    }
    if (count <= HV_LANE_BITS)
        sum = hv_subset_sum(base, sides, 0, k, &first);
    else if (count == HV_LANE_BITS + 1)
        sum = hv_subset_sum(base, sides + HV_LANE_BITS, 1, k, &first);
    else if (count == HV_LANE_BITS + 2)
        sum = hv_subset_sum(base, sides + HV_LANE_BITS, 2, k, &first);
    else
        sum = hv_subset_sum(base, sides + HV_LANE_BITS, HV_REGISTER_POINTS, k, &first);
    if (count > HV_LANE_BITS + HV_REGISTER_POINTS) {
        /* In binary order, a subset is its lowest point joined to the latest subset that started higher. */
        hv_vec joined[HV_MOST_CLOSED][HV_AXES], empty;
        for (unsigned subset = 1; subset < 1u << (count - HV_LANE_BITS - HV_REGISTER_POINTS); subset++) {
            const unsigned others = subset & (subset - 1), lowest = hv_low_bit(subset);
            const hv_vec *parent = others ? joined[hv_low_bit(others)] : base;
            const double *added = sides[HV_LANE_BITS + HV_REGISTER_POINTS + lowest];
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++) joined[lowest][j] = hv_vmin(parent[j], hv_vsplat(added[j]));
            hv_vec part = hv_subset_sum(joined[lowest], sides + HV_LANE_BITS, HV_REGISTER_POINTS, k, &empty);
            part = hv_vadd(part, empty);
            sum = hv_count_lanes(subset) % 2 ? hv_vsub(sum, part) : hv_vadd(sum, part);
        }
    }
    sum = hv_vadd(sum, hv_vchoose(hv_vmask(1), hv_vsplat(0), first)); /* lane 0 of `first` is the cell itself */
    return hv_vsum(hv_vchoose(hv_vmask(0x96 & HV_ALL_LANES), sum, hv_vsub(hv_vsplat(0), sum)));
}

/* What up to HV_MOST_CLOSED clipped points cover. */
HV_INLINE double hv_covered_by_few(hv_block points, const double *lo, const double *hi, size_t k)
{
    double sides[HV_MOST_CLOSED][HV_AXES], whole[HV_AXES];
    if (points.count == 0) return 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) whole[j] = hi[j] - lo[j];
    for (size_t i = 0; i < points.count; i++) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) sides[i][j] = hi[j] - points.columns[j * points.stride + i];
    }
    return hv_closed_form(sides, points.count, whole, k);
}
