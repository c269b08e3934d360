/* Every misuse is a status code, and a refused or cancelled call leaves fronts and selectors as they were. */
#include "support.h"

#ifdef OBJECTIVES
enum { K = OBJECTIVES };
#else
enum { K = 6 };
#endif
enum { N = 40 };

static double values[N];
static size_t rows[N];
static hv_estimate estimate;
static hv_choice choice;

static void all_measures(int expected, const double *points, size_t n, size_t k, const double *ref,
                         const hv_options *options, void *space, size_t size) {
    CHECK(hv_hypervolume(points, n, k, ref, options, space, size, &estimate) == expected);
    CHECK(hv_contributions(points, n, k, ref, options, space, size, values, NULL, NULL, NULL) == expected);
    CHECK(hv_least_contributor(points, n, k, ref, options, space, size, &choice) == expected);
}

static void all_calls(int expected, const double *points, size_t n, size_t k, const double *ref,
                      const hv_options *options, void *space, size_t size) {
    all_measures(expected, points, n, k, ref, options, space, size);
    CHECK(hv_select(points, n, k, ref, NULL, N / 2, options, space, size, rows, NULL, NULL) == expected);
}

#define EXPECT(calls, ...) (snprintf(context, sizeof context, "line %d", __LINE__), calls(__VA_ARGS__))

