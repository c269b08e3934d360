/* ---- What a few points cover, by inclusion and exclusion ----
 *
 * The lanes of a vector are the subsets of the first HV_LANE_BITS points. Subsets of the next few stay in
 * registers, and a loop runs over those of the rest. */

enum { HV_REGISTER_POINTS = 3 };

/* The lanes whose subset holds this point. */
HV_INLINE hv_mask hv_lanes_with(size_t point) { return hv_vmask((0xF0CCAAu >> 8 * point) & HV_ALL_LANES); }

/* Adds up the intersections of `base` with each subset of `count` points, the odd subsets with a minus sign.
 * The empty subset's term is handed back apart. */
HV_INLINE hv_vec hv_subset_sum(const hv_vec *base, const double *sides, const size_t count, size_t k, hv_vec *empty)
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
            side[s] = hv_vmin(side[s - ((size_t)1 << last)], hv_vsplat(sides[j * HV_MOST_CLOSED + last]));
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

/* For 1 to HV_MOST_CLOSED clipped points. */
HV_INLINE double hv_closed_form(hv_block points, const double *lo, const double *hi, size_t k)
{
    double sides[HV_AXES * HV_MOST_CLOSED];
    hv_vec base[HV_AXES], first, sum;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const double *column = points.columns + j * points.stride;
        hv_vec corner = hv_vsplat(lo[j]);
        HV_UNROLL
        for (int point = 0; point < HV_LANE_BITS; point++)
            corner = hv_vchoose(hv_lanes_with((size_t)point), hv_vmax(corner, hv_vsplat(column[point])), corner);
        base[j] = hv_vsub(hv_vsplat(hi[j]), corner);
    }
    const size_t rest = points.count > HV_LANE_BITS ? points.count - HV_LANE_BITS : 0;
    if (rest == 0) {
        sum = hv_subset_sum(base, sides, 0, k, &first);
    } else {
        for (size_t point = 0; point < rest || point < HV_REGISTER_POINTS; point++) {
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++)
                sides[j * HV_MOST_CLOSED + point] =
                    point < rest ? hi[j] - points.columns[j * points.stride + HV_LANE_BITS + point] : 0;
        }
        sum = hv_subset_sum(base, sides, HV_REGISTER_POINTS, k, &first);
    }
    if (rest > HV_REGISTER_POINTS) {
        /* In binary order, a subset is its lowest point joined to the latest subset that started higher. */
        hv_vec joined[HV_MOST_CLOSED][HV_AXES], empty;
        for (unsigned subset = 1; subset < 1u << (rest - HV_REGISTER_POINTS); subset++) {
            const unsigned others = subset & (subset - 1), lowest = hv_low_bit(subset);
            const hv_vec *parent = others ? joined[hv_low_bit(others)] : base;
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++)
                joined[lowest][j] =
                    hv_vmin(parent[j], hv_vsplat(sides[j * HV_MOST_CLOSED + HV_REGISTER_POINTS + lowest]));
            hv_vec part = hv_subset_sum(joined[lowest], sides, HV_REGISTER_POINTS, k, &empty);
            part = hv_vadd(part, empty);
            sum = hv_count_lanes(subset) % 2 ? hv_vsub(sum, part) : hv_vadd(sum, part);
        }
    }
    sum = hv_vadd(sum, hv_vchoose(hv_vmask(1), hv_vsplat(0), first)); /* lane 0 of `first` is the box itself */
    return hv_vsum(hv_vchoose(hv_vmask(0x96 & HV_ALL_LANES), sum, hv_vsub(hv_vsplat(0), sum)));
}
