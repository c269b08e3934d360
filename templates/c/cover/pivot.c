{% set needs = formulas.pivot.uses + formulas.axis_order.uses %}
/* ---- Where to split a cell in rank space: the model's `pivot` and `axis_order` formulas decide ----
 *
 * Any answer gives the exact volume, and only the time depends on it. Both formulas look at one point on one axis,
 * with the axes in the lanes of a vector. */

{% include "c/cover/split_formulas.c" %}
{% if interpreted %}

{% include "c/cover/interpreter.c" %}
{% endif %}

/* What is known about a cell, and about the point that is being judged. */
typedef struct hv_split_view {
    double count, share;
    double face[HV_ROW], position[HV_ROW], mean[HV_ROW];
    double lo[HV_ROW], hi[HV_ROW], per_side[HV_ROW], per_volume;
} hv_split_view;

/* For each of `rows` points, how many of the cell's points lie below it on each axis. */
HV_INLINE void hv_count_below(const hv_ranked_cell *cell, hv_row *points, hv_row *below, const size_t rows, size_t k)
{
    for (size_t j = 0; j < k; j += 16) {
        hv_bytes counts[HV_AT_ONCE], point[HV_AT_ONCE];
        HV_UNROLL
        for (size_t r = 0; r < rows; r++) {
            counts[r] = hv_bzero();
            point[r] = hv_bload(points[r] + j);
        }
        for (size_t i = 0; i < cell->count; i++) {
            HV_UNROLL
            for (size_t r = 0; r < rows; r++)
                counts[r] = hv_bcount_less(counts[r], hv_bload(cell->points[i] + j), point[r]);
        }
        HV_UNROLL
        for (size_t r = 0; r < rows; r++) hv_bstore(below[r] + j, counts[r]);
    }
}

HV_INLINE void hv_view_cell(const hv_ranked_memory *memory, const hv_ranked_cell *cell, hv_split_view *view, size_t k)
{
    (void)memory, (void)k;
    view->count = (double)(int32_t)cell->count;
    view->share = 1 / view->count;
{% if "face" in needs %}
    for (size_t j = 0; j < k; j += 16) {
        uint8_t beyond[16];
        hv_bytes counts = hv_bzero();
        for (size_t i = 0; i < cell->count; i++)
            counts = hv_bcount_less(counts, hv_bload(cell->lo + j), hv_bload(cell->points[i] + j));
        hv_bstore(beyond, counts);
        HV_EACH_AXIS
        for (size_t l = 0; l < 16; l += HV_LANES)
            hv_vstore(view->face + j + l,
                      hv_vmul(hv_vsub(hv_vsplat(view->count), hv_vwiden(beyond + l)), hv_vsplat(view->share)));
    }
{% endif %}
{% if "volume" in needs or "position" in needs or "mean" in needs %}
    hv_coordinates(memory, cell->lo, view->lo, k);
    hv_coordinates(memory, cell->hi, view->hi, k);
{% endif %}
{% if "volume" in needs %}
    view->per_volume = 1 / hv_volume(view->lo, view->hi, k);
{% endif %}
{% if "position" in needs or "mean" in needs %}
    for (size_t j = k; j < HV_ROW; j++) view->position[j] = view->mean[j] = 0;
    for (size_t j = 0; j < k; j++) view->per_side[j] = 1 / (view->hi[j] - view->lo[j]);
{% endif %}
{% if "mean" in needs %}
    for (size_t j = 0; j < k; j++) {
        double sum = 0;
        for (size_t i = 0; i < cell->count; i++) sum += memory->values[j][cell->points[i][j]] - view->lo[j];
        view->mean[j] = sum * view->per_side[j] * view->share;
    }
{% endif %}
}
{% for f in (formulas.pivot, formulas.axis_order) %}

