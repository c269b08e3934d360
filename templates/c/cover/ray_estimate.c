/* ---- A few rays from the cell's upper corner, and how far each runs within each point's box ----
 *
 * They give the formula estimates that are right on average, so that the cells' errors cancel. The volume of a thin
 * cone grows as the k-th power of its length (Deng and Zhang 2019). The rays are a fixed function of the cell's place
 * in the tree. */

enum { HV_RAYS = 8 };

/* HV_RAYS numbers in (0, 1) for one use within one cell: a lattice drawn by SplitMix64 (Steele et al. 2014). */
HV_INLINE void hv_draw(uint64_t seed, size_t use, double *numbers)
{
    uint64_t z = seed + 0x9E3779B97F4A7C15u * (use + 1);
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    z ^= z >> 31;
    for (uint32_t ray = 0; ray < HV_RAYS; ray++)
        numbers[ray] = ((int32_t)(((uint32_t)z + ray * (uint32_t)(z >> 32)) >> 1) + 0.5) * (1.0 / 2147483648.0);
}

/* Chooses each ray's box by evenly spaced marks along the points' c, which add up to `total`, and then along the hull's
 * `weight`. Writes the boxes' lower corners by axis. */
HV_INLINE void hv_choose_boxes(hv_block points, const double *extra, const double *hull, double total, double weight,
                               uint64_t seed, double at[][HV_RAYS], size_t k)
{
    double marks[HV_RAYS], chosen[HV_RAYS];
    hv_draw(seed, k + 1, marks);
    const double offset = marks[0];
    for (int ray = 0; ray < HV_RAYS; ray++) marks[ray] = (ray + offset) * ((total + weight) / HV_RAYS);
    for (size_t ray = 0; ray < HV_RAYS; ray += HV_LANES) {
        hv_vec passed = hv_vsplat(0);
        double sum = 0;
        for (size_t i = 0; i < points.count; i++)
            passed = hv_vcount(passed, hv_vat_most(hv_vsplat(sum += extra[i]), hv_vload(marks + ray)));
        hv_vstore(chosen + ray, passed);
    }
    for (size_t ray = 0; ray < HV_RAYS; ray++) {
        const size_t row = (size_t)(int32_t)chosen[ray], stride = row < points.count ? points.stride : 1;
        const double *corner = row < points.count ? points.columns + row : hull;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) at[j][ray] = corner[j * stride];
    }
}

/* Aims the rays from `ray` on through a uniform location in their box less the pivot's: one draw picks the first
 * axis on which it lies outside. Writes the inverse of its distance from hi on each axis. */
HV_INLINE void hv_aim(double at[][HV_RAYS], double numbers[][HV_RAYS], size_t ray, const double *hi,
                      const double *pivot, hv_vec *per_length, size_t k)
{
    const hv_vec one = hv_vsplat(1);
    hv_vec within[HV_AXES], so_far = one;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const hv_vec corner = hv_vload(at[j] + ray), top = hv_vsplat(hi[j]);
        within[j] = so_far =
            hv_vmul(so_far, hv_vdiv(hv_vsub(top, hv_vmax(corner, hv_vsplat(pivot[j]))), hv_vsub(top, corner)));
    }
    const hv_vec cut = hv_vadd(so_far, hv_vmul(hv_vsub(one, so_far), hv_vload(numbers[k] + ray)));
    hv_mask was_inside = hv_vmask(HV_ALL_LANES);
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const hv_vec corner = hv_vload(at[j] + ray), wall = hv_vmax(corner, hv_vsplat(pivot[j])),
                     top = hv_vsplat(hi[j]);
        const hv_mask inside = hv_vless(cut, within[j]);
        const hv_vec from = hv_vchoose(inside, wall, corner),
                     to = hv_vchoose(hv_vunless(was_inside, inside), wall, top);
        per_length[j] =
            hv_vdiv(one, hv_vadd(hv_vsub(top, to), hv_vmul(hv_vsub(to, from), hv_vload(numbers[j] + ray))));
        was_inside = inside;
    }
}

/* The volume of a ray's cone within a box with these sides, relative to that at the location which it was aimed at. */
HV_INLINE hv_vec hv_cone(const double *sides, size_t stride, const hv_vec *per_length, size_t k)
{
    hv_vec reach = hv_vmul(hv_vsplat(sides[0]), per_length[0]);
    HV_EACH_AXIS
    for (size_t j = 1; j < k; j++) reach = hv_vmin(reach, hv_vmul(hv_vsplat(sides[j * stride]), per_length[j]));
    hv_vec cone = reach;
    HV_EACH_AXIS
    for (unsigned bit = hv_top_bit(k); bit > 0; bit--)
        cone = k >> (bit - 1) & 1 ? hv_vmul(hv_vmul(cone, cone), reach) : hv_vmul(cone, cone);
    return cone;
}

/* An estimate of what the other points add to the pivot. Rays aim at their boxes in proportion to c (Karp and Luby
 * 1983) and, the more those overlap, at the hull; each counts by how likely it was (Veach and Guibas 1995).
 * `columns` are the points' own, and are overwritten as by hv_write_sides(). */
HV_INLINE double hv_cast_rays(hv_block points, double *columns, const double *hi, const double *pivot,
                              const double *hull, const double *extra, const hv_stats *s, uint64_t seed, size_t k)
{
    const double crowding = s->total / hv_greater(s->hull - s->pivot, s->high), odds = hv_lesser(crowding / 2, 15);
    double at[HV_AXES][HV_RAYS], numbers[HV_AXES + 1][HV_RAYS], pivot_sides[HV_AXES], hull_sides[HV_AXES];
    hv_choose_boxes(points, extra, hull, s->total, odds * s->total, seed, at, k);
    for (size_t j = 0; j <= k; j++) hv_draw(seed, j, numbers[j]);
    for (size_t j = 0; j < k; j++) {
        pivot_sides[j] = hi[j] - pivot[j];
        hull_sides[j] = hi[j] - hull[j];
    }
    hv_write_sides(points, hi, columns, k);
    const hv_vec zero = hv_vsplat(0);
    hv_vec shares = zero, per_length[HV_AXES];
    for (size_t ray = 0; ray < HV_RAYS; ray += HV_LANES) {
        hv_aim(at, numbers, ray, hi, pivot, per_length, k);
        const hv_vec taken = hv_cone(pivot_sides, 1, per_length, k);
        hv_vec most = zero,
               sum = hv_vmul(hv_vsub(hv_cone(hull_sides, 1, per_length, k), taken), hv_vsplat(odds * crowding));
        for (size_t i = 0; i < points.count; i++) {
            const hv_vec part = hv_vmax(hv_vsub(hv_cone(columns + i, points.stride, per_length, k), taken), zero);
            most = hv_vmax(most, part);
            sum = hv_vadd(sum, part);
        }
        shares = hv_vadd(shares, hv_vdiv(most, sum));
    }
    return s->total * (1 + odds) * hv_vsum(shares) / HV_RAYS;
}
