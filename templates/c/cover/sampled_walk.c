/* ---- A sampled pass: an estimate of what the points leave of a box, from a few paths down the tree of its cells ----
 *
 * A cell has a quota of samples, which its children share by how much each is likely to hold. The samples are
 * evenly spaced marks along the quotas, and a child is opened if a mark falls on it. One whose quota is below 1 then
 * stands for the others that were passed over, and counts that much more (Knuth 1975). So the sum is right on average,
 * and with enough samples every cell is opened and it is exact.
 *
 * Paths are not followed to their ends. The model estimates each cell that has only a few samples. If by that estimate
 * the cell holds enough of the expected result to deserve more, it gets them and is split after all. */

typedef struct hv_sampled {
    hv_estimate estimate;
    double variance; /* relative to the square of the value */
    double work;
    double per_wall[HV_AXES]; /* of the whole box, as hv_find_walls() gives it */
} hv_sampled;

/* How a cell that is being split deals out its samples. */
typedef struct hv_quota {
    double dealt;  /* the quotas of the children so far */
    double offset; /* where the first mark lies, from 0 to 1 */
    double weight; /* how many cells this one stands for */
    double raise;  /* the factor by which estimates may still raise quotas on this path */
} hv_quota;

typedef struct hv_sampler {
    hv_walker *walker;
    double density; /* the samples that a unit of volume deserves */
    hv_tally tally; /* `value` adds up the weighted leaves, `low` their lower bounds and `noise` their variances */
    hv_sampled *out;
} hv_sampler;

/* Spreads consecutive numbers evenly over 32 bits, by the golden ratio. */
HV_INLINE uint32_t hv_scatter(uint32_t number) { return (number + 1) * 0x9E3779B9u; }

HV_INLINE void hv_add_leaf(hv_tally *tally, double weight, double value, double low, double variance)
{
    tally->value += weight * value;
    tally->low += low;
    tally->noise += weight * value * (weight * value) * (1 - 1 / weight + variance);
}

/* Writes the quota of each of the frame's children, in their order. `below` is the pivot's place on each axis, from 0 to
 * 1. A child is likely to hold more if it is large and has few points, but a thin one may still hold most of the
 * result, so some samples go by fourth roots. */
HV_INLINE void hv_share_samples(const hv_frame *frame, const double *below, const int32_t *passing, double samples,
                                double *quotas, size_t k)
{
    double likely[HV_AXES + HV_LANES] = {0}, crowd[HV_AXES + HV_LANES] = {0}, roots[HV_AXES + HV_LANES];
    double rest = 1, all_likely = 0, all_roots = 0;
    HV_EACH_AXIS
    for (size_t place = 0; place < k; place++) {
        const size_t j = frame->order[place];
        likely[place] = rest * below[j] * (passing[j] > 0);
        crowd[place] = passing[j];
        rest *= 1 - below[j];
    }
    for (size_t place = 0; place < k; place += HV_LANES) {
        const hv_vec each = hv_vdiv(hv_vload(likely + place), hv_vadd(hv_vload(crowd + place), hv_vsplat(0.5)));
        hv_vstore(likely + place, each);
        hv_vstore(roots + place, hv_vsqrt(hv_vsqrt(each)));
    }
    for (size_t place = 0; place < k; place++) {
        all_likely += likely[place];
        all_roots += roots[place];
    }
    const double per_likely = (1 - {{ THIN_SHARE }}) * samples / hv_greater(all_likely, 1e-290);
    const double per_root = {{ THIN_SHARE }} * samples / hv_greater(all_roots, 1e-290);
    for (size_t place = 0; place < k; place++) quotas[place] = per_likely * likely[place] + per_root * roots[place];
}

/* Opens the cell whose lower corner is in `corners`, and whose points are among the frame's. Returns 1 if it must be
 * split, with the frame and the quota ready for that. */
HV_OUTLINE int hv_sample_cell(hv_sampler *s, hv_frame *frame, double *corners, const double *outer, double samples,
                              hv_quota *quota)
{
    hv_walker *w = s->walker;
    const size_t k = hv_axes(w->job->k);
    double *lo = corners, *hi = corners + k, *pivot = corners + 2 * k;
    hv_charge(w, &s->tally, k * (frame->count + HV_CELL_WORK));
    if (hv_shrink(frame->points, lo, outer, hi, k) == HV_ALL_COVERED) {
        memcpy(hi, lo, k * sizeof *hi);
        return 0;
    }
    const hv_block points = {w->clipped, w->stride, hv_clip(frame->points, lo, hi, w->clipped, w->stride, k), SIZE_MAX};
    const double volume = hv_volume(lo, hi, k);
    if (frame->depth == 0) {
        double unused;
        s->out->estimate.lower = hv_find_walls(points, lo, hi, s->out->per_wall, &unused, k);
    }
    if (points.count <= HV_CLOSED) {
        const double left = volume - hv_covered_by_few(points, lo, hi, k);
        s->tally.work += (double)(int64_t)(k << points.count >> 2);
        if (volume <= HV_MOST_CANCELLATION * left) {
            hv_add_leaf(&s->tally, quota->weight, left, left, 0);
            return 0;
        }
    }
    const size_t row = hv_find_pivot(points, hi, w->clipped + k * w->stride, k);
    double below[HV_AXES], share = 0, rest = 1; /* of the cell: what the pivot leaves, and what it covers */
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) {
        pivot[j] = points.columns[j * points.stride + row];
        below[j] = (pivot[j] - lo[j]) / (hi[j] - lo[j]);
        share += rest * below[j];
        rest *= 1 - below[j];
    }
    if (frame->depth == 0) s->out->estimate.upper = volume * share;
    const int deepest = frame->depth == HV_MOST_SAMPLED_DEPTH;
    if ((samples < {{ STOP_QUOTA }} && points.count > HV_CLOSED) || deepest) {
{% if training == "uncovered" %}
        hv_export_weight(w->job, quota->weight);
{% endif %}
        const double value = hv_estimate_uncovered(w, points, corners, share, frame->seed);
        const double deserved = hv_lesser(quota->weight * value * s->density, samples * quota->raise);
        hv_charge(w, &s->tally, {{ FORMULA_WORK }} * k * (points.count + HV_CELL_WORK));
        if (deserved < {{ STOP_QUOTA }} || deepest) {
            const double gap = log(hv_greater(volume * share, DBL_MIN) / hv_greater(value, DBL_MIN));
            hv_add_leaf(&s->tally, quota->weight, value, 0, hv_formula_variance(gap));
            s->tally.stopped++;
            return 0;
        }
        quota->raise *= samples / deserved;
        samples = deserved;
        hv_clip(frame->points, lo, hi, w->clipped, w->stride, k);
    }
    double start[HV_AXES];
    int32_t passing[HV_AXES];
    frame->active = (unsigned char)hv_order_axes(points, lo, pivot, passing, frame->order, start, k);
    const double slabs = hv_shell(hi, lo, start, k);
    hv_add_leaf(&s->tally, quota->weight, slabs, slabs, 0);
    memcpy(lo, start, k * sizeof *lo);
    hv_share_samples(frame, below, passing, samples, w->quotas + frame->depth * k, k);
    quota->dealt = 0;
    frame->next = 0;
    frame->count = (uint32_t)points.count;
    hv_keep_points(w, points, frame, k);
    return 1;
}

