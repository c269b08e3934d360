/* Calls every function on buffers of exactly the stated sizes, and compares with a plain WFG. */
#include "support.h"

static double volume_of(const double *points, size_t n, size_t k);

/* What row i adds to the rows before `end`, other than itself. */
static double exclusive(const double *points, size_t i, size_t end, size_t k) {
    double *limited = NEW(double, end * k), box = 1;
    size_t count = 0;
    for (size_t other = 0; other < end; other++) {
        if (other == i) continue;
        for (size_t j = 0; j < k; j++) limited[count * k + j] = fmax(points[other * k + j], points[i * k + j]);
        count++;
    }
    for (size_t j = 0; j < k; j++) box *= 1 - points[i * k + j];
    box -= volume_of(limited, count, k);
    free(limited);
    return box;
}

static int covers(const double *a, const double *b, size_t k) {
    for (size_t j = 0; j < k; j++)
        if (a[j] > b[j]) return 0;
    return 1;
}

static double volume_of(const double *points, size_t n, size_t k) {
    double *front = NEW(double, n * k), total = 0;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        const double *point = points + i * k;
        int covered = 0;
        for (size_t other = 0; other < n && !covered; other++)
            covered = covers(points + other * k, point, k) && (other < i || !covers(point, points + other * k, k));
        if (!covered) memcpy(front + k * count++, point, k * sizeof *point);
    }
    for (size_t i = 0; i < count; i++) total += exclusive(front, i, i, k);
    free(front);
    return total;
}

typedef struct {
    const double *points, *ref;
    size_t n, k;
    hv_options options;
    double total, *parts; /* NULL unless the truth is known */
} problem;

static void check_estimate(const problem *p, double value, double lower, double upper, int exact, double truth) {
    double slack = 1e-9 * p->total;
    CHECK(0 <= lower && lower <= value && value <= upper);
    if (COVER && p->options.budget == HV_NO_BUDGET) CHECK(exact);
    if (!p->parts) return;
    CHECK(lower <= truth + slack && truth - slack <= upper);
    if (exact) CHECK(fabs(value - truth) <= slack);
}

/* The three questions, put to `front` if there is one. It must hold the problem's points, in order. */
static void measure(const problem *p, hv_front *front, size_t skew) {
    const hv_options *options = &p->options;
    workspace space = reserve(p->n, p->k, options, skew);
    double *value = NEW(double, p->n), *lower = NEW(double, p->n), *upper = NEW(double, p->n);
    size_t *slots = NEW(size_t, p->n), least = 0;
    hv_estimate total;
    hv_choice choice;
    int exact, status;

    if (front) {
        OK(hv_front_members(front, slots, NULL));
        status = hv_front_least_contributor(front, options, IN(space), &choice);
        OK(hv_front_hypervolume(front, options, IN(space), &total));
        OK(hv_front_contributions(front, options, IN(space), value, NULL, NULL, NULL));
        OK(hv_front_contributions(front, options, IN(space), value, lower, upper, &exact));
    } else {
        for (size_t i = 0; i < p->n; i++) slots[i] = i;
        status = hv_least_contributor(p->points, p->n, p->k, p->ref, options, IN(space), &choice);
        OK(hv_hypervolume(p->points, p->n, p->k, p->ref, options, IN(space), &total));
        OK(hv_contributions(p->points, p->n, p->k, p->ref, options, IN(space), value, NULL, NULL, NULL));
        OK(hv_contributions(p->points, p->n, p->k, p->ref, options, IN(space), value, lower, upper, &exact));
    }
    check_estimate(p, total.value, total.lower, total.upper, total.exact, p->total);
    CHECK(status == (p->n ? HV_OK : HV_ERROR_EMPTY));
    while (least < p->n && slots[least] != choice.index) least++;
    for (size_t i = 0; i < p->n; i++) {
        check_estimate(p, value[i], lower[i], upper[i], exact, p->parts ? p->parts[i] : 0);
        CHECK(least < p->n);
        if (p->parts && choice.proven) CHECK(p->parts[least] <= p->parts[i] + 1e-9 * p->total);
    }
    free(space.block), free(value), free(lower), free(upper), free(slots);
}

