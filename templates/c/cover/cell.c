/* ---- A cell is a box [lo, hi] and the points that reach into it. A point p covers [p, hi] ----
 *
 * Coordinates are only ever compared, and subtracted from each other, so close neighbours keep their digits. */

/* Points by column. The last vector is filled up with points that cover nothing. */
typedef struct hv_block {
    const double *columns;
    size_t stride, count;
    size_t skip; /* a row to leave out, or SIZE_MAX */
} hv_block;

HV_INLINE hv_vec hv_column(hv_block block, size_t j, size_t i)
{
    return hv_vload(block.columns + j * block.stride + i);
}

HV_INLINE unsigned hv_without_skipped(hv_block block, size_t i, unsigned bits)
{
    return block.skip - i < HV_LANES ? bits & ~(1u << (block.skip - i)) : bits;
}

HV_INLINE double hv_volume(const double *lo, const double *hi, size_t k)
{
    double volume = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) volume *= hi[j] - lo[j];
    return volume;
}

/* The volume between a box and a smaller one that shares its corner `fixed`, as a sum of slabs so that nothing
 * cancels. The boxes reach from `fixed` to `outer` and to `inner`. */
HV_INLINE double hv_shell(const double *fixed, const double *outer, const double *inner, size_t k)
{
    double shell = 0, core = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        shell = shell * fabs(outer[j] - fixed[j]) + core * fabs(outer[j] - inner[j]);
        core *= fabs(inner[j] - fixed[j]);
    }
    return shell;
}

enum { HV_SAME_SIZE, HV_SHRUNK, HV_ALL_COVERED };

/* A point that exceeds lo on one axis only covers a whole slab. Writes the upper corner of what they leave. */
HV_INLINE int hv_shrink(hv_block from, const double *lo, const double *hi, double *shrunk, size_t k)
{
    hv_vec bottom[HV_AXES], limit[HV_AXES];
    int any = k <= 4; /* with few axes, a branch for each vector would be a coin toss */
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        bottom[j] = hv_vsplat(lo[j]);
        limit[j] = hv_vsplat(hi[j]);
    }
    for (size_t i = 0; i < from.count; i += HV_LANES) {
        hv_mask within[HV_AXES];
        within[0] = hv_vat_most(hv_column(from, 0, i), bottom[0]);
        hv_mask all = within[0], slabs = hv_vmask(HV_ALL_LANES); /* within lo on all axes so far, and on all but one */
        HV_EACH_AXIS
        for (size_t j = 1; j < k; j++) {
            within[j] = hv_vat_most(hv_column(from, j, i), bottom[j]);
            slabs = hv_veither(all, j == 1 ? within[j] : hv_vboth(slabs, within[j]));
            all = hv_vboth(all, within[j]);
        }
        if (k > 4 && !hv_vbits(slabs)) continue;
        if (hv_vbits(all) && hv_without_skipped(from, i, hv_vbits(all))) return HV_ALL_COVERED;
        any = 1;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            limit[j] = hv_vchoose(hv_vunless(slabs, within[j]), hv_vmin(limit[j], hv_column(from, j, i)), limit[j]);
    }
    if (!any) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) shrunk[j] = hi[j];
        return HV_SAME_SIZE;
    }
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) shrunk[j] = hv_vleast(limit[j]);
    return HV_SHRUNK;
}

/* Writes the points that reach into the box, clipped to it and in order, then a vector of points that cover
 * nothing. Returns how many reach in. */
HV_INLINE size_t hv_clip(hv_block from, const double *lo, const double *hi, double *to, size_t stride, size_t k)
{
    hv_vec bottom[HV_AXES], top[HV_AXES];
    size_t count = 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        bottom[j] = hv_vsplat(lo[j]);
        top[j] = hv_vsplat(hi[j]);
    }
    for (size_t start = 0; start < from.count; start += 64 * HV_LANES) {
        /* In a long block few vectors hold anything, and looking for those first saves mispredicted branches. */
        const size_t vectors =
            from.count - start >= 64 * HV_LANES ? 64 : (from.count - start + HV_LANES - 1) / HV_LANES;
        unsigned char inside[64], busy[64];
        size_t found = 0;
        for (size_t v = 0; v < vectors; v++) {
            hv_mask mask = hv_vless(hv_column(from, 0, start + v * HV_LANES), top[0]);
            HV_EACH_AXIS
            for (size_t j = 1; j < k; j++)
                mask = hv_vboth(mask, hv_vless(hv_column(from, j, start + v * HV_LANES), top[j]));
            inside[found] = (unsigned char)hv_vbits(mask);
            busy[found] = (unsigned char)v;
            found += hv_vbits(mask) != 0 || vectors * HV_LANES <= 32;
        }
        for (size_t v = 0; v < found; v++) {
            const size_t i = start + (size_t)busy[v] * HV_LANES;
            const unsigned bits = hv_without_skipped(from, i, inside[v]);
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++)
                hv_vpack(to + j * stride + count, bits, hv_vmax(hv_column(from, j, i), bottom[j]));
            count += hv_count_lanes(bits);
        }
    }
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) hv_vstore(to + j * stride + count, top[j]);
    return count;
}

