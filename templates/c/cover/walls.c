/* ---- Neighbour features: how the points of a cell wall in the part of it that they leave uncovered ----
 *
 * Scale the cell to the unit cube, so that its points are at u. Each point faces the axis on which its u is largest,
 * and an axis's wall is the least sum of u among the points that face it, and at most 1. */

/* Writes the walls' product, and to `per_wall` the inverse of the distance over which the uncovered part thins out on
 * each axis. Returns the volume of a box at lo that no point enters. */
HV_OUTLINE double hv_find_walls(hv_block points, const double *lo, const double *hi, double *per_wall,
                                double *product, size_t objectives)
{
    const size_t k = hv_axes(objectives);
    hv_vec wall[HV_AXES], inner[HV_AXES];
    double per_side[HV_AXES], volume = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        wall[j] = inner[j] = hv_vsplat(1);
        per_side[j] = 1 / hv_greater(hi[j] - lo[j], DBL_MIN);
    }
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        hv_vec u[HV_AXES], largest = hv_vsplat(0), sum = largest;
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            u[j] = hv_vmul(hv_vsub(hv_column(points, j, i), hv_vsplat(lo[j])), hv_vsplat(per_side[j]));
            largest = hv_vmax(largest, u[j]);
            sum = hv_vadd(sum, u[j]);
        }
        largest = hv_vchoose(hv_vmask(hv_lanes_within(i, points.count)), largest, hv_vsplat(HUGE_VAL));
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            const hv_mask faces = hv_vat_most(largest, u[j]);
            wall[j] = hv_vchoose(faces, hv_vmin(wall[j], sum), wall[j]);
            inner[j] = hv_vchoose(faces, hv_vmin(inner[j], largest), inner[j]);
        }
    }
    *product = 1;
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        const double distance = hv_vleast(wall[j]), side = hv_vleast(inner[j]);
        *product *= distance;
        per_wall[j] = 1 / hv_greater({{ WALL_SCALE }} * distance * (hi[j] - lo[j]), DBL_MIN);
        volume *= side * (hi[j] - lo[j]);
    }
    return volume;
}