static void bad_arguments(double *points, double *ref, workspace space) {
    double bad_ref[K], first = points[K];
    hv_options options = with_budget(0);

    EXPECT(all_calls, HV_OK, points, N, K, ref, NULL, IN(space));
    EXPECT(all_calls, HV_OK, points, N, K, ref, &options, IN(space));
    EXPECT(all_calls, HV_ERROR_ARGUMENT, NULL, N, K, ref, NULL, IN(space));
    EXPECT(all_calls, HV_ERROR_OBJECTIVES, points, N, 0, ref, NULL, IN(space));
    EXPECT(all_calls, HV_ERROR_OBJECTIVES, points, N, HV_MAX_OBJECTIVES + 1, ref, NULL, IN(space));
    if (!takes(K + 1)) EXPECT(all_calls, HV_ERROR_OBJECTIVES, points, N / 2, K + 1, ref, NULL, IN(space));
    EXPECT(all_calls, HV_ERROR_LIMIT, points, HV_MAX_POINTS + 1, K, ref, NULL, IN(space));
    EXPECT(all_calls, HV_ERROR_LIMIT, points, (size_t)-1, K, ref, NULL, IN(space));
    CHECK(hv_hypervolume(points, N, K, ref, NULL, NULL, space.size, &estimate) != HV_OK);
    CHECK(hv_hypervolume(points, N, K, ref, NULL, IN(space), NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_contributions(points, N, K, ref, NULL, IN(space), NULL, NULL, NULL, NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_least_contributor(points, N, K, ref, NULL, IN(space), NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_select(points, N, K, ref, NULL, 1, NULL, IN(space), NULL, NULL, NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_predict(NULL, 1, values) == HV_ERROR_ARGUMENT);
    CHECK(!hv_workspace_size(N, 0, NULL) && !hv_workspace_size((size_t)-1, K, NULL));
    CHECK(!hv_front_size((size_t)-1, K) && !hv_selector_size((size_t)-1, K));

    options.tolerance = -1;
    EXPECT(all_calls, HV_ERROR_ARGUMENT, points, N, K, ref, &options, IN(space));
    options.tolerance = NAN;
    EXPECT(all_calls, HV_ERROR_ARGUMENT, points, N, K, ref, &options, IN(space));
    options = with_budget(NAN);
    EXPECT(all_calls, HV_ERROR_ARGUMENT, points, N, K, ref, &options, IN(space));

    for (size_t j = 0; j < K; j++) bad_ref[j] = j ? 1 : INFINITY;
    EXPECT(all_calls, HV_ERROR_REFERENCE, points, N, K, bad_ref, NULL, IN(space));
    points[K] = NAN;
    EXPECT(all_measures, HV_ERROR_POINT, points, N, K, ref, NULL, IN(space));
    points[K] = -INFINITY;
    EXPECT(all_measures, HV_ERROR_POINT, points, N, K, ref, NULL, IN(space));
    points[K] = first;
    for (size_t j = 0; j < K; j++) bad_ref[j] = 1e200;
    CHECK(hv_hypervolume(points, N, K, bad_ref, NULL, IN(space), &estimate) ==
          (COVER ? HV_ERROR_RANGE : HV_ERROR_REFERENCE));
}

/* A short workspace is refused, or is enough for this call: the sanitiser watches its end. */
static void short_workspaces(const double *points, const double *ref, size_t full) {
    for (size_t size = 0; size < full; size += 1 + size / 3) {
        char *space = NEW(char, size);
        int status[4];
        status[0] = hv_hypervolume(points, N, K, ref, NULL, space, size, &estimate);
        status[1] = hv_contributions(points, N, K, ref, NULL, space, size, values, NULL, NULL, NULL);
        status[2] = hv_least_contributor(points, N, K, ref, NULL, space, size, &choice);
        status[3] = hv_select(points, N, K, ref, NULL, N / 2, NULL, space, size, rows, NULL, NULL);
        for (int i = 0; i < 4; i++) CHECK(status[i] == HV_ERROR_WORKSPACE || (status[i] == HV_OK && size > 64));
        free(space);
    }
}

static void bad_front(double *points, const double *ref, workspace space) {
    size_t bytes = hv_front_size(N, K);
    char *block = NEW(char, bytes + 1);
    hv_front *front = (hv_front *)block;
    double last = points[N * K - 1];

    strcpy(context, "a front");
    CHECK(hv_front_init(NULL, bytes, N, K, ref, NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_front_init((hv_front *)(block + 1), bytes, N, K, ref, NULL) == HV_ERROR_ARGUMENT);
    CHECK(hv_front_init(front, bytes - 1, N, K, ref, NULL) == HV_ERROR_WORKSPACE);
    OK(hv_front_init(front, bytes, N, K, ref, NULL));
    CHECK(hv_front_least_contributor(front, NULL, IN(space), &choice) == HV_ERROR_EMPTY);
    points[N * K - 1] = NAN;
    CHECK(hv_front_add(front, points, N, rows) == HV_ERROR_POINT && hv_front_count(front) == 0);
    points[N * K - 1] = last;
    OK(hv_front_add(front, points, 1, rows));
    CHECK(hv_front_add(front, points, N, rows) == HV_ERROR_FULL && hv_front_count(front) == 1);
    OK(hv_front_add(front, points + K, N - 1, rows));
    CHECK(hv_front_remove(front, N) == HV_ERROR_SLOT && hv_front_remove(front, (size_t)-1) == HV_ERROR_SLOT);
    CHECK(hv_front_hypervolume(front, NULL, space.start, 8, &estimate) == HV_ERROR_WORKSPACE);
    CHECK(hv_front_least_contributor(front, NULL, space.start, 8, &choice) == HV_ERROR_WORKSPACE);
    CHECK(hv_front_grow((hv_front *)space.block, space.size, N - 1, front) != HV_OK);
    free(block);
}

/* One selector meets a refusal and a cancellation before each push, and evicts what an undisturbed one does. */
static void disturbed_selector(const double *points, workspace space) {
    enum { SIZE = N / 2 };
    size_t bytes = hv_selector_size(SIZE, K);
    hv_selector *calm = (hv_selector *)dirty(bytes), *disturbed = (hv_selector *)dirty(bytes);
    hv_options stop = with_budget(0);
    const volatile int flag = 1;
    int64_t expected, evicted;

    strcpy(context, "a selector");
    stop.cancel = &flag;
    CHECK(hv_selector_init(calm, bytes - 1, SIZE, K, NULL, NULL) == HV_ERROR_WORKSPACE);
    OK(hv_selector_init(calm, bytes, SIZE, K, NULL, NULL));
    OK(hv_selector_init(disturbed, bytes, SIZE, K, NULL, NULL));
    for (const double *point = points; point < points + N * K; point += K) {
        OK(hv_selector_push(calm, point, 0, NULL, IN(space), &expected));
        CHECK(hv_selector_push(disturbed, NULL, 0, NULL, IN(space), &evicted) == HV_ERROR_ARGUMENT);
        if (expected >= 0)
            CHECK(hv_selector_push(disturbed, point, 0, NULL, space.start, 8, &evicted) == HV_ERROR_WORKSPACE);
        CHECK(hv_selector_push(disturbed, point, 0, &stop, IN(space), &evicted) == HV_ERROR_CANCELLED);
        OK(hv_selector_push(disturbed, point, 0, NULL, IN(space), &evicted));
        CHECK(evicted == expected);
    }
    free(calm), free(disturbed);
}

static int say_stop(void *data) { return data == NULL; }

static int raise_flag(void *flag) {
    *(volatile int *)flag = 1;
    return 0;
}

/* The flag goes up during the call, not before it. */
#define CANCELS(call) (flag = 0, CHECK((call) == HV_ERROR_CANCELLED))

/* Exact answers here would take hours, so a call that ignores the request to stop fails by its time limit. */
static void cancel_long_calls(size_t n, size_t k) {
    double *points = draw(SIMPLEX, n, k), *ref = corner(k), *parts = NEW(double, n);
    size_t bytes = hv_front_size(n, k), selector_bytes = hv_selector_size(n - 1, k), *slots = NEW(size_t, n);
    hv_front *front = (hv_front *)dirty(bytes);
    hv_selector *selector = (hv_selector *)dirty(selector_bytes);
    hv_options stop = with_budget(HV_NO_BUDGET), quick = with_budget(1);
    hv_selector_state state;
    int flag;
    int64_t evicted;

    strcpy(context, "cancelling");
    stop.threads = 2;
    workspace space = reserve(n, k, &stop, 0);
    stop.poll = say_stop;
    CANCELS(hv_hypervolume(points, n, k, ref, &stop, IN(space), &estimate));
    stop.poll = raise_flag, stop.cancel = &flag, stop.poll_data = &flag;
    CANCELS(hv_hypervolume(points, n, k, ref, &stop, IN(space), &estimate));
    CANCELS(hv_contributions(points, n, k, ref, &stop, IN(space), parts, NULL, NULL, NULL));
    CANCELS(hv_least_contributor(points, n, k, ref, &stop, IN(space), &choice));
    CANCELS(hv_select(points, n, k, ref, NULL, 9, &stop, IN(space), slots, NULL, NULL));

    OK(hv_front_init(front, bytes, n, k, ref, NULL));
    OK(hv_front_add(front, points, n, slots));
    CANCELS(hv_front_least_contributor(front, &stop, IN(space), &choice));
    CANCELS(hv_front_contributions(front, &stop, IN(space), parts, NULL, NULL, NULL));
    OK(hv_front_least_contributor(front, &quick, IN(space), &choice));
    CHECK(hv_front_count(front) == n && !choice.proven);

    OK(hv_selector_init(selector, selector_bytes, n - 1, k, NULL, NULL));
    for (size_t i = 1; i < n; i++) OK(hv_selector_push(selector, points + i * k, 0, &quick, IN(space), &evicted));
    CANCELS(hv_selector_push(selector, points, 0, &stop, IN(space), &evicted));
    OK(hv_selector_members(selector, &state, NULL, NULL, NULL, NULL));
    CHECK(state.count == n - 1 && state.pushes == (int64_t)n - 1 && state.exact);
    OK(hv_selector_push(selector, points, 0, &quick, IN(space), &evicted));
    CHECK(evicted >= 0);
    free(points), free(ref), free(parts), free(slots), free(front), free(selector), free(space.block);
}

int main(void) {
    double *points = draw(SIMPLEX, N, K), *ref = corner(K);
    workspace space = reserve(N, K, NULL, 0);

    for (int status = -1; status <= HV_ERROR_ARITHMETIC; status++)
        for (int other = -1; other < status; other++) CHECK(strcmp(hv_strerror(status), hv_strerror(other)));
    bad_arguments(points, ref, space);
    strcpy(context, "a short workspace");
    short_workspaces(points, ref, space.size);
    bad_front(points, ref, space);
    disturbed_selector(points, space);
    if (COVER && takes(20)) cancel_long_calls(200, 20);
    free(points), free(ref), free(space.block);
    return 0;
}