#ifndef MOMENTS
/* The later half of the rows are candidates for the earlier half. */
static void improve(const problem *p) {
    size_t half = p->n / 2, m = p->n - half, k = p->k, size = hv_hypervolume_workspace_size(p->n, k, &p->options);
    workspace space = reserve(half + 1, k, &p->options, 1), whole = reserve(p->n, k, &p->options, 2);
    double *value = NEW(double, p->n), *lower = NEW(double, p->n), *upper = NEW(double, p->n), total = 0;
    char *small = NEW(char, size);
    hv_estimate volume;
    int exact;

    OK(hv_hypervolume(p->points, p->n, k, p->ref, &p->options, small, size, &volume));
    check_estimate(p, volume.value, volume.lower, volume.upper, volume.exact, p->total);
    OK(hv_improvement(p->points, half, k, p->ref, p->points + half * k, m, &p->options, IN(space), value, lower, upper,
                      &exact));
    for (size_t i = 0; i < m; i++)
        check_estimate(p, value[i], lower[i], upper[i], exact, p->parts ? exclusive(p->points, half + i, half, k) : 0);
    OK(hv_hypervolume_history(p->points, p->n, k, p->ref, &p->options, IN(whole), value, lower, upper, &exact));
    for (size_t i = 0; i < p->n; i++) {
        if (p->parts) total += exclusive(p->points, i, i, k);
        check_estimate(p, value[i], lower[i], upper[i], exact, total);
    }
    free(space.block), free(whole.block), free(value), free(lower), free(upper), free(small);
}

/* Points whose ranks rise on the last axis and on every second one before it, and fall on the others. */
static void use_maps(size_t n, size_t k) {
    uint32_t *ranks = NEW(uint32_t, n * k);
    size_t rows = k * (n + 2);
    double *points = NEW(double, n * k), *levels = NEW(double, rows * 8), *slopes = NEW(double, rows * 8), volumes[8];
    workspace space = reserve(n, k, NULL, 3);
    int complete;

    for (size_t i = 0; i < n * k; i++) {
        ranks[i] = (uint32_t)((k - i % k) % 2 ? i / k + 1 : n - i / k);
        points[i] = ranks[i] / (double)(n + 1);
    }
    for (int logarithms = 0; logarithms < 2; logarithms++) {
        for (size_t i = 0; i < rows * 8; i++) {
            levels[i] = (double)(i / 8 % (n + 2)) / (double)(n + 1);
            if (logarithms) levels[i] = log(levels[i]);
        }
        OK(hv_uncovered_volumes(ranks, n, k, levels, 8, logarithms, NULL, IN(space), volumes, slopes, &complete));
        CHECK(complete && fabs((logarithms ? exp(volumes[7]) : volumes[7]) + volume_of(points, n, k) - 1) < 1e-12);
    }
    free(ranks), free(points), free(levels), free(slopes), free(space.block);
}
#endif

/* Fills a front in two steps with a growth and a removal between, then measures a copy of its bytes. */
static void use_front(const problem *p) {
    size_t half = p->n / 2, k = p->k, spare, small_bytes = hv_front_size(half + 1, k);
    size_t bytes = hv_front_size(p->n + 1, k), *slots = NEW(size_t, p->n);
    hv_front *small = (hv_front *)dirty(small_bytes), *grown = (hv_front *)dirty(bytes);
    char *copy = NEW(char, bytes + sizeof(double));
    double *stray = draw(CLOUD, 1, k), *members = NEW(double, p->n * k);
    workspace space = reserve(half + 1, k, &p->options, 0);
    hv_choice choice;

    OK(hv_front_init(small, small_bytes, half + 1, k, p->ref, &p->options));
    OK(hv_front_add(small, stray, 1, &spare));
    OK(hv_front_add(small, p->points, half, slots));
    CHECK(hv_front_add(small, stray, 1, &choice.index) == HV_ERROR_FULL);
    OK(hv_front_least_contributor(small, &p->options, IN(space), &choice));
    OK(hv_front_grow(grown, bytes, p->n + 1, small));
    free(small);
    OK(hv_front_remove(grown, spare));
    CHECK(hv_front_remove(grown, spare) == HV_ERROR_SLOT);
    for (size_t i = half; i < p->n; i++) OK(hv_front_add(grown, p->points + i * k, 1, slots + i));

    hv_front *moved = (hv_front *)memcpy(copy + sizeof(double), grown, bytes);
    free(grown);
    CHECK(hv_front_count(moved) == p->n);
    OK(hv_front_members(moved, NULL, members));
    CHECK(memcmp(members, p->points, p->n * k * sizeof *members) == 0);
    measure(p, moved, 3);
    free(copy), free(stray), free(members), free(slots), free(space.block);
}

static void use_select(const problem *p, size_t keep, const double *ref, const double *violation) {
    size_t kept = keep < p->n ? keep : p->n, *survivors = NEW(size_t, kept);
    workspace space = reserve(p->n, p->k, &p->options, keep % 8);
    double *ref_used = NEW(double, p->k);
    int proven;

    OK(hv_select(p->points, p->n, p->k, ref, violation, keep, &p->options, IN(space), survivors, ref_used, &proven));
    for (size_t i = 0; i < kept; i++) CHECK(survivors[i] < (i + 1 < kept ? survivors[i + 1] : p->n));
    if (COVER && p->options.budget == HV_NO_BUDGET) CHECK(proven);
    free(survivors), free(ref_used), free(space.block);
}

