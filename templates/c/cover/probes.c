/* ---- Probes: a few locations outside the pivot, and how many points cover each ----
 *
 * They give the formula estimates that are right on average, so that the cells' errors cancel. The locations are
 * a fixed function of the cell's place in the tree. */

enum { HV_PROBES = 8 };

/* HV_PROBES numbers in (0, 1) for one use within one cell: a lattice drawn by SplitMix64 (Steele et al. 2014). */
HV_INLINE void hv_draw(uint64_t seed, size_t use, double *numbers)
{
    uint64_t z = seed + 0x9E3779B97F4A7C15u * (use + 1);
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    z ^= z >> 31;
    for (uint32_t probe = 0; probe < HV_PROBES; probe++)
        numbers[probe] = ((int32_t)(((uint32_t)z + probe * (uint32_t)(z >> 32)) >> 1) + 0.5) * (1.0 / 2147483648.0);
}

/* On entry `at` holds the lower corner of a box for each probe, by axis. Each probe moves to a uniform location in
 * its box less the pivot's: a draw picks the first axis on which it lies outside. Writes how many points cover it. */
HV_INLINE void hv_probe(hv_block points, const double *hi, const double *pivot, uint64_t seed,
                        double at[][HV_PROBES], double *depth, size_t k)
{
    double numbers[HV_AXES + 1][HV_PROBES];
    for (size_t j = 0; j <= k; j++) hv_draw(seed, j, numbers[j]);
    for (size_t probe = 0; probe < HV_PROBES; probe += HV_LANES) {
        hv_vec x[HV_AXES], within = hv_vsplat(1), whole = within, count = hv_vsplat(0);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec corner = hv_vload(at[j] + probe), top = hv_vsplat(hi[j]);
            x[j] = within = hv_vmul(within, hv_vdiv(hv_vsub(top, hv_vmax(corner, hv_vsplat(pivot[j]))), hv_vsub(top, corner)));
        }
        const hv_vec cut = hv_vadd(within, hv_vmul(hv_vsub(whole, within), hv_vload(numbers[k] + probe)));
        hv_mask was_inside = hv_vmask(HV_ALL_LANES);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec corner = hv_vload(at[j] + probe), wall = hv_vmax(corner, hv_vsplat(pivot[j]));
            const hv_mask inside = hv_vless(cut, x[j]);
            const hv_vec from = hv_vchoose(inside, wall, corner), to = hv_vchoose(hv_vunless(was_inside, inside), wall, hv_vsplat(hi[j]));
            x[j] = hv_vadd(from, hv_vmul(hv_vsub(to, from), hv_vload(numbers[j] + probe)));
            was_inside = inside;
        }
        for (size_t i = 0; i < points.count; i++) {
            hv_mask covers = hv_vmask(HV_ALL_LANES);
            HV_EACH_AXIS
            for (size_t j = 0; j < k; j++) covers = hv_vboth(covers, hv_vat_most(hv_vsplat(points.columns[j * points.stride + i]), x[j]));
            count = hv_vcount(count, covers);
        }
        hv_vstore(depth + probe, count);
    }
}
{% if "sampled" in uses %}

/* Karp and Luby (1983): probe the points' boxes in proportion to c, and share each probe among all that cover it. */
HV_INLINE double hv_probe_points(hv_block points, const double *hi, const double *pivot, const double *extra,
                                 double total, uint64_t seed, size_t k)
{
    double at[HV_AXES][HV_PROBES], marks[HV_PROBES], chosen[HV_PROBES], depth[HV_PROBES], share = 0;
    hv_draw(seed, k + 1, marks);
    const double offset = marks[0];
    for (int probe = 0; probe < HV_PROBES; probe++) marks[probe] = (probe + offset) * (total / HV_PROBES);
    for (size_t probe = 0; probe < HV_PROBES; probe += HV_LANES) {
        hv_vec passed = hv_vsplat(0);
        double sum = 0;
        for (size_t i = 0; i + 1 < points.count; i++) {
            sum += extra[i];
            passed = hv_vcount(passed, hv_vat_most(hv_vsplat(sum), hv_vload(marks + probe)));
        }
        hv_vstore(chosen + probe, passed);
    }
    for (size_t probe = 0; probe < HV_PROBES; probe++) {
        const double *point = points.columns + (int32_t)chosen[probe];
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) at[j][probe] = point[j * points.stride];
    }
    hv_probe(points, hi, pivot, seed, at, depth, k);
    for (size_t probe = 0; probe < HV_PROBES; probe++) share += 1 / hv_greater(depth[probe], 1);
    return total * share / HV_PROBES;
}
{% endif %}
{% if "hits" in uses %}

/* The share of the hull, less the pivot, that is covered. */
HV_INLINE double hv_probe_hull(hv_block points, const double *hi, const double *pivot, const double *hull, uint64_t seed, size_t k)
{
    double at[HV_AXES][HV_PROBES], depth[HV_PROBES], hits = 0;
    for (size_t j = 0; j < k; j++)
        for (size_t probe = 0; probe < HV_PROBES; probe++) at[j][probe] = hull[j];
    hv_probe(points, hi, pivot, ~seed, at, depth, k);
    for (size_t probe = 0; probe < HV_PROBES; probe++) hits += depth[probe] > 0;
    return hits / HV_PROBES;
}
{% endif %}