/* Writes the `{{ f.name }}` formula's value for a point on each axis. */
HV_INLINE void hv_{{ f.name }}_values(const hv_ranked_memory *memory, const hv_ranked_cell *cell, hv_split_view *view,
{{ " " * (f.name | length) }}                          const uint8_t *point, const uint8_t *below, double *values, size_t k)
{
    hv_{{ f.stem }}stats s;
{% if f.training %}
    double features[HV_CONSTANT][HV_ROW];
{% endif %}
    (void)memory, (void)cell, (void)view, (void)point, (void)below;
{% if "volume" in f.uses or "position" in f.uses %}
    double p[HV_AXES];
    hv_coordinates(memory, point, p, k);
{% endif %}
{% if "position" in f.uses %}
    for (size_t j = 0; j < k; j++) view->position[j] = (p[j] - view->lo[j]) * view->per_side[j];
{% endif %}
{% for name, value in {
    "count": "view->count",
    "share": "view->share",
    "objectives": "(double)k",
    "volume": "hv_volume(p, view->hi, k) * view->per_volume",
    "off_face": "(double)hv_count_bits(hv_axes_below(cell->lo, point, k))",
}.items() if name in f.uses %}
    s.{{ name }} = hv_vsplat({{ value }});
{% endfor %}
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j += HV_LANES) {
{% if "below" in f.uses %}
        s.below = hv_vwiden(below + j);
{% endif %}
{% for name in ("face", "position", "mean") if name in f.uses %}
        s.{{ name }} = hv_vload(view->{{ name }} + j);
{% endfor %}
{% if f.training %}
        hv_vec lanes[HV_CONSTANT];
        hv_{{ f.stem }}vfeatures(&s, lanes);
        for (size_t feature = 0; feature < HV_CONSTANT; feature++) hv_vstore(features[feature] + j, lanes[feature]);
    }
    hv_interpret(memory->candidate, features, values, k);
{% else %}
        hv_vstore(values + j, hv_{{ f.stem }}vformula(&s));
    }
{% endif %}
}
{% endfor %}

/* The pivot is the first point whose values have the least sum, and a NaN is never least. There is a child on each
 * axis on which some point lies below it. */
HV_INLINE void hv_choose_pivot(const hv_ranked_memory *memory, hv_ranked_cell *cell, size_t k)
{
    const hv_row none = {0};
    hv_row below[HV_MOST_RANKED + HV_AT_ONCE];
    hv_split_view view;
    size_t best = 0;
    double least = HUGE_VAL;
    hv_view_cell(memory, cell, &view, k);
{% if interpreted %}
    memory->candidate->splits++;
    memory->candidate->split_points += view.count;
{% endif %}
{% if "below" in formulas.pivot.uses %}
    for (size_t i = 0; i < cell->count; i += HV_AT_ONCE) hv_count_below(cell, cell->points + i, below + i, HV_AT_ONCE, k);
{% endif %}
    for (size_t i = 0; i < cell->count; i++) {
        double values[HV_ROW], sum = 0;
        hv_pivot_values(memory, cell, &view, cell->points[i], below[i], values, k);
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) sum += values[j];
        best = sum < least ? i : best;
        least = hv_lesser(sum, least);
    }
{% if "below" not in formulas.pivot.uses %}
    hv_count_below(cell, cell->points + best, below + best, 1, k);
{% endif %}
    cell->pivot = cell->points[best];
    cell->axes_left = hv_axes_below(none, below[best], k);
    hv_axis_order_values(memory, cell, &view, cell->pivot, below[best], cell->order, k);
}

/* Takes the first axis with the least value off those that are left. A NaN counts as infinite. */
HV_INLINE size_t hv_next_axis(hv_ranked_cell *cell)
{
    size_t next = hv_low_bit(cell->axes_left);
    double least = HUGE_VAL;
    for (uint32_t axes = cell->axes_left; axes; axes &= axes - 1) {
        const size_t axis = hv_low_bit(axes);
        next = cell->order[axis] < least ? axis : next;
        least = hv_lesser(cell->order[axis], least);
    }
    cell->axes_left ^= (uint32_t)1 << next;
    return next;
}
