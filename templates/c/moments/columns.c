/* ---- The extractor: power sums and sorted columns, kept up to date as points come and go ----
 *
 * Sums are taken on the values scaled to [0, 1]. While a column keeps its least and greatest point, its fourth
 * central sum is at least 1/8, so no update can cancel it. An update that moves either end marks the column
 * stale, as do n updates in all, whose rounding adds up; the next query then takes its sums afresh. */

typedef struct hv_sums {
    double shift, sum[4];
} hv_sums;

typedef struct hv_column {
    double low, high;
    double zoom, origin, range; /* scaled = (value * zoom - origin) / range */
    size_t ends[2];             /* a row at `low` and one at `high` */
    hv_sums sums;
    int stale;
} hv_column;

/* The record is followed by three arrays for each objective. */
struct hv_set {
    size_t capacity, count, updates;
    int queried, sorted; /* the first query picks its quantiles out, and the second sorts for good */
    hv_column column[HV_AXES];
};

enum { HV_GIVEN, HV_SCALED, HV_SORTED, HV_ARRAYS };

HV_INLINE double *hv_values(const hv_set *set, size_t j, size_t array)
{
    return (double *)((uintptr_t)set + hv_aligned(sizeof *set)) + (j * HV_ARRAYS + array) * hv_stride(set->capacity);
}

static size_t hv_set_size(size_t capacity, size_t k)
{
    return hv_aligned(sizeof(hv_set)) + hv_axes(k) * HV_ARRAYS * hv_stride(capacity) * sizeof(double);
}

static size_t hv_set_scratch(size_t n, size_t k, size_t threads)
{
    (void)k, (void)threads;
    return hv_order_scratch(n);
}

HV_INLINE double hv_scale(const hv_column *c, double value) { return (value * c->zoom - c->origin) / c->range; }

/* The lanes of the vector at i that lie within n rows and are not `skipped`. */
HV_INLINE hv_mask hv_lanes_but(size_t i, size_t n, size_t skipped)
{
    return hv_vmask(hv_lanes_within(i, n) & ~(skipped - i < HV_LANES ? 1u << (skipped - i) : 0));
}

/* The sums about the mean, over every row but `skipped`, which may be none of them. */
static hv_sums hv_sum_powers(const double *scaled, size_t n, size_t skipped)
{
    const hv_vec zero = hv_vsplat(0);
    hv_vec total = zero, sum[4] = {zero, zero, zero, zero};
    hv_sums sums;
    for (size_t i = 0; i < n; i += HV_LANES)
        total = hv_vadd(total, hv_vchoose(hv_lanes_but(i, n, skipped), hv_vload(scaled + i), zero));
    sums.shift = hv_vsum(total) / (double)(n - (skipped < n));
    for (size_t i = 0; i < n; i += HV_LANES) {
        const hv_vec d =
            hv_vchoose(hv_lanes_but(i, n, skipped), hv_vsub(hv_vload(scaled + i), hv_vsplat(sums.shift)), zero);
        const hv_vec square = hv_vmul(d, d);
        sum[0] = hv_vadd(sum[0], d);
        sum[1] = hv_vadd(sum[1], square);
        sum[2] = hv_vadd(sum[2], hv_vmul(square, d));
        sum[3] = hv_vadd(sum[3], hv_vmul(square, square));
    }
    for (size_t p = 0; p < 4; p++) sums.sum[p] = hv_vsum(sum[p]);
    return sums;
}

/* Adds one value's powers to the sums (sign 1) or takes them out (sign -1). */
HV_INLINE void hv_update_sums(hv_sums *sums, double scaled, double sign)
{
    const double d = scaled - sums->shift, square = d * d;
    sums->sum[0] += sign * d;
    sums->sum[1] += sign * square;
    sums->sum[2] += sign * (square * d);
    sums->sum[3] += sign * (square * square);
}

/* The first row that holds `value`; there is one. */
static size_t hv_find_row(const double *values, double value)
{
    for (size_t i = 0;; i += HV_LANES) {
        const hv_vec x = hv_vload(values + i);
        const unsigned same = hv_vbits(hv_vboth(hv_vat_most(x, hv_vsplat(value)), hv_vat_most(hv_vsplat(value), x)));
        if (same) return i + hv_top_bit(same & (0 - same));
    }
}

