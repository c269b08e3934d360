/* Runs the deepest inputs that we know on a 512 KiB thread stack, and prints how many bytes they touched. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>

#include "support.h"

#ifndef POINTS
#define POINTS 1000
#endif

/* Contributions walk as deep for every point, so they get FEWER. */
enum { FEWER = 80, STACK = 512 * 1024, PAINT = 0xA5 };

static void run(shape kind, size_t n, size_t k, double budget) {
    double *points = draw(kind, n, k), *ref = corner(k), *values = NEW(double, n);
    hv_options options = with_budget(budget);
    workspace space = reserve(n, k, &options, 0);
    size_t *rows = NEW(size_t, n), bytes = hv_selector_size(n - 3, k);
    hv_selector *selector = (hv_selector *)dirty(bytes);
    hv_estimate estimate;
    int64_t evicted;

    OK(hv_hypervolume(points, n, k, ref, &options, IN(space), &estimate));
    if (n > FEWER) n = FEWER;
    OK(hv_contributions(points, n, k, ref, &options, IN(space), values, NULL, NULL, NULL));
    OK(hv_select(points, n, k, ref, NULL, n - 3, &options, IN(space), rows, NULL, NULL));
    OK(hv_selector_init(selector, bytes, n - 3, k, ref, &options));
    for (size_t i = 0; i < n; i++) OK(hv_selector_push(selector, points + i * k, 0, &options, IN(space), &evicted));
    free(points), free(ref), free(values), free(rows), free(selector), free(space.block);
}

static void *run_all(void *top) {
    char here;
    *(uintptr_t *)top = (uintptr_t)&here;
    for (size_t k = 2; k <= HV_MAX_OBJECTIVES; k += k < 5 ? 1 : k == 5 ? 3 : 24) {
        if (!takes(k)) continue;
        run(GEOMETRIC, POINTS, k, k <= 5 ? (double)HV_NO_BUDGET : 3e6);
        run(CHAIN, POINTS, k, HV_NO_BUDGET);
        run(EQUAL, POINTS, k, HV_NO_BUDGET);
        run(SIMPLEX, 60, k, 3e5);
    }
    return NULL;
}

int main(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *stack;
    uintptr_t top;
    const unsigned char *deepest;

    CHECK(posix_memalign(&stack, 65536, STACK) == 0);
    deepest = (const unsigned char *)memset(stack, PAINT, STACK);
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstack(&attributes, stack, STACK) == 0);
    CHECK(pthread_create(&thread, &attributes, run_all, &top) == 0 && pthread_join(thread, NULL) == 0);
    while (*deepest == PAINT) deepest++;
    printf("%d\n", (int)(top - (uintptr_t)deepest));
    free(stack);
    return 0;
}
