/* A front whose questions were cancelled part-way still gives the answers of a fresh call. */
#include "support.h"

static int count_down(void *polls_left) { return --*(int *)polls_left < 0; }

static int near(double a, double b) { return fabs(a - b) <= 1e-9 * b; }

static int run(size_t n, size_t k, int threads) {
    double *points = draw(SIMPLEX, n, k), *ref = corner(k), *parts = NEW(double, n), *again = NEW(double, n);
    size_t bytes = hv_front_size(n, k), *slots = NEW(size_t, n);
    hv_front *front = (hv_front *)dirty(bytes);
    hv_options exact = with_budget(HV_NO_BUDGET), stop;
    hv_estimate total, found;
    hv_choice least;
    int cancelled = 0, polls;

    snprintf(context, sizeof context, "%d points, %d objectives", (int)n, (int)k);
    exact.threads = threads;
    stop = exact;
    stop.poll = count_down, stop.poll_data = &polls;
    workspace space = reserve(n, k, &exact, 0);
    OK(hv_hypervolume(points, n, k, ref, &exact, IN(space), &total));
    OK(hv_contributions(points, n, k, ref, &exact, IN(space), parts, NULL, NULL, NULL));
    OK(hv_front_init(front, bytes, n, k, ref, NULL));
    OK(hv_front_add(front, points, n, slots));

    for (int allowed = 0; allowed < 2; allowed++) {
        polls = allowed, cancelled += hv_front_least_contributor(front, &stop, IN(space), &least) != HV_OK;
        polls = allowed, cancelled += hv_front_hypervolume(front, &stop, IN(space), &found) != HV_OK;
        polls = allowed, cancelled += hv_front_contributions(front, &stop, IN(space), again, 0, 0, 0) != HV_OK;
    }
    OK(hv_front_least_contributor(front, &exact, IN(space), &least));
    OK(hv_front_hypervolume(front, &exact, IN(space), &found));
    OK(hv_front_contributions(front, &exact, IN(space), again, NULL, NULL, NULL));
    CHECK(near(found.value, total.value));
    for (size_t i = 0; i < n; i++) CHECK(near(again[i], parts[i]) && parts[least.index] <= parts[i] * (1 + 1e-9));
    free(points), free(ref), free(parts), free(again), free(slots), free(front), free(space.block);
    return cancelled;
}

int main(void) {
    CHECK(run(150000, 3, 1));
    CHECK(run(4000, 4, 1));
    CHECK(run(2500, 6, 2));
    CHECK(run(140, 9, 1));
    return 0;
}
