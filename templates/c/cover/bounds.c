/* ---- Rigorous bounds on what a cell's other points add to its pivot ----
 *
 * With c for what one of them covers and the pivot does not, they add at least max c and at most the sum of c.
 * Boxes that share a corner also overlap at least as much as independent events do (Harris 1960), so within
 * their hull they cover at most 1 - prod(1 - share). */

/* Fills in all but the probes and `active`. Writes each point's c, and the hull's lower corner. */
HV_INLINE void hv_bound_cell(hv_block points, const double *hi, const double *pivot, const double *volumes,
                             double *extra, double *hull, hv_stats *s, size_t k)
{
    hv_vec corner[HV_AXES], total = hv_vsplat(0), largest = total, squares = total, boxes = total, joint = total;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) corner[j] = hv_vsplat(pivot[j]);
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec shared = hv_vsplat(1);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_vec p = hv_column(points, j, i);
            shared = hv_vmul(shared, hv_vsub(hv_vsplat(hi[j]), hv_vmax(p, hv_vsplat(pivot[j]))));
            corner[j] = hv_vmin(corner[j], p);
        }
        const hv_vec volume = hv_vload(volumes + i), c = hv_vsub(volume, shared);
        hv_vstore(extra + i, c);
        total = hv_vadd(total, c);
        largest = hv_vmax(largest, c);
        squares = hv_vadd(squares, hv_vmul(c, c));
        boxes = hv_vadd(boxes, volume);
    }
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) hull[j] = hv_vleast(corner[j]);
    s->count = (double)points.count;
    s->objectives = (double)k;
    s->pivot = hv_volume(pivot, hi, k);
    s->hull = hv_volume(hull, hi, k);
    s->total = hv_vsum(total);
    s->largest = s->low = hv_vmost(largest);
    s->squares = hv_vsum(squares);
    s->boxes = hv_vsum(boxes) - s->pivot;

    const double per_hull = 1 / hv_greater(s->hull, DBL_MIN);
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        const hv_vec volume = hv_vload(volumes + i);
        joint = hv_vadd(joint, hv_vmul(volume, hv_vsub(hv_vsplat(1), hv_vmul(joint, hv_vsplat(per_hull)))));
    }
    double parts[HV_LANES];
    hv_vstore(parts, joint);
    HV_UNROLL
    for (size_t lane = HV_LANES - 1; lane > 0; lane--) {
        double *into = &parts[lane - ((size_t)1 << hv_top_bit(lane))];
        *into += parts[lane] * (1 - *into * per_hull);
    }
    s->high = hv_greater(s->low, hv_lesser(s->total, parts[0] - s->pivot));
}
