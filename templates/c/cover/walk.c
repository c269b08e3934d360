/* ---- One pass: split cells around their pivots until each is solved or its bounds are close enough ----
 *
 * The scheme is that of QHV-II (Russo and Francisco 2014, Jaszkiewicz 2018). Which cells a pass reaches depends on
 * its threshold alone. The stack is explicit, since its depth can be linear in the number of points. */

typedef struct hv_pass {
    int uncovered;    /* add up what the points leave, not what they cover; the other way round cancels digits */
    int bounds_only;  /* the model's opinion is not needed */
    int any_cells;    /* no budget applies, so cells may be solved in whatever way is fastest */
    double threshold; /* stop at cells whose bounds are closer than this */
    double cap;       /* give up beyond this much work */
    double enough;    /* give up once the result is known to be more than this */
} hv_pass;

/* `sure` comes from solved cells, and the next three from the `stopped` ones. `noise` adds up their squared gaps. */
typedef struct hv_tally {
    double sure, low, value, high, noise, stopped, work;
} hv_tally;

/* A cell that has not been opened. `among` is the number of points in its parent. */
typedef struct hv_box {
    double lo[HV_AXES], hi[HV_AXES];
    uint64_t seed;
    size_t among, depth;
} hv_box;

/* A cell that is being split. Its lower corner, upper corner and pivot are in the walker's `corners`. */
typedef struct hv_frame {
    hv_block points; /* its own points or, when the store is short of room, an ancestor's */
    double *store;   /* the first free place in the store */
    uint64_t seed;
    uint32_t count, depth;
    unsigned char next, active, order[HV_AXES];
} hv_frame;

/* One thread's memory. */
typedef struct hv_walker {
    hv_job *job;
    size_t worker, stride;
    double *clipped; /* k columns for the open cell, then its points' volumes, then their c */
    double *store, *store_end, *corners;
    hv_frame *frames;
    double *quotas; /* in a sampled pass, the samples of each frame's children */
    hv_bound_sweep sweep;
    hv_ranked_memory ranked;
    double root_hi[HV_AXES]; /* the first cell's upper corner after shrinking */
    hv_box *deferred;        /* if set, grandchildren are listed here instead of being opened */
    size_t deferrals;
    double unchecked;
    int cancelled;
} hv_walker;

HV_INLINE size_t hv_store_length(size_t n, size_t k) { return k * (6 * hv_stride(n) + 1024); }
HV_INLINE size_t hv_quotas_length(size_t n, size_t k) { return k * (n < HV_MOST_SAMPLED_DEPTH ? n : (size_t)HV_MOST_SAMPLED_DEPTH); }

static size_t hv_walker_scratch(size_t n, size_t k)
{
    return hv_aligned(sizeof(hv_walker)) + ((k + 2) * hv_stride(n) + hv_store_length(n, k)) * sizeof(double) +
           hv_aligned((n + 1) * 3 * k * sizeof(double)) + hv_aligned((n + 1) * sizeof(hv_frame)) +
           hv_aligned(hv_quotas_length(n, k) * sizeof(double)) + hv_bound_sweep_scratch(n, k) + hv_ranked_scratch(n, k);
}

/* Takes a walker for each of the job's threads. */
static void hv_take_walkers(hv_job *job, size_t n, hv_walker **walkers)
{
    const size_t k = hv_axes(job->k);
    size_t worker = 0;
    do {
        hv_walker *w = walkers[worker] = (hv_walker *)hv_take(job, sizeof *w);
        w->job = job;
        w->worker = worker;
        w->stride = hv_stride(n);
        w->clipped = (double *)hv_take(job, (k + 2) * w->stride * sizeof(double));
        w->store = (double *)hv_take(job, hv_store_length(n, k) * sizeof(double));
        w->store_end = w->store + hv_store_length(n, k);
        w->corners = (double *)hv_take(job, (n + 1) * 3 * k * sizeof(double));
        w->frames = (hv_frame *)hv_take(job, (n + 1) * sizeof(hv_frame));
        w->quotas = (double *)hv_take(job, hv_quotas_length(n, k) * sizeof(double));
        hv_take_bound_sweep(&w->sweep, job, n);
        hv_take_ranked_memory(&w->ranked, job, n);
        w->deferred = NULL;
        w->unchecked = worker == 0 ? job->unchecked : 0;
        w->cancelled = 0;
    } while (++worker < job->threads);
}

HV_INLINE void hv_charge(hv_walker *w, hv_tally *tally, size_t work)
{
    tally->work += (double)(int64_t)work;
    w->unchecked += (double)(int64_t)work;
    if (w->unchecked < HV_CHECK_EVERY) return;
    w->unchecked = 0;
    w->cancelled = hv_must_stop(w->job, w->worker);
}

/* Ends a pass with a lower bound alone. */
HV_INLINE int hv_give_up(hv_tally *tally, double low)
{
    tally->sure = low;
    tally->high = HUGE_VAL;
    tally->stopped = 1;
    return 0;
}

{% include "c/cover/stop.c" %}

{% include "c/cover/ranked_walk.c" %}

/* Copies the open cell's points to the store, unless they would take over a quarter of what is left there. */
HV_INLINE void hv_keep_points(const hv_walker *w, hv_block points, hv_frame *frame, size_t k)
{
    const size_t stride = (points.count + 7) & ~(size_t)7;
    if (4 * k * stride > (size_t)(w->store_end - frame->store)) return;
    for (size_t i = 0; i < points.count; i += HV_LANES) {
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) hv_vstore(frame->store + j * stride + i, hv_column(points, j, i));
    }
    frame->points = points;
    frame->points.columns = frame->store;
    frame->points.stride = stride;
    frame->store += k * stride;
}

