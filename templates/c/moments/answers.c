/* ---- Hypervolume, contributions and the least contributor, as a moments model gives them ----
 *
 * The model speaks of points scaled to [0, 1], so results are scaled back, and held within the bounds that
 * single boxes give. It was fitted to three points or more; for fewer the true values stand in. */

enum { HV_FEWEST_POINTS = 3 };

static double hv_beyond(double ideal, double nadir, double share);

/* The reference on the scale of the columns, and the volume of that scale's unit cube as two factors, so that
 * a result overflows only if it must. */
typedef struct hv_frame {
    double corner[HV_AXES], unit[2];
} hv_frame;

static hv_frame hv_frame_of(const hv_set *set)
{
    hv_frame frame;
    double fraction = 1;
    int exponent = 0;
    for (size_t j = 0; j < HV_AXES; j++) {
        const hv_column *c = &set->column[j];
        int more;
        frame.corner[j] = hv_scale(c, hv_beyond(c->low, c->high, {{ MARGIN }}));
        fraction *= frexp(c->range, &more) / c->zoom;
        exponent += more;
    }
    frame.unit[0] = ldexp(fraction, exponent / 2);
    frame.unit[1] = ldexp(1.0, exponent - exponent / 2);
    return frame;
}

HV_INLINE hv_vec hv_unscale(const hv_frame *frame, hv_vec volume)
{
    return hv_vmul(hv_vmul(volume, hv_vsplat(frame->unit[0])), hv_vsplat(frame->unit[1]));
}

/* The volumes between the reference and each of the rows from `first` on; 0 beyond the last. */
HV_INLINE hv_vec hv_boxes(const hv_set *set, const hv_frame *frame, size_t first)
{
    hv_vec box = hv_vchoose(hv_vmask(hv_lanes_within(first, set->count)), hv_vsplat(1), hv_vsplat(0));
    HV_EACH_AXIS
    for (size_t j = 0; j < HV_AXES; j++)
        box = hv_vmul(box, hv_vsub(hv_vsplat(frame->corner[j]), hv_vload(hv_values(set, j, HV_SCALED) + first)));
    return box;
}

/* For one or two points: writes their true contributions, and returns their hypervolume. */
static double hv_measure_few(const hv_set *set, const hv_frame *frame, double *own)
{
    double box[2] = {1, 1}, shared = set->count > 1;
    for (size_t j = 0; j < HV_AXES; j++) {
        const double *scaled = hv_values(set, j, HV_SCALED);
        const double a = frame->corner[j] - scaled[0], b = frame->corner[j] - scaled[set->count - 1];
        box[0] *= a;
        box[1] *= b;
        shared *= hv_lesser(a, b);
    }
    own[0] = box[0] - shared;
    own[1] = set->count > 1 ? box[1] - shared : 0;
    return box[0] + own[1];
}

static int hv_set_hypervolume(hv_set *set, hv_job *job, hv_estimate *out)
{
    memset(out, 0, sizeof *out);
    if (set->count == 0) return HV_OK;
    hv_refresh(set);
    const hv_frame frame = hv_frame_of(set);
    double value, lower, upper = 1;
    if (set->count < HV_FEWEST_POINTS) {
        double own[2];
        value = lower = upper = hv_measure_few(set, &frame, own);
    } else {
        hv_windows windows;
        if (hv_open_windows(set, &windows, job)) return HV_ERROR_CANCELLED;
        hv_vec largest = hv_vsplat(0), total = largest;
        for (size_t i = 0; i < set->count; i += HV_LANES) {
            const hv_vec box = hv_boxes(set, &frame, i);
            largest = hv_vmax(largest, box);
            total = hv_vadd(total, box);
        }
        for (size_t j = 0; j < HV_AXES; j++) upper *= frame.corner[j];
        lower = hv_vmost(largest);
        upper = hv_lesser(upper, hv_vsum(total));
        value = hv_clamp(hv_first_lane(hv_evaluate(set, &windows, 0, 1)), lower, upper);
    }
    out->value = value * frame.unit[0] * frame.unit[1];
    out->lower = lower * frame.unit[0] * frame.unit[1];
    out->upper = upper * frame.unit[0] * frame.unit[1];
    return hv_finite(out->upper) ? HV_OK : HV_ERROR_RANGE;
}

