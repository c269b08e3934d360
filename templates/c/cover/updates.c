/* ---- Points that come and go ---- */

/* Whether the scales still suit the points. The first point that is looked at nearly always settles it. */
static int hv_spans_suffice(hv_set *set)
{
    const size_t k = hv_axes(set->k);
    for (size_t j = 0; j < k; j++) {
        size_t i = 0;
        while (i < set->count && (set->ref[j] - hv_axis(set, j)[i]) * hv_widest_span(k) < 1) i++;
        if (i == set->count) return 0;
    }
    return 1;
}

/* Fills the vector after the last point with points that cover nothing, touch nothing and are never the least. */
HV_INLINE void hv_pad(hv_set *set)
{
    const size_t k = hv_axes(set->k), n = set->count;
    for (size_t j = 0; j < k; j++) hv_vstore(hv_axis(set, j) + n, hv_vsplat(set->ref[j]));
    if (!set->tracking) return;
    for (size_t j = 0; j < k; j++) hv_vstore(hv_reach(set, j) + n, hv_vsplat(-HUGE_VAL));
    for (size_t field = 0; field < hv_count_fields(set->estimating, k); field++)
        hv_vstore(hv_field(set, field) + n, hv_vsplat(field == HV_LOWER ? HUGE_VAL : 1));
}

/* Starts the fields of the points from `first` on: nothing is known. */
static void hv_forget(hv_set *set, size_t first)
{
    const size_t k = hv_axes(set->k), n = set->count;
    const double nothing[HV_PER_WALL] = {0, HUGE_VAL, 1, HUGE_VAL, HUGE_VAL, 0, 1, 0, 0, 0, 0, HUGE_VAL};
    for (size_t i = first; i < n; i += HV_LANES) {
        for (size_t j = 0; j < k; j++) hv_vstore(hv_reach(set, j) + i, hv_vsplat(set->ref[j]));
        for (size_t field = 0; field < hv_count_fields(set->estimating, k); field++)
            hv_vstore(hv_field(set, field) + i, hv_vsplat(field < HV_PER_WALL ? nothing[field] : 0));
    }
}

/* From now on keeps bounds on the contributions, and estimates too if `estimating`. Those start from nothing. */
static void hv_start_tracking(hv_set *set, int estimating)
{
    const int restart = !set->tracking || estimating > set->estimating;
    set->tracking = 1;
    set->estimating = estimating;
    if (!restart) return;
    set->unknown = set->count;
    set->newest = 0;
    hv_forget(set, 0);
    hv_pad(set);
}

static int hv_set_append(hv_set *set, const double *row)
{
    const size_t k = hv_axes(set->k), n = set->count;
    double point[HV_AXES];
    if (set->shortened) return 0;
    hv_put_point(set, n, row, k);
    for (size_t j = 0; j < k; j++) {
        point[j] = set->shift[j] ? hv_scaled(set, hv_axis(set, j)[n], j) : hv_axis(set, j)[n];
        if (set->ref[j] - point[j] > hv_widest_span(k)) return 0;
        hv_axis(set, j)[n] = point[j];
    }
{% if estimates %}
    if (set->estimating) hv_estimates_note_coming(set, point);
{% endif %}
    if (set->tracking) hv_note_coming(set, point);
    set->newest = set->tracking;
    set->count++;
    set->unknown++;
    if (set->tracking) hv_forget(set, n);
    hv_pad(set);
    return hv_spans_suffice(set);
}

static int hv_set_erase(hv_set *set, size_t index)
{
    const size_t k = hv_axes(set->k);
    const size_t columns = set->tracking ? 2 * k + hv_count_fields(set->estimating, k) : k;
    const int newest = set->newest && index + 1 == set->count;
    double point[HV_AXES];
    for (size_t j = 0; j < k; j++) point[j] = hv_axis(set, j)[index];
{% if estimates %}
    if (set->estimating) hv_estimates_note_going(set, point, newest);
{% endif %}
    if (set->tracking) hv_note_going(set, point, newest);
    set->newest &= !newest;
    for (size_t column = 0; index + 1 < set->count && column < columns; column++)
        hv_close_gap(hv_axis(set, column), sizeof(double), set->count, index);
    set->unknown -= index >= set->count - set->unknown;
    set->count--;
    hv_pad(set);
    if (index < set->measured) {
        set->measured = 0;
        set->volume = 0;
    }
    return hv_spans_suffice(set);
}