/* Moves on to the cell's next child that a mark falls on, which lies below the pivot on its own axis and beyond it on
 * the earlier ones. Writes its box and its quota, and returns its number of samples, or 0 if there is none left. */
HV_INLINE double hv_next_sampled_child(hv_sampler *s, hv_frame *frame, double *corners, double *outer, hv_quota *quota,
                                       size_t k)
{
    double *lo = corners;
    const double *hi = corners + k, *pivot = corners + 2 * k, *quotas = s->walker->quotas + frame->depth * k;
    while (frame->next < frame->active) {
        const size_t axis = frame->order[frame->next];
        const double samples = quotas[frame->next++], floor_on_axis = lo[axis];
        const double ahead = quota->offset - quota->dealt, mark = ahead - floor(ahead), chance = hv_lesser(samples, 1);
        quota->dealt += samples;
        lo[axis] = pivot[axis];
        if (!(mark < samples)) {
            s->tally.stopped++;
            continue;
        }
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            corners[3 * k + j] = j == axis ? floor_on_axis : lo[j];
            outer[j] = j == axis ? pivot[j] : hi[j];
        }
        frame[1] = *frame;
        frame[1].seed = frame->seed * 0x5851F42D4C957F2Du + axis + 1;
        frame[1].depth++;
        quota[1].offset = mark / chance;
        quota[1].weight = quota->weight / chance;
        quota[1].raise = quota->raise;
        return samples / chance;
    }
    return 0;
}

/* `expected` is an earlier estimate, or infinite. Passes with different `draw` numbers have different marks. Writes the
 * box's upper corner, after shrinking, to the walker's `root_hi`. The bounds hold whatever the model says. */
HV_OUTLINE void hv_sample(const hv_question *q, double samples, double expected, uint32_t draw, hv_sampled *out)
{
    hv_walker *w = q->walker;
    const size_t k = hv_axes(w->job->k);
    hv_sampler s = {w, samples / hv_greater(expected, 1e-290), hv_no_tally(), out};
    hv_quota quotas[HV_MOST_SAMPLED_DEPTH + 1], *quota = quotas;
    hv_frame *frame = w->frames;
    double *corners = w->corners, outer[HV_AXES];
    memset(out, 0, sizeof *out);
    memset(frame, 0, sizeof *frame);
    frame->points = q->points;
    frame->store = w->store;
    frame->count = (uint32_t)q->box.among;
    quota->offset = (hv_scatter(draw) + 0.5) / 4294967296.0;
    quota->weight = 1;
    quota->raise = {{ MOST_RAISE }};
    memcpy(corners, q->box.lo, k * sizeof *corners);
    memcpy(outer, q->box.hi, k * sizeof *outer);
    int split = hv_sample_cell(&s, frame, corners, outer, samples, quota);
    while (!w->cancelled) {
        const double share = split ? hv_next_sampled_child(&s, frame, corners, outer, quota, k) : 0;
        if (share == 0 && frame == w->frames) break;
        const ptrdiff_t step = share > 0 ? 1 : -1; /* down to the child, or back up to the parent */
        frame += step;
        quota += step;
        corners += step * 3 * (ptrdiff_t)k;
        split = share == 0 || hv_sample_cell(&s, frame, corners, outer, share, quota);
    }
    memcpy(w->root_hi, w->corners + k, k * sizeof *corners);
    hv_estimate *e = &out->estimate;
    e->exact = s.tally.stopped == 0;
    e->lower = e->exact ? s.tally.low : hv_greater(e->lower, s.tally.low);
    e->upper = e->exact ? e->lower : hv_greater(e->upper, nextafter(e->lower, HUGE_VAL));
    e->value = hv_clamp(s.tally.value, e->lower, e->upper);
    const double square = s.tally.value * s.tally.value;
    out->variance = e->exact ? 0 : hv_pass_variance(square > 0 ? s.tally.noise / square : 1, samples);
    out->work = {{ SAMPLED_WORK }} * s.tally.work;
}