/* A selector that moves to another address before every push evicts what one that stays put does. */
static void use_selector(const problem *p, size_t size, const double *ref, const double *violation) {
    size_t k = p->k, bytes = hv_selector_size(size, k), *ranks = NEW(size_t, size), *again = NEW(size_t, size);
    hv_selector *fixed = (hv_selector *)dirty(bytes);
    char *block = NEW(char, bytes), *moving = block;
    workspace space = reserve(size + 1, k, &p->options, 1);
    double *points = NEW(double, size * k), *violations = NEW(double, size);
    int64_t *ids = NEW(int64_t, size), evicted, same;
    hv_selector_state state;

    OK(hv_selector_init(fixed, bytes, size, k, ref, &p->options));
    memcpy(moving, fixed, bytes);
    for (size_t i = 0; i < p->n; i++) {
        size_t skew = i % 8 * sizeof(double);
        double excess = violation ? violation[i] : 0;
        char *next = NEW(char, bytes + skew);
        moving = (char *)memcpy(next + skew, moving, bytes);
        free(block);
        block = next;
        OK(hv_selector_push(fixed, p->points + i * k, excess, &p->options, IN(space), &evicted));
        memset(space.start, (int)i, space.size);
        OK(hv_selector_push((hv_selector *)moving, p->points + i * k, excess, &p->options, IN(space), &same));
        CHECK(evicted == same && (evicted == -1) == (i < size) && evicted <= (int64_t)i);
    }
    OK(hv_selector_members(fixed, &state, ids, points, violations, ranks));
    CHECK(state.pushes == (int64_t)p->n && state.count == (size < p->n ? size : p->n));
    for (size_t i = 0; i < state.count; i++) CHECK(!memcmp(points + i * k, p->points + ids[i] * k, k * sizeof *points));

    OK(hv_selector_init(fixed, bytes, size, k, ref, &p->options));
    OK(hv_selector_restore(fixed, &state, ids, points, violations));
    OK(hv_selector_members(fixed, NULL, NULL, NULL, NULL, again));
    CHECK(memcmp(ranks, again, state.count * sizeof *ranks) == 0);
    free(fixed), free(block), free(space.block), free(ranks), free(again), free(points), free(violations), free(ids);
}

static void run(shape kind, size_t n, size_t k, size_t turn) {
    double *points = draw(kind, n, k), *ref = corner(k), *violation = NEW(double, n);
    int cheap = n <= (k <= 3 ? 70u : k <= 5 ? 33u : k <= 10 ? 17u : 9u);
    problem p = {points, ref, n, k, with_budget(HV_NO_BUDGET), 0, NULL};

    snprintf(context, sizeof context, "shape %d, %d points, %d objectives", (int)kind, (int)n, (int)k);
    if (COVER && cheap) {
        p.total = volume_of(points, n, k);
        p.parts = NEW(double, n);
        for (size_t i = 0; i < n; i++) p.parts[i] = exclusive(points, i, n, k);
    }
    if (cheap || k <= 4) measure(&p, NULL, turn % 64);
    if (turn % 2 || !(cheap || k <= 4)) p.options = with_budget((double)((n + 1) * k * (1 + turn % 30)));
    p.options.threads = (int)(turn % 3);
    measure(&p, NULL, turn % 7);
    use_front(&p);
#ifndef MOMENTS
    improve(&p);
    if (n <= 9) use_maps(n, k);
#endif

    for (size_t i = 0; i < n; i++) violation[i] = uniform() < 0.8 ? 0 : floor(uniform() * 3);
    use_select(&p, n > 20 ? n - 12 : n / 2, ref, NULL);
    if (n > 2) points[turn % (n * k)] = NAN, points[k] = INFINITY, violation[2] = NAN;
    use_select(&p, n > 20 ? n - n / 4 : turn % (n + 2), NULL, violation);
    use_selector(&p, n > 20 ? n - 12 : 1 + n / 3, turn % 3 ? NULL : ref, turn % 4 ? NULL : violation);
    free(points), free(ref), free(violation), free(p.parts);
}

int main(void) {
    /* Sizes on either side of the vector widths. */
    static const size_t sizes[] = {0, 1, 2, 3, 7, 8, 9, 16, 17, 33, 65, 130};
    static const size_t counts[] = {1, 2, 3, 4, 5, 8, 9, 17, 32};
    double *features = draw(CLOUD, 5, HV_FEATURES), *predicted = NEW(double, 5);
    size_t turn = 0;

    for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
        for (size_t s = 0; takes(counts[c]) && s < sizeof sizes / sizeof *sizes; s++, turn++)
            for (int kind = 0; kind < SHAPES; kind++) run((shape)kind, sizes[s], counts[c], turn++);
    OK(hv_predict(features, 5, predicted));
    free(features), free(predicted);
    printf("%d cases\n", (int)turn);
    return turn == 0;
}