/* Writes the sides of the clipped points' boxes, by column. */
HV_INLINE void hv_write_sides(hv_block points, const double *hi, double *sides, size_t k)
{
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            hv_vstore(sides + j * points.stride + i, hv_vsub(hv_vsplat(hi[j]), hv_column(points, j, i)));
    }
}

/* The volume of a box at lo that none of the clipped points enters. Each cuts it off on the axis on which it is
 * farthest away, relative to the cell. */
HV_INLINE double hv_inner_volume(hv_block points, const double *lo, const double *hi, size_t k)
{
    hv_vec side[HV_AXES], per_side[HV_AXES];
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        side[j] = hv_vsplat(hi[j] - lo[j]);
        per_side[j] = hv_vsplat(1 / hv_greater(hi[j] - lo[j], DBL_MIN));
    }
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec gap[HV_AXES], farthest = hv_vsplat(0);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            gap[j] = hv_vsub(hv_column(points, j, i), hv_vsplat(lo[j]));
            farthest = hv_vmax(farthest, hv_vmul(gap[j], per_side[j]));
        }
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            side[j] =
                hv_vchoose(hv_vat_most(farthest, hv_vmul(gap[j], per_side[j])), hv_vmin(side[j], gap[j]), side[j]);
    }
    double volume = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) volume *= hv_vleast(side[j]);
    return volume;
}

/* The first place at which the values reach their `greatest`. */
HV_INLINE size_t hv_place_of(const double *values, double greatest)
{
    for (size_t i = 0;; i += HV_LANES) {
        const unsigned bits = hv_vbits(hv_vat_most(hv_vsplat(greatest), hv_vload(values + i)));
        if (bits) return i + hv_low_bit(bits);
    }
}

/* The first of the clipped points that cover most. Writes what each covers. */
HV_INLINE size_t hv_find_pivot(hv_block points, const double *hi, double *volumes, size_t k)
{
    hv_vec most = hv_vsplat(0);
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec volume = hv_vsub(hv_vsplat(hi[0]), hv_column(points, 0, i));
        HV_EACH_AXIS
        for (size_t j = 1; j < k; j++) volume = hv_vmul(volume, hv_vsub(hv_vsplat(hi[j]), hv_column(points, j, i)));
        hv_vstore(volumes + i, volume);
        most = hv_vmax(most, volume);
    }
    return hv_place_of(volumes, hv_vmost(most));
}

/* Counts the points that pass the pivot on each axis. Lists the axes on which some do, fewest first, and returns their
 * number. `start` is the lower corner of what is left once the slabs that no point enters are cut off. */
HV_INLINE size_t hv_order_axes(hv_block points, const double *lo, const double *pivot, int32_t *passing,
                               unsigned char *order, double *start, size_t k)
{
    int32_t key[HV_AXES];
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) passing[j] = 0;
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            passing[j] += (int32_t)hv_count_lanes(hv_vbits(hv_vless(hv_column(points, j, i), hv_vsplat(pivot[j]))));
    }
    size_t active = 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        active += passing[j] > 0;
        start[j] = passing[j] > 0 ? lo[j] : pivot[j];
        key[j] = (passing[j] > 0 ? passing[j] : HV_MAX_POINTS + 1) * HV_MAX_OBJECTIVES + (int32_t)j;
    }
    for (size_t j = 0; j < k; j++) {
        int32_t place = 0;
        for (size_t l = 0; l < k; l++) place += key[l] < key[j];
        order[place] = (unsigned char)j;
    }
    return active;
}
