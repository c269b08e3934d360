/* ---- Two rules that come before the contributions when selection evicts from a front ----
 *
 * Both measure each axis relative to the front's extent on it, so the objectives' units do not matter. They work on
 * halves of the coordinates, whose differences cannot overflow. */

/* Points that do not dominate the reference all contribute 0, so the one that is farthest from doing so goes first.
 * Writes each row's distance, which is the sum of its excesses, or -1 if it dominates `ref`. Returns how many
 * do not. */
static size_t hv_distances_outside(const double *rows, size_t n, size_t k, const double *ref, double *distance)
{
    double low[HV_AXES], high[HV_AXES];
    size_t outside = 0;
    for (size_t j = 0; j < k; j++) low[j] = high[j] = ref[j];
    for (size_t i = 0; i < n; i++) {
        int inside = 1;
        for (size_t j = 0; j < k; j++) {
            inside &= rows[i * k + j] < ref[j];
            low[j] = hv_lesser(low[j], rows[i * k + j]);
            high[j] = hv_greater(high[j], rows[i * k + j]);
        }
        distance[i] = -inside;
        outside += !inside;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; distance[i] >= 0 && j < k; j++)
            distance[i] +=
                hv_greater(rows[i * k + j] / 2 - ref[j] / 2, 0) / hv_greater(high[j] / 2 - low[j] / 2, DBL_MIN);
    return outside;
}

/* A reference that follows the population makes selection blind to scale, so with many objectives a narrow one keeps
 * narrowing until it is lost. Selection prevents that by sparing the first front's axis points. It needs more
 * survivors than axes, so that contributions still decide something. */
HV_INLINE int hv_spares_axis_points(size_t survivors, size_t k)
{
    return HV_TAKES_REFERENCE && k >= {{ AXIS_POINTS_FROM }} && survivors > k;
}

/* An axis point is the one that is nearest in angle to an axis, seen from the ideal point; among equals, the first. An
 * axis of zero range has none. Nor has a front with no point within 45 degrees of any axis, such as an inverted one,
 * where they would only take the places of better points. Nor has an axis with a point close to its inner half, since
 * those beyond gain next to nothing on the other axes, and would only hold the reference far out. Writes a column with
 * HUGE_VAL for the axis points and 0 for the others. */
static void hv_find_axis_points(const double *columns, size_t stride, size_t n, double *spared, hv_job *job)
{
    const size_t k = hv_axes(job->k);
    unsigned char *mark = job->unused;
    double *cosines = (double *)hv_take(job, k * hv_stride(n) * sizeof *cosines); /* squared, by axis */
    hv_vec origin[HV_AXES], scale[HV_AXES], nearest[HV_AXES], gap[HV_AXES]; /* squared, to the axis's inner half */
    const hv_vec zero = hv_vsplat(0), one = hv_vsplat(1);
    for (size_t j = 0; j < k; j++) {
        double ideal, nadir;
        hv_range(columns + j * stride, n, &ideal, &nadir);
        origin[j] = hv_vsplat(ideal / 2);
        scale[j] = hv_vsplat(1 / hv_greater(nadir / 2 - ideal / 2, DBL_MIN));
        nearest[j] = zero;
        gap[j] = one;
    }
    for (size_t i = 0; i < n; i += HV_LANES) {
        const hv_mask present = hv_vmask(hv_lanes_within(i, n));
        hv_vec square[HV_AXES], length = hv_vsplat(DBL_MIN);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec x = hv_vsub(hv_vmul(hv_vload(columns + j * stride + i), hv_vsplat(0.5)), origin[j]);
            const hv_vec scaled = hv_vchoose(present, hv_vmul(x, scale[j]), zero);
            length = hv_vadd(length, square[j] = hv_vmul(scaled, scaled));
        }
        const hv_vec per_length = hv_vdiv(one, length);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec cosine = hv_vmul(square[j], per_length);
            hv_vstore(cosines + j * hv_stride(n) + i, cosine);
            nearest[j] = hv_vmax(nearest[j], cosine);
            const hv_mask inner = hv_vboth(present, hv_vless(square[j], hv_vsplat(0.25 * (1 - 1e-12))));
            gap[j] = hv_vmin(gap[j], hv_vchoose(inner, hv_vsub(length, square[j]), one));
        }
        hv_vstore(spared + i, zero);
    }
    int reaches_an_axis = 0;
    for (size_t j = 0; j < k; j++) reaches_an_axis |= hv_vmost(nearest[j]) >= 0.5 * (1 - 1e-12);
    for (size_t j = 0; reaches_an_axis && j < k; j++) {
        const double bar = hv_vmost(nearest[j]) * (1 - 1e-12);
        unsigned bits = 0;
        if (hv_vleast(gap[j]) < {{ AXIS_GAP }} * {{ AXIS_GAP }} * (1 - 1e-12)) continue;
        for (size_t i = 0; bar > 0 && !bits; i += HV_LANES)
            if ((bits = hv_vbits(hv_vat_most(hv_vsplat(bar), hv_vload(cosines + j * hv_stride(n) + i)))) != 0)
                spared[i + hv_low_bit(bits)] = HUGE_VAL;
    }
    job->unused = mark;
}