/* Solves the open cell by a sweep, if that works. */
HV_OUTLINE int hv_solve(hv_walker *w, hv_block points, const double *corners, hv_tally *tally)
{
    const size_t k = hv_axes(w->job->k);
    size_t work = 0;
    const double volume = hv_sweep_bounds(&w->sweep, points, corners, corners + k, &work, k);
    hv_charge(w, tally, work);
    if (volume >= 0) tally->sure += volume;
    return volume >= 0;
}

/* Opens the cell whose box is in `corners`, and whose points are among the frame's. Returns 1 if it must be split,
 * with the frame ready for that. */
HV_INLINE int hv_open(hv_walker *w, const hv_pass *pass, hv_frame *frame, double *corners, const double *outer,
                      hv_tally *tally, size_t k)
{
    double *lo = corners, *hi = corners + k, *pivot = corners + 2 * k;
    const size_t closed = pass->any_cells ? hv_fastest_closed(k) : (size_t)HV_CLOSED;
    hv_charge(w, tally, k * (frame->count + HV_CELL_WORK));
    const int shrunk = hv_shrink(frame->points, lo, outer, hi, k);
    if (shrunk == HV_ALL_COVERED) {
        if (!pass->uncovered) tally->sure += hv_volume(lo, outer, k);
        memcpy(hi, lo, k * sizeof *hi);
        return 0;
    }
    if (shrunk && !pass->uncovered) tally->sure += hv_shell(lo, outer, hi, k);
    const hv_block points = {w->clipped, w->stride, hv_clip(frame->points, lo, hi, w->clipped, w->stride, k), SIZE_MAX};
    if (points.count <= closed) {
        const double covered = hv_covered_by_few(points, lo, hi, k), volume = hv_volume(lo, hi, k);
        tally->work += (double)(int64_t)(k << points.count >> 2);
        if (!pass->uncovered || volume <= HV_MOST_CANCELLATION * (volume - covered)) {
            tally->sure += pass->uncovered ? volume - covered : covered;
            return 0;
        }
    }
    if (pass->enough < HUGE_VAL && frame->depth == 0) {
        const double inner = hv_inner_volume(points, lo, hi, k);
        if (inner > pass->enough) return hv_give_up(tally, inner);
    }
{% if estimates %}
    if (pass->any_cells && !pass->uncovered && points.count <= hv_most_swept(k) && hv_solve(w, points, corners, tally))
        return 0;
{% endif %}
{% if ranked %}
    if (hv_worth_ranking(pass, points, lo, frame->depth, k)) {
        hv_walk_ranks(w, pass, points, lo, hi, tally);
        return 0;
    }
{% endif %}

    const size_t row = hv_find_pivot(points, hi, w->clipped + k * w->stride, k);
    HV_EACH_AXIS
    for (size_t j = 0; j < k; j++) pivot[j] = points.columns[j * points.stride + row];
{% if estimates %}
    if (pass->threshold > 0 && points.count > closed && hv_stop(w, pass, points, corners, frame, tally)) return 0;
{% endif %}

    double start[HV_AXES];
    int32_t passing[HV_AXES];
    frame->active = (unsigned char)hv_order_axes(points, lo, pivot, passing, frame->order, start, k);
    frame->next = 0;
    frame->count = (uint32_t)points.count;
    tally->sure += pass->uncovered ? hv_shell(hi, lo, start, k) : hv_volume(pivot, hi, k);
    memcpy(lo, start, k * sizeof *lo);
    hv_keep_points(w, points, frame, k);
    return 1;
}

/* Adds one box to the tally. Each child lies below the pivot on its own axis, and beyond it on the earlier ones. */
HV_OUTLINE void hv_walk(hv_walker *w, const hv_pass *pass, hv_block points, const hv_box *box, hv_tally *tally)
{
    const size_t k = hv_axes(w->job->k);
    double outer[HV_AXES];
    hv_frame *frame = w->frames;
    double *corners = w->corners;
    frame->points = points;
    frame->store = w->store;
    frame->seed = box->seed;
    frame->count = (uint32_t)box->among;
    frame->depth = (uint32_t)box->depth;
    memcpy(corners, box->lo, k * sizeof *corners);
    memcpy(outer, box->hi, k * sizeof *outer);
    for (;;) {
        int split = 0;
        if (w->deferred && frame == w->frames + 2) {
            hv_box *later = &w->deferred[w->deferrals++];
            memcpy(later->lo, corners, k * sizeof *corners);
            memcpy(later->hi, outer, k * sizeof *outer);
            later->seed = frame->seed;
            later->among = frame->count;
            later->depth = frame->depth;
        } else {
            split = hv_open(w, pass, frame, corners, outer, tally, k);
        }
        if (frame == w->frames) memcpy(w->root_hi, corners + k, k * sizeof *corners);
        if (w->cancelled || tally->work > pass->cap) return;
        for (; !split || frame->next == frame->active; split = 1) {
            if (frame == w->frames) return;
            frame--;
            corners -= 3 * k;
        }
        if (tally->sure > pass->enough) {
            hv_give_up(tally, tally->sure);
            return;
        }
        const size_t axis = frame->order[frame->next++];
        HV_EACH_AXIS
        for (size_t j = 0; j < k; j++) {
            corners[3 * k + j] = corners[j];
            outer[j] = corners[k + j];
        }
        outer[axis] = corners[axis] = corners[2 * k + axis];
        frame[1].points = frame->points;
        frame[1].store = frame->store;
        frame[1].seed = frame->seed * 0x5851F42D4C957F2Du + axis + 1;
        frame[1].count = frame->count;
        frame[1].depth = frame->depth + 1;
        frame++;
        corners += 3 * k;
    }
}