/* Stores the lanes that lie within an array of n, from `first` on. The array may be NULL. */
HV_INLINE void hv_store_within(double *array, size_t first, size_t n, hv_vec x)
{
    double lanes[HV_LANES];
    if (!array) return;
    hv_vstore(n - first >= HV_LANES ? array + first : lanes, x);
    if (n - first < HV_LANES) memcpy(array + first, lanes, (n - first) * sizeof *array);
}

static int hv_set_contributions(hv_set *set, hv_job *job, double *value, double *lower, double *upper, int *exact)
{
    const size_t n = set->count;
    *exact = 0;
    if (n == 0) return HV_OK;
    hv_refresh(set);
    const hv_frame frame = hv_frame_of(set);
    if (n < HV_FEWEST_POINTS) {
        double own[2];
        hv_measure_few(set, &frame, own);
        for (size_t i = 0; i < n; i++) {
            value[i] = own[i] * frame.unit[0] * frame.unit[1];
            if (lower) lower[i] = value[i];
            if (upper) upper[i] = value[i];
        }
        return hv_finite(value[0]) && hv_finite(value[n - 1]) ? HV_OK : HV_ERROR_RANGE;
    }
    hv_windows windows;
    if (hv_open_windows(set, &windows, job)) return HV_ERROR_CANCELLED;
    const hv_vec all = hv_evaluate(set, &windows, 0, 1);
    hv_vec largest = hv_vsplat(0);
    for (size_t i = 0; i < n; i += HV_LANES) {
        if (hv_spend(job, {{ row_cost }}.0 * HV_LANES)) return HV_ERROR_CANCELLED;
        const hv_vec change = hv_vabs(hv_vsub(all, hv_evaluate(set, &windows, i, 0))), box = hv_boxes(set, &frame, i);
        hv_store_within(value, i, n, hv_unscale(&frame, hv_vmin(change, box)));
        hv_store_within(lower, i, n, hv_vsplat(0));
        hv_store_within(upper, i, n, hv_unscale(&frame, box));
        largest = hv_vmax(largest, box);
    }
    return hv_finite(hv_first_lane(hv_unscale(&frame, hv_vsplat(hv_vmost(largest))))) ? HV_OK : HV_ERROR_RANGE;
}

/* The paper's rule: a change below {{ NEGLIGIBLE }} counts as none, and the first least point goes. So the first
 * such change ends the search. */
static int hv_set_least(hv_set *set, hv_job *job, hv_choice *out)
{
    const size_t n = set->count;
    out->index = 0;
    out->proven = 0;
    hv_refresh(set);
    if (n < HV_FEWEST_POINTS) {
        const hv_frame frame = hv_frame_of(set);
        double own[2];
        hv_measure_few(set, &frame, own);
        out->index = n > 1 && own[1] < own[0] * (1 - 1e-12);
        return HV_OK;
    }
    hv_windows windows;
    if (hv_open_windows(set, &windows, job)) return HV_ERROR_CANCELLED;
    const hv_vec all = hv_evaluate(set, &windows, 0, 1);
    double least = HUGE_VAL, change[HV_LANES];
    for (size_t i = 0; i < n; i += HV_LANES) {
        if (hv_spend(job, {{ row_cost }}.0 * HV_LANES)) return HV_ERROR_CANCELLED;
        hv_vstore(change, hv_vabs(hv_vsub(all, hv_evaluate(set, &windows, i, 0))));
        for (size_t lane = 0; lane < HV_LANES && i + lane < n; lane++) {
            if (change[lane] >= least) continue;
            least = change[lane];
            out->index = i + lane;
            if (least < {{ NEGLIGIBLE }}) return HV_OK;
        }
    }
    return HV_OK;
}
