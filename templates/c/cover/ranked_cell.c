{% include "c/simd/bytes.c" %}

/* ---- Cells in rank space ----
 *
 * Splitting only compares coordinates, so each is replaced by its rank on its axis, which fits a byte. A point is
 * then a row of one vector, or two beyond 16 objectives. Rank 0 is the first cell's lower face, and 255 its upper. */

enum {
    HV_MOST_RANKED = {{ MOST_RANKED[-1] }}, /* points */
    HV_RANKED_CHILD_WORK = {{ RANKED_CHILD_WORK }}, /* a split costs k times (its points + this for each child) */
    HV_TOP_RANK = 255,
    HV_ROW = (HV_AXES + 15) / 16 * 16,
    HV_AT_ONCE = 4 /* points that are compared with all the others in one loop */
};
typedef uint8_t hv_row[HV_ROW];

/* A box, the points that reach into it clipped to it, and how far it has been split. */
typedef struct hv_ranked_cell {
    hv_row lo, hi;
    hv_row *points;
    const uint8_t *pivot;
    size_t count;
    uint32_t axes_left;    /* a bit for each axis whose child is still to come */
    double order[HV_ROW]; /* of those, the axis with the least value is next */
} hv_ranked_cell;

typedef struct hv_ranked_memory {
    double (*values)[HV_TOP_RANK + 1]; /* the coordinate at each rank, by axis */
    hv_ranked_cell *cells;             /* the open cell and its ancestors */
    hv_row *points;                    /* theirs, one cell's after another's */
{% if interpreted %}
    hv_candidate *candidate;
{% endif %}
} hv_ranked_memory;

/* The most points, out of n, in a cell that is ranked. Ranking compares every pair, which pays only where many splits
 * follow. */
HV_INLINE size_t hv_most_ranked(size_t n, size_t k)
{
    const size_t most = {% for most in MOST_RANKED %}k < {{ FEWEST_RANKED_AXES + loop.index0 }} ? {{ 0 if loop.first else loop.previtem }}u : {% endfor %}{{ MOST_RANKED[-1] }}u;
    return n < most ? n : most;
}

/* A child never holds its parent's pivot. So whichever points the formula picks, m points make at most m + 1 cells in
 * a line, each with fewer points than the last. A few rows beyond the last are read and ignored. */
HV_INLINE size_t hv_ranked_rows(size_t m) { return m * (m + 1) / 2 + HV_AT_ONCE; }

static size_t hv_ranked_scratch(size_t n, size_t k)
{
    const size_t m = hv_most_ranked(n, k);
    if (m == 0) return 0;
    return k * (HV_TOP_RANK + 1) * sizeof(double) + hv_aligned((m + 1) * sizeof(hv_ranked_cell)) +
           hv_aligned(hv_ranked_rows(m) * sizeof(hv_row));
}

static void hv_take_ranked_memory(hv_ranked_memory *memory, hv_job *job, size_t n)
{
    const size_t k = hv_axes(job->k), m = hv_most_ranked(n, k);
    if (m == 0) return;
    memory->values = (double(*)[HV_TOP_RANK + 1]) hv_take(job, k * sizeof *memory->values);
    memory->cells = (hv_ranked_cell *)hv_take(job, (m + 1) * sizeof(hv_ranked_cell));
    memory->points = (hv_row *)hv_take(job, hv_ranked_rows(m) * sizeof(hv_row));
}

/* A bit for each axis on which a is below b. */
HV_INLINE uint32_t hv_axes_below(const uint8_t *a, const uint8_t *b, size_t k)
{
    uint32_t axes = 0;
    for (size_t j = 0; j < k; j += 16) axes |= hv_bless_bits(hv_bload(a + j), hv_bload(b + j)) << j;
    return axes;
}

/* The coordinates that a row of ranks stands for. */
HV_INLINE void hv_coordinates(const hv_ranked_memory *memory, const uint8_t *ranks, double *point, size_t k)
{
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) point[j] = memory->values[j][ranks[j]];
}

/* Makes the first cell, from clipped points. Equal coordinates get equal ranks. */
HV_INLINE void hv_rank_points(const hv_ranked_memory *memory, hv_block points, const double *lo, const double *hi,
                              size_t k)
{
    hv_ranked_cell *cell = memory->cells;
    cell->points = memory->points;
    cell->count = points.count;
    memset(cell->points, 0, points.count * sizeof(hv_row));
    memset(cell->lo, 0, sizeof cell->lo);
    memset(cell->hi, HV_TOP_RANK, sizeof cell->hi);
    for (size_t j = 0; j < k; j++) {
        const double *column = points.columns + j * points.stride;
        double beyond[HV_MOST_RANKED + 2 * HV_LANES], below[HV_MOST_RANKED + 2 * HV_LANES];
        uint8_t owner[HV_MOST_RANKED + 1];
        size_t count = 0; /* of the points off the lower face, which are often few */
        for (size_t i = 0; i < points.count; i++) {
            beyond[count] = column[i];
            owner[count] = (uint8_t)i;
            count += column[i] > lo[j];
        }
        hv_count_smaller(beyond, count, below);
        for (size_t i = 0; i < count; i++) {
            const int32_t rank = (int32_t)below[i] + 1;
            cell->points[owner[i]][j] = (uint8_t)rank;
            memory->values[j][rank] = beyond[i];
        }
        memory->values[j][0] = lo[j];
        memory->values[j][HV_TOP_RANK] = hi[j];
    }
}

/* Makes the cell's child on this axis, and takes it out of the cell. Returns whether some point exceeds the child's
 * lower corner on one axis at most, and so covers a whole slab of it. */
HV_INLINE int hv_cut_child(hv_ranked_cell *cell, size_t axis, hv_ranked_cell *child, size_t k)
{
    hv_row lo, *const to = cell->points + cell->count;
    const uint8_t wall = cell->pivot[axis];
    size_t count = 0;
    unsigned slabs = 0;
    memcpy(lo, cell->lo, sizeof lo);
    for (hv_row *from = cell->points; from < to; from++) {
        const unsigned inside = (*from)[axis] < wall;
        const uint32_t beyond = hv_axes_below(lo, *from, k);
        for (size_t j = 0; j < k; j += 16) hv_bstore(to[count] + j, hv_bmax(hv_bload(*from + j), hv_bload(lo + j)));
        slabs |= inside & ((beyond & (beyond - 1)) == 0);
        count += inside;
    }
    memcpy(child->lo, lo, sizeof lo);
    memcpy(child->hi, cell->hi, sizeof lo);
    child->points = to;
    child->count = count;
    child->hi[axis] = cell->lo[axis] = wall;
    return (int)slabs;
}

/* Lowers the upper corner to leave out the slabs that single points cover, and drops the points that no longer reach
 * in. Returns 0 if a point covers it all. */
HV_INLINE int hv_cut_slabs(hv_ranked_cell *cell, size_t k)
{
    size_t count = 0;
    for (size_t i = 0; i < cell->count; i++) {
        const uint32_t beyond = hv_axes_below(cell->lo, cell->points[i], k);
        if (beyond == 0) return 0;
        const size_t axis = hv_low_bit(beyond);
        if ((beyond & (beyond - 1)) == 0 && cell->points[i][axis] < cell->hi[axis])
            cell->hi[axis] = cell->points[i][axis];
    }
    for (size_t i = 0; i < cell->count; i++) {
        const int inside = (~hv_axes_below(cell->points[i], cell->hi, k) << (32 - k)) == 0;
        memmove(cell->points[count], cell->points[i], sizeof(hv_row));
        count += (size_t)inside;
    }
    cell->count = count;
    return 1;
}