static void hv_refresh_column(hv_set *set, size_t j)
{
    const size_t n = set->count;
    hv_column *c = &set->column[j];
    double *given = hv_values(set, j, HV_GIVEN), *scaled = hv_values(set, j, HV_SCALED);
    hv_range(given, n, &c->low, &c->high);
    c->zoom = c->high - c->low < 1e300 ? 1 : 0.25; /* so that no difference overflows */
    c->origin = c->low * c->zoom;
    c->range = c->high > c->low ? c->high * c->zoom - c->origin : 1;
    const hv_vec zoom = hv_vsplat(c->zoom), origin = hv_vsplat(c->origin), range = hv_vsplat(c->range);
    hv_vstore(given + n, hv_vsplat(c->low));
    for (size_t i = 0; i < n; i += HV_LANES)
        hv_vstore(scaled + i, hv_vdiv(hv_vsub(hv_vmul(hv_vload(given + i), zoom), origin), range));
    c->ends[0] = hv_find_row(given, c->low);
    c->ends[1] = hv_find_row(given, c->high);
    if (hv_needs_sums[j]) c->sums = hv_sum_powers(scaled, n, n);
    c->stale = 0;
}

/* Readies a set that is not empty for a query. */
static void hv_refresh(hv_set *set)
{
    const int worn = set->updates >= set->count;
    if (worn) set->updates = 0;
    for (size_t j = 0; j < HV_AXES; j++) {
        if (worn || set->column[j].stale) hv_refresh_column(set, j);
        hv_vstore(hv_values(set, j, HV_SCALED) + set->count, hv_vsplat(set->column[j].sums.shift));
    }
}

static int hv_set_load(hv_set *set, size_t capacity, const double *rows, size_t n, const double *ref, hv_job *job)
{
    (void)ref;
    memset(set, 0, sizeof *set);
    set->capacity = capacity;
    set->count = n;
    for (size_t j = 0; j < HV_AXES; j++) {
        double *given = hv_values(set, j, HV_GIVEN);
        if (hv_spend(job, 8.0 * (double)n)) return HV_ERROR_CANCELLED;
        set->column[j].stale = 1;
        for (size_t i = 0; i < n; i++) given[i] = rows[i * HV_AXES + j];
    }
    return HV_OK;
}

static int hv_set_append(hv_set *set, const double *row)
{
    const size_t n = set->count;
    if (n == set->capacity) return 0;
    for (size_t j = 0; j < HV_AXES; j++) {
        hv_column *c = &set->column[j];
        hv_values(set, j, HV_GIVEN)[n] = row[j];
        if (set->sorted && hv_needs_quantiles[j]) {
            double *sorted = hv_values(set, j, HV_SORTED);
            const size_t at = hv_count_below(sorted, n, row[j]);
            memmove(sorted + at + 1, sorted + at, (n - at) * sizeof *sorted);
            sorted[at] = row[j];
        }
        c->stale |= row[j] < c->low || row[j] > c->high;
        if (!c->stale) hv_update_sums(&c->sums, hv_values(set, j, HV_SCALED)[n] = hv_scale(c, row[j]), 1);
    }
    set->count++;
    set->updates++;
    return 1;
}

static int hv_set_erase(hv_set *set, size_t index)
{
    const size_t n = set->count--;
    for (size_t j = 0; j < HV_AXES; j++) {
        hv_column *c = &set->column[j];
        double *given = hv_values(set, j, HV_GIVEN), *scaled = hv_values(set, j, HV_SCALED),
               *sorted = hv_values(set, j, HV_SORTED);
        if (set->sorted && hv_needs_quantiles[j])
            hv_close_gap(sorted, sizeof *sorted, n, hv_count_below(sorted, n, given[index]));
        hv_close_gap(given, sizeof *given, n, index);
        c->stale |= index == c->ends[0] || index == c->ends[1];
        if (c->stale) continue;
        hv_update_sums(&c->sums, scaled[index], -1);
        hv_close_gap(scaled, sizeof *scaled, n, index);
        c->ends[0] -= index < c->ends[0];
        c->ends[1] -= index < c->ends[1];
    }
    set->updates++;
    return 1;
}
