/* ---- The exact walk in rank space. Coordinates are looked up only to measure a box ---- */

/* Whether to go on in rank space with a cell that must be split. Where any cells will do, ranking is skipped if few
 * splits would follow: in the first cell of a pass that may soon give up, and where the points lie off the lower face
 * on three axes or fewer on average. */
HV_INLINE int hv_worth_ranking(const hv_pass *pass, hv_block points, const double *lo, size_t depth, size_t k)
{
    if (pass->threshold > 0 || points.count > hv_most_ranked(points.count, k)) return 0;
    if (!pass->any_cells) return 1;
    if (depth == 0 && pass->enough < HUGE_VAL) return 0;
    size_t off_face = 0;
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        const unsigned real = hv_lanes_within(i, points.count);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++)
            off_face += hv_count_lanes(hv_vbits(hv_vless(hv_vsplat(lo[j]), hv_column(points, j, i))) & real);
    }
    return off_face > 3 * points.count;
}

/* Adds a cell of few points to the tally in closed form, and returns 1 unless too many digits would cancel.
 *
 * What the points leave is a difference, whose rounding error is in proportion to the cell's volume. Such errors add
 * up like independent ones, and `squares` is the sum of the squared volumes so far. */
HV_INLINE int hv_close_ranked(const hv_ranked_memory *memory, const hv_pass *pass, const hv_ranked_cell *cell,
                              double *squares, hv_tally *tally, size_t k)
{
    double sides[HV_MOST_CLOSED][HV_AXES], whole[HV_AXES], hi[HV_AXES], volume = 1;
    hv_coordinates(memory, cell->hi, hi, k);
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) volume *= whole[j] = hi[j] - memory->values[j][cell->lo[j]];
    for (size_t i = 0; i < cell->count; i++) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) sides[i][j] = hi[j] - memory->values[j][cell->points[i][j]];
    }
    const double covered = cell->count ? hv_closed_form(sides, cell->count, whole, k) : 0;
    if (!pass->uncovered) {
        tally->sure += covered;
        return 1;
    }
    const double left = volume - covered, allowed = HV_MOST_CANCELLATION * (tally->sure + left);
    if (*squares + volume * volume >= allowed * allowed && volume > HV_MOST_CANCELLATION * left) return 0;
    *squares += volume * volume;
    tally->sure += left;
    return 1;
}

/* Cuts the covered slabs off a new cell, and returns 0 if nothing is left of it. */
HV_OUTLINE int hv_shrink_ranked(const hv_ranked_memory *memory, const hv_pass *pass, hv_ranked_cell *cell,
                                hv_tally *tally, size_t objectives)
{
    const size_t k = hv_axes(objectives);
    double lo[HV_AXES], outer[HV_AXES], hi[HV_AXES];
    if (pass->uncovered) return hv_cut_slabs(cell, k);
    hv_coordinates(memory, cell->lo, lo, k);
    hv_coordinates(memory, cell->hi, outer, k);
    const int some_left = hv_cut_slabs(cell, k);
    hv_coordinates(memory, cell->hi, hi, k);
    tally->sure += some_left ? hv_shell(lo, outer, hi, k) : hv_volume(lo, outer, k);
    return some_left;
}

/* Chooses the pivot, and adds what lies in no child: the pivot's box, or the slabs below it that no point enters. */
HV_INLINE void hv_split_ranked(const hv_ranked_memory *memory, const hv_pass *pass, hv_ranked_cell *cell,
                               hv_tally *tally, size_t k)
{
    double lo[HV_AXES], hi[HV_AXES], corner[HV_AXES];
    hv_choose_pivot(memory, cell, k);
    const uint32_t empty = hv_axes_below(cell->lo, cell->pivot, k) & ~cell->axes_left;
    if (pass->uncovered && !empty) return;
    hv_coordinates(memory, cell->lo, lo, k);
    hv_coordinates(memory, cell->hi, hi, k);
    for (uint32_t axes = empty; axes; axes &= axes - 1) cell->lo[hv_low_bit(axes)] = cell->pivot[hv_low_bit(axes)];
    hv_coordinates(memory, pass->uncovered ? cell->lo : cell->pivot, corner, k);
    tally->sure += pass->uncovered ? hv_shell(hi, lo, corner, k) : hv_volume(corner, hi, k);
}

/* Adds a cell of 1 to HV_MOST_RANKED clipped points to the tally. Splits that only save digits are not counted as
 * work, since they depend on the order of the cells. */
HV_OUTLINE void hv_walk_ranks(hv_walker *w, const hv_pass *pass, hv_block points, const double *lo, const double *hi,
                              hv_tally *tally)
{
    const hv_ranked_memory memory = w->ranked;
    const size_t k = hv_axes(w->job->k);
    /* Splits are cheaper here, so with fewer axes the best closed form is one point smaller. */
    const size_t closed = pass->any_cells ? hv_fastest_closed(k) - (k <= 11) : (size_t)HV_CLOSED;
    hv_ranked_cell *cell = memory.cells;
    double squares = 0;
    hv_rank_points(&memory, points, lo, hi, k);
    for (;;) {
        hv_split_ranked(&memory, pass, cell, tally, k);
        if (cell->count > closed)
            hv_charge(w, tally, k * (cell->count + HV_RANKED_CHILD_WORK * hv_count_bits(cell->axes_left)));
        if (w->cancelled || tally->work > pass->cap) return;
        for (;;) { /* until a child must be split in its turn */
            while (!cell->axes_left)
                if (cell-- == memory.cells) return;
            if (tally->sure > pass->enough) {
                hv_give_up(tally, tally->sure);
                return;
            }
            hv_ranked_cell *child = cell + 1;
            if (hv_cut_child(cell, hv_next_axis(cell), child, k) && !hv_shrink_ranked(&memory, pass, child, tally, k))
                continue;
            if (child->count > closed) break;
            if (cell->count > closed) tally->work += (double)(int64_t)(k << child->count >> 2);
{% if interpreted %}
            if (memory.candidate->counts_only) continue;
{% endif %}
            if (!hv_close_ranked(&memory, pass, child, &squares, tally, k)) break;
        }
        cell++;
    }
}
