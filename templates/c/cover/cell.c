/* ---- A cell is a box [lo, hi] and the points that reach into it. A point p covers [p, hi] ----
 *
 * Coordinates are only ever compared, and subtracted from each other, so close neighbours keep their digits. */

/* Points by column. Whole vectors may be read from it. */
typedef struct hv_block {
    const double *columns;
    size_t stride, count;
    size_t skip; /* a row to leave out, or SIZE_MAX */
} hv_block;

HV_INLINE hv_vec hv_column(hv_block block, size_t j, size_t i) { return hv_vload(block.columns + j * block.stride + i); }

HV_INLINE hv_mask hv_rows_at(hv_block block, size_t i)
{
    const unsigned skipped = block.skip - i < HV_LANES ? 1u << (block.skip - i) : 0;
    return hv_vmask(hv_lanes_within(i, block.count) & ~skipped);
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
    hv_vec limit[HV_AXES];
    unsigned any = 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) limit[j] = hv_vsplat(hi[j]);
    for (size_t i = 0; i < from.count; i += HV_LANES) {
        hv_mask once = hv_vmask(0), twice = once;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_mask beyond = hv_vless(hv_vsplat(lo[j]), hv_column(from, j, i));
            twice = hv_veither(twice, hv_vboth(once, beyond));
            once = hv_veither(once, beyond);
        }
        const hv_mask slabs = hv_vunless(hv_rows_at(from, i), twice);
        if (k > 4 && !hv_vbits(slabs)) continue; /* with few axes the branch would be a coin toss */
        if (hv_vbits(hv_vunless(slabs, once))) return HV_ALL_COVERED;
        any |= hv_vbits(slabs);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec p = hv_column(from, j, i);
            limit[j] = hv_vchoose(hv_vboth(slabs, hv_vless(hv_vsplat(lo[j]), p)), hv_vmin(limit[j], p), limit[j]);
        }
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
    size_t count = 0;
    for (size_t i = 0; i < from.count; i += HV_LANES) {
        hv_mask inside = hv_rows_at(from, i);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) inside = hv_vboth(inside, hv_vless(hv_column(from, j, i), hv_vsplat(hi[j])));
        const unsigned bits = hv_vbits(inside);
        if (from.count > 32 && !bits) continue;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) hv_vpack(to + j * stride + count, bits, hv_vmax(hv_column(from, j, i), hv_vsplat(lo[j])));
        count += hv_count_lanes(bits);
    }
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) hv_vstore(to + j * stride + count, hv_vsplat(hi[j]));
    return count;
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
    most = hv_vsplat(hv_vmost(most));
    for (size_t i = 0;; i += HV_LANES) {
        const unsigned bits = hv_vbits(hv_vat_most(most, hv_vload(volumes + i)));
        if (bits) return i + hv_top_bit(bits & (0 - bits));
    }
}

/* Lists the axes on which some point passes the pivot, fewest such points first, and returns their number.
 * `start` is the lower corner of what is left once the slabs that no point enters are cut off. */
HV_INLINE size_t hv_order_axes(hv_block points, const double *lo, const double *pivot, unsigned char *order,
                               double *start, size_t k)
{
    int32_t key[HV_AXES];
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) key[j] = 0;
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            key[j] += (int32_t)hv_count_lanes(hv_vbits(hv_vless(hv_column(points, j, i), hv_vsplat(pivot[j]))));
    }
    size_t active = 0;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        active += key[j] > 0;
        start[j] = key[j] > 0 ? lo[j] : pivot[j];
        key[j] = (key[j] > 0 ? key[j] : HV_MAX_POINTS + 1) * HV_MAX_OBJECTIVES + (int32_t)j;
    }
    for (size_t j = 0; j < k; j++) {
        int32_t place = 0;
        for (size_t l = 0; l < k; l++) place += key[l] < key[j];
        order[place] = (unsigned char)j;
    }
    return active;
}
